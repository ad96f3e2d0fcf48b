package live_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

var passingFaults = []route53test.Fault{route53test.Throttling, route53test.PriorRequestNotComplete, route53test.InternalError, route53test.LostReply, route53test.LostReply}

func randomSets(r *rand.Rand) []zt.Set {
	sets := listOf(zt.A("base", 1+r.IntN(2)))
	for i := range 9 {
		name, host := fmt.Sprint("h", i), 1+r.IntN(9)
		switch r.IntN(8) {
		case 0:
		case 1:
			sets = append(sets, zt.CNAME(name, "example.net."))
		case 2:
			sets = append(sets, zt.Weighted(zt.A(name, host), "a", 1), zt.Weighted(zt.A(name, 2), "b", int64(host)))
		case 3:
			sets = append(sets, zt.Alias(name, "A", "base"))
		case 4:
			sets = append(sets, zt.Plain(name, "AAAA", fmt.Sprint("2001:DB8:0::", host)))
		default:
			sets = append(sets, zt.A(name, host))
		}
	}
	return sets
}

// A storm applies plans under random faults, and checks each result against the zone.
type storm struct {
	fixture
	zone *live.Zone
	r    *rand.Rand

	calls, failures int
	afterFailure    map[live.Status]int
}

func (s *storm) apply(plan *changeset.Plan, percent int) (*live.Result, error) {
	s.t.Helper()
	ctx, cancel := context.WithCancel(s.t.Context())
	defer cancel()
	var mu sync.Mutex
	excused := false // only a failed read or a lost reply can leave a batch unknown
	sent := false
	s.Inject(func(req route53test.Request) route53test.Fault {
		mu.Lock()
		defer mu.Unlock()
		sent = sent || req.Operation == opChange
		if s.r.IntN(100) >= percent {
			return route53test.NoFault
		}
		if s.r.IntN(10) == 0 {
			cancel()
		}
		fault := passingFaults[s.r.IntN(len(passingFaults))]
		excused = excused || req.Operation != opChange || fault == route53test.LostReply
		return fault
	})
	res, err := s.zone.Apply(ctx, plan)
	mu.Lock()
	defer mu.Unlock()

	listed := map[normalize.Key]*zt.Set{}
	for _, set := range s.Sets(zt.ID) {
		listed[zt.Key(set)] = &set
	}
	for _, step := range plan.Steps() {
		status, got, want := res.Batches[step.Batch], listed[step.Key], step.Before
		if status == live.Applied {
			want = step.After
		}
		matches := got == nil && want == nil || got != nil && want != nil && normalize.Equal(*got, *want)
		if status == live.Unknown && !excused || status != live.Unknown && !matches || err == nil && status != live.Applied {
			s.t.Fatalf("%s is reported as %s, in %v with the error %v", step.Key, status, res.Batches, err)
		}
	}
	s.calls++
	if err != nil && sent {
		s.failures++
		for _, status := range res.Batches {
			s.afterFailure[status]++
		}
	}
	return res, err
}

// converge applies plan again and again. The last try meets no faults.
func (s *storm) converge(plan *changeset.Plan) {
	s.t.Helper()
	if _, err := s.apply(plan, 25); err != nil {
		s.succeeds(s.apply(plan, 0))
	}
}

func TestRandomFaults(t *testing.T) {
	const seeds = 300
	s := &storm{afterFailure: map[live.Status]int{}}
	batches := 0
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s.r = rand.New(rand.NewPCG(seed, 0))
			start, desired := randomSets(s.r), randomSets(s.r)
			s.fixture = serve(t, start...)
			client := s.Client(func(o *route53.Options) { o.RetryMaxAttempts = 1 + s.r.IntN(3) })
			s.zone = live.Open(client, zt.ID, unpaced(nil)...)
			opts := []changeset.Option{changeset.Limit(changeset.Limits{Elements: 4}), changeset.Allow(changeset.MassRemoval)}
			if seed%2 == 0 {
				opts = append(opts, changeset.PreferUpsert())
			}
			plan := s.plan(desired, opts...)
			batches += plan.Len()

			res, err := s.apply(plan, 35)
			undoAtOnce := s.r.IntN(3) == 0
			resumes := err != nil && !undoAtOnce
			if resumes {
				s.converge(plan)
			}
			if err == nil || resumes {
				s.holds(desired...)
			}
			undo, err := res.Undo()
			if resumes { // A result undoes only what its own call sent.
				undo, err = plan.Inverse()
			}
			s.ok(err)
			s.converge(undo)
			s.holds(start...)
		})
	}
	t.Logf("%d plans of %d batches; %d of %d calls failed, with the statuses %v", seeds, batches, s.failures, s.calls, s.afterFailure)
	if n := s.afterFailure; s.calls >= seeds &&
		(s.failures < seeds/2 || n[live.Unknown] == 0 || 2*n[live.Unknown] > n[live.Applied] || 2*n[live.Unknown] > n[live.NotApplied]) {
		t.Error("the faults are too rare, or too many batches are unknown")
	}
}

func TestLostReplyIsSuccess(t *testing.T) {
	for name, opt := range map[string]changeset.Option{"conditional": {}, "upsert": changeset.PreferUpsert()} {
		t.Run(name, func(t *testing.T) {
			f := serve(t, zt.A("a", 1))
			f.atChange(1, route53test.LostReply, func() {})
			f.statuses(f.succeeds(f.open().Change(t.Context(), listOf(zt.A("a", 2)), nil, opt)), live.Applied)
			f.holds(zt.A("a", 2))
		})
	}
}

// A bareClient drops the options of a change, as a careless wrapper would.
type bareClient struct{ *route53.Client }

func (c bareClient) ChangeResourceRecordSets(ctx context.Context, in *route53.ChangeResourceRecordSetsInput, _ ...func(*route53.Options)) (*route53.ChangeResourceRecordSetsOutput, error) {
	return c.Client.ChangeResourceRecordSets(ctx, in)
}

func TestLostReplyThroughWrapper(t *testing.T) {
	f := serve(t)
	f.atChange(1, route53test.LostReply, func() {})
	zone := live.Open(bareClient{f.Client()}, zt.ID)
	f.statuses(f.succeeds(zone.Change(t.Context(), listOf(zt.A("a", 1)), nil)), live.Applied)
}

func TestUnknownWhenZoneCannotBeRead(t *testing.T) {
	f := serve(t)
	plan := f.plan(zt.Hosts("h%d", 3, 1), oneEach)
	zone := f.open(live.Progress(func(int, int) {
		f.Inject(func(r route53test.Request) route53test.Fault {
			if r.Operation == opChange {
				return route53test.LostReply
			}
			return route53test.AccessDenied
		})
	}))
	res, _ := zone.Apply(t.Context(), plan)
	f.statuses(res, live.Applied, live.Unknown, live.NotApplied)
}

// A request with no reply may still be under way when its retries are rejected.
func TestUnansweredRequestStaysUnknown(t *testing.T) {
	f := serve(t)
	f.ok(f.Protect(zt.ID, zt.Full("a"), types.RRTypeA, "keeps the first request from committing"))
	f.onChange(func(n int) route53test.Fault {
		if n == 1 {
			return route53test.LostReply
		}
		return route53test.PriorRequestNotComplete
	})
	res, _ := f.open().Apply(t.Context(), f.plan(listOf(zt.A("a", 1))))
	f.statuses(res, live.Unknown)
}

func TestCoordinatorUnderRandomFaults(t *testing.T) {
	outcomes := map[string]int{}
	for seed := range uint64(20) {
		c, r := serve(t).coordinate(), rand.New(rand.NewPCG(seed, 1))
		sets := zt.Hosts("h%d", 30, 1)
		c.ok(c.Protect(zt.ID, *sets[7].Name, types.RRTypeA, "ask first"))
		contexts, cancels := make([]context.Context, len(sets)), make([]context.CancelFunc, len(sets))
		for i := range sets {
			contexts[i], cancels[i] = context.WithCancel(t.Context())
		}
		var mu sync.Mutex
		c.Inject(func(req route53test.Request) route53test.Fault {
			mu.Lock()
			defer mu.Unlock()
			if r.IntN(3) == 0 {
				cancels[r.IntN(len(cancels))]()
			}
			if req.Operation == route53test.OpListResourceRecordSetProtections {
				return route53test.Unsupported
			}
			if r.IntN(3) > 0 {
				return route53test.NoFault
			}
			return passingFaults[r.IntN(len(passingFaults))]
		})
		var pending []<-chan error
		for i, set := range sets {
			pending = append(pending, c.submit(contexts[i], creates(set)))
		}
		var errs []error
		for _, done := range pending {
			errs = append(errs, <-done)
		}
		c.Close()
		listed := keysOf(c.Sets(zt.ID)...)
		for i, err := range errs {
			switch exists := slices.Contains(listed, zt.Key(sets[i])); {
			case errors.Is(err, live.ErrUncertain):
				outcomes["unknown"]++
			case exists != (err == nil):
				t.Errorf("seed %d: %s exists: %t, but the error is %v", seed, *sets[i].Name, exists, err)
			case exists:
				outcomes["applied"]++
			default:
				outcomes["failed"]++
			}
		}
	}
	if t.Log(outcomes); outcomes["applied"] <= outcomes["unknown"] || outcomes["failed"] == 0 {
		t.Error("the outcomes are one-sided")
	}
}
