package live

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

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
	names    nameSet                   // what to read; nil for the whole zone
	written  []types.ResourceRecordSet // what it may write, if that is known beforehand
	cfg      option.Config
	attempts int
	// plan must plan with the options that it is given, and not with cfg.
	plan func(s *Snapshot, cfg option.Config) (*changeset.Plan, error)
}

func (z *Zone) converge(ctx context.Context, j job) (*Result, error) {
	r, release := z.newRun(ctx, j, openGate{})
	defer release()
	err := r.untilFresh(ctx)
	z.settleWishes(j.written, r.res, err)
	if err != nil {
		return r.res, err
	}
	return r.res, z.wait(ctx, r.res)
}

func (r *run) untilFresh(ctx context.Context) error {
	for attempt := 1; ; attempt++ {
		err := r.attempt(ctx)
		if !isStale(err) || attempt >= cmp.Or(r.attempts, r.job.attempts) {
			return err
		}
		if err := backOff(ctx, attempt); err != nil {
			return err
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
		done, failed := r.sendBatches(ctx, cut, count)
		if len(done) == cut.Len() {
			return false, nil
		}
		for _, b := range done {
			applied = append(applied, b.steps...)
		}
		if len(done) > 0 {
			r.search.passed()
			cut = cut.From(len(done))
			p = cut
		}
		if failed == nil {
			continue
		}

		if !failed.isRefusal() {
			return false, failed.report(ctx, failed.err)
		}
		detailsChanged, err := r.doubtDetails(ctx, s, failed.err)
		if err != nil {
			return false, failed.report(ctx, errors.Join(failed.err, err))
		}
		blamed, units := blame(failed.steps, failed.err), cut.Units()
		if r.job.cfg.SkipInvalid && !detailsChanged && len(blamed) == 0 && len(units) > 1 {
			r.search.narrow(len(units))
			continue
		}
		s.advance(applied)
		if detailsChanged {
			return true, nil
		}
		if err := r.skipRefused(ctx, s, failed, blamed, units[0]); err != nil {
			return false, failed.report(ctx, err)
		}
		return true, nil
	}
}

// A failedBatch is one that is not known to be applied.
type failedBatch struct {
	batch
	outcome
	index, total int // in the result
}

// isRefusal reports whether the service has turned the batch down, for no known edit.
func (f *failedBatch) isRefusal() bool {
	return !isStale(f.err) && f.status == NotApplied && turnedDown(f.err)
}

func (f *failedBatch) report(ctx context.Context, err error) error {
	return failureOf(ctx, f.index, f.total, err)
}

// sendBatches makes a plan the rest of the result, and sends up to count of its batches.
func (r *run) sendBatches(ctx context.Context, p *plan.Plan, count int) (done []batch, failed *failedBatch) {
	first := r.res.follow((*changeset.Plan)(p))
	total := len(r.res.Batches)
	if count < p.Len() {
		p = p.Select(func(batch int) bool { return batch < count })
	}
	batches := batchesOf(p)
	for i, b := range batches {
		o := r.apply(ctx, b)
		r.res.record(first+i, o)
		if o.err != nil {
			return batches[:i], &failedBatch{b, o, first + i, total}
		}
		r.report(first+i+1, total)
	}
	return batches, nil
}

// doubtDetails reads the zone's details again if old ones may explain a refusal.
func (r *run) doubtDetails(ctx context.Context, s *Snapshot, refusal error) (changed bool, err error) {
	if !refused(refusal) || !s.details.cached {
		return false, nil
	}
	return s.refreshDetails(ctx)
}

// skipRefused has the next plan skip the blamed keys, or else the one unit that was sent. It
// returns an error if the run cannot go on so.
func (r *run) skipRefused(ctx context.Context, s *Snapshot, failed *failedBatch, blamed []culprit, sent plan.Unit) error {
	if err := r.ruleOutEdits(ctx, s, failed.steps, blamed, failed.err); err != nil {
		return err
	}
	if !r.job.cfg.SkipInvalid {
		return naming(failed.steps, failed.err)
	}
	return r.search.found(blamed, sent, failed.err)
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
		if !zone.SameSet(a.find(key), b.find(key)) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, normalize.Key.Compare)
	return slices.Compact(keys)
}
