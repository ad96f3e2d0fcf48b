package model

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/normalize"
)

// ListFromState returns a zone as far as the plan's state shows it. It takes the changes
// that name the zone's ID.
func ListFromState(plan *planjson.Plan, id string, changes []*planjson.Change) Listing {
	l := Listing{Zone: changeset.Zone{ID: id}, Basis: FromState}
	for _, z := range plan.Zones {
		if z.ID == id && z.Name != (normalize.Name{}) {
			l.Apex, l.Zone.Private = z.Name, z.Private
		}
	}
	if l.Apex == (normalize.Name{}) {
		l.Apex, l.ApexGuessed = findApex(id, changes)
	}
	l.Zone.Name = l.Apex.String()

	for _, c := range changes {
		if c.Before != nil && provider.ZoneID(c.Before) == id {
			l.Sets = append(l.Sets, held(c, l.Apex, nil))
		}
		if c.Exclusive != nil {
			for _, d := range c.Exclusive.Before {
				l.Sets = append(l.Sets, d.Set)
			}
		}
	}
	if !l.ApexGuessed {
		inState := zone.NewListing(zone.Details{Apex: l.Apex}, l.Sets)
		l.Sets = append(l.Sets, Filter(defaultSets(l.Apex), func(s zone.Set) bool { return inState.FindLike(&s) == zone.None })...)
	}
	return l
}

// held returns the record set that a change's old object stands for. Listed may be nil.
func held(c *planjson.Change, apex normalize.Name, listed *zone.Set) zone.Set {
	if c.After == nil {
		return provider.Held(c.Before, apex, listed)
	}
	return provider.Held(c.Before, apex, listed, new(provider.Draft(c.After, apex).Set))
}

// defaultSets returns the NS and SOA that every zone has, with made-up values.
func defaultSets(apex normalize.Name) []zone.Set {
	set := func(t types.RRType, value string) zone.Set {
		return zone.Set{Name: new(apex.String()), Type: t, TTL: new(int64(900)), ResourceRecords: []types.ResourceRecord{{Value: &value}}}
	}
	return []zone.Set{set(types.RRTypeNs, "ns.invalid."), set(types.RRTypeSoa, "ns.invalid. hostmaster.invalid. 1 7200 900 1209600 86400")}
}

// findApex works a zone's name out from its records. It is certain if the state has a
// relative name beside its fqdn.
func findApex(id string, changes []*planjson.Change) (apex normalize.Name, guessed bool) {
	var full, written []normalize.Key
	usesRelative := false
	add := func(to *[]normalize.Key, name, t string) {
		if parsed, err := normalize.ParseName(name); err == nil && strings.Contains(parsed.Bare(), ".") {
			*to = append(*to, normalize.Key{Name: parsed, Type: types.RRType(t)})
		}
	}
	for _, c := range changes {
		for _, a := range Filter(c.Sides(), func(a *planjson.Attributes) bool { return provider.ZoneID(a) == id }) {
			rest, isRelative := strings.CutPrefix(strings.ToLower(a.FQDN), strings.TrimPrefix(provider.StateName(a)+".", "."))
			if name, err := normalize.ParseName(rest); err == nil && isRelative {
				return name, false
			}
			add(&full, a.FQDN, a.Type)
			add(&written, a.Name, a.Type)
			usesRelative = usesRelative || a.Unknown.Name == planjson.None && !strings.Contains(provider.StateName(a), ".")
			for _, alias := range a.Alias {
				if normalize.ZoneID(alias.ZoneID) == id {
					add(&full, alias.Name, a.Type)
				}
			}
		}
		if c.Exclusive != nil {
			for _, d := range slices.Concat(c.Exclusive.Before, c.Exclusive.After) {
				add(&full, KeyOf(&d.Set).Name.Bare(), string(d.Set.Type))
			}
		}
	}
	if apex, ok := apexOfShortenedName(id, changes, full); ok {
		return apex, true
	}
	if len(full) == 0 && len(written) > 0 && !usesRelative { // of which the longest is the likeliest to be a full name
		full = append(full, slices.MaxFunc(written, func(a, b normalize.Key) int {
			return strings.Count(a.Name.Bare(), ".") - strings.Count(b.Name.Bare(), ".")
		}))
	}
	return guessApex(full), true
}

// apexOfShortenedName returns the zone's name under which a new record's relative name is
// the full name of a destroyed one, as "api" is for "api.lab.example.com" in "lab.example.com".
// That name must hold all of some keys.
func apexOfShortenedName(id string, changes []*planjson.Change, keys []normalize.Key) (normalize.Name, bool) {
	type nameAndType struct{ name, typ string }
	created := map[nameAndType]bool{}
	for _, c := range changes {
		if c.After != nil && c.Action.Creates() && c.After.Unknown.Name == planjson.None && provider.ZoneID(c.After) == id {
			created[nameAndType{provider.StateName(c.After), c.After.Type}] = true
		}
	}
	for _, c := range Filter(changes, func(c *planjson.Change) bool { return c.Before != nil && c.Action.Destroys() }) {
		labels := strings.Split(provider.StateName(c.Before), ".")
		for n := range len(labels) - 1 {
			if !created[nameAndType{strings.Join(labels[:n], "."), c.Before.Type}] {
				continue
			}
			apex, err := normalize.ParseName(strings.Join(labels[n:], "."))
			if err == nil && !slices.ContainsFunc(keys, func(k normalize.Key) bool { return !k.Name.In(apex) }) {
				return apex, true
			}
		}
	}
	return normalize.Name{}, false
}

// guessApex returns a name that holds all of some keys: that of an NS record set which is
// no delegation, or else their last two labels or fewer.
func guessApex(keys []normalize.Key) normalize.Name {
	if len(keys) == 0 {
		placeholder, _ := normalize.ParseName("zone.invalid") // which is a valid name
		return placeholder
	}
	common := keys[0].Name
	for _, k := range keys {
		for !k.Name.In(common) && strings.Contains(common.Bare(), ".") {
			common = common.Parent()
		}
	}
	isDelegation := func(k normalize.Key) bool { return k.Type == types.RRTypeNs || k.Type == types.RRTypeDs }
	if slices.Contains(keys, normalize.Key{Name: common, Type: types.RRTypeNs}) && len(Filter(keys, isDelegation)) < len(keys) {
		return common
	}
	for strings.Count(common.Bare(), ".") > 1 {
		common = common.Parent()
	}
	return common
}
