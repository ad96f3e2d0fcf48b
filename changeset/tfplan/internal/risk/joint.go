package risk

import (
	"errors"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/schedule"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// asTerraform lifts the safe defaults that guard against a wrong source, since a plan
// asks for each change by name, and leaves batches to the provider.
var asTerraform = changeset.Option(option.New(func(c *option.Config) {
	option.Apply(c, []changeset.Option{changeset.Allow(changeset.ApexChange | changeset.DualstackRemoval)})
	c.Unbatched = true
}))

// ask returns the planner's refusals of a change of some keys. Each ends as its draft
// says, or is removed if it has none. A preview gives only those that hold whatever the
// unknown values turn out to be.
func ask(z changeset.DraftZone, sets []zone.Set, keys []normalize.Key, drafts []changeset.Draft, allowed changeset.Allowance) changeset.Problems {
	_, err := changeset.NewPreview(z, sets, drafts, changeset.Own(keys...), changeset.Allow(allowed), asTerraform)
	problems, _ := errors.AsType[changeset.Problems](err) // it has no other error
	return problems
}

// checkJointly finds what no order of a zone's requests can mend.
func (z *hostedZone) checkJointly(allowed changeset.Allowance) ([]*Finding, error) {
	var found []*Finding
	var keys []normalize.Key
	var drafts []changeset.Draft
	for _, p := range z.changed {
		for _, s := range p.slots {
			if len(s.writes) > 0 {
				keys = append(keys, s.key)
				drafts = append(drafts, s.writes[0].draft)
			} else if len(s.keepers) == 0 {
				keys = append(keys, s.key)
			}
			found = append(found, s.checkWrites()...)
		}
	}
	for _, problem := range ask(changeset.DraftZone{Zone: z.Zone}, z.sets[zone.Before], keys, drafts, allowed) {
		if problem.Rule == rule.ZoneName && problem.Key == (normalize.Key{}) {
			return nil, problem
		}
		found = append(found, z.blame(problem)...)
	}
	return found, nil
}

// blame returns the findings of a problem of the whole change.
func (z *hostedZone) blame(problem *changeset.Problem) []*Finding {
	s := z.slots[problem.Key]
	if s == nil { // such as a zone that another service owns
		var found []*Finding
		for _, p := range z.changed {
			found = append(found, fromProblem(problem, Refused, changesOf(p.requests...), p))
		}
		return found
	}
	f := fromProblem(problem, Refused, s.holders(), s.place)
	needsTarget := problem.Rule == rule.AliasTargetExists || problem.Rule == rule.DanglingAlias
	switch {
	case needsTarget && z.unplacedTypes.Has(zone.TypeOf(problem.Key.Type)):
		f.Verdict, f.Cause, f.Fix = Unjudged, f.Cause+", unless a record that is not known yet is that target", ""
	case problem.Rule == rule.DanglingAlias: // Route 53 accepts it
		f.Verdict, f.Harm, f.Left = AtRisk, Gap, "no order mends it"
	}
	return []*Finding{f}
}

// holders returns the resources that write, remove or keep the key.
func (s *slot) holders() []*planjson.Change {
	return slices.Concat(changesOf(s.writes...), changesOf(s.removals...), s.keepers)
}

func (s *slot) finding(verdict Verdict, broken normalize.Rule, cause, fix string) *Finding {
	return &Finding{Verdict: verdict, Changes: s.holders(), Key: s.key, Rule: broken, Cause: cause, Fix: fix, place: s.place}
}

func (s *slot) alreadyExists() *Finding {
	return s.finding(Refused, rule.CreateExists, "the set is to be created, but the zone already has one with its name, type and identifier",
		"import it, or set allow_overwrite")
}

// checkWrites finds what fails as the provider sends it, though the planner would mend or
// merge it.
func (s *slot) checkWrites() []*Finding {
	var found []*Finding
	for _, r := range s.writes {
		found = append(found, checkVerbatim(r.Change, &r.draft.Set, s.place)...)
	}
	const fixTwins = "keep one resource, or put all the values in one"
	creators := s.creators()
	switch {
	case len(creators) > 1:
		found = append(found, s.finding(Refused, rule.CreateExists, "several resources create this one set, and only the first can", fixTwins))
	case len(creators) > 0 && s.start != nil && len(s.removals) == 0:
		found = append(found, s.alreadyExists())
	case s.hasRivals():
		f := s.finding(AtRisk, rule.KeyTwice, "several resources give this one set different values, and each overwrites the others", fixTwins)
		f.Harm, f.Left = Loss, "no order mends it"
		found = append(found, f)
	case slices.ContainsFunc(s.writes, (*request).isTooLarge):
		found = append(found, s.finding(Refused, rule.LimitChars, "the provider's request is over Route 53's limits, which count an update twice", "use fewer or shorter values"))
	}
	return found
}

func checkVerbatim(c *planjson.Change, set *zone.Set, at *place) []*Finding {
	fault := provider.CheckVerbatim(set)
	if fault == nil {
		return nil
	}
	problem := &changeset.Problem{Rule: fault.Rule, Cause: fault.Cause, Fix: fault.Fix}
	if at != nil {
		problem.Key = keyOf(set)
	}
	return []*Finding{fromProblem(problem, Refused, []*planjson.Change{c}, at)}
}

// hasRivals reports whether the resources that are to hold a key are known to disagree.
func (s *slot) hasRivals() bool {
	var wanted []*zone.Set
	for _, r := range where(s.writes, (*request).isKnown) {
		wanted = append(wanted, &r.draft.Set)
	}
	if len(s.keepers) > 0 {
		wanted = append(wanted, s.expected)
	}
	return slices.ContainsFunc(wanted, func(set *zone.Set) bool { return !zone.SameSet(set, wanted[0]) })
}

func (r *request) isTooLarge() bool {
	method := zone.Upsert
	if r.isCreate {
		method = zone.DeleteAndCreate
	}
	size := zone.Cost(zone.Size{}, zone.SizeOf(&r.draft.Set), method)
	if r.removes != nil {
		size = size.Plus(zone.SizeOf(r.removes.expected))
	}
	return !schedule.Fits(size, option.Limits{Elements: option.MaxElements, Chars: option.MaxChars})
}

// checkUnplaced checks by itself each write that has no known key.
func (m *model) checkUnplaced() []*Finding {
	var found []*Finding
	drafts := make([]changeset.Draft, len(m.unplaced))
	for i, c := range m.unplaced {
		if z := m.zoneOf(c.After); z != nil {
			drafts[i] = provider.Draft(c.After, z.Apex)
		} else { // without its name, it cannot be taken to clash with a record of another zone
			drafts[i] = provider.Draft(c.After, normalize.Name{})
			drafts[i].Unknown |= changeset.FieldName
		}
		found = append(found, checkVerbatim(c, &drafts[i].Set, nil)...)
	}
	for _, problem := range ask(changeset.DraftZone{UnknownName: true, UnknownID: true}, nil, nil, drafts, 0) {
		if problem.Index >= 0 {
			found = append(found, fromProblem(problem, Refused, []*planjson.Change{m.unplaced[problem.Index]}, nil))
		}
	}
	return found
}

// checkLeftovers finds the requests that the listing dooms, of those that are left to
// Terraform. For the others, Patch is the judge.
func (z *hostedZone) checkLeftovers(chosen *choice) []*Finding {
	var found []*Finding
	for _, p := range z.changed {
		if chosen.sent[p] || chosen.bars[p] != "" {
			continue
		}
		for _, s := range p.slots {
			// Only an update's DELETE repeats the state. A destruction looks the set up.
			restates := slices.ContainsFunc(s.removals, func(r *request) bool { return !r.Destroy })
			switch {
			case s.start == nil && s.listed != nil && len(s.creators()) > 0:
				found = append(found, s.alreadyExists())
			case restates && !zone.SameSet(s.listed, s.expected):
				found = append(found, s.finding(Refused, rule.DeleteExact, "the set is to be deleted, but the zone does not have it as the plan expects", "plan again"))
			}
		}
	}
	return found
}
