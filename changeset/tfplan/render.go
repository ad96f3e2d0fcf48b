package tfplan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// String returns "ordinary", "not judged", "spelling only", "at risk" or "refused".
func (v Verdict) String() string {
	return word(int(v), "ordinary", "not judged", "spelling only", "at risk", "refused")
}

// String returns "no harm", "failure", "gap" or "loss".
func (h Harm) String() string { return word(int(h), "no harm", "failure", "gap", "loss") }

func word(i int, words ...string) string {
	if i >= len(words) {
		return fmt.Sprint(i)
	}
	return words[i]
}

// String returns the report for people to read: each finding, and then a summary. If no
// finding is worse than [Unjudged], it is the summary alone, which is one line. The text
// is safe to print, and its wording is not stable.
func (r *Report) String() string {
	var b strings.Builder
	if r.Verdict() > Unjudged {
		for _, f := range r.Findings {
			b.WriteString(f.String() + "\n")
		}
	}
	b.WriteString(text.Escape(r.summary()) + "\n")
	return b.String()
}

func (r *Report) summary() string {
	line := fmt.Sprintf("Record resources to change: %d. ", r.Changed)
	switch r.Verdict() {
	case Ordinary:
		line += "No risk found."
	case Unjudged:
		line += fmt.Sprintf("No risk found; %s (%s).", r.counts(), r.unjudged())
	default:
		line += fmt.Sprintf("Findings: %s.", r.counts())
	}
	if r.Incomplete {
		line += " Terraform has left other changes for a later plan."
	}
	return line
}

func (r *Report) counts() string {
	counts := map[Verdict]int{}
	for _, f := range r.Findings {
		counts[f.Verdict]++
	}
	var parts []string
	for verdict := Refused; verdict > Ordinary; verdict-- {
		if counts[verdict] > 0 {
			parts = append(parts, fmt.Sprint(counts[verdict], " ", verdict))
		}
	}
	return strings.Join(parts, ", ")
}

// unjudged names the first finding of each cause, and counts the others.
func (r *Report) unjudged() string {
	const mostCauses = 4
	var causes, parts []string
	for _, f := range r.Findings {
		if len(causes) < mostCauses && !slices.Contains(causes, f.Cause) {
			causes = append(causes, f.Cause)
			parts = append(parts, strings.Join(f.Addresses, ", ")+": "+f.Cause)
		}
	}
	if more := len(r.Findings) - len(causes); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, "; ")
}

// String returns a heading, the addresses and the cause, a line each. The text is safe to
// print, and its wording is not stable.
func (f Finding) String() string {
	heading := f.Verdict.String()
	if f.Harm != 0 {
		heading += " of " + f.Harm.String()
	}
	if f.Key != (normalize.Key{}) {
		heading += ": " + f.Key.String()
	}
	cause := f.Cause
	if f.Fix != "" {
		cause += "; " + f.Fix
	}
	if f.Rule != "" {
		cause += " [" + string(f.Rule) + "]"
	}
	lines := append(slices.Clone(f.Addresses), cause)
	if f.Left != "" {
		lines = append(lines, "left to Terraform: "+f.Left)
	}
	var b strings.Builder
	b.WriteString(strings.ToUpper(heading[:1]) + heading[1:] + "\n")
	for _, line := range lines {
		b.WriteString("    " + text.Escape(line) + "\n")
	}
	return b.String()
}

// String returns a line for each change, by address and without sensitive values. The
// text is safe to print, and its wording is not stable.
func (p Patch) String() string {
	var b strings.Builder
	known := rrset.Get(p.secrets)
	for i := range min(len(p.Changes), len(p.Addresses)) {
		set, shown := p.Changes[i].ResourceRecordSet, "(sensitive)"
		key, err := normalize.KeyOf(rrset.Get(set))
		if err == nil && !known.sets[key.Name] {
			shown = key.String() + " " + rrset.Describe(set)
		}
		for _, id := range known.zoneIDs {
			shown = strings.ReplaceAll(shown, id, "(sensitive)")
		}
		b.WriteString(text.Escape(fmt.Sprintf("%s %s: %s", p.Changes[i].Action, p.Addresses[i], shown)) + "\n")
	}
	return b.String()
}
