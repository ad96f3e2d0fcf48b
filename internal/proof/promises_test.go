package proof

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

func TestPromises(t *testing.T) {
	eachWay(t, shares{"planned": 60, "in several batches": 30, "undone": 60}, func(tr *trial) {
		asked := tr.ask(tr.target)
		plan := tr.checkDeterministic(asked)
		if plan == nil {
			return
		}
		tr.checkShape(plan)
		tr.checkGuarded(plan)

		queries := lasting(tr.current, tr.target)
		after := tr.apply(tr.current, plan, queries)
		tr.expectZone(after, tr.target, "after the plan")
		for _, same := range []request{asked, tr.ask(tr.target)} {
			if again, err := same.plan(tr.zone, after, tr.opts...); err != nil || again.Len() > 0 {
				tr.Fatalf("the plan does not go quiet: %v\n%v", err, again)
			}
		}

		if inverse := tr.inverse(tr.reloaded(plan)); inverse != nil {
			tr.count("undone")
			tr.expectZone(tr.apply(after, inverse, queries), tr.current, "after the inverse")
		}
	})
}

// inverse returns nil if undoing an UPSERT that shrank a set needs more than a batch holds.
func (tr *trial) inverse(plan *changeset.Plan) *changeset.Plan {
	inverse, err := plan.Inverse()
	if err != nil && (!tr.squeezed() || !tr.upsert && tr.way != byUpsert || !strings.Contains(err.Error(), "in one batch")) {
		tr.Fatalf("no inverse: %v", err)
	}
	return inverse
}

// checkDeterministic plans from copies in another order, and then ruins the copies.
func (tr *trial) checkDeterministic(asked request) *changeset.Plan {
	inputs := zt.Show(tr.current...) + asked.String()
	plan := tr.plan(asked)
	if inputs != zt.Show(tr.current...)+asked.String() {
		tr.Fatal("the planner modified its input")
	}
	current, copied := tr.shuffledCopy(tr.current), asked.shuffledCopy(tr.dice)
	other, _ := copied.plan(tr.zone, current, tr.opts...) // a refusal is compared as nil
	for _, memory := range []any{current, copied.desired, copied.changes, other.Batches(), other.Steps()} {
		ruin(reflect.ValueOf(memory))
	}
	if a, b := tr.saved(plan), tr.saved(other); a != b {
		tr.Fatalf("the plan depends on the order of its input, or shares memory with it:\n%s\n%s", a, b)
	}
	return plan
}

// ruin zeroes everything that v reaches.
func ruin(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			ruin(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			ruin(v.Index(i))
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			ruin(field)
		}
	}
	if v.CanSet() {
		v.SetZero()
	}
}

// checkShape checks that the plan is atomic and small.
func (tr *trial) checkShape(plan *changeset.Plan) {
	was, will := meanings(tr.current), meanings(tr.target)
	batchOf := map[string]int{}
	var all types.ChangeBatch
	for i, batch := range plan.Batches() {
		all.Changes = append(all.Changes, batch.Changes...)
		for _, c := range batch.Changes {
			s := c.ResourceRecordSet
			if was[keyText(s)] == will[keyText(s)] {
				tr.Fatalf("%s is touched, though it does not differ", keyText(s))
			}
			if other, seen := batchOf[*s.Name]; seen && other != i {
				tr.Fatalf("%s is split over batches\n%v", *s.Name, plan)
			}
			batchOf[*s.Name] = i
		}
	}
	if plan.Len() > 1 {
		if err := tr.newJudge(tr.current).Apply(all); err == nil || !strings.Contains(err.Error(), "limit of") {
			tr.Fatalf("the plan would fit one batch: %v\n%v", err, plan)
		}
	}
}

// checkGuarded edits one set behind the plan's back, and expects a batch to fail.
func (tr *trial) checkGuarded(plan *changeset.Plan) {
	steps := plan.Steps()
	if len(steps) == 0 {
		return
	}
	mayUpsert := tr.upsert || tr.way == byUpsert
	for _, batch := range plan.Batches() {
		for _, c := range batch.Changes {
			key := zt.Key(*c.ResourceRecordSet)
			step := steps[slices.IndexFunc(steps, func(s changeset.Step) bool { return s.Key == key })]
			apex := key.Name.String() == zt.Name && (key.Type == "NS" || key.Type == "SOA")
			if step.Unguarded != (c.Action == types.ChangeActionUpsert) || step.Unguarded && !mayUpsert && !apex {
				tr.Fatalf("%s is sent as %s\n%v", key, c.Action, plan)
			}
		}
	}
	step := pick(tr.dice, steps...)
	if step.Unguarded {
		return
	}
	edited := zt.With(*cmp.Or(step.Before, step.After), func(s *zt.Set) { s.HealthCheckId = new("edited") })
	stale := tr.newJudge(append(slices.Clip(tr.current), edited))
	if !slices.ContainsFunc(plan.Batches()[:step.Batch+1], func(b types.ChangeBatch) bool { return stale.Apply(b) != nil }) {
		tr.Fatalf("an edit of %s is overwritten\n%v", step.Key, plan)
	}
}

// The quota is the larger of the two zones, so there is no room to spare.
func TestWarnsExactlyWhenTheQuotaIsPassed(t *testing.T) {
	eachWay(t, shares{"within the quota in several batches": 30, "past the quota": 1}, func(tr *trial) {
		plan := tr.plan(tr.ask(tr.target), changeset.Limit(changeset.Limits{Sets: 1}))
		quota, judge := max(len(tr.current), len(tr.target)), tr.newJudge(tr.current)
		passed := false
		for _, batch := range plan.Batches() {
			tr.send(judge, batch)
			passed = passed || judge.Len() > quota
		}
		if has(plan.Warnings(), rule.LimitZone) != passed {
			tr.Fatalf("passing the quota of %d is %v, but the plan is\n%v", quota, passed, plan)
		}
		if passed {
			tr.count("past the quota")
		} else if plan.Len() > 1 {
			tr.count("within the quota in several batches")
		}
		tr.apply(tr.current, plan, lasting(tr.current, tr.target))
	})
}
