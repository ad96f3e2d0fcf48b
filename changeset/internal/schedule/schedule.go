// Package schedule is the third stage. It decides how each change is sent, in what
// order within a batch, and in which batch. docs/design.md has the model.
package schedule

import (
	"math"
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
)

// A Schedule says how to send a view's changes.
type Schedule struct {
	methods []zone.Method                 // by change; nil if there is no UPSERT
	ranks   [2]map[zone.ChangeIndex]int64 // by side, of the changes whose targets point on
	places  []Place                       // by unit; nil if all are the zero Place
	unitOf  []int32                       // by changed name
}

// A Place is where a name's changes go.
type Place struct {
	Batch int32
	// Unit numbers the names that must share a batch, in an order that is safe to send.
	Unit int32
	// Free says that the unit needs no other to go before it.
	Free bool
}

// Method returns the actions that the change at an index is sent with.
func (s *Schedule) Method(change zone.ChangeIndex) zone.Method {
	if s.methods == nil {
		return zone.DeleteAndCreate
	}
	return s.methods[change]
}

// Rank orders a batch: DELETEs by falling rank before, and writes by rising rank after.
// It is 0 for a record set that is neither an alias nor a CNAME into the zone.
func (s *Schedule) Rank(v *zone.View, side zone.Side, change zone.ChangeIndex) int64 {
	if own := v.PointersOf(side, change); len(own) == 0 || own[0].Kind == zone.Host {
		return 0
	}
	return max(s.ranks[side][change], 1)
}

// Place returns the place of a changed name.
func (s *Schedule) Place(n zone.Node) Place {
	if s.places == nil {
		return Place{}
	}
	return s.places[s.unitOf[n]]
}

// Make schedules a view's changes. If it finds a loop, or changes that must share a
// batch and cannot, the schedule is of no use. With keepUnits, even a schedule of one batch
// records where it may be split.
func Make(v *zone.View, cfg *option.Config, keepUnits bool) (Schedule, problem.List) {
	s := Schedule{methods: chooseMethods(v, cfg)}
	var loops problem.List
	s.ranks[zone.Before], _ = rank(v, zone.Before)
	s.ranks[zone.After], loops = rank(v, zone.After)
	if cfg.Unbatched {
		return s, loops
	}

	var forward, backward zone.Size
	for i := range v.AllChanges {
		forward = forward.Plus(s.cost(v, zone.After, i))
		backward = backward.Plus(s.cost(v, zone.Before, i))
	}
	oneBatch := Fits(forward, cfg.Limits)
	fitsBothWays := oneBatch && Fits(backward, cfg.Limits)
	if fitsBothWays && (!keepUnits || v.Changed() < 2) {
		return s, loops
	}
	// Route 53 may reject any name, which is then skipped, so nothing should go before a name
	// that it would be skipped with. That order is stricter, and may not fit the limits.
	p := forBatches
	if cfg.SkipInvalid {
		p = forSkipping
	}
	units, sizes := s.findUnits(v, cfg, p)
	if p == forSkipping && len(sizes) > 0 {
		units, sizes = s.findUnits(v, cfg, forBatches)
	}
	if sizes.Rejects() {
		return s, slices.Concat(loops, sizes)
	}
	limits := cfg.Limits
	if oneBatch {
		limits.Sets = math.MaxInt // the quota matters only between batches
	} else if slices.ContainsFunc(units.all, func(u unit) bool { return u.growth > 0 }) {
		v.NeedWhole() // the order depends on how near the zone is to its quota
	}
	var overQuota problem.List
	s.places, overQuota = pack(v, units, limits)
	s.unitOf = units.of
	if oneBatch { // the units are for whoever must split it, such as its inverse
		for i := range s.places {
			s.places[i].Batch = 0
		}
	}
	return s, slices.Concat(loops, sizes, overQuota)
}

// Fits reports whether changes of a size can be one batch.
func Fits(size zone.Size, l option.Limits) bool {
	return size.Elements <= l.Elements && size.Chars <= l.Chars && (l.Changes == 0 || size.Changes <= l.Changes)
}

// cost returns what it takes for a change to reach one side from the other.
func (s *Schedule) cost(v *zone.View, to zone.Side, change zone.ChangeIndex) zone.Size {
	c := &v.Changes[change]
	if c.IsIdle() {
		return zone.Size{} // it is here only for its problem
	}
	return zone.Cost(c.Records[to.Other()].Size(), c.Records[to].Size(), s.Method(change))
}
