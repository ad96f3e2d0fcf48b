package live

import (
	"context"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
)

// Apply sends a plan's batches in order, and stops at the first that fails. Use this when
// you have a plan: from a [Snapshot], from a file, or from [Result.Undo].
//
// A saved plan, an undo plan, and any plan that removes a record set must first pass
// [Zone.Check]. Before an UPSERT, Apply reads that record set again. If the zone has been
// edited since planning, the error is a [*StaleError].
//
// An error from Route 53 does not prove that nothing was applied, so Apply then looks at the
// zone. A batch that is already applied is passed over: a lost reply is no failure, and
// applying the same plan again resumes it.
//
// Cancelling ctx stops Apply between batches; see [Grace].
func (z *Zone) Apply(ctx context.Context, p *changeset.Plan) (*Result, error) {
	run, err := z.begin(ctx, p)
	if err == nil {
		err = run.Send(ctx, p.Len())
	}
	if err == nil {
		err = run.Wait(ctx)
	}
	return resultOf(run), err
}

// Check compares a plan with the zone, as [changeset.Plan.Check] does, and sends nothing.
// Use this when you want to know whether [Zone.Apply] would go ahead. The result shows
// which batches are already [Applied]. Its plan has any new warnings of an undo plan.
//
// The error is a [*StaleError] if the zone has changed in a way that matters to the plan,
// and [changeset.Problems] if a fresh plan of the same changes would be rejected.
func (z *Zone) Check(ctx context.Context, p *changeset.Plan) (*Result, error) {
	run, err := z.begin(ctx, p)
	if err == nil {
		err = run.Check(ctx)
	}
	return resultOf(run), err
}

// begin returns the run of a given plan, also with an error. It rejects another zone's plan.
func (z *Zone) begin(ctx context.Context, p *changeset.Plan) (*apply.Run, error) {
	run := z.executor.Given(inner(p), new(z.config.settingsOfChanges(nil)))
	if z.config.err != nil {
		return run, z.config.err
	}
	return run, run.Bind(ctx)
}

// RetryStale calls try again, after a short random pause, for as long as it returns a
// [*StaleError], at most 100 times in all. Use this when you read, plan and apply by hand
// and expect concurrent edits. [Zone.Patch] and the other calls that plan do it themselves.
func RetryStale(ctx context.Context, try func() error) error {
	return apply.RetryStale(ctx, editAttempts, try)
}

func inner(p *changeset.Plan) *plan.Plan {
	if p == nil {
		return &plan.Plan{}
	}
	return (*plan.Plan)(p)
}
