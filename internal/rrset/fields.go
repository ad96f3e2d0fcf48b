package rrset

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// Place describes the region, role or location that a record set answers for.
func Place(s *types.ResourceRecordSet) string {
	place := make([]byte, 0, 64)
	add := func(label, value string) {
		if value != "" {
			place = append(place, ", "...)
			place = append(place, label...)
			place = append(place, ' ')
			place = append(place, value...)
		}
	}
	geo, near := Get(s.GeoLocation), Get(s.GeoProximityLocation)
	cidr, az := Get(s.CidrRoutingConfig), Get(s.AZAffinity)
	add("region", string(s.Region))
	add("role", string(s.Failover))
	add("continent", Get(geo.ContinentCode))
	add("country", Get(geo.CountryCode))
	add("subdivision", Get(geo.SubdivisionCode))
	add("AWS region", Get(near.AWSRegion))
	add("Local Zone group", Get(near.LocalZoneGroup))
	add("latitude", Get(Get(near.Coordinates).Latitude))
	add("longitude", Get(Get(near.Coordinates).Longitude))
	add("collection", Get(cidr.CollectionId))
	add("location", Get(cidr.LocationName))
	add("level", string(az.LocationType))
	add("location", Get(az.LocationId))
	return strings.TrimPrefix(string(place), ", ")
}

// Routing describes every routing field of a record set; it is empty for a simple one.
func Routing(s *types.ResourceRecordSet) string {
	var parts []string
	if s.Weight != nil {
		parts = append(parts, "weight "+Number(s.Weight))
	}
	if Get(s.MultiValueAnswer) {
		parts = append(parts, "multivalue")
	}
	if place := Place(s); place != "" {
		parts = append(parts, place)
	}
	if bias := Get(Get(s.GeoProximityLocation).Bias); bias != 0 {
		parts = append(parts, "bias "+strconv.Itoa(int(bias)))
	}
	return strings.Join(parts, ", ")
}

// Number formats an optional number; it is empty for nil.
func Number(n *int64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(*n, 10)
}

// Values returns the text of a record set's values.
func Values(s *types.ResourceRecordSet) []string {
	values := make([]string, len(s.ResourceRecords))
	for i, r := range s.ResourceRecords {
		values[i] = Get(r.Value)
	}
	return values
}

// Describe returns all of a record set but its key: "TTL 60: 192.0.2.1, 192.0.2.2; weight 1".
func Describe(s *types.ResourceRecordSet) string {
	var parts []string
	if a := s.AliasTarget; a != nil {
		parts = append(parts, "alias to "+Get(a.DNSName)+" in "+cmp.Or(Get(a.HostedZoneId), "no zone"))
		if a.EvaluateTargetHealth {
			parts = append(parts, "evaluates target health")
		}
	} else {
		parts = append(parts, "TTL "+cmp.Or(Number(s.TTL), "none")+": "+cmp.Or(strings.Join(Values(s), ", "), "no values"))
	}
	if routing := Routing(s); routing != "" {
		parts = append(parts, routing)
	}
	if id := Get(s.HealthCheckId); id != "" {
		parts = append(parts, "health check "+id)
	}
	return strings.Join(parts, "; ")
}
