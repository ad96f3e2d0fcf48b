package recordfile

import (
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

// Describe returns a function that words the planner's problems with "file:line" in
// place of their index, as [changeset.Plan.Render] takes. The sets are those that the
// planner was given: a [File]'s, several files' one after another, or a [Batch]'s.
//
// A warning has no index, and gets the place of the last set with its key. A problem
// about none of the sets gets no place.
func Describe(sets []types.ResourceRecordSet, positions []Position) func(*changeset.Problem) string {
	byKey := sync.OnceValue(func() map[normalize.Key]int { return indexByKey(sets) })
	return func(p *changeset.Problem) string {
		index, found := p.Index, p.Index >= 0
		if !found {
			index, found = byKey()[p.Key]
		}
		unplaced := *p
		unplaced.Index = -1
		if !found || index >= len(positions) {
			return unplaced.Error()
		}
		return positions[index].String() + ": " + unplaced.Error()
	}
}

// indexByKey also has the key of each group, which has no identifier.
func indexByKey(sets []types.ResourceRecordSet) map[normalize.Key]int {
	index := make(map[normalize.Key]int, len(sets))
	for i := range sets {
		key, invalid := normalize.KeyOf(sets[i])
		if invalid != nil {
			continue
		}
		index[key] = i
		group := normalize.Key{Name: key.Name, Type: key.Type}
		if _, seen := index[group]; !seen {
			index[group] = i
		}
	}
	return index
}
