// Package apply sends plans to a hosted zone, and records what became of each batch.
//
// A [Run] is one call of package live. It either sends a plan that it is given
// ([Executor.Given]), or makes its own plans from a [Job] ([Executor.Start]). Both kinds
// send through the same loop, and both look at the zone when a reply leaves a doubt.
package apply

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/rrset"
)

// Options are the settings of a handle that concern sending. The functions may be nil.
type Options struct {
	// Grace is how long a cancelled call may take to learn the outcome of its last request.
	Grace time.Duration
	// WaitInSync, if positive, is how long [Run.Wait] waits.
	WaitInSync time.Duration
	// Aliases says whether a check looks for what points at a name that stops resolving.
	Aliases read.AliasScan
	// VerifyPublic says that the reader was told of a public zone, perhaps only by omission.
	VerifyPublic bool
	// Progress is called after each batch that is applied, or is found to be.
	Progress func(done, total int)
	// BeforeBatch is called once before a batch is first sent. An error stops the run.
	BeforeBatch func(p *plan.Plan, batch int) error
}

// An Executor sends plans to one zone. It is safe for concurrent use.
type Executor struct {
	api     *service.Zone
	reader  *read.Zone
	options Options

	// rejected has the names that Route 53 rejected in earlier runs.
	rejected atomic.Pointer[read.Names]
	// blocked says that a probe has found every write rejected, and none has been accepted since.
	blocked atomic.Bool
	// writes counts the batches that runs have committed, or may have.
	writes atomic.Uint64
}

// New returns an Executor for the zone that reader reads.
func New(reader *read.Zone, options Options) *Executor {
	return &Executor{api: reader.API(), reader: reader, options: options}
}

// Writes returns a number that grows whenever a run may have changed the zone.
func (e *Executor) Writes() uint64 { return e.writes.Load() }

// canWait returns an error if the options ask for a wait that the client cannot make.
func (e *Executor) canWait() error {
	if e.options.WaitInSync <= 0 {
		return nil
	}
	return e.api.CanWait()
}

// A Gate decides last whether a batch is sent, and is told what became of it.
type Gate interface {
	// Claim is called before each request. An error holds the batch back.
	Claim(steps []plan.Step) error
	// Settle is called with the outcome, and with NotApplied before a pause for throttling.
	Settle(steps []plan.Step, status Status, err error)
}

// A Run is one call's sending, and its record. It is not safe for concurrent use.
type Run struct {
	// Progress starts as that of the options, and may be replaced.
	Progress func(done, total int)
	// Unchecked says that a given plan has to pass its check before any of it is sent.
	Unchecked bool

	executor *Executor
	// job is the zero Job for a plan that was given.
	job Job
	// givenActions has the actions of job.Given. It is filled on first use.
	givenActions map[keyAction]bool
	// justRead says that no change has been requested since the job last read the zone.
	justRead bool
	search   *search
	origin   origin
	// lastRejected is set while the run plans again with details that it lacked before.
	lastRejected rejectedRequest
	// config has the options that a given plan is checked with.
	config *option.Config
	// writesAtStart is the executor's count of writes when a plan was given.
	writesAtStart uint64
	// listed has the record sets at the keys of a given plan, as its check has found them.
	listed listedForms

	// plan is the latest plan, or nil if there has been none.
	plan *plan.Plan
	// batches has those that earlier plans may have applied, and then those of plan.
	batches []*batch
	// next is the index of the first batch that the run has not yet got past.
	next int
	// regrouped says that batches is not simply the batches of plan.
	regrouped bool
	// warnings has those that the run has found beyond those of plan.
	warnings problem.List

	changeID      string
	inSync        bool
	awaitsApplied bool
}

// An origin says who may have applied a batch that the run finds applied without sending it.
type origin uint8

const (
	// ownPlan is a plan that the run has made, so someone else has edited the zone.
	ownPlan origin = iota
	// givenPlan is a plan that the caller gave, so the batch needs no sending.
	givenPlan
	// resumablePlan is a given plan of which an earlier call may have applied any part.
	resumablePlan
)

// Start returns a run that makes its own plans; see [Run.Attempt].
func (e *Executor) Start() *Run {
	return &Run{Progress: e.options.Progress, executor: e, search: newSearch(rrset.Get(e.rejected.Load()))}
}

// sendThrough sends the batches before end in order, and stops at the first that fails.
// That one is then batches[next].
func (r *Run) sendThrough(ctx, graceCtx context.Context, end int) error {
	for ; r.next < end; r.next++ {
		if r.batches[r.next].status != Applied {
			if err := r.sendNext(ctx, graceCtx); err != nil {
				return err
			}
		}
		if r.Progress != nil {
			r.Progress(r.next+1, len(r.batches)+r.search.laterBatches())
		}
	}
	return nil
}

// sendNext sends batches[next], and records the outcome.
func (r *Run) sendNext(ctx, graceCtx context.Context) error {
	b := r.batches[r.next]
	result := r.send(ctx, graceCtx, b)
	b.status, b.sent, b.foreign = result.status, result.sent, result.foreign
	if b.sent {
		r.changeID, r.inSync = result.changeID, false
		r.executor.writes.Add(1)
	}
	if b.sent && b.status == Applied {
		r.search.doubt = nil
		r.executor.blocked.Store(false)
	}
	if r.origin == resumablePlan {
		r.findApplied(graceCtx, result)
	}
	return result.err
}

// failure returns the error of a run that has stopped at batches[next].
func (r *Run) failure(ctx context.Context, err error) error {
	if ctx.Err() != nil && !errors.Is(err, ctx.Err()) {
		err = errors.Join(ctx.Err(), err)
	}
	return fmt.Errorf("batch %d of %d: %w", r.next+1, len(r.batches), err)
}
