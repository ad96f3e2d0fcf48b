package proof

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"pgregory.net/rapid"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/strictzone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

var zone = changeset.Zone{Name: "example.com", ID: zt.ID}

// A trial is a pair of valid zones and the settings to plan with.
type trial struct {
	dice
	judge            *strictzone.Zone
	zone             changeset.Zone
	current, target  []zt.Set
	desired          []zt.Set // target, respelled
	opts             []changeset.Option
	upsert, squeezed bool
}

func newTrial(t *rapid.T) *trial {
	d := dice{t}
	start := d.zone(nil)
	tr := &trial{dice: d, zone: zone, judge: d.judge(start), target: d.zone(start), opts: []changeset.Option{changeset.Allow(changeset.MassRemoval)}}
	d.judge(tr.target)
	tr.current, tr.desired = tr.judge.Sets(), d.respell(tr.target)
	if tr.upsert = d.oneIn(2); tr.upsert {
		tr.opts = append(tr.opts, changeset.PreferUpsert())
	}
	if tr.squeezed = !d.oneIn(5); tr.squeezed {
		tr.judge.MaxElements, tr.judge.MaxChars = pick(d, 6, 8, 10, 14, 20), pick(d, 32000, 32000, 400)
		tr.opts = append(tr.opts, changeset.Limit(changeset.Limits{Elements: tr.judge.MaxElements, Chars: tr.judge.MaxChars}))
	}
	t.Logf("current:\n%s\ntarget:\n%s", zt.Show(tr.current...), zt.Show(tr.target...))
	return tr
}

// plan returns nil if small limits leave no safe order.
func (tr *trial) plan(desired []zt.Set, more ...changeset.Option) *changeset.Plan {
	plan, err := changeset.Diff(tr.zone, tr.current, desired, append(more, tr.opts...)...)
	problems, _ := errors.AsType[changeset.Problems](err)
	for _, p := range problems {
		if !tr.squeezed || !slices.Contains([]normalize.Rule{"limit-elements", "limit-chars", "safe-wildcard-gap"}, p.Rule) {
			tr.Fatalf("a valid zone is refused: %v", err)
		}
	}
	return plan
}

func (d dice) saved(plan *changeset.Plan) string {
	data, err := json.Marshal(plan)
	if err != nil {
		d.Fatal(err)
	}
	return string(data)
}

func TestPromises(t *testing.T) {
	var pairs, planned, long int
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		pairs++
		plan := tr.checkDeterministic()
		if plan == nil {
			return
		}
		if planned++; plan.Len() > 1 {
			long++
		}
		tr.checkShape(plan)
		tr.checkGuarded(plan)

		queries := lasting(tr.current, tr.target)
		tr.apply(tr.judge, plan, queries)
		tr.expectZone(tr.judge, tr.target, "after the plan")
		if again, err := changeset.Diff(tr.zone, tr.judge.Sets(), tr.respell(tr.target), tr.opts...); err != nil || again.Len() > 0 {
			t.Fatalf("the plan does not go quiet: %v\n%v", err, again)
		}

		var loaded changeset.Plan
		if err := json.Unmarshal([]byte(tr.saved(plan)), &loaded); err != nil || tr.saved(&loaded) != tr.saved(plan) || loaded.String() != plan.String() {
			t.Fatalf("the plan does not survive saving: %v", err)
		}
		inverse, err := loaded.Inverse()
		if err != nil {
			// Undoing an UPSERT that shrank a set can need more than a batch holds.
			if !tr.squeezed || !tr.upsert || !strings.Contains(err.Error(), "in one batch") {
				t.Fatalf("no inverse: %v", err)
			}
			return
		}
		tr.apply(tr.judge, inverse, queries)
		tr.expectZone(tr.judge, tr.current, "after the inverse")
	})
	t.Logf("%d pairs, %d planned, %d of them in several batches", pairs, planned, long)
	if !t.Failed() && pairs >= 500 && (planned < pairs*2/3 || long < pairs/3) {
		t.Error("too few pairs give plans, or long plans, to prove much")
	}
}

// checkDeterministic plans from copies in another order, and then ruins the copies.
func (tr *trial) checkDeterministic() *changeset.Plan {
	inputs := zt.Show(tr.current...) + zt.Show(tr.desired...)
	plan := tr.plan(tr.desired)
	if inputs != zt.Show(tr.current...)+zt.Show(tr.desired...) {
		tr.Fatal("Diff modified its input")
	}
	copies := func(sets []zt.Set) []zt.Set {
		sets = shuffled(tr.dice, sets)
		for i := range sets {
			sets[i] = strictzone.Clone(sets[i])
		}
		return sets
	}
	current, desired := copies(tr.current), copies(tr.desired)
	other, _ := changeset.Diff(tr.zone, current, desired, tr.opts...) // a refusal is compared as nil
	ruin(reflect.ValueOf(current))
	ruin(reflect.ValueOf(desired))
	ruin(reflect.ValueOf(other.Batches()))
	ruin(reflect.ValueOf(other.Steps()))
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
		whole := strictzone.New(zt.Name, zt.ID)
		whole.MaxElements, whole.MaxChars = tr.judge.MaxElements, tr.judge.MaxChars
		if err := errors.Join(whole.Seed(tr.current...), whole.Apply(all)); err == nil || !strings.Contains(err.Error(), "limit of") {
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
	for _, batch := range plan.Batches() {
		for _, c := range batch.Changes {
			key := zt.Key(*c.ResourceRecordSet)
			step := steps[slices.IndexFunc(steps, func(s changeset.Step) bool { return s.Key == key })]
			apex := key.Name.String() == zt.Name && (key.Type == "NS" || key.Type == "SOA")
			if step.Unguarded != (c.Action == types.ChangeActionUpsert) || step.Unguarded && (step.Before == nil || !tr.upsert && !apex) {
				tr.Fatalf("%s is sent as %s\n%v", key, c.Action, plan)
			}
		}
	}
	step := pick(tr.dice, steps...)
	if step.Unguarded {
		return
	}
	stale := strictzone.New(zt.Name, zt.ID)
	edited := zt.With(*cmp.Or(step.Before, step.After), func(s *zt.Set) { s.HealthCheckId = new("edited") })
	if err := errors.Join(stale.Seed(tr.current...), stale.Seed(edited)); err != nil {
		tr.Fatal(err)
	}
	if !slices.ContainsFunc(plan.Batches()[:step.Batch+1], func(b types.ChangeBatch) bool { return stale.Apply(b) != nil }) {
		tr.Fatalf("an edit of %s is overwritten\n%v", step.Key, plan)
	}
}

func TestGuardrails(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		guard := pick[types.ChangeGuardrailName](tr.dice, "ALIAS_TARGET_CHECK", "ALIAS_TARGET_CHECK", "ACTIVE_RECORD_CHECK", "ACTIVE_DELEGATION_CHECK")
		tr.zone.Guardrails = []types.ChangeGuardrailName{guard}
		tr.judge.Guardrails = tr.zone.Guardrails
		plan := tr.checkDeterministic()
		if plan == nil {
			return
		}
		if slices.ContainsFunc(plan.Warnings(), func(w *changeset.Problem) bool { return w.Rule == "guard-optional" }) {
			if !slices.ContainsFunc(plan.Batches(), func(b types.ChangeBatch) bool { return tr.judge.Apply(b) != nil }) {
				t.Fatalf("a needless warning:\n%v", plan)
			}
			return
		}
		tr.apply(tr.judge, plan, lasting(tr.current, tr.target))
		tr.expectZone(tr.judge, tr.target, "after the plan")
	})
}

func TestQuota(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		tr.judge.MaxSets = max(len(tr.current), len(tr.target))
		plan := tr.plan(tr.desired, changeset.Limit(changeset.Limits{Sets: 1}))
		if slices.ContainsFunc(plan.Warnings(), func(w *changeset.Problem) bool { return w.Rule == "limit-zone" }) {
			tr.judge.MaxSets = 10000
		}
		tr.apply(tr.judge, plan, lasting(tr.current, tr.target))
	})
}
