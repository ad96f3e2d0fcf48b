package live_test

import (
	"context"
	"encoding/json"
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
	"github.com/r53plan/r53plan/normalize"
)

const (
	opList   = route53test.OpListResourceRecordSets
	opChange = route53test.OpChangeResourceRecordSets
)

// oneEach puts each new set in a batch of its own, and twoEach each update.
var (
	oneEach = changeset.Limit(changeset.Limits{Elements: 1})
	twoEach = changeset.Limit(changeset.Limits{Elements: 2})
)

// A fixture is a server with one zone.
type fixture struct {
	*route53test.Server
	t testing.TB
}

func serve(t testing.TB, sets ...zt.Set) fixture {
	t.Helper()
	f := fixture{route53test.Start(t), t}
	f.ok(f.CreateZoneWithID(zt.ID, zt.Name, sets...))
	return f
}

func listOf(sets ...zt.Set) []zt.Set { return sets }

func batchOf(changes []types.Change) types.ChangeBatch { return types.ChangeBatch{Changes: changes} }

func keysOf(sets ...zt.Set) []normalize.Key { return normalize.Keys(sets) }

func (f fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) succeeds(res *live.Result, err error) *live.Result {
	f.t.Helper()
	f.ok(err)
	return res
}

func unpaced(opts []live.Option) []live.Option {
	return append([]live.Option{live.Pace(live.Unlimited()), live.ThrottleLimit(50 * time.Millisecond)}, opts...)
}

func (f fixture) open(opts ...live.Option) *live.Zone {
	return live.Open(f.Client(), zt.ID, unpaced(opts)...)
}

// openKnown returns a handle that has been told the zone's name and size.
func (f fixture) openKnown(opts ...live.Option) *live.Zone {
	return live.OpenZone(f.Client(), changeset.Zone{Name: zt.Name, ID: zt.ID, SetCount: len(f.Sets(zt.ID))}, unpaced(opts)...)
}

func withoutApex(sets []zt.Set) []zt.Set {
	return slices.DeleteFunc(sets, func(s zt.Set) bool {
		return *s.Name == zt.Name && (s.Type == types.RRTypeSoa || s.Type == types.RRTypeNs)
	})
}

// plan plans for the whole zone, and makes no request.
func (f fixture) plan(desired []zt.Set, opts ...changeset.Option) *changeset.Plan {
	f.t.Helper()
	plan, err := changeset.Diff(changeset.Zone{Name: zt.Name, ID: zt.ID}, f.Sets(zt.ID), desired, opts...)
	f.ok(err)
	return plan
}

// holds checks the zone, but for its SOA and NS.
func (f fixture) holds(want ...zt.Set) {
	f.t.Helper()
	if diff := zt.Differences(withoutApex(f.Sets(zt.ID)), want); len(diff) > 0 {
		f.t.Fatalf("the zone differs at %v", diff)
	}
}

// meddle is someone else's edit. It may be called while a request is being handled.
func (f fixture) meddle(action types.ChangeAction, set zt.Set) {
	if err := f.Change(zt.ID, types.ChangeBatch{Changes: []types.Change{{Action: action, ResourceRecordSet: &set}}}); err != nil {
		f.t.Errorf("editing the zone: %v", err)
	}
}

func (f fixture) put(set zt.Set)    { f.meddle(types.ChangeActionUpsert, set) }
func (f fixture) remove(set zt.Set) { f.meddle(types.ChangeActionDelete, set) }

func (f fixture) count(op route53test.Operation) int {
	return len(slices.DeleteFunc(f.Requests(), func(r route53test.Request) bool { return r.Operation != op }))
}

func (f fixture) made(op route53test.Operation, want int) {
	f.t.Helper()
	if got := f.count(op); got != want {
		f.t.Fatalf("%d %s requests, want %d", got, op, want)
	}
}

func (f fixture) madeAtMost(op route53test.Operation, most int) {
	f.t.Helper()
	if got := f.count(op); got > most {
		f.t.Fatalf("%d %s requests, want at most %d", got, op, most)
	}
}

// requestsOf returns how many requests a call makes.
func (f fixture) requestsOf(call func()) int {
	had := len(f.Requests())
	call()
	return len(f.Requests()) - had
}

// onChange calls decide for each change request, counting from 1.
func (f fixture) onChange(decide func(n int) route53test.Fault) {
	var mu sync.Mutex
	n := 0
	f.Inject(func(r route53test.Request) route53test.Fault {
		if r.Operation != opChange {
			return route53test.NoFault
		}
		mu.Lock()
		defer mu.Unlock()
		n++
		return decide(n)
	})
}

// atChange runs do ahead of the nth change request, and gives that request the fault.
func (f fixture) atChange(nth int, fault route53test.Fault, do func()) {
	f.onChange(func(n int) route53test.Fault {
		if n != nth {
			return route53test.NoFault
		}
		do()
		return fault
	})
}

// only gives the fault to all operations but those listed.
func (f fixture) only(fault route53test.Fault, ops ...route53test.Operation) {
	f.Inject(func(r route53test.Request) route53test.Fault {
		if slices.Contains(ops, r.Operation) {
			return route53test.NoFault
		}
		return fault
	})
}

// hang holds up every request of an operation until the test ends, and closes the
// channel at the first.
func (f fixture) hang(op route53test.Operation) <-chan struct{} {
	reached, release := make(chan struct{}), make(chan struct{})
	f.t.Cleanup(func() { close(release) })
	signal := sync.OnceFunc(func() { close(reached) })
	f.Inject(func(r route53test.Request) route53test.Fault {
		if r.Operation == op {
			signal()
			<-release
		}
		return route53test.NoFault
	})
	return reached
}

// deny rejects the batches that touch any of the names, as an IAM condition does.
func (f fixture) deny(names ...string) {
	f.denyIf(func(name string) bool {
		return slices.ContainsFunc(names, func(denied string) bool { return zt.Full(denied) == name })
	})
}

func (f fixture) denyIf(denied func(name string) bool) {
	f.Inject(func(r route53test.Request) route53test.Fault {
		if slices.ContainsFunc(r.Batch.Changes, func(c types.Change) bool { return denied(*c.ResourceRecordSet.Name) }) {
			return route53test.AccessDenied
		}
		return route53test.NoFault
	})
}

// saved returns a plan as another process would load it.
func (f fixture) saved(plan *changeset.Plan, oldAndNext ...string) *changeset.Plan {
	f.t.Helper()
	data, err := json.Marshal(plan)
	f.ok(err)
	loaded := new(changeset.Plan)
	f.ok(json.Unmarshal([]byte(strings.NewReplacer(oldAndNext...).Replace(string(data))), loaded))
	return loaded
}

func (f fixture) mentions(err error, texts ...string) {
	f.t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			f.t.Fatalf("got %v, want an error with %q", err, text)
		}
	}
}

func (f fixture) statuses(res *live.Result, want ...live.Status) {
	f.t.Helper()
	if !slices.Equal(res.Batches, want) {
		f.t.Fatalf("the batches are %v, want %v", res.Batches, want)
	}
}

func (f fixture) stale(err error, at ...zt.Set) {
	f.t.Helper()
	if stale, ok := errors.AsType[*live.StaleError](err); !ok || !slices.Equal(stale.Keys, keysOf(at...)) {
		f.t.Fatalf("got %v, want a plan that is stale at %v", err, keysOf(at...))
	}
}

func (f fixture) problem(err error, rule normalize.Rule) changeset.Problem {
	f.t.Helper()
	p, ok := errors.AsType[*changeset.Problem](err)
	if !ok || p.Rule != rule {
		f.t.Fatalf("got %v, want a problem with the rule %s", err, rule)
	}
	return *p
}

func (f fixture) is(err, want error) {
	f.t.Helper()
	if !errors.Is(err, want) {
		f.t.Fatalf("got %v, want %v", err, want)
	}
}

func (f fixture) undo(res *live.Result) {
	f.t.Helper()
	undo, err := res.Undo()
	f.ok(err)
	f.succeeds(f.open().Apply(f.t.Context(), undo))
}

// A limiterFunc sees each request before it is sent.
type limiterFunc func(changes int)

func (l limiterFunc) Wait(ctx context.Context, changes int) error {
	l(changes)
	return ctx.Err()
}
