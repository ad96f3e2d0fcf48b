package model

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/normalize"
)

// An inference may raise a finding. It never makes a request known, so nothing is sent on one.

// NameIn returns the full name that a record would have in a zone. It is zero if the name
// is unknown or invalid.
func NameIn(z *Zone, a *planjson.Attributes) normalize.Name {
	if a == nil || a.Unknown.Name != planjson.None {
		return normalize.Name{}
	}
	name, _ := normalize.ParseName(provider.FullName(a.Name, z.Apex))
	return name
}

// GuessesName reports whether a record's name is relative, and the zone's own is a guess.
func (z *Zone) GuessesName(a *planjson.Attributes) bool {
	return z.ApexGuessed && a.Unknown.Name == planjson.None && !strings.HasSuffix(provider.StateName(a), z.Apex.Bare())
}

// A nameInZone is where a record is.
type nameInZone struct {
	zone *Zone
	name normalize.Name
}

// inferZones finds the zone of each write whose zone_id is unknown, where the plan suggests one.
func (m *Model) inferZones() {
	destroyed := map[nameInZone]*planjson.Change{}
	for _, c := range m.Plan.Changes {
		if c.Before != nil && c.Action.Destroys() && m.ZoneByID(c.Before.ZoneID) != nil {
			z := m.ZoneByID(c.Before.ZoneID)
			destroyed[nameInZone{z, NameIn(z, c.Before)}] = c
		}
	}
	for _, c := range Filter(m.Plan.Changes, hasUnknownZone) {
		sources, noOthers := m.Order.ZoneSources(c)
		referred, source := m.referredZone(c, sources)
		current, old := m.zoneOfNamesake(c, destroyed)
		// A guess must not hide that a record may take a destroyed one's place.
		mayReplace := old != nil || c.After != nil && c.After.Unknown.Name != planjson.None
		switch {
		case referred != nil && (noOthers || !mayReplace):
			m.inferZone(c, referred, "the zone of "+source.Address)
			m.ZoneGuessed[c] = !noOthers || len(sources) > 1
		case noOthers && slices.ContainsFunc(sources, (*planjson.Change).CreatesZone):
		case old != nil:
			m.inferZone(c, current, "the zone where "+old.Address+" has that name now")
		}
	}
}

// zoneOfNamesake returns a destroyed record that has a new one's name, and its zone. It
// prefers the resource's own old object, and returns nil if there is none.
func (m *Model) zoneOfNamesake(c *planjson.Change, destroyed map[nameInZone]*planjson.Change) (in *Zone, namesake *planjson.Change) {
	for _, z := range Filter(m.Zones, func(z *Zone) bool { return z.Basis != Created }) {
		old := destroyed[nameInZone{z, NameIn(z, c.After)}]
		if old == c || old != nil && namesake == nil {
			in, namesake = z, old
		}
	}
	return in, namesake
}

func hasUnknownZone(c *planjson.Change) bool {
	return c.Action.Writes() && (c.After != nil && c.After.ZoneID == "" || c.Exclusive != nil && c.Exclusive.ZoneID == "")
}

func (m *Model) inferZone(c *planjson.Change, z *Zone, which string) {
	m.inferredZones[c] = z
	m.Inferences[c] = []string{c.Address + " will be in " + which}
}

// referredZone returns the zone of the only source or, of several, the one whose name is
// the longest that the record's ends in. It returns nil if that leaves a doubt.
func (m *Model) referredZone(c *planjson.Change, sources []*planjson.Change) (best *Zone, from *planjson.Change) {
	if len(sources) == 1 {
		return m.zoneOfSource(sources[0]), sources[0]
	}
	if c.After == nil {
		return nil, nil
	}
	written, _ := normalize.ParseName(c.After.Name) // an unknown name is in no zone
	isDelegation := !c.After.AllowOverwrite && c.After.Type == "NS" || c.After.Type == "DS"
	tied := false
	for _, source := range sources {
		z := m.zoneOfSource(source)
		switch {
		case z == nil || z == best || !written.In(z.Apex):
		case isDelegation && written == z.Apex: // which belongs in the parent
		case best == nil || z.Apex != best.Apex && z.Apex.In(best.Apex):
			best, from, tied = z, source, false
		case z.Apex == best.Apex:
			tied = true
		}
	}
	if tied {
		return nil, nil
	}
	return best, from
}

// zoneOfSource returns the zone that a resource creates or a data source will find, or nil.
func (m *Model) zoneOfSource(source *planjson.Change) *Zone {
	wanted := source.ZoneAfter
	if wanted.ID != "" {
		return m.byID[wanted.ID]
	}
	matches := Filter(m.Zones, func(z *Zone) bool {
		if source.CreatesZone() {
			return z.Creator == source
		}
		// Only a zone's own details say whether it is private.
		return z.Apex == wanted.Name && z.Destroyer == nil && (z.Zone.Private == wanted.Private || z.Basis == FromState)
	})
	if created := Filter(matches, func(z *Zone) bool { return z.Basis == Created }); len(created) > 0 {
		matches = created
	}
	if len(matches) != 1 {
		return nil
	}
	return matches[0]
}

// withInferredTarget fills in an alias's or a CNAME's unknown target, if that is the fqdn
// of a new record whose name is known.
func (m *Model) withInferredTarget(c *planjson.Change, d changeset.Draft) changeset.Draft {
	isAlias := d.Set.AliasTarget != nil && d.Unknown&changeset.FieldAliasName != 0
	isCNAME := d.Set.Type == types.RRTypeCname && d.Set.AliasTarget == nil && c.After.Unknown.Records != planjson.None
	if !isAlias && !isCNAME {
		return d
	}
	source := m.Order.TargetSource(c)
	if source == nil || m.ZoneAfter(source) == nil || provider.HasSecretKey(source.After) {
		return d
	}
	target := NameIn(m.ZoneAfter(source), source.After).String()
	switch {
	case target == "":
		return d
	case isAlias:
		d.Set.AliasTarget.DNSName = &target
		d.Unknown &^= changeset.FieldAliasName
	default:
		d.Set.ResourceRecords, d.UnknownValues = []types.ResourceRecord{{Value: &target}}, 0
		d.Unknown &^= changeset.FieldValues
	}
	m.Inferences[c] = append(m.Inferences[c], c.Address+" will point at the name of "+source.Address)
	return d
}
