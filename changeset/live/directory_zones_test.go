package live_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// The zones besides example.com.
const (
	childID = "ZCHILD" // dev.example.com
	otherID = "ZOTHER" // example.org
)

type setsByID = map[string][]zt.Set

func serveAccount(t *testing.T, current setsByID) fixture {
	f := serve(t, current[zt.ID]...)
	f.ok(f.CreateZoneWithID(childID, zt.Full("dev"), current[childID]...))
	f.ok(f.CreateZoneWithID(otherID, "example.org", current[otherID]...))
	f.SetLatency(time.Millisecond)
	return f
}

func (f fixture) directory(opts ...live.Option) live.Directory {
	f.t.Helper()
	zones, err := live.ListZones(f.t.Context(), f.Client(), unpaced(opts)...)
	f.ok(err)
	return zones
}

// delegation returns the NS record set that delegates to the child.
func (f fixture) delegation() zt.Set {
	sets := f.Sets(childID)
	return sets[slices.IndexFunc(sets, func(s zt.Set) bool { return s.Type == "NS" })]
}

// accountHolds checks every zone, but for its own SOA and NS.
func (f fixture) accountHolds(want setsByID) {
	f.t.Helper()
	for _, id := range []string{zt.ID, childID, otherID} {
		sets := f.Sets(id)
		apex := *sets[0].Name
		sets = slices.DeleteFunc(sets, func(s zt.Set) bool { return *s.Name == apex && (s.Type == "NS" || s.Type == "SOA") })
		if diff := zt.Differences(sets, want[id]); len(diff) > 0 {
			f.t.Errorf("zone %s differs at %v", id, diff)
		}
	}
}

func desiredZones(desired setsByID, ids ...string) []live.DesiredZone {
	var zones []live.DesiredZone
	for _, id := range ids {
		zones = append(zones, live.DesiredZone{ID: id, Sets: func() ([]zt.Set, error) { return desired[id], nil }})
	}
	return zones
}

// writesAndWaits lists the zones that were changed, and the waits between them.
func (f fixture) writesAndWaits() string {
	var events []string
	for _, r := range f.Requests() {
		switch r.Operation { //nolint:exhaustive // Reads do not matter here.
		case opChange:
			events = append(events, r.ZoneID)
		case route53test.OpGetChange:
			events = append(events, "wait")
		}
	}
	return strings.Join(slices.Compact(events), " ")
}

func (f fixture) denyChangesIn(zoneID string) {
	f.Inject(func(r route53test.Request) route53test.Fault {
		if r.Operation == opChange && r.ZoneID == zoneID {
			return route53test.AccessDenied
		}
		return route53test.NoFault
	})
}

func (f fixture) savedPlans(plans changeset.ZonePlans) (loaded changeset.ZonePlans) {
	data, err := json.Marshal(plans)
	f.ok(errors.Join(err, json.Unmarshal(data, &loaded)))
	return loaded
}

// split returns an account before and after dev.example.com is split off.
func split(t *testing.T) (f fixture, before, after setsByID) {
	before = setsByID{zt.ID: {zt.A("www", 1), zt.A("app.dev", 2)}}
	f = serveAccount(t, before)
	return f, before, setsByID{zt.ID: {zt.A("www", 1), f.delegation()}, childID: {zt.A("app.dev", 2)}}
}

func TestSplitIsSentInStagesAndUndoneInReverse(t *testing.T) {
	f, before, after := split(t)
	var progress []string
	zones := f.directory(live.Progress(func(done, total int) { progress = append(progress, fmt.Sprint(done, "/", total)) }))
	results, err := zones.Apply(t.Context(), f.savedPlans(zones.Plan(t.Context(), desiredZones(after, zt.ID, childID))))
	f.ok(err)
	f.accountHolds(after)
	if got := strings.Join(progress, " "); got != "1/2 2/2" {
		t.Errorf("the progress is %s", got)
	}

	undo, err := results.Undo()
	f.ok(err)
	// Resolvers have cached the delegation, so the child keeps its record sets until a second call.
	results, err = live.NewDirectory().Connect(f.Client()).Apply(t.Context(), f.savedPlans(undo))
	f.is(err, live.ErrHeldBack)
	f.accountHolds(setsByID{zt.ID: before[zt.ID], childID: after[childID]})
	for _, r := range results {
		if isChild := r.Zone.ID == childID; (r.Wait.Seconds() == float64(*f.delegation().TTL)) != isChild {
			t.Errorf("zone %s waits for %v", r.Zone.ID, r.Wait)
		}
	}
	_, err = live.NewDirectory().Connect(f.Client()).Apply(t.Context(), f.savedPlans(undo))
	f.ok(err)
	f.accountHolds(before)
	if got, want := f.writesAndWaits(), childID+" wait "+zt.ID+" wait "+zt.ID+" wait "+childID; got != want {
		t.Errorf("the requests are %q, want %q", got, want)
	}
}

func TestResumedPlansWaitForTheStageBefore(t *testing.T) {
	f, before, after := split(t)
	plans := f.savedPlans(f.directory().Plan(t.Context(), desiredZones(after, zt.ID, childID)))
	zones := f.directory()
	f.only(route53test.AccessDenied, opList, opChange)
	for range 2 {
		f.is(errOf(zones.Apply(t.Context(), plans)), live.ErrNotInSync)
		f.accountHolds(setsByID{zt.ID: before[zt.ID], childID: after[childID]})
	}
	f.Inject(nil)
	f.ok(errOf(zones.Apply(t.Context(), plans)))
	f.accountHolds(after)

	writes := f.count(opChange)
	f.ok(errOf(zones.Apply(t.Context(), plans)))
	f.made(opChange, writes)
}

func TestUndoOfASplitHoldsBackNoPrivateZone(t *testing.T) {
	f, _, after := split(t)
	private := changeset.Zone{ID: "ZPRIVATE", Name: zt.Full("dev"), Private: true}
	f.ok(f.CreateZoneWithID(private.ID, private.Name))
	f.ok(f.MakePrivate(private.ID))
	after[private.ID] = listOf(zt.A("db.dev", 1))
	zones := f.directory()
	results, err := zones.Apply(t.Context(), zones.Plan(t.Context(), desiredZones(after, zt.ID, childID, private.ID)))
	f.ok(err)
	undo, err := results.Undo()
	f.ok(err)
	results, err = zones.Apply(t.Context(), undo)
	f.is(err, live.ErrHeldBack)
	f.ok(results[2].Err)
}

func TestFailureHoldsBackLaterStages(t *testing.T) {
	f, before, after := split(t)
	after[otherID] = listOf(zt.A("www.example.org.", 1))
	zones := f.directory()
	f.denyChangesIn(childID)
	results, err := zones.Apply(t.Context(), zones.Plan(t.Context(), desiredZones(after, zt.ID, childID, otherID)))
	f.mentions(err, "dev.example.com. (ZCHILD)", "AccessDenied")
	f.is(results[0].Err, live.ErrHeldBack)
	f.statuses(results[0].Result, live.NotApplied)
	f.ok(results[2].Err)
	before[otherID] = after[otherID]
	f.accountHolds(before)
}

func TestOneStaleSavedPlanStopsEveryWrite(t *testing.T) {
	f := serveAccount(t, setsByID{zt.ID: {zt.A("www", 1)}})
	zones := f.directory()
	desired := setsByID{zt.ID: {zt.A("www", 2)}, otherID: {zt.A("www.example.org.", 1)}}
	plans := f.savedPlans(zones.Plan(t.Context(), desiredZones(desired, otherID, zt.ID)))
	f.put(zt.A("www", 3))
	checked, _ := zones.Check(t.Context(), plans)
	f.ok(checked[0].Err)
	f.stale(checked[1].Err, zt.A("www", 1))
	results, _ := zones.Apply(t.Context(), plans)
	f.is(results[0].Err, live.ErrHeldBack)
	f.made(opChange, 0)
}

func TestZoneWithNoPlanIsReportedAndNotReliedOn(t *testing.T) {
	f, before, after := split(t)
	unreadable := errors.New("no such file")
	desired := desiredZones(after, zt.ID, childID, "ZTYPO", zt.ID)
	desired[1].Sets = func() ([]zt.Set, error) { return nil, unreadable }
	zones := f.directory()
	plans := zones.Plan(t.Context(), desired)
	f.mentions(plans[2].Err, "ZTYPO")
	f.mentions(plans[3].Err, "twice")
	_, err := zones.Apply(t.Context(), plans)
	f.is(err, unreadable)
	f.accountHolds(before)
}

// The zones are too large to be kept from the first read, and are read again to be ordered.
func TestLargeZonesAreStillPlannedTogether(t *testing.T) {
	f := serve(t, zt.Hosts("h%d", 20001, 1)...)
	f.ok(f.CreateZoneWithID(childID, zt.Full("dev")))
	desired := setsByID{zt.ID: append(zt.Hosts("h%d", 20001, 1), f.delegation()), childID: {zt.A("app.dev", 1)}}
	plans := f.directory().Plan(t.Context(), desiredZones(desired, zt.ID, childID))
	if f.ok(plans[0].Err); plans.StageCount() != 2 {
		t.Errorf("%d stages", plans.StageCount())
	}
	f.made(opList, 2*67+1)
}

func TestReadGoesOnAfterAFailure(t *testing.T) {
	f := serveAccount(t, nil)
	zones := f.directory()
	f.Inject(func(r route53test.Request) route53test.Fault {
		if r.ZoneID == childID {
			return route53test.AccessDenied
		}
		return route53test.NoFault
	})
	visited := map[string]int{}
	err := zones.Read(t.Context(), func(z changeset.Zone, s *live.Snapshot) error {
		visited[z.ID] = len(s.Sets())
		return nil
	})
	if failed, ok := errors.AsType[*live.ZoneError](err); !ok || failed.Zone.ID != childID || visited[zt.ID] != 2 || visited[otherID] != 2 {
		t.Errorf("visited %v: %v", visited, err)
	}
}

// pass is one pass of a controller.
func (f fixture) pass(zones live.Directory, wanted ...zt.Set) (live.Results, error) {
	byZone, _, err := zones.Share(wanted)
	f.ok(err)
	return zones.Sync(f.t.Context(), live.WholeZone(), byZone, changeset.SkipInvalid())
}

func TestSyncCostsOneReadForEachZoneAndOneWriteForEachChange(t *testing.T) {
	f := serve(t)
	var wanted []zt.Set
	for i := range 200 {
		wanted = append(wanted, zt.A(fmt.Sprintf("www.z%d.example.org.", i), 1))
		f.ok(f.CreateZoneWithID(fmt.Sprint("Z", i), fmt.Sprintf("z%d.example.org", i), wanted[i]))
	}
	wanted[7] = zt.A("www.z7.example.org.", 2)
	_, err := f.pass(f.directory(), wanted...)
	if f.ok(err); len(f.Requests()) != 3+201+1 {
		t.Errorf("%d requests", len(f.Requests()))
	}
	f.made(opChange, 1)
}

func TestSyncNeverDeletesBecauseOfAnUnusableName(t *testing.T) {
	for name, meant := range map[string]string{"www": "www", "www..example.com": "www", "api.eu": "api.eu", "wwwexample.com": "www"} {
		kept := zt.A("kept", 1)
		f := serveAccount(t, setsByID{zt.ID: {zt.A(meant, 1), kept, zt.A("old", 1)}})
		results, err := f.pass(f.directory(), kept, withName(name, zt.A(meant, 2)), zt.A("www.example.net.", 1))
		f.ok(err)
		f.accountHolds(setsByID{zt.ID: {zt.A(meant, 1), kept}})
		if len(results[1].Result.Plan.Skipped()) == 0 {
			t.Errorf("%q is not reported", name)
		}
	}
}

func TestSyncLeavesAmbiguousZonesAlone(t *testing.T) {
	f, db := serve(t), zt.A("db.corp", 1)
	for _, id := range []string{"ZVPC1", "ZVPC2"} {
		f.ok(f.CreateZoneWithID(id, zt.Full("corp"), db))
		f.ok(f.MakePrivate(id))
	}
	zones := f.directory(live.PlanWith(changeset.Allow(changeset.EmptyDesired)))
	_, err := f.pass(zones, zt.A("www", 1), db)
	f.ok(err)
	f.holds(zt.A("www", 1))
	f.made(opChange, 1)

	_, err = zones.Sync(t.Context(), live.Owned(keysOf(db)...), setsByID{"ZVPC2": nil})
	if f.ok(err); len(f.Sets("ZVPC1")) != 3 || len(f.Sets("ZVPC2")) != 2 {
		t.Error("a zone that is named by its ID is not the one that was changed")
	}
}

func TestSyncOrdersRelatedZonesAndNoOthers(t *testing.T) {
	f, before, after := split(t)
	after[otherID] = listOf(zt.A("www.example.org.", 1))
	f.denyChangesIn(otherID)
	results, err := f.directory().Sync(t.Context(), live.WholeZone(), after)
	f.mentions(err, "example.org. (ZOTHER)")
	f.ok(errors.Join(results[0].Err, results[1].Err))
	after[otherID] = before[otherID]
	f.accountHolds(after)
}

func TestSyncDelegatesToNoChildThatLacksARejectedName(t *testing.T) {
	f, before, after := split(t)
	after[childID] = append(after[childID], zt.A("db.dev", 3))
	f.deny("app.dev")
	results, err := f.directory().Sync(t.Context(), live.WholeZone(), after, changeset.SkipInvalid())
	f.is(err, live.ErrHeldBack)
	f.ok(results[0].Err)
	before[childID] = listOf(zt.A("db.dev", 3))
	f.accountHolds(before)
}

func TestSyncPlansAgainAndKeepsWarningsAcrossZones(t *testing.T) {
	mx := zt.Plain("example.org.", "MX", "1 mx.example.com.")
	f := serveAccount(t, setsByID{zt.ID: {zt.A("mx", 1), zt.A("www", 1)}, otherID: {mx}})
	f.atChange(1, route53test.NoFault, func() { f.put(zt.A("www", 3)) })
	results, err := f.pass(f.directory(), mx, zt.A("www", 2))
	f.ok(err)
	f.accountHolds(setsByID{zt.ID: {zt.A("www", 2)}, otherID: {mx}})
	if warnings := results[1].Result.Plan.Warnings(); len(warnings) != 1 || warnings[0].Key != zt.Key(mx) {
		t.Errorf("the warnings are %v", warnings)
	}
}

func TestSyncKeepsAFoldedChildWhileItsDelegationIsCached(t *testing.T) {
	f, folded, separate := split(t)
	zones := f.directory()
	for pass, wanted := range []setsByID{separate, folded, folded} {
		results, err := zones.Sync(t.Context(), live.WholeZone(), wanted, changeset.SkipInvalid())
		if f.ok(err); (results[0].Wait > 0) != (pass > 0) {
			t.Errorf("after pass %d, the child's removals wait for %v", pass, results[0].Wait)
		}
	}
	f.accountHolds(setsByID{zt.ID: folded[zt.ID], childID: separate[childID]})
}

func TestUndoGivesTheChildsWaitEvenIfItFails(t *testing.T) {
	f, before, after := split(t)
	zones := f.directory()
	results, err := zones.Apply(t.Context(), zones.Plan(t.Context(), desiredZones(after, zt.ID, childID)))
	f.ok(err)
	undo, err := results.Undo()
	f.ok(err)

	f.only(route53test.AccessDenied, opList, opChange) // The wait for INSYNC fails.
	results, err = zones.Apply(t.Context(), undo)
	f.is(err, live.ErrNotInSync)
	f.accountHolds(setsByID{zt.ID: before[zt.ID], childID: after[childID]})
	for _, r := range results {
		if (r.Wait > 0) != (r.Zone.ID == childID) {
			t.Errorf("zone %s waits for %v", r.Zone.ID, r.Wait)
		}
	}
}
