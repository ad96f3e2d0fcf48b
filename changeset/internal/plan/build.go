package plan

import (
	"cmp"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/schedule"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/policy"
)

// Build puts a view's scheduled changes into a plan.
func Build(v *zone.View, sched schedule.Schedule, header Header, warnings, skipped problem.List) *Plan {
	p := &Plan{header: header, steps: make([]step, len(v.Changes)), warnings: warnings.Sorted(), skipped: skipped.Sorted()}
	// The names are sorted, so a counting sort leaves each batch in the order of its keys.
	var room [4]int
	ttls := aliasTTLs{}
	next := batchStarts(room[:0], v, sched)
	for n := range v.Changed() {
		place, transition := sched.Place(n), transitionsAt(v, n)
		for i, c := range v.ChangesAt(n) {
			s := &p.steps[next[place.Batch]]
			next[place.Batch]++
			s.batch, s.unit, s.free = place.Batch, place.Unit, place.Free
			s.reason, s.method, s.irreversible = transition.reason(c), sched.Method(i), whyIrreversible(v, i)
			for _, side := range zone.Sides {
				s.sets[side], s.rank[side] = c.Records[side].Frozen, sched.Rank(v, side, i)
				s.aliasTTL[side] = ttls.ofChange(v, side, i)
			}
		}
	}
	return p
}

// batchStarts appends the index of each batch's first step.
func batchStarts(starts []int, v *zone.View, sched schedule.Schedule) []int {
	for n := range v.Changed() {
		batch := int(sched.Place(n).Batch)
		for len(starts) <= batch {
			starts = append(starts, 0)
		}
		for range v.ChangesAt(n) {
			starts[batch]++
		}
	}
	total := 0
	for batch, count := range starts {
		starts[batch] = total
		total += count
	}
	return starts
}

// transitions has the types at a name that come or go in trade for others, and those
// that change their routing policy.
type transitions struct{ traded, rerouted zone.Types }

func transitionsAt(v *zone.View, n zone.Node) transitions {
	var t transitions
	had, has := v.Types(zone.Before, n), v.Types(zone.After, n)
	if had&^has != 0 && has&^had != 0 {
		t.traded = had ^ has
	}
	if had&has == 0 || !v.ChangesRoutedSet(n) {
		return t
	}
	var group zone.Types
	var first [2]*zone.Set // The first changed record set of that type, on each side.
	for _, c := range v.ChangesAt(n) {
		if zone.TypeOf(c.Key.Type) != group {
			group, first = zone.TypeOf(c.Key.Type), [2]*zone.Set{}
		}
		old, next := cmp.Or(first[zone.Before], c.Set(zone.Before)), cmp.Or(first[zone.After], c.Set(zone.After))
		first = [2]*zone.Set{old, next}
		if old != nil && next != nil && policy.Classify(*old) != policy.Classify(*next) {
			t.rerouted |= group
		}
	}
	return t
}

func (t transitions) reason(c *zone.Change) Reason {
	switch {
	case c.Records[zone.Before].Frozen == c.Records[zone.After].Frozen:
		return Rewired
	case t.traded != 0 && t.traded.Has(zone.TypeOf(c.Key.Type)):
		return TypeChanged
	case t.rerouted != 0 && t.rerouted.Has(zone.TypeOf(c.Key.Type)):
		return PolicyChanged
	case !c.Has(zone.Before):
		return Added
	case !c.Has(zone.After):
		return Removed
	}
	return Updated
}

// whyIrreversible says why the change at an index could not be undone, or returns nil.
func whyIrreversible(v *zone.View, change zone.ChangeIndex) *string {
	c := &v.Changes[change]
	switch {
	case !c.Has(zone.Before) && v.IsApexSet(c.Key):
		return new("the apex NS and SOA cannot be removed")
	case !c.Has(zone.Before):
		return nil
	case c.Key.SetID != "" && policy.Classify(*c.Set(zone.Before)) == policy.Unknown:
		return new("its routing policy is not one that this library knows")
	}
	if v.IsExcerpt() { // Only part of the zone was given, so a target may only seem to be missing.
		return nil
	}
	for _, p := range v.PointersOf(zone.Before, change) {
		if p.Kind == zone.Alias && !v.HasTarget(zone.Before, p) {
			return new("it was an alias to " + problem.Name(v.Name(p.Target)) + ", which did not exist")
		}
	}
	return nil
}
