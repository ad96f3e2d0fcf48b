package tfplan

import (
	"fmt"
	"io"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Plan is what matters to Route 53 of a Terraform plan. It is immutable and safe for
// concurrent use.
type Plan struct {
	source  *planjson.Plan
	records []*planjson.Change
}

// Read reads the output of "terraform show -json" for a saved plan, of at most 512 MiB,
// in UTF-8 or in UTF-16 with a byte-order mark. For a state, a binary plan or a plan that
// ended in an error, the error says what to run. No error quotes a value.
func Read(r io.Reader) (*Plan, error) {
	source, err := planjson.Read(r)
	if err != nil {
		return nil, err
	}
	p := &Plan{source: source}
	for _, c := range source.Changes {
		if c.Type == planjson.RecordType {
			p.records = append(p.records, c)
		}
	}
	return p, nil
}

func isChanging(c *planjson.Change) bool { return c.Action.Writes() || c.Action.Destroys() }

// sides returns a record's values before and after, as far as it has them.
func sides(c *planjson.Change) []*planjson.Attributes {
	return slices.DeleteFunc([]*planjson.Attributes{c.Before, c.After}, func(a *planjson.Attributes) bool { return a == nil })
}

// ZoneIDs returns the hosted zones in which the plan changes records, sorted. It leaves
// out those whose IDs are not known yet. An ID may be marked sensitive: see [Plan.Conceal].
func (p *Plan) ZoneIDs() []string {
	var ids []string
	for _, c := range p.records {
		for _, a := range sides(c) {
			if id := provider.ZoneID(a); id != "" && isChanging(c) {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// A Change is what a plan does with one resource's record set in one zone.
type Change struct {
	Address string
	// Before is the set that Terraform's state has, or nil.
	Before *types.ResourceRecordSet
	// After is the set that the provider would send, or nil.
	After *changeset.Draft
	// Sensitive says that Before or After holds a value which must not be printed.
	Sensitive bool
}

// Changes returns the plan's changes in a zone, which needs its ID and its name. With an
// empty ID, it returns the new records whose zone is not known yet, as if in this one.
func (p *Plan) Changes(zone changeset.Zone) ([]Change, error) {
	apex, err := parseApex(zone)
	if err != nil {
		return nil, err
	}
	isHere := func(a *planjson.Attributes) bool { return a != nil && provider.ZoneID(a) == normalize.ZoneID(zone.ID) }
	var changes []Change
	for _, c := range p.records {
		change := Change{Address: c.Address, Sensitive: hasSecretSet(c)}
		if isHere(c.Before) {
			change.Before = rrset.Clone(new(provider.Draft(c.Before, apex).Set))
		}
		if isHere(c.After) {
			change.After = new(provider.Draft(c.After, apex))
			change.After.Set = *rrset.Clone(&change.After.Set)
		}
		if isChanging(c) && (change.Before != nil || change.After != nil) {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func parseApex(zone changeset.Zone) (normalize.Name, error) {
	apex, err := normalize.ParseName(zone.Name)
	if err != nil {
		return apex, fmt.Errorf("the zone's %w", err)
	}
	return apex, nil
}
