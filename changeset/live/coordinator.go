package live

import (
	"cmp"
	"context"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/changeset/live/internal/merge"
	"github.com/r53plan/r53plan/normalize"
)

// ErrClosed is the error of an edit that [Coordinator.Close] kept from being sent.
var ErrClosed = merge.ErrClosed

// ErrUncertain marks the error of an edit whose outcome could not be found out.
var ErrUncertain = merge.ErrUncertain

// A Coordinator applies the edits of many resources in shared batches. Use this when you
// write a Terraform provider with one record set in each resource; other programs need
// only a [Zone].
//
// It lets two resources make a change together that neither could make alone, as when
// each holds one half of a failover pair. Share one among all of a provider's resources.
// It is safe for concurrent use, and runs no goroutine while it has no edits.
type Coordinator struct {
	config *config
	client Client
	group  *merge.Group

	mu    sync.Mutex
	zones map[string]*Zone // By bare ID.
}

// NewCoordinator returns a coordinator for the zones of one account.
func NewCoordinator(client Client, opts ...Option) *Coordinator {
	c := newConfig(opts, forCoordinator)
	group := merge.NewGroup(merge.Settings{
		Gather: c.gather, Patience: c.patience, BriefWait: c.briefWait, Grace: c.sending.Grace,
		Attempts: cmp.Or(c.attempts, apply.DefaultAttempts), WaitsForSync: c.sending.WaitInSync > 0,
	})
	return &Coordinator{config: c, client: client, group: group, zones: map[string]*Zone{}}
}

// Zone returns a handle that shares the coordinator's client, options and limiter. Its
// previews tell the coordinator which edits are coming.
func (c *Coordinator) Zone(zoneID string) *Zone {
	c.mu.Lock()
	defer c.mu.Unlock()
	id := normalize.ZoneID(zoneID)
	if c.zones[id] == nil {
		z := c.config.open(c.client, changeset.Zone{ID: id})
		z.queue = c.group.NewQueue(merge.Zone{Reader: z.reader, Executor: z.executor, Config: c.config.settingsOfKeys(nil), AliasScan: c.config.sending.Aliases})
		c.zones[id] = z
	}
	return c.zones[id]
}

// Submit replaces one resource's record sets, and returns once that is applied. An edit is
// atomic, so it must fit one batch.
//
// The resource owns the keys of before. A record set there that has values or a target is
// also a condition: the zone's must be equivalent, as [Zone.Refresh] compares them. One
// with only a key replaces whatever is there.
//
// Edits that wait together share a batch, and those at one name succeed or fail together.
// Others fail alone, with [changeset.Problems] whose indexes count in after. An edit that is
// only [changeset.Problem.Blocked] waits for the edit that unblocks it (see [Patience]), and
// otherwise fails with nothing changed.
//
// An edit that stops a name from resolving waits a second for an edit that replaces it, or
// up to Patience if [Zone.Preview] has just announced one. It fails if an edit that wanted
// the name has failed, until the coordinator has been idle for Patience or an hour has
// passed.
//
// If ctx ends before the edit is sent, it never is. If it ends later, Submit still waits
// for the outcome (see [Grace]). After an error nothing has changed, unless it is
// [ErrUncertain] or [ErrNotInSync].
func (c *Coordinator) Submit(ctx context.Context, zoneID string, before, after []types.ResourceRecordSet) (warnings changeset.Problems, err error) {
	if c.config.err != nil {
		return nil, c.config.err
	}
	warnings, err = c.Zone(zoneID).queue.Submit(ctx, before, after)
	return warnings, publish(err)
}

// Close fails the edits that have not been sent with [ErrClosed], and waits for the
// outcome of those that have.
func (c *Coordinator) Close() { c.group.Close() }
