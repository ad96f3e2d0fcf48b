package apply

import (
	"context"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/normalize"
)

// This file checks and sends a plan that the caller has given.

// Given returns a run of a plan that the caller has; [Run.Bind] must come next. If the plan
// was saved or inverted, it will be checked with the options in cfg.
func (e *Executor) Given(p *plan.Plan, cfg *option.Config) *Run {
	r := e.Start()
	r.origin, r.config, r.Unchecked = resumablePlan, cfg, e.needsCheck(p)
	r.writesAtStart = e.Writes()
	if p.Header().Source == plan.Planned {
		r.config = defaultConfig // It has met the options that were meant for it.
	}
	r.adopt(p)
	return r
}

// IsCurrent reports whether no run has written to the zone since this one was given its plan.
func (r *Run) IsCurrent() bool { return r.writesAtStart == r.executor.Writes() }

var defaultConfig = option.Collect[changeset.Option](nil)

// Bind rejects a plan for another zone. A plan with no zone ID gets this zone's, so that its
// undo plan has it too.
func (r *Run) Bind(ctx context.Context) error {
	header, id := r.plan.Header(), r.executor.api.ID()
	if header.ZoneID != "" {
		return firstProblem(header.CheckZone(normalize.Name{}, id, plan.Unrecorded))
	}
	if r.plan.Len() == 0 {
		return nil
	}
	apex, visibility, err := r.executor.identify(ctx)
	if err != nil {
		r.markUnknown(0)
		return err
	}
	if err := firstProblem(header.CheckZone(apex, id, visibility)); err != nil {
		return err
	}
	r.adopt(r.plan.Bind(id, visibility))
	return nil
}

// identify returns the zone's name, and its visibility if the caller may read that.
func (e *Executor) identify(ctx context.Context) (normalize.Name, plan.Visibility, error) {
	s, err := e.reader.ReadAs(ctx, read.Names{}, read.Mode{ForReview: true})
	if err != nil {
		return normalize.Name{}, plan.Unrecorded, err
	}
	described, known := s.Zone(), s.Described()
	if e.options.VerifyPublic {
		described, err = e.api.Describe(ctx)
		if err != nil && !service.KindOf(err).IsUnavailable() {
			return normalize.Name{}, plan.Unrecorded, err
		}
		known = err == nil
	}
	if !known {
		return s.Apex(), plan.Unrecorded, nil
	}
	return s.Apex(), plan.VisibilityOf(described.Private), nil
}

// needsCheck reports whether a plan could do harm that Route 53 would not reject.
func (e *Executor) needsCheck(p *plan.Plan) bool {
	if p.Header().Source != plan.Planned {
		return true
	}
	for step := range p.Steps {
		// Something may have come to point at a record set since its removal was planned.
		if step.Sets[zone.After] == nil && step.Reason != plan.PolicyChanged {
			return e.options.Aliases == read.ScanAliases
		}
	}
	return false
}

// Check compares a given plan with the zone for a person to review, and records which
// batches are already applied. It returns an error if the others must not be sent, and
// otherwise what it has read, which is nil for an empty plan.
func (r *Run) Check(ctx context.Context) (*read.Snapshot, error) {
	return r.check(ctx, true)
}

func (r *Run) check(ctx context.Context, forReview bool) (*read.Snapshot, error) {
	if r.plan.Len() == 0 {
		return nil, nil
	}
	s, err := r.executor.reader.ReadAs(ctx, namesOf(r.plan), read.Mode{ForReview: forReview})
	var checked pipeline.Checked
	if err == nil {
		checked, err = checkOn(ctx, s, r.plan, r.config, r.executor.options.Aliases)
	}
	if err != nil {
		r.markUnknown(0)
		return nil, err
	}
	r.markApplied(0, checked.Applied)
	r.warnings = checked.Warnings
	if err := errorOf(checked); err != nil {
		return nil, err
	}
	r.origin, r.Unchecked, r.listed = givenPlan, false, listedIn(s, slices.Collect(r.plan.Steps))
	return s, nil
}

// IsPending reports whether any batch is not known to be applied.
func (r *Run) IsPending() bool {
	return slices.ContainsFunc(r.batches, func(b *batch) bool { return b.status != Applied })
}

// HoldToReview adds to a check the warnings that take several zones to see. Reviewed has
// those that the zones' plans were saved with.
func (r *Run) HoldToReview(warnings, reviewed problem.List) error {
	checked := pipeline.CheckWarnings(r.plan, warnings, reviewed)
	r.warnings = append(r.warnings, checked.Warnings...)
	return errorOf(checked)
}

func errorOf(checked pipeline.Checked) error {
	switch {
	case len(checked.Stale) > 0:
		return &StaleError{Keys: checked.Stale, Err: Publish(checked.Problems)}
	case len(checked.Problems) > 0:
		return Publish(checked.Problems)
	}
	return nil
}

// checkOn checks a plan against a snapshot, which fetches whatever else that needs.
func checkOn(ctx context.Context, s *read.Snapshot, p *plan.Plan, cfg *option.Config, aliases read.AliasScan) (pipeline.Checked, error) {
	var checked pipeline.Checked
	err := s.Plan(ctx, aliases, func(listing *zone.Listing) (*plan.Plan, problem.List) {
		checked = pipeline.Check(p, listing, cfg)
		return p, checked.Problems
	})
	return checked, err
}

// Send sends those of a given plan's batches before end that are not yet applied. It may be
// called again with a later end, unless it has failed.
func (r *Run) Send(ctx context.Context, end int) error {
	if err := r.executor.canWait(); err != nil {
		return err
	}
	if r.Unchecked {
		if _, err := r.check(ctx, false); err != nil {
			return err
		}
	}
	graceCtx, cancel := service.WithGrace(ctx, r.executor.options.Grace)
	defer cancel()

	err := r.sendThrough(ctx, graceCtx, end)
	if err == nil {
		return nil
	}
	if r.isRejection(err) {
		r.executor.reader.ForgetDetails() // A new protection or guardrail may be the cause.
		err = r.explain(graceCtx, err)
	}
	if isStale(err) && r.batches[r.next].sent {
		err = r.awaitUnknown(ctx, err)
	}
	return r.failure(ctx, err)
}

// findApplied follows the first batch that a resumable plan sends. If that was not simply
// accepted, an earlier call may have got further, and one read shows how far.
func (r *Run) findApplied(graceCtx context.Context, first outcome) {
	r.origin = givenPlan
	accepted := first.status == Applied && first.seen == nil
	neverStarted := first.status == NotApplied && first.seen == nil
	if accepted || neverStarted || r.next+1 == len(r.batches) {
		return
	}
	rest := r.plan.Select(func(batch int) bool { return batch > r.next })
	s := first.seen
	var err error
	if s == nil {
		s, err = r.executor.reader.Read(graceCtx, namesOf(rest))
	} else {
		err = s.Fetch(graceCtx, namesOf(rest))
	}
	if err != nil {
		r.origin = resumablePlan
		r.markUnknown(r.next + 1)
		return
	}
	r.markApplied(r.next+1, rest.Compare(s.Listing()).Applied)
}

// markApplied records which batches from first on are found applied, and that the others are not.
func (r *Run) markApplied(first int, applied []bool) {
	for i, b := range r.batches[first:] {
		b.status = NotApplied
		if applied[i] {
			b.status = Applied
		}
	}
}

// markUnknown records that an earlier call may have applied the batches from first on.
func (r *Run) markUnknown(first int) {
	for _, b := range r.batches[first:] {
		b.status = Unknown
	}
}

func namesOf(p *plan.Plan) read.Names { return read.NamesChanged(slices.Collect(p.Steps)) }
