package preview

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/field"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Resolve plans once all values are known. It returns a plan or problems, never both. Cfg
// should start from [Preview.Options].
func (p *Preview) Resolve(listing *zone.Listing, desired []zone.Set, cfg *option.Config) (*plan.Plan, problem.List) {
	if len(desired) != len(p.drafts) {
		return nil, problem.List{problem.RejectPlan(rule.Unforeseen, "the preview has %d drafts, but %d record sets are desired", len(p.drafts), len(desired))}
	}
	drifts, excused := p.drifts(desired)
	planned, rejected := pipeline.Diff(listing, desired, cfg, pipeline.Sending{})
	surprises := p.checkZone(listing)
	if planned != nil {
		surprises = append(surprises, p.unpredicted(planned, excused)...)
	}
	if len(rejected)+len(surprises) > 0 || len(drifts) > 0 && !cfg.Allows(problem.ChangedValues) {
		return nil, append(append(surprises, drifts...).Sorted(), rejected...)
	}
	for i := range drifts {
		drifts[i] = drifts[i].AsWarning().LiftedBy(0)
	}
	return planned.WithWarnings(drifts), nil
}

// Options returns a copy of the options that the preview was made with. If they limit it to
// some names, the desired names are added, as those may have been unknown.
func (p *Preview) Options(desired []zone.Set) *option.Config {
	cfg := p.cfg.Clone()
	if cfg.Within != nil {
		for _, key := range normalize.Keys(desired) {
			cfg.Within[key.Name] = true
		}
	}
	return &cfg
}

func (p *Preview) checkZone(now *zone.Listing) problem.List {
	otherName := p.zoneName != normalize.Name{} && p.zoneName != now.Apex
	otherID := p.zoneID != "" && p.zoneID != now.ID
	if !otherName && !otherID {
		return nil
	}
	return problem.List{problem.RejectPlan(rule.Unforeseen, "the preview is of the zone %s %s, not %s %s", p.zoneName, text.Short(p.zoneID), now.Apex, text.Short(now.ID))}
}

// drifts compares the known fields of the drafts with those of their final record sets. A drift
// explains whatever happens to the excused keys.
func (p *Preview) drifts(desired []types.ResourceRecordSet) (found problem.List, excused map[normalize.Key]bool) {
	excused = map[normalize.Key]bool{}
	for i := range desired {
		draft, final := &p.drafts[i], &desired[i]
		expected := draft.filled(final)
		if normalize.Equal(expected, *final) {
			continue
		}
		old, _ := normalize.KeyOf(draft.Set) // Diff reports an invalid name.
		key, _ := normalize.KeyOf(*final)
		for _, f := range field.Parts {
			if !f.Differs(&expected, final) {
				continue
			}
			drift := &problem.Drift{Field: uint16(f.Mask), Was: f.Show(&draft.Set), Now: f.Show(final)}
			changed := problem.Reject(rule.ValueChanged, key, i, "%s: %s in the preview, but %s now", f.Name, text.Quote(drift.Was), text.Quote(drift.Now))
			changed.Drift = drift
			found = append(found, changed.LiftedBy(problem.ChangedValues))
			excused[old], excused[key] = true, true
		}
	}
	return found, excused
}

// unpredicted reports the steps that the preview does not allow. A predicted change
// that is no longer needed does no harm.
func (p *Preview) unpredicted(planned *plan.Plan, excused map[normalize.Key]bool) problem.List {
	exact, loose := make(map[normalize.Key]Effect, len(p.outcomes)), map[looseKey]Effect{}
	for _, o := range p.outcomes {
		if o.Unknown&field.Key == 0 {
			exact[o.Key] = o.Effect
		} else {
			loose[loosen(o.Key, o.Unknown)] = o.Effect
		}
	}
	var found problem.List
	for s := range planned.Steps {
		predicted := exact[s.Key]
		for lk := range p.loose.matching(s.Key) {
			predicted |= loose[lk]
		}
		if effectOf(s)&predicted == 0 && !excused[s.Key] {
			surprise := problem.Reject(rule.Unforeseen, s.Key, problem.NoIndex, "the plan would %s this record set, where the preview said %q", effectOf(s), cmp.Or(predicted, Keep))
			found = append(found, surprise.WithFix("the zone has changed: preview again"))
		}
	}
	return found
}

func effectOf(s plan.Step) Effect {
	switch {
	case s.Sets[zone.Before] == nil:
		return Create
	case s.Sets[zone.After] == nil:
		return Delete
	}
	return Update
}
