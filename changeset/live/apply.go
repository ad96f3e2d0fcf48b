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
// [Zone.Check], which can list the zone again; see [SkipRecheck]. Before an UPSERT, Apply
// reads that record set again. If the zone has been edited since planning, the error is a
// [*StaleError].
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
	return resultOf(run), publish(err)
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
		_, err = run.Check(ctx)
	}
	result := resultOf(run)
	if err == nil {
		z.rememberPassed(p, run)
	}
	return result, publish(err)
}

// A passedCheck is a plan that may be sent with no other check, unless the handle has written since.
type passedCheck struct {
	plan *changeset.Plan
	run  *apply.Run
}

// rememberPassed keeps a checked run for the next Apply. The caller must not use it again.
func (z *Zone) rememberPassed(p *changeset.Plan, run *apply.Run) {
	if z.config.skipRecheck {
		z.passed.Store(&passedCheck{p, run})
	}
}

// begin returns the run of a given plan, also with an error. It rejects another zone's plan.
func (z *Zone) begin(ctx context.Context, p *changeset.Plan) (*apply.Run, error) {
	passed := z.passed.Swap(nil)
	if passed != nil && passed.plan == p && passed.run.IsCurrent() {
		return passed.run, nil
	}
	run := z.executor.Given(inner(p), new(z.config.settingsOfChanges(nil)))
	if z.config.skipRecheck && !isSaved(p) {
		run.Unchecked = false
	}
	if z.config.err != nil {
		return run, z.config.err
	}
	return run, run.Bind(ctx)
}

// isSaved reports whether a plan was loaded from a file, or is an undo plan.
func isSaved(p *changeset.Plan) bool { return inner(p).Header().Source != plan.Planned }

func inner(p *changeset.Plan) *plan.Plan {
	if p == nil {
		return &plan.Plan{}
	}
	return (*plan.Plan)(p)
}
