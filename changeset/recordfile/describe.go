package recordfile

import (
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

// Describe returns a function that formats the planner's problems with "file:line" in place of
// their index, for printing or for [changeset.Plan.Render]. The record sets are those that the
// planner was given: a [File]'s, several files' one after another, or a [Batch]'s.
//
// A warning has no index, and gets the position of the last record set with its key. A problem
// that concerns none of the record sets gets no position.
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

// indexByKey also indexes each name and type without a set identifier, for the problems that
// concern all the record sets there.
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
