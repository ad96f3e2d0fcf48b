package merge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
)

// A Queue holds one zone's unfinished edits. It runs a worker while any of them waits.
type Queue struct {
	group *Group
	zone  Zone
	wake  chan struct{} // It has a value if an edit has come or gone since the last round began.

	mu       sync.Mutex
	tickets  map[*edit]*ticket // A finished edit has none.
	arrivals []*edit           // In order: those that the last round began with, and all that came since.
	demand   *demand
	working  bool // A worker is running.
	paused   bool // See Pause.
}

// A ticket is the state of an edit. The queue's lock guards it until done is closed.
type ticket struct {
	stage   stage
	blocked error // Why it last had to wait.

	done     chan struct{}
	warnings changeset.Problems
	err      error
}

type stage uint8

const (
	waiting stage = iota // It has not been sent, or its batch was not applied.
	sending              // Its batch is in flight.
	applied              // It waits only for INSYNC.
)

// NewQueue returns an empty queue for a zone.
func (g *Group) NewQueue(zone Zone) *Queue {
	return &Queue{group: g, zone: zone, wake: make(chan struct{}, 1), tickets: map[*edit]*ticket{}, demand: newDemand()}
}

// Submit is live.Coordinator.Submit for the queue's zone.
func (q *Queue) Submit(ctx context.Context, before, after []types.ResourceRecordSet) (changeset.Problems, error) {
	e, invalid := newEdit(before, after, time.Now())
	idleUntil, err := q.group.enter(e.arrived)
	if err != nil {
		return nil, err
	}
	t := q.add(e, idleUntil, cmp.Or(invalid, ctx.Err()))
	select {
	case <-t.done:
		return t.warnings, t.err
	case <-ctx.Done():
	}

	if inFlight := q.cancel(e, ctx.Err()); !inFlight {
		return t.warnings, t.err
	}
	select {
	case <-t.done:
		return t.warnings, t.err
	case <-time.After(q.group.settings.Grace):
		return nil, uncertain(ctx.Err())
	}
}

func uncertain(err error) error { return fmt.Errorf("%w: %w", ErrUncertain, err) }

// add queues an edit, or fails it at once if there is an error.
func (q *Queue) add(e *edit, idleUntil time.Time, err error) *ticket {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.demand.sweep(idleUntil, e.arrived, q.group.settings.Patience)
	q.demand.withdraw(e.wants)
	e.isRetry = q.demand.hasFailed(e)
	t := &ticket{done: make(chan struct{})}
	q.tickets[e] = t
	if err != nil {
		q.finishLocked(e, err)
		return t
	}
	q.arrivals = append(q.arrivals, e)
	q.nudge()
	if !q.working {
		q.working = true
		q.group.running.Go(q.work)
	}
	return t
}

// nudge has the worker try the waiting edits again.
func (q *Queue) nudge() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// cancel finishes an edit, unless its batch is in flight.
func (q *Queue) cancel(e *edit, cause error) (inFlight bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	t := q.tickets[e]
	if t == nil {
		return false
	}
	e.stopAwaiting(cause)
	q.finishCancelledLocked(e)
	return t.stage == sending
}

// finishCancelledLocked finishes an edit if it is cancelled and its outcome is known.
func (q *Queue) finishCancelledLocked(e *edit) {
	switch t, cause := q.tickets[e], context.Cause(e.awaited); {
	case cause != nil && t.stage == waiting:
		q.finishLocked(e, errors.Join(cause, t.blocked))
	case cause != nil && t.stage == applied:
		q.finishLocked(e, apply.NotInSync(cause))
	}
}

// finish finishes those of the edits that are at a stage.
func (q *Queue) finish(edits []*edit, at stage, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range q.atLocked(edits, at) {
		q.finishLocked(e, err)
	}
}

// finishLocked gives an edit its outcome, unless it has one.
func (q *Queue) finishLocked(e *edit, err error) {
	t := q.tickets[e]
	if t == nil {
		return
	}
	if q.group.ctx.Err() != nil && t.stage == waiting && errors.Is(err, context.Canceled) {
		err = ErrClosed
	}
	if err == nil || t.stage == applied {
		q.demand.grant(e.gains)
	} else {
		q.demand.fail(e.gains, e.holds, err, time.Now())
	}
	delete(q.tickets, e)
	q.group.leave(err)
	t.err = err
	close(t.done)
	e.stopAwaiting(nil)
	q.nudge()
}

// at returns those of the edits that are at a stage.
func (q *Queue) at(edits []*edit, s stage) []*edit {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.atLocked(edits, s)
}

func (q *Queue) atLocked(edits []*edit, s stage) []*edit {
	return slices.DeleteFunc(slices.Clone(edits), func(e *edit) bool { return q.tickets[e] == nil || q.tickets[e].stage != s })
}

// begin returns the edits of the next round. If there is no more work, the worker must return.
func (q *Queue) begin() (edits []*edit, more bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.group.ctx.Err() != nil {
		for _, e := range q.atLocked(q.arrivals, waiting) {
			q.finishLocked(e, ErrClosed)
		}
	}
	select {
	case <-q.wake:
	default:
	}
	q.arrivals = q.atLocked(q.arrivals, waiting) // No batch is in flight between rounds.
	q.working = len(q.arrivals) > 0
	if q.paused {
		return nil, q.working
	}
	return slices.Clip(q.arrivals), q.working
}

// completeLocked adds to a round's situation what the queue knows.
func (q *Queue) completeLocked(s situation) situation {
	s.settings, s.now, s.unsent, s.demand = q.group.settings, time.Now(), q.atLocked(q.arrivals, waiting), q.demand
	return s
}

// decide makes the decision about a plan, and carries out the queue's part of it.
func (q *Queue) decide(s situation) (d decision, at time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	s = q.completeLocked(s)
	d = decide(s)
	for e, err := range d.fail {
		q.finishLocked(e, err)
	}
	for e, w := range d.wait {
		if t := q.tickets[e]; t != nil {
			t.blocked = w.cause
		}
	}
	return d, s.now
}

// setWarnings gives edits the warnings that Submit returns.
func (q *Queue) setWarnings(edits []*edit, warnings problemsByEdit) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range edits {
		if t := q.tickets[e]; t != nil {
			t.warnings = warnings[e]
		}
	}
}

// claim marks the edits of a batch as being sent. It reports false, and marks none, if one
// has been cancelled since it was planned, or a name that they release has come to be wanted.
func (q *Queue) claim(edits []*edit, s situation) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	isCancelled := func(e *edit) bool { return e.awaited.Err() != nil }
	if slices.ContainsFunc(edits, isCancelled) || !decide(q.completeLocked(s)).sends() {
		return false
	}
	for _, e := range edits {
		q.tickets[e].stage = sending
	}
	return true
}

// settle moves claimed edits on to applied, or back to waiting.
func (q *Queue) settle(edits []*edit, to stage) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range q.atLocked(edits, sending) {
		q.tickets[e].stage = to
		if to == applied && !q.group.settings.WaitsForSync {
			q.finishLocked(e, nil)
		} else {
			q.finishCancelledLocked(e)
		}
	}
	if to == applied {
		q.nudge() // The zone has changed, which may unblock other edits.
	}
}

// end fails the edits that have run out of patience by the end of a round.
func (q *Queue) end(s situation, roundStarted time.Time) expiry {
	q.mu.Lock()
	defer q.mu.Unlock()
	s = q.completeLocked(s)
	x := expire(s, roundStarted)
	for _, w := range s.waits {
		if w.kind == forRelease {
			q.demand.lastMove = s.now
		}
	}
	for _, e := range x.fail {
		if w := s.waits[e]; w.kind == forRelease {
			q.demand.failedMove = failure{cause: w.cause, at: s.now}
		}
		q.finishLocked(e, s.waits[e].cause)
	}
	return x
}

// Pause keeps new rounds from starting until resume is called, so that a test can put
// several edits in one.
func (q *Queue) Pause() (resume func()) {
	set := func(paused bool) {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.paused = paused
		q.nudge()
	}
	set(true)
	return func() { set(false) }
}

// Count returns, for tests, how many edits are unfinished, how many of those have had to
// wait, and how many last waited for a replacement.
func (q *Queue) Count() (unfinished, blocked, heldBack int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, t := range q.tickets {
		if t.blocked != nil {
			blocked++
		}
		if errors.Is(t.blocked, errAwaitsReplacement) {
			heldBack++
		}
	}
	return len(q.tickets), blocked, heldBack
}
