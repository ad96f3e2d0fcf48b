package source

import (
	"context"
	"errors"
	"fmt"

	"github.com/r53plan/r53plan/examples/r53plan/internal/journal"
)

// Saved is a file that -save or -undo wrote, for one zone or for several.
type Saved struct {
	Path string
	// Offline means that the plans are only shown, and not checked against the zones.
	Offline bool
	// Several shows even one zone's plan as a folder's is shown.
	Several bool
}

// Propose returns the file's plans. If the command line names a zone, they must be for it.
func (s Saved) Propose(ctx context.Context, env *Env) (*Proposal, error) {
	plans, err := readInput(env, s.Path, journal.Load)
	if err != nil {
		return nil, fmt.Errorf("%w; -plan takes what -save or -undo wrote", err)
	}
	p := &Proposal{NeedsCheck: !s.Offline, Several: s.Several || len(plans) != 1}
	for _, plan := range plans {
		p.Zones = append(p.Zones, Zone{ZonePlan: plan, Details: plan.Plan.Zone(), Wording: InNoFile})
	}
	if p.Several {
		p.Summary = summarize(p.Zones, nil, env.Format)
	}
	if !s.Offline {
		err = connectFor(ctx, p.Zones, env)
	}
	return p, err
}

// connectFor connects to the zones of saved plans, and completes their details.
func connectFor(ctx context.Context, zones []Zone, env *Env) error {
	switch {
	case len(zones) == 1 && env.NamesZone():
		_, details, err := env.Account.Open(ctx, env.Zone)
		if err != nil {
			return err
		}
		zones[0].Details = details
		return zones[0].Plan.CheckZone(details)
	case len(zones) > 1 && env.NamesZone():
		return fmt.Errorf("the saved plan is for %d zones, so leave out -zone and -zone-id", len(zones))
	case len(zones) == 1 && zones[0].Details.ID == "":
		return errors.New("the saved plan has no zone ID, so give -zone-id or -zone")
	}
	return env.Account.Connect(ctx)
}
