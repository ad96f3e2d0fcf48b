package changeset

import (
	"cmp"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Drift is a value that was known in a preview and is different now.
type Drift struct {
	Field    Field
	Was, Now string
}

// Resolve is [Diff] once the values are known: desired[i] is what drafts[i] has
// become, and current is a fresh listing. Pass the preview's options again.
//
// Beside the problems of Diff it reports each field that was known and now has
// another meaning, with a [Drift], and each step that the preview did not foresee,
// as when the zone has been edited since. With [ChangedValues], a drift is only a
// warning on the plan, provided that the new value is valid.
func (v *Preview) Resolve(zone Zone, current, desired []types.ResourceRecordSet, opts ...Option) (*Plan, error) {
	var problems, drifts Problems
	if len(desired) != len(v.drafts) {
		problems.add(rule.Unforeseen, normalize.Key{}, -1, "the preview has %d drafts, but %d sets are desired", len(v.drafts), len(desired))
		return nil, problems
	}
	was, _ := normalize.ParseName(v.zone.Name)
	now, _ := normalize.ParseName(zone.Name)
	id := normalize.ZoneID(v.zone.ID)
	if !v.zone.UnknownName && was != now || !v.zone.UnknownID && id != "" && id != normalize.ZoneID(zone.ID) {
		problems.add(rule.Unforeseen, normalize.Key{}, -1, "the preview is of the zone %s %s, not %s %s", was, text.Short(id), now, text.Short(zone.ID))
	}
	excused := map[normalize.Key]bool{} // a drift explains whatever happens to these
	for i := range desired {
		if found := v.drafts[i].drift(&desired[i], i); len(found) > 0 {
			old, _ := normalize.KeyOf(v.drafts[i].Set)
			drifts, excused[old], excused[found[0].Key] = append(drifts, found...), true, true
		}
	}

	plan, err := Diff(zone, current, desired, opts...)
	var refused Problems
	errors.As(err, &refused)
	problems = append(append(problems, refused...), v.unforeseen(plan, excused)...)
	var c config
	if c.configure(opts); len(problems) > 0 || len(drifts) > 0 && !c.allows(ChangedValues) {
		return nil, append(problems, drifts...).sorted()
	}
	for _, d := range drifts {
		d.Index, d.Allowance = -1, 0
	}
	plan.warnings = append(plan.warnings, drifts...).sorted()
	return plan, nil
}

// drift compares the known fields of d with those of its final set.
func (d *Draft) drift(final *types.ResourceRecordSet, index int) (found Problems) {
	expected := d.filled(final)
	if normalize.Equal(expected, *final) {
		return nil
	}
	key, _ := normalize.KeyOf(*final)
	for _, f := range fields {
		if f.differs(&expected, final) {
			drift := &Drift{f.mask, f.show(&d.Set), f.show(final)}
			problem := found.add(rule.ValueChanged, key, index, "%s: %s in the preview, but %s now", f.name, text.Quote(drift.Was), text.Quote(drift.Now))
			problem.Drift, problem.Allowance = drift, ChangedValues
		}
	}
	return found
}

// unforeseen reports the steps that the preview does not allow. A foreseen change
// that is no longer needed does no harm.
func (v *Preview) unforeseen(plan *Plan, excused map[normalize.Key]bool) (problems Problems) {
	exact, loose := make(map[normalize.Key]Effect, len(v.outcomes)), map[looseKey]Effect{}
	for _, o := range v.outcomes {
		if o.Unknown&keyFields == 0 {
			exact[o.Key] = o.Effect
		} else {
			loose[loosen(o.Key, o.Unknown)] = o.Effect
		}
	}
	for _, s := range plan.orEmpty().steps {
		effect, foreseen := Update, exact[s.Key]
		if s.Before == nil {
			effect = Create
		} else if s.After == nil {
			effect = Delete
		}
		for lk := range v.loose.matching(s.Key) {
			foreseen |= loose[lk]
		}
		if effect&foreseen == 0 && s.Reason != Rewired && !excused[s.Key] {
			problems.add(rule.Unforeseen, s.Key, -1, "the plan would %s this set, where the preview said %q", effect, cmp.Or(foreseen, Keep)).
				Fix = "the zone has changed: preview again"
		}
	}
	return problems
}
