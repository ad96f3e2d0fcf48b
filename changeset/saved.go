package changeset

import (
	"encoding/json"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/check"
	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/schedule"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// MarshalJSON saves the whole plan with a format version, so that it can be
// reviewed in one place and applied in another. docs/plans.md has the format.
func (p Plan) MarshalJSON() ([]byte, error) { return p.inner().Save() }

// UnmarshalJSON loads a saved plan. It refuses a newer format and unknown fields,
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
// which of its batches are in place. The others go through [Patch], with the safe defaults
// that the plan was not allowed and the options given here. Package live does this
// before it sends a saved plan.
//
// The error is [Problems]: the plan is for another zone, it is stale, or a fresh plan of
// the same changes would be refused. Except in the first case, inPlace comes with it.
func (p *Plan) Check(zone Zone, current []types.ResourceRecordSet, opts ...Option) (inPlace []bool, err error) {
	if p.Len() == 0 {
		return nil, nil
	}
	if err := p.CheckZone(zone); err != nil {
		return nil, err
	}
	header := p.inner().Header()
	listing, _ := zone.list(current) // CheckZone has checked the name.
	standing := p.inner().Compare(listing)
	refused := standing.Stale
	if len(refused) == 0 {
		refused = checkPending(listing, standing, header, new(option.Collect(opts).Clone()))
	}
	if len(refused) > 0 {
		return standing.InPlace, publish(refused.Sorted())
	}
	return standing.InPlace, nil
}

// checkPending returns what would refuse a fresh plan of the batches that are not in place.
func checkPending(listing *zone.Listing, standing plan.Standing, header plan.Header, cfg *option.Config) problem.List {
	cfg.Allowed |= header.Allowed
	cfg.NoRemovals = cfg.NoRemovals && !header.IsUndo()
	cfg.Comment, cfg.DefaultTTL, cfg.Ties = header.Comment, nil, nil
	cfg.Unbatched = true

	wanted := match.Fold(listing, standing.Changes, cfg)
	view := zone.NewView(listing, wanted.Changes)
	_, found := judge(view, wanted, cfg)
	// A plan's own first batches can shrink the zone, and that must not strand the rest.
	if header.Source == plan.Edited || !slices.Contains(standing.InPlace, true) {
		// Who managed what is not saved, so every set counts as managed.
		found = append(found, check.Removals(view, make([]zone.Claim, listing.Len()), false, cfg)...)
	}
	if header.Source == plan.Edited {
		found = append(found, schedule.Verify(view, func(k normalize.Key) int { return standing.Batch[k] }, cfg)...)
	}
	refused := found.Refusals()
	for i := range refused {
		refused[i].Index = problem.NoIndex
	}
	return refused
}
