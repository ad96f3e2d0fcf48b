package risk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/normalize"
)

// A Verdict is as package tfplan documents it.
type Verdict uint8

// The verdicts.
const (
	Ordinary Verdict = iota
	Unjudged
	Warning
	PerpetualDiff
	AtRisk
	Rejected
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
	// At is the name whose requests are at fault, or nil for a finding about no one name.
	At *model.NameState

	Cause, Fix string
	// Quotes says that Cause or Fix may quote the records of Changes, or those at the
	// names of Key and Related.
	Quotes  bool
	Related []normalize.Key

	// Replacement is the write of unknown name or zone that the finding rests on, if any.
	Replacement *planjson.Change
	// InAnyOrder says that sending the changes together would do the same harm.
	InAnyOrder bool
}

// fromProblem returns a finding in the planner's words.
func fromProblem(p *changeset.Problem, verdict Verdict, changes []*planjson.Change, at *model.NameState) *Finding {
	return &Finding{
		Verdict: verdict, Changes: changes, At: at,
		Key: p.Key, Rule: p.Rule, Cause: p.Cause, Fix: p.Fix, Quotes: true, Related: p.Related,
	}
}

// atKey returns a finding about the resources that write, remove or keep a key.
func atKey(k *model.KeyState, verdict Verdict, broken normalize.Rule, cause, fix string) *Finding {
	return &Finding{Verdict: verdict, Changes: holders(k), Key: k.Key, Rule: broken, Cause: cause, Fix: fix, At: k.At}
}

func riskAtKey(k *model.KeyState, harm Harm, broken normalize.Rule, cause string) *Finding {
	f := atKey(k, AtRisk, broken, cause, "")
	f.Harm = harm
	return f
}

func holders(k *model.KeyState) []*planjson.Change {
	return slices.Concat(changesOf(k.Writes), changesOf(k.Removals), k.Keepers)
}

func changesOf(requests []*model.Request) []*planjson.Change {
	changes := make([]*planjson.Change, len(requests))
	for i, r := range requests {
		changes[i] = r.Change
	}
	return changes
}

// listSome joins the first items of a list, and counts the others.
func listSome[T any](items []T) string {
	const most = 20
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, fmt.Sprint(item))
	}
	if len(items) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(shown, ", ")
}
