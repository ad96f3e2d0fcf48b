package plan

import (
	"cmp"
	"slices"

	"github.com/r53plan/r53plan/normalize"
)

// This file takes plans apart and puts them together, for the search for a rejected name.

// byUnit returns the units of a batch in an order that is safe to send.
func byUnit(batch []step) [][]step {
	sorted := slices.Clone(batch)
	slices.SortStableFunc(sorted, func(a, b step) int { return cmp.Compare(a.unit, b.unit) })
	return slices.Collect(runs(sorted, sameUnit))
}

// A Unit is a group of changes that must be sent in one batch.
type Unit struct {
	Keys  []normalize.Key
	Batch int
	// Free says that no other unit has to be sent before this one.
	Free bool

	steps []step
}

// Units returns the plan's units in an order that is safe to send. A plan of one batch is
// one unit, unless it was made with pipeline.Sending.KeepUnits.
func (p *Plan) Units() []Unit {
	var units []Unit
	for batch := range runs(p.steps, sameBatch) {
		for _, steps := range byUnit(batch) {
			unit := Unit{Batch: int(steps[0].batch), Free: steps[0].free, steps: steps}
			for _, s := range steps {
				unit.Keys = append(unit.Keys, s.key())
			}
			units = append(units, unit)
		}
	}
	return units
}

// OfUnits returns p with only some of its units, which must be in their order. Those that
// shared a batch still do.
func (p *Plan) OfUnits(units []Unit) *Plan {
	var steps []step
	for _, unit := range units {
		steps = append(steps, unit.steps...)
	}
	out := p.withoutSteps()
	for batch := range runs(steps, sameBatch) {
		out.appendBatch(byKey(batch))
	}
	return out
}

// Split returns a plan for each of p's batches. Each has all of p's warnings.
func (p *Plan) Split() []*Plan {
	var parts []*Plan
	for batch := range runs(p.steps, sameBatch) {
		part := p.withoutSteps()
		part.appendBatch(batch)
		parts = append(parts, part)
	}
	return parts
}

// OfParts returns p with the batches of parts in place of its own, and their allowances too.
func (p *Plan) OfParts(parts []*Plan) *Plan {
	out := p.withoutSteps()
	for _, part := range parts {
		out.header.Allowed |= part.header.Allowed
		for batch := range runs(part.steps, sameBatch) {
			out.appendBatch(batch)
		}
	}
	return out
}
