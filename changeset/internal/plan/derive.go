package plan

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// appendBatch adds copies of steps, if there are any, as the next batch of a plan that
// is being made.
func (p *Plan) appendBatch(steps []step) {
	start, batch := len(p.steps), int32(p.Len())
	p.steps = append(p.steps, steps...)
	added := p.steps[start:]
	for i := range added {
		added[i].batch = batch
	}
}

// byKey puts the steps of a batch back in the order of their keys.
func byKey(steps []step) []step {
	slices.SortFunc(steps, func(a, b step) int { return a.key().Compare(b.key()) })
	return steps
}

// withoutSteps returns a plan that is like p but for its steps.
func (p *Plan) withoutSteps() *Plan {
	return &Plan{header: p.header, warnings: p.warnings, skipped: p.skipped, moves: p.moves, unchanged: p.unchanged}
}

// Select returns the plan of the batches for which keep returns true, with nothing skipped.
// Of the warnings it keeps only those that [MustBeReviewed], without which the selected batches
// would be stale, unless they are about the other batches alone.
func (p *Plan) Select(keep func(batch int) bool) *Plan {
	out := &Plan{header: p.header, moves: p.moves, unchanged: p.unchanged}
	for steps := range runs(p.steps, sameBatch) {
		if keep(int(steps[0].batch)) {
			out.appendBatch(steps)
		}
	}
	if reviewed := p.warnings.Where(MustBeReviewed); len(reviewed) > 0 && out.Len() > 0 {
		inSelection, inPlan := out.concerns(), p.concerns()
		out.warnings = reviewed.Where(func(w *problem.Problem) bool { return inSelection(w) || !inPlan(w) })
	}
	return out
}

// IsMissingTarget reports whether a warning is of a CNAME, MX, SRV or NS that has lost its target.
func IsMissingTarget(w *problem.Problem) bool { return w.Rule == rule.AnswerNoHost }

// MustBeReviewed reports whether a warning makes a saved plan stale if the plan lacks it.
func MustBeReviewed(w *problem.Problem) bool {
	return IsMissingTarget(w) || w.Rule == rule.AnswerNotMoved || w.Rule == rule.DelegationMismatch
}

// concerns returns a function that reports whether p changes a name that a warning mentions.
func (p *Plan) concerns() func(*problem.Problem) bool {
	names := make(map[normalize.Name]bool, len(p.steps))
	for i := range p.steps {
		names[p.steps[i].key().Name] = true
	}
	return func(w *problem.Problem) bool {
		return names[w.Key.Name] || slices.ContainsFunc(w.Related, func(k normalize.Key) bool { return names[k.Name] })
	}
}

// Then returns the plan of p's batches and then next's. It has the allowances and the
// reviewed warnings of both, and the less trusted source. All else is next's.
func (p *Plan) Then(next *Plan) *Plan {
	out := next.withoutSteps()
	out.header.Allowed |= p.header.Allowed
	out.header.Source = max(p.header.Source, next.header.Source)
	out.steps = slices.Clone(p.steps)
	for steps := range runs(next.steps, sameBatch) {
		out.appendBatch(steps)
	}
	if p.header.IsUndo() && next.header.IsUndo() {
		joined := out.steps
		out.steps = nil
		for steps := range runs(withoutSuperseded(joined), sameBatch) {
			out.appendBatch(steps)
		}
	}
	return out.WithWarnings(p.warnings.Where(MustBeReviewed))
}

// Bind returns p with the ID and the visibility of the zone that it is applied to.
func (p *Plan) Bind(zoneID string, visibility Visibility) *Plan {
	out := *p
	out.header.ZoneID, out.header.Visibility = zoneID, visibility
	return &out
}

// AmongZones returns p as one of several zones' plans: with the record sets that move between
// zones, and the zones that were planned with it and do not change.
func (p *Plan) AmongZones(moves map[normalize.Key]normalize.Name, unchanged []OtherZone) *Plan {
	out := *p
	out.moves, out.unchanged = moves, unchanged
	return &out
}

// WithWarnings returns p with more warnings.
func (p *Plan) WithWarnings(more problem.List) *Plan {
	out := *p
	out.warnings = slices.Concat(p.warnings, more).Sorted()
	return &out
}

// WithSkipped returns p with another list of why names are skipped.
func (p *Plan) WithSkipped(skipped problem.List) *Plan {
	out := *p
	out.skipped = skipped
	return &out
}
