package plan

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/schedule"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Inverse returns the plan that passes through p's states in reverse, or why there is none.
func (p *Plan) Inverse() (*Plan, problem.List) {
	out := &Plan{header: p.header, steps: make([]step, 0, len(p.steps))}
	out.header.Undoes, out.header.Source = WholePlan, max(p.header.Source, Derived)
	// Putting back what was there is no accident.
	out.header.Allowed |= problem.MassRemoval | problem.DualstackRemoval

	var found problem.List
	for _, forward := range slices.Backward(slices.Collect(runs(stitched(p.steps), sameBatch))) {
		steps := make([]step, len(forward))
		for i, s := range forward {
			if s.irreversible != nil {
				found = append(found, problem.Refuse(rule.Irreversible, s.key(), problem.NoIndex, "the change cannot be undone: %s", *s.irreversible))
			}
			steps[i] = s.inverse()
		}
		found = append(found, out.appendFitting(steps)...)
	}
	if len(found) > 0 {
		return nil, found
	}
	return out, nil
}

// stitched serves a plan that changes a key again, as a call that planned twice does.
// Each later step starts where the one before it ended, whatever someone else did in
// between, so that the inverses join up too. A step with nothing left to do is dropped.
func stitched(steps []step) []step {
	if len(steps) == 0 || steps[len(steps)-1].batch == 0 {
		return steps
	}
	left := make(map[normalize.Key]rrset.Frozen, len(steps))
	out := make([]step, 0, len(steps))
	for _, s := range steps {
		key := s.key()
		earlier, again := left[key]
		left[key] = s.sets[zone.After]
		if again {
			old, next := earlier.Thaw(), s.sets[zone.After].Thaw()
			if zone.SameSet(old, next) && zone.AliasName(old) == zone.AliasName(next) {
				continue
			}
			s.sets[zone.Before], s.irreversible = earlier, nil
			s.upsert = s.upsert && old != nil
		}
		out = append(out, s)
	}
	return out
}

func (s step) inverse() step {
	s.sets = [2]rrset.Frozen{s.sets[zone.After], s.sets[zone.Before]}
	s.rank = [2]int64{s.rank[zone.After], s.rank[zone.Before]}
	s.unit, s.free = -s.unit, false
	switch s.reason {
	case Added:
		s.reason = Removed
	case Removed:
		s.reason = Added
	}
	return s
}

func costOf(steps []step) zone.Size {
	var total zone.Size
	var thawer rrset.Thawer
	for i := range steps {
		s := &steps[i]
		old, next := thawer.Thaw(s.sets[zone.Before]), thawer.Thaw(s.sets[zone.After])
		total = total.Plus(zone.Cost(zone.SizeOf(old), zone.SizeOf(next), s.upsert))
	}
	return total
}

// appendFitting adds steps as one batch, or as several: undoing an UPSERT that shrank a
// set costs more than it did.
func (p *Plan) appendFitting(steps []step) problem.List {
	limits := p.header.Limits
	if !slices.ContainsFunc(steps, func(s step) bool { return s.upsert }) || schedule.Fits(costOf(steps), limits) {
		p.appendBatch(steps)
		return nil
	}
	var found problem.List
	var batch []step
	var used zone.Size
	for _, unit := range byUnit(steps) {
		need := costOf(unit)
		if !schedule.Fits(need, limits) {
			found = append(found, problem.Refuse(rule.Irreversible, unit[0].key(), problem.NoIndex,
				"the change cannot be undone: that needs %d values and %d characters in one batch", need.Elements, need.Chars))
		}
		if !schedule.Fits(used.Plus(need), limits) {
			p.appendBatch(byKey(batch))
			batch, used = nil, zone.Size{}
		}
		batch, used = append(batch, unit...), used.Plus(need)
	}
	p.appendBatch(byKey(batch))
	return found
}
