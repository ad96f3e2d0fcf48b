package live_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestUndoReversesOnlyWhatTheCallSent(t *testing.T) {
	hosts := zt.Hosts("h%d", 4, 1)
	for _, theirs := range [][]int{{0}, {2}, {0, 3}, {0, 1, 2, 3}} {
		for _, saved := range []bool{false, true} {
			f := serve(t)
			plan := f.plan(hosts, oneEach)
			if saved {
				plan = f.saved(plan)
			}
			var kept []zt.Set
			for _, i := range theirs {
				f.put(hosts[i])
				kept = append(kept, hosts[i])
			}
			data, err := json.Marshal(f.succeeds(f.open().Apply(t.Context(), plan)))
			var res live.Result
			f.ok(errors.Join(err, json.Unmarshal(data, &res)))
			if !slices.Equal(res.AlreadyApplied, theirs) {
				t.Errorf("already applied: %v, want %v", res.AlreadyApplied, theirs)
			}
			f.undo(&res)
			f.holds(kept...)
		}
	}
}

func TestUndoRestoresAnEditThatALaterUpsertOverwrote(t *testing.T) {
	f := serve(t, zt.Hosts("h%d", 2, 1)...)
	f.atChange(1, route53test.NoFault, func() { f.put(zt.A("h1", 9)) })
	res := f.succeeds(f.open().Patch(t.Context(), zt.Upserts(zt.Hosts("h%d", 2, 2)...), twoEach))
	f.holds(zt.Hosts("h%d", 2, 2)...)
	f.undo(res)
	f.holds(zt.A("h0", 1), zt.A("h1", 9))
}

func TestNoHandleAssumesThatItsZoneIsPublic(t *testing.T) {
	f := serve(t)
	f.ok(f.MakePrivate(zt.ID))
	public, err := changeset.Diff(changeset.Zone{Name: zt.Name}, nil, listOf(zt.A("www", 1)))
	f.ok(err)
	f.mentions(errOf(f.openKnown().Apply(t.Context(), public)), "for a public zone")
	f.only(route53test.AccessDenied, opList, opChange)
	for _, zone := range []*live.Zone{f.open(), f.openKnown(), live.Open(leastClient{f.Client()}, zt.ID)} {
		f.mentions(errOf(zone.Apply(t.Context(), public)), "GetHostedZone")
		f.mentions(errOf(zone.Check(t.Context(), f.saved(public))), "GetHostedZone")
	}
	f.holds()
}

func TestBeforeBatchSeesWhatIsSentAndCanStopIt(t *testing.T) {
	hosts, errFull := zt.Hosts("h%d", 4, 1), errors.New("the disk is full")
	f := serve(t)
	plan, err := changeset.Diff(changeset.Zone{Name: zt.Name}, nil, hosts, oneEach)
	f.ok(err)
	f.put(hosts[1])
	f.atChange(1, route53test.Throttling, func() {})
	var seen []string
	hook := live.BeforeBatch(func(p *changeset.Plan, batch int) error {
		seen = append(seen, fmt.Sprint(p.Zone().ID, " ", *p.Batches()[batch].Changes[0].ResourceRecordSet.Name))
		if batch == 3 {
			return errFull
		}
		return nil
	})
	res, err := f.open(hook).Apply(t.Context(), f.saved(plan))
	f.is(err, errFull)
	f.statuses(res, live.Applied, live.Applied, live.Applied, live.NotApplied)
	f.holds(hosts[:3]...)
	if want := []string{zt.ID + " " + zt.Full("h0"), zt.ID + " " + zt.Full("h2"), zt.ID + " " + zt.Full("h3")}; !slices.Equal(seen, want) {
		t.Errorf("the hook saw %q", seen)
	}
}

func TestHooksOwnDenialIsNoRejection(t *testing.T) {
	f, denied := serve(t), &smithy.GenericAPIError{Code: "AccessDenied", Message: "the log's bucket is closed"}
	hook := live.BeforeBatch(func(*changeset.Plan, int) error { return denied })
	res, err := f.open(hook).Sync(t.Context(), live.WholeZone(), zt.Hosts("h%d", 3, 1), skip)
	f.is(err, denied)
	f.skips(res)
	f.made(opChange, 0)
}
