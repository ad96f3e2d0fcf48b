package changeset

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
)

// String returns the plan for people to read: each record, what changes and why,
// then skipped names, warnings and a summary. A record's first line starts with
// "+", "-" or "~". The text is safe to print, and its wording is not stable.
func (p *Plan) String() string {
	p = p.orEmpty()
	var b strings.Builder
	var created, updated, deleted int
	for batch := range runs(p.steps, sameBatch) {
		if p.Len() > 1 {
			fmt.Fprintf(&b, "Batch %d of %d\n", batch[0].Batch+1, p.Len())
		}
		for name := range runs(batch, sameName) {
			for members := range runs(name, sameGroup) {
				why := transition(name, members)
				for i := range members {
					s := &members[i]
					switch {
					case s.Before == nil:
						created++
						renderStep(&b, "+ ", s, why)
					case s.After == nil:
						deleted++
						renderStep(&b, "- ", s, why)
					default:
						updated++
						renderStep(&b, "~ ", s, why)
					}
				}
			}
		}
		b.WriteByte('\n')
	}
	for _, problem := range p.skipped {
		fmt.Fprintf(&b, "Skipped: %v\n", problem)
	}
	for _, problem := range p.warnings {
		fmt.Fprintf(&b, "Warning: %v\n", problem)
	}
	switch n := p.Len(); n {
	case 0:
		b.WriteString("No changes.\n")
	case 1:
		fmt.Fprintf(&b, "%d to create, %d to update, %d to delete, in 1 batch.\n", created, updated, deleted)
	default:
		fmt.Fprintf(&b, "%d to create, %d to update, %d to delete, in %d batches.\n", created, updated, deleted, n)
	}
	return b.String()
}

// transition describes what a group's steps are part of: "weighted → simple".
func transition(name, members []step) string {
	switch members[0].Reason {
	case PolicyChanged:
		was, _ := kindOf(members, before)
		is, _ := kindOf(members, after)
		return was.String() + " → " + is.String()
	case TypeChanged:
		var kinds [2][]string
		for g := range runs(name, sameGroup) {
			for _, sd := range sides {
				if s := g[0].set(sd); s != nil && g[0].Reason == TypeChanged {
					label := text.Short(string(g[0].Key.Type))
					if s.AliasTarget != nil {
						label += " alias"
					}
					kinds[sd] = append(kinds[sd], label)
				}
			}
		}
		return strings.Join(kinds[before], ", ") + " → " + strings.Join(kinds[after], ", ")
	default:
		return ""
	}
}

func renderStep(b *strings.Builder, sign string, s *step, why string) {
	var notes []string
	if s.Reason == Rewired {
		why = "created again around its target's change"
	}
	if why != "" {
		notes = append(notes, why)
	}
	if s.Unguarded {
		notes = append(notes, "unguarded UPSERT")
	}
	b.WriteString(sign)
	b.WriteString(s.Key.String())
	if len(notes) > 0 {
		b.WriteString("  (" + strings.Join(notes, "; ") + ")")
	}
	b.WriteByte('\n')
	line := func(parts ...string) {
		b.WriteString("    ")
		for _, part := range parts {
			b.WriteString(text.Escape(part))
		}
		b.WriteByte('\n')
	}

	if s.Before == nil || s.After == nil {
		set := cmp.Or(s.Before, s.After)
		for _, f := range fields {
			if v := f.show(set); v != "" && worthALine(f.mask, s) {
				line(f.name, ": ", v)
			}
		}
		for _, r := range set.ResourceRecords {
			line(rrset.Get(r.Value))
		}
		return
	}
	var values []string
	for _, f := range fields {
		switch {
		case f.mask == FieldValues && f.differs(s.Before, s.After):
			for _, v := range valuesNotIn(s.Before, s.After) {
				values = append(values, "- "+v)
			}
			for _, v := range valuesNotIn(s.After, s.Before) {
				values = append(values, "+ "+v)
			}
		case worthALine(f.mask, s) && f.differs(s.Before, s.After):
			line(f.name, ": ", cmp.Or(f.show(s.Before), "none"), " → ", cmp.Or(f.show(s.After), "none"))
		}
	}
	for _, v := range values {
		line(v)
	}
}

// worthALine leaves out what is shown otherwise, and a flag that is off throughout.
func worthALine(f Field, s *step) bool {
	evaluates := func(set *types.ResourceRecordSet) bool {
		return set != nil && rrset.Get(set.AliasTarget).EvaluateTargetHealth
	}
	return f&(keyFields|FieldValues) == 0 && (f != FieldAliasHealth || evaluates(s.Before) || evaluates(s.After))
}
