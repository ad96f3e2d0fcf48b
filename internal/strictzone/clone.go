package strictzone

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// Clone returns a copy of a record set that shares no memory with it.
func Clone(set types.ResourceRecordSet) types.ResourceRecordSet {
	detach(&set.Name, &set.SetIdentifier, &set.HealthCheckId, &set.TrafficPolicyInstanceId)
	detach(&set.TTL, &set.Weight)
	detach(&set.MultiValueAnswer)
	set.ResourceRecords = slices.Clone(set.ResourceRecords)
	for i := range set.ResourceRecords {
		detach(&set.ResourceRecords[i].Value)
	}
	detach(&set.AliasTarget)
	if set.AliasTarget != nil {
		detach(&set.AliasTarget.DNSName, &set.AliasTarget.HostedZoneId)
	}
	detach(&set.AZAffinity)
	if set.AZAffinity != nil {
		detach(&set.AZAffinity.LocationId)
	}
	detach(&set.CidrRoutingConfig)
	if set.CidrRoutingConfig != nil {
		detach(&set.CidrRoutingConfig.CollectionId, &set.CidrRoutingConfig.LocationName)
	}
	detach(&set.GeoLocation)
	if set.GeoLocation != nil {
		detach(&set.GeoLocation.ContinentCode, &set.GeoLocation.CountryCode, &set.GeoLocation.SubdivisionCode)
	}
	detach(&set.GeoProximityLocation)
	if set.GeoProximityLocation != nil {
		near := set.GeoProximityLocation
		detach(&near.AWSRegion, &near.LocalZoneGroup)
		detach(&near.Bias)
		detach(&near.Coordinates)
		if near.Coordinates != nil {
			detach(&near.Coordinates.Latitude, &near.Coordinates.Longitude)
		}
	}
	return set
}

// detach points each field that is not nil at a shallow copy of its value.
func detach[T comparable](fields ...**T) {
	for _, field := range fields {
		if *field != nil {
			*field = new(**field)
		}
	}
}
