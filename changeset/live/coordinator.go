package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// ErrClosed is the error of an edit that [Coordinator.Close] kept from being sent.
var ErrClosed = errors.New("the coordinator is closed")

// ErrUncertain marks the error of an edit whose outcome could not be found out.
var ErrUncertain = errors.New("the edit may have been applied")

// A Coordinator applies the edits of many resources in shared batches. That lets two
// resources make a change together that neither could make alone, as when each holds
// one half of a failover pair. Share one among all of a provider's resources. It is
// safe for concurrent use, and runs no goroutine while it has no edits.
type Coordinator struct {
	config
	client  Client
	ctx     context.Context // ends at Close
	stop    context.CancelFunc
	workers sync.WaitGroup

	mu     sync.Mutex // guards queues, and the mutable fields of each queue and edit
	queues map[string]*queue
}

// A queue holds one zone's edits, in the order they came.
type queue struct {
	*Coordinator
	zone    *Zone
	edits   []*edit
	wake    chan struct{}
	working bool
	round   []*edit            // those that the worker is busy with
	abandon context.CancelFunc // ends the round
}

type edit struct {
	before, afterKeys []normalize.Key
	after             []types.ResourceRecordSet

	sending   bool  // its batch is being sent, or has been
	applied   bool  // it only waits for INSYNC
	parked    bool  // it is out of this round, for being blocked
	finished  bool  // done is closed
	cancelled error // why the caller no longer wants it
	blocked   error // why it was last parked
	deadline  time.Time
	attempts  int

	done     chan struct{}
	warnings changeset.Problems
	err      error
}

// NewCoordinator returns a coordinator for the zones of one account.
func NewCoordinator(client Client, opts ...Option) *Coordinator {
	c := &Coordinator{config: newConfig(opts), client: client, queues: map[string]*queue{}}
	c.ctx, c.stop = context.WithCancel(context.Background())
	return c
}

// Zone returns a handle that shares the coordinator's client, options and limiter.
func (c *Coordinator) Zone(zoneID string) *Zone {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.queue(zoneID).zone
}

func (c *Coordinator) queue(zoneID string) *queue {
	id := normalize.ZoneID(zoneID)
	if c.queues[id] == nil {
		c.queues[id] = &queue{Coordinator: c, zone: c.open(c.client, id), wake: make(chan struct{}, 1)}
	}
	return c.queues[id]
}

// Submit replaces one resource's sets, and returns once that is applied. Of before,
// only the keys count: they are the sets that the resource owns. An edit is atomic,
// so it must fit one batch.
//
// Edits that wait together share a batch, and one that is invalid fails alone, with
// [changeset.Problems] that index after. One that is only [changeset.Problem.Blocked]
// waits for the edit that unblocks it (see [Patience]), and otherwise fails with
// nothing changed.
//
// If ctx ends before the edit is sent, it never is. If later, Submit still waits for
// the outcome (see [Grace]). After an error nothing has changed, unless it is
// [ErrUncertain] or [ErrNotInSync].
func (c *Coordinator) Submit(ctx context.Context, zoneID string, before, after []types.ResourceRecordSet) (warnings changeset.Problems, err error) {
	e := &edit{before: normalize.Keys(before), afterKeys: normalize.Keys(after), after: slices.Clone(after), done: make(chan struct{})}
	e.after = rrset.CloneAll(after)
	q, err := c.enqueue(ctx, zoneID, e)
	if err != nil {
		return nil, err
	}
	select {
	case <-e.done:
		return e.warnings, e.err
	case <-ctx.Done():
	}
	q.cancel(e, ctx.Err())
	select {
	case <-e.done:
		return e.warnings, e.err
	case <-time.After(c.grace):
		return nil, uncertain(ctx.Err())
	}
}

func uncertain(err error) error { return fmt.Errorf("%w: %w", ErrUncertain, err) }

func (c *Coordinator) enqueue(ctx context.Context, zoneID string, e *edit) (*queue, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return nil, ErrClosed
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	q := c.queue(zoneID)
	q.edits = append(q.edits, e)
	q.nudge()
	if !q.working {
		q.working = true
		c.workers.Go(q.work)
	}
	return q, nil
}

// Close fails the edits that have not been sent with [ErrClosed], and waits for the
// outcome of those that have.
func (c *Coordinator) Close() {
	c.mu.Lock()
	c.stop()
	c.mu.Unlock()
	c.workers.Wait()
}

func (q *queue) nudge() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *queue) cancel(e *edit, cause error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if e.cancelled = cause; !e.sending {
		e.finish(errors.Join(cause, e.blocked))
	} else if e.applied {
		e.finish(notInSync(cause))
	}
	if q.abandon != nil && !slices.ContainsFunc(q.round, func(e *edit) bool { return !e.finished && e.cancelled == nil }) {
		q.abandon()
	}
	q.nudge()
}

func (e *edit) keys() []normalize.Key { return slices.Concat(e.before, e.afterKeys) }

// finish needs the lock. Only its first call counts.
func (e *edit) finish(err error) {
	if !e.finished {
		e.finished, e.err = true, err
		close(e.done)
	}
}

func (q *queue) finish(err error, edits ...*edit) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range edits {
		if q.ctx.Err() != nil && !e.sending && errors.Is(err, context.Canceled) {
			e.finish(ErrClosed)
		}
		e.finish(err)
	}
}

// work runs rounds until the queue is empty.
func (q *queue) work() {
	for {
		_ = sleep(q.ctx, q.gather) // begin notices Close
		ctx, edits := q.begin()
		if len(edits) == 0 {
			return
		}
		started := time.Now()
		q.attempt(ctx, edits, nil)
		if wakeAt, idle := q.end(started); idle {
			select {
			case <-q.wake:
			case <-q.ctx.Done():
			case <-time.After(time.Until(wakeAt)):
			}
		}
	}
}

// begin returns the edits that wait. With none, the worker is done.
func (q *queue) begin() (context.Context, []*edit) {
	q.mu.Lock()
	defer q.mu.Unlock()
	select {
	case <-q.wake:
	default:
	}
	q.edits = slices.DeleteFunc(q.edits, func(e *edit) bool {
		if q.ctx.Err() != nil && !e.sending {
			e.finish(ErrClosed)
		}
		return e.finished || e.sending
	})
	if q.working = len(q.edits) > 0; !q.working {
		return nil, nil
	}
	for _, e := range q.edits {
		e.parked = false
	}
	var ctx context.Context
	ctx, q.abandon = context.WithCancel(q.ctx)
	q.round = slices.Clone(q.edits)
	return ctx, slices.Clone(q.edits)
}

// end fails the edits that are out of patience. It reports whether all the others are
// blocked with nothing new to try, and if so until when.
func (q *queue) end(started time.Time) (wakeAt time.Time, idle bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.abandon()
	round := q.round
	q.round, q.abandon = nil, nil
	if slices.ContainsFunc(round, func(e *edit) bool { return e.sending }) {
		q.nudge() // the zone has changed, which may unblock the rest
	}
	for _, e := range round {
		switch {
		case e.finished || e.sending:
		case !e.parked:
			q.nudge()
		case !started.Before(e.deadline):
			e.finish(e.blocked)
		case !idle || e.deadline.Before(wakeAt):
			wakeAt, idle = e.deadline, true
		}
	}
	return wakeAt, idle
}
