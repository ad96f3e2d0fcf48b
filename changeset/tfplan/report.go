package tfplan

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/risk"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/script"
	"github.com/r53plan/r53plan/normalize"
)

// A Verdict says what will come of a change if Terraform makes it. A greater one is worse.
type Verdict uint8

// The verdicts.
const (
	// Ordinary changes are safe in any order that Terraform may use.
	Ordinary = Verdict(risk.Ordinary)
	// Unjudged changes show no fault so far, but have unknown values or a zone that was not listed.
	Unjudged = Verdict(risk.Unjudged)
	// Spelling changes nothing else, so Route 53 can ignore it and the plan never settles.
	Spelling = Verdict(risk.Spelling)
	// AtRisk changes are valid together, but do a [Harm] one resource at a time.
	AtRisk = Verdict(risk.AtRisk)
	// Refused changes are refused by Route 53 in any order.
	Refused = Verdict(risk.Refused)
)

// A Harm is what a change that is [AtRisk] can do. The zero Harm is none.
type Harm uint8

// The harms.
const (
	// Failure stops the apply half way.
	Failure = Harm(risk.Failure)
	// Gap leaves a name, or one of its types, without an answer for a while.
	Gap = Harm(risk.Gap)
	// Loss deletes or overwrites a record set that the configuration has.
	Loss = Harm(risk.Loss)
)

// A Finding is a verdict on some resources. It holds no sensitive value.
type Finding struct {
	Verdict Verdict
	Harm    Harm
	// Addresses has the resources involved, sorted.
	Addresses []string
	// Key is the set or the name at fault. It is zero if that is sensitive, and may be
	// for a finding about one resource.
	Key normalize.Key
	// Rule is the planner's rule that is broken, if one is.
	Rule       normalize.Rule
	Cause, Fix string
	// Left says why a name that is AtRisk is not in the report's patches. It is empty if
	// the name is.
	Left string
}

// A Patch is the changes to send to one zone, for [changeset.Patch] or its kin in package
// live. They are quiet if they are in place, and refused if the zone has been edited.
type Patch struct {
	Zone    changeset.Zone
	Changes []types.Change
	// Addresses has the resource of each change.
	Addresses []string
	// Sensitive says that the zone has a sensitive value, which a [changeset.Plan] for it
	// could show. Print [Patch.String] in its place.
	Sensitive bool

	secrets *secrets
}

// ScriptStart is how each [Report.Script] that is not empty starts, so that a file of one can
// be told from another.
const ScriptStart = script.Start

// A Report is the verdicts on a plan, and the way round those that are [AtRisk].
type Report struct {
	// Findings has the worst first, and none for an ordinary resource.
	Findings []Finding
	// Patches has the changes at the names at risk, and those that they cannot go without.
	// A name whose finding is Left is in none.
	Patches []Patch
	// Script is a POSIX shell script that brings Terraform's state into line, to be run
	// once all the patches are sent. It is empty if there are none. It is safe to print,
	// and to run again. It takes a sensitive import ID from the environment.
	Script string
	// Changed is the number of record resources that the plan changes.
	Changed int
	// Incomplete says that Terraform has left changes out of the plan, as for -target.
	Incomplete bool
}

// Check judges the plan against the zones that it changes: see [Plan.ZoneIDs]. Records in
// a zone with no listing are [Unjudged]. Of the options, only [changeset.Allow] has an
// effect, with [changeset.DanglingAlias].
//
// The same plan can be checked again once the patches are sent, or some of them: what is
// in place is judged as if it were not, so the script still covers it. The error is about
// a listing, never about a change.
func (p *Plan) Check(listings []Listing, opts ...changeset.Option) (*Report, error) {
	bound, err := p.bind(listings)
	if err != nil {
		return nil, err
	}
	result, err := risk.Analyze(p.source, bound, changeset.Allowance(option.Collect(opts).Allowed))
	if err != nil {
		return nil, err
	}

	report := &Report{Script: script.Write(p.source, result.Remove, result.Import), Incomplete: p.source.Incomplete}
	for _, c := range p.records {
		if isChanging(c) {
			report.Changed++
		}
	}
	secrets := p.findSecrets(bound)
	for _, f := range result.Findings {
		report.Findings = append(report.Findings, secrets.publish(f))
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), slices.Compare(a.Addresses, b.Addresses))
	})
	for _, patch := range result.Patches {
		report.Patches = append(report.Patches, secrets.publishPatch(patch))
	}
	return report, nil
}

// Verdict returns the worst of the findings, or [Ordinary].
func (r *Report) Verdict() Verdict {
	worst := Ordinary
	for _, f := range r.Findings {
		worst = max(worst, f.Verdict)
	}
	return worst
}

func addressesOf(changes []*planjson.Change) []string {
	addresses := make([]string, len(changes))
	for i, c := range changes {
		addresses[i] = c.Address
	}
	return addresses
}
