package changeset

import (
	"cmp"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Drift is a value that was known in a preview and is different now.
type Drift struct {
	Field    Field
	Was, Now string
}

// Resolve is [Diff] once the values are known: desired[i] is what drafts[i] has
// become, and current is a fresh listing. It plans with the preview's options and
// scope, and then with opts.
//
// Beside the problems of Diff it reports each field that was known and now has
// another meaning, with a [Drift], and each step that the preview did not foresee,
// as when the zone has been edited since. With [ChangedValues], a drift is only a
// warning on the plan, provided that the new value is valid.
func (p *Preview) Resolve(zone Zone, current, desired []types.ResourceRecordSet, opts ...Option) (*Plan, error) {
	if len(desired) != len(p.drafts) {
		return nil, publish(problem.List{problem.RefusePlan(rule.Unforeseen, "the preview has %d drafts, but %d sets are desired", len(p.drafts), len(desired))})
	}
	cfg := p.options(desired, opts)
	drifts, excused := p.drifts(desired)
	planned, err := Diff(zone, current, desired, newOption(func(c *option.Config) { *c = cfg }))

	refused, _ := errors.AsType[Problems](err)
	surprises := append(p.checkZone(zone), p.unforeseen(planned, excused)...)
	if len(refused)+len(surprises) > 0 || len(drifts) > 0 && !cfg.Allows(problem.ChangedValues) {
		return nil, append(publish(append(surprises, drifts...).Sorted()), refused...)
	}
	for i := range drifts {
		drifts[i] = drifts[i].AsWarning().LiftedBy(0)
	}
	return (*Plan)(planned.inner().WithWarnings(drifts)), nil
}

// options returns the preview's, with more. A scope of some names takes in those that
// were unknown.
func (p *Preview) options(desired []types.ResourceRecordSet, more []Option) option.Config {
	cfg := p.cfg.Clone()
	if cfg.Within != nil {
		for _, key := range normalize.Keys(desired) {
			cfg.Within[key.Name] = true
		}
	}
	option.Apply(&cfg, more)
	return cfg
}

func (p *Preview) checkZone(now Zone) problem.List {
	was, _ := normalize.ParseName(p.zone.Name) // Diff reports an invalid name
	is, _ := normalize.ParseName(now.Name)
	id := normalize.ZoneID(p.zone.ID)
	otherName := !p.zone.UnknownName && was != is
	otherID := !p.zone.UnknownID && id != "" && id != normalize.ZoneID(now.ID)
	if !otherName && !otherID {
		return nil
	}
	return problem.List{problem.RefusePlan(rule.Unforeseen, "the preview is of the zone %s %s, not %s %s", was, text.Short(id), is, text.Short(now.ID))}
}

// drifts compares the known fields of the drafts with those of their final sets. A drift
// explains whatever happens to the excused keys.
func (p *Preview) drifts(desired []types.ResourceRecordSet) (found problem.List, excused map[normalize.Key]bool) {
	excused = map[normalize.Key]bool{}
	for i := range desired {
		draft, final := &p.drafts[i], &desired[i]
		expected := draft.filled(final)
		if normalize.Equal(expected, *final) {
			continue
		}
		old, _ := normalize.KeyOf(draft.Set) // Diff reports an invalid name
		key, _ := normalize.KeyOf(*final)
		for _, f := range fields {
			if !f.differs(&expected, final) {
				continue
			}
			drift := &problem.Drift{Field: uint16(f.mask), Was: f.show(&draft.Set), Now: f.show(final)}
			changed := problem.Refuse(rule.ValueChanged, key, i, "%s: %s in the preview, but %s now", f.name, text.Quote(drift.Was), text.Quote(drift.Now))
			changed.Drift = drift
			found = append(found, changed.LiftedBy(problem.ChangedValues))
			excused[old], excused[key] = true, true
		}
	}
	return found, excused
}

// unforeseen reports the steps that the preview does not allow. A foreseen change
// that is no longer needed does no harm.
func (p *Preview) unforeseen(planned *Plan, excused map[normalize.Key]bool) problem.List {
	exact, loose := make(map[normalize.Key]Effect, len(p.outcomes)), map[looseKey]Effect{}
	for _, o := range p.outcomes {
		if o.Unknown&keyFields == 0 {
			exact[o.Key] = o.Effect
		} else {
			loose[loosen(o.Key, o.Unknown)] = o.Effect
		}
	}
	var found problem.List
	for _, s := range planned.Steps() {
		foreseen := exact[s.Key]
		for lk := range p.loose.matching(s.Key) {
			foreseen |= loose[lk]
		}
		if s.effect()&foreseen == 0 && !excused[s.Key] {
			surprise := problem.Refuse(rule.Unforeseen, s.Key, problem.NoIndex, "the plan would %s this set, where the preview said %q", s.effect(), cmp.Or(foreseen, Keep))
			found = append(found, surprise.WithFix("the zone has changed: preview again"))
		}
	}
	return found
}
