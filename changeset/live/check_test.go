package live_test

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

func TestPlanSparesTheTargetOfAnAliasMadeSince(t *testing.T) {
	target, alias := zt.A("target", 1), zt.Alias("www", "A", "target")
	for name, makePlan := range map[string]func(fixture) *changeset.Plan{
		"kept":  func(f fixture) *changeset.Plan { f.put(target); return f.plan(padded()) },
		"saved": func(f fixture) *changeset.Plan { f.put(target); return f.saved(f.plan(padded())) },
		"undo": func(f fixture) *changeset.Plan {
			undo, err := f.succeeds(f.open().Change(t.Context(), listOf(target), nil)).Undo()
			f.ok(err)
			return undo
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := serve(t, padded()...)
			plan := makePlan(f)
			f.put(alias)
			res, err := f.open().Apply(t.Context(), plan)
			f.stale(err, alias)
			f.problem(err, rule.DanglingAlias)
			f.mentions(err, "without its target")
			f.statuses(res, live.NotApplied)
			f.holds(padded(target, alias)...)
		})
	}
}

func TestCheckTellsPendingAppliedAndStale(t *testing.T) {
	f, ctx := serve(t, zt.A("a", 1), zt.A("b", 1)), t.Context()
	plan := f.saved(f.plan(listOf(zt.A("a", 2), zt.A("b", 2)), twoEach))
	f.statuses(f.succeeds(f.open().Check(ctx, plan)), live.NotApplied, live.NotApplied)

	f.put(zt.A("b", 9))
	res, err := f.open().Apply(ctx, plan)
	f.stale(err, zt.A("b"))
	f.statuses(res, live.NotApplied, live.NotApplied)
	f.made(opChange, 0)

	f.put(zt.A("a", 2))
	f.put(zt.A("b", 1))
	f.statuses(f.succeeds(f.open().Check(ctx, plan)), live.Applied, live.NotApplied)
	f.succeeds(f.open().Apply(ctx, plan))
	f.statuses(f.succeeds(f.open(live.WaitInSync(time.Minute)).Apply(ctx, plan)), live.Applied, live.Applied)
	f.made(opChange, 1)
}

func TestEditedPlanGetsNoFurtherThanAFreshOne(t *testing.T) {
	hosts := zt.Hosts("h%d", 5, 1)
	f := serve(t, hosts...)
	wipe := f.plan(hosts[:1], changeset.Allow(changeset.MassRemoval))
	edited := f.saved(wipe, `"allowed":"mass removal",`, "")
	f.problem(errOf(f.open().Apply(t.Context(), edited)), rule.MassRemoval)
	f.problem(errOf(f.open(live.PlanWith(changeset.Ignore("h4"))).Apply(t.Context(), f.saved(wipe))), rule.NotOwned)
	f.holds(hosts...)
	f.succeeds(f.open(live.PlanWith(changeset.Allow(changeset.MassRemoval))).Apply(t.Context(), edited))
	f.holds(hosts[0])
}

func TestFormat1PlanApplies(t *testing.T) {
	data, err := os.ReadFile("../testdata/plan-format-1-allowed.json")
	var plan changeset.Plan
	if err := errors.Join(err, json.Unmarshal(data, &plan)); err != nil {
		t.Fatal(err)
	}
	var before, after []zt.Set
	for _, step := range plan.Steps() {
		if step.Before != nil {
			before = append(before, *step.Before)
		}
		if step.After != nil {
			after = append(after, *step.After)
		}
	}
	f := serve(t, before...)
	res := f.succeeds(f.open().Apply(t.Context(), &plan))
	f.holds(withoutApex(after)...)
	f.undo(res)
	f.holds(withoutApex(before)...)
}

func TestPlansKnowTheirZone(t *testing.T) {
	f, ctx, www := serve(t), t.Context(), zt.A("www", 1)
	privateID, err := f.CreateZone(zt.Name, www)
	f.ok(err)
	f.ok(f.MakePrivate(privateID))
	privateZone := live.Open(f.Client(), privateID)
	public, err := changeset.Diff(changeset.Zone{Name: zt.Name}, nil, listOf(www))
	f.ok(err)
	private, err := changeset.Diff(changeset.Zone{Name: zt.Name, Private: true}, nil, listOf(zt.A("db", 1)))
	f.ok(err)

	undo, err := f.succeeds(f.open().Apply(ctx, public)).Undo()
	f.ok(err)
	f.mentions(errOf(privateZone.Apply(ctx, f.saved(undo))), "for the hosted zone "+zt.ID)
	f.mentions(errOf(privateZone.Apply(ctx, f.saved(public))), "for a public zone")
	f.mentions(errOf(f.open().Apply(ctx, f.saved(private))), "for a private zone")
	f.succeeds(privateZone.Apply(ctx, f.saved(private)))
	f.only(route53test.AccessDenied, opList, opChange)
	f.mentions(errOf(f.open().Apply(ctx, private)), "GetHostedZone")
	f.holds(www)
}

func TestUndoSpansPlansThatChangeAKeyTwice(t *testing.T) {
	start := zt.Hosts("h%d", 4, 1)
	f := serve(t, start...)
	f.atChange(2, route53test.NoFault, func() { f.put(zt.A("h0", 99)); f.put(zt.A("h1", 99)) })
	res := f.succeeds(f.open().Sync(t.Context(), live.WholeZone(), zt.Hosts("h%d", 4, 2), twoEach))
	undo, err := res.Undo()
	f.ok(err)
	f.succeeds(f.open().Apply(t.Context(), f.saved(undo)))
	f.holds(zt.A("h0", 99), zt.A("h1", 99), start[2], start[3])
}

func TestCleanRejectionIsNotApplied(t *testing.T) {
	f := serve(t)
	plan := f.plan(zt.Hosts("h%d", 4, 1), twoEach)
	f.only(route53test.AccessDenied)
	res, err := f.open().Apply(t.Context(), plan)
	f.mentions(err, "AccessDenied")
	f.statuses(res, live.NotApplied, live.NotApplied)

	// Someone else has made a part of each batch.
	f.Inject(nil)
	f.put(zt.A("h0", 1))
	f.put(zt.A("h2", 1))
	res, err = f.open().Apply(t.Context(), plan)
	f.stale(err, zt.A("h0"))
	f.statuses(res, live.NotApplied, live.NotApplied)
}

func TestResumingReadsOnce(t *testing.T) {
	f := serve(t)
	plan := f.plan(zt.Hosts("h%02d", 20, 1), oneEach)
	f.succeeds(f.open().Apply(t.Context(), plan.Select(func(batch int) bool { return batch < 19 })))
	zone := f.open()
	if n := f.requestsOf(func() { f.succeeds(zone.Apply(t.Context(), plan)) }); n > 5 {
		t.Errorf("%d requests", n)
	}
}

// A leastClient has only what live.Client asks for.
type leastClient struct{ live.Client }

func TestLeastClient(t *testing.T) {
	f := serve(t)
	client := leastClient{f.Client()}
	f.mentions(errOf(live.Open(client, zt.ID, live.WaitInSync(time.Minute)).Change(t.Context(), listOf(zt.A("a", 1)), nil)), "GetChange")
	f.mentions(errOf(live.Open(client, zt.ID, live.WaitInSync(time.Minute)).Apply(t.Context(), f.plan(listOf(zt.A("a", 1))))), "GetChange")
	f.holds()
	f.succeeds(live.Open(client, zt.ID).Change(t.Context(), listOf(zt.A("a", 1)), nil))
	f.holds(zt.A("a", 1))
	if slices.ContainsFunc(f.Requests(), func(r route53test.Request) bool { return r.Operation != opList && r.Operation != opChange }) {
		t.Error(f.Requests())
	}
}

func TestStatusIsSavedAsWords(t *testing.T) {
	statuses := []live.Status{live.NotApplied, live.Applied, live.Unknown}
	data, err := json.Marshal(statuses)
	var loaded []live.Status
	if err := errors.Join(err, json.Unmarshal(data, &loaded)); err != nil || string(data) != `["not applied","applied","unknown"]` || !slices.Equal(loaded, statuses) {
		t.Errorf("%s, %v, %v", data, loaded, err)
	}
	if json.Unmarshal([]byte(`["done"]`), &loaded) == nil {
		t.Error("an unknown word is accepted")
	}
}

func TestUndoRestoresAnAliasWhoseTargetWasNotRead(t *testing.T) {
	start := padded(zt.A("target", 1), zt.Alias("www", "A", "target"))
	f := serve(t, start...)
	f.undo(f.succeeds(f.open().Change(t.Context(), listOf(zt.A("www", 1)), nil)))
	f.holds(start...)
}

func TestSkipRecheckListsOnce(t *testing.T) {
	kept, old := zt.A("kept", 1), zt.A("old", 1)
	t.Run("a plan of this process", func(t *testing.T) {
		f := serve(t, kept, old)
		zone := f.open(live.SkipRecheck())
		snapshot, err := zone.Read(t.Context())
		f.ok(err)
		plan, err := snapshot.Plan(t.Context(), listOf(kept))
		f.ok(err)
		f.succeeds(zone.Apply(t.Context(), plan))
		f.made(opList, 1)
		f.holds(kept)
	})
	t.Run("a saved plan that has just passed", func(t *testing.T) {
		f := serve(t, kept, old)
		zone, plan := f.open(live.SkipRecheck()), f.saved(f.plan(listOf(kept)))
		f.succeeds(zone.Check(t.Context(), plan))
		f.succeeds(zone.Apply(t.Context(), plan))
		f.made(opList, 1)
		f.holds(kept)
	})
}

func TestSkipRecheckStillChecksASavedPlan(t *testing.T) {
	kept, old, alias := zt.A("kept", 1), zt.A("old", 1), zt.Alias("www", "A", "old")
	for _, checkedFirst := range []bool{false, true} {
		f := serve(t, kept, old)
		zone, plan := f.open(live.SkipRecheck()), f.saved(f.plan(listOf(kept)))
		if checkedFirst {
			f.succeeds(zone.Check(t.Context(), plan))
		}
		f.succeeds(zone.Patch(t.Context(), zt.Creates(alias)))
		f.mentions(errOf(zone.Apply(t.Context(), plan)), "www.example.com.")
		f.holds(kept, old, alias)
	}
}
