package live_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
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

// loseReplyThen loses the reply to the nth change request, and runs do before the next request.
func (f fixture) loseReplyThen(nth int, do func()) {
	var changes atomic.Int32
	var lost atomic.Bool
	f.Inject(func(r route53test.Request) route53test.Fault {
		if lost.Swap(false) {
			do()
		}
		if r.Operation != opChange || int(changes.Add(1)) != nth {
			return route53test.NoFault
		}
		lost.Store(true)
		return route53test.LostReply
	})
}

func TestUndoCoversABatchWhoseOutcomeAnEditHid(t *testing.T) {
	f := serve(t, zt.Hosts("h%d", 3, 1)...)
	f.loseReplyThen(1, func() { f.put(zt.A("h0", 7)) })
	res := f.succeeds(f.open().Sync(t.Context(), live.WholeZone(), zt.Hosts("h%d", 3, 2)))
	f.statuses(res, live.Unknown, live.Applied)
	f.undo(res)
	f.holds(zt.A("h0", 7), zt.A("h1", 1), zt.A("h2", 1))
}

func TestUndoOfAnUnknownBatchLooksAtTheZone(t *testing.T) {
	old, next := zt.CNAME("www", "example.net."), zt.CNAME("www", zt.Full("new"))
	for why, c := range map[string]struct {
		fault route53test.Fault
		edit  bool
	}{"committed": {fault: route53test.LostReply}, "not committed": {fault: route53test.InternalError}, "edited since": {route53test.LostReply, true}} {
		t.Run(why, func(t *testing.T) {
			f := serve(t, old)
			zone := f.open(live.Progress(func(int, int) {
				f.Inject(func(r route53test.Request) route53test.Fault {
					if r.Operation == opChange {
						return c.fault
					}
					return route53test.AccessDenied
				})
			}))
			res, _ := zone.Apply(t.Context(), f.plan(listOf(zt.A("new", 1), next), twoEach))
			f.statuses(res, live.Applied, live.Unknown)
			f.Inject(nil)
			if !c.edit {
				f.undo(res)
				f.holds(old)
				return
			}
			f.put(zt.TTL(next, 30))
			undo, err := res.Undo()
			f.ok(err)
			f.stale(errOf(f.open().Apply(t.Context(), undo)), next)
			f.holds(zt.A("new", 1), zt.TTL(next, 30))
		})
	}
}

func TestUndoLeavesAnUnknownBatchThatTheCallDidNotSend(t *testing.T) {
	f := serve(t)
	plan := f.saved(f.plan(listOf(zt.A("a", 1))))
	f.put(zt.A("a", 1))
	f.only(route53test.AccessDenied)
	res, _ := f.open().Apply(t.Context(), plan)
	f.statuses(res, live.Unknown)
	f.Inject(nil)
	f.undo(res)
	f.holds(zt.A("a", 1))
}

func TestUndoKeepsWhatARestoredEditPointsAt(t *testing.T) {
	for why, pointer := range map[string]zt.Set{"a CNAME": zt.CNAME("www", zt.Full("mid")), "an MX": zt.Plain("www", "MX", "10 "+zt.Full("mid"))} {
		t.Run(why, func(t *testing.T) {
			f := serve(t)
			targets := listOf(zt.A("new", 1), zt.Alias("mid", "A", "new"))
			edited := zt.TTL(pointer, 30)
			f.loseReplyThen(3, func() { f.put(edited) })
			res := f.succeeds(f.open().Sync(t.Context(), live.WholeZone(), append(targets, zt.A("a", 1), zt.A("b", 1), pointer), twoEach))
			f.undo(res)
			f.holds(append(targets, edited)...)
		})
	}
}

func TestStaleApplyWaitsForABatchThatItMayHaveCommitted(t *testing.T) {
	f := serve(t, zt.Plain("t", "TXT", `"a"`))
	f.loseReplyThen(1, func() { f.put(zt.Plain("t", "TXT", `"a"`, `"mine"`, `"theirs"`)) })
	zone := f.open(live.WaitInSync(time.Minute))
	res, err := zone.Apply(t.Context(), f.plan(listOf(zt.Plain("t", "TXT", `"a"`, `"mine"`))))
	f.stale(err, zt.Plain("t", "TXT"))
	f.statuses(res, live.Unknown)
	if !res.InSync {
		t.Error("INSYNC was not seen")
	}
	for _, r := range f.Requests() {
		if slices.ContainsFunc(r.Batch.Changes, func(c types.Change) bool { return c.ResourceRecordSet.Type != types.RRTypeTxt }) {
			t.Errorf("a request needs more permission than the plan: %v", r.Batch)
		}
	}
}

func TestApplyWhoseWaitFailsIsNotStale(t *testing.T) {
	f := serve(t, zt.A("a", 1))
	f.loseReplyThen(1, func() { f.put(zt.A("a", 9)) })
	f.Refuse(func(r route53test.Request) smithy.APIError {
		if r.Operation == route53test.OpGetChange {
			return &smithy.GenericAPIError{Code: "AccessDenied"}
		}
		return nil
	})
	_, err := f.open(live.WaitInSync(time.Second)).Apply(t.Context(), f.plan(listOf(zt.A("a", 2))))
	f.mentions(err, "INSYNC", "a.example.com.")
	if errors.As(err, new(*live.StaleError)) || errors.Is(err, live.ErrNotInSync) {
		t.Errorf("a caller would go on after %v", err)
	}
}
