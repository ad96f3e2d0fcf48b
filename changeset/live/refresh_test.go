package live_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

func ExampleZone_Refresh() {
	a := func(name, address string) types.ResourceRecordSet {
		return types.ResourceRecordSet{Name: &name, Type: "A", TTL: new(int64(60)), ResourceRecords: []types.ResourceRecord{{Value: &address}}}
	}
	server, err := route53test.NewServer()
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	zoneID, _ := server.CreateZone("example.com", a("www.example.com", "192.0.2.1"), a("api.example.com", "192.0.2.99"))
	zone, ctx := live.Open(server.Client(), zoneID), context.Background()

	// Since this state was saved, someone has edited api and deleted old.
	state := []types.ResourceRecordSet{a("WWW.Example.com", "192.0.2.1"), a("API.Example.com", "192.0.2.2"), a("old.example.com", "192.0.2.3")}
	if state, err = zone.Refresh(ctx, state); err != nil {
		fmt.Println(err)
		return
	}
	for _, set := range state {
		fmt.Println("refreshed:", *set.Name, *set.ResourceRecords[0].Value)
	}

	// Save what is held even if Sync fails.
	desired := []types.ResourceRecordSet{a("API.Example.com", "192.0.2.2")}
	result, err := zone.Sync(ctx, live.Owned(normalize.Keys(state)...), desired)
	state = result.Held(state, desired)
	fmt.Println("held:", normalize.Keys(state), err)
	// Output:
	// refreshed: WWW.Example.com 192.0.2.1
	// refreshed: api.example.com. 192.0.2.99
	// held: [api.example.com. A] <nil>
}

func resourceZone(t *testing.T, sets []zt.Set, opts ...live.Option) (*route53test.Server, *live.Zone) {
	t.Helper()
	server := route53test.Start(t)
	if err := server.CreateZoneWithID(zt.ID, zt.Name, sets...); err != nil {
		t.Fatal(err)
	}
	return server, live.Open(server.Client(), zt.ID, append(opts, live.Pace(live.Unlimited()))...)
}

// wantExactly compares text and order, which is what a provider's state is compared by.
func wantExactly(t *testing.T, got []zt.Set, want ...zt.Set) {
	t.Helper()
	if zt.Show(got...) != zt.Show(want...) {
		t.Errorf("got:\n%s\nwant:\n%s", zt.Show(got...), zt.Show(want...))
	}
}

func TestRefreshChoosesTheForm(t *testing.T) {
	alias, alias6 := zt.Alias("www", "A", zt.Balancer), zt.Alias("www", "AAAA", zt.Balancer)
	dualstack := zt.Alias("www", "AAAA", "dualstack."+zt.Balancer)
	noTTL := zt.With(zt.A("www", 1), func(s *zt.Set) { s.TTL = nil })
	noZone := zt.With(alias, func(s *zt.Set) { s.AliasTarget.HostedZoneId = nil })
	for _, c := range []struct {
		why          string
		held, listed zt.Set
		opt          changeset.Option
		drift        bool
	}{
		{why: "case, dot and value order", held: zt.A("WWW.Example.COM.", 2, 1), listed: zt.A("www", 1, 2)},
		{why: "an inferred alias zone", held: noZone, listed: alias},
		{why: "a kept dualstack", held: alias6, listed: dualstack},
		{why: "a default TTL", held: noTTL, listed: zt.A("www", 1), opt: changeset.DefaultTTL(60)},
		{why: "another value", held: zt.A("www", 1), listed: zt.A("www", 2), drift: true},
		{why: "another default TTL", held: noTTL, listed: zt.A("www", 1), opt: changeset.DefaultTTL(5), drift: true},
		{why: "a dualstack that may go", held: alias6, listed: dualstack, opt: changeset.Allow(changeset.DualstackRemoval), drift: true},
		{why: "an alias that could not be restored", held: zt.Alias("www", "A", "gone"), listed: alias, drift: true},
		{why: "the same, skipped", held: zt.Alias("www", "A", "gone"), listed: alias, opt: changeset.SkipInvalid(), drift: true},
		{why: "an import", held: zt.Set{Name: new("WWW.example.com"), Type: "a"}, listed: alias, drift: true},
	} {
		t.Run(c.why, func(t *testing.T) {
			_, zone := resourceZone(t, []zt.Set{c.listed, zt.Plain("www", "TXT", `"another owner's"`)}, live.PlanWith(c.opt))
			got, err := zone.Refresh(t.Context(), []zt.Set{zt.A("gone", 1), c.held})
			if err != nil {
				t.Fatal(err)
			}
			if c.drift {
				wantExactly(t, got, c.listed)
			} else {
				wantExactly(t, got, c.held)
			}
		})
	}
}

func TestRefreshTellsGoneFromFailed(t *testing.T) {
	held := []zt.Set{zt.A("www", 1)}
	server, zone := resourceZone(t, held)
	if got, err := live.Open(server.Client(), "ZGONE").Refresh(t.Context(), held); got != nil || err != nil {
		t.Errorf("in a zone that is gone: %v, %v; want nothing", got, err)
	}
	if _, err := zone.Refresh(t.Context(), []zt.Set{{}}); err == nil {
		t.Error("a set with no name counts as gone")
	}
	_, err := zone.Refresh(t.Context(), held, changeset.Manage(nil))
	if p, ok := errors.AsType[*changeset.Problem](err); !ok || p.Rule != rule.Option {
		t.Errorf("with a bad option: %v", err)
	}
	server.Inject(func(route53test.Request) route53test.Fault { return route53test.AccessDenied })
	if _, err := zone.Refresh(t.Context(), held); err == nil {
		t.Error("a set that cannot be read counts as gone")
	}
}

func TestZonePreviewReadsItsScope(t *testing.T) {
	_, zone := resourceZone(t, []zt.Set{zt.A("www", 1), zt.A("old", 1), zt.A("theirs", 1)})
	scope := live.Owned(zt.Key(zt.A("www")), zt.Key(zt.A("old")))
	preview, err := zone.Preview(t.Context(), scope, []changeset.Draft{{Set: zt.A("www"), UnknownValues: 1}, {Set: zt.A("new", 1)}})
	if err != nil {
		t.Fatal(err)
	}
	var got []changeset.Effect
	for _, o := range preview.Outcomes() {
		got = append(got, o.Effect)
	}
	if want := []changeset.Effect{changeset.Create, changeset.Delete, changeset.Keep | changeset.Update}; !slices.Equal(got, want) {
		t.Errorf("new, old, www: got %v, want %v", got, want)
	}

	for want, set := range map[normalize.Rule]zt.Set{rule.NotOwned: zt.A("theirs", 1), rule.NameEmptyLabel: zt.A("a..b", 1)} {
		_, err := zone.Preview(t.Context(), scope, []changeset.Draft{{Set: set}})
		if p, ok := errors.AsType[*changeset.Problem](err); !ok || p.Rule != want {
			t.Errorf("%s: got %v, want %s", *set.Name, err, want)
		}
	}
	if _, err := zone.Preview(t.Context(), live.Scope{}, nil); err == nil {
		t.Error("the zero scope is accepted")
	}
}

func TestHeldIsWhatTheZoneHoldsAfterEachBatch(t *testing.T) {
	before := []zt.Set{zt.A("same", 1), zt.A("edited", 1), zt.A("removed", 1), zt.A("swapped", 1)}
	desired := []zt.Set{zt.A("SAME", 1), zt.A("Edited", 2), zt.A("Added", 1, 2), zt.CNAME("swapped", "same")}
	for allowed, err := int32(0), errors.New("not run"); err != nil; allowed++ {
		if allowed > 4 {
			t.Fatal(err)
		}
		server, zone := resourceZone(t, append(zt.Apex(), before...))
		var sent atomic.Int32
		server.Inject(func(r route53test.Request) route53test.Fault {
			if r.Operation == route53test.OpChangeResourceRecordSets && sent.Add(1) > allowed {
				return route53test.AccessDenied
			}
			return route53test.NoFault
		})
		var result *live.Result
		result, err = zone.Sync(t.Context(), live.Owned(normalize.Keys(before)...), desired, changeset.Limit(changeset.Limits{Elements: 2}))
		held := result.Held(before, desired)
		if diff := zt.Differences(append(zt.Apex(), held...), server.Sets(zt.ID)); len(diff) > 0 {
			t.Errorf("after %d batches:\n%s", allowed, strings.Join(diff, "\n"))
		}
		if err == nil {
			wantExactly(t, held, desired...)
		}
	}
}

func TestHeldClaimsOnlyWhatMayBeItsOwn(t *testing.T) {
	edited, removed, lost, added := zt.A("edited", 1), zt.A("removed", 1), zt.A("lost", 1), zt.A("added", 1)
	valid, invalid := zt.A("skipped", 1), zt.Plain("skipped", "A", "no address")
	before := []zt.Set{edited, removed, lost, valid}
	desired := []zt.Set{zt.A("edited", 2), lost, added, invalid, zt.A("theirs", 1)}
	plan, err := changeset.Diff(changeset.Zone{Name: zt.Name}, []zt.Set{edited, removed, valid, zt.A("theirs", 1)}, desired,
		changeset.Own(normalize.Keys(before)...), changeset.SkipInvalid())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		why    string
		result *live.Result
		want   []zt.Set
	}{
		{"no plan was made", &live.Result{}, before},
		{"not applied", &live.Result{Plan: plan, Batches: []live.Status{live.NotApplied}}, []zt.Set{edited, removed, valid}},
		{"unknown", &live.Result{Plan: plan, Batches: []live.Status{live.Unknown}}, []zt.Set{lost, added, edited, removed, valid}},
		{"applied", &live.Result{Plan: plan, Batches: []live.Status{live.Applied}}, []zt.Set{desired[0], lost, added, valid}},
	} {
		t.Run(c.why, func(t *testing.T) { wantExactly(t, c.result.Held(before, desired), c.want...) })
	}
}

func TestHeldLeavesOutWhatIsNotOurs(t *testing.T) {
	f, mine := serve(t), listOf(zt.A("www", 1))
	f.atChange(1, route53test.InternalError, func() { f.put(zt.A("www", 99)) })
	res, err := f.open().Sync(t.Context(), live.Owned(), mine)
	f.problem(err, rule.NotOwned)
	wantExactly(t, res.Held(nil, mine))

	listed, servers := f.Sets(zt.ID)[:1], listOf(zt.Plain("@", "NS", "ns9.example.net."))
	res = f.succeeds(f.open().Sync(t.Context(), live.Owned(keysOf(listed...)...), servers))
	wantExactly(t, res.Held(listed, servers), listed...)
}

func TestRefreshTellsTheTruthUnderAnyOption(t *testing.T) {
	f := serve(t, zt.A("www", 2))
	held := listOf(zt.Plain("@", "NS", "ns9.example.net."), zt.A("www", 1))
	for _, opt := range []changeset.Option{{}, changeset.Ignore("www"), changeset.Own(), changeset.SkipInvalid()} {
		got, err := f.open(live.PlanWith(opt)).Refresh(t.Context(), held)
		f.ok(err)
		wantExactly(t, got, f.Sets(zt.ID)[0], zt.A("www", 2))
	}
	for _, name := range []string{"www.", "www.example.net."} {
		_, err := f.open().Refresh(t.Context(), listOf(zt.A(name, 2)))
		f.problem(err, rule.NameInZone)
	}
}

func TestResolveHasThePreviewsScope(t *testing.T) {
	theirs, old := zt.Plain("www", "TXT", `"theirs"`), zt.A("old", 1)
	f, ctx := serve(t, zt.A("www", 1), theirs, old, zt.A("other", 1)), t.Context()
	zone, noTTL := f.open(live.PlanWith(changeset.DefaultTTL(5))), zt.With(zt.A("www", 2), func(s *zt.Set) { s.TTL = nil })
	drafts := []changeset.Draft{{Set: noTTL, Unknown: changeset.FieldValues}}
	preview, err := zone.Preview(ctx, live.Owned(keysOf(zt.A("www"), old)...), drafts, changeset.DefaultTTL(60))
	f.ok(err)

	some, err := zone.ReadNames(ctx, zt.Full("www"))
	f.ok(err)
	_, err = some.Resolve(ctx, preview, listOf(noTTL))
	f.mentions(err, "old.example.com.", "not among those that were read")

	all, err := zone.Read(ctx)
	f.ok(err)
	plan, err := all.Resolve(ctx, preview, listOf(noTTL))
	f.ok(err)
	f.succeeds(zone.Apply(ctx, plan))
	f.holds(zt.A("www", 2), theirs, zt.A("other", 1))

	// A preview that no handle made gets the handle's options.
	noTTL.Name = new(zt.Full("new"))
	preview, err = changeset.NewPreview(changeset.DraftZone{UnknownName: true, UnknownID: true}, nil, []changeset.Draft{{Set: noTTL, Unknown: changeset.FieldTTL}}, changeset.Own())
	f.ok(err)
	plan, err = all.Resolve(ctx, preview, listOf(noTTL))
	if f.ok(err); len(plan.Steps()) != 1 || *plan.Steps()[0].After.TTL != 5 {
		t.Error(plan)
	}
}
