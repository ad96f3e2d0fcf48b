package changeset

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Zone is the hosted zone that a plan is for. Only Name is required; package
// live fills in the rest.
type Zone struct {
	Name string // "example.com", in any spelling
	ID   string // with or without "/hostedzone/"; may be empty

	Private       bool
	Protections   []types.ResourceRecordSetProtection
	Guardrails    []types.ChangeGuardrailName // those that are enabled
	SetCount      int                         // the zone's size, if current is only a part of it
	LinkedService string                      // the AWS service that owns the zone, if one does
}

// list indexes the zone's sets. If its name is invalid, the listing has no apex.
func (z Zone) list(current []types.ResourceRecordSet) (*zone.Listing, problem.List) {
	apex, err := normalize.ParseName(z.Name)
	listing := zone.NewListing(zone.Details{
		Apex: apex, ID: normalize.ZoneID(z.ID), Private: z.Private, Protections: z.Protections, Guardrails: z.Guardrails,
		SetCount: z.SetCount, LinkedService: z.LinkedService,
	}, current)
	if err != nil {
		return listing, problem.List{problem.RefusePlan(rule.ZoneName, "the zone's %v", err)}
	}
	return listing, nil
}

// Diff plans the changes that turn current, as Route 53 listed it, into desired.
// A set that desired lacks is deleted, except the apex SOA and NS, the sets of
// traffic policies, and those that the options put out of reach.
//
// It returns a plan or an error, never both. The error is [Problems].
func Diff(zone Zone, current, desired []types.ResourceRecordSet, opts ...Option) (*Plan, error) {
	cfg := option.Collect(opts)
	listing, badZone := zone.list(current)
	wanted := match.Desired(listing, desired, cfg)
	wanted.Found = append(wanted.Found, badZone...)
	return makePlan(listing, wanted, cfg)
}

func makePlan(listing *zone.Listing, wanted match.Result, cfg *option.Config) (*Plan, error) {
	return publishPlan(pipeline.Plan(listing, wanted, cfg, pipeline.Sending{Rejected: cfg.Refused, KeepUnits: cfg.KeepUnits}))
}

// publishPlan returns the planner's result as the public types.
func publishPlan(made *plan.Plan, problems problem.List) (*Plan, error) {
	if made == nil {
		return nil, publish(problems)
	}
	return (*Plan)(made), nil
}

// Patch plans the changes that a tool was going to send, in any order and of any
// number, with all the promises of [Diff]. A set that they do not mention stays.
//
// For one key:
//
//   - A DELETE removes it, provided that the listed set means the same.
//   - A CREATE writes it, provided that no different set is there.
//   - A DELETE and a write replace it, with the DELETE's proviso. If the two differ in
//     "dualstack.", the write is sent as it is spelt.
//   - An UPSERT writes it over whatever is listed. It is sent guarded, like any update.
//   - Two writes, or two DELETEs, are one if they are equal.
//   - If the zone is already as the changes would leave it, nothing is sent. So the same
//     changes twice are quiet.
//
// Each change happens or is reported. A failed proviso, or an option or a safe default
// that stands in its way, is a problem, whose Index counts in changes.
//
// It returns a plan or an error, never both. The error is [Problems].
func Patch(zone Zone, current []types.ResourceRecordSet, changes []types.Change, opts ...Option) (*Plan, error) {
	cfg := option.Collect(opts)
	listing, badZone := zone.list(current)
	wanted := match.Fold(listing, changes, cfg)
	wanted.Found = append(wanted.Found, badZone...)
	return makePlan(listing, wanted, cfg)
}
