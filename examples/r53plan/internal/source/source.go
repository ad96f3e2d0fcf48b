// Package source turns each kind of input to plan and apply into a [Proposal]: a list of
// zones and their plans. What the command then does is the same for every kind.
package source

import (
	"context"
	"io"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
)

// A Source says what should change.
type Source interface {
	// Propose reads what it needs and plans. It sends nothing.
	Propose(context.Context, *Env) (*Proposal, error)
}

// An Env is what a source gets from the command line, besides its own input.
type Env struct {
	Account *Account
	// Zone is as the flags describe it. Its name, its ID or both may be missing.
	Zone changeset.Zone
	// Current is the file of the zone's current record sets. It is empty for a live zone.
	Current string
	// Options are for plans made offline. The account's handles have them already.
	Options  []changeset.Option
	Undotted recordfile.Reading
	// NoDelete is -no-delete. AllowPartial accepts a file that export -only wrote.
	NoDelete, AllowPartial bool

	Format changeset.Format
	Stdin  io.Reader
	Stdout io.Writer
	// Notef prints a line on standard error. It is safe for concurrent use.
	Notef func(format string, args ...any)
}

// NamesZone reports whether the command line has -zone or -zone-id.
func (e *Env) NamesZone() bool { return e.Zone.Name != "" || e.Zone.ID != "" }

// A Proposal is what a source would send.
type Proposal struct {
	Zones []Zone
	// Several means that only the zones with something to show are shown, after Summary.
	Several bool
	Summary string
	// Warnings are about the input, and come on top of the plans' own.
	Warnings []string

	// NeedsCheck means that the plans were made earlier, and have to be compared with the zones.
	NeedsCheck bool
	// AtRisk means that the source has found something for which plan exits with status 3.
	AtRisk bool
	// Incomplete means that something was left out that no plan lists as skipped.
	Incomplete bool

	// BeforeSend, if not nil, is called once there is consent. Its error stops the run.
	BeforeSend func() error
	// AfterSuccess and AfterFailure are lines to print once sending has ended.
	AfterSuccess, AfterFailure []string
	// Conceal removes sensitive values from the errors of zones that are Redacted.
	Conceal func(error) error
}

// A Zone is one hosted zone of a proposal, and its plan.
type Zone struct {
	changeset.ZonePlan
	// Details identifies the zone even when there is no plan, or the plan has no zone ID.
	Details changeset.Zone
	Wording Wording
	// Redacted is shown in place of a plan that has sensitive values. The zone's name and
	// ID are then not printed either.
	Redacted string
	// ApexDiffers means that the source has other name servers than the zone, which keeps its own.
	ApexDiffers bool
}

// Label names the zone for people.
func (z Zone) Label() string {
	switch {
	case z.Redacted != "":
		return "a zone with sensitive values"
	case z.Details.Private:
		return z.Details.Name + " (" + z.Details.ID + ", private)"
	}
	return z.Details.Name + " (" + z.Details.ID + ")"
}

// IsUnchanged reports whether the zone's plan neither changes nor skips anything.
func (z Zone) IsUnchanged() bool { return z.Plan.Len() == 0 && len(z.Plan.Skipped()) == 0 }

// Plans returns the zones' plans, by the same indexes.
func (p *Proposal) Plans() changeset.ZonePlans {
	plans := make(changeset.ZonePlans, len(p.Zones))
	for i, zone := range p.Zones {
		plans[i] = zone.ZonePlan
		plans[i].Err = nil // A source keeps such a zone only if it has listed it as skipped.
	}
	return plans
}

func newZone(details changeset.Zone, plan *changeset.Plan, wording Wording) Zone {
	return Zone{ZonePlan: changeset.ZonePlan{Plan: plan}, Details: details, Wording: wording}
}
