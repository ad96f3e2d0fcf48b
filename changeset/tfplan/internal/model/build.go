package model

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

// KeyFields are the fields of a draft that make up its key.
const KeyFields = changeset.FieldName | changeset.FieldType | changeset.FieldSetID

// New returns the model of a plan in some existing zones, and in those that it creates.
func New(plan *planjson.Plan, listings []Listing) *Model {
	m := &Model{
		Plan: plan, Order: order.New(plan), Inferences: map[*planjson.Change][]string{}, ZoneGuessed: map[*planjson.Change]bool{},
		byID: map[string]*Zone{}, inferredZones: map[*planjson.Change]*Zone{},
	}
	for _, l := range listings {
		m.byID[l.Zone.ID] = m.addZone(l)
	}
	for _, c := range plan.Changes {
		m.addZoneChange(c)
	}
	m.inferZones()

	for serial, c := range plan.Changes {
		switch {
		case c.Exclusive != nil:
			m.addExclusive(c)
		case c.Type != planjson.RecordType:
		case c.Action == planjson.Keep:
			m.addKeeper(c)
		default:
			m.addRequests(c, serial)
		}
	}
	for _, z := range m.Zones {
		z.settleKeys()
		z.Sides = z.bothSides()
		z.link()
	}
	return m
}

func (m *Model) addZone(l Listing) *Zone {
	z := &Zone{
		Listing: l, byName: map[normalize.Name]*NameState{},
		Keys: map[normalize.Key]*KeyState{}, Keepers: map[normalize.Key][]*planjson.Change{},
	}
	z.Current = z.index(l.Sets)
	z.ApexSets = &NameState{Zone: z, Name: l.Apex}
	if l.Basis == FromState {
		z.Unseen = zone.AllTypes
	}
	m.Zones = append(m.Zones, z)
	return z
}

func (z *Zone) index(sets []zone.Set) *zone.Listing {
	return zone.NewListing(zone.Details{Apex: z.Apex, ID: z.Zone.ID, Guardrails: z.Zone.Guardrails}, sets)
}

func (m *Model) addZoneChange(c *planjson.Change) {
	if c.DestroysZone() && m.byID[c.ZoneBefore.ID] != nil {
		m.byID[c.ZoneBefore.ID].Destroyer = c
	}
	if c.CreatesZone() && c.ZoneAfter.Name != (normalize.Name{}) {
		apex := c.ZoneAfter.Name
		details := changeset.Zone{Name: apex.String(), Private: c.ZoneAfter.Private}
		m.addZone(Listing{Zone: details, Apex: apex, Sets: defaultSets(apex), Basis: Created}).Creator = c
	}
}

func (m *Model) addExclusive(c *planjson.Change) {
	z := m.ZoneAfter(c)
	if z == nil {
		return
	}
	z.Exclusives = append(z.Exclusives, c)
	if c.Action.Writes() {
		z.Unseen = zone.AllTypes
	}
}

func (m *Model) addKeeper(c *planjson.Change) {
	if z := m.ZoneByID(c.Before.ZoneID); z != nil {
		key := KeyOf(new(provider.Draft(c.Before, z.Apex).Set))
		z.Keepers[key] = append(z.Keepers[key], c)
	}
}

func (m *Model) addRequests(c *planjson.Change, serial int) {
	if c.Action.Destroys() {
		addRequest(&Request{Step: order.Step{Change: c, Destroy: true}, Removes: m.keyBefore(c)})
	}
	if !c.Action.Writes() {
		return
	}
	r := &Request{Step: order.Step{Change: c}, IsCreate: !c.After.AllowOverwrite}
	r.Writes, r.Draft = m.keyAfter(c, serial)
	if c.Action == planjson.Update {
		r.Removes = m.keyBefore(c)
	}
	if r.Removes == r.Writes {
		r.Removes, r.IsCreate = nil, false
	}
	addRequest(r)
}

func addRequest(r *Request) {
	var at *NameState
	if r.Removes != nil {
		r.Removes.Removals = append(r.Removes.Removals, r)
		at = r.Removes.At
	}
	if r.Writes != nil {
		r.Writes.Writes = append(r.Writes.Writes, r)
		at = r.Writes.At
	}
	if at != nil {
		at.Requests = append(at.Requests, r)
	}
}

// keyBefore returns the key of a change's old record set, or nil if no request deletes it
// from a zone that is to be judged.
func (m *Model) keyBefore(c *planjson.Change) *KeyState {
	z := m.ZoneByID(c.Before.ZoneID)
	if z == nil {
		return nil
	}
	key := KeyOf(new(provider.Draft(c.Before, z.Apex).Set))
	if z.Current.IsApexSet(key) && c.Action != planjson.Update {
		return nil // Route 53 rejects the DELETE, and the provider ignores that
	}
	k := z.addKey(key)
	if k.ExpectedBy == nil || !c.Deposed {
		k.ExpectedBy = c
	}
	return k
}

// keyAfter returns a change's new record set and its key, which is nil if it is not known.
func (m *Model) keyAfter(c *planjson.Change, serial int) (*KeyState, changeset.Draft) {
	z := m.ZoneAfter(c)
	if z == nil {
		if c.After.ZoneID == "" {
			m.addUnplaced(c, m.Zones...)
		}
		return nil, changeset.Draft{}
	}
	draft := m.withInferredTarget(c, provider.WithPlaceholders(provider.Draft(c.After, z.Apex), serial))
	if z.GuessesName(c.After) {
		m.Inferences[c] = append(m.Inferences[c], "the zone of "+c.Address+" has the name that its records suggest")
	}
	key := KeyOf(&draft.Set)
	switch {
	case draft.Unknown&KeyFields != 0:
		m.addUnplaced(c, z)
	case key.Name == (normalize.Name{}):
		m.addUnplaced(c)
	default:
		return z.addKey(key), draft
	}
	return nil, draft
}

func (m *Model) addUnplaced(c *planjson.Change, mayBeIn ...*Zone) {
	m.Unplaced = append(m.Unplaced, c)
	mayBe := zone.AllTypes
	if c.After.Type != "" {
		mayBe = zone.TypeOf(types.RRType(c.After.Type))
	}
	for _, z := range mayBeIn {
		z.Unplaced |= mayBe
		z.Unseen |= mayBe
	}
}

func (z *Zone) addKey(key normalize.Key) *KeyState {
	if k := z.Keys[key]; k != nil {
		return k
	}
	at := z.ApexSets
	if !z.Current.IsApexSet(key) {
		at = z.addName(key.Name)
	}
	if len(at.Keys) == 0 {
		z.Changed = append(z.Changed, at)
	}
	k := &KeyState{Key: key, At: at, Listed: z.Current.Set(z.Current.Find(key))}
	at.Keys = append(at.Keys, k)
	z.Keys[key] = k
	return k
}

func (z *Zone) addName(name normalize.Name) *NameState {
	if z.byName[name] == nil {
		z.byName[name] = &NameState{Zone: z, Name: name}
		z.Names = append(z.Names, z.byName[name])
	}
	return z.byName[name]
}

// settleKeys works out what each key holds in the state, and at the start of the plan.
// Changes that are already applied are taken back, so that a plan whose changes were sent
// gives the same changes and the same script again.
func (z *Zone) settleKeys() {
	wasSent := false
	for _, k := range z.Keys {
		k.Keepers = z.Keepers[k.Key]
		holder := k.ExpectedBy
		if len(k.Keepers) > 0 {
			holder = k.Keepers[0]
		}
		if holder != nil {
			k.Expected, k.ExpectedBy = new(held(holder, z.Apex, k.Listed)), cmp.Or(k.ExpectedBy, holder)
		}
		wasSent = wasSent || k.Expected != nil && k.isApplied()
	}
	for _, k := range z.Keys {
		k.Start = k.Listed
		// If nothing else was sent, this is allow_overwrite adopting a record set.
		if k.isApplied() && (wasSent || !k.Overwrites()) {
			k.Start = k.Expected
		}
	}
}

func (z *Zone) bothSides() (sets [2][]zone.Set) {
	add := func(before, after *zone.Set) {
		for side, s := range [...]*zone.Set{before, after} {
			if s != nil {
				sets[side] = append(sets[side], *s)
			}
		}
	}
	for _, side := range zone.Sides {
		sets[side] = make([]zone.Set, 0, z.Current.Len()+len(z.Keys))
	}
	for i := range z.Current.All {
		if z.Keys[z.Current.Key(i)] == nil {
			add(z.Current.Set(i), z.Current.Set(i))
		}
	}
	for _, n := range z.Changed {
		for _, k := range n.Keys {
			add(k.Start, k.End())
		}
	}
	return sets
}
