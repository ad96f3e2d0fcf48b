package changeset_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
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

// send returns the zone once a strict Route 53 has had the plan, and its refusal.
func send(z changeset.Zone, current sets, plan *changeset.Plan) (sets, error) {
	judge := zt.Judge(z.Name, cmp.Or(normalize.ZoneID(z.ID), zt.ID))
	judge.Private, judge.Guardrails, judge.MaxSets = z.Private, z.Guardrails, 1e6
	if err := judge.Seed(slices.DeleteFunc(slices.Clone(current), func(s zt.Set) bool { return len(normalize.Keys(sets{s})) == 0 })...); err != nil {
		return nil, err
	}
	for i, batch := range plan.Batches() {
		if err := judge.Apply(batch); err != nil {
			return nil, fmt.Errorf("batch %d: %w", i+1, err)
		}
	}
	return judge.Sets(), nil
}

// applied returns the zone once a strict Route 53 has accepted the plan.
func applied(t *testing.T, current sets, plan *changeset.Plan) sets {
	t.Helper()
	after, err := send(zone, current, plan)
	if err != nil {
		t.Fatal(err)
	}
	return after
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

// A row expects a plan's outline, warnings and skipped names, or else its problems. It
// is for Patch if it has changes, and otherwise for Diff.
type row struct {
	why                              string
	zone                             changeset.Zone
	current, desired                 sets
	changes                          []types.Change
	opts                             []changeset.Option
	plan, warnings, skipped, refused string
	mentions                         string
	serviceSays                      string // if it refuses the plan, as a warning foresees
}

func with(opts ...changeset.Option) []changeset.Option { return opts }

func (r row) makePlan(current sets) (*changeset.Plan, error) {
	if r.changes != nil {
		return changeset.Patch(r.zone, current, r.changes, r.opts...)
	}
	return changeset.Diff(r.zone, current, r.desired, r.opts...)
}

func runRows(t *testing.T, rows []row) {
	t.Helper()
	for _, r := range rows {
		t.Run(r.why, func(t *testing.T) {
			if r.zone.Name == "" {
				r.zone.Name, r.zone.ID = zone.Name, zone.ID
			}
			plan, err := r.makePlan(r.current)
			got := [...]string{outline(plan), brief(plan.Warnings()), brief(plan.Skipped()), brief(problemsOf(err))}
			if want := [...]string{r.plan, r.warnings, r.skipped, r.refused}; got != want || (plan == nil) == (err == nil) {
				t.Fatalf("plan, warnings, skipped and refused are\n%q, want\n%q\n%v", got, want, err)
			}
			if text := fmt.Sprint(err, plan); !strings.Contains(text, r.mentions) {
				t.Errorf("%q is not in: %s", r.mentions, text)
			}
			if plan == nil {
				return
			}
			after, refusal := send(r.zone, r.current, plan)
			if (refusal != nil) != (r.serviceSays != "") || !strings.Contains(fmt.Sprint(refusal), r.serviceSays) {
				t.Fatalf("the service says %v, want %q", refusal, r.serviceSays)
			}
			if refusal == nil {
				r.checkResult(t, plan, after)
			}
		})
	}
}

// checkResult expects the zone to hold what the row asks for, but for what the plan says
// that it leaves undone.
func (r row) checkResult(t *testing.T, plan *changeset.Plan, after sets) {
	t.Helper()
	excused := map[normalize.Name]bool{}
	for _, p := range plan.Skipped() {
		excused[p.Key.Name] = true
	}
	for _, w := range plan.Warnings() {
		excused[w.Key.Name] = excused[w.Key.Name] || w.Rule == rule.ApexValues || w.Rule == rule.Dualstack
	}
	wanted := map[normalize.Key]*zt.Set{} // nil for a key that is to go
	for _, c := range r.changes {
		if key, err := normalize.KeyOf(rrset.Get(c.ResourceRecordSet)); err == nil && c.Action != types.ChangeActionDelete {
			wanted[key] = c.ResourceRecordSet
		} else if err == nil && wanted[key] == nil {
			wanted[key] = nil
		}
	}
	if r.changes == nil && len(r.opts) == 0 {
		for _, s := range r.current {
			key, err := normalize.KeyOf(s)
			if apex := key.Type == "NS" || key.Type == "SOA"; err == nil && s.TrafficPolicyInstanceId == nil && !apex && strings.HasSuffix(*s.Name, zt.Name) {
				wanted[key] = nil
			}
		}
	}
	for i, s := range r.desired {
		if key, err := normalize.KeyOf(s); err == nil {
			wanted[key] = &r.desired[i]
		}
	}

	passes := func(normalize.Key) bool { return true }
	if strings.Contains(r.warnings, string(rule.LeftOut)) {
		passes, _ = changeset.Filter(r.zone, r.opts[0]) // Such a row starts with its Only.
	}
	for key, want := range wanted {
		i := slices.IndexFunc(after, func(s zt.Set) bool { return zt.Key(s) == key })
		if !excused[key.Name] && passes(key) && ((i < 0) != (want == nil) || want != nil && !normalize.Equal(after[i], completed(*want, after[i]))) {
			t.Errorf("%s is not as asked; the zone is:\n%s", key, zt.Show(after...))
		}
	}
}

// completed returns s with what it leaves to the planner taken from like.
func completed(s, like zt.Set) zt.Set {
	return zt.With(s, func(s *zt.Set) {
		s.TTL = cmp.Or(s.TTL, like.TTL)
		if s.AliasTarget != nil && rrset.Get(s.AliasTarget.HostedZoneId) == "" {
			s.AliasTarget.HostedZoneId = rrset.Get(like.AliasTarget).HostedZoneId
		}
	})
}
