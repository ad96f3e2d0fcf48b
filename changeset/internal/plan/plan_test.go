package plan

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/schedule"
	st "github.com/r53plan/r53plan/changeset/internal/stagetest"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

type sets = []zt.Set

var (
	before = sets{zt.CNAME("m", "old"), zt.A("old", 1)}
	after  = sets{zt.CNAME("m", "new"), zt.A("new", 1)}
)

// build plans with batches of so many values.
func build(before, after sets, elements int, edits ...func(*option.Config)) *Plan {
	cfg := st.Config(func(c *option.Config) { c.Limits.Elements = elements })
	for _, edit := range edits {
		edit(cfg)
	}
	v := st.View(before, after)
	sched, found := schedule.Make(v, cfg, true)
	return Build(v, sched, Header{Zone: v.Apex, ZoneID: v.ID, Visibility: Public, Comment: "why", Limits: cfg.Limits}, found, nil)
}

func upserting(c *option.Config) { c.PreferUpsert = true }

// outline returns the changes in order, as "-a +b ~c", with " | " between batches.
func outline(p *Plan) string {
	signs := map[types.ChangeAction]string{"DELETE": "-", "CREATE": "+", "UPSERT": "~"}
	var words []string
	for _, batch := range p.Batches() {
		words = append(words, "|")
		for _, c := range batch.Changes {
			words = append(words, signs[c.Action]+st.Short(zt.Key(*c.ResourceRecordSet).Name))
		}
	}
	return strings.TrimPrefix(strings.Join(words, " "), "| ")
}

func inverse(t *testing.T, p *Plan) *Plan {
	t.Helper()
	undo, found := p.Inverse()
	if len(found) > 0 {
		t.Fatal(found)
	}
	return undo
}

func TestDerivedPlans(t *testing.T) {
	whole, long := build(before, after, 9), build(before, after, 2)
	big, small := sets{zt.A("a", 1, 2), zt.A("b", 1, 2)}, sets{zt.A("a", 1), zt.A("b", 1)}
	for _, c := range []struct {
		why  string
		plan *Plan
		want string
	}{
		{"one batch", whole, "-m -old +new +m"},
		{"several", long, "+new | -m +m | -old"},
		{"Select", long.Select(func(batch int) bool { return batch != 1 }), "+new | -old"},
		{"OfParts", long.OfParts(long.Split()[1:]), "-m +m | -old"},
		{"Then", long.Split()[2].Then(whole), "-old | -m -old +new +m"},
		{"OfUnits", whole.OfUnits(whole.Units()[:2]), "-m +new +m"},
		{"of several batches", long.OfUnits(long.Units()[1:]), "-m +m | -old"},
		{"Inverse", inverse(t, long), "+old | -m +m | -new"},
		{"of one batch", inverse(t, whole), "-m -new +old +m"},
		{"of UPSERTs that shrank their sets", inverse(t, build(big, small, 6, upserting)), "~b | ~a"},
		{"of a key that someone edited between two plans", inverse(t, build(nil, small[:1], 9).Then(build(big[:1], small[:1], 9))), "-a +a"},
		{"and none of these changes the original", long, "+new | -m +m | -old"},
	} {
		if got := outline(c.plan); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
	var units []string
	for _, unit := range whole.Units() {
		units = append(units, fmt.Sprint(unit.Keys, unit.Free))
	}
	if got := strings.Join(units, ", "); got != "[new.example.com. A] true, [m.example.com. CNAME] false, [old.example.com. A] false" {
		t.Errorf("the units are %s", got)
	}
}

func TestReasons(t *testing.T) {
	a := zt.A("a", 1)
	for want, sides := range map[string][2]sets{
		"added":                          {nil, {a}},
		"removed":                        {{a}, nil},
		"edited, added":                  {{a}, {zt.A("a", 2), zt.Plain("a", "TXT", `"t"`)}},
		"type changed, type changed":     {{a}, {zt.CNAME("a", "x.net.")}},
		"policy changed, policy changed": {{a}, {zt.Weighted(a, "w", 1)}},
		"added, removed":                 {{zt.Weighted(a, "w", 1)}, {zt.Weighted(a, "v", 1)}},
	} {
		var reasons []string
		for s := range build(sides[0], sides[1], 9).Steps {
			reasons = append(reasons, ReasonNames[s.Reason])
		}
		if got := strings.Join(reasons, ", "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestIrreversible(t *testing.T) {
	for want, p := range map[string]*Plan{
		"cannot be removed": build(nil, zt.Apex()[:1], 9),
		"did not exist":     build(sets{zt.Alias("a", "A", "gone")}, nil, 9),
		"routing policy":    build(sets{zt.With(zt.A("a", 1), func(s *zt.Set) { s.SetIdentifier = new("i") })}, nil, 9),
		"in one batch":      build(sets{zt.A("a", 1, 2)}, sets{zt.A("a", 1)}, 3, upserting),
	} {
		if undo, found := p.Inverse(); undo != nil || len(found) != 1 || !strings.Contains(found[0].Cause, want) {
			t.Errorf("got %+v, want %q", found, want)
		}
	}
}

func TestCompare(t *testing.T) {
	p := build(before, after, 2)
	for _, c := range []struct {
		why    string
		plan   *Plan
		listed sets
		want   string // what is applied, how many changes are left, and what is stale
	}{
		{"pending", p, before, "[false false false] 4 "},
		{"half way", p, append(sets{before[1]}, after...), "[true true false] 1 "},
		{"already applied", p, after, "[true true true] 0 "},
		{"stale", p, append(sets{zt.A("new", 9)}, before...), "[false false false] 5 new create-exists"},
		{"an undo skips what was never sent", inverse(t, p), append(sets{after[1]}, before...), "[true true false] 1 "},
		{"a later step stands for an earlier one", p.Then(build(after, sets{after[0], zt.A("new", 2)}, 9)), sets{after[0], zt.A("new", 2)}, "[true true true true] 0 "},
	} {
		s := c.plan.Compare(st.Listing(c.listed...))
		if got := fmt.Sprint(s.Applied, len(s.Changes), " ", st.Problems(s.Stale)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestCheckZone(t *testing.T) {
	apex := st.Name("@")
	for _, c := range []struct {
		why        string
		plan, zone Header
		rejected   bool
	}{
		{"another ID", Header{Zone: apex, ZoneID: "Z1"}, Header{ZoneID: "Z2"}, true},
		{"a child", Header{Zone: apex}, Header{Zone: st.Name("sub"), Visibility: Public}, true},
		{"a public zone of the same name", Header{Zone: apex, Visibility: Private}, Header{Zone: apex, Visibility: Public}, true},
		{"a private zone of the same name", Header{Zone: apex, Visibility: Public}, Header{Zone: apex, Visibility: Private}, true},
		{"a zone that may be either", Header{Zone: apex, Visibility: Public}, Header{Zone: apex, ZoneID: "Z1"}, true},
		{"the ID settles it", Header{Zone: apex, ZoneID: "Z1", Visibility: Public}, Header{Zone: apex, ZoneID: "Z1", Visibility: Private}, false},
		{"even if nothing else was read", Header{Zone: apex, ZoneID: "Z1", Visibility: Public}, Header{ZoneID: "Z1"}, false},
		{"format 1 does not say", Header{Zone: apex}, Header{Zone: apex, Visibility: Private}, false},
	} {
		if rejected := len(c.plan.CheckZone(c.zone.Zone, c.zone.ZoneID, c.zone.Visibility)) > 0; rejected != c.rejected {
			t.Errorf("%s: want %v", c.why, c.rejected)
		}
	}
}

func TestLoad(t *testing.T) {
	p := inverse(t, build(before, after, 2)).WithWarnings(problem.List{problem.Warn(rule.WildcardGap, zt.Key(after[0]), "odd")})
	saved, err := p.Save()
	if err != nil {
		t.Fatal(err)
	}
	if loaded, err := Load(saved); err != nil || !reflect.DeepEqual(loaded, p) {
		t.Errorf("%+v is loaded as %+v, %v", p, loaded, err)
	}
	const allowedBefore = problem.MassRemoval | problem.DualstackRemoval
	for _, c := range []struct {
		old, next string
		source    Source
		allowed   problem.Allowance
		err       string
	}{
		{old: `"TTL":60`, next: `"TTL":5`, source: Derived, allowed: allowedBefore},
		{old: "192.0.2.1", next: "192.0.2.2", source: Edited, allowed: allowedBefore},
		{old: `"format":2`, next: `"format":1`, source: Derived, allowed: allowedBefore | problem.ApexChange | problem.WildcardGap},
		{old: `"format":2`, next: `"format":4`, err: "format 4"},
		{old: `"steps":[`, next: `"steps":[{"reason":"added"},`, err: "steps[0]: a record set is missing"},
		{old: `"batch":1`, next: `"batch":2`, err: "out of order"},
		{old: `"whole plan"`, next: `"half"`, err: "unknown value"},
	} {
		loaded, err := Load(bytes.Replace(saved, []byte(c.old), []byte(c.next), 1))
		if err != nil || c.err != "" {
			if c.err == "" || !strings.Contains(fmt.Sprint(err), c.err) {
				t.Errorf("with %s: got %v, want %q", c.next, err, c.err)
			}
		} else if h := loaded.Header(); h.Source != c.source || h.Allowed != c.allowed {
			t.Errorf("with %s: got %+v", c.next, h)
		}
	}
}
