package source

import (
	"context"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/examples/r53plan/internal/zones"
)

// Check compares plans with their zones.
func (a *Account) Check(ctx context.Context, plans changeset.ZonePlans) zones.Results {
	return a.each(ctx, plans, (*live.Zone).Check, false)
}

// Apply sends plans to their zones, and stops at the first that fails.
func (a *Account) Apply(ctx context.Context, plans changeset.ZonePlans) zones.Results {
	return a.each(ctx, plans, (*live.Zone).Apply, true)
}

func (a *Account) each(ctx context.Context, plans changeset.ZonePlans, call func(*live.Zone, context.Context, *changeset.Plan) (*live.Result, error), stops bool) zones.Results {
	results := make(zones.Results, len(plans))
	failed := false
	for i, zone := range plans {
		results[i].Result = &live.Result{Plan: zone.Plan, Batches: make([]live.Status, zone.Plan.Len())}
		if zone.Plan.Len() == 0 || failed && stops {
			continue
		}
		handle, err := a.Open(ctx, changeset.Zone{ID: zone.Plan.Zone().ID})
		if err == nil {
			Sending.plan, Sending.Done = zone.Plan, 0
			results[i].Result, err = call(handle.Zone, ctx, zone.Plan)
		} else {
			results[i].Batches = slices.Repeat([]live.Status{live.Unknown}, zone.Plan.Len())
		}
		results[i].Err, failed = err, failed || err != nil
	}
	return results
}

// Sending follows the batches of the plan that is being applied.
var Sending sending

type sending struct {
	live.Limiter
	plan   *changeset.Plan
	Done   int
	Before func(*changeset.Plan, int) error
}

func (s *sending) Wait(ctx context.Context, changes int) error {
	if err := s.Limiter.Wait(ctx, changes); err != nil || changes == 0 {
		return err
	}
	return s.Before(s.plan, s.Done)
}
