package proof

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

// checkStanding expects a plan to know which of its batches each state has had.
func (tr *trial) checkStanding(what string, plan *changeset.Plan, states [][]zt.Set) {
	for sent, state := range states {
		inPlace, err := plan.Check(tr.zone, state)
		want := slices.Concat(slices.Repeat([]bool{true}, sent), make([]bool, plan.Len()-sent))
		if err != nil || !slices.Equal(inPlace, want) {
			tr.Fatalf("after %d batches of %s, Check gives %v, %v", sent, what, inPlace, err)
		}
	}
}

func TestSavedPlanPassesCheckAtEveryBoundary(t *testing.T) {
	eachWay(t, shares{"in several batches": 30, "undone": 50, "with nothing allowed": 15}, func(tr *trial) {
		asked := tr.ask(tr.target)
		plan := tr.plan(asked)
		if cautious, err := asked.plan(tr.zone, tr.current, changeset.Limit(tr.limits)); err == nil && tr.oneIn(2) {
			tr.count("with nothing allowed")
			plan = cautious
		}
		if plan == nil {
			return
		}
		plan = tr.reloaded(plan)
		states := tr.states(tr.current, plan)
		tr.checkStanding("the plan", plan, states)
		// Without its digest, a plan has its order checked too.
		tr.checkStanding("the edited plan", tr.loaded(strings.Replace(tr.saved(plan), `"digest":"`, `"digest":"0`, 1)), states[:1])

		inverse := tr.inverse(plan)
		if inverse == nil {
			return
		}
		tr.count("undone")
		inverse = tr.reloaded(inverse)
		tr.checkStanding("the inverse", inverse, tr.states(states[len(states)-1], inverse))

		// The whole inverse also undoes a plan that was cut short.
		state := pick(tr.dice, states...)
		inPlace, err := inverse.Check(tr.zone, state)
		if err != nil {
			tr.Fatalf("the inverse is refused for a plan that was cut short: %v\n%s", err, zt.Show(state...))
		}
		rest := inverse.Select(func(batch int) bool { return !inPlace[batch] })
		tr.expectZone(tr.apply(state, rest, nil), tr.current, "after the rest of the inverse")
	})
}

func TestCheckNoticesAnEditOfWhatIsPending(t *testing.T) {
	eachWay(t, shares{"edited": 60}, func(tr *trial) {
		plan := tr.plan(tr.ask(tr.target))
		if plan.Len() == 0 {
			return
		}
		tr.count("edited")
		step := pick(tr.dice, plan.Steps()...)
		set := step.Before
		if set == nil {
			set = step.After
		}
		edited := zt.With(*set, func(s *zt.Set) { s.HealthCheckId = new("edited") })
		state := tr.states(tr.current, plan)[tr.roll(step.Batch+1)]
		_, err := tr.reloaded(plan).Check(tr.zone, tr.newJudge(append(slices.Clip(state), edited)).Sets())
		problems, _ := errors.AsType[changeset.Problems](err)
		if len(problems) != 1 || problems[0].Key != step.Key || !has(problems, rule.DeleteExact) && !has(problems, rule.CreateExists) {
			tr.Fatalf("after an edit of %s, Check gives %v", step.Key, err)
		}
	})
}
