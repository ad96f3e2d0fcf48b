package changeset_test

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/strictzone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

type sets = []zt.Set

var zone = changeset.Zone{Name: "Example.com", ID: "/hostedzone/" + zt.ID}

func limit(elements int) changeset.Option {
	return changeset.Limit(changeset.Limits{Elements: elements})
}

func mustPlan(t *testing.T, current, desired sets, opts ...changeset.Option) *changeset.Plan {
	t.Helper()
	plan, err := changeset.Diff(zone, current, desired, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// applied returns the zone once a strict Route 53 has accepted the plan.
func applied(t *testing.T, current sets, plan *changeset.Plan, guardrails ...types.ChangeGuardrailName) sets {
	t.Helper()
	judge := strictzone.New(zt.Name, zt.ID)
	judge.Guardrails, judge.MaxSets = guardrails, 1e6
	if err := judge.Seed(current...); err != nil {
		t.Fatal(err)
	}
	for i, batch := range plan.Batches() {
		if err := judge.Apply(batch); err != nil {
			t.Fatalf("batch %d: %v", i+1, err)
		}
	}
	return judge.Sets()
}

// converged plans, applies, and expects the zone to equal desired.
func converged(t *testing.T, current, desired sets, opts ...changeset.Option) *changeset.Plan {
	t.Helper()
	plan := mustPlan(t, current, desired, opts...)
	if diff := zt.Differences(applied(t, current, plan), desired); diff != nil {
		t.Fatal(diff)
	}
	return plan
}

func short(name string) string {
	return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(strings.ReplaceAll(name, `\052`, "*"), zt.Name), "."), "@")
}

// outline returns the changes in order, as "-a +b ~c", with " | " between batches.
func outline(plan *changeset.Plan) string {
	var batches []string
	for _, batch := range plan.Batches() {
		var words []string
		for _, c := range batch.Changes {
			words = append(words, map[types.ChangeAction]string{"DELETE": "-", "CREATE": "+", "UPSERT": "~"}[c.Action]+short(*c.ResourceRecordSet.Name))
		}
		batches = append(batches, strings.Join(words, " "))
	}
	return strings.Join(batches, " | ")
}

// brief returns problems as "name rule", joined by commas.
func brief(problems changeset.Problems) string {
	var out []string
	for _, p := range problems {
		if p.Key.Name == (normalize.Name{}) {
			out = append(out, string(p.Rule))
		} else {
			out = append(out, short(p.Key.Name.String())+" "+string(p.Rule))
		}
	}
	return strings.Join(out, ", ")
}

func problemsOf(err error) changeset.Problems {
	problems, _ := errors.AsType[changeset.Problems](err)
	return problems
}

// A row expects a plan's outline, warnings and skipped names, or else its problems.
type row struct {
	why                              string
	zone                             changeset.Zone
	current, desired                 sets
	opts                             []changeset.Option
	plan, warnings, skipped, refused string
	mentions                         string
}

func with(opts ...changeset.Option) []changeset.Option { return opts }

func runRows(t *testing.T, rows []row) {
	t.Helper()
	for _, r := range rows {
		t.Run(r.why, func(t *testing.T) {
			if r.zone.Name == "" {
				r.zone.Name, r.zone.ID = zone.Name, zone.ID
			}
			plan, err := changeset.Diff(r.zone, r.current, r.desired, r.opts...)
			got := [...]string{outline(plan), brief(plan.Warnings()), brief(plan.Skipped()), brief(problemsOf(err))}
			if want := [...]string{r.plan, r.warnings, r.skipped, r.refused}; got != want || (plan == nil) == (err == nil) {
				t.Fatalf("plan, warnings, skipped and refused are\n%q, want\n%q\n%v", got, want, err)
			}
			if text := fmt.Sprint(err, plan); !strings.Contains(text, r.mentions) {
				t.Errorf("%q is not in: %s", r.mentions, text)
			}
			if plan != nil && r.warnings == "" {
				applied(t, r.current, plan, r.zone.Guardrails...)
			}
		})
	}
}
