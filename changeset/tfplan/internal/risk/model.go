package risk

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/order"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/normalize"
)

// A model is a plan's requests, by zone.
type model struct {
	plan  *planjson.Plan
	zones []*hostedZone
	byID  map[string]*hostedZone
	// unplaced has the writes whose zone or key is unknown.
	unplaced []*planjson.Change
}

type hostedZone struct {
	Listing
	listed *zone.Listing
	// changed has the places with requests, and all those and then the ones that they rely on.
	changed, all []*place
	places       map[normalize.Name]*place
	// apexSets holds the apex NS and SOA apart from the other sets of their name, as they
	// are always there and so play no part in any risk.
	apexSets *place
	slots    map[normalize.Key]*slot
	// unplacedTypes has the types that a write of unknown key may add to the zone.
	unplacedTypes zone.Types
	// sets has the whole zone before the plan and after it.
	sets [2][]zone.Set
}

// A place is a name in a zone.
type place struct {
	zone     *hostedZone
	name     normalize.Name
	slots    []*slot
	requests []*request
	// kept has the listed sets that no request touches.
	kept []*zone.Set
	linked
}

// A slot is a key that some request touches.
type slot struct {
	key              normalize.Key
	place            *place
	writes, removals []*request
	// keepers has the resources that hold the key and have no change.
	keepers []*planjson.Change

	// Each of these is nil for no set.
	listed   *zone.Set // as the zone has it
	expected *zone.Set // as Terraform's state has it
	start    *zone.Set // as listed, unless the changes have been sent already

	expectedBy *planjson.Change
}

// A request is one call of ChangeResourceRecordSets by the provider. An update that
// changes its type or identifier both removes and writes.
type request struct {
	order.Step
	removes, writes *slot
	draft           changeset.Draft // of the write
	// isCreate says that the write is a CREATE, not an UPSERT.
	isCreate bool
}

const keyFields = changeset.FieldName | changeset.FieldType | changeset.FieldSetID

func newModel(plan *planjson.Plan, listings []Listing) *model {
	m := &model{plan: plan, byID: map[string]*hostedZone{}}
	for _, l := range listings {
		z := &hostedZone{Listing: l, places: map[normalize.Name]*place{}, slots: map[normalize.Key]*slot{}}
		z.listed = z.list(l.Sets)
		z.apexSets = &place{zone: z, name: l.Apex}
		m.zones = append(m.zones, z)
		m.byID[l.Zone.ID] = z
	}
	for serial, c := range plan.Changes {
		if c.Type == planjson.RecordType {
			m.addRequests(c, serial)
		} else if writesUnread(c) {
			m.mayAdd(m.zones, zone.AllTypes)
		}
	}
	for _, c := range plan.Changes {
		if c.Type == planjson.RecordType && c.Action == planjson.Keep {
			m.addKeeper(c)
		}
	}
	for _, z := range m.zones {
		z.rewind()
		z.sets = z.bothSides()
		z.link()
	}
	return m
}

// writesUnread reports whether a resource of another type changes record sets.
func writesUnread(c *planjson.Change) bool {
	return c.Type == "aws_route53_records_exclusive" && c.Action.Writes()
}

func (z *hostedZone) list(sets []zone.Set) *zone.Listing {
	return zone.NewListing(zone.Details{Apex: z.Apex, ID: z.Zone.ID, Guardrails: z.Zone.Guardrails}, sets)
}

// zoneOf returns nil for a zone that is unknown or was not listed.
func (m *model) zoneOf(a *planjson.Attributes) *hostedZone { return m.byID[provider.ZoneID(a)] }

func keyOf(s *zone.Set) normalize.Key {
	key, _ := normalize.KeyOf(*s) // the planner reports an invalid name
	return key
}

func (m *model) addRequests(c *planjson.Change, serial int) {
	if c.Action.Destroys() {
		m.add(&request{Step: order.Step{Change: c, Destroy: true}, removes: m.slotBefore(c)})
	}
	if !c.Action.Writes() {
		return
	}
	r := &request{Step: order.Step{Change: c}, isCreate: !c.After.AllowOverwrite}
	r.writes, r.draft = m.slotAfter(c, serial)
	if c.Action == planjson.Update {
		r.removes = m.slotBefore(c)
	}
	if r.removes == r.writes {
		r.removes, r.isCreate = nil, false
	}
	m.add(r)
}

// slotBefore returns the slot of a change's old set, or nil if its zone was not listed.
func (m *model) slotBefore(c *planjson.Change) *slot {
	z := m.zoneOf(c.Before)
	if z == nil {
		return nil
	}
	set := provider.Draft(c.Before, z.Apex).Set
	key := keyOf(&set)
	if z.listed.IsApexSet(key) && c.Action != planjson.Update {
		return nil // Route 53 refuses the DELETE, and the provider ignores that
	}
	s := z.slot(key)
	if s.expected == nil || !c.Deposed {
		s.expected, s.expectedBy = &set, c
	}
	return s
}

// slotAfter returns a change's new set and its slot, which is nil if the set cannot be placed.
func (m *model) slotAfter(c *planjson.Change, serial int) (*slot, changeset.Draft) {
	z := m.zoneOf(c.After)
	if provider.ZoneID(c.After) == "" {
		m.addUnplaced(c, m.zones)
	}
	if z == nil {
		return nil, changeset.Draft{}
	}
	draft := provider.WithStandIns(provider.Draft(c.After, z.Apex), serial)
	if draft.Unknown&keyFields != 0 {
		m.addUnplaced(c, []*hostedZone{z})
		return nil, draft
	}
	key := keyOf(&draft.Set)
	if key.Name == (normalize.Name{}) {
		m.unplaced = append(m.unplaced, c)
		return nil, draft
	}
	return z.slot(key), draft
}

func (m *model) addUnplaced(c *planjson.Change, mayBeIn []*hostedZone) {
	m.unplaced = append(m.unplaced, c)
	if c.After.Type == "" {
		m.mayAdd(mayBeIn, zone.AllTypes)
	} else {
		m.mayAdd(mayBeIn, zone.TypeOf(types.RRType(c.After.Type)))
	}
}

func (m *model) mayAdd(zones []*hostedZone, ts zone.Types) {
	for _, z := range zones {
		z.unplacedTypes |= ts
	}
}

func (m *model) add(r *request) {
	var at *place
	if r.removes != nil {
		r.removes.removals = append(r.removes.removals, r)
		at = r.removes.place
	}
	if r.writes != nil {
		r.writes.writes = append(r.writes.writes, r)
		at = r.writes.place
	}
	if at != nil {
		at.requests = append(at.requests, r)
	}
}

func (m *model) addKeeper(c *planjson.Change) {
	z := m.zoneOf(c.Before)
	if z == nil {
		return
	}
	set := provider.Draft(c.Before, z.Apex).Set
	if s := z.slots[keyOf(&set)]; s != nil {
		s.keepers = append(s.keepers, c)
		s.expected, s.expectedBy = &set, cmp.Or(s.expectedBy, c)
	}
}

func (z *hostedZone) slot(key normalize.Key) *slot {
	if s := z.slots[key]; s != nil {
		return s
	}
	at := z.apexSets
	if !z.listed.IsApexSet(key) {
		at = z.place(key.Name)
	}
	if len(at.slots) == 0 {
		z.changed = append(z.changed, at)
	}
	s := &slot{key: key, place: at, listed: z.listed.Set(z.listed.Find(key))}
	at.slots = append(at.slots, s)
	z.slots[key] = s
	return s
}

func (z *hostedZone) place(name normalize.Name) *place {
	if z.places[name] == nil {
		z.places[name] = &place{zone: z, name: name}
		z.all = append(z.all, z.places[name])
	}
	return z.places[name]
}

func where[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
