package live_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// review returns the saved plans of example.com and example.org.
func (f fixture) review(desired setsByID) changeset.ZonePlans {
	return f.savedPlans(f.directory().Plan(f.t.Context(), desiredZones(desired, zt.ID, otherID)))
}

func (f fixture) changeIn(zoneID string, changes []types.Change) {
	f.t.Helper()
	f.ok(f.Change(zoneID, types.ChangeBatch{Changes: changes}))
}

func TestSavedPlansAreHeldToTheirReviewAcrossZones(t *testing.T) {
	kept, old, theirs := zt.A("kept", 1), zt.A("old", 1), zt.A("x.example.org.", 1)
	toKept, toOld := zt.CNAME("k.example.org.", zt.Full("kept")), zt.CNAME("w.example.org.", zt.Full("old"))
	toTheirs, wildcard := zt.Plain("m", "MX", "1 x.example.org."), zt.A("*", 1)
	hop, toHop := zt.CNAME("z", "x.example.org."), zt.CNAME("c", zt.Full("z"))
	for why, c := range map[string]struct {
		current, desired setsByID
		edit             []types.Change // in example.org, after the review
		dangling         zt.Set
	}{
		"a zone that changes points at a removed name": {
			setsByID{zt.ID: {kept, old}}, setsByID{zt.ID: {kept}, otherID: {theirs}}, zt.Creates(toOld), toOld,
		},
		"a zone that does not change does": {
			setsByID{zt.ID: {kept, old}, otherID: {toKept}}, setsByID{zt.ID: {kept}, otherID: {toKept}}, zt.Creates(toOld), toOld,
		},
		"a new name ends a wildcard for a target": {
			setsByID{zt.ID: {wildcard}}, setsByID{zt.ID: {wildcard, zt.A("a.old", 1)}, otherID: {theirs}}, zt.Creates(toOld), toOld,
		},
		"the end of a new CNAME's chain is gone": {
			setsByID{zt.ID: padded(hop), otherID: {theirs}}, setsByID{zt.ID: padded(hop, toHop), otherID: {theirs}}, zt.Deletes(theirs), toHop,
		},
		"the host of a new MX is gone": {
			setsByID{otherID: {theirs}}, setsByID{zt.ID: {toTheirs}, otherID: {theirs}}, zt.Deletes(theirs), toTheirs,
		},
	} {
		t.Run(why, func(t *testing.T) {
			f := serveAccount(t, c.current)
			plans := f.review(c.desired)
			f.ok(errOf(f.directory().Check(t.Context(), plans)))
			f.changeIn(otherID, c.edit)

			zones := f.directory(live.SkipRecheck())
			f.stale(errOf(zones.Check(t.Context(), plans)), c.dangling)
			f.stale(errOf(zones.Apply(t.Context(), plans)), c.dangling)
			f.made(opChange, 0)
		})
	}
}

func TestSavedSplitIsStaleIfItWouldNowLoseARecordSet(t *testing.T) {
	app, db, servers := zt.A("app.dev", 2), zt.A("db.dev", 3), zt.Plain("dev", "NS", "ns.example.net.")
	for why, c := range map[string]struct {
		zoneID string
		edit   []types.Change
		stale  zt.Set
	}{
		"the child has lost it":            {childID, zt.Deletes(app), app},
		"the parent has gained it":         {zt.ID, zt.Creates(db), db},
		"the child has other name servers": {childID, zt.Upserts(servers), servers},
	} {
		t.Run(why, func(t *testing.T) {
			f, _, after := split(t)
			f.changeIn(childID, zt.Creates(app))
			plans := f.savedPlans(f.directory().Plan(t.Context(), desiredZones(after, zt.ID)))
			f.ok(errOf(f.directory().Check(t.Context(), plans)))
			f.changeIn(c.zoneID, c.edit)
			f.stale(errOf(f.directory().Apply(t.Context(), plans)), c.stale)
			f.made(opChange, 0)
		})
	}
}

func TestReviewedWarningAcrossZonesStopsNothing(t *testing.T) {
	kept, toOld := zt.A("kept", 1), zt.CNAME("w.example.org.", zt.Full("old"))
	f := serveAccount(t, setsByID{zt.ID: {kept, zt.A("old", 1)}, otherID: {toOld}})
	desired := setsByID{zt.ID: {kept}, otherID: {toOld}}
	f.ok(errOf(f.directory().Apply(t.Context(), f.review(desired))))
	f.accountHolds(desired)
}

func TestPlansResumeAfterGivingATargetThatWasMissing(t *testing.T) {
	toOld, theirs := zt.CNAME("w.example.org.", zt.Full("old")), zt.A("x.example.org.", 1)
	f := serveAccount(t, setsByID{zt.ID: {zt.A("kept", 1), zt.CNAME("old", *theirs.Name)}, otherID: {toOld}})
	desired := setsByID{zt.ID: {zt.A("kept", 1)}, otherID: {toOld, theirs}}
	plans := f.review(desired)
	f.changeIn(otherID, zt.Creates(theirs))
	f.ok(errOf(f.directory().Apply(t.Context(), plans)))
	f.accountHolds(desired)
}

func TestUndoWarnsOfATargetInAnotherZone(t *testing.T) {
	f, toNew := serveAccount(t, nil), zt.CNAME("w.example.org.", zt.Full("new"))
	zones := f.directory()
	results, err := zones.Apply(t.Context(), f.review(setsByID{zt.ID: {zt.A("new", 1)}, otherID: {zt.A("x.example.org.", 1)}}))
	f.ok(err)
	undo, err := results.Undo()
	f.ok(err)
	f.changeIn(otherID, zt.Creates(toNew))

	results, err = zones.Apply(t.Context(), undo)
	f.ok(err)
	f.accountHolds(setsByID{otherID: {toNew}})
	if warnings := results[0].Result.Plan.Warnings(); len(warnings) != 1 || warnings[0].Key != zt.Key(toNew) {
		t.Errorf("the warnings are %v", warnings)
	}
}

func TestSavedPlanNeedsTheZonesThatItWasPlannedWith(t *testing.T) {
	theirs := zt.A("x.example.org.", 1)
	f := serveAccount(t, setsByID{otherID: {theirs}})
	plans := f.review(setsByID{zt.ID: {zt.CNAME("www", *theirs.Name)}, otherID: {theirs}})
	f.Inject(func(r route53test.Request) route53test.Fault {
		if r.ZoneID == otherID {
			return route53test.AccessDenied
		}
		return route53test.NoFault
	})
	f.mentions(errOf(f.directory().Apply(t.Context(), plans)), "example.org.", "cannot be read")
	f.made(opChange, 0)
	f.ok(errOf(f.directory(live.SkipAliasScan()).Apply(t.Context(), plans)))
}

func TestCheckAcrossZonesListsEachAtMostOnce(t *testing.T) {
	toOld := zt.CNAME("w.example.org.", zt.Full("old"))
	for why, c := range map[string]struct {
		desired []zt.Set
		lists   int
	}{
		"a new value":             {padded(zt.A("old", 2), zt.A("more", 1)), 1},
		"a new name":              {padded(zt.A("old", 1), zt.A("more", 1), zt.A("new", 1)), 3},
		"a CNAME within the zone": {padded(zt.A("old", 1), zt.A("more", 1), zt.CNAME("new", zt.Full("old"))), 3},
		"a CNAME to someone else": {padded(zt.A("old", 1), zt.A("more", 1), zt.CNAME("new", "example.net.")), 3},
		"a removal":               {padded(zt.A("old", 1)), paddedListing + 1},
	} {
		t.Run(why, func(t *testing.T) {
			f := serveAccount(t, setsByID{zt.ID: padded(zt.A("old", 1), zt.A("more", 1)), otherID: {toOld}})
			zones := f.directory()
			f.ok(errOf(zones.Open(zt.ID).Read(t.Context())))
			plans := f.review(setsByID{zt.ID: c.desired, otherID: {toOld}})
			had := f.count(opList)
			f.ok(errOf(zones.Apply(t.Context(), plans)))
			f.madeAtMost(opList, had+c.lists)
		})
	}
}
