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

// A Zone is the hosted zone that a plan is for. Only Name is required. Package live fills in
// the rest.
type Zone struct {
	Name string // "example.com", in any case, with or without the trailing dot
	ID   string // with or without "/hostedzone/"; may be empty

	Private       bool
	Protections   []types.ResourceRecordSetProtection
	Guardrails    []types.ChangeGuardrailName // those that are enabled
	SetCount      int                         // the zone's size, if current is only a part of it
	LinkedService string                      // the AWS service that owns the zone, if one does
}

// list indexes the zone's record sets. If its name is invalid, the listing has no apex.
func (z Zone) list(current []types.ResourceRecordSet) (*zone.Listing, problem.List) {
	apex, err := normalize.ParseName(z.Name)
	listing := zone.NewListing(zone.Details{
		Apex: apex, ID: normalize.ZoneID(z.ID), Private: z.Private, Protections: z.Protections, Guardrails: z.Guardrails,
		SetCount: z.SetCount, LinkedService: z.LinkedService,
	}, current)
	if err != nil {
		return listing, problem.List{problem.RejectPlan(rule.ZoneName, "the zone's %v", err)}
	}
	return listing, nil
}

// Diff plans the changes that turn current into desired. Use this when you know all the
// record sets that the zone, or your part of it, should have. Current is the zone's record
// sets as ListResourceRecordSets returned them.
//
//	zone:   www A 192.0.2.1, old A 192.0.2.2
//	input:  www A 192.0.2.3, new A 192.0.2.4
//	result: www A 192.0.2.3, new A 192.0.2.4
//
// A record set that desired lacks is deleted, except the apex SOA and NS and those of traffic
// policies. To keep others, see [Own], [Only], [Ignore], [Manage], [KeepOtherTools] and
// [NoRemovals].
//
// It returns a plan or an error, never both. The error is [Problems].
func Diff(zone Zone, current, desired []types.ResourceRecordSet, opts ...Option) (*Plan, error) {
	cfg := option.Collect(opts)
	listing, badZone := zone.list(current)
	wanted := match.Desired(listing, desired, cfg)
	wanted.Found = append(wanted.Found, badZone...)
	return makePlan(listing, wanted, cfg)
}

// Patch checks, orders and batches a list of changes. Use this when you already build
// changes for ChangeResourceRecordSets. They may come in any order and be of any number. A
// record set that they do not mention stays.
//
//	zone:   www A 192.0.2.1, old A 192.0.2.2
//	input:  CREATE www CNAME example.net, DELETE www A 192.0.2.1
//	result: www CNAME example.net, old A 192.0.2.2
//
// The changes keep their conditions and their actions:
//
//   - A DELETE removes a record set, provided that the one in the zone is equivalent.
//   - A CREATE writes it, provided that no different one is there.
//   - A DELETE and a write of one key replace it, on the DELETE's condition. If the two
//     are equivalent, they are sent only with other changes at that name or in its [Tie],
//     which they make conditional.
//   - An UPSERT writes it as given. It stays an UPSERT, unless Route 53 would reject it as
//     one, as when several weighted record sets change their TTL.
//   - If all the changes at one name, or in one [Tie], are already applied, nothing is sent
//     for them. So the same call twice is harmless.
//   - If a CREATE or a DELETE there is already applied and another change is not, that is a
//     problem, as it would be for Route 53: someone else has changed the zone.
//
// Each change happens or is reported. A failed condition, or an option or a safe default that
// prevents it, is a problem whose Index counts in changes.
//
// It returns a plan or an error, never both. The error is [Problems].
func Patch(zone Zone, current []types.ResourceRecordSet, changes []types.Change, opts ...Option) (*Plan, error) {
	cfg := option.Collect(opts)
	listing, badZone := zone.list(current)
	wanted := match.Fold(listing, changes, cfg)
	wanted.Found = append(wanted.Found, badZone...)
	return makePlan(listing, wanted, cfg)
}

func makePlan(listing *zone.Listing, wanted match.Result, cfg *option.Config) (*Plan, error) {
	if cfg.ExpectOthers {
		unused := problem.Warn(rule.Option, normalize.Key{}, "the option ExpectOthers has no effect here")
		wanted.Found = append(wanted.Found, unused.WithFix("give it only to a preview"))
	}
	return publishPlan(pipeline.Plan(listing, wanted, cfg, pipeline.Sending{}))
}

// publishPlan returns the planner's result as the public types.
func publishPlan(made *plan.Plan, problems problem.List) (*Plan, error) {
	if made == nil {
		return nil, publish(problems)
	}
	return (*Plan)(made), nil
}
