package risk

import (
	"errors"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// asTerraform lifts the safe defaults that protect against a wrong source, since a plan
// asks for each change by name, and leaves batches to the provider.
var asTerraform = changeset.Option(option.New(func(c *option.Config) {
	option.Apply(c, []changeset.Option{changeset.Allow(changeset.ApexChange | changeset.DualstackRemoval)})
	c.Unbatched = true
}))

// preview returns the planner's problems with a change of some keys or, if it has none,
// its warnings. Each key ends as its draft says, or is removed if it has none. A preview
// gives only what holds whatever the unknown values turn out to be.
func preview(z changeset.DraftZone, sets []zone.Set, keys []normalize.Key, drafts []changeset.Draft, allowed changeset.Allowance) (problems, warnings changeset.Problems) {
	p, err := changeset.NewPreview(z, sets, drafts, changeset.Own(keys...), changeset.Allow(allowed), asTerraform)
	if err != nil {
		problems, _ = errors.AsType[changeset.Problems](err) // it has no other error
		return problems, nil
	}
	return nil, p.Warnings()
}

func draftZone(z changeset.Zone) changeset.DraftZone {
	return changeset.DraftZone{Zone: z, UnknownID: z.ID == ""}
}

// checkJointly finds what is wrong with a zone's requests in any order.
func checkJointly(z *model.Zone, allowed changeset.Allowance) ([]*Finding, error) {
	var found []*Finding
	var keys []normalize.Key
	var drafts []changeset.Draft
	for _, n := range z.Changed {
		for _, k := range n.Keys {
			if len(k.Writes) > 0 {
				keys = append(keys, k.Key)
				drafts = append(drafts, k.Writes[0].Draft)
			} else if len(k.Keepers) == 0 {
				keys = append(keys, k.Key)
			}
			found = append(found, checkWrites(k)...)
		}
	}
	problems, warnings := preview(draftZone(z.Zone), z.Sides[zone.Before], keys, drafts, allowed)
	for _, problem := range problems {
		if problem.Rule == rule.ZoneName && problem.Key == (normalize.Key{}) {
			return nil, problem
		}
		found = append(found, assignProblem(z, problem)...)
	}
	for _, warning := range warnings {
		if warningApplies(z, warning) {
			found = append(found, fromProblem(warning, Warning, causesOf(z, warning), nil))
		}
	}
	return found, nil
}

// assignProblem returns the findings of a problem of the whole change.
func assignProblem(z *model.Zone, problem *changeset.Problem) []*Finding {
	k := z.Keys[problem.Key]
	if k == nil { // such as a zone that another service owns
		var found []*Finding
		for _, n := range z.Changed {
			found = append(found, fromProblem(problem, Rejected, changesOf(n.Requests), n))
		}
		return found
	}
	f := fromProblem(problem, Rejected, holders(k), k.At)
	switch doubt := doubtAbout(z, problem); {
	case doubt != "":
		f.Verdict, f.Cause, f.Fix = Unjudged, f.Cause+", unless "+doubt, ""
	case problem.Rule == rule.DanglingAlias: // Route 53 accepts it
		f.Verdict, f.Harm, f.InAnyOrder = AtRisk, Gap, true
	}
	return []*Finding{f}
}

// doubtAbout returns what the model cannot see that would lift a problem, or "".
func doubtAbout(z *model.Zone, problem *changeset.Problem) string {
	switch problem.Rule {
	case rule.AliasTargetExists:
		if z.Unseen.Has(zone.TypeOf(problem.Key.Type)) {
			return "the target is a record set that is unknown or was not read"
		}
	case rule.DanglingAlias:
		if z.Unplaced.Has(zone.TypeOf(problem.Key.Type)) {
			return "a record whose name or zone is not known yet takes its place"
		}
	case rule.CNAMEApex, rule.DSApex, rule.SOABelowApex:
		if z.ApexGuessed {
			return "the zone's name, which the plan does not give, is not " + z.Apex.String()
		}
	}
	return ""
}

// warningApplies leaves out the warnings that a record set outside the model could lift,
// and those that take Terraform's own records for another tool's.
func warningApplies(z *model.Zone, warning *changeset.Problem) bool {
	switch {
	case z.Destroyer != nil, warning.Rule == rule.ACMValidation:
		return false
	case warning.Rule == rule.AnswerNoHost:
		return !z.Unseen.Has(zone.AddressTypes | zone.CNAMEType)
	case warning.Rule == rule.AnswerNoDefault:
		return !z.Unseen.Has(zone.TypeOf(warning.Key.Type))
	}
	return true
}

// causesOf returns the resources that change the record sets which a warning is about.
func causesOf(z *model.Zone, warning *changeset.Problem) []*planjson.Change {
	if k := z.Keys[warning.Key]; k != nil {
		return holders(k)
	}
	var causes []*planjson.Change
	for _, key := range append([]normalize.Key{warning.Key}, warning.Related...) {
		if n := z.At(key.Name); n != nil {
			causes = append(causes, changesOf(n.Requests)...)
		}
	}
	return causes
}

// checkUnplaced checks by itself each write that has no known key.
func checkUnplaced(m *model.Model) []*Finding {
	var found []*Finding
	drafts := make([]changeset.Draft, len(m.Unplaced))
	for i, c := range m.Unplaced {
		if z := m.ZoneAfter(c); z != nil {
			drafts[i] = provider.Draft(c.After, z.Apex)
		} else { // without its name, it cannot be taken to clash with a record of another zone
			drafts[i] = provider.Draft(c.After, normalize.Name{})
			drafts[i].Unknown |= changeset.FieldName
		}
		found = append(found, checkVerbatim(c, &drafts[i].Set, nil)...)
	}
	problems, _ := preview(changeset.DraftZone{UnknownName: true, UnknownID: true}, nil, nil, drafts, 0)
	for _, problem := range slices.DeleteFunc(problems, func(p *changeset.Problem) bool { return p.Index < 0 }) {
		found = append(found, fromProblem(problem, Rejected, []*planjson.Change{m.Unplaced[problem.Index]}, nil))
	}
	return found
}
