package plan

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

// withoutSuperseded serves an undo that returns to a name, as that of a call that planned
// twice does. If someone edited the name between the two plans, the undo restores that
// edit, which is what the call overwrote. It drops the steps that would go back further, and
// those that would remove what the edit points at.
func withoutSuperseded(undo []step) []step {
	if len(undo) == 0 || undo[0].batch == undo[len(undo)-1].batch {
		return undo
	}
	kept := make([]step, 0, len(undo))
	last := make(map[normalize.Name][]step, len(undo)) // the last kept step of each key, by name
	var needed []normalize.Name
	for steps := range runs(undo, sameBatchAndName) {
		name := steps[0].key().Name
		if last[name] == nil {
			kept, last[name] = append(kept, steps...), steps
			continue
		}
		var continued []step
		continued, last[name] = continuing(last[name], steps)
		kept = append(kept, continued...)
		if len(continued) < len(steps) {
			original, edited := targetsOf(steps, zone.After), targetsOf(last[name], zone.After)
			added := slices.DeleteFunc(edited, func(n normalize.Name) bool { return slices.Contains(original, n) })
			needed = append(needed, added...)
		}
	}
	removals := removalsOf(needed, last)
	return slices.DeleteFunc(kept, func(s step) bool { return removals[stepID{s.key(), s.batch}] })
}

// continuing returns those of a name's next steps that start where its earlier steps end,
// and then the last step of each key. It keeps none if their record sets could not coexist.
func continuing(earlier, next []step) (kept, last []step) {
	last = slices.Clone(earlier)
	for _, s := range next {
		i := slices.IndexFunc(last, func(other step) bool { return other.key() == s.key() })
		switch {
		case i < 0:
			kept, last = append(kept, s), append(last, s)
		case isIdentical(last[i].sets[zone.After].Thaw(), s.sets[zone.Before].Thaw()):
			kept, last[i] = append(kept, s), s
		}
	}
	var restored []zone.Set
	for _, s := range last {
		if s.has(zone.After) {
			restored = append(restored, *s.sets[zone.After].Thaw())
		}
	}
	if slices.ContainsFunc(policy.CheckName(restored), func(v policy.Violation) bool { return !v.Doubtful }) {
		return nil, earlier
	}
	return kept, last
}

// A stepID tells a step from the others of its plan.
type stepID struct {
	key   normalize.Key
	batch int32
}

// removalsOf returns the last steps that remove record sets at some names, or at the names
// that those point at. It leaves out a name where a removal makes way for another record set.
func removalsOf(names []normalize.Name, last map[normalize.Name][]step) map[stepID]bool {
	removals := map[stepID]bool{}
	for i := 0; i < len(names); i++ {
		steps := last[names[i]]
		if slices.ContainsFunc(steps, func(s step) bool { return !s.has(zone.Before) }) {
			continue
		}
		for _, s := range steps {
			id := stepID{s.key(), s.batch}
			if !s.has(zone.After) && !removals[id] {
				removals[id] = true
				names = append(names, targetsOf([]step{s}, zone.Before)...)
			}
		}
	}
	return removals
}

// targetsOf returns the names that the record sets on one side of steps point at.
func targetsOf(steps []step, side zone.Side) []normalize.Name {
	var targets []normalize.Name
	for _, s := range steps {
		if set := s.sets[side].Thaw(); set != nil {
			targets = append(targets, zone.AliasName(set))
			targets = append(targets, zone.HostsOf(s.key().Type, set)...)
		}
	}
	return targets
}
