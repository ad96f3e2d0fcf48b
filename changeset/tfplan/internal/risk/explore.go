package risk

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/order"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// There are too many orders to try them all. But harm comes of a few requests being done
// early, such as one write or the removals of one name and type. It is at its worst when
// nothing else is done but what Terraform puts before them, so one state is tried for each
// such trigger.
// The property tests compare that with trying every order.

// A trigger is some requests that may be done early.
type trigger []*model.Request

// A precedes reports whether one step is to be taken as done before another starts.
type precedes func(first, second order.Step) bool

// done returns the test for the trigger's requests, and those that must come before them.
func (t trigger) done(precedes precedes) func(*model.Request) bool {
	own := make(map[*model.Request]bool, len(t))
	for _, r := range t {
		own[r] = true
	}
	return func(r *model.Request) bool {
		return own[r] || slices.ContainsFunc(t, func(early *model.Request) bool { return precedes(r.Step, early.Step) })
	}
}

// explore returns the first harm that some order does to a name, or nil.
func explore(n *model.NameState, steps *order.Order) *Finding {
	if len(n.Structural) == 0 && !changesSource(n) {
		return nil
	}
	hood := newNeighborhood(n)
	if hood.countRequests() < 2 { // the only states are the first and the last
		return nil
	}
	f := hood.search(steps.Proves)
	if f == nil || f.Rule != rule.AliasTargetExists {
		return f
	}
	f.Fix = "have the alias refer to its target's resource"
	if hood.search(steps.Suggests) == nil {
		f.Verdict, f.Harm, f.Rule, f.Fix, f.Quotes = Unjudged, 0, "", "", false
		f.Cause = "the alias seems to wait for its target through a local value or a dynamic block, which a plan does not show"
	}
	return f
}

// changesSource reports whether a wildcard or a delegation starts or stops answering for a
// name. Otherwise a name with no structural requests of its own is as safe as the names
// that it relies on.
func changesSource(n *model.NameState) bool {
	return !slices.Equal(n.Links[zone.Before], n.Links[zone.After])
}

func (hood *neighborhood) search(precedes precedes) *Finding {
	for _, t := range hood.triggers() {
		state := hood.state(t.done(precedes))
		f := hood.checkValid(t, state)
		if f == nil {
			f = hood.checkAnswers(state)
		}
		if f != nil {
			f.Verdict, f.At, f.Changes = AtRisk, hood.center, changesOf(hood.requests())
			return f
		}
	}
	return nil
}

func (hood *neighborhood) triggers() []trigger {
	var triggers []trigger
	writes := structuralWrites(hood.center)
	for _, r := range writes {
		triggers = append(triggers, trigger{r})
	}
	if len(writes) > 1 { // the record sets of one type may be over their limit for a while
		triggers = append(triggers, writes)
	}
	triggers = append(triggers, removalTriggers(hood.center)...)
	// A wildcard or a delegation may stand in for a record set, until it changes too.
	elsewhere := hood.requestsElsewhere()
	if len(hood.others) > 1 {
		triggers = append(triggers, elsewhere)
	}
	if removals := model.Filter(elsewhere, (*model.Request).IsRemoval); len(removals) > 0 {
		triggers = append(triggers, removals)
		for _, own := range removalTriggers(hood.center) {
			triggers = append(triggers, slices.Concat(own, removals))
		}
	}
	for _, n := range hood.others {
		triggers = append(triggers, removalTriggers(n)...)
		for _, r := range firstFew(structuralWrites(n)) {
			triggers = append(triggers, trigger{r})
			if n.Cycle != hood.center.Cycle {
				continue
			}
			for _, own := range firstFew(writes) { // the two may close a loop
				triggers = append(triggers, trigger{own, r})
			}
		}
	}
	return triggers
}

func structuralWrites(n *model.NameState) []*model.Request {
	return model.Filter(n.Structural, (*model.Request).IsWrite)
}

func (hood *neighborhood) requestsElsewhere() trigger {
	var all trigger
	for _, n := range hood.others {
		all = append(all, n.Structural...)
	}
	return all
}

// removalTriggers returns a trigger that removes all the record sets of each type at a
// name, and one for all types.
func removalTriggers(n *model.NameState) []trigger {
	all := model.Filter(n.Structural, (*model.Request).IsRemoval)
	var triggers []trigger
	for _, r := range all {
		group := slices.IndexFunc(triggers, func(t trigger) bool { return t[0].Removes.Key.Type == r.Removes.Key.Type })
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

// checkValid asks the planner whether Route 53 would let the zone reach a state.
func (hood *neighborhood) checkValid(t trigger, s *state) *Finding {
	z := hood.center.Zone
	writesHere := slices.ContainsFunc(t, func(r *model.Request) bool { return r.Writes != nil && r.Writes.At == hood.center })
	if !writesHere && len(z.Zone.Guardrails) == 0 {
		return nil
	}
	// Protections hold in any order, and cost the planner time at each call.
	features := changeset.Zone{Name: z.Zone.Name, ID: z.Zone.ID, Private: z.Zone.Private, Guardrails: z.Zone.Guardrails}
	problems, _ := preview(draftZone(features), slices.Concat(s.unchanged, s.replaced), s.keys, s.drafts, changeset.DanglingAlias)
	// What is wrong with the last state too is reported for the whole change, with its doubts.
	problems = slices.DeleteFunc(problems, func(p *changeset.Problem) bool {
		if p.Rule != rule.AliasTargetExists {
			return doubtAbout(z, p) != ""
		}
		target := z.At(p.Related[0].Name)
		return target == nil || !target.Answers[zone.After].Offered.Has(zone.TypeOf(p.Key.Type))
	})
	if len(problems) == 0 {
		return nil
	}
	f := fromProblem(problems[0], AtRisk, nil, nil)
	f.Harm, f.Cause, f.Fix = Failure, "in some orders Route 53 rejects a request, because "+f.Cause, ""
	return f
}

func (hood *neighborhood) checkAnswers(s *state) *Finding {
	n := hood.center
	if !n.ResolvesThroughout() || len(n.Keys) == 1 && isValidation(n.Keys[0].Expected) {
		return nil
	}
	sets := s.unchanged
	for i := range s.drafts {
		sets = append(sets, s.drafts[i].Set)
	}
	missing := n.MissingIn(sets)
	if missing == 0 {
		return nil
	}
	f := &Finding{Harm: Gap, Key: normalize.Key{Name: n.Name}, Cause: "it resolves before and after, but can stop resolving in between"}
	i := slices.IndexFunc(knownTypes, func(t types.RRType) bool { return missing.Has(zone.TypeOf(t)) })
	if i >= 0 && missing != zone.AllTypes {
		f.Key.Type = knownTypes[i]
	}
	return f
}
