package recordfile

import (
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

// Describe returns a function that formats the planner's problems with "file:line" in place of
// their index, for printing or for [changeset.Plan.Render]. The arguments are as for [Locate].
func Describe(sets []types.ResourceRecordSet, positions []Position) func(*changeset.Problem) string {
	locate := Locate(sets, positions)
	return func(p *changeset.Problem) string {
		unplaced := *p
		unplaced.Index = -1
		if at := locate(p); at != (Position{}) {
			return at.String() + ": " + unplaced.Error()
		}
		return unplaced.Error()
	}
}

// Locate returns a function that gives the position of a problem. Use this when a program reads
// the result, as for an annotation in CI. The record sets are those that the planner was given:
// a [File]'s, several files' one after another, or a [Batch]'s.
//
// A warning has no index, and gets the position of the last record set with its key. A problem
// that concerns none of the record sets gets the zero Position.
func Locate(sets []types.ResourceRecordSet, positions []Position) func(*changeset.Problem) Position {
	byKey := sync.OnceValue(func() map[normalize.Key]int { return indexByKey(sets) })
	return func(p *changeset.Problem) Position {
		index, found := p.Index, p.Index >= 0
		if !found {
			index, found = byKey()[p.Key]
		}
		if !found || index >= len(positions) {
			return Position{}
		}
		return positions[index]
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
