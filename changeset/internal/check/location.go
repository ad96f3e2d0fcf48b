package check

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
	"github.com/r53plan/r53plan/policy"
)

// This file is about the groups that answer only some clients: those routed by
// geolocation, CIDR or AZ affinity.

func isLocated(s *zone.Set) bool {
	kind := policy.Classify(*s)
	return kind == policy.Geolocation || kind == policy.CIDR || kind == policy.AZAffinity
}

// isForSome reports whether a record set answers only the clients of its own location.
func isForSome(s *zone.Set) bool {
	switch policy.Classify(*s) {
	case policy.Geolocation:
		return rrset.Get(s.GeoLocation.CountryCode) != "*"
	case policy.CIDR:
		return rrset.Get(s.CidrRoutingConfig.LocationName) != "*"
	case policy.AZAffinity:
		return s.AZAffinity.LocationType != types.AZAffinityLocationTypeGlobal
	}
	return false
}

// A reach says which clients the record sets at a name answer, by type.
type reach struct {
	all       zone.Types // these have a member for every client
	noDefault zone.Types // these are routed by geolocation or CIDR, and do not
}

func reachAt(v *zone.View, side zone.Side, n zone.Node) reach {
	var all, located zone.Types
	for m := range v.Members(side, n) {
		if !isForSome(m.Set) {
			all |= zone.TypeOf(m.Key.Type)
		} else if policy.Classify(*m.Set) != policy.AZAffinity {
			located |= zone.TypeOf(m.Key.Type)
		}
	}
	return reach{all: all, noDefault: located &^ all}
}

func noDefault(v *zone.View, n zone.Node, of zone.Types, fault string) problem.List {
	var found problem.List
	for _, t := range changedTypes(v, n) {
		if of.Has(zone.TypeOf(t)) {
			p := problem.Warn(rule.AnswerNoDefault, normalize.Key{Name: v.Name(n), Type: t},
				"the record sets of this name and type %s, so clients outside their locations get no answer", fault)
			found = append(found, p.WithFix("add a record set for the location '*'"))
		}
	}
	return found
}

// lostDefaults finds the groups that answered every client, and will not.
func lostDefaults(v *zone.View) problem.List {
	var found problem.List
	for n := range v.Changed() {
		if v.Types(zone.Before, n) == 0 || !v.ChangesRoutedSet(n) {
			continue
		}
		if lacking := reachAt(v, zone.After, n).noDefault; lacking != 0 {
			lost := reachAt(v, zone.Before, n).all & lacking
			found = append(found, noDefault(v, n, lost, "lose their default")...)
		}
	}
	return found
}

// MissingDefaults finds every geolocation or CIDR group that has no default, at the changed
// names. That can be intended, so a plan warns only of a default that it removes.
func MissingDefaults(v *zone.View) problem.List {
	var found problem.List
	for n := range v.Changed() {
		found = append(found, noDefault(v, n, reachAt(v, zone.After, n).noDefault, "have no default")...)
	}
	return notHidden(v, found)
}

// losesLocation reports whether a group that stays loses a located member that no other is
// sure to stand in for. Of the wider locations it knows the default and a subdivision's
// country.
func losesLocation(v *zone.View, n zone.Node, t types.RRType) bool {
	if reachAt(v, zone.After, n).all.Has(zone.TypeOf(t)) {
		return false
	}
	kept := map[string]bool{}
	for m := range v.Members(zone.After, n) {
		if m.Key.Type == t {
			kept[policy.Slot(*m.Set)] = true
		}
	}
	for _, c := range v.ChangesAt(n) {
		old := c.Set(zone.Before)
		if old == nil || c.Has(zone.After) || c.Key.Type != t || !isLocated(old) || kept[policy.Slot(*old)] {
			continue
		}
		country := zone.Set{GeoLocation: &types.GeoLocation{CountryCode: rrset.Get(old.GeoLocation).CountryCode}}
		if !kept[policy.Slot(country)] {
			return true
		}
	}
	return false
}
