package preview

import (
	"iter"

	"github.com/r53plan/r53plan/changeset/internal/field"
	"github.com/r53plan/r53plan/normalize"
)

// A draft is loose if its name, type or set identifier is unknown. looseKeys holds the indexes
// of the loose drafts, by the known parts of their keys.
type looseKeys map[looseKey][]int

type looseKey struct {
	known   normalize.Key
	unknown field.Mask
}

func loosen(k normalize.Key, unknown field.Mask) looseKey {
	if unknown&field.Name != 0 {
		k.Name = normalize.Name{}
	}
	if unknown&field.Type != 0 {
		k.Type = ""
	}
	if unknown&field.SetID != 0 {
		k.SetID = ""
	}
	return looseKey{k, unknown & field.Key}
}

// matching yields the entries that could turn out to be k.
func (l looseKeys) matching(k normalize.Key) iter.Seq[looseKey] {
	return func(yield func(looseKey) bool) {
		for unknown := field.Mask(1); unknown <= field.Key && len(l) > 0; unknown++ {
			if lk := loosen(k, unknown); l[lk] != nil && !yield(lk) {
				return
			}
		}
	}
}

func (l looseKeys) match(k normalize.Key) bool {
	for range l.matching(k) {
		return true
	}
	return false
}
