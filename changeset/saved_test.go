package changeset_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func load(t *testing.T, file string) (*changeset.Plan, []byte) {
	t.Helper()
	saved, err := os.ReadFile("testdata/" + file)
	loaded := new(changeset.Plan)
	if err := errors.Join(err, json.Unmarshal(saved, loaded)); err != nil {
		t.Fatal(err)
	}
	return loaded, saved
}

// reloaded saves a plan, replaces old with next in the text, and loads that.
func reloaded(t *testing.T, plan *changeset.Plan, oldAndNext ...string) *changeset.Plan {
	t.Helper()
	data, err := json.Marshal(*plan) // by value, too
	edited := strings.NewReplacer(oldAndNext...).Replace(string(data))
	if len(oldAndNext) > 0 && edited == string(data) {
		t.Fatalf("nothing to replace in %s", data)
	}
	loaded := new(changeset.Plan)
	if err := errors.Join(err, json.Unmarshal([]byte(edited), loaded)); err != nil {
		t.Fatal(err)
	}
	return loaded
}

// The saved files are never regenerated: every later release must read them whole.
func TestSavedFormats(t *testing.T) {
	want := samplePlan(t)
	for file, order := range map[string]string{
		"plan-format-1.json": "-pool +* ~@ +pool | -shop -dangling -www -www +www +shop",
		"plan-format-2.json": outline(want),
	} {
		loaded, _ := load(t, file)
		for _, plan := range []*changeset.Plan{loaded, reloaded(t, loaded)} {
			if !reflect.DeepEqual(plan.Steps(), want.Steps()) || outline(plan) != order || !reflect.DeepEqual(plan.Skipped(), want.Skipped()) ||
				plan.Zone().ID != zt.ID || plan.Warnings()[0].Allowance != changeset.ApexChange {
				t.Errorf("%s is loaded as %s:\n%v", file, outline(plan), plan)
			}
			if _, err := plan.Inverse(); err == nil || !strings.Contains(err.Error(), "did not exist") {
				t.Errorf("%s forgets why it cannot be undone: %v", file, err)
			}
		}
	}
}

func format3Plan(t *testing.T) (*changeset.Plan, sets) {
	current := sets{zt.A("a", 1), zt.TTL(zt.A("b", 1), 300), zt.Alias("www", "A", "b")}
	plan, err := changeset.Patch(zone, current, slices.Concat(zt.Deletes(current[0]), zt.Upserts(zt.A("a", 2), zt.A("new", 1), zt.Alias("www", "A", "a"))))
	if err != nil {
		t.Fatal(err)
	}
	return plan, current
}

func TestFormat3(t *testing.T) {
	want, current := format3Plan(t)
	loaded, _ := load(t, "plan-format-3.json")
	for _, plan := range []*changeset.Plan{loaded, reloaded(t, loaded)} {
		if !reflect.DeepEqual(plan.Batches(), want.Batches()) || !strings.Contains(plan.String(), "up to 300 seconds") {
			t.Errorf("it is loaded as %s:\n%v", outline(plan), plan)
		}
		if diff := zt.Differences(applied(t, applied(t, current, plan), mustInverse(t, plan)), current); diff != nil {
			t.Errorf("after the undo: %v", diff)
		}
	}
}

func TestPlanIsSavedInTheOldestFormatThatHoldsIt(t *testing.T) {
	a1, a2 := zt.A("a", 1), zt.A("a", 2)
	format1, _ := load(t, "plan-format-1.json")
	deleteAndUpsert, _ := changeset.Patch(zone, sets{a1}, append(zt.Deletes(a1), zt.Upserts(a2)...))
	for why, c := range map[string]struct {
		plan *changeset.Plan
		want string
	}{
		"an update":                     {mustPlan(t, sets{a1}, sets{a2}, changeset.PreferUpsert()), "2"},
		"an UPSERT of a new record set": {mustPlan(t, nil, sets{a1}, changeset.PreferUpsert()), "3"},
		"an UPSERT after a DELETE":      {deleteAndUpsert, "3"},
		"an alias within the zone":      {mustPlan(t, sets{a1}, sets{a1, zt.Alias("www", "A", "a")}), "3"},
		"a plan that may be an undo":    {format1, "3"},
	} {
		if data, err := json.Marshal(c.plan); err != nil || !bytes.HasPrefix(data, []byte(`{"format":`+c.want)) {
			t.Errorf("%s: got %.12s, %v; want format %s", why, data, err, c.want)
		}
	}
}

// Format 1 recorded no allowances, and this file's plan needed four. It also has steps
// that rewire aliases.
func TestFormat1PlanStillApplies(t *testing.T) {
	plan, _ := load(t, "plan-format-1-allowed.json")
	var current sets
	for _, s := range plan.Steps() {
		if s.Before != nil {
			current = append(current, *s.Before)
		}
	}
	current = append(current, zt.Alias("orphan", "A", "h0"))
	if !slices.ContainsFunc(plan.Steps(), func(s changeset.Step) bool { return s.Reason == changeset.Rewired }) {
		t.Fatal("no step is rewired")
	}
	if done, err := plan.Check(zone, current); err != nil || slices.Contains(done, true) {
		t.Fatalf("before: %v, %v", done, err)
	}
	if done, err := plan.Check(zone, applied(t, current, plan)); err != nil || slices.Contains(done, false) {
		t.Errorf("after: %v, %v", done, err)
	}
}

func TestDamagedPlans(t *testing.T) {
	_, saved := load(t, "plan-format-2.json")
	for _, c := range []struct{ old, next, want string }{
		{`"format": 2`, `"format": 4, "more": 1`, "has format 4"},
		{`"format": 2,`, ``, "not a saved plan"},
		{`"TTL"`, `"TLL"`, "unknown field"},
		{`"comment"`, `"remark"`, "unknown field"},
		{`"comment"`, `"allowed"`, "no allowance"},
		{`"comment"`, `"undoes"`, "unknown value"},
		{`"elements": 9`, `"elements": 0`, "limits"},
		{`"warnings": [`, `"warnings": [null,`, "missing"},
		{`"reason": "edited"`, `"reason": ""`, "unknown reason"},
		{`"batch": 0`, `"batch": 7`, "out of order"},
		{`"batch": 0`, `"batch": -1`, "out of order"},
		{`"batch": 0`, `"batch": 0, "rank": [-1, 0]`, "negative"},
		{`"Name": "pool.`, `"Name": "other.`, "it changes other."},
		{`"Name": "pool.`, `"Name": "..`, "empty label"},
		{`"Value": "192.0.2.3`, `"Value": "` + strings.Repeat("9", 32000), "past Route 53's limits"},
		{`"steps": [`, `"steps": [{"reason": "added"},`, "a record set is missing"},
	} {
		err := json.Unmarshal(bytes.Replace(saved, []byte(c.old), []byte(c.next), 1), new(changeset.Plan))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %.40s: got %v, want %q", c.next, err, c.want)
		}
	}
}

func TestCheck(t *testing.T) {
	a1, a2, b1, b2, old, keep := zt.A("a", 1), zt.A("a", 2), zt.A("b", 1), zt.A("b", 2), zt.A("old", 1), zt.A("keep", 1)
	start := sets{a1, b1, old, keep}
	plan := mustPlan(t, start, sets{a2, b2, keep}, limit(2)) // a | b | old
	undo, err := plan.Inverse()
	if err != nil {
		t.Fatal(err)
	}
	chain := mustPlan(t, sets{zt.CNAME("c", "old"), old}, sets{zt.CNAME("c", "new"), zt.A("new", 1), old}, limit(2)) // new | c
	mail := zt.Plain("@", "MX", "10 "+zt.Full("old"))
	warned := mustPlan(t, append(sets{mail}, start...), sets{a2, b2, keep, mail}, limit(2))
	pointer := mustPlan(t, sets{keep}, sets{keep, zt.CNAME("c", "keep")})
	delegation, hidden := zt.Plain("dev", "NS", "ns.example.net."), zt.CNAME("www.dev", "old")
	hosts := zt.Hosts("h%d", 4, 1)
	wipe := mustPlan(t, hosts, hosts[:1], changeset.Allow(changeset.MassRemoval))
	shrink := mustPlan(t, append(sets{a1, zt.Plain("a", "AAAA", "::1"), zt.Plain("a", "TXT", `"t"`)}, hosts...), sets{zt.CNAME("a", "x.net."), hosts[0]}, limit(4))
	ttl := mustPlan(t, zt.Apex(), sets{zt.TTL(zt.Apex()[0], 5), keep})
	nameless, _ := changeset.Diff(changeset.Zone{Name: zt.Name}, nil, sets{keep})
	private, _ := changeset.Diff(changeset.Zone{Name: zt.Name, Private: true}, nil, sets{keep})

	for _, c := range []struct {
		why     string
		plan    *changeset.Plan
		zone    changeset.Zone
		current sets
		opts    []changeset.Option
		want    string
	}{
		{why: "pending", plan: plan, current: start, want: "[false false false] "},
		{why: "half way", plan: plan, current: sets{a2, b1, old}, want: "[true false false] "},
		{why: "already applied", plan: plan, current: sets{a2, b2}, want: "[true true true] "},
		{why: "stale", plan: plan, current: sets{a2, zt.A("b", 9), old}, want: "[true false false] b delete-exact"},
		{why: "an alias made since", plan: plan, current: append(sets{zt.Alias("x", "A", "old")}, start...), want: "[false false false] old safe-dangling-alias"},
		{why: "allowed now", plan: plan, current: append(sets{zt.Alias("x", "A", "old")}, start...), opts: with(changeset.Allow(changeset.DanglingAlias)), want: "[false false false] "},
		{why: "an option in the way", plan: plan, current: start, opts: with(changeset.Ignore("a"), changeset.NoRemovals()), want: "[false false false] a not-owned, old no-removals"},
		{why: "a CNAME made since", plan: chain, current: sets{zt.CNAME("c", "old"), zt.CNAME("new", "example.net.")}, want: "[false false] new cname-exclusive"},

		{why: "a mail server made since", plan: plan, current: append(sets{mail}, start...), want: "[false false false] @ answer-no-host"},
		{why: "and half way", plan: plan, current: sets{a2, b1, old, mail}, want: "[true false false] @ answer-no-host"},
		{why: "a target that has gone since", plan: pointer, current: nil, want: "[false] c answer-no-host"},
		{why: "what its reviewer saw", plan: warned, current: append(sets{mail}, start...), want: "[false false false] "},
		{why: "a part of that", plan: warned.Select(func(b int) bool { return b > 0 }), current: sets{a2, b1, old, mail}, want: "[false false] "},
		{why: "that and another plan", plan: warned.Then(pointer), current: append(sets{mail}, start...), want: "[false false false false] "},
		{why: "more than its reviewer saw", plan: warned, current: append(sets{mail, zt.CNAME("x", "old")}, start...), want: "[false false false] x answer-no-host"},
		{why: "a target that only its own first batch gave", plan: mustPlan(t, sets{mail}, sets{mail, old}).Then(mustPlan(t, sets{old}, nil, changeset.Allow(changeset.EmptyDesired))),
			current: sets{mail, old}, want: "[true false] "},
		{why: "and to a CNAME that was hidden", plan: mustPlan(t, sets{delegation, hidden}, sets{delegation, hidden, old}).Then(mustPlan(t, sets{delegation, keep}, sets{keep})).Then(mustPlan(t, sets{old, keep}, sets{keep})),
			current: sets{delegation, hidden, old}, want: "[true false false] "},
		{why: "an undo goes on", plan: mustInverse(t, mustPlan(t, sets{keep}, sets{keep, old})), current: sets{keep, old, mail}, want: "[false] "},

		{why: "an undo", plan: undo, current: sets{a2, b2}, want: "[false false false] "},
		{why: "of a plan cut short", plan: undo, current: sets{a2, b1, old}, want: "[true true false] "},
		{why: "with an edit that hides whether a batch was sent", plan: undo, current: sets{a2, zt.A("b", 9), old}, want: "[true false false] b delete-exact"},
		{why: "with an edit in its first batch", plan: undo, current: sets{a2, b2, zt.A("old", 9)}, want: "[false false false] old create-exists"},
		{why: "without the batches that were never sent", plan: undo.Select(func(b int) bool { return b == 2 }), current: sets{a2, zt.A("b", 9), old}, want: "[false] "},
		{why: "with an edit in its last batch", plan: undo, current: sets{zt.A("a", 9), b2}, want: "[false false false] a delete-exact"},
		{why: "there and back", plan: plan.Then(undo), current: start, want: "[false false false false false false] "},

		{why: "what it was allowed", plan: wipe, current: hosts, want: "[false] "},
		{why: "a zone that its own first batch has shrunk", plan: shrink, current: append(sets{zt.CNAME("a", "x.net.")}, hosts...), want: "[true false] "},
		{why: "edited into a wipe", plan: reloaded(t, wipe, `"allowed":"mass removal",`, ""), current: hosts, want: "[false] safe-mass-removal"},
		{why: "edited at the apex", plan: reloaded(t, ttl, `"TTL":5,"ResourceRecords":[{"Value":"ns1`, `"TTL":5,"ResourceRecords":[{"Value":"ns9`), current: zt.Apex(), want: "[false] @ safe-apex-values"},
		{why: "edited to be invalid", plan: reloaded(t, plan, "192.0.2.2", "x"), current: start, want: "[false false false] a type-a, b type-a"},
		{why: "edited harmlessly", plan: reloaded(t, chain, `"new.example.com.","Type":"A","TTL":60,"ResourceRecords":[{"Value":"192.0.2.1`, `"new.example.com.","Type":"A","TTL":60,"ResourceRecords":[{"Value":"192.0.2.7`),
			current: sets{zt.CNAME("c", "old"), old}, want: "[false false] "},
		{why: "edited out of order", plan: reloaded(t, chain.Select(func(b int) bool { return b == 1 }).Then(chain.Select(func(b int) bool { return b == 0 })), `"digest":"`, `"digest":"0`),
			current: sets{zt.CNAME("c", "old"), old}, want: "[false false] c plan-order"},

		{why: "another ID", plan: plan, zone: changeset.Zone{Name: zt.Name, ID: "ZTWIN"}, want: "[] zone-name"},
		{why: "another name", plan: nameless, zone: changeset.Zone{Name: "com"}, want: "[] zone-name"},
		{why: "a public plan for a private zone", plan: nameless, zone: changeset.Zone{Name: zt.Name, Private: true}, want: "[] zone-name"},
		{why: "a private plan for a public zone", plan: private, want: "[] zone-name"},
		{why: "the ID settles it", plan: plan, zone: changeset.Zone{Name: zt.Name, ID: zt.ID, Private: true}, current: start, want: "[false false false] "},
	} {
		if c.zone.Name == "" {
			c.zone = zone
		}
		done, err := reloaded(t, c.plan).Check(c.zone, c.current, c.opts...)
		if got := fmt.Sprint(done, " ", brief(problemsOf(err))); got != c.want {
			t.Errorf("%s: got %q, want %q: %v", c.why, got, c.want, err)
		}
	}
}

func mustInverse(t *testing.T, plan *changeset.Plan) *changeset.Plan {
	t.Helper()
	undo, err := plan.Inverse()
	if err != nil {
		t.Fatal(err)
	}
	return undo
}

// A first plan leads from start to desired. Someone edits the zone, and a second plan
// leads to desired again.
func TestUndoRestoresWhatWasLastOverwritten(t *testing.T) {
	a1, a2, a9, txt1, txt2 := zt.A("a", 1), zt.A("a", 2), zt.A("a", 9), zt.Plain("a", "TXT", `"1"`), zt.Plain("a", "TXT", `"2"`)
	b1, b2, cname := zt.A("b", 1), zt.A("b", 2), zt.CNAME("a", "example.net.")
	w := func(s zt.Set, id string) zt.Set { return zt.Weighted(s, id, 1) }
	for _, c := range []struct {
		why                          string
		start, desired, edited, want sets
	}{
		{"an edit", sets{a1, b1}, sets{a2, b2}, sets{a9, b2}, sets{a9, b1}},
		{"a removal", sets{a1, b1}, sets{a2, b2}, sets{b2}, sets{b1}},
		{"a record set that came back", sets{a1, b1}, sets{b2}, sets{a9, b2}, sets{a9, b1}},
		{"another type at the name is restored too", sets{a1, txt1}, sets{a2, txt2}, sets{a9, txt2}, sets{a9, txt1}},
		{"and so is another member of the group", sets{w(a1, "x"), w(a1, "y")}, sets{w(a2, "x"), w(a2, "y")}, sets{w(a9, "x"), w(a2, "y")}, sets{w(a9, "x"), w(a1, "y")}},
		{"the old type cannot coexist with the edit", sets{cname, b1}, sets{a2, b2}, sets{a9, b2}, sets{a9, b1}},
		{"nor can the old policy", sets{a1, b1}, sets{w(a2, "x"), b2}, sets{w(a9, "x"), b2}, sets{w(a9, "x"), b1}},
		{"a CNAME took the place of what was removed", sets{a1, b1}, sets{b2}, sets{cname, b2}, sets{cname, b1}},
	} {
		first, second := mustPlan(t, c.start, c.desired), mustPlan(t, c.edited, c.desired)
		for how, undo := range map[string]*changeset.Plan{
			"the inverse of both": mustInverse(t, first.Then(second)),
			"both inverses":       mustInverse(t, second).Then(reloaded(t, mustInverse(t, first))),
		} {
			undo = reloaded(t, undo)
			if _, err := undo.Check(zone, c.desired); err != nil || undo.Direction() != changeset.Undo {
				t.Errorf("%s, by %s: direction %d, error %v", c.why, how, undo.Direction(), err)
			}
			if diff := zt.Differences(applied(t, c.desired, undo), c.want); diff != nil {
				t.Errorf("%s, by %s: %v", c.why, how, diff)
			}
		}
	}
}

func TestUndoOfPlansThatFollowOn(t *testing.T) {
	states := []sets{{zt.A("a", 1)}, {zt.CNAME("a", "example.net.")}, {zt.A("a", 3)}}
	undo := mustInverse(t, mustPlan(t, states[0], states[1]).Then(mustPlan(t, states[1], states[2])))
	if diff := zt.Differences(applied(t, states[2], undo), states[0]); diff != nil {
		t.Error(diff)
	}
}

func TestDirection(t *testing.T) {
	forward := mustPlan(t, nil, sets{zt.A("a", 1)})
	format1, _ := load(t, "plan-format-1.json")
	for want, plan := range map[changeset.Direction]*changeset.Plan{
		changeset.Forward: forward, changeset.Undo: mustInverse(t, forward), changeset.UnknownDirection: format1,
	} {
		if got, saved := plan.Direction(), reloaded(t, plan).Direction(); got != want || saved != want {
			t.Errorf("got %d, and %d once saved; want %d", got, saved, want)
		}
	}
}

func TestUpsertOfANewRecordSet(t *testing.T) {
	added := zt.A("new", 1)
	plan := reloaded(t, mustPlan(t, nil, sets{added}, changeset.PreferUpsert()))
	undo := reloaded(t, mustInverse(t, plan))
	if got := outline(plan) + ", " + outline(undo); got != "~new, -new" {
		t.Errorf("the plan and its undo are %s", got)
	}
	for want, current := range map[string]sets{"[false] ": nil, "[true] ": {added}, "[false] new create-exists": {zt.A("new", 9)}} {
		done, err := plan.Check(zone, current)
		if got := fmt.Sprint(done, " ", brief(problemsOf(err))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
