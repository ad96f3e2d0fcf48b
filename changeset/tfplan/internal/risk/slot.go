package risk

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
)

// This file says what each key holds before the plan and after it.

// end returns the set that the configuration wants at the key, or nil.
func (s *slot) end() *zone.Set {
	switch {
	case len(s.writes) > 0:
		return &s.writes[0].draft.Set
	case len(s.keepers) > 0:
		return s.expected
	}
	return nil
}

// isInPlace reports whether the zone has at the key what the plan wants, though the
// state has something else.
func (s *slot) isInPlace() bool {
	unknown := slices.ContainsFunc(s.writes, func(r *request) bool { return !r.isKnown() })
	return !unknown && zone.SameSet(s.listed, s.end()) && !zone.SameSet(s.listed, s.expected)
}

func (r *request) isKnown() bool { return r.Destroy || provider.IsKnown(r.Change.After) }

// rewind sets each slot's start. Changes that are in place are taken back, so that a
// plan whose changes were sent gives the same changes and the same script again.
func (z *hostedZone) rewind() {
	wasSent := false
	for _, s := range z.slots {
		wasSent = wasSent || s.expected != nil && s.isInPlace()
	}
	for _, s := range z.slots {
		s.start = s.listed
		// By itself, this is how allow_overwrite adopts a set.
		if s.isInPlace() && (wasSent || !s.overwrites()) {
			s.start = s.expected
		}
	}
}

// overwrites reports whether the key is new to the state, and written by allow_overwrite.
func (s *slot) overwrites() bool { return s.expected == nil && len(s.creators()) == 0 }

// creators returns the writes that fail if the set exists.
func (s *slot) creators() []*request {
	return where(s.writes, func(r *request) bool { return r.isCreate })
}

func (z *hostedZone) bothSides() (sets [2][]zone.Set) {
	add := func(before, after *zone.Set) {
		for side, s := range [...]*zone.Set{before, after} {
			if s != nil {
				sets[side] = append(sets[side], *s)
			}
		}
	}
	for _, side := range zone.Sides {
		sets[side] = make([]zone.Set, 0, z.listed.Len()+len(z.slots))
	}
	for i := range z.listed.All {
		if z.slots[z.listed.Key(i)] == nil {
			add(z.listed.Set(i), z.listed.Set(i))
		}
	}
	for _, p := range z.changed {
		for _, s := range p.slots {
			add(s.start, s.end())
		}
	}
	return sets
}
