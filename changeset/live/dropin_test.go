package live_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

// allowOnly denies other actions, as an IAM policy can. Decide gives the fault of the nth
// request that is allowed.
func (f fixture) allowOnly(actions string, decide func(n int, batch types.ChangeBatch) route53test.Fault) {
	n := 0
	f.Inject(func(r route53test.Request) route53test.Fault {
		switch {
		case r.Operation != opChange:
			return route53test.NoFault
		case slices.ContainsFunc(r.Batch.Changes, func(c types.Change) bool { return !strings.Contains(actions, string(c.Action)) }):
			return route53test.AccessDenied
		}
		n++
		return decide(n, r.Batch)
	})
}

func noFaults(int, types.ChangeBatch) route53test.Fault { return route53test.NoFault }

func TestPatchNeedsNoOtherAction(t *testing.T) {
	f, hosts := serve(t, zt.A("h00", 9)), zt.Hosts("h%02d", 60, 1)
	f.allowOnly("UPSERT", func(_ int, batch types.ChangeBatch) route53test.Fault {
		if slices.ContainsFunc(batch.Changes, func(c types.Change) bool { return *c.ResourceRecordSet.Name >= "h20" }) {
			return route53test.AccessDenied
		}
		return route53test.NoFault
	})
	res := f.succeeds(f.open().Patch(t.Context(), zt.Upserts(hosts...), skip))
	f.holds(hosts[:20]...)
	if skipped := res.Plan.Skipped(); len(skipped) != 40 || strings.Contains(skipped.Error(), "PreferUpsert") {
		t.Error(skipped)
	}
}

func TestDenialOfOurOwnActionsMentionsPreferUpsert(t *testing.T) {
	f, ctx, sets := serve(t, zt.A("a", 1)), t.Context(), listOf(zt.A("a", 2), zt.A("new", 1))
	f.allowOnly("UPSERT", noFaults)
	f.mentions(errOf(f.open().Sync(ctx, live.WholeZone(), sets)), "AccessDenied", "PreferUpsert")
	f.mentions(errOf(f.open().Change(ctx, sets, nil)), "PreferUpsert")
	f.mentions(errOf(f.open().Apply(ctx, f.plan(sets))), "PreferUpsert")
	f.mentions(errOf(f.open().AddValue(ctx, zt.Full("a"), "A", 60, "192.0.2.7")), "PreferUpsert")
	f.mentions(f.succeeds(f.open().Change(ctx, sets, nil, skip)).Plan.Skipped(), "PreferUpsert")
	if err := errOf(f.open().Patch(ctx, zt.Creates(sets[1]))); err == nil || strings.Contains(err.Error(), "PreferUpsert") {
		t.Errorf("the caller's own CREATE: %v", err)
	}
	f.succeeds(f.open().Sync(ctx, live.WholeZone(), sets, changeset.PreferUpsert()))
	f.holds(sets...)
}

func TestEditCreatesConditionallyUnderPreferUpsert(t *testing.T) {
	f := serve(t)
	zone := f.open(live.PlanWith(changeset.PreferUpsert()))
	if res := f.succeeds(zone.AddValue(t.Context(), zt.Full("a"), "TXT", 60, "one")); res.Plan.Steps()[0].Unguarded {
		t.Error(res.Plan)
	}
	f.is(errOf(zone.AddValue(t.Context(), zt.Full("a"), "TXT", 60, "two")), live.ErrUnguarded)
}

func TestPatchKeepsARecordAndItsOwnerTogether(t *testing.T) {
	theirs, mark := zt.A("www", 1), zt.Plain("a-www", "TXT", `"owner=me"`)
	f, tie := serve(t, theirs), changeset.Tie("www", "a-www")
	f.problem(errOf(f.open().Patch(t.Context(), zt.Creates(theirs, mark), tie)), rule.CreateExists)
	f.problem(errOf(f.open().Patch(t.Context(), zt.Deletes(theirs, mark), tie)), rule.DeleteExact)
	f.holds(theirs)
}

func TestWaitInSyncSurvivesALostReply(t *testing.T) {
	old, next := zt.A("a", 1), zt.A("a", 2)
	for _, c := range []struct {
		actions string
		changes []types.Change
		want    []zt.Set
	}{
		{"CREATE DELETE", zt.Creates(zt.A("b", 1)), listOf(old, zt.A("b", 1))},
		{"CREATE DELETE", append(zt.Deletes(old), zt.Creates(next)...), listOf(next)},
		{"UPSERT", zt.Upserts(next), listOf(next)},
		{"UPSERT DELETE", append(zt.Deletes(old), zt.Upserts(next)...), listOf(next)},
		{"UPSERT DELETE", zt.Deletes(old), nil},
	} {
		for _, attempts := range []int{1, 3} {
			t.Run(fmt.Sprint(c.actions, attempts), func(t *testing.T) {
				t.Parallel()
				f := serve(t, old)
				apex := f.Sets(zt.ID)[:2]
				f.allowOnly(c.actions, func(n int, _ types.ChangeBatch) route53test.Fault {
					if n <= 2 {
						return route53test.LostReply
					}
					return route53test.NoFault
				})
				client := f.Client(func(o *route53.Options) { o.RetryMaxAttempts = attempts })
				res := f.succeeds(live.Open(client, zt.ID, live.WaitInSync(time.Minute)).Patch(t.Context(), c.changes))
				if differences := zt.Differences(f.Sets(zt.ID), append(apex, c.want...)); !res.InSync || len(differences) > 0 {
					t.Errorf("in sync: %t; the zone differs at %v", res.InSync, differences)
				}
			})
		}
	}
}

func TestNewChangeIDOverwritesNoEdit(t *testing.T) {
	f, theirs := serve(t), zt.Plain("a", "TXT", `"mine"`, `"theirs"`)
	f.onChange(func(n int) route53test.Fault {
		switch n {
		case 1:
			return route53test.LostReply
		case 3: // The second was the SDK's retry.
			f.put(theirs)
		}
		return route53test.NoFault
	})
	if res := f.succeeds(f.open(live.WaitInSync(time.Minute)).AddValue(t.Context(), zt.Full("a"), "TXT", 60, "mine")); !res.InSync {
		t.Errorf("%+v", res)
	}
	f.holds(theirs)
}

func TestWaitInSyncWaitsOrFails(t *testing.T) {
	f, wait := serve(t), live.WaitInSync(time.Minute)
	// A later batch's ID serves for the earlier.
	f.atChange(1, route53test.LostReply, func() {})
	if res := f.succeeds(f.open(wait).Change(t.Context(), zt.Hosts("h%d", 2, 1), nil, oneEach)); !res.InSync {
		t.Errorf("%+v", res)
	}
	f.made(opChange, 3)

	c := f.coordinate(wait)
	f.atChange(1, route53test.LostReply, func() {})
	f.ok(<-c.submit(t.Context(), creates(zt.A("c", 1))))

	f.onChange(func(n int) route53test.Fault {
		if n == 1 {
			return route53test.LostReply
		}
		return route53test.AccessDenied
	})
	res, err := f.open(wait).AddValue(t.Context(), zt.Full("a"), "TXT", 60, "t")
	f.is(err, live.ErrNotInSync)
	f.statuses(res, live.Applied)
}

func (f fixture) read(zone *live.Zone) *live.Snapshot {
	f.t.Helper()
	s, err := zone.Read(f.t.Context())
	f.ok(err)
	return s
}

func TestPatchFromPlansAgainAndSkips(t *testing.T) {
	f, ctx := serve(t, zt.A("a", 1), zt.A("b", 1)), t.Context()
	zone := f.open()
	s := f.read(zone)
	f.put(zt.A("a", 9))
	f.deny("denied")
	changes := slices.Concat(zt.Deletes(zt.A("a", 1), zt.A("b", 1)), zt.Creates(zt.A("denied", 1), zt.A("new", 1)))
	res := f.succeeds(zone.PatchFrom(ctx, s, changes, skip))
	f.skips(res, "a delete-exact", "denied service-refused")
	f.holds(zt.A("a", 9), zt.A("new", 1))
	f.snapshotHolds(s, zt.A("a", 1), zt.A("b", 1))
}

func TestPatchFromDoesNotTrustAnOutdatedSnapshot(t *testing.T) {
	f, ctx := serve(t, zt.A("a", 1)), t.Context()
	zone := f.open()
	s := f.read(zone)
	for _, host := range []int{2, 1} { // By the snapshot, the second has nothing to do.
		f.succeeds(zone.PatchFrom(ctx, s, zt.Upserts(zt.A("a", host))))
		f.holds(zt.A("a", host))
	}
	f.mentions(errOf(zone.PatchFrom(ctx, nil, nil)), "snapshot is missing")
	f.mentions(errOf(live.Open(f.Client(), "ZOTHER").PatchFrom(ctx, s, nil)), "of the hosted zone "+zt.ID)
}

func TestPatchFromReadsWhatTheSnapshotLacks(t *testing.T) {
	f := serve(t, padded(zt.A("a", 1), zt.A("b", 1))...)
	zone := f.open()
	s, err := zone.ReadNames(t.Context(), zt.Full("a"))
	f.ok(err)
	f.succeeds(zone.PatchFrom(t.Context(), s, append(zt.Upserts(zt.A("a", 2)), zt.Deletes(zt.A("pad2000", 1))...)))
	f.holds(slices.Delete(padded(zt.A("a", 2), zt.A("b", 1)), 2000, 2001)...)
}

// A plainMock is as simple as a hand-written mock: it lists no SOA, and gives no change ID.
type plainMock struct{ sent []types.Change }

func (*plainMock) ListResourceRecordSets(context.Context, *route53.ListResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	return &route53.ListResourceRecordSetsOutput{}, nil
}

func (m *plainMock) ChangeResourceRecordSets(_ context.Context, in *route53.ChangeResourceRecordSetsInput, _ ...func(*route53.Options)) (*route53.ChangeResourceRecordSetsOutput, error) {
	m.sent = append(m.sent, in.ChangeBatch.Changes...)
	return &route53.ChangeResourceRecordSetsOutput{}, nil
}

func TestMockWithNoSOA(t *testing.T) {
	f, mock, changes := fixture{t: t}, &plainMock{}, zt.Creates(zt.A("www", 1))
	f.mentions(errOf(live.Open(mock, zt.ID).Patch(t.Context(), changes)), "live.OpenZone")
	f.succeeds(live.OpenZone(mock, changeset.Zone{Name: zt.Name, ID: zt.ID}).Patch(t.Context(), changes))
	if len(mock.sent) != 1 {
		t.Error(mock.sent)
	}
}

func TestCoordinatorsOptionFailsEveryCallOfAZone(t *testing.T) {
	f, ctx := serve(t), t.Context()
	zone := f.open(live.Patience(time.Second), live.Gather(time.Second))
	_, readErr := zone.Read(ctx)
	_, refreshErr := zone.Refresh(ctx, nil)
	_, previewErr := zone.Preview(ctx, live.Owned(), nil)
	_, listErr := live.ListZones(ctx, f.Client(), live.Patience(time.Second), live.Gather(time.Second))
	for _, err := range []error{
		readErr, refreshErr, previewErr, listErr, zone.SetTags(ctx, nil),
		errOf(zone.Patch(ctx, nil)), errOf(zone.Apply(ctx, nil)), errOf(zone.Check(ctx, nil)),
	} {
		f.mentions(err, "live.Patience", "live.Gather", "NewCoordinator")
	}
	if requests := f.Requests(); len(requests) > 0 {
		t.Error(requests)
	}
}
