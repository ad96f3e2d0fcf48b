// Package model describes what a Terraform plan does to its hosted zones: the requests that
// the provider will send, by zone, name and key, and what each name relies on to resolve.
//
// [New] builds a Model, and nothing changes it afterwards. Its fields are exported to be read.
package model

import (
	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/order"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/normalize"
)

// A Model is a plan's requests, by zone.
type Model struct {
	Plan  *planjson.Plan
	Order *order.Order
	// Zones has the existing zones that are to be judged, and then the new ones.
	Zones []*Zone
	// Unplaced has the writes whose zone or key is unknown, or whose name is invalid.
	Unplaced []*planjson.Change
	// Inferences says, for a change, what was inferred of its unknown values. It quotes only addresses.
	Inferences map[*planjson.Change][]string
	// ZoneGuessed has the changes whose inferred zone is only the likeliest of several.
	ZoneGuessed map[*planjson.Change]bool

	byID map[string]*Zone
	// inferredZones has the zones of the changes whose zone_id is unknown.
	inferredZones map[*planjson.Change]*Zone
}

// A Basis says where a zone's current record sets come from.
type Basis uint8

// The bases.
const (
	// Listed record sets are all that the zone has.
	Listed Basis = iota
	// FromState record sets are only those that Terraform manages.
	FromState
	// Created is a zone that the plan creates, which starts with its NS and SOA alone.
	Created
)

// A Listing is a hosted zone with its current record sets.
type Listing struct {
	// Zone has the plan's bare ID, or none if the zone is Created.
	Zone  changeset.Zone
	Apex  normalize.Name
	Sets  []zone.Set
	Basis Basis
	// ApexGuessed says that the plan does not give the zone's name. Apex may be above the true one.
	ApexGuessed bool
}

// A Zone is a hosted zone with the plan's requests to it.
type Zone struct {
	Listing
	Current *zone.Listing
	// Creator and Destroyer are the changes of the aws_route53_zone, if the plan has such.
	Creator, Destroyer *planjson.Change
	// Exclusives has the aws_route53_records_exclusive resources that hold the zone.
	Exclusives []*planjson.Change

	// Changed has the names with requests. Names has those and the ones that they rely on.
	Changed, Names []*NameState
	// ApexSets holds the apex NS and SOA apart from the other record sets of their name,
	// because they always exist and so play no part in a gap. It is not among Names.
	ApexSets *NameState
	// Keys has the keys with requests, and Keepers the resources that hold a key unchanged.
	Keys    map[normalize.Key]*KeyState
	Keepers map[normalize.Key][]*planjson.Change
	// Unplaced has the types that a write of unknown key may add to the zone. Unseen has
	// those and all others of which the zone may have record sets that the model lacks.
	Unplaced, Unseen zone.Types
	// Sides has the whole zone before the plan and after it.
	Sides [2][]zone.Set

	byName map[normalize.Name]*NameState
}

// A NameState is a name in a zone, with the requests that touch it.
type NameState struct {
	Zone     *Zone
	Name     normalize.Name
	Keys     []*KeyState
	Requests []*Request
	// Structural has the requests that do more than change values, a weight or a health check.
	Structural []*Request
	// Untouched has the current record sets that no request touches.
	Untouched []*zone.Set

	// These are by side. A Branch is not nil if a wildcard answers for the name.
	Answers [2]Answers
	Links   [2][]Link
	Branch  [2]*Branch
	// Cycle is the same for names whose links, old and new together, lead to each other.
	Cycle int32

	isDelegated bool // by a name above it, on either side
}

// A Request is one call of ChangeResourceRecordSets by the provider. An update that
// changes its type or identifier both removes and writes.
type Request struct {
	order.Step
	Removes, Writes *KeyState
	Draft           changeset.Draft // of the write
	// IsCreate says that the write is a CREATE, not an UPSERT.
	IsCreate bool
}

// IsKnown reports whether all that goes into the request is known, and none of it inferred.
func (r *Request) IsKnown() bool { return r.Destroy || provider.IsKnown(r.Change.After) }

// HasKnownSet reports whether the record set to write is known or inferred, even if its zone's ID is not.
func (r *Request) HasKnownSet() bool { return r.Draft.Unknown == 0 && r.Draft.UnknownValues == 0 }

// IsRemoval reports whether the request deletes a record set.
func (r *Request) IsRemoval() bool { return r.Removes != nil }

// IsWrite reports whether the request creates or updates a record set.
func (r *Request) IsWrite() bool { return r.Writes != nil }

// ZoneByID returns nil for a zone that is not to be judged.
func (m *Model) ZoneByID(id string) *Zone { return m.byID[normalize.ZoneID(id)] }

// ZoneAfter returns the zone that a record is written to, known or inferred, or nil.
func (m *Model) ZoneAfter(c *planjson.Change) *Zone {
	if z := m.inferredZones[c]; z != nil {
		return z
	}
	if c.Exclusive != nil {
		return m.ZoneByID(c.Exclusive.ZoneID)
	}
	return m.ZoneByID(c.After.ZoneID)
}

// Recreated returns the new zone that takes the name of a destroyed one, or nil. Of a public
// and a private one, it prefers the one that is like the old.
func (m *Model) Recreated(old *Zone) (again *Zone) {
	for _, z := range m.Zones {
		takesName := old.Destroyer != nil && z.Basis == Created && z.Apex == old.Apex
		if takesName && (again == nil || z.Zone.Private == old.Destroyer.ZoneBefore.Private) {
			again = z
		}
	}
	return again
}

// At returns nil for a name that no request touches or relies on.
func (z *Zone) At(name normalize.Name) *NameState { return z.byName[name] }

// KeyOf returns a record set's key, which has no name if that is invalid.
func KeyOf(s *zone.Set) normalize.Key {
	key, _ := normalize.KeyOf(*s) // the planner reports an invalid name
	return key
}

// Filter returns the items that pass a test, in a new slice.
func Filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
