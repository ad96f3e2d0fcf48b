package tfplan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// String returns "ordinary", "not judged", "warning", "perpetual diff", "at risk" or "rejected".
func (v Verdict) String() string {
	return word(int(v), "ordinary", "not judged", "warning", "perpetual diff", "at risk", "rejected")
}

// MarshalText returns the words of [Verdict.String] with hyphens, such as "at-risk". They are stable.
func (v Verdict) MarshalText() ([]byte, error) {
	return []byte(strings.ReplaceAll(v.String(), " ", "-")), nil
}

// String returns "no harm", "failure", "gap" or "loss".
func (h Harm) String() string { return word(int(h), "no harm", "failure", "gap", "loss") }

// MarshalText returns the word of [Harm.String], which is stable.
func (h Harm) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

func word(i int, words ...string) string {
	if i >= len(words) {
		return fmt.Sprint(i)
	}
	return words[i]
}

// MarshalJSON returns the report without its patches and its script. The field names are
// stable, and docs/terraform.md lists them. The text is safe to print.
func (r *Report) MarshalJSON() ([]byte, error) {
	data, err := json.Marshal(struct {
		Verdict     Verdict      `json:"verdict"`
		AllJudged   bool         `json:"allJudged"`
		Changed     int          `json:"changed"`
		Incomplete  bool         `json:"incomplete"`
		UnreadZones []UnreadZone `json:"unreadZones"`
		Findings    []Finding    `json:"findings"`
		Moves       []Move       `json:"moves"`
		Targets     []string     `json:"targets"`
		StateMoves  []Move       `json:"stateMoves,omitempty"`
	}{r.Verdict(), r.allJudged(), r.Changed, r.Incomplete, notNil(r.Unread), notNil(r.Findings), notNil(r.Moves), notNil(r.Targets), r.StateMoves})
	return text.EscapeJSON(data), err
}

func notNil[T any](list []T) []T { return append([]T{}, list...) }

func (r *Report) count(v Verdict) (n int) {
	for _, f := range r.Findings {
		if f.Verdict == v {
			n++
		}
	}
	return n
}

func (r *Report) allJudged() bool {
	return r.count(Unjudged) == 0 && len(r.Unread) == 0 && !r.Incomplete
}

// A section is a part of a report: a sentence, and a block of code or of lines to keep as they are.
type section struct{ sentence, language, block string }

// String returns the report for people to read: a summary, the findings, and then the
// smallest fixes. It says "No risk found" only if everything was judged, and is then one
// line. The text is safe to print, and its wording is not stable.
func (r *Report) String() string {
	var parts []string
	for _, s := range r.sections() {
		parts = append(parts, strings.TrimPrefix(s.sentence+"\n"+s.block, "\n"))
	}
	return strings.Join(parts, "\n")
}

// Markdown returns the text of [Report.String] for a comment on a pull request.
func (r *Report) Markdown() string {
	page := "### Route 53 changes in the Terraform plan\n"
	for _, s := range r.sections() {
		if s.sentence != "" {
			page += "\n" + s.sentence + "\n"
		}
		if s.block != "" {
			page += "\n" + text.CodeBlock(s.language, s.block)
		}
	}
	return page
}

// sections keeps all that comes from the plan in blocks, where Markdown leaves it alone.
func (r *Report) sections() []section {
	sections := []section{{sentence: r.summary()}}
	if r.Incomplete {
		sections = append(sections, section{sentence: "Terraform has left resources out of this plan, as it does for -target. Their changes were not judged."})
	}
	if len(r.Unread) > 0 {
		s := section{sentence: "These zones were judged from the plan's state alone, so their unmanaged records were not seen:"}
		for _, z := range r.Unread {
			s.block += "    " + text.Escape(strings.TrimSuffix(z.ID+": "+z.Error, ": ")) + "\n"
		}
		sections = append(sections, s)
	}
	if len(r.Findings) > 0 {
		var findings []string
		for _, f := range r.Findings {
			findings = append(findings, f.String())
		}
		sections = append(sections, section{block: strings.Join(findings, "\n")})
	}
	if len(r.Moves) > 0 {
		var blocks strings.Builder
		for _, m := range r.Moves {
			fmt.Fprintf(&blocks, "moved {\n  from = %s\n  to   = %s\n}\n", text.Escape(m.From), text.Escape(m.To))
		}
		sections = append(sections, section{"These resources are only renamed. Add these blocks to the root module and plan again, and they need no DNS write to move:", "hcl", blocks.String()})
	}
	if len(r.Targets) > 0 {
		sections = append(sections, section{"To make the unknown values known, run this with your usual arguments, and plan again:", "sh", r.targetCommands()})
	}
	return sections
}

func (r *Report) targetCommands() string {
	var b strings.Builder
	for _, m := range r.StateMoves {
		fmt.Fprintf(&b, "    terraform state mv %s %s\n", text.ShellWord(m.From), text.ShellWord(m.To))
	}
	b.WriteString("    terraform apply")
	for _, address := range r.Targets {
		b.WriteString(" -target=" + text.ShellWord(address))
	}
	return b.String() + "\n"
}

func (r *Report) summary() string {
	line := fmt.Sprintf("Record resources to change: %d.", r.Changed)
	if n := r.count(Unjudged); n > 0 {
		line = fmt.Sprintf("%d not judged. %s", n, line)
	}
	var counts []string
	for _, v := range []Verdict{Refused, AtRisk, Spelling, Warning} {
		plural := v.String()
		if v < AtRisk {
			plural += "s"
		}
		if n := r.count(v); n > 0 {
			counts = append(counts, text.Count(n, v.String(), plural))
		}
	}
	switch {
	case len(counts) > 0:
		return line + " Findings: " + strings.Join(counts, ", ") + "."
	case r.allJudged():
		return line + " No risk found."
	}
	return line + " What could be judged shows no fault."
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
	for _, inference := range f.Inferences {
		lines = append(lines, "this assumes that "+inference)
	}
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
		set, shown := p.Changes[i].ResourceRecordSet, redacted
		key, err := normalize.KeyOf(rrset.Get(set))
		if err == nil && !known.sets[key.Name] {
			shown = known.withoutZoneIDs(key.String() + " " + rrset.Describe(set))
		}
		b.WriteString(text.Escape(fmt.Sprintf("%s %s: %s", p.Changes[i].Action, p.Addresses[i], shown)) + "\n")
	}
	return b.String()
}
