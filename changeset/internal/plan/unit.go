package plan

import (
	"cmp"
	"slices"

	"github.com/r53plan/r53plan/normalize"
)

// This file splits batches between their units, to find the name that Route 53 rejects.

// byUnit returns the units of a batch in an order that is safe to send.
func byUnit(batch []step) [][]step {
	sorted := slices.Clone(batch)
	slices.SortStableFunc(sorted, func(a, b step) int { return cmp.Compare(a.unit, b.unit) })
	return slices.Collect(runs(sorted, sameUnit))
}

// firstBatch splits the steps after the first batch.
func (p *Plan) firstBatch() (first, rest []step) {
	for steps := range runs(p.steps, sameBatch) {
		return steps, p.steps[len(steps):]
	}
	return nil, nil
}

// A Unit is changes that cannot be sent apart.
type Unit struct {
	Keys []normalize.Key
	Free bool // It depends on no other unit.
}

// Units returns the units of the first batch, in an order that is safe to send. A plan
// of one batch is one unit, unless it was made with option.Config.KeepUnits.
func (p *Plan) Units() []Unit {
	first, _ := p.firstBatch()
	var units []Unit
	for _, steps := range byUnit(first) {
		u := Unit{Free: steps[0].free}
		for _, s := range steps {
			u.Keys = append(u.Keys, s.key())
		}
		units = append(units, u)
	}
	return units
}

// Cut returns p with its first batch cut into several. Piece says which of them each
// of the [Plan.Units] goes in; only a free unit may overtake another.
func (p *Plan) Cut(piece func(unit int) int) *Plan {
	first, rest := p.firstBatch()
	var pieces [][]step
	for i, steps := range byUnit(first) {
		to := piece(i)
		for len(pieces) <= to {
			pieces = append(pieces, nil)
		}
		pieces[to] = append(pieces[to], steps...)
	}
	out := p.withoutSteps()
	for _, steps := range pieces {
		out.appendBatch(byKey(steps))
	}
	for steps := range runs(rest, sameBatch) {
		out.appendBatch(steps)
	}
	return out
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
