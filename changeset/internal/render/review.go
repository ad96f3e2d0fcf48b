package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/field"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

// This file arranges a plan's steps for a reviewer, the riskiest first. render.go
// writes them out.

// A section is the steps of one degree of risk.
type section uint8

const (
	takenAway section = iota // removals, and updates that only remove values
	transitions
	moved // to or from another zone
	edited
	additions
)

var sectionTitles = [...]string{"Taken away", "Transitions", "Moved", "Updates", "Additions"}

// An entry is a step with what a reviewer needs to know of it.
type entry struct {
	plan.Step
	lost, gained []string // values
	transition   string   // what it is part of: "weighted → simple"
}

// An effect is what a step does to its record set.
type effect uint8

const (
	creates effect = iota
	updates
	deletes
)

func (e *entry) effect() effect {
	switch {
	case e.Sets[zone.Before] == nil:
		return creates
	case e.Sets[zone.After] == nil:
		return deletes
	}
	return updates
}

// A line is text that is safe to print. Its sign is "+", "-" or "~".
type line struct {
	sign, text string
	details    string // after the text, uncoloured, so that names stand out where lines wrap
	continues  bool   // it belongs to the line above
}

// A review is a plan's steps by section, with the figures of its summary.
type review struct {
	sections      [additions + 1][]entry
	effects       [deletes + 1]int
	valuesRemoved int
	oldAnswers    oldAnswers
}

func newReview(p *plan.Plan) review {
	var r review
	steps, apex := slices.Collect(p.Steps), p.Header().Zone
	for len(steps) > 0 {
		end := slices.IndexFunc(steps, func(s plan.Step) bool { return s.Key.Name != steps[0].Key.Name })
		if end < 0 {
			end = len(steps)
		}
		r.addName(steps[:end], p)
		steps = steps[end:]
	}
	slices.SortStableFunc(r.sections[takenAway], func(a, b entry) int {
		return cmp.Or(urgency(a.Key, apex)-urgency(b.Key, apex), cmp.Compare(a.Key.Type, b.Key.Type), a.Key.Compare(b.Key))
	})
	slices.SortStableFunc(r.sections[transitions], func(a, b entry) int {
		return cmp.Or(a.Key.Name.Compare(b.Key.Name), int(b.effect())-int(a.effect()), a.Key.Compare(b.Key))
	})
	for _, s := range []section{moved, edited, additions} {
		slices.SortStableFunc(r.sections[s], func(a, b entry) int {
			return cmp.Or(urgency(a.Key, apex)-urgency(b.Key, apex), a.Key.Compare(b.Key))
		})
	}
	return r
}

// urgency puts the apex first, and then delegations and mail, which serve other names too.
func urgency(k normalize.Key, apex normalize.Name) int {
	switch {
	case k.Name == apex:
		return 0
	case k.Type == types.RRTypeNs:
		return 1
	case k.Type == types.RRTypeMx:
		return 2
	}
	return 3
}

func (r *review) addName(steps []plan.Step, p *plan.Plan) {
	retyping, repolicing := describeTransitions(steps)
	for _, s := range steps {
		e := entry{Step: s}
		r.effects[e.effect()]++
		if other, moves := p.Moves()[s.Key]; moves && e.effect() != updates {
			e.transition = "moved from " + other.ASCII()
			if e.effect() == deletes {
				e.transition = "moved to " + other.ASCII()
			}
			r.sections[moved] = append(r.sections[moved], e)
			continue
		}
		if e.effect() == updates {
			e.lost, e.gained = field.ValuesNotIn(s.Sets[zone.Before], s.Sets[zone.After]), field.ValuesNotIn(s.Sets[zone.After], s.Sets[zone.Before])
			r.valuesRemoved += len(e.lost)
		} else if s.Sets[zone.Before] != nil {
			r.valuesRemoved += len(s.Sets[zone.Before].ResourceRecords)
		}
		r.oldAnswers.add(s, p.Header().Zone)

		in := edited
		switch {
		case s.Reason == plan.TypeChanged:
			in, e.transition = transitions, retyping
		case s.Reason == plan.PolicyChanged:
			in, e.transition = transitions, repolicing[s.Key.Type]
		case s.Sets[zone.After] == nil, len(e.lost) > 0 && len(e.gained) == 0 && s.Sets[zone.After].AliasTarget == nil:
			in = takenAway
		case s.Sets[zone.Before] == nil:
			in = additions
		}
		r.sections[in] = append(r.sections[in], e)
	}
}

// describeTransitions returns "CNAME → A alias" for a name that trades types, and
// "weighted → simple" for each type that changes its policy.
func describeTransitions(steps []plan.Step) (retyping string, repolicing map[types.RRType]string) {
	if !slices.ContainsFunc(steps, func(s plan.Step) bool { return s.Reason == plan.TypeChanged || s.Reason == plan.PolicyChanged }) {
		return "", nil
	}
	var labels [2][]string
	kinds := map[types.RRType][2]policy.Kind{}
	for _, s := range steps {
		for side, set := range s.Sets {
			switch {
			case set == nil:
			case s.Reason == plan.TypeChanged && set.AliasTarget != nil:
				labels[side] = append(labels[side], string(s.Key.Type)+" alias")
			case s.Reason == plan.TypeChanged:
				labels[side] = append(labels[side], string(s.Key.Type))
			case s.Reason == plan.PolicyChanged:
				both := kinds[s.Key.Type]
				both[side] = policy.Classify(*set)
				kinds[s.Key.Type] = both
			}
		}
	}
	repolicing = map[types.RRType]string{}
	for t, both := range kinds {
		repolicing[t] = both[0].String() + " → " + both[1].String()
	}
	return strings.Join(slices.Compact(labels[0]), ", ") + " → " + strings.Join(slices.Compact(labels[1]), ", "), repolicing
}

// countByType returns "30 CNAME, 19 NS", the most first.
func countByType(entries []entry) string {
	counts := map[types.RRType]int{}
	for _, e := range entries {
		counts[e.Key.Type]++
	}
	var parts []string
	for _, t := range slices.SortedFunc(maps.Keys(counts), func(a, b types.RRType) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		parts = append(parts, fmt.Sprint(counts[t], " ", text.Short(string(t))))
	}
	return strings.Join(parts, ", ")
}

// appendLines appends an entry's line. Long values that change get lines of their own,
// one above the other.
func (e *entry) appendLines(lines []line, severalBatches bool) []line {
	const longestInline = 60
	var sign string
	var details []string
	var below []line
	switch e.effect() {
	case creates:
		sign, details = "+", []string{rrset.Describe(e.Sets[zone.After])}
	case deletes:
		sign, details = "-", []string{rrset.Describe(e.Sets[zone.Before])}
	default:
		sign, details = "~", changedFields(e.Sets[zone.Before], e.Sets[zone.After])
		for _, v := range e.lost {
			below = append(below, line{sign: "-", text: text.Escape(v), continues: true})
		}
		for _, v := range e.gained {
			below = append(below, line{sign: "+", text: text.Escape(v), continues: true})
		}
	}
	if len(strings.Join(e.lost, ""))+len(strings.Join(e.gained, "")) <= longestInline {
		for _, value := range below {
			details = append(details, value.sign+" "+value.text)
		}
		below = nil
	}

	var rest string
	if len(details) > 0 {
		rest += "  " + strings.Join(details, "; ")
	}
	if notes := e.notes(severalBatches); len(notes) > 0 {
		rest += "  (" + strings.Join(notes, "; ") + ")"
	}
	return append(append(lines, line{sign: sign, text: text.Escape(e.Key.String()), details: text.Escape(rest)}), below...)
}

func (e *entry) notes(severalBatches bool) []string {
	var notes []string
	if e.transition != "" {
		notes = append(notes, e.transition)
	}
	if e.Reason == plan.Rewired {
		notes = append(notes, "unchanged; deleted and created again")
	}
	if e.Upsert {
		notes = append(notes, "unconditional UPSERT")
	}
	if severalBatches {
		notes = append(notes, fmt.Sprint("batch ", e.Batch+1))
	}
	return notes
}

// changedFields describes the fields that differ, but for the values.
func changedFields(old, next *types.ResourceRecordSet) []string {
	evaluates := rrset.Get(old.AliasTarget).EvaluateTargetHealth || rrset.Get(next.AliasTarget).EvaluateTargetHealth
	var changed []string
	for _, f := range field.Parts {
		if f.Mask&(field.Key|field.Values) != 0 || f.Mask == field.AliasHealth && !evaluates {
			continue
		}
		was, is := f.Show(old), f.Show(next)
		// Equivalent record sets can differ in "dualstack.", if a patch asked for that.
		if was != is && (f.Differs(old, next) || f.Mask == field.AliasName && !strings.EqualFold(was, is)) {
			changed = append(changed, f.Name+" "+cmp.Or(was, "none")+" → "+cmp.Or(is, "none"))
		}
	}
	return changed
}
