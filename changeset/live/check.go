package live

import (
	"context"
	"fmt"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Check compares a plan with the zone, as [changeset.Plan.Check] does, and sends nothing.
// The batches that are in place are [Applied], and the others are pending.
//
// The error is a [*StaleError] if the zone has changed in a way that matters to the
// plan, and [changeset.Problems] if a fresh plan of the same changes would be refused.
func (z *Zone) Check(ctx context.Context, p *changeset.Plan) (*Result, error) {
	res, err := z.bind(ctx, p)
	if err != nil {
		return res, err
	}
	checked := z.checkFrom(ctx, res.Plan, 0, nil)
	copy(res.Batches, checked.statuses)
	return res, checked.err
}

// bind refuses a plan for another zone. The result's plan has this zone's ID, so that
// its undo plan has too.
func (z *Zone) bind(ctx context.Context, p *changeset.Plan) (*Result, error) {
	res := &Result{Plan: p, Batches: make([]Status, p.Len())}
	header := inner(p).Header()
	if header.ZoneID != "" && header.ZoneID != z.id {
		return res, fmt.Errorf("the plan is for the hosted zone %s, not %s", text.Short(header.ZoneID), text.Short(z.id))
	}
	if header.ZoneID != "" || p.Len() == 0 {
		return res, nil
	}

	s, err := z.read(ctx, nameSet{})
	if err != nil {
		res.Batches = slices.Repeat([]Status{Unknown}, p.Len())
		return res, err
	}
	if header.Visibility == plan.Private && !s.details.described {
		return res, fmt.Errorf("the plan is for a private zone, and without GetHostedZone nothing shows that %s is one; make the plan with the zone's ID", text.Short(z.id))
	}
	if other := header.CheckZone(s.apex, z.id, plan.VisibilityOf(s.details.Private)); len(other) > 0 {
		return res, &changeset.Problem{Rule: other[0].Rule, Index: -1, Cause: other[0].Cause, Fix: other[0].Fix}
	}
	header.ZoneID = z.id
	if s.details.described {
		header.Visibility = plan.VisibilityOf(s.details.Private)
	}
	res.Plan = (*changeset.Plan)(inner(p).WithHeader(header))
	return res, nil
}

// A standing is how some batches of a plan stand in the zone.
type standing struct {
	statuses []Status
	seen     *Snapshot // nil if the zone could not be read
	err      error
}

// checkFrom checks a plan's batches from first on. It adds to seen, if that is not nil.
func (z *Zone) checkFrom(ctx context.Context, whole *changeset.Plan, first int, seen *Snapshot) standing {
	p := whole
	if first > 0 {
		p = whole.Select(func(batch int) bool { return batch >= first })
	}
	if p.Len() == 0 {
		return standing{}
	}
	steps := slices.Collect(inner(p).Steps)
	seen, err := z.readFor(ctx, inner(p), steps, seen)
	if err != nil {
		return standing{statuses: slices.Repeat([]Status{Unknown}, p.Len()), err: err}
	}

	cfg := z.settingsOfChanges(nil)
	if inner(p).Header().Source == plan.Planned { // it has met the options that were meant for it
		cfg = option.Collect[changeset.Option](nil).Clone()
	}
	inPlace, err := p.Check(seen.Zone(), seen.sets, asOption(cfg))
	if seen.doubtsDetails(problemsOf(err)) {
		if _, err := seen.refreshDetails(ctx); err != nil {
			return standing{statusesOf(inPlace, p.Len()), seen, err}
		}
		return z.checkFrom(ctx, p, 0, seen)
	}
	return standing{statusesOf(inPlace, p.Len()), seen, staleIfChanged(err)}
}

// readFor reads what the check of a plan needs.
func (z *Zone) readFor(ctx context.Context, p *plan.Plan, steps []plan.Step, s *Snapshot) (*Snapshot, error) {
	var err error
	if s == nil {
		s, err = z.read(ctx, namesChanged(steps))
	} else {
		err = s.fetch(ctx, namesChanged(steps))
	}
	if err != nil {
		return nil, err
	}
	// The order of an edited plan is checked too.
	if s.needsAliasScan(steps) || p.Len() > 1 && p.Header().Source == plan.Edited {
		return s, s.fetchAll(ctx)
	}
	if err := s.fetchTargets(ctx, sidesOf(steps, zone.After)); err != nil {
		return nil, err
	}
	return s, s.fetchDelegations(ctx, steps)
}

func statusesOf(inPlace []bool, batches int) []Status {
	statuses := make([]Status, batches)
	for i := range inPlace {
		if inPlace[i] {
			statuses[i] = Applied
		}
	}
	return statuses
}

// staleIfChanged marks the problems that are due to a change of the zone.
func staleIfChanged(err error) error {
	var keys []normalize.Key
	for _, p := range problemsOf(err) {
		switch {
		case p.Rule == rule.DeleteExact, p.Rule == rule.CreateExists:
			keys = append(keys, p.Key)
		case p.Blocked:
			keys = append(keys, p.Related...)
		}
	}
	if len(keys) == 0 {
		return err
	}
	slices.SortFunc(keys, normalize.Key.Compare)
	return &StaleError{Keys: slices.Compact(keys), Err: err}
}
