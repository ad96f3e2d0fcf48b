package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/normalize"
)

// A round reads the zone once, and sends as many of a queue's edits as can go together.
// The rest fail, or wait for a later round. It is the [gate] of its batches.
type round struct {
	*queue
	ctx     context.Context
	abandon context.CancelFunc
	started time.Time
	edits   []*edit

	waits   map[*edit]wait  // the edits that are out of this round
	yielded map[*edit]*edit // those that are out while another is in; nil if no one other

	// These are of the last plan.
	joint   *joint
	planned *changeset.Plan
	losses  losses

	search *search
	heeded int // of its refusals
}

func newRound(q *queue) *round {
	r := &round{queue: q, started: time.Now(), edits: slices.Clone(q.edits), waits: map[*edit]wait{}, yielded: map[*edit]*edit{}}
	r.ctx, r.abandon = context.WithCancel(q.ctx)
	return r
}

func (r *round) run() {
	var keys [][]normalize.Key
	for _, e := range r.edits {
		keys = append(keys, e.holds, e.wants)
	}
	cfg := r.settingsOfKeys(nil)
	cfg.SkipInvalid = true // so that one plan shows every edit's problems
	run, release := r.zone.newRun(r.ctx, job{names: namesOf(keys...), cfg: cfg, plan: r.plan}, r)
	defer release()
	r.search = run.search

	err := run.attempt(r.ctx)
	r.awaitInSync(run.res)
	stale, wasStale := errors.AsType[*StaleError](err)
	switch {
	case err == nil, errors.Is(err, errWithdrawn):
	case wasStale:
		r.countAttempt(stale, err)
	case r.joint == nil:
		r.finishWaiting(r.edits, err)
	default:
		r.finishWaiting(r.joint.edits, err)
	}
}

// plan drops edits until the others can all be sent, and returns their plan.
func (r *round) plan(s *Snapshot, cfg option.Config) (*changeset.Plan, error) {
	r.failOutsiders(s)
	r.failRefused(cfg.Refused)
	cfg.Refused = nil
	s.skipAliasScan = true // an edit that has to wait anyway is not worth a scan yet
	for {
		r.joint = join(r.candidates())
		p, err := r.joint.plan(r.ctx, s, cfg)
		if err != nil {
			return nil, err
		}
		if skipped := p.Skipped(); len(skipped) > 0 {
			r.enforce(r.joint.judge(skipped))
			continue
		}
		steps := slices.Collect(inner(p).Steps)
		r.planned, r.losses = p, lossesOf(s, r.joint, steps)
		if heldBack := r.holdBack(); heldBack {
			continue
		}
		if s.skipAliasScan != r.skipAliasScan && !s.whole {
			s.skipAliasScan = r.skipAliasScan
			if s.needsAliasScan(steps) {
				continue
			}
		}
		r.succeedAtOnce(r.joint.unchanged(steps))
		return p, nil
	}
}

func (r *round) candidates() []*edit {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.edits), func(e *edit) bool {
		_, waits := r.waits[e]
		_, yields := r.yielded[e]
		return e.stage != waiting || waits || yields
	})
}

// finishWaiting finishes those of the edits that have not been sent.
func (r *round) finishWaiting(edits []*edit, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range edits {
		if e.stage == waiting {
			r.finish(e, err)
		}
	}
}

func (r *round) failOutsiders(s *Snapshot) {
	for _, e := range r.edits {
		if outside := s.outsideZone(e.holds); outside != nil {
			r.finishWaiting([]*edit{e}, outside)
		}
	}
}

// failRefused fails the edits at the names that the service has refused since the last plan.
func (r *round) failRefused(refusals problem.List) {
	for _, p := range refusals[r.heeded:] {
		err := fmt.Errorf("the service refuses %s: %w", p.Key, r.search.causes[p.Key.Name])
		r.finishWaiting(r.joint.byName[p.Key.Name].edits, err)
		clear(r.yielded)
	}
	r.heeded = len(refusals)
}

// countAttempt fails the edits that have made too many plans stale. The others are planned again.
func (r *round) countAttempt(stale *StaleError, err error) {
	contended := r.joint.editsAt(namesOf(stale.Keys))
	if len(contended) == 0 {
		contended = r.joint.edits
	}
	for _, e := range contended {
		e.attempts++
	}
	limit := cmp.Or(r.attempts, defaultAttempts)
	r.finishWaiting(slices.DeleteFunc(slices.Clone(contended), func(e *edit) bool { return e.attempts < limit }), err)
}

var errWithdrawn = errors.New("the batch is no longer wanted as it was planned")

// claim marks a batch's edits as being sent, unless one has been cancelled meanwhile, or a
// name that they give up has come to be wanted.
func (r *round) claim(steps []plan.Step) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	edits := r.joint.editsAt(namesChanged(steps))
	if slices.ContainsFunc(edits, func(e *edit) bool { return e.cancelled != nil }) {
		return errWithdrawn
	}
	if len(r.objections(r.losses.at(namesChanged(steps)))) > 0 {
		return errWithdrawn
	}
	for _, e := range edits {
		e.stage = sending
	}
	return nil
}

// settle gives a batch's edits its outcome.
func (r *round) settle(steps []plan.Step, status Status, err error) {
	edits := r.joint.editsAt(namesChanged(steps))
	if status == Applied {
		r.giveWarnings(edits)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if status == Applied {
		r.wishes.giveUpOn(r.losses.at(namesChanged(steps)))
	}
	for _, e := range edits {
		if e.stage != sending {
			continue
		}
		switch status {
		case Applied:
			r.markApplied(e)
		case Unknown:
			r.finish(e, uncertain(errors.Join(r.ctx.Err(), err)))
		case NotApplied:
			e.stage = waiting
			if e.cancelled != nil {
				r.finish(e, e.cancelled)
			}
		}
	}
}

// markApplied needs the lock.
func (r *round) markApplied(e *edit) {
	e.stage = applied
	switch {
	case r.waitInSync <= 0:
		r.finish(e, nil)
	case e.cancelled != nil:
		r.finish(e, notInSync(e.cancelled))
	}
}

// succeedAtOnce finishes edits that need no change.
func (r *round) succeedAtOnce(edits []*edit) {
	r.giveWarnings(edits)
	r.finishWaiting(edits, nil)
}

func (r *round) giveWarnings(edits []*edit) {
	warnings := map[*edit]changeset.Problems{}
	for _, w := range r.planned.Warnings() {
		for _, e := range r.joint.concerned(w) {
			warnings[e] = append(warnings[e], new(*w))
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range edits {
		if e.stage != finished {
			e.warnings = warnings[e]
		}
	}
}

// awaitInSync finishes the applied edits after one wait, which the next round need not
// share. It gives up once they have all been cancelled.
func (r *round) awaitInSync(res *Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edits := slices.DeleteFunc(slices.Clone(r.edits), func(e *edit) bool { return e.stage != applied })
	if len(edits) == 0 {
		return
	}
	ctx, cancel := context.WithCancel(r.queue.ctx)
	r.workers.Go(func() { r.finishAll(edits, r.zone.wait(ctx, res)) })
	r.workers.Go(func() {
		for _, e := range edits {
			<-e.done
		}
		cancel()
	})
}
