package live_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

func TestUndoWithAnEditedBatchSendsNothing(t *testing.T) {
	target, pointer := zt.A("new", 1), zt.CNAME("www", "new")
	f := serve(t, zt.CNAME("www", "example.net."))
	plan := f.plan(listOf(target, pointer), twoEach)
	f.succeeds(f.open().Apply(t.Context(), plan))
	edited := zt.TTL(pointer, 30)
	f.put(edited)

	undo, err := plan.Inverse()
	f.ok(err)
	f.stale(errOf(f.open().Apply(t.Context(), undo)), pointer)
	f.holds(target, edited)
}

// withEachPointer runs a test for each type of record set that needs the host old, in a zone
// of one page and in one of several.
func withEachPointer(t *testing.T, test func(t *testing.T, rest []zt.Set, pointer zt.Set)) {
	host := zt.Full("old")
	for _, pointer := range listOf(zt.CNAME("c", "old"), zt.Plain("@", "MX", "10 "+host), zt.Plain("_s._tcp", "SRV", "1 1 1 "+host), zt.Plain("sub", "NS", host)) {
		for _, size := range []int{1, 700} {
			t.Run(fmt.Sprint(pointer.Type, " among ", size), func(t *testing.T) { test(t, zt.Hosts("h%d", size, 1), pointer) })
		}
	}
}

func TestSavedPlanIsHeldToItsWarnings(t *testing.T) {
	withEachPointer(t, func(t *testing.T, rest []zt.Set, pointer zt.Set) {
		old, wanted := zt.A("old", 1), append(slices.Clip(rest), pointer)
		f := serve(t, append(slices.Clip(rest), old)...)
		unwarned := f.saved(f.plan(rest))
		f.put(pointer)
		err := errOf(f.open().Apply(t.Context(), unwarned))
		f.stale(err, pointer)
		f.problem(err, rule.AnswerNoHost)
		f.holds(append(slices.Clip(wanted), old)...)

		f.succeeds(f.open().Apply(t.Context(), f.saved(f.plan(wanted))))
		f.holds(wanted...)
	})
}

func TestUndoReportsAMissingTargetAndGoesOn(t *testing.T) {
	withEachPointer(t, func(t *testing.T, rest []zt.Set, pointer zt.Set) {
		start := append(slices.Clip(rest), pointer)
		f := serve(t, start...)
		undo, err := f.succeeds(f.open().Patch(t.Context(), zt.Creates(zt.A("old", 1)))).Undo()
		f.ok(err)
		undo = f.saved(undo)
		for _, res := range []*live.Result{f.succeeds(f.open().Check(t.Context(), undo)), f.succeeds(f.open().Apply(t.Context(), undo))} {
			if w := res.Plan.Warnings(); len(w) != 1 || w[0].Rule != rule.AnswerNoHost || w[0].Key != zt.Key(pointer) {
				t.Errorf("the warnings are %v", w)
			}
		}
		f.holds(start...)
	})
}

func TestPlanWithNoIDNeedsTheZonesVisibility(t *testing.T) {
	f := serve(t)
	f.ok(f.MakePrivate(zt.ID))
	f.only(route53test.AccessDenied, opList, opChange)
	planFor := func(z changeset.Zone) *changeset.Plan {
		plan, err := changeset.Diff(z, nil, listOf(www))
		f.ok(err)
		return f.saved(plan)
	}
	f.mentions(errOf(f.open().Apply(t.Context(), planFor(changeset.Zone{Name: zt.Name}))), "public or private", "GetHostedZone")
	f.holds()
	f.succeeds(f.open().Apply(t.Context(), planFor(changeset.Zone{Name: zt.Name, ID: zt.ID})))
	f.holds(www)
}
