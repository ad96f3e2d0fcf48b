package live

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/r53plan/r53plan/normalize"
)

// A queue holds one zone's edits, in the order they came, and runs rounds on them.
type queue struct {
	*Coordinator
	zone *Zone
	wake chan struct{}

	edits   []*edit
	working bool
	round   *round // the one under way, if any
	wishes  wishes
}

func newQueue(c *Coordinator, zoneID string) *queue {
	q := &queue{
		Coordinator: c, zone: c.open(c.client, zoneID), wake: make(chan struct{}, 1),
		wishes: wishes{announced: map[normalize.Name][]normalize.Key{}, failed: map[normalize.Name][]failedWish{}},
	}
	q.zone.queue = q
	return q
}

// nudge has the worker try the edits that wait again.
func (q *queue) nudge() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// add needs the lock.
func (q *queue) add(e *edit) {
	if !q.working { // no round will clear away those that failed at once
		q.edits = nil
	}
	q.edits = append(q.edits, e)
	q.unfinished++
	q.wishes.withdraw(e.wants)
	q.nudge()
}

// finish needs the lock. Only its first call for an edit counts.
func (q *queue) finish(e *edit, err error) {
	if e.stage == finished {
		return
	}
	if q.ctx.Err() != nil && e.stage == waiting && errors.Is(err, context.Canceled) {
		err = ErrClosed
	}
	if err == nil || e.stage == applied {
		q.wishes.granted(e.gains)
	} else {
		q.wishes.fail(e.gains, e.holds, err)
	}
	// Trying to give up a name again and again must not keep the refusal alive.
	if !isNameWanted(err) {
		q.lastBusy = time.Now()
	}
	q.unfinished--
	e.stage, e.err = finished, err
	close(e.done)
	q.nudge()
}

// finishAll takes the lock.
func (q *queue) finishAll(edits []*edit, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range edits {
		q.finish(e, err)
	}
}

// cancel finishes an edit, unless its batch is in flight.
func (q *queue) cancel(e *edit, cause error) (inFlight bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e.cancelled = cause
	switch e.stage {
	case waiting:
		q.finish(e, errors.Join(cause, e.blocked))
	case applied:
		q.finish(e, notInSync(cause))
	case sending, finished:
	}
	if q.round != nil && !slices.ContainsFunc(q.round.edits, isAwaited) {
		q.round.abandon()
	}
	return e.stage == sending
}

func isAwaited(e *edit) bool { return e.stage < applied && e.cancelled == nil }

// work runs rounds until the queue is empty.
func (q *queue) work() {
	for {
		_ = sleep(q.ctx, q.gather) // begin notices Close
		r := q.begin()
		if r == nil {
			return
		}
		r.run()
		wakeAt := q.end(r)
		select {
		case <-q.wake:
		case <-q.ctx.Done():
		case <-time.After(time.Until(wakeAt)):
		}
	}
}

// begin returns a round of the edits that wait. With none, the worker is done.
func (q *queue) begin() *round {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range q.edits {
		if q.ctx.Err() != nil && e.stage == waiting {
			q.finish(e, ErrClosed)
		}
	}
	select {
	case <-q.wake:
	default:
	}
	q.edits = slices.DeleteFunc(q.edits, func(e *edit) bool { return e.stage != waiting })
	q.working = len(q.edits) > 0
	if !q.working {
		return nil
	}
	q.round = newRound(q)
	return q.round
}

// end fails the edits that are out of patience, and returns when the next round is due
// if nothing happens before.
func (q *queue) end(r *round) time.Time {
	q.mu.Lock()
	defer q.mu.Unlock()
	r.abandon()
	q.round = nil
	r.expire()

	now := time.Now()
	if !slices.ContainsFunc(r.edits, func(e *edit) bool { return e.stage == waiting }) {
		return now
	}
	wakeAt := now.Add(max(q.patience, q.briefWait))
	for _, e := range r.edits {
		wait, waits := r.waits[e]
		switch {
		case e.stage == applied, e.stage == waiting && !waits: // the zone has changed, or it was only passed over
			return now
		case e.stage == waiting && wait.until.After(r.started) && wait.until.Before(wakeAt):
			wakeAt = wait.until
		}
	}
	return wakeAt
}
