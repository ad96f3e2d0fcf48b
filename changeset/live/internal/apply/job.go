package apply

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/normalize"
)

// This file is the loop behind every call that plans for itself: read, plan, send, and plan
// again if Route 53 rejects a name.

// DefaultAttempts is how often a call reads and plans, when its plans turn out stale.
const DefaultAttempts = 5

// A Job says how a run makes its plans.
type Job struct {
	// Read returns a snapshot that the run may change.
	Read func(ctx context.Context) (*read.Snapshot, error)
	// Plan plans what is still to be done. The snapshot shows what the run has applied.
	Plan func(ctx context.Context, s *read.Snapshot, sofar Feedback) (*plan.Plan, error)
	// Isolate makes the run find the names that Route 53 rejects, and go on without them.
	Isolate bool
	// Gate may be nil.
	Gate Gate
	// Reread says when the record sets that UPSERTs overwrite are read again first.
	Reread Reread
	// Given has the changes of a caller that chose their actions itself.
	Given []types.Change
}

// A Reread says before which requests the record sets that UPSERTs overwrite are read again.
type Reread uint8

// The choices.
const (
	EveryRequest  Reread = iota // The caller wants every write to be conditional.
	LaterRequests               // The caller wants UPSERTs, and an undo should restore what they overwrite.
	Never                       // The caller relies on a snapshot of its own.
)

// Feedback is what a run has learned that its next plan must take into account.
type Feedback struct {
	// Rejected has every record set that Route 53 has rejected so far, in that order.
	Rejected []Rejection
	// Created has the keys of the new record sets that are applied so far.
	Created []normalize.Key

	isolate bool
}

// A Rejection is a record set that Route 53 has rejected.
type Rejection struct {
	Problem problem.Problem
	// Err is the error of the request.
	Err error
}

// Sending returns the feedback as the planner takes it.
func (f Feedback) Sending() pipeline.Sending {
	sending := pipeline.Sending{KeepUnits: f.isolate}
	for _, rejection := range f.Rejected {
		sending.Rejected = append(sending.Rejected, rejection.Problem)
	}
	return sending
}

// RetryOn calls try until its error is not of the type E, or it has made so many attempts.
func RetryOn[E error](ctx context.Context, attempts int, try func() error) error {
	backoff := service.Backoff{First: 20 * time.Millisecond, Longest: time.Second}
	for attempt := 1; ; attempt++ {
		err := try()
		if _, retry := errors.AsType[E](err); !retry || attempt >= attempts {
			return err
		}
		if err := service.Sleep(ctx, backoff.Pause(attempt-1)); err != nil {
			return err
		}
	}
}

// Attempt reads the zone once, and sends plans until one is through or has failed. After a
// [*StaleError] it may be called again, and adds to the same record.
func (r *Run) Attempt(ctx context.Context, job Job) error {
	if err := r.executor.canWait(); err != nil {
		return err
	}
	graceCtx, cancel := service.WithGrace(ctx, r.executor.options.Grace)
	defer cancel()
	r.job, r.justRead = job, true

	s, err := job.Read(ctx)
	if err != nil {
		return err
	}
	for {
		p, err := job.Plan(ctx, s, r.feedback())
		if err != nil {
			return err
		}
		r.adopt(p)
		first := r.next
		again, err := r.sendPlan(ctx, graceCtx, s)
		if err != nil {
			return r.failure(ctx, err)
		}
		if !again {
			return r.finish(ctx, graceCtx, s, r.batches[:first])
		}
		s.Advance(appliedSteps(r.batches[first:]))
	}
}

func (r *Run) feedback() Feedback {
	return Feedback{Rejected: r.search.rejections, Created: r.createdKeys(), isolate: r.job.Isolate}
}

// finish ends a run whose last plan was made on s, after the batches of any earlier plans.
func (r *Run) finish(ctx, graceCtx context.Context, s *read.Snapshot, earlier []*batch) error {
	// A gate has seen each plan and each rejection as it came, and needs no summing up.
	sumUp := r.job.Gate == nil
	if sumUp && r.search.doubt != nil {
		if err := r.probe(ctx, graceCtx, r.search.doubt); err != nil {
			return err
		}
	}
	if r.job.Isolate {
		r.executor.rejected.Store(new(r.search.nextSuspects()))
	}
	if sumUp && len(earlier) > 0 {
		r.plan = r.withEarlierWarnings(ctx, s, earlier)
	}
	return nil
}

// withEarlierWarnings returns a plan that has the latest one's skipped names, and the warnings
// of the whole run. A plan warns only of what it causes, so that takes one more, on the zone
// without the earlier batches. If it fails, the first plan's warnings stand in, though
// some may be about names that were rejected since.
func (r *Run) withEarlierWarnings(ctx context.Context, s *read.Snapshot, earlier []*batch) *plan.Plan {
	s.Revert(appliedSteps(earlier))
	whole, err := r.job.Plan(ctx, s, r.feedback())
	if err != nil {
		return r.plan.WithWarnings(earlier[0].plan.Warnings())
	}
	return whole.WithSkipped(r.plan.Skipped())
}

// sendPlan sends the latest plan, which was made on s. It reports whether to plan again.
func (r *Run) sendPlan(ctx, graceCtx context.Context, s *read.Snapshot) (again bool, err error) {
	if r.search.splitting {
		return r.sendPieces(ctx, graceCtx, s)
	}
	err = r.sendThrough(ctx, graceCtx, len(r.batches))
	if err == nil {
		return false, nil
	}
	_, err = r.learnFrom(ctx, graceCtx, s, err)
	return true, err
}

// sendPieces sends the latest plan in the pieces that the search chooses. It sets rejected
// units aside and goes on with those that need no other, so that one new plan serves any
// number of rejections.
func (r *Run) sendPieces(ctx, graceCtx context.Context, s *read.Snapshot) (again bool, err error) {
	r.search.begin(r.plan.Units())
	defer r.search.end()
	for {
		piece := r.search.nextPiece()
		if len(piece) == 0 {
			return len(r.search.unsent()) > 0, nil
		}
		r.dropUnsent()
		r.appendBatches(r.plan.OfUnits(piece))
		err := r.sendThrough(ctx, graceCtx, len(r.batches))
		if err == nil {
			r.search.accept()
			continue
		}
		outdated, err := r.learnFrom(ctx, graceCtx, s, err)
		if err != nil || outdated {
			if r.batches[r.next].status == NotApplied {
				r.search.putBack()
				r.dropUnsent()
			}
			r.appendBatches(r.plan.OfUnits(r.search.unsent()))
			return outdated, err
		}
	}
}

// learnFrom finds out why batches[next] has failed, and tells the search. It reports
// whether the plan is outdated by the zone's details, and returns an error if the run
// cannot go on.
func (r *Run) learnFrom(ctx, graceCtx context.Context, s *read.Snapshot, failure error) (outdated bool, err error) {
	if !r.isRejection(failure) {
		return false, failure
	}
	kind := service.KindOf(failure)
	if kind == service.Quota {
		return false, fmt.Errorf("the zone has reached its quota of record sets: %w", failure)
	}
	// Of the details, only a linked service explains a denial, and a zone never gains one.
	if kind != service.Denied || !s.Described() {
		outdated, err := s.RefreshDetails(ctx)
		if err != nil {
			return false, errors.Join(failure, err)
		}
		if outdated {
			r.lastRejected = rejectedRequest{r.batches[r.next].plan.Batches()[0], failure}
			return true, nil
		}
	}
	if !r.job.Isolate {
		return false, r.explain(ctx, failure)
	}
	return false, r.isolate(ctx, graceCtx, failure)
}
