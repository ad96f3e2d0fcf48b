package plan

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/normalize"
)

// WithSkipped returns p with another list of why names are skipped.
func (p *Plan) WithSkipped(skipped problem.List) *Plan {
	out := *p
	out.skipped = skipped
	return &out
}

// FreeNames returns the names, in any batch, whose units need no other to go before them.
func (p *Plan) FreeNames() []normalize.Name {
	var names []normalize.Name
	for i := range p.steps {
		if p.steps[i].free {
			names = append(names, p.steps[i].key().Name)
		}
	}
	return slices.Compact(names)
}

// Hoist returns p with the unit of one of its [Plan.FreeNames] as a first batch by itself.
func (p *Plan) Hoist(name normalize.Name) *Plan {
	unit := p.steps[slices.IndexFunc(p.steps, func(s step) bool { return s.key().Name == name })].unit
	out := p.withoutSteps()
	out.appendBatch(slices.DeleteFunc(slices.Clone(p.steps), func(s step) bool { return s.unit != unit }))
	for steps := range runs(p.steps, sameBatch) {
		out.appendBatch(slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.unit == unit }))
	}
	return out
}
