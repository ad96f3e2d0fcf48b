package normalize

import (
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
)

// located holds the routing fields that have forms, flattened: the empty
// string is an absent field, and == compares.
type located struct {
	region                          types.ResourceRecordSetRegion
	failover                        types.ResourceRecordSetFailover
	continent, country, subdivision string
	awsRegion, localZones           string
	latitude, longitude             string
	bias                            int32
	collection, cidrLocation        string
	azType                          types.AZAffinityLocationType
	azID                            string
}

func isLocated(s *types.ResourceRecordSet) bool {
	return s.Region != "" || s.Failover != "" || s.GeoLocation != nil || s.GeoProximityLocation != nil ||
		s.CidrRoutingConfig != nil || s.AZAffinity != nil
}

func locate(s *types.ResourceRecordSet, style form) located {
	geo, near := rrset.Get(s.GeoLocation), rrset.Get(s.GeoProximityLocation)
	at, cidr, az := rrset.Get(near.Coordinates), rrset.Get(s.CidrRoutingConfig), rrset.Get(s.AZAffinity)
	return located{
		region: lower(s.Region), failover: upper(s.Failover),
		continent: upper(rrset.Get(geo.ContinentCode)), country: upper(rrset.Get(geo.CountryCode)),
		subdivision: upper(rrset.Get(geo.SubdivisionCode)),
		awsRegion:   lower(rrset.Get(near.AWSRegion)), localZones: lower(rrset.Get(near.LocalZoneGroup)),
		latitude: degrees(at.Latitude, style), longitude: degrees(at.Longitude, style), bias: rrset.Get(near.Bias),
		collection: rrset.Get(cidr.CollectionId), cidrLocation: rrset.Get(cidr.LocationName),
		azType: azType(az.LocationType), azID: lower(rrset.Get(az.LocationId)),
	}
}

// store replaces the routing fields of s, and writes through none of its pointers.
func (l located) store(s *types.ResourceRecordSet) {
	s.Region, s.Failover = l.region, l.failover
	geo := rrset.Get(s.GeoLocation)
	s.GeoLocation = reusing(s.GeoLocation, types.GeoLocation{
		ContinentCode: reusing(geo.ContinentCode, l.continent), CountryCode: reusing(geo.CountryCode, l.country),
		SubdivisionCode: reusing(geo.SubdivisionCode, l.subdivision),
	})
	s.GeoProximityLocation = rrset.Present(types.GeoProximityLocation{
		AWSRegion: rrset.Present(l.awsRegion), LocalZoneGroup: rrset.Present(l.localZones), Bias: rrset.Present(l.bias),
		Coordinates: rrset.Present(types.Coordinates{Latitude: rrset.Present(l.latitude), Longitude: rrset.Present(l.longitude)}),
	})
	s.CidrRoutingConfig = rrset.Present(types.CidrRoutingConfig{CollectionId: rrset.Present(l.collection), LocationName: rrset.Present(l.cidrLocation)})
	s.AZAffinity = rrset.Present(types.AZAffinity{LocationType: l.azType, LocationId: rrset.Present(l.azID)})
}

// reusing is rrset.Present, but returns old if that has the value already.
func reusing[T comparable](old *T, value T) *T {
	if rrset.Get(old) == value {
		return orNil(old)
	}
	return rrset.Present(value)
}

func degrees(p *string, style form) string {
	s := strings.TrimSpace(rrset.Get(p))
	if s == "" || style == asWritten {
		return s
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return s
	}
	if f == 0 {
		return "0" // and not "-0"
	}
	var buf [32]byte
	if out := strconv.AppendFloat(buf[:0], f, 'f', -1, 64); string(out) != s {
		return string(out)
	}
	return s
}

var azTypes = types.AZAffinityLocationType("").Values()

func azType(t types.AZAffinityLocationType) types.AZAffinityLocationType {
	for _, known := range azTypes {
		if strings.EqualFold(string(t), string(known)) {
			return known
		}
	}
	return t
}
