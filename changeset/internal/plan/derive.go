package plan

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/problem"
)

// This file makes plans from plans.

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

// byKey sorts steps that have been taken apart by unit.
func byKey(steps []step) []step {
	slices.SortFunc(steps, func(a, b step) int { return a.key().Compare(b.key()) })
	return steps
}

// withoutSteps returns a plan that is like p but for its steps.
func (p *Plan) withoutSteps() *Plan {
	return &Plan{header: p.header, warnings: p.warnings, skipped: p.skipped}
}

// Select returns the plan of the batches for which keep returns true, with no warnings
// and nothing skipped.
func (p *Plan) Select(keep func(batch int) bool) *Plan {
	out := &Plan{header: p.header}
	for steps := range runs(p.steps, sameBatch) {
		if keep(int(steps[0].batch)) {
			out.appendBatch(steps)
		}
	}
	return out
}

// Then returns the plan of p's batches and then next's. It is allowed what either was,
// and trusted as the lesser; all else is taken from next.
func (p *Plan) Then(next *Plan) *Plan {
	out := next.withoutSteps()
	out.header.Allowed |= p.header.Allowed
	out.header.Source = max(p.header.Source, next.header.Source)
	out.steps = slices.Clone(p.steps)
	for steps := range runs(next.steps, sameBatch) {
		out.appendBatch(steps)
	}
	return out
}

// WithHeader returns p with another header.
func (p *Plan) WithHeader(h Header) *Plan {
	out := *p
	out.header = h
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

// From returns p without the batches before first.
func (p *Plan) From(first int) *Plan {
	out := p.Select(func(batch int) bool { return batch >= first })
	out.warnings, out.skipped = p.warnings, p.skipped
	return out
}
