package changeset

import (
	"encoding/json"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// MarshalJSON saves the whole plan with a format version, so that it can be
// reviewed in one place and applied in another. docs/plans.md has the format.
func (p Plan) MarshalJSON() ([]byte, error) { return p.inner().Save() }

// UnmarshalJSON loads a saved plan. It rejects a newer format and unknown fields,
// since applying part of a plan's meaning could do harm.
func (p *Plan) UnmarshalJSON(data []byte) error {
	loaded, err := plan.Load(data)
	if err != nil {
		return err
	}
	*p = Plan(*loaded)
	return nil
}

// BatchesJSON returns [Plan.Batches] as a JSON array, each element of which is
// valid for "aws route53 change-resource-record-sets --change-batch". It is safe to print.
func (p *Plan) BatchesJSON() ([]byte, error) {
	type change struct {
		Action            types.ChangeAction
		ResourceRecordSet *rrset.JSON
	}
	type batch struct {
		Comment *string `json:",omitzero"`
		Changes []change
	}
	out := []batch{}
	for _, b := range p.Batches() {
		changes := make([]change, len(b.Changes))
		for i, c := range b.Changes {
			changes[i] = change{c.Action, rrset.ToJSON(c.ResourceRecordSet)}
		}
		out = append(out, batch{b.Comment, changes})
	}
	data, err := json.Marshal(out)
	return text.EscapeJSON(data), err
}

// CheckZone returns [Problems] if the plan is for another zone: one with another ID or
// name or, where the IDs do not settle it, a private zone for a public one or the reverse.
// Use this when you have no record sets to give to [Plan.Check], which does the same first.
func (p *Plan) CheckZone(zone Zone) error {
	if p.inner().Header().Zone == (normalize.Name{}) { // A nil plan is for any zone.
		return nil
	}
	listing, rejected := zone.list(nil)
	if len(rejected) == 0 {
		rejected = p.inner().Header().CheckZone(listing.Apex, listing.ID, plan.VisibilityOf(listing.Private))
	}
	if len(rejected) > 0 {
		return publish(rejected)
	}
	return nil
}

// Check compares a plan that was made earlier with the zone as it is now, and returns
// which of its batches are already applied. The others go through [Patch], with the plan's
// allowances and the options given here. Use this when you send a saved plan yourself;
// package live does it for you. It takes [Allow], [Own], [Only], [Ignore], [Manage] and
// [NoRemovals], and rejects the options that only shape a new plan.
//
// The error is [Problems]: the plan is for another zone, it is stale, or a fresh plan of
// the same changes would be rejected. Except in the first case, applied comes with it.
//
// A plan is also stale if it would now leave a CNAME, MX, SRV or NS without its target, and
// has no warning of that. An undo plan is not, as it may be putting back what was there.
func (p *Plan) Check(zone Zone, current []types.ResourceRecordSet, opts ...Option) (applied []bool, err error) {
	cfg := option.Collect(opts)
	if unused := cfg.RejectOthers("Plan.Check", "Allow", "Own", "Only", "Ignore", "Manage", "NoRemovals"); len(unused) > 0 {
		return nil, publish(unused)
	}
	if p.Len() == 0 {
		return nil, nil
	}
	if err := p.CheckZone(zone); err != nil {
		return nil, err
	}
	listing, _ := zone.list(current) // CheckZone has checked the name.
	checked := pipeline.Check(p.inner(), listing, cfg)
	if len(checked.Problems) > 0 {
		return checked.Applied, publish(checked.Problems)
	}
	return checked.Applied, nil
}
