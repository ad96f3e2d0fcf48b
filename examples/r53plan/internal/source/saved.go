package source

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/examples/r53plan/internal/journal"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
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
		p.Warnings = undoneDelegations(p.Zones)
		p.Summary = summarize(p.Zones, nil, env.Format)
	}
	if !s.Offline {
		err = connectFor(ctx, p.Zones, env)
	}
	return p, err
}

// undoneDelegations warns of each zone that an undo both stops delegating to and removes record
// sets from. Unlike a new plan, an undo does not leave those removals for later.
func undoneDelegations(zones []Zone) []string {
	losesRecords := map[normalize.Name]bool{}
	for _, zone := range zones {
		apex, _ := normalize.ParseName(zone.Details.Name) // A saved plan's is valid.
		if zone.Plan.Direction() == changeset.Undo && slices.ContainsFunc(zone.Plan.Steps(), isRemoval) {
			losesRecords[apex] = true
		}
	}
	var warnings []string
	for _, zone := range zones {
		for _, step := range zone.Plan.Steps() {
			if isRemoval(step) && step.Key.Type == types.RRTypeNs && losesRecords[step.Key.Name] {
				warnings = append(warnings, fmt.Sprintf("this undo removes the delegation to %s and then that zone's record sets, "+
					"although resolvers may follow the delegation for %d seconds more; to avoid that gap, restore the files and use apply -dir",
					step.Key.Name, rrset.Get(step.Before.TTL)))
			}
		}
	}
	return warnings
}

func isRemoval(step changeset.Step) bool { return step.After == nil }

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
