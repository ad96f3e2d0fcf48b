package source

import (
	"context"
	"fmt"

	"github.com/r53plan/r53plan/examples/r53plan/internal/journal"
)

// Saved is a file that -save or -undo wrote, for one zone or for several.
type Saved struct{ Path string }

// Propose returns the file's plans. If the command line names a zone, they must be for it.
func (s Saved) Propose(ctx context.Context, env *Env) (*Proposal, error) {
	plans, err := readInput(env, s.Path, journal.Load)
	if err != nil {
		return nil, fmt.Errorf("%w; -plan takes what -save or -undo wrote", err)
	}
	if env.NamesZone() && len(plans) > 1 {
		return nil, fmt.Errorf("%s: the plan is for %d zones, so leave out -zone and -zone-id", s.Path, len(plans))
	}
	p := &Proposal{Saved: true}
	for _, plan := range plans {
		zone := Zone{ZonePlan: plan, Details: plan.Plan.Zone(), Wording: InNoFile}
		if env.NamesZone() {
			zone, err = forNamedZone(ctx, zone, env)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Path, err)
		}
		p.Zones = append(p.Zones, zone)
	}
	if len(p.Zones) != 1 {
		p.Several, p.Summary = true, summarize(p.Zones, env.Format)
	}
	return p, nil
}

// forNamedZone rejects a plan for another zone than the command line's. It gives a plan that
// was made offline the zone's ID.
func forNamedZone(ctx context.Context, zone Zone, env *Env) (Zone, error) {
	handle, err := env.Account.Open(ctx, env.Zone)
	if err != nil {
		return zone, err
	}
	zone.Details = handle.Details
	if err := zone.Plan.CheckZone(handle.Details); err != nil || zone.Plan.Zone().ID != "" {
		return zone, err
	}
	checked, err := handle.Check(ctx, zone.Plan)
	if checked.Plan.Zone().ID == "" {
		return zone, err
	}
	zone.Plan = checked.Plan // If it is stale, the caller's own check will say so.
	return zone, nil
}
