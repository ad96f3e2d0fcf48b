package changeset

import (
	"cmp"
	"slices"

	"github.com/r53plan/r53plan/internal/rule"
)

// Inverse returns the plan that undoes p, once p has been applied. It passes
// through the same states in reverse, so it is as safe between batches as p is.
//
// The error is [Problems]. There is one if a set could not be written again, as a
// deleted dangling alias cannot.
func (p *Plan) Inverse() (*Plan, error) {
	p = p.orEmpty()
	var problems Problems
	out := p.derive()
	out.steps = make([]step, 0, len(p.steps))
	for _, forward := range slices.Backward(slices.Collect(runs(p.steps, sameBatch))) {
		steps := make([]step, len(forward))
		for i, s := range forward {
			if s.irreversible != "" {
				problems.add(rule.Irreversible, s.Key, -1, "the change cannot be undone: %s", s.irreversible)
			}
			steps[i] = s.inverse()
		}
		out.appendFitting(steps, &problems)
	}
	if len(problems) > 0 {
		return nil, problems.sorted()
	}
	return out, nil
}

func (s step) inverse() step {
	s.Before, s.After = s.After, s.Before
	s.rank[before], s.rank[after], s.unit = s.rank[after], s.rank[before], -s.unit
	switch s.Reason {
	case Added:
		s.Reason = Removed
	case Removed:
		s.Reason = Added
	}
	return s
}

func costOf(steps []step) (total size) {
	for i := range steps {
		total = total.plus(cost(sizeOf(steps[i].Before), sizeOf(steps[i].After), steps[i].Unguarded))
	}
	return total
}

// appendFitting adds steps as one batch, or as several: undoing an UPSERT that
// shrank a set costs more than it did.
func (p *Plan) appendFitting(steps []step, problems *Problems) {
	if costOf(steps).fits(p.limits) {
		p.appendBatch(steps)
		return
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.unit, b.unit) })
	var batch []step
	var used size
	flush := func() {
		slices.SortFunc(batch, func(a, b step) int { return a.Key.Compare(b.Key) })
		p.appendBatch(batch)
		batch, used = batch[:0], size{}
	}
	for unit := range runs(steps, func(a, b *step) bool { return a.unit == b.unit }) {
		need := costOf(unit)
		if !need.fits(p.limits) {
			problems.add(rule.Irreversible, unit[0].Key, -1, "the change cannot be undone: that needs %d values and %d characters in one batch", need.elements, need.chars)
		}
		if !used.plus(need).fits(p.limits) {
			flush()
		}
		batch, used = append(batch, unit...), used.plus(need)
	}
	flush()
}
