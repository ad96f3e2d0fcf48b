// Package risk finds what can go wrong when Terraform applies a plan. Each check is a
// function from a [model.Model] to findings:
//
//   - joint.go asks the planner about all of a zone's requests together.
//   - key.go looks at the keys where several resources meet, and at what a write replaces.
//   - explore.go asks the planner about the worst states that some order reaches.
//   - replacement.go follows a destroyed record to a replacement whose name or zone is unknown.
//   - zone.go judges the resources that act on a whole zone.
package risk

import (
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
)

// Judge returns the findings on a plan. The error is the planner's, about a listing as a whole.
func Judge(m *model.Model, allowed changeset.Allowance) ([]*Finding, error) {
	findings := slices.Concat(checkUnplaced(m), checkForms(m.Plan), checkReplacements(m), checkDestroyedZones(m))
	for _, z := range m.Zones {
		found, err := checkJointly(z, allowed)
		if err != nil {
			return nil, err
		}
		findings = append(findings, slices.Concat(found, checkOrders(m, z, found), checkExclusives(z))...)
	}
	return findings, nil
}

// checkOrders finds what some order does to each name, unless every order does worse.
func checkOrders(m *model.Model, z *model.Zone, joint []*Finding) []*Finding {
	settled := map[*model.NameState]bool{}
	for _, f := range joint {
		settled[f.At] = settled[f.At] || f.Verdict >= AtRisk
	}
	var found []*Finding
	for _, n := range slices.Concat(z.Names, []*model.NameState{z.ApexSets}) {
		if settled[n] {
			continue
		}
		f := checkClashes(m, n)
		if f == nil {
			f = explore(n, m.Order)
		}
		if f != nil {
			found = append(found, f)
		}
	}
	return found
}

// checkForms finds the updates that only change a value to an equivalent form.
func checkForms(plan *planjson.Plan) []*Finding {
	var found []*Finding
	for _, c := range plan.Changes {
		if c.Type != planjson.RecordType {
			continue
		}
		if argument := provider.ListedForm(c); argument != "" {
			found = append(found, &Finding{
				Verdict: PerpetualDiff, Changes: []*planjson.Change{c}, Quotes: true,
				Cause: "the new value differs only in format, and Route 53 can keep the old one, so Terraform can show this change forever",
				Fix:   "write " + argument,
			})
		}
	}
	return found
}

// NotJudged returns a finding for each change that could not be judged in full, unless
// another finding already says as much, or worse.
func NotJudged(m *model.Model, others []*Finding) []*Finding {
	reported := map[*planjson.Change]bool{}
	for _, f := range others {
		for _, c := range f.Changes {
			reported[c] = reported[c] || f.Verdict == Unjudged || f.Verdict >= AtRisk
		}
	}
	var found []*Finding
	for _, c := range m.Plan.Changes {
		if !c.ChangesRecordSets() || reported[c] {
			continue
		}
		if cause := whyNotJudged(m, c); cause != "" {
			found = append(found, &Finding{Verdict: Unjudged, Changes: []*planjson.Change{c}, Cause: cause})
		}
	}
	return found
}

const zoneLeftOut = "its zone was left out of this check"

func whyNotJudged(m *model.Model, c *planjson.Change) string {
	switch {
	case c.IsOpaque():
		return "it changes record sets, but this type of resource is not supported"
	case c.DestroysZone():
		return whyZoneNotJudged(m.ZoneByID(c.ZoneBefore.ID))
	case c.Exclusive != nil:
		return whyExclusiveNotJudged(m, c)
	case c.Action.Destroys() && m.ZoneByID(c.Before.ZoneID) == nil:
		return zoneLeftOut
	case !c.Action.Writes():
		return ""
	}

	z, after := m.ZoneAfter(c), *c.After
	if z != nil && z.Basis == model.Created && !m.ZoneGuessed[c] { // whose ID makes no difference
		after.Unknown.ZoneID = planjson.None
	}
	switch {
	case !provider.IsKnown(&after):
		return "not known until the apply: " + provider.DescribeUnknown(&after)
	case z == nil:
		return zoneLeftOut
	case z.GuessesName(&after) && len(z.Sets) > 0:
		return "its name is relative, the plan does not give the zone's name, and the zone was not read"
	case z.Basis == model.FromState && after.AllowOverwrite:
		k := z.Keys[model.KeyOf(new(provider.Draft(&after, z.Apex).Set))]
		if k != nil && k.Overwrites() && k.Listed == nil {
			return "allow_overwrite replaces any record set that is there already, and the zone was not read"
		}
	}
	return ""
}
