package risk

import (
	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/normalize"
)

// A Verdict is as package tfplan documents it.
type Verdict uint8

// The verdicts.
const (
	Ordinary Verdict = iota
	Unjudged
	Spelling
	AtRisk
	Refused
)

// A Harm is as package tfplan documents it.
type Harm uint8

// The harms.
const (
	Failure Harm = iota + 1
	Gap
	Loss
)

// A Finding is a verdict on some resources.
type Finding struct {
	Verdict Verdict
	Harm    Harm
	Changes []*planjson.Change // may have repeats
	Key     normalize.Key
	Rule    normalize.Rule

	Cause, Fix string
	// Quotes says that Cause or Fix may quote the records of Changes, or those at the
	// names of Key and Related.
	Quotes  bool
	Related []normalize.Key

	// Left says why a name at risk is not sent. It quotes only addresses.
	Left string

	place *place
}

// fromProblem returns a finding in the planner's words.
func fromProblem(p *changeset.Problem, verdict Verdict, changes []*planjson.Change, at *place) *Finding {
	return &Finding{
		Verdict: verdict, Changes: changes, place: at,
		Key: p.Key, Rule: p.Rule, Cause: p.Cause, Fix: p.Fix, Quotes: true, Related: p.Related,
	}
}

func changesOf(requests ...*request) []*planjson.Change {
	changes := make([]*planjson.Change, len(requests))
	for i, r := range requests {
		changes[i] = r.Change
	}
	return changes
}

func checkSpellings(plan *planjson.Plan) []*Finding {
	var found []*Finding
	for _, c := range plan.Changes {
		if c.Type != planjson.RecordType {
			continue
		}
		if argument := provider.ListedSpelling(c); argument != "" {
			found = append(found, &Finding{
				Verdict: Spelling, Changes: []*planjson.Change{c}, Quotes: true,
				Cause: "only the spelling changes, and Route 53 can keep the old one, so the plan never settles", Fix: "write " + argument,
			})
		}
	}
	return found
}

// unjudged returns a finding for each change that is not wholly known and has no other.
func (m *model) unjudged(others []*Finding) []*Finding {
	judged := map[*planjson.Change]bool{}
	for _, f := range others {
		for _, c := range f.Changes {
			judged[c] = true
		}
	}
	var found []*Finding
	for _, c := range m.plan.Changes {
		if cause := m.whyUnjudged(c); cause != "" && !judged[c] {
			found = append(found, &Finding{Verdict: Unjudged, Changes: []*planjson.Change{c}, Cause: cause})
		}
	}
	return found
}

func (m *model) whyUnjudged(c *planjson.Change) string {
	switch {
	case writesUnread(c):
		return "resources of this type are not read"
	case c.Type != planjson.RecordType:
		return ""
	case c.Action.Writes() && !provider.IsKnown(c.After):
		return "some of its values are not known yet"
	case c.Action.Writes() && m.zoneOf(c.After) == nil, c.Action.Destroys() && m.zoneOf(c.Before) == nil:
		return "its zone was not listed"
	}
	return ""
}
