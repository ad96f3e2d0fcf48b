package tfplan

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/risk"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/script"
	"github.com/r53plan/r53plan/normalize"
)

// A Verdict says what will come of a change if Terraform makes it. A greater one is worse.
type Verdict uint8

// The verdicts.
const (
	// Ordinary changes are safe in any order that Terraform may use.
	Ordinary Verdict = Verdict(risk.Ordinary)
	// Unjudged changes show no fault so far, but depend on something that is unknown or was not read.
	Unjudged Verdict = Verdict(risk.Unjudged)
	// Warning changes succeed, but the planner warns of their result, such as a record under a delegation.
	Warning Verdict = Verdict(risk.Warning)
	// Spelling changes alter only a value's format. Route 53 can keep the old one, so
	// Terraform can show a perpetual diff.
	Spelling Verdict = Verdict(risk.PerpetualDiff)
	// AtRisk changes can do a [Harm] that Terraform's own output does not show.
	AtRisk Verdict = Verdict(risk.AtRisk)
	// Refused changes are rejected by Route 53 in any order.
	Refused Verdict = Verdict(risk.Rejected)
)

// A Harm is what a change that is [AtRisk] can do. The zero Harm is none.
type Harm uint8

// The harms.
const (
	// Failure stops the apply half way.
	Failure Harm = Harm(risk.Failure)
	// Gap stops a name, or one of its types, from resolving for a while.
	Gap Harm = Harm(risk.Gap)
	// Loss deletes or overwrites a record set for good.
	Loss Harm = Harm(risk.Loss)
)

// A Finding is a verdict on some resources. It holds no sensitive value.
type Finding struct {
	Verdict Verdict `json:"verdict"`
	Harm    Harm    `json:"harm,omitzero"`
	// Addresses has the resources involved, sorted.
	Addresses []string `json:"addresses"`
	// Key is the record set, the name or the zone at fault. It is zero if that is
	// sensitive, and may be for a finding about one resource.
	Key normalize.Key `json:"key,omitzero"`
	// Rule is the planner's rule that is broken, if one is.
	Rule  normalize.Rule `json:"rule,omitempty"`
	Cause string         `json:"cause"`
	Fix   string         `json:"fix,omitempty"`
	// Inferences says what the finding assumes about values that are not known yet.
	Inferences []string `json:"inferences,omitempty"`
	// Left says why a change that is AtRisk is not in the report's patches. It is empty if
	// the change is.
	Left string `json:"left,omitempty"`
}

// A Patch is the changes to send to one zone, with [changeset.Patch] or package live. They
// are conditional: they do nothing if they are already applied, and are rejected if one of
// their record sets has been edited since the Terraform plan was made.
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

// A Move is a change of a resource's address, as in a moved block.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// An UnreadZone is a zone that was judged from the plan's state, so that the record sets
// which Terraform does not manage were not seen.
type UnreadZone struct {
	// ID is "(sensitive)" if it is marked so.
	ID string `json:"id"`
	// Error is the text of the [Listing]'s Err, or empty if the zone had no Listing.
	Error string `json:"error,omitempty"`
}

// A Report is the findings on a plan, and the ways to avoid those that are [AtRisk].
type Report struct {
	// Findings has the worst first, and none for an ordinary resource.
	Findings []Finding
	// Changed is the number of resources that change record sets.
	Changed int
	// Unread has the zones that were judged from the plan's state.
	Unread []UnreadZone
	// Incomplete says that Terraform has left resources out of the plan, as it does for -target.
	Incomplete bool

	// Moves is the smallest fix for renamed resources: with these blocks, Terraform does not
	// destroy them and create them again.
	Moves []Move
	// Targets has the addresses to apply first, with -target, so that the unknown values
	// which keep changes out of Patches become known.
	Targets []string
	// StateMoves has the plan's own moves if there are Targets. Terraform rejects a -target
	// that leaves one out, so make them first, with "terraform state mv".
	StateMoves []Move

	// Patches has the changes at the names at risk, and those that they depend on. A name
	// whose finding is Left is in none.
	Patches []Patch
	// Script is a POSIX shell script that brings Terraform's state into line, to be run
	// once all the patches are sent. It is empty if there are none. It is safe to print,
	// and to run again. It takes a sensitive import ID from the environment.
	Script string

	// scriptZones has the IDs of the zones whose earlier script this one may replace.
	scriptZones []string
}

// Verdict returns the worst of the findings, or [Ordinary].
func (r *Report) Verdict() Verdict {
	worst := Ordinary
	for _, f := range r.Findings {
		worst = max(worst, f.Verdict)
	}
	return worst
}

// Left reports whether some change is still at risk once the patches are sent.
func (r *Report) Left() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Left != "" })
}

// CheckOverwrite returns an error if [Report.Script] must not replace a file with some
// content: anything but an earlier script for the same zones. Another zone's script may
// not have been run yet, and without it Terraform would delete that zone's records.
func (r *Report) CheckOverwrite(old []byte) error {
	return script.CheckOverwrite(string(old), r.scriptZones)
}
