package plan

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/schedule"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Inverse returns the plan that passes through p's states in reverse, or why there is none.
func (p *Plan) Inverse() (*Plan, problem.List) { return p.inverse(WholePlan) }

// Undo is Inverse for a plan all of whose batches have been sent.
func (p *Plan) Undo() (*Plan, problem.List) { return p.inverse(SentBatches) }

func (p *Plan) inverse(undoes Undoes) (*Plan, problem.List) {
	out := &Plan{header: p.header, steps: make([]step, 0, len(p.steps))}
	out.header.Undoes, out.header.Source = undoes, max(p.header.Source, Derived)
	// Putting back what was there is deliberate, so these safe defaults do not apply.
	out.header.Allowed |= problem.MassRemoval | problem.DualstackRemoval

	reversed := make([]step, 0, len(p.steps))
	for _, batch := range slices.Backward(slices.Collect(runs(p.steps, sameBatch))) {
		for i, s := range batch {
			if mayBlockUndo(batch, i) {
				s.method = zone.DeleteAndUpsert
			}
			reversed = append(reversed, s.inverse())
		}
	}
	var found problem.List
	for batch := range runs(withoutSuperseded(reversed), sameBatch) {
		for _, s := range batch {
			if s.irreversible != nil {
				found = append(found, problem.Reject(rule.Irreversible, s.key(), problem.NoIndex, "the change cannot be undone: %s", *s.irreversible))
			}
		}
		found = append(found, out.appendFitting(batch)...)
	}
	if len(found) > 0 {
		return nil, found
	}
	return out, nil
}

// mayBlockUndo reports whether a step is an UPSERT that changes its routing beside another
// step of its name and type. What it wrote may conflict with what the undo restores there.
func mayBlockUndo(batch []step, i int) bool {
	s := &batch[i]
	if s.method != zone.Upsert || !s.has(zone.Before) {
		return false
	}
	inGroup := func(j int) bool {
		return j >= 0 && j < len(batch) && zone.GroupOf(batch[j].key()) == zone.GroupOf(s.key())
	}
	return (inGroup(i-1) || inGroup(i+1)) && !schedule.KeepsRouting(s.sets[zone.Before].Thaw(), s.sets[zone.After].Thaw())
}

// isIdentical reports whether two record sets are equivalent, and agree on "dualstack.".
func isIdentical(a, b *zone.Set) bool {
	return zone.SameSet(a, b) && zone.AliasName(a) == zone.AliasName(b)
}

func (s step) inverse() step {
	s.sets = [2]rrset.Frozen{s.sets[zone.After], s.sets[zone.Before]}
	s.rank = [2]int64{s.rank[zone.After], s.rank[zone.Before]}
	s.aliasTTL = [2]int32{s.aliasTTL[zone.After], s.aliasTTL[zone.Before]}
	s.unit, s.free = -s.unit, false
	if !s.has(zone.After) { // A DELETE undoes the UPSERT of a new record set.
		s.method = zone.DeleteAndCreate
	}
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
		total = total.Plus(zone.Cost(zone.SizeOf(old), zone.SizeOf(next), s.method))
	}
	return total
}

// appendFitting adds steps as one batch, or as several: undoing an UPSERT that shrank a
// record set costs more than it did.
func (p *Plan) appendFitting(steps []step) problem.List {
	limits := p.header.Limits
	if !slices.ContainsFunc(steps, func(s step) bool { return s.method != zone.DeleteAndCreate }) || schedule.Fits(costOf(steps), limits) {
		p.appendBatch(steps)
		return nil
	}
	var found problem.List
	var batch []step
	var used zone.Size
	for _, unit := range byUnit(steps) {
		need := costOf(unit)
		if !schedule.Fits(need, limits) {
			found = append(found, problem.Reject(rule.Irreversible, unit[0].key(), problem.NoIndex,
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
