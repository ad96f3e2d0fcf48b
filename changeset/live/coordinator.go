package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

// ErrClosed is the error of an edit that [Coordinator.Close] kept from being sent.
var ErrClosed = errors.New("the coordinator is closed")

// ErrUncertain marks the error of an edit whose outcome could not be found out.
var ErrUncertain = errors.New("the edit may have been applied")

func uncertain(err error) error { return fmt.Errorf("%w: %w", ErrUncertain, err) }

// A Coordinator applies the edits of many resources in shared batches. That lets two
// resources make a change together that neither could make alone, as when each holds
// one half of a failover pair. Share one among all of a provider's resources. It is
// safe for concurrent use, and runs no goroutine while it has no edits.
type Coordinator struct {
	*config
	client  Client
	ctx     context.Context // ends at Close
	stop    context.CancelFunc
	workers sync.WaitGroup

	mu         sync.Mutex // guards what follows, and the mutable fields of each queue and edit
	queues     map[string]*queue
	unfinished int       // edits, in all zones
	lastBusy   time.Time // when one last finished
}

// NewCoordinator returns a coordinator for the zones of one account.
func NewCoordinator(client Client, opts ...Option) *Coordinator {
	c := &Coordinator{config: newConfig(opts), client: client, queues: map[string]*queue{}}
	c.ctx, c.stop = context.WithCancel(context.Background())
	return c
}

// Zone returns a handle that shares the coordinator's client, options and limiter. Its
// previews tell the coordinator which edits are coming.
func (c *Coordinator) Zone(zoneID string) *Zone {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.queue(zoneID).zone
}

func (c *Coordinator) queue(zoneID string) *queue {
	id := normalize.ZoneID(zoneID)
	if c.queues[id] == nil {
		c.queues[id] = newQueue(c, id)
	}
	return c.queues[id]
}

// Submit replaces one resource's sets, and returns once that is applied. An edit is
// atomic, so it must fit one batch.
//
// The resource owns the keys of before. A set there that has values or a target is also
// a guard: the zone's must mean the same, as [Zone.Refresh] compares. One with only a
// key takes whatever is there.
//
// Edits that wait together share a batch, and those at one name stand or fall together.
// Others fail alone, with [changeset.Problems] that index after. An edit that is only
// [changeset.Problem.Blocked] waits for the one that unblocks it (see [Patience]), and
// otherwise fails with nothing changed.
//
// An edit that takes away a name's answer waits a second for a successor, or up to
// Patience for one that [Zone.Preview] has announced. It fails if an edit that wanted the
// name has failed, until the coordinator has been idle for Patience.
//
// If ctx ends before the edit is sent, it never is. If later, Submit still waits for
// the outcome (see [Grace]). After an error nothing has changed, unless it is
// [ErrUncertain] or [ErrNotInSync].
func (c *Coordinator) Submit(ctx context.Context, zoneID string, before, after []types.ResourceRecordSet) (warnings changeset.Problems, err error) {
	e, invalid := newEdit(before, after)
	q, err := c.enqueue(ctx, zoneID, e, invalid)
	if err != nil {
		return nil, err
	}
	select {
	case <-e.done:
		return e.warnings, e.err
	case <-ctx.Done():
	}

	if inFlight := q.cancel(e, ctx.Err()); !inFlight {
		return e.warnings, e.err
	}
	select {
	case <-e.done:
		return e.warnings, e.err
	case <-time.After(c.grace):
		return nil, uncertain(ctx.Err())
	}
}

// enqueue fails an edit at once if it is invalid or cancelled. It still counts as having
// wanted its names.
func (c *Coordinator) enqueue(ctx context.Context, zoneID string, e *edit, invalid error) (*queue, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return nil, ErrClosed
	}
	if c.unfinished == 0 {
		c.forgetOldFailures()
	}
	q := c.queue(zoneID)
	q.add(e)
	if err := cmp.Or(invalid, ctx.Err()); err != nil {
		q.finish(e, err)
		return q, nil
	}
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
