package live_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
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
	"github.com/r53plan/r53plan/normalize/rule"
)

// A resource is the before and after of one edit.
type resource struct{ before, after []zt.Set }

func creates(sets ...zt.Set) resource  { return resource{after: sets} }
func destroys(sets ...zt.Set) resource { return resource{before: sets} }
func updates(a, b zt.Set) resource     { return resource{listOf(a), listOf(b)} }

// A crew is a coordinator on a fixture's server.
type crew struct {
	fixture
	*live.Coordinator
}

func (f fixture) coordinate(opts ...live.Option) crew {
	c := live.NewCoordinator(f.Client(), unpaced(append([]live.Option{live.Gather(0), live.Patience(time.Hour), live.BriefWait(0)}, opts...))...)
	f.t.Cleanup(c.Close)
	return crew{f, c}
}

// eventually gives up only so that a broken test says what it was waiting for.
func (c crew) eventually(what string, holds func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("still waiting until %s", what)
		}
	}
}

func (c crew) submit(ctx context.Context, r resource) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := c.Submit(ctx, zt.ID, r.before, r.after)
		done <- err
	}()
	return done
}

func (c crew) awaitQueued(n int) {
	c.t.Helper()
	c.eventually("the edit is queued", func() bool { unfinished, _ := c.Queued(zt.ID); return unfinished == n })
}

// park submits an edit, and returns once it is blocked.
func (c crew) park(ctx context.Context, r resource) <-chan error {
	c.t.Helper()
	done := c.submit(ctx, r)
	c.eventually("the edit is blocked", func() bool { _, blocked := c.Queued(zt.ID); return blocked == 1 })
	return done
}

// together submits edits to one round, in order, and returns their errors.
func (c crew) together(edits ...resource) (errs []error) {
	c.t.Helper()
	release := c.Hold(zt.ID)
	var outcomes []<-chan error
	for i, r := range edits {
		outcomes = append(outcomes, c.submit(c.t.Context(), r))
		c.awaitQueued(i + 1)
	}
	release()
	for _, done := range outcomes {
		errs = append(errs, <-done)
	}
	return errs
}

func (c crew) onlyFails(errs []error, want ...int) {
	c.t.Helper()
	for i, err := range errs {
		if (err != nil) != slices.Contains(want, i) {
			c.t.Fatalf("edit %d: the error is %v", i, err)
		}
	}
}

func (c crew) leavesNoGoroutine() {
	c.t.Helper()
	stacks := make([]byte, 1<<22)
	c.eventually("the package's goroutines end", func() bool {
		running := string(stacks[:runtime.Stack(stacks, true)])
		return !strings.Contains(running, "/changeset/live.") && !strings.Contains(running, "/changeset/live/internal/")
	})
}

// protectUnseen makes Route 53 reject what the planner takes to be fine.
func (f fixture) protectUnseen(name string) {
	f.ok(f.Protect(zt.ID, zt.Full(name), types.RRTypeA, "ask first"))
	f.only(route53test.Unsupported, opList, opChange)
}

var (
	blue, green        = zt.Weighted(zt.Alias("www", "A", zt.Balancer), "blue", 1), zt.Weighted(zt.Alias("www", "A", zt.Balancer), "green", 1)
	simple             = zt.Alias("www", "A", zt.Balancer)
	primary, secondary = zt.Failover(zt.A("www", 1), "a", "PRIMARY"), zt.Failover(zt.A("www", 2), "b", "SECONDARY")
	east, west         = zt.Latency(zt.A("www", 1), "a", "us-east-1"), zt.Latency(zt.A("www", 2), "b", "us-west-2")
)

func TestThousandEditsShareBatches(t *testing.T) {
	f := serve(t)
	c := crew{f, live.NewCoordinator(f.Client())}
	sets := zt.Hosts("h%d", 1000, 1)
	var outcomes []<-chan error
	for _, set := range sets {
		outcomes = append(outcomes, c.submit(t.Context(), creates(set)))
	}
	for _, done := range outcomes {
		f.ok(<-done)
	}
	f.holds(sets...)
	if t.Logf("%d change requests", f.count(opChange)); f.count(opChange) > 20 {
		t.Error("too many")
	}
	c.leavesNoGoroutine() // even with no Close
}

func TestBlockedEditWaitsForItsPartner(t *testing.T) {
	for name, c := range map[string]struct {
		start         []zt.Set
		first, second resource
	}{
		"weighted to simple":    {listOf(blue, green), updates(blue, simple), destroys(green)},
		"primary first":         {listOf(primary, secondary), updates(primary, east), updates(secondary, west)},
		"secondary first":       {listOf(primary, secondary), updates(secondary, west), updates(primary, east)},
		"alias before target":   {nil, creates(zt.Alias("www", "A", "a")), creates(zt.A("a", 1))},
		"target before alias":   {listOf(zt.A("a", 1), zt.Alias("www", "A", "a")), destroys(zt.A("a", 1)), destroys(zt.Alias("www", "A", "a"))},
		"CNAME before its room": {listOf(zt.A("a", 1)), creates(zt.CNAME("a", "example.net.")), destroys(zt.A("a", 1))},
		"key handover":          {listOf(zt.A("a", 1)), creates(zt.A("a", 2)), destroys(zt.A("a", 1))},
	} {
		t.Run(name, func(t *testing.T) {
			crew := serve(t, c.start...).coordinate()
			first := crew.park(t.Context(), c.first)
			crew.ok(errors.Join(<-crew.submit(t.Context(), c.second), <-first))
			crew.holds(slices.Concat(c.first.after, c.second.after)...)
			crew.made(opChange, 1)
		})
	}
}

func TestDestroyBeforeWeightedToSimple(t *testing.T) {
	c := serve(t, blue, green).coordinate()
	c.onlyFails(c.together(destroys(green), updates(blue, simple)))
	c.holds(simple)
	c.made(opChange, 1)

	c = serve(t, blue, green).coordinate()
	c.ok(<-c.submit(t.Context(), destroys(green)))
	c.ok(<-c.submit(t.Context(), updates(blue, simple)))
	c.holds(simple)
}

func TestPatienceRunsOut(t *testing.T) {
	c := serve(t, primary, secondary).coordinate(live.Patience(time.Millisecond))
	err := <-c.submit(t.Context(), updates(primary, east))
	if p := c.problem(err, rule.GroupOnePolicy); !slices.Equal(p.Related, keysOf(secondary)) || !strings.Contains(err.Error(), zt.Key(secondary).String()) {
		t.Errorf("the other record set is not named: %v", err)
	}
	c.problem(<-c.submit(t.Context(), creates(zt.Failover(zt.A("www", 9), "b", "SECONDARY"))), rule.NotOwned)
	c.made(opChange, 0)
}

func TestWholeChainIsBlocked(t *testing.T) {
	target, inner, outer := zt.A("t", 1), zt.Alias("inner", "A", "t"), zt.Alias("outer", "A", "inner")
	c := serve(t, target, inner, outer).coordinate(live.Patience(0))
	errs := c.together(
		creates(zt.Alias("a", "A", "b")), creates(zt.Alias("b", "A", "missing")), destroys(target), destroys(inner),
		creates(zt.Alias("c", "A", "t")), creates(zt.CNAME("d", "a")),
	)
	c.onlyFails(errs, 0, 1, 2, 3)
	c.problem(errs[0], rule.AliasTargetExists)
	c.problem(errs[2], rule.DanglingAlias)
	c.holds(target, inner, outer, zt.Alias("c", "A", "t"), zt.CNAME("d", "a"))
}

func TestInvalidEditsFailAlone(t *testing.T) {
	for _, opt := range []changeset.Option{{}, changeset.SkipInvalid()} {
		c := serve(t, zt.A("old", 1)).coordinate(live.PlanWith(opt))
		errs := c.together(
			creates(zt.A("a", 1)),
			resource{listOf(zt.A("old", 1)), listOf(zt.A("b", 1), zt.Plain("c", "A", "no address"))},
			creates(zt.A("a..b", 1)),
			creates(zt.A("example.net.", 1)),
			creates(zt.A("twice", 1), zt.A("twice", 2)),
			creates(zt.A("d", 1)),
		)
		c.onlyFails(errs, 1, 2, 3, 4)
		if p := c.problem(errs[1], rule.TypeA); p.Index != 1 {
			t.Errorf("the index is %d", p.Index)
		}
		if text := errs[4].Error(); !strings.Contains(text, "desired[0] twice") || !strings.Contains(text, "desired[1] twice") {
			t.Errorf("the indexes are not the edit's own: %s", text)
		}
		c.holds(zt.A("old", 1), zt.A("a", 1), zt.A("d", 1))
		c.made(opChange, 1)
	}
}

func TestRejectedEditFailsAlone(t *testing.T) {
	for name, reject := range map[string]func(fixture, string){"protection": fixture.protectUnseen, "IAM": func(f fixture, name string) { f.deny(name) }} {
		t.Run(name, func(t *testing.T) {
			c := serve(t, primary, secondary).coordinate()
			reject(c.fixture, "bad")
			c.onlyFails(c.together(
				updates(primary, east), creates(zt.Alias("alias", "A", "a")), creates(zt.A("bad", 1)), creates(zt.A("a", 1)), updates(secondary, west),
			), 2)
			c.holds(east, west, zt.A("a", 1), zt.Alias("alias", "A", "a"))
		})
	}
}

// The second edit waits for the first, and meets a name that is known to be rejected.
func TestEachEditOfARejectedNameFails(t *testing.T) {
	c := serve(t, zt.A("bad", 1)).coordinate()
	c.deny("bad")
	c.onlyFails(c.together(updates(zt.A("bad", 1), zt.A("bad", 2)), creates(zt.A("a", 1)), updates(zt.A("bad", 1), zt.A("bad", 3))), 0, 2)
	c.holds(zt.A("bad", 1), zt.A("a", 1))
	c.madeAtMost(opChange, 6)
}

func TestFullZoneFailsOnlyTheEditsThatAddToIt(t *testing.T) {
	c := serve(t, zt.A("a", 1), zt.A("b", 1)).coordinate()
	c.ok(c.SetQuota(zt.ID, 4))
	c.onlyFails(c.together(updates(zt.A("a", 1), zt.A("a", 2)), creates(zt.A("c", 1)), destroys(zt.A("b", 1)), creates(zt.A("d", 1), zt.A("e", 1), zt.A("f", 1))), 1, 3)
	c.holds(zt.A("a", 2))
}

func TestRejectedPairFailsWithoutWaiting(t *testing.T) {
	c := serve(t, primary, secondary).coordinate()
	c.protectUnseen("www")
	errs := c.together(updates(primary, east), creates(zt.A("a", 1)), updates(secondary, west))
	c.onlyFails(errs, 0, 2)
	if !strings.Contains(errs[0].Error(), "ask first") {
		t.Error(errs[0])
	}
	c.holds(primary, secondary, zt.A("a", 1))
}

func TestClashingEdits(t *testing.T) {
	heavier, cname := zt.Weighted(simple, "green", 2), zt.CNAME("a", "example.net.")
	for name, c := range map[string]struct {
		start, want []zt.Set
		edits       []resource
		loser       int
	}{
		"one key twice":      {nil, listOf(zt.A("a", 1)), []resource{creates(zt.A("a", 1)), creates(zt.A("a", 2))}, 1},
		"CNAME second":       {nil, listOf(zt.A("a", 1)), []resource{creates(zt.A("a", 1)), creates(cname)}, 1},
		"CNAME first":        {nil, listOf(cname), []resource{creates(cname), creates(zt.A("a", 1))}, 1},
		"first cannot go":    {listOf(blue, green), listOf(blue, heavier), []resource{updates(blue, simple), updates(green, heavier)}, 0},
		"first fits neither": {listOf(primary, secondary), listOf(east, west), []resource{creates(blue), updates(primary, east), updates(secondary, west)}, 0},
		"target is removed":  {listOf(blue), listOf(blue, zt.Alias("a", "A", "www")), []resource{creates(zt.Alias("a", "A", "www")), destroys(blue)}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			crew := serve(t, c.start...).coordinate(live.Patience(0))
			crew.onlyFails(crew.together(c.edits...), c.loser)
			crew.holds(c.want...)
		})
	}
}

func TestEditsThatFitOnlyApart(t *testing.T) {
	c := serve(t).coordinate(live.PlanWith(twoEach))
	a, txt := zt.A("a", 1, 2), zt.Plain("a", "TXT", `"x"`)
	errs := c.together(creates(a), creates(txt), creates(zt.Hosts("h%d", 3, 1)...))
	c.onlyFails(errs, 2)
	c.problem(errs[2], rule.LimitElements)
	c.holds(a, txt)
}

// The record set that is handed over does not change, so no step links the two edits.
func TestHandoverIsAtomic(t *testing.T) {
	shared := zt.A("shared", 1)
	giver, taker := updates(shared, zt.A("z", 1)), creates(shared, zt.A("a", 1))
	c := serve(t, shared).coordinate(live.PlanWith(twoEach), live.Patience(0))
	c.onlyFails(c.together(giver, taker, creates(zt.A("b", 1))))
	c.holds(shared, zt.A("a", 1), zt.A("b", 1), zt.A("z", 1))

	c = serve(t, shared).coordinate(live.Patience(0))
	c.deny("z")
	c.onlyFails(c.together(giver, creates(shared)), 0, 1)
	c.holds(shared)
}

func TestContendedEditFailsAlone(t *testing.T) {
	c := serve(t, zt.A("a", 1)).coordinate(live.Attempts(2))
	c.onChange(func(n int) route53test.Fault {
		c.put(zt.A("a", 10+n))
		return route53test.NoFault
	})
	errs := c.together(updates(zt.A("a"), zt.A("a", 2)), creates(zt.A("b", 1)))
	c.onlyFails(errs, 0)
	c.stale(errs[0], zt.A("a", 1))
	c.holds(zt.A("a", 13), zt.A("b", 1))
}

func TestCancelledEditIsNeverSent(t *testing.T) {
	for name, changes := range map[string]int{"while reading": 0, "while pacing": 2} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var cancelled <-chan error
			var err error
			withdraw := sync.OnceFunc(func() { cancel(); err = <-cancelled })
			c := serve(t).coordinate(live.Pace(limiterFunc(func(n int) {
				if n == changes {
					withdraw()
				}
			})))
			release := c.Hold(zt.ID)
			cancelled = c.submit(ctx, creates(zt.A("a", 1)))
			other := c.submit(t.Context(), creates(zt.A("b", 1)))
			c.awaitQueued(2)
			release()
			c.ok(<-other)
			c.is(err, context.Canceled)
			c.is(<-c.submit(ctx, creates(zt.A("c", 1))), context.Canceled)
			c.holds(zt.A("b", 1))
		})
	}
}

func TestEditCancelledInFlightGetsItsOutcome(t *testing.T) {
	c := serve(t).coordinate()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c.atChange(1, route53test.LostReply, cancel)
	c.ok(<-c.submit(ctx, creates(zt.A("a", 1))))
	c.holds(zt.A("a", 1))
}

func TestBlockedEditEnds(t *testing.T) {
	c := serve(t, primary, secondary).coordinate()
	ctx, cancel := context.WithCancel(t.Context())
	done := c.park(ctx, updates(primary, east))
	cancel()
	err := <-done
	c.is(err, context.Canceled)
	c.problem(err, rule.GroupOnePolicy)
	c.leavesNoGoroutine()

	done = c.park(t.Context(), updates(primary, east))
	c.Close()
	c.is(<-done, live.ErrClosed)
	c.is(<-c.submit(t.Context(), creates(zt.A("a", 1))), live.ErrClosed)
	c.made(opChange, 0)
	c.leavesNoGoroutine()
}

func TestHungServer(t *testing.T) {
	for op, outcome := range map[route53test.Operation]string{opList: "", opChange: "may have been applied", route53test.OpGetChange: "is applied"} {
		for _, closes := range []bool{false, true} {
			t.Run(fmt.Sprint(op, " closes=", closes), func(t *testing.T) {
				grace := time.Hour
				if op == opChange {
					grace = 0
				}
				c := serve(t).coordinate(live.Grace(grace), live.WaitInSync(time.Hour))
				reached := c.hang(op)
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				done := c.submit(ctx, creates(zt.A("a", 1)))
				<-reached
				want := context.Canceled
				if !closes {
					cancel()
				} else if c.Close(); op == opList {
					want = live.ErrClosed
				}
				err := <-done
				if c.is(err, want); !strings.Contains(err.Error(), outcome) || outcome == "" && strings.Contains(err.Error(), "applied") {
					t.Errorf("got %v, want %q", err, outcome)
				}
				c.leavesNoGoroutine()
			})
		}
	}
}

func TestEditsShareOneWait(t *testing.T) {
	c := serve(t).coordinate(live.WaitInSync(time.Minute))
	c.onlyFails(c.together(creates(zt.A("a", 1)), creates(zt.A("b", 1))))
	c.made(route53test.OpGetChange, 2)
}

func TestSubmitReturnsItsWarnings(t *testing.T) {
	c := serve(t, zt.A("*", 1)).coordinate()
	warnings, err := c.Submit(t.Context(), "/hostedzone/"+zt.ID, nil, listOf(zt.Alias("www", "A", "x")))
	if c.ok(err); len(warnings) != 1 || warnings[0].Rule != rule.OpenLoops {
		t.Errorf("the warnings are %v", warnings)
	}
	if c.Zone(zt.ID) != c.Zone("/hostedzone/"+zt.ID) {
		t.Error("one zone has two handles")
	}
	if _, err := c.Submit(t.Context(), "ZMISSING", nil, listOf(zt.A("a", 1))); err == nil {
		t.Error("a missing zone is accepted")
	}
}
