package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

var oneEach = changeset.Limit(changeset.Limits{Elements: 1})

// A fixture is a server with one zone, and an executor whose client never retries.
type fixture struct {
	*route53test.Server
	t        *testing.T
	executor *Executor
}

func serve(t *testing.T, options Options) fixture {
	t.Helper()
	server := route53test.Start(t)
	if err := server.CreateZoneWithID(zt.ID, zt.Name); err != nil {
		t.Fatal(err)
	}
	client := server.Client(func(o *route53.Options) { o.RetryMaxAttempts = 1 })
	api := service.NewZone(client, zt.ID, service.Pacer{Limiter: service.Unlimited(), ThrottleLimit: time.Second})
	options.Grace, options.Aliases = time.Minute, read.ScanAliases
	return fixture{server, t, New(read.NewZone(api), options)}
}

// onChange decides the fault of each change request, counting from 1.
func (f fixture) onChange(decide func(n int, batch types.ChangeBatch) route53test.Fault) {
	var n atomic.Int32
	f.Inject(func(r route53test.Request) route53test.Fault {
		if r.Operation != route53test.OpChangeResourceRecordSets {
			return route53test.NoFault
		}
		return decide(int(n.Add(1)), r.Batch)
	})
}

func (f fixture) put(sets ...zt.Set) {
	if err := f.Change(zt.ID, types.ChangeBatch{Changes: zt.Upserts(sets...)}); err != nil {
		f.t.Error(err)
	}
}

// job returns a job that makes the zone equal to desired, and counts its plans.
func (f fixture) job(desired []zt.Set, plans *int, opts ...changeset.Option) Job {
	cfg := option.Collect(opts)
	return Job{
		Isolate: cfg.SkipInvalid,
		Read:    func(ctx context.Context) (*read.Snapshot, error) { return f.executor.reader.Read(ctx, nil) },
		Plan: func(_ context.Context, s *read.Snapshot, sofar Feedback) (*plan.Plan, error) {
			*plans++
			p, problems := pipeline.Diff(s.Listing(), desired, cfg, sofar.Sending())
			if p == nil {
				return nil, Publish(problems)
			}
			return p, nil
		},
	}
}

// given returns the run of a plan that makes the zone equal to desired.
func (f fixture) given(desired []zt.Set, opts ...changeset.Option) *Run {
	f.t.Helper()
	p, err := changeset.Diff(changeset.Zone{Name: zt.Name, ID: zt.ID}, f.Sets(zt.ID), desired, opts...)
	if err != nil {
		f.t.Fatal(err)
	}
	return f.executor.Given((*plan.Plan)(p), defaultConfig)
}

// A given plan and a job's own plan differ only where someone else has made the same change.
func TestOutcomeOfABatch(t *testing.T) {
	desired := []zt.Set{zt.A("a", 1), zt.A("b", 1)}
	for _, c := range []struct {
		why        string
		fault      route53test.Fault
		meanwhile  []zt.Set
		given, own string
	}{
		{"accepted", route53test.NoFault, nil, "applied", "applied"},
		{"a lost reply", route53test.LostReply, nil, "applied", "applied"},
		{"a server error", route53test.InternalError, nil, "failed", "failed"},
		{"denied", route53test.AccessDenied, nil, "failed", "failed"},
		{"another record set", route53test.NoFault, []zt.Set{zt.A("a", 9)}, "stale", "stale"},
		{"a record set in the way", route53test.NoFault, []zt.Set{zt.CNAME("a", "example.net.")}, "stale", "stale"},
		{"half of the same change", route53test.NoFault, desired[:1], "stale", "stale"},
		{"the same change", route53test.NoFault, desired, "already applied", "stale"},
		{"a server error, and edits that hide the outcome", route53test.InternalError, []zt.Set{zt.A("a", 9), zt.A("b", 9)}, "unknown", "unknown"},
	} {
		for kind, want := range map[string]string{"given": c.given, "own": c.own} {
			f := serve(t, Options{})
			f.onChange(func(int, types.ChangeBatch) route53test.Fault {
				if c.meanwhile != nil {
					f.put(c.meanwhile...)
				}
				return c.fault
			})
			var run *Run
			var err error
			if kind == "given" {
				run = f.given(desired)
				err = run.Send(t.Context(), 1)
			} else {
				run = f.executor.Start()
				err = run.Attempt(t.Context(), f.job(desired, new(0)))
			}
			if got := describe(run.Record(), err); got != want {
				t.Errorf("%s, %s plan: %s, want %s; the error is %v", c.why, kind, got, want, err)
			}
		}
	}
}

func describe(record Record, err error) string {
	switch status := record.Statuses[0]; {
	case status == Unknown && err != nil:
		return "unknown"
	case status == NotApplied && isStale(err):
		return "stale"
	case status == NotApplied && err != nil:
		return "failed"
	case status == Applied && err == nil && len(record.AlreadyApplied) > 0:
		return "already applied"
	case status == Applied && err == nil:
		return "applied"
	}
	return "inconsistent"
}

func TestGivenPlanIsSentInStages(t *testing.T) {
	var events []string
	f := serve(t, Options{
		BeforeBatch: func(p *plan.Plan, batch int) error {
			events = append(events, fmt.Sprint("before ", batch, " of ", p.Len()))
			return nil
		},
		Progress: func(done, total int) { events = append(events, fmt.Sprint(done, "/", total)) },
	})
	run := f.given(zt.Hosts("h%d", 3, 1), oneEach)
	for _, end := range []int{1, 1, 3} {
		if err := run.Send(t.Context(), end); err != nil {
			t.Fatal(err)
		}
		events = append(events, "|")
	}
	if got, want := strings.Join(events, ", "), "before 0 of 3, 1/3, |, |, before 1 of 3, 2/3, before 2 of 3, 3/3, |"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// A logGate notes its calls, and holds back the batch of one name.
type logGate struct {
	holds  string
	events []string
}

var errHeld = errors.New("held")

func (g *logGate) Claim(steps []plan.Step) error {
	g.events = append(g.events, "claim")
	if steps[0].Key.Name.String() == g.holds {
		return errHeld
	}
	return nil
}

func (g *logGate) Settle(_ []plan.Step, status Status, _ error) {
	g.events = append(g.events, map[Status]string{NotApplied: "not applied", Applied: "applied"}[status])
}

func TestGateIsAskedBeforeEachRequest(t *testing.T) {
	f, gate := serve(t, Options{}), &logGate{holds: zt.Full("h1")}
	f.onChange(func(n int, _ types.ChangeBatch) route53test.Fault {
		if n == 1 {
			return route53test.Throttling
		}
		return route53test.NoFault
	})
	job := f.job(zt.Hosts("h%d", 3, 1), new(0), oneEach)
	job.Gate = gate
	if err := f.executor.Start().Attempt(t.Context(), job); !errors.Is(err, errHeld) {
		t.Error(err)
	}
	if got, want := strings.Join(gate.events, ", "), "claim, not applied, claim, applied, claim, not applied"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// denyIf denies each batch that has a matching name, as an IAM condition does.
func (f fixture) denyIf(denied func(name string) bool) {
	f.onChange(func(_ int, batch types.ChangeBatch) route53test.Fault {
		if slices.ContainsFunc(batch.Changes, func(c types.Change) bool { return denied(*c.ResourceRecordSet.Name) }) {
			return route53test.AccessDenied
		}
		return route53test.NoFault
	})
}

func TestManyRejectionsShareAFewPlans(t *testing.T) {
	// Each alias has to wait for the target, and then one in five is denied.
	desired := append(zt.Hosts("h%03d", 200, 1), zt.A("target", 1))
	for i := range 200 {
		desired = append(desired, zt.Alias(fmt.Sprintf("a%03d", i), "A", "target"))
	}
	f, plans := serve(t, Options{}), 0
	f.denyIf(func(name string) bool { return name[3] == '0' || name[3] == '5' })
	run := f.executor.Start()
	if err := run.Attempt(t.Context(), f.job(desired, &plans, changeset.SkipInvalid())); err != nil {
		t.Fatal(err)
	}
	record := run.Record()
	if skipped := len(record.Plan.Skipped()); plans > 6 || skipped != 80 || record.Plan.Size() != 321 || len(f.Sets(zt.ID)) != 323 {
		t.Errorf("%d plans; %d names are skipped, and %d written", plans, skipped, record.Plan.Size())
	}
}

func TestRecordHasTheWarningsOfEarlierPlans(t *testing.T) {
	desired := []zt.Set{zt.CNAME("a", zt.Full("missing")), zt.A("b", 1)}
	for why, fails := range map[string]bool{"the closing plan is made": false, "the closing plan fails": true} {
		t.Run(why, func(t *testing.T) {
			f := serve(t, Options{})
			f.denyIf(func(name string) bool { return name == zt.Full("b") })
			job := f.job(desired, new(int), changeset.SkipInvalid(), oneEach)
			planner := job.Plan
			job.Plan = func(ctx context.Context, s *read.Snapshot, sofar Feedback) (*plan.Plan, error) {
				isClosing := len(sofar.Created) > 0 && s.Find(sofar.Created[0]) == nil
				if isClosing && fails {
					return nil, errors.New("the zone cannot be read")
				}
				return planner(ctx, s, sofar)
			}

			run := f.executor.Start()
			if err := run.Attempt(t.Context(), job); err != nil {
				t.Fatal(err)
			}
			warnings := run.Record().Plan.Warnings()
			if len(warnings) != 1 || !plan.IsMissingTarget(&warnings[0]) {
				t.Errorf("the warnings are %v", warnings)
			}
		})
	}
}

func TestRecordOfAStoppedSearchHasEveryChangeOnce(t *testing.T) {
	f, desired := serve(t, Options{}), zt.Hosts("h%03d", 100, 1)
	f.onChange(func(n int, _ types.ChangeBatch) route53test.Fault {
		if n == 2 {
			return route53test.NoFault
		}
		return route53test.AccessDenied
	})
	run := f.executor.Start()
	err := run.Attempt(t.Context(), f.job(desired, new(0), changeset.SkipInvalid()))
	record := run.Record()
	if err == nil || record.Plan.Size() != len(desired) || len(namesOf(record.Plan)) != len(desired) {
		t.Errorf("the record has %d steps; the error is %v", record.Plan.Size(), err)
	}
	if !slices.Equal(record.Statuses, []Status{Applied, NotApplied}) {
		t.Errorf("the statuses are %v", record.Statuses)
	}
}

func TestQueueHandsOutOnlyFreeUnitsAfterARejection(t *testing.T) {
	var units []plan.Unit
	for i, name := range []string{"a", "b", "needs", "c", "later"} {
		unit := plan.Unit{Free: name != "needs", Batch: i / 4}
		unit.Keys = append(unit.Keys, zt.Key(zt.A(name, 1)))
		units = append(units, unit)
	}
	names := func(piece []plan.Unit) string {
		var labels []string
		for _, unit := range piece {
			labels = append(labels, strings.TrimSuffix(unit.Keys[0].Name.String(), "."+zt.Name))
		}
		return strings.Join(labels, " ")
	}

	q := newQueue(units, nil)
	got := []string{names(q.take(9))}
	q.putBack(read.NamesOf(units[0].Keys))
	for range 3 {
		got = append(got, names(q.take(9)))
		q.finish()
	}
	got = append(got, names(q.unsent()))
	if want := []string{"a b needs c", "b c", "later", "", "a needs"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRetryStaleRetriesNothingElse(t *testing.T) {
	for want, err := range map[int]error{1: errHeld, 3: fmt.Errorf("batch 1: %w", &StaleError{})} {
		calls := 0
		got := RetryOn[*StaleError](t.Context(), 3, func() error {
			calls++
			return err
		})
		if calls != want || !errors.Is(got, err) {
			t.Errorf("%v: %d calls, and the error %v", err, calls, got)
		}
	}
}
