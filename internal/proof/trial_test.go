package proof

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/dnstest"
	"github.com/r53plan/r53plan/internal/strictzone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Small random zones often lose most of their sets, or all.
var allowRemovals = changeset.Allow(changeset.MassRemoval | changeset.EmptyDesired)

// A trial is a pair of valid zones and the settings to plan with.
type trial struct {
	dice
	way             way
	zone            changeset.Zone
	current, target []zt.Set
	limits          changeset.Limits // zero for the service's own
	upsert          bool
	opts            []changeset.Option
}

// eachWay checks a property of Diff and of Patch.
func eachWay(t *testing.T, least shares, property func(*trial)) {
	for _, w := range []way{byDiff, byCreate, byUpsert} {
		t.Run(string(w), func(t *testing.T) {
			check(t, least, func(d dice) { property(newTrial(d, w)) })
		})
	}
}

func newTrial(d dice, w way) *trial {
	start := d.zone(nil)
	tr := &trial{dice: d, way: w, zone: changeset.Zone{Name: "example.com", ID: zt.ID}, target: d.zone(start), upsert: d.oneIn(2)}
	tr.current = d.listing(start)
	d.listing(tr.target)
	if !d.oneIn(5) {
		tr.limits = changeset.Limits{Elements: pick(d, 6, 8, 10, 14, 20), Chars: pick(d, 32000, 32000, 400)}
	}
	tr.opts = []changeset.Option{allowRemovals, changeset.Limit(tr.limits)}
	if tr.upsert {
		tr.opts = append(tr.opts, changeset.PreferUpsert())
	}
	d.Logf("limits %+v\ncurrent:\n%v\ntarget:\n%v", tr.limits, shown(tr.current), shown(tr.target))
	return tr
}

// shown is sets that are written out only if a failure is logged.
type shown []zt.Set

func (s shown) String() string { return zt.Show(s...) }

// listing has a strict zone accept sets one by one, which proves them valid.
func (d dice) listing(sets []zt.Set) []zt.Set {
	z := zt.Judge(zt.Name, zt.ID)
	for _, s := range sets {
		if err := z.Apply(types.ChangeBatch{Changes: zt.Creates(s)}); err != nil {
			d.Fatalf("the generator made an invalid zone: %v\n%s", err, zt.Show(sets...))
		}
	}
	return z.Sets()
}

func (tr *trial) squeezed() bool { return tr.limits != changeset.Limits{} }

// newJudge returns a strict zone with the trial's settings that holds sets.
func (tr *trial) newJudge(sets []zt.Set) *strictzone.Zone {
	z := zt.Judge(zt.Name, zt.ID)
	z.Private, z.Guardrails = tr.zone.Private, tr.zone.Guardrails
	z.MaxElements, z.MaxChars = cmp.Or(tr.limits.Elements, z.MaxElements), cmp.Or(tr.limits.Chars, z.MaxChars)
	if err := z.Seed(sets...); err != nil {
		tr.Fatal(err)
	}
	return z
}

// plan returns nil if small limits leave no safe order.
func (tr *trial) plan(asked request, more ...changeset.Option) *changeset.Plan {
	plan, err := asked.plan(tr.zone, tr.current, slices.Concat(tr.opts, more)...)
	if len(tr.notOfLimits(err)) > 0 {
		tr.Fatalf("a valid zone is refused: %v\n%v", err, asked)
	}
	if plan != nil {
		tr.count("planned")
	}
	if plan.Len() > 1 {
		tr.count("in several batches")
	}
	return plan
}

// notOfLimits returns the problems that the trial's small limits do not explain.
func (tr *trial) notOfLimits(err error) changeset.Problems {
	problems, _ := errors.AsType[changeset.Problems](err)
	return slices.DeleteFunc(slices.Clone(problems), func(p *changeset.Problem) bool {
		return tr.squeezed() && (p.Rule == rule.LimitElements || p.Rule == rule.LimitChars || p.Rule == rule.WildcardGap)
	})
}

func has(problems changeset.Problems, r rule.ID) bool {
	return slices.ContainsFunc(problems, func(p *changeset.Problem) bool { return p.Rule == r })
}

func (d dice) send(z *strictzone.Zone, batch types.ChangeBatch) {
	if err := z.Apply(batch); err != nil {
		d.Fatalf("a batch is refused: %v\n%v", err, request{changes: batch.Changes})
	}
}

// states returns the zone before a plan and after each of its batches.
func (tr *trial) states(start []zt.Set, plan *changeset.Plan) [][]zt.Set {
	tr.Logf("sending:\n%v", plan)
	judge, states := tr.newJudge(start), [][]zt.Set{start}
	for _, batch := range plan.Batches() {
		tr.send(judge, batch)
		states = append(states, judge.Sets())
	}
	return states
}

// apply returns the zone after a plan, and checks that each batch leaves the queries served.
func (tr *trial) apply(start []zt.Set, plan *changeset.Plan, queries []dnstest.Query) []zt.Set {
	states := tr.states(start, plan)
	for sent, state := range states {
		r := newResolver(state)
		for _, q := range queries {
			if !r.Serves(q) {
				tr.Fatalf("%+v is not served after %d batches", q, sent)
			}
		}
	}
	return states[len(states)-1]
}

func (d dice) expectZone(got, want []zt.Set, when string) {
	if !maps.Equal(meanings(got), meanings(want)) {
		d.Fatalf("%s the zone is:\n%s\nwant:\n%s", when, zt.Show(got...), zt.Show(want...))
	}
}

func (d dice) saved(plan *changeset.Plan) string {
	data, err := json.Marshal(plan)
	if err != nil {
		d.Fatal(err)
	}
	return string(data)
}

func (d dice) loaded(saved string) *changeset.Plan {
	plan := new(changeset.Plan)
	if err := json.Unmarshal([]byte(saved), plan); err != nil {
		d.Fatalf("%v\n%s", err, saved)
	}
	return plan
}

// reloaded saves and loads a plan, and checks that it survives.
func (d dice) reloaded(plan *changeset.Plan) *changeset.Plan {
	saved := d.saved(plan)
	loaded := d.loaded(saved)
	if d.saved(loaded) != saved || fmt.Sprint(loaded) != fmt.Sprint(plan) {
		d.Fatalf("the plan does not survive saving:\n%v\n%v", plan, loaded)
	}
	return loaded
}
