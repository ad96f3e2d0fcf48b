// Package policy checks record sets against Route 53's rules, without planning anything. Most
// programs need only [CheckSet], which checks one record set by itself:
//
//	toSend, violations := policy.CheckSet(zoneName, recordSet)
//
// Use [CheckName] to check that the record sets at one name can exist together, and [Classify]
// to tell which routing policy a record set has. Package changeset makes these checks itself,
// so its callers need none of them.
//
// Every function takes record sets in any form that package normalize accepts, does no I/O,
// and does not modify its input.
package policy

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Kind is a routing policy.
type Kind uint8

// The kinds. Unknown is a record set with several policies, or with an identifier and
// no policy that this package knows.
const (
	Unknown Kind = iota
	Simple
	Weighted
	Latency
	Failover
	Geolocation
	Geoproximity
	Multivalue
	CIDR
	AZAffinity
	TrafficPolicy // the record set belongs to a traffic policy instance
)

var kindNames = [...]string{
	"unknown", "simple", "weighted", "latency", "failover", "geolocation",
	"geoproximity", "multivalue", "CIDR", "AZ affinity", "traffic policy",
}

func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		k = Unknown
	}
	return kindNames[k]
}

// Classify returns the routing policy of s. Empty fields count as absent; a
// weight of 0 does not.
func Classify(s types.ResourceRecordSet) Kind { return classify(&s) }

func classify(s *types.ResourceRecordSet) Kind {
	if rrset.Get(s.TrafficPolicyInstanceId) != "" {
		return TrafficPolicy
	}
	var room [2]Kind
	switch kinds := appendKinds(room[:0], s); {
	case len(kinds) == 1:
		return kinds[0]
	case len(kinds) == 0 && rrset.Get(s.SetIdentifier) == "":
		return Simple
	}
	return Unknown
}

// appendKinds appends a kind for each policy field that s has.
func appendKinds(kinds []Kind, s *types.ResourceRecordSet) []Kind {
	geo, near, cidr, az := s.GeoLocation, s.GeoProximityLocation, s.CidrRoutingConfig, s.AZAffinity
	if s.Weight == nil && s.Region == "" && s.Failover == "" && s.MultiValueAnswer == nil && geo == nil && near == nil && cidr == nil && az == nil {
		return kinds
	}
	for kind, has := range [...]bool{
		Weighted:    s.Weight != nil,
		Latency:     s.Region != "",
		Failover:    s.Failover != "",
		Geolocation: geo != nil && anySet(geo.ContinentCode, geo.CountryCode, geo.SubdivisionCode),
		Geoproximity: near != nil && (anySet(near.AWSRegion, near.LocalZoneGroup) || rrset.Get(near.Bias) != 0 ||
			near.Coordinates != nil && anySet(near.Coordinates.Latitude, near.Coordinates.Longitude)),
		Multivalue: rrset.Get(s.MultiValueAnswer),
		CIDR:       cidr != nil && anySet(cidr.CollectionId, cidr.LocationName),
		AZAffinity: az != nil && (az.LocationType != "" || anySet(az.LocationId)),
	} {
		if has {
			kinds = append(kinds, Kind(kind))
		}
	}
	return kinds
}

func anySet(fields ...*string) bool {
	for _, f := range fields {
		if rrset.Get(f) != "" {
			return true
		}
	}
	return false
}

// Slot describes the place that s holds in its group and that no other member
// may share: "region us-east-1", "role PRIMARY". Equal places have equal
// descriptions. It is empty for the policies that have no such place.
func Slot(s types.ResourceRecordSet) string { return slotOf(&s, classify(&s)) }

func slotOf(s *types.ResourceRecordSet, kind Kind) string {
	switch kind {
	case Latency, Failover, Geolocation, Geoproximity, CIDR, AZAffinity:
		routing := types.ResourceRecordSet{
			Name: s.Name, Type: types.RRTypeA, Region: s.Region, Failover: s.Failover, GeoLocation: s.GeoLocation,
			GeoProximityLocation: s.GeoProximityLocation, CidrRoutingConfig: s.CidrRoutingConfig, AZAffinity: s.AZAffinity,
		}
		if kind == Geoproximity { // Only coordinates have forms that Parse keeps.
			routing = normalize.Canonical(routing)
		}
		return rrset.Place(normalize.Parse(&routing).Set)
	default:
		return ""
	}
}

func joinKinds(kinds []Kind) string {
	names := make([]string, len(kinds))
	for i, k := range kinds {
		names[i] = k.String()
	}
	return strings.Join(names, " and ")
}
