package risk

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/order"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// There are too many orders to try them all. But harm comes of a few requests being done
// early, such as one write or a group's removals, and is at its worst when nothing else is
// done but what Terraform puts before them. So one state is tried for each such trigger.
// The property tests compare that with trying every order.

// A trigger is some requests that may be done early.
type trigger []*request

// A precedes reports whether one step is to be taken as done before another starts.
type precedes func(first, second order.Step) bool

// done returns the test for the trigger's requests, and those that must come before them.
func (t trigger) done(precedes precedes) func(*request) bool {
	own := make(map[*request]bool, len(t))
	for _, r := range t {
		own[r] = true
	}
	return func(r *request) bool {
		return own[r] || slices.ContainsFunc(t, func(early *request) bool { return precedes(r.Step, early.Step) })
	}
}

// explore returns the first harm that some order does to a name, or nil.
func (p *place) explore(steps *order.Order) *Finding {
	if len(p.moves) == 0 && !p.changesSource() {
		return nil
	}
	w := newWorld(p)
	if w.countMoves() < 2 { // the only states are the first and the last
		return nil
	}
	f := w.search(steps.Proves)
	if f == nil || f.Rule != rule.AliasTargetExists {
		return f
	}
	f.Fix = "have the alias refer to its target's resource"
	if w.search(steps.Suggests) == nil {
		f.Verdict, f.Harm, f.Rule, f.Fix, f.Quotes = Unjudged, 0, "", "", false
		f.Cause = "the alias seems to wait for its target through a local value or a dynamic block, which a plan does not show"
	}
	return f
}

// changesSource reports whether a wildcard or a delegation starts or stops answering for a
// name. Otherwise a name with no moves of its own is as safe as the names that it relies on.
func (p *place) changesSource() bool { return !slices.Equal(p.links[zone.Before], p.links[zone.After]) }

func (w *world) search(precedes precedes) *Finding {
	for _, t := range w.triggers() {
		state := w.state(t.done(precedes))
		f := w.checkValid(t, state)
		if f == nil {
			f = w.checkAnswers(state)
		}
		if f != nil {
			f.Verdict, f.place, f.Changes = AtRisk, w.home, changesOf(w.moves()...)
			return f
		}
	}
	return nil
}

func (w *world) triggers() []trigger {
	var triggers []trigger
	writes := w.home.movingWrites()
	for _, r := range writes {
		triggers = append(triggers, trigger{r})
	}
	if len(writes) > 1 { // a group may be over its limit for a while
		triggers = append(triggers, writes)
	}
	triggers = append(triggers, w.home.removals()...)
	// A wildcard or a delegation may stand in for a set, until it changes too.
	elsewhere := w.movesElsewhere()
	if len(w.others) > 1 {
		triggers = append(triggers, elsewhere)
	}
	if removals := where(elsewhere, (*request).isRemoval); len(removals) > 0 {
		triggers = append(triggers, removals)
		for _, own := range w.home.removals() {
			triggers = append(triggers, slices.Concat(own, removals))
		}
	}
	for _, p := range w.others {
		triggers = append(triggers, p.removals()...)
		for _, r := range firstFew(p.movingWrites()) {
			triggers = append(triggers, trigger{r})
			if p.cycle != w.home.cycle {
				continue
			}
			for _, own := range firstFew(writes) { // the two may close a loop
				triggers = append(triggers, trigger{own, r})
			}
		}
	}
	return triggers
}

func (p *place) movingWrites() []*request {
	return where(p.moves, func(r *request) bool { return r.writes != nil })
}

func (r *request) isRemoval() bool { return r.removes != nil }

func (w *world) movesElsewhere() trigger {
	var all trigger
	for _, p := range w.others {
		all = append(all, p.moves...)
	}
	return all
}

// removals returns a trigger that empties each group at a name, and one for all of them.
func (p *place) removals() []trigger {
	all := where(p.moves, (*request).isRemoval)
	var triggers []trigger
	for _, r := range all {
		group := slices.IndexFunc(triggers, func(t trigger) bool { return t[0].removes.key.Type == r.removes.key.Type })
		if group < 0 {
			triggers = append(triggers, trigger{r})
		} else {
			triggers[group] = append(triggers[group], r)
		}
	}
	if len(triggers) > 1 {
		triggers = append(triggers, all)
	}
	return triggers
}

// isMove reports whether a request does more than change values, a weight or a health check.
func (r *request) isMove() bool {
	if r.removes != nil || r.writes.start == nil {
		return true
	}
	return !normalize.EqualData(outline(*r.writes.start), outline(r.draft.Set))
}

func outline(s zone.Set) *zone.Set {
	s.HealthCheckId = nil
	if s.Type != types.RRTypeCname {
		s.ResourceRecords = nil
	}
	if s.Weight != nil {
		s.Weight = new(int64(0))
	}
	return &s
}

// checkValid asks the planner whether Route 53 would let the zone reach a state.
func (w *world) checkValid(t trigger, s *state) *Finding {
	z := w.home.zone
	writesHere := slices.ContainsFunc(t, func(r *request) bool { return r.writes != nil && r.writes.place == w.home })
	if !writesHere && len(z.Zone.Guardrails) == 0 {
		return nil
	}
	// Protections hold in any order, and cost the planner time at each call.
	features := changeset.Zone{Name: z.Zone.Name, ID: z.Zone.ID, Private: z.Zone.Private, Guardrails: z.Zone.Guardrails}
	problems := ask(changeset.DraftZone{Zone: features}, slices.Concat(s.unchanged, s.replaced), s.keys, s.drafts, changeset.DanglingAlias)
	if len(problems) == 0 {
		return nil
	}
	f := fromProblem(problems[0], AtRisk, nil, nil)
	f.Harm, f.Cause, f.Fix = Failure, "in some orders Route 53 refuses a request, because "+f.Cause, ""
	return f
}

func (w *world) checkAnswers(s *state) *Finding {
	p := w.home
	if !p.hasLastingAnswer() {
		return nil
	}
	sets := s.unchanged
	for i := range s.drafts {
		sets = append(sets, s.drafts[i].Set)
	}
	missing := p.zone.resolver(sets).answers(p.name).missing(p.answers[zone.Before], p.answers[zone.After])
	if missing == 0 {
		return nil
	}
	f := &Finding{Harm: Gap, Key: normalize.Key{Name: p.name}, Cause: "it has an answer before and after, but can have none in between"}
	i := slices.IndexFunc(knownTypes, func(t types.RRType) bool { return missing.Has(zone.TypeOf(t)) })
	if i >= 0 && missing != zone.AllTypes {
		f.Key.Type = knownTypes[i]
	}
	return f
}

func (p *place) hasLastingAnswer() bool {
	return p.answers[zone.Before].offered != 0 && p.answers[zone.After].offered != 0
}
