package tfplan

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Plan is the part of a Terraform plan that matters to Route 53. It is immutable and safe
// for concurrent use.
type Plan struct {
	source *planjson.Plan
	// byZone has the resources that name each zone's ID, whether they change or not.
	byZone map[string][]*planjson.Change
	// zoneIDs has the existing zones that are to be judged, sorted.
	zoneIDs []string
}

// Read reads the output of "terraform show -json" for a saved plan, of at most 512 MiB,
// in UTF-8 or in UTF-16 with a byte-order mark. For a state, a binary plan or a plan that
// ended in an error, the error says what to run. No error quotes a value.
func Read(r io.Reader) (*Plan, error) {
	source, err := planjson.Read(r)
	if err != nil {
		return nil, err
	}
	p := &Plan{source: source, byZone: map[string][]*planjson.Change{}}
	changed := map[string]bool{}
	for _, c := range source.Changes {
		for _, id := range zoneIDsOf(c) {
			p.byZone[id] = append(p.byZone[id], c)
			// A data source that is read late may give its zone to records whose zone_id is unknown.
			if c.ChangesRecordSets() || c.Action == planjson.ReadLate {
				changed[id] = true
			}
		}
	}
	p.zoneIDs = slices.Sorted(maps.Keys(changed))
	return p, nil
}

// zoneIDsOf returns the known IDs of the zones that a resource is in, holds or stands for.
func zoneIDsOf(c *planjson.Change) []string {
	var ids []string
	for _, a := range c.Sides() {
		ids = append(ids, provider.ZoneID(a))
	}
	if c.Exclusive != nil {
		ids = append(ids, c.Exclusive.ZoneID)
	}
	if c.ZoneBefore != nil {
		ids = append(ids, c.ZoneBefore.ID, c.ZoneAfter.ID)
	}
	return slices.Compact(slices.DeleteFunc(ids, func(id string) bool { return id == "" }))
}

// ZoneIDs returns the existing hosted zones whose record sets the plan changes, sorted. It
// leaves out those whose IDs are not known yet. An ID may be marked sensitive: see [Plan.Conceal].
func (p *Plan) ZoneIDs() []string { return slices.Clone(p.zoneIDs) }

// Only returns a plan that is checked in no other existing zones than the given ones. Use
// this when a plan spans accounts. Its changes in other zones are [Unjudged].
func (p *Plan) Only(zoneIDs ...string) *Plan {
	only := *p
	only.zoneIDs = slices.DeleteFunc(p.ZoneIDs(), func(id string) bool {
		return !slices.ContainsFunc(zoneIDs, func(given string) bool { return normalize.ZoneID(given) == id })
	})
	return &only
}

// A Change is what a plan does with one aws_route53_record in one zone.
type Change struct {
	Address string
	// Before is the record set that Terraform's state has, or nil.
	Before *types.ResourceRecordSet
	// After is the record set that the provider would send, or nil.
	After *changeset.Draft
	// Sensitive says that Before or After holds a value which must not be printed.
	Sensitive bool
}

// Changes returns the plan's changes in a zone, which needs its ID and its name. Use this
// for checks of your own. With an empty ID, it returns the new records whose zone is not
// known yet, as if they were in this one.
func (p *Plan) Changes(zone changeset.Zone) ([]Change, error) {
	apex, err := normalize.ParseName(zone.Name)
	if err != nil {
		return nil, fmt.Errorf("the zone's %w", err)
	}
	isHere := func(a *planjson.Attributes) bool { return a != nil && provider.ZoneID(a) == normalize.ZoneID(zone.ID) }
	var changes []Change
	for _, c := range p.source.Changes {
		change := Change{Address: c.Address, Sensitive: hasSecretSet(c)}
		if isHere(c.Before) {
			change.Before = rrset.Clone(new(provider.Draft(c.Before, apex).Set))
		}
		if isHere(c.After) {
			change.After = new(provider.Draft(c.After, apex))
			change.After.Set = *rrset.Clone(&change.After.Set)
		}
		if c.Action.Changes() && (change.Before != nil || change.After != nil) {
			changes = append(changes, change)
		}
	}
	return changes, nil
}
