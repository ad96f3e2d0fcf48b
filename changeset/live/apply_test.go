package live_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestStalePlans(t *testing.T) {
	a1, a2, a3, b := zt.A("a", 1), zt.A("a", 2), zt.A("a", 3), zt.A("b", 1)
	txt := zt.Plain("b", "TXT", `"x"`)
	for name, c := range map[string]struct {
		desired     []zt.Set
		option      changeset.Option
		put, remove []zt.Set
		changes     int
	}{
		"edited key":      {desired: listOf(a2), put: listOf(a3), changes: 1},
		"removed key":     {desired: listOf(a2), remove: listOf(a1), changes: 1},
		"created key":     {desired: listOf(a1, b), put: listOf(zt.A("b", 2)), changes: 1},
		"new sibling":     {desired: listOf(a1, zt.CNAME("b", "example.net.")), put: listOf(txt), changes: 1},
		"vanished target": {desired: listOf(a1, zt.Alias("b", "A", "a")), remove: listOf(a1), changes: 1},
		"an UPSERT":       {desired: listOf(a2), option: changeset.PreferUpsert(), put: listOf(a3)},
	} {
		t.Run(name, func(t *testing.T) {
			f := serve(t, a1)
			plan := f.plan(c.desired, c.option)
			for _, set := range c.put {
				f.put(set)
			}
			for _, set := range c.remove {
				f.remove(set)
			}
			edited := withoutApex(f.Sets(zt.ID))
			res, err := f.open().Apply(t.Context(), plan)
			f.stale(err, slices.Concat(c.put, c.remove)...)
			f.statuses(res, live.NotApplied)
			f.holds(edited...)
			f.made(opChange, c.changes)
		})
	}
}

func TestStaleErrorIsShort(t *testing.T) {
	text := (&live.StaleError{Keys: keysOf(zt.Hosts("h%d", 25, 1)...)}).Error()
	if !strings.Contains(text, "h0.example.com.") || !strings.HasSuffix(text, "and 15 more") {
		t.Error(text)
	}
}

func TestUpsertIsCheckedAfterPacing(t *testing.T) {
	f := serve(t, zt.A("a", 1))
	zone := f.open(live.Pace(limiterFunc(func(changes int) {
		if changes > 0 {
			f.put(zt.A("a", 3))
		}
	})))
	_, err := zone.Apply(t.Context(), f.plan(listOf(zt.A("a", 2)), changeset.PreferUpsert()))
	f.stale(err, zt.A("a", 3))
	f.holds(zt.A("a", 3))
}

func TestUpsertIsCheckedBeforeRetry(t *testing.T) {
	f := serve(t, zt.A("a", 1))
	f.atChange(1, route53test.Throttling, func() { f.put(zt.A("a", 3)) })
	res, err := f.open().Apply(t.Context(), f.plan(listOf(zt.A("a", 2)), changeset.PreferUpsert()))
	f.stale(err, zt.A("a", 3))
	f.statuses(res, live.NotApplied)
	f.holds(zt.A("a", 3))
}

func TestUpsertsDoNotListZoneForEachBatch(t *testing.T) {
	f := serve(t, zt.Hosts("h%04d", 3000, 1)...)
	desired := zt.Hosts("h%04d", 3000, 2)
	plan := f.plan(desired, changeset.PreferUpsert())
	f.succeeds(f.open().Apply(t.Context(), plan))
	f.holds(desired...)
	if n := f.count(opList); n > 2*plan.Len() {
		t.Errorf("%d pages for %d batches", n, plan.Len())
	}
}

func TestRejectionIsNotStale(t *testing.T) {
	f := serve(t)
	f.ok(f.Protect(zt.ID, zt.Full("h1"), types.RRTypeA, "ask first"))
	res, err := f.open().Apply(t.Context(), f.plan(zt.Hosts("h%d", 3, 1), oneEach))
	_, stale := errors.AsType[*live.StaleError](err)
	if _, invalid := errors.AsType[*types.InvalidChangeBatch](err); stale || !invalid || !strings.Contains(err.Error(), "ask first") {
		t.Fatal(err)
	}
	f.statuses(res, live.Applied, live.NotApplied, live.NotApplied)
	f.undo(res)
	f.holds()
}

func TestSetChangedBackIsNoFailure(t *testing.T) {
	f := serve(t)
	f.atChange(1, route53test.NoFault, func() { f.put(zt.A("a", 9)) })
	changeBack := sync.OnceFunc(func() { f.remove(zt.A("a", 9)) })
	zone := f.open(live.Pace(limiterFunc(func(changes int) {
		if changes == 0 {
			changeBack()
		}
	})))
	f.succeeds(zone.Apply(t.Context(), f.plan(listOf(zt.A("a", 1)))))
	f.holds(zt.A("a", 1))
}

func TestDeleteFollowsListedForm(t *testing.T) {
	f := serve(t, zt.A("keep", 1), zt.Plain("a", "AAAA", "2001:db8::1"))
	plan := f.plan(listOf(zt.A("keep", 1)))
	f.put(zt.Plain("a", "AAAA", "2001:db8:0:0:0:0:0:1"))
	f.succeeds(f.open().Apply(t.Context(), plan))
	f.holds(zt.A("keep", 1))
}

func TestPlanForAnotherZone(t *testing.T) {
	child := zt.A("www.sub", 1)
	for name, zone := range map[string]changeset.Zone{
		"by ID":   {Name: zt.Name, ID: "ZOTHER"},
		"by name": {Name: zt.Full("sub")},
	} {
		t.Run(name, func(t *testing.T) {
			f := serve(t)
			plan, err := changeset.Diff(zone, nil, listOf(child))
			f.ok(err)
			if _, err := f.open().Apply(t.Context(), plan); err == nil {
				t.Error("no error")
			}
			f.holds()
		})
	}
}

func TestPlanWithNoZoneID(t *testing.T) {
	f := serve(t)
	plan, err := changeset.Diff(changeset.Zone{Name: "Example.COM"}, nil, listOf(zt.A("a", 1)))
	f.ok(err)
	f.only(route53test.AccessDenied)
	res, _ := f.open().Apply(t.Context(), plan)
	f.statuses(res, live.Unknown)
	f.Inject(nil)
	f.succeeds(f.open().Apply(t.Context(), plan))
	f.holds(zt.A("a", 1))
}

func TestEmptyPlanMakesNoRequest(t *testing.T) {
	f := serve(t)
	f.undo(f.succeeds(f.open(live.WaitInSync(time.Minute)).Apply(t.Context(), nil)))
	if r := f.Requests(); len(r) > 0 {
		t.Error(r)
	}
}

func TestCancelFinishesBatchThenResumes(t *testing.T) {
	f := serve(t)
	desired := zt.Hosts("h%d", 4, 1)
	plan := f.plan(desired, oneEach)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.atChange(2, route53test.NoFault, cancel)
	res, err := f.open().Apply(ctx, plan)
	f.is(err, context.Canceled)
	f.statuses(res, live.Applied, live.Applied, live.NotApplied, live.NotApplied)

	var reports [][2]int
	f.succeeds(f.open(live.Progress(func(done, total int) { reports = append(reports, [2]int{done, total}) })).Apply(t.Context(), plan))
	if want := [][2]int{{1, 4}, {2, 4}, {3, 4}, {4, 4}}; !slices.Equal(reports, want) {
		t.Errorf("progress %v, want %v", reports, want)
	}
	f.holds(desired...)
}

func TestCancelWithHungServer(t *testing.T) {
	f := serve(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reached := f.hang(opChange)
	go func() { <-reached; cancel() }()
	res, err := f.open(live.Grace(0)).Change(ctx, zt.Hosts("h%d", 2, 1), nil, oneEach)
	f.is(err, context.Canceled)
	f.statuses(res, live.Unknown, live.NotApplied)
}

func TestWaitsOnceForLastBatch(t *testing.T) {
	f := serve(t)
	res := f.succeeds(f.open(live.WaitInSync(time.Minute)).Apply(t.Context(), f.plan(zt.Hosts("h%d", 3, 1), oneEach)))
	if !res.InSync || !strings.HasSuffix(res.ChangeID, "3") {
		t.Errorf("%+v", res)
	}
	f.made(route53test.OpGetChange, 2) // PENDING, then INSYNC
}

func TestFailedWaitLeavesBatchesApplied(t *testing.T) {
	f := serve(t)
	f.only(route53test.AccessDenied, opList, opChange)
	res, err := f.open(live.WaitInSync(time.Minute)).Apply(t.Context(), f.plan(listOf(zt.A("a", 1))))
	if err == nil || res.InSync {
		t.Errorf("%+v, %v", res, err)
	}
	f.statuses(res, live.Applied)
}

func TestEveryRequestIsPaced(t *testing.T) {
	f := serve(t, zt.A("a", 1))
	var mu sync.Mutex
	var waits []int
	zone := f.open(live.WaitInSync(time.Minute), live.Pace(limiterFunc(func(changes int) {
		mu.Lock()
		defer mu.Unlock()
		waits = append(waits, changes)
	})))
	f.succeeds(zone.Change(t.Context(), listOf(zt.A("a", 2), zt.A("b", 1)), nil, changeset.PreferUpsert()))
	f.ok(zone.SetTags(t.Context(), map[string]string{"k": "v"}))
	if len(waits) != len(f.Requests()) {
		t.Errorf("%d waits for %d requests", len(waits), len(f.Requests()))
	}
	if changes := slices.DeleteFunc(waits, func(n int) bool { return n == 0 }); !slices.Equal(changes, []int{4}) {
		t.Errorf("waited for %v changes, want 2 for each UPSERT", changes)
	}
}

func TestLimiterGivesUpOnDeadlineItWouldMiss(t *testing.T) {
	limiter := live.NewLimiter()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	if err := limiter.Wait(ctx, 2000); err != nil {
		t.Fatalf("the first burst: %v", err)
	}
	if err := limiter.Wait(ctx, 1500); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the second burst: %v", err)
	}
}
