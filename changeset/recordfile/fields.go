package recordfile

import "github.com/aws/aws-sdk-go-v2/service/route53/types"

func readSet(c cursor, s *types.ResourceRecordSet) error {
	return readObject(c, setFields, s)
}

// readRecord takes a bare value too, as people write it by hand.
func readRecord(c cursor, r *types.ResourceRecord) error {
	if c.kind() == kindText {
		return readString(c, &r.Value)
	}
	return readObject(c, recordFields, r)
}

// setFields has the commonest fields first, because lookup is a scan.
var setFields = []field[types.ResourceRecordSet]{
	{"Name", func(c cursor, s *types.ResourceRecordSet) error { return readString(c, &s.Name) }},
	{"Type", func(c cursor, s *types.ResourceRecordSet) error { return readEnum(c, &s.Type) }},
	{"TTL", func(c cursor, s *types.ResourceRecordSet) error { return readInt(c, &s.TTL) }},
	{"ResourceRecords", func(c cursor, s *types.ResourceRecordSet) error {
		return readList(c, &s.ResourceRecords, readRecord)
	}},
	{"AliasTarget", func(c cursor, s *types.ResourceRecordSet) error { return readNested(c, aliasFields, &s.AliasTarget) }},
	{"SetIdentifier", func(c cursor, s *types.ResourceRecordSet) error { return readString(c, &s.SetIdentifier) }},
	{"Weight", func(c cursor, s *types.ResourceRecordSet) error { return readInt(c, &s.Weight) }},
	{"Region", func(c cursor, s *types.ResourceRecordSet) error { return readEnum(c, &s.Region) }},
	{"Failover", func(c cursor, s *types.ResourceRecordSet) error { return readEnum(c, &s.Failover) }},
	{"GeoLocation", func(c cursor, s *types.ResourceRecordSet) error { return readNested(c, geoFields, &s.GeoLocation) }},
	{"GeoProximityLocation", func(c cursor, s *types.ResourceRecordSet) error {
		return readNested(c, proximityFields, &s.GeoProximityLocation)
	}},
	{"MultiValueAnswer", func(c cursor, s *types.ResourceRecordSet) error {
		s.MultiValueAnswer = new(bool)
		return readBool(c, s.MultiValueAnswer)
	}},
	{"CidrRoutingConfig", func(c cursor, s *types.ResourceRecordSet) error {
		return readNested(c, cidrFields, &s.CidrRoutingConfig)
	}},
	{"AZAffinity", func(c cursor, s *types.ResourceRecordSet) error { return readNested(c, affinityFields, &s.AZAffinity) }},
	{"HealthCheckId", func(c cursor, s *types.ResourceRecordSet) error { return readString(c, &s.HealthCheckId) }},
	{"TrafficPolicyInstanceId", func(c cursor, s *types.ResourceRecordSet) error {
		return readString(c, &s.TrafficPolicyInstanceId)
	}},
}

var recordFields = []field[types.ResourceRecord]{
	{"Value", func(c cursor, r *types.ResourceRecord) error { return readString(c, &r.Value) }},
}

var aliasFields = []field[types.AliasTarget]{
	{"DNSName", func(c cursor, a *types.AliasTarget) error { return readString(c, &a.DNSName) }},
	{"HostedZoneId", func(c cursor, a *types.AliasTarget) error { return readString(c, &a.HostedZoneId) }},
	{"EvaluateTargetHealth", func(c cursor, a *types.AliasTarget) error { return readBool(c, &a.EvaluateTargetHealth) }},
}

var geoFields = []field[types.GeoLocation]{
	{"ContinentCode", func(c cursor, g *types.GeoLocation) error { return readString(c, &g.ContinentCode) }},
	{"CountryCode", func(c cursor, g *types.GeoLocation) error { return readString(c, &g.CountryCode) }},
	{"SubdivisionCode", func(c cursor, g *types.GeoLocation) error { return readString(c, &g.SubdivisionCode) }},
}

var proximityFields = []field[types.GeoProximityLocation]{
	{"AWSRegion", func(c cursor, g *types.GeoProximityLocation) error { return readString(c, &g.AWSRegion) }},
	{"LocalZoneGroup", func(c cursor, g *types.GeoProximityLocation) error { return readString(c, &g.LocalZoneGroup) }},
	{"Coordinates", func(c cursor, g *types.GeoProximityLocation) error {
		return readNested(c, coordinateFields, &g.Coordinates)
	}},
	{"Bias", func(c cursor, g *types.GeoProximityLocation) error { return readInt(c, &g.Bias) }},
}

var coordinateFields = []field[types.Coordinates]{
	{"Latitude", func(c cursor, p *types.Coordinates) error { return readString(c, &p.Latitude) }},
	{"Longitude", func(c cursor, p *types.Coordinates) error { return readString(c, &p.Longitude) }},
}

var cidrFields = []field[types.CidrRoutingConfig]{
	{"CollectionId", func(c cursor, r *types.CidrRoutingConfig) error { return readString(c, &r.CollectionId) }},
	{"LocationName", func(c cursor, r *types.CidrRoutingConfig) error { return readString(c, &r.LocationName) }},
}

var affinityFields = []field[types.AZAffinity]{
	{"LocationType", func(c cursor, a *types.AZAffinity) error { return readEnum(c, &a.LocationType) }},
	{"LocationId", func(c cursor, a *types.AZAffinity) error { return readString(c, &a.LocationId) }},
}
