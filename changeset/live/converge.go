package live

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// This file is the loop behind every call that plans for itself: read, plan, send, and
// again if the zone has changed meanwhile or the service refuses a name.

const (
	defaultAttempts = 5
	editAttempts    = 100
)

// A job is what one such call is to do.
type job struct {
	names    nameSet // what to read; nil for the whole zone
	cfg      option.Config
	attempts int
	// plan must plan with the options that it is given, and not with cfg.
	plan func(s *Snapshot, cfg option.Config) (*changeset.Plan, error)
}

func (z *Zone) converge(ctx context.Context, j job) (*Result, error) {
	r, release := z.newRun(ctx, j, openGate{})
	defer release()
	for attempt := 1; ; attempt++ {
		err := r.attempt(ctx)
		if err == nil {
			return r.res, z.wait(ctx, r.res)
		}
		if _, stale := errors.AsType[*StaleError](err); !stale || attempt >= cmp.Or(z.attempts, j.attempts) {
			return r.res, err
		}
		if err := backOff(ctx, attempt); err != nil {
			return r.res, err
		}
	}
}

// backOff spreads out callers that keep making each other's plans stale.
func backOff(ctx context.Context, attempt int) error {
	return sleep(ctx, rand.N(10*time.Millisecond<<min(attempt, 7)))
}

// A run is a job under way.
type run struct {
	sender
	job    job
	res    *Result
	search *search
}

func (z *Zone) newRun(ctx context.Context, j job, g gate) (r *run, release func()) {
	calm, release := outliving(ctx, z.grace)
	j.cfg.KeepUnits = j.cfg.SkipInvalid
	return &run{sender{Zone: z, calm: calm, history: plannedNow, gate: g}, j, &Result{}, newSearch(z.refused.Load())}, release
}

// attempt reads the zone once, and sends plans until one is through or has failed.
func (r *run) attempt(ctx context.Context) error {
	if err := r.canWait(); err != nil {
		return err
	}
	s, err := r.read(ctx, r.job.names)
	if err != nil {
		return err
	}
	for again := true; again; {
		cfg := r.job.cfg.Clone()
		cfg.Refused = r.search.refusals
		if cfg.ByKeys { // what an earlier plan created is the caller's too
			cfg.Keys = append(cfg.Keys, r.res.created()...)
		}
		p, err := r.job.plan(s, cfg)
		if err != nil {
			return err
		}
		again, err = r.sendPlan(ctx, s, inner(p))
		if err != nil {
			return err
		}
	}
	if r.job.cfg.SkipInvalid {
		r.refused.Store(r.search.toRemember())
	}
	return nil
}

// sendPlan sends a plan that was made on s. It reports whether to plan again on s, which it
// then has brought up to date.
func (r *run) sendPlan(ctx context.Context, s *Snapshot, p *plan.Plan) (again bool, err error) {
	var applied []plan.Step
	for {
		cut, count := r.search.next(p)
		first := r.res.follow((*changeset.Plan)(cut))
		done, failed, err := r.sendBatches(ctx, cut, first, count)
		for _, b := range done {
			applied = append(applied, b.steps...)
		}
		if len(done) == cut.Len() {
			return false, nil
		}
		if len(done) > 0 {
			r.search.passed()
			p = cut.From(len(done))
			cut = p
		}
		if err == nil {
			continue
		}

		s.advance(applied)
		applied = nil
		next, err := r.afterFailure(ctx, s, cut, failed, err)
		if err != nil {
			return false, failureOf(ctx, first+len(done), len(r.res.Batches), err)
		}
		if next == planAgain {
			return true, nil
		}
	}
}

// sendBatches sends up to count of a plan's batches, which are the result's from first on.
func (r *run) sendBatches(ctx context.Context, p *plan.Plan, first, count int) (done []batch, failed outcomeOf, err error) {
	if count < p.Len() {
		p = p.Select(func(batch int) bool { return batch < count })
	}
	batches := batchesOf(p)
	for i, b := range batches {
		o := r.apply(ctx, b)
		r.res.record(first+i, o)
		if o.err != nil {
			return batches[:i], outcomeOf{b, o.status}, o.err
		}
		r.report(first+i+1, len(r.res.Batches))
	}
	return batches, outcomeOf{}, nil
}

type outcomeOf struct {
	batch
	status Status
}

// A remedy is how a run goes on after the service has turned down a batch.
type remedy uint8

const (
	sendLess  remedy = iota // of the same plan
	planAgain               // with what has been learnt
)

// afterFailure deals with the failure of a plan's first batch.
func (r *run) afterFailure(ctx context.Context, s *Snapshot, p *plan.Plan, failed outcomeOf, failure error) (remedy, error) {
	_, stale := errors.AsType[*StaleError](failure)
	if stale || failed.status != NotApplied || !turnedDown(failure) {
		return 0, failure
	}
	if refused(failure) && s.details.cached {
		changed, err := s.refreshDetails(ctx)
		if err != nil || changed {
			return planAgain, err
		}
	}

	units := p.Units()
	blamed := blame(failed.steps, failure)
	narrows := r.job.cfg.SkipInvalid && len(blamed) == 0 && len(units) > 1
	if narrows {
		r.search.narrow(len(units))
		return sendLess, nil
	}
	if err := r.ruleOutEdits(ctx, s, failed.steps, blamed, failure); err != nil {
		return 0, err
	}
	if !r.job.cfg.SkipInvalid {
		return 0, naming(failed.steps, failure)
	}
	return planAgain, r.search.found(blamed, units[0], failure)
}

// ruleOutEdits returns a [*StaleError] if a refusal may be due to someone else's edit: at
// the blamed names, or at all of a batch's, or at their aliases' targets.
func (r *run) ruleOutEdits(ctx context.Context, s *Snapshot, steps []plan.Step, blamed []culprit, failure error) error {
	if errorCode(failure) != "InvalidChangeBatch" {
		return nil
	}
	if mismatched(failure) && !r.job.cfg.SkipInvalid { // changed and changed back, again and again
		return &StaleError{Keys: keysOf(blamed), Err: failure}
	}
	if len(blamed) > 0 {
		names := namesOf(keysOf(blamed))
		steps = slices.DeleteFunc(slices.Clone(steps), func(step plan.Step) bool { return !names[step.Key.Name] })
	}
	names := namesChanged(steps)
	maps.Copy(names, s.targetsOf(sidesOf(steps, zone.After)))
	now, err := r.read(ctx, names)
	if err != nil {
		return errors.Join(naming(steps, failure), err)
	}
	if keys := differences(s, now, names); len(keys) > 0 {
		return &StaleError{Keys: keys, Err: failure}
	}
	return nil
}

// differences returns the keys at some names where two snapshots differ.
func differences(a, b *Snapshot, names nameSet) []normalize.Key {
	var keys []normalize.Key
	for _, set := range append(a.setsAt(names), b.setsAt(names)...) {
		key := keyOf(&set)
		if x, y := a.find(key), b.find(key); x == nil || y == nil || !normalize.EqualData(x, y) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, normalize.Key.Compare)
	return slices.Compact(keys)
}
