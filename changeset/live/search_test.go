package live_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

var skip = changeset.SkipInvalid()

// skips expects a result's skipped names, each with its rule.
func (f fixture) skips(res *live.Result, want ...string) {
	f.t.Helper()
	var got []string
	for _, p := range res.Plan.Skipped() {
		got = append(got, strings.TrimSuffix(p.Key.Name.String(), "."+zt.Name)+" "+string(p.Rule))
	}
	if !slices.Equal(got, want) {
		f.t.Fatalf("skipped %q, want %q", got, want)
	}
}

// rejectWith rejects each batch that touches a name, with a message.
func (f fixture) rejectWith(name, message string) {
	f.Refuse(func(r route53test.Request) smithy.APIError {
		if slices.ContainsFunc(r.Batch.Changes, func(c types.Change) bool { return *c.ResourceRecordSet.Name == zt.Full(name) }) {
			return &types.InvalidChangeBatch{Message: &message}
		}
		return nil
	})
}

func TestOneDeniedNameBlocksNoOther(t *testing.T) {
	sets := zt.Hosts("h%03d", 201, 1)
	for _, bad := range []int{0, 1, 100, 199, 200} {
		f, name := serve(t), fmt.Sprintf("h%03d", bad)
		f.deny(name)
		zone := f.open()
		res := f.succeeds(zone.Sync(t.Context(), live.WholeZone(), sets, skip))
		f.skips(res, name+" service-refused")
		f.mentions(res.Plan.Skipped(), "AccessDenied", "not authorized")
		good := slices.Delete(slices.Clone(sets), bad, bad+1)
		f.holds(good...)
		if n := len(f.Requests()); n > 15 {
			t.Errorf("%s: %d requests", name, n)
		}
		wantExactly(t, res.Held(nil, sets), good...)

		// The next loop knows whom to suspect.
		had := f.count(opChange)
		f.skips(f.succeeds(zone.Sync(t.Context(), live.WholeZone(), zt.Hosts("h%03d", 201, 2), skip)), name+" service-refused")
		f.made(opChange, had+3)
		f.Inject(nil)
		f.skips(f.succeeds(zone.Patch(t.Context(), zt.Upserts(sets...), skip)))
		f.holds(sets...)
	}
}

func TestMessageIsReadFirst(t *testing.T) {
	checked := zt.Failover(zt.A("bad", 1), "a", "PRIMARY")
	for _, c := range []struct {
		why     string
		bad     zt.Set
		message string
		changes int
	}{
		{"a health check", checked, "", 2},
		{"a name", zt.A("bad", 1), "[RRSet with DNS name bad.example.com., type A cannot be created in zone h1.example.com.]", 2},
		{"a key", zt.A("bad", 1), "[The change to resource record set [name='bad.example.com.', type='A'] was rejected]", 2},
		{"a value", zt.A("bad", 77), "[Invalid Resource Record: 'FATAL problem: X (y) encountered with '192.0.2.77'']", 2},
		{"a target", zt.Alias("bad", "A", zt.Balancer), "[Tried to create an alias that targets " + zt.Balancer + ", type A in zone " + *zt.Alias("bad", "A", zt.Balancer).AliasTarget.HostedZoneId + ", but that target was not found]", 2},
		{"a comment", zt.A("bad", 1), `RRSet with DNS name bad.example.com., type A is protected. Protection comment: "see DNS name h1.example.com. too".`, 2},
		{"a value that many have", zt.A("bad", 1), "encountered with '192.0.2.1'", 7},
		{"a target that is in the batch", zt.Alias("bad", "A", "h1"), "alias that targets h1.example.com., type A in zone " + zt.ID, 2},
	} {
		t.Run(c.why, func(t *testing.T) {
			f, good := serve(t), zt.Hosts("h%d", 20, 1)
			f.RemoveHealthCheck(zt.HealthCheck)
			if c.message != "" {
				f.rejectWith("bad", c.message)
			}
			res := f.succeeds(f.open().Change(t.Context(), append(good, c.bad), nil, skip))
			f.skips(res, "bad service-refused")
			f.mentions(res.Plan.Skipped(), c.message)
			f.holds(good...)
			f.madeAtMost(opChange, c.changes)
		})
	}

	f := serve(t)
	f.RemoveHealthCheck(zt.HealthCheck)
	res, err := f.open().Change(t.Context(), listOf(zt.A("a", 1), checked), nil)
	f.mentions(err, "Route 53 rejects bad.example.com. A 'a'", "NoSuchHealthCheck")
	f.statuses(res, live.NotApplied)
}

func TestRejectedNameTakesItsDependentsAlong(t *testing.T) {
	f := serve(t, zt.A("old", 1), zt.Alias("www", "A", "old"))
	f.deny("target")
	desired := append(zt.Hosts("h%d", 10, 1), zt.A("target", 1), zt.Alias("www", "A", "target"), zt.A("tied", 1))
	res := f.succeeds(f.open().Sync(t.Context(), live.WholeZone(), desired, skip, changeset.Tie("www", "tied")))
	f.skips(res, "target service-refused", "old skip-dependency", "tied skip-dependency", "www skip-dependency")
	f.holds(append(zt.Hosts("h%d", 10, 1), zt.A("old", 1), zt.Alias("www", "A", "old"))...)
	f.Inject(nil)
	f.undo(res)
	f.holds(zt.A("old", 1), zt.Alias("www", "A", "old"))
}

func TestManyDeniedNames(t *testing.T) {
	sets := zt.Hosts("h%03d", 300, 1)
	for why, c := range map[string]struct {
		denied func(i int) bool
		most   int
	}{
		"a few":         {func(i int) bool { return i%60 == 7 }, 70},
		"every other":   {func(i int) bool { return i%2 == 0 }, 470},
		"all but a few": {func(i int) bool { return i < 295 }, 320},
	} {
		t.Run(why, func(t *testing.T) {
			f, denied := serve(t), map[string]bool{}
			var good []zt.Set
			for i, set := range sets {
				denied[*set.Name] = c.denied(i)
				if !c.denied(i) {
					good = append(good, set)
				}
			}
			f.denyIf(func(name string) bool { return denied[name] })
			zone := f.open()
			for range 2 { // the second time, no write is accepted
				res := f.succeeds(zone.Sync(t.Context(), live.WholeZone(), sets, skip, changeset.Limit(changeset.Limits{Elements: 200})))
				if n := len(res.Plan.Skipped()); n != len(sets)-len(good) {
					t.Fatalf("%d are skipped", n)
				}
				f.holds(good...)
				f.madeAtMost(opChange, c.most)
				c.most += len(sets) - len(good) + 2
			}
		})
	}
}

func TestSearchStopsWhenEveryWriteIsDenied(t *testing.T) {
	c, sets := serve(t).coordinate(), zt.Hosts("h%04d", 1000, 1)
	c.denyIf(func(string) bool { return true })
	c.mentions(errOf(c.Zone(zt.ID).Sync(t.Context(), live.WholeZone(), sets, skip)), "accepted none", "AccessDenied")
	c.madeAtMost(opChange, 35)

	var edits []resource
	for _, set := range sets {
		edits = append(edits, creates(set))
	}
	for _, err := range c.together(edits...) {
		c.mentions(err, "AccessDenied")
	}
	c.madeAtMost(opChange, 70)
}

func TestSomeoneElsesEditIsNoRejection(t *testing.T) {
	f := serve(t)
	f.atChange(1, route53test.NoFault, func() { f.put(zt.CNAME("b", "example.net.")) })
	desired := listOf(zt.A("a", 1), zt.A("b", 1))
	f.skips(f.succeeds(f.open().Sync(t.Context(), live.WholeZone(), desired, skip)))
	f.holds(desired...)
}

func TestDetailsAreReadAgainWhenInDoubt(t *testing.T) {
	f, ctx := serve(t, zt.Plain("sub", "NS", "ns.example.net.")), t.Context()
	zone, hidden := f.open(), listOf(zt.A("a.sub", 1))
	f.succeeds(zone.Change(ctx, listOf(zt.A("a", 1)), nil))

	f.ok(f.SetGuardrails(zt.ID, types.ChangeGuardrailNameNsOcclusionCheck))
	f.problem(errOf(zone.Change(ctx, hidden, nil)), rule.Guardrail)
	f.problem(errOf(zone.Change(ctx, hidden, nil)), rule.Guardrail)
	f.made(opChange, 2) // only the first was sent

	f.ok(f.SetGuardrails(zt.ID))
	_, err := zone.Preview(ctx, live.Owned(), []changeset.Draft{{Set: hidden[0]}})
	f.ok(err)
	f.succeeds(zone.Change(ctx, hidden, nil))

	f.ok(f.SetLinkedService(zt.ID, "servicediscovery.amazonaws.com", "a namespace"))
	f.problem(errOf(f.open().Change(ctx, listOf(zt.A("b", 1)), nil)), rule.LinkedService)
}

func TestThrottlingIsWaitedOut(t *testing.T) {
	for _, fault := range []route53test.Fault{route53test.Throttling, route53test.PriorRequestNotComplete} {
		f := serve(t)
		var requests, pauses atomic.Int32
		f.Inject(func(route53test.Request) route53test.Fault {
			if requests.Add(1)%8 != 0 {
				return fault
			}
			return route53test.NoFault
		})
		// The SDK's own budget for retries is spent.
		client := f.Client(func(o *route53.Options) {
			o.Retryer = retry.NewStandard(func(s *retry.StandardOptions) { s.RateLimiter = ratelimit.NewTokenRateLimit(0) })
		})
		zone := live.Open(client, zt.ID, unpaced([]live.Option{live.ThrottleLimit(time.Second), live.Throttled(func(time.Duration) { pauses.Add(1) })})...)
		f.statuses(f.succeeds(zone.Change(t.Context(), listOf(zt.A("a", 1)), nil)), live.Applied)
		if pauses.Load() != 2*7 {
			t.Errorf("%d pauses for %d requests", pauses.Load(), requests.Load())
		}
	}
}

func TestThrottlingEnds(t *testing.T) {
	f := serve(t)
	f.onChange(func(int) route53test.Fault { return route53test.Throttling })
	res, err := f.open().Change(t.Context(), listOf(zt.A("a", 1)), nil)
	f.mentions(err, "still throttled", "Rate exceeded")
	f.statuses(res, live.NotApplied)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := f.coordinate(live.ThrottleLimit(time.Hour), live.Grace(0), live.Throttled(func(time.Duration) { cancel() }))
	err = <-c.submit(ctx, creates(zt.A("a", 1)))
	if c.is(err, context.Canceled); strings.Contains(err.Error(), "applied") {
		t.Error(err)
	}
}

func TestSearchStopsWhenWritesStartToFail(t *testing.T) {
	unexplained := &types.InvalidChangeBatch{Message: new("[something is wrong]")}
	for why, fail := range map[string]func(fixture){
		"denied": func(f fixture) { f.denyIf(func(string) bool { return true }) },
		"invalid": func(f fixture) {
			f.Refuse(func(r route53test.Request) smithy.APIError {
				if r.Operation != opChange {
					return nil
				}
				return unexplained
			})
		},
		"at the quota": func(f fixture) { f.ok(f.SetQuota(zt.ID, len(f.Sets(zt.ID))+7)) },
	} {
		t.Run(why, func(t *testing.T) {
			f := serve(t)
			zone := f.open(live.Progress(func(done, _ int) {
				if done == 1 {
					fail(f)
				}
			}))
			for pass := range 2 {
				var err error
				requests := f.requestsOf(func() { err = errOf(zone.Sync(t.Context(), live.WholeZone(), zt.Hosts("h%04d", 1900, 1), skip)) })
				if t.Logf("pass %d: %d requests", pass+1, requests); err == nil || requests > 80 {
					t.Errorf("pass %d: %d requests, and the error %v", pass+1, requests, err)
				}
			}
		})
	}
}

func TestDeadHealthChecksCostFewChanges(t *testing.T) {
	for why, position := range map[string]func(i int) int{
		"spread":   func(i int) int { return 20 * i },
		"first":    func(i int) int { return i },
		"last":     func(i int) int { return 950 + i },
		"in pairs": func(i int) int { return 40*(i/2) + 38 + i%2 },
	} {
		f, sets := serve(t), zt.Hosts("h%03d", 1000, 1)
		for i := range 50 {
			id := fmt.Sprintf("%08d-0000-4000-8000-000000000000", i)
			f.RemoveHealthCheck(id)
			sets[position(i)] = zt.With(zt.Weighted(sets[position(i)], "w", 1), func(s *zt.Set) { s.HealthCheckId = &id })
		}
		res := f.succeeds(f.open().Sync(t.Context(), live.WholeZone(), sets, skip))
		sent := 0
		for _, r := range f.Requests() {
			sent += len(r.Batch.Changes)
		}
		t.Logf("%s: %d changes in %d requests", why, sent, len(f.Requests()))
		if written := len(f.Sets(zt.ID)) - 2; written != 950 || len(res.Plan.Skipped()) != 50 || sent >= 6000 {
			t.Errorf("%s: %d changes were sent to write %d record sets", why, sent, written)
		}
	}
}

func TestSearchIsLinearInTheDeniedNames(t *testing.T) {
	allocations := func(n int) float64 {
		sets := zt.Hosts("h%04d", n, 1)
		return testing.AllocsPerRun(1, func() {
			client := newMemoryClient(t)
			client.denied = map[string]bool{}
			for i := 0; i < n; i += 3 {
				client.denied[*sets[i].Name] = true
			}
			res, err := live.Open(client, zt.ID, live.Pace(live.Unlimited())).Sync(t.Context(), live.WholeZone(), sets, skip)
			if err != nil || len(res.Plan.Skipped()) != len(client.denied) {
				t.Fatalf("%d names are skipped; the error is %v", len(res.Plan.Skipped()), err)
			}
		})
	}
	if small, large := allocations(1500), allocations(6000); large > 5*small {
		t.Errorf("four times the names take %.1f times the allocations", large/small)
	}
}

func TestRejectedNameHoldsItsBranchInALargeZone(t *testing.T) {
	start := padded(zt.A("*", 1))
	f := serve(t, start...)
	f.deny("b.svc")
	res := f.succeeds(f.open().Patch(t.Context(), zt.Creates(zt.A("a.svc", 1), zt.A("b.svc", 1)), skip))
	f.skips(res, "a.svc service-refused", "b.svc service-refused")
	f.holds(start...)
}

func TestOnlyTheRejectedAliasIsSkipped(t *testing.T) {
	good, bad := zt.Alias("good", "A", zt.Balancer), zt.Alias("bad", "AAAA", zt.Balancer)
	f := serve(t)
	f.rejectWith("bad", "[Tried to create an alias that targets "+zt.Balancer+", type AAAA in zone "+*bad.AliasTarget.HostedZoneId+", but that target was not found]")
	f.skips(f.succeeds(f.open().Change(t.Context(), listOf(good, bad), nil, skip)), "bad service-refused")
	f.holds(good)
}

func TestWritesThatStopFailACallOfAnySize(t *testing.T) {
	for _, size := range []int{2, 3, 10, 40} {
		f, hosts := serve(t), zt.Hosts("h%02d", size, 1)
		f.onChange(func(n int) route53test.Fault {
			if n > 1 {
				return route53test.AccessDenied
			}
			return route53test.NoFault
		})
		zone := f.open()
		res, err := zone.Patch(t.Context(), zt.Creates(hosts...), skip, oneEach)
		f.mentions(err, "every write is now rejected", "AccessDenied")
		if steps := res.Applied().Steps(); len(steps) != 1 || steps[0].Key != zt.Key(hosts[0]) {
			t.Errorf("of %d, these are applied:\n%v", size, res.Applied())
		}
		f.mentions(errOf(zone.Patch(t.Context(), zt.Creates(hosts...), skip, oneEach)), "AccessDenied")
		f.holds(hosts[0])
	}
}

func TestRejectedChangesAreIdentified(t *testing.T) {
	f := serve(t)
	changes := zt.Creates(zt.A("ok", 1), zt.A("www", 1), zt.Plain("a-www", "TXT", `"mine"`))
	f.deny(zt.Full("www"))
	res := f.succeeds(f.open().Patch(t.Context(), changes, skip, changeset.Tie("www", "a-www")))
	var indexes []int
	for _, p := range res.Plan.Skipped() {
		f.mentions(p, "changes[", "AccessDenied", "a-www.example.com. TXT, www.example.com. A")
		indexes = append(indexes, p.Index)
	}
	if slices.Sort(indexes); !slices.Equal(indexes, []int{1, 2}) {
		t.Errorf("the skipped changes are %v", indexes)
	}
	f.holds(zt.A("ok", 1))
}

func TestProbeLeavesARevertedChangeAlone(t *testing.T) {
	first := zt.A("a", 1)
	for why, changes := range map[string][]types.Change{
		"a DELETE": zt.Deletes(first, zt.A("z", 1)), "an UPSERT": zt.Upserts(zt.A("a", 2), zt.A("z", 2)),
	} {
		t.Run(why, func(t *testing.T) {
			f := serve(t, first, zt.A("z", 1))
			f.denyIf(func(name string) bool {
				if name == zt.Full("z") {
					f.put(first)
				}
				return name == zt.Full("z")
			})
			f.skips(f.succeeds(f.open().Patch(t.Context(), changes, skip)), "z service-refused")
			f.holds(first, zt.A("z", 1))
		})
	}
}

func TestSearchStopsWhenEveryRejectionNamesARecordSet(t *testing.T) {
	f, sets := serve(t), zt.Hosts("h%04d", 1300, 1)
	var writes atomic.Int32
	f.Refuse(func(r route53test.Request) smithy.APIError {
		if r.Operation != opChange || writes.Add(1) == 1 {
			return nil
		}
		return &types.InvalidChangeBatch{Message: new("RRSet with DNS name " + *r.Batch.Changes[0].ResourceRecordSet.Name + " is not permitted in zone example.com.")}
	})
	zone := f.open()
	for pass := range 3 {
		var err error
		if n := f.requestsOf(func() { err = errOf(zone.Sync(t.Context(), live.WholeZone(), sets, skip)) }); n > 80 || err == nil {
			t.Errorf("pass %d: %d requests, and the error %v", pass+1, n, err)
		}
	}

	// The handle recovers, even though the names that it tries first are still rejected.
	f.Refuse(nil)
	f.denyIf(func(name string) bool { return name < zt.Full("h1020") })
	f.succeeds(zone.Sync(t.Context(), live.WholeZone(), sets, skip))
	f.holds(slices.Delete(sets, 1000, 1020)...)
}

func TestSuspectsAreNotAllTriedWhenEveryWriteIsDenied(t *testing.T) {
	f := serve(t)
	zone := f.open()
	f.denyIf(func(name string) bool { return name >= zt.Full("h0700") })
	f.succeeds(zone.Sync(t.Context(), live.WholeZone(), zt.Hosts("h%04d", 1000, 1), skip))
	f.denyIf(func(string) bool { return true })
	for pass := range 2 {
		var err error
		if n := f.requestsOf(func() { err = errOf(zone.Sync(t.Context(), live.WholeZone(), zt.Hosts("h%04d", 1000, 2), skip)) }); n > 80 || err == nil {
			t.Errorf("pass %d: %d requests, and the error %v", pass+1, n, err)
		}
	}
}
