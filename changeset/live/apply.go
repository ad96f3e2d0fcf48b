package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/plan"
)

// Apply sends a plan's batches in order, and stops at the first that fails.
//
// A saved plan, an undo plan, and any that removes a group, first goes through
// [Zone.Check]. Before an unguarded step, Apply reads that set again and compares.
//
// After a failure it looks at the zone, since an error does not prove that nothing
// was applied. A batch that is found in place counts as applied, so a lost reply is
// no failure and applying the same plan again resumes it. A zone that has been
// edited since planning gives a [*StaleError].
//
// Cancelling ctx stops Apply between batches; see [Grace].
func (z *Zone) Apply(ctx context.Context, p *changeset.Plan) (*Result, error) {
	res, err := z.bind(ctx, p)
	if err := cmp.Or(err, z.canWait()); err != nil {
		return res, err
	}
	calm, release := outliving(ctx, z.grace)
	defer release()
	s := &sender{Zone: z, calm: calm, history: mayBeResumed, gate: openGate{}}
	batches := batchesOf(inner(res.Plan))

	if z.needsCheck(inner(res.Plan), batches) {
		checked := z.checkFrom(ctx, res.Plan, 0, nil)
		copy(res.Batches, checked.statuses)
		if checked.err != nil {
			return res, checked.err
		}
		for _, b := range batches {
			checked.seen.respell(b)
		}
		s.history = plannedEarlier
	}

	for i, b := range batches {
		if res.Batches[i] != Applied {
			if err := s.applyGiven(ctx, res, i, b); err != nil {
				return res, failureOf(ctx, i, len(batches), err)
			}
		}
		z.report(i+1, len(batches))
	}
	return res, z.wait(ctx, res)
}

// needsCheck reports whether a plan could do harm that the service would not refuse.
func (z *Zone) needsCheck(p *plan.Plan, batches []batch) bool {
	if p.Header().Source != plan.Planned {
		return p.Len() > 0
	}
	return !z.skipAliasScan && slices.ContainsFunc(batches, func(b batch) bool {
		for group := range shrunkGroups(b.steps) {
			if !isToken(group) {
				return true
			}
		}
		return false
	})
}

// applyGiven applies batch i of a result's plan, and records what it learns.
func (s *sender) applyGiven(ctx context.Context, res *Result, i int, b batch) error {
	o := s.apply(ctx, b)
	res.record(i, o)
	committed := o.err == nil && o.seen == nil
	if s.history == mayBeResumed && !committed {
		s.survey(res, i+1, o)
	} else {
		s.history = plannedEarlier
	}

	if isStale(o.err) || !refused(o.err) {
		return o.err
	}
	s.details.forget()
	// Another set may have come into the batch's way, or gone from under its aliases.
	alone := s.checkFrom(s.calm, res.Plan.Select(func(batch int) bool { return batch == i }), 0, o.seen)
	if stale, ok := errors.AsType[*StaleError](alone.err); ok {
		return &StaleError{Keys: stale.Keys, Err: o.err}
	}
	return naming(b.steps, o.err)
}

// survey finds which batches from first on an earlier call applied, in one reading.
// Previous is the outcome of the batch before them.
func (s *sender) survey(res *Result, first int, previous outcome) {
	if previous.seen == nil && previous.status == NotApplied {
		return // the zone cannot be read, and the service has refused the plan's start
	}
	checked := s.checkFrom(s.calm, res.Plan, first, previous.seen)
	if checked.seen != nil {
		s.history = plannedEarlier
	}
	copy(res.Batches[first:], checked.statuses)
}

func failureOf(ctx context.Context, batch, total int, err error) error {
	if ctx.Err() != nil && !errors.Is(err, ctx.Err()) {
		err = errors.Join(ctx.Err(), err)
	}
	return fmt.Errorf("batch %d of %d: %w", batch+1, total, err)
}

func (c *config) report(done, total int) {
	if c.progress != nil {
		c.progress(done, total)
	}
}
