package recordfile

import "github.com/aws/aws-sdk-go-v2/service/route53/types"

func readSet(d *decoder, s *types.ResourceRecordSet) error {
	d.made.sets++
	if err := d.made.check(); err != nil {
		return err
	}
	return readObject(d, setFields, s)
}

// readRecord adds a value to s. It takes a bare one too, as people write it by hand.
func readRecord(d *decoder, s *types.ResourceRecordSet) error {
	d.made.values++
	if err := d.made.check(); err != nil {
		return err
	}
	r := extend(&s.ResourceRecords)
	if d.kind() == kindText {
		return readString(d, &r.Value)
	}
	return readObject(d, recordFields, r)
}

// setFields has the commonest fields first, because lookup is a scan.
var setFields = []field[types.ResourceRecordSet]{
	{"Name", func(d *decoder, s *types.ResourceRecordSet) error { return readString(d, &s.Name) }},
	{"Type", func(d *decoder, s *types.ResourceRecordSet) error { return readEnum(d, &s.Type) }},
	{"TTL", func(d *decoder, s *types.ResourceRecordSet) error { return readInt(d, &s.TTL) }},
	{"ResourceRecords", func(d *decoder, s *types.ResourceRecordSet) error { return readList(d, readRecord, s) }},
	{"AliasTarget", func(d *decoder, s *types.ResourceRecordSet) error { return readNested(d, aliasFields, &s.AliasTarget) }},
	{"SetIdentifier", func(d *decoder, s *types.ResourceRecordSet) error { return readString(d, &s.SetIdentifier) }},
	{"Weight", func(d *decoder, s *types.ResourceRecordSet) error { return readInt(d, &s.Weight) }},
	{"Region", func(d *decoder, s *types.ResourceRecordSet) error { return readEnum(d, &s.Region) }},
	{"Failover", func(d *decoder, s *types.ResourceRecordSet) error { return readEnum(d, &s.Failover) }},
	{"GeoLocation", func(d *decoder, s *types.ResourceRecordSet) error { return readNested(d, geoFields, &s.GeoLocation) }},
	{"GeoProximityLocation", func(d *decoder, s *types.ResourceRecordSet) error {
		return readNested(d, proximityFields, &s.GeoProximityLocation)
	}},
	{"MultiValueAnswer", func(d *decoder, s *types.ResourceRecordSet) error {
		s.MultiValueAnswer = new(bool)
		return readBool(d, s.MultiValueAnswer)
	}},
	{"CidrRoutingConfig", func(d *decoder, s *types.ResourceRecordSet) error {
		return readNested(d, cidrFields, &s.CidrRoutingConfig)
	}},
	{"AZAffinity", func(d *decoder, s *types.ResourceRecordSet) error {
		return readNested(d, affinityFields, &s.AZAffinity)
	}},
	{"HealthCheckId", func(d *decoder, s *types.ResourceRecordSet) error { return readString(d, &s.HealthCheckId) }},
	{"TrafficPolicyInstanceId", func(d *decoder, s *types.ResourceRecordSet) error {
		return readString(d, &s.TrafficPolicyInstanceId)
	}},
}

var recordFields = []field[types.ResourceRecord]{
	{"Value", func(d *decoder, r *types.ResourceRecord) error { return readString(d, &r.Value) }},
}

var aliasFields = []field[types.AliasTarget]{
	{"DNSName", func(d *decoder, a *types.AliasTarget) error { return readString(d, &a.DNSName) }},
	{"HostedZoneId", func(d *decoder, a *types.AliasTarget) error { return readString(d, &a.HostedZoneId) }},
	{"EvaluateTargetHealth", func(d *decoder, a *types.AliasTarget) error { return readBool(d, &a.EvaluateTargetHealth) }},
}

var geoFields = []field[types.GeoLocation]{
	{"ContinentCode", func(d *decoder, g *types.GeoLocation) error { return readString(d, &g.ContinentCode) }},
	{"CountryCode", func(d *decoder, g *types.GeoLocation) error { return readString(d, &g.CountryCode) }},
	{"SubdivisionCode", func(d *decoder, g *types.GeoLocation) error { return readString(d, &g.SubdivisionCode) }},
}

var proximityFields = []field[types.GeoProximityLocation]{
	{"AWSRegion", func(d *decoder, g *types.GeoProximityLocation) error { return readString(d, &g.AWSRegion) }},
	{"LocalZoneGroup", func(d *decoder, g *types.GeoProximityLocation) error { return readString(d, &g.LocalZoneGroup) }},
	{"Coordinates", func(d *decoder, g *types.GeoProximityLocation) error {
		return readNested(d, coordinateFields, &g.Coordinates)
	}},
	{"Bias", func(d *decoder, g *types.GeoProximityLocation) error { return readInt(d, &g.Bias) }},
}

var coordinateFields = []field[types.Coordinates]{
	{"Latitude", func(d *decoder, p *types.Coordinates) error { return readString(d, &p.Latitude) }},
	{"Longitude", func(d *decoder, p *types.Coordinates) error { return readString(d, &p.Longitude) }},
}

var cidrFields = []field[types.CidrRoutingConfig]{
	{"CollectionId", func(d *decoder, r *types.CidrRoutingConfig) error { return readString(d, &r.CollectionId) }},
	{"LocationName", func(d *decoder, r *types.CidrRoutingConfig) error { return readString(d, &r.LocationName) }},
}

var affinityFields = []field[types.AZAffinity]{
	{"LocationType", func(d *decoder, a *types.AZAffinity) error { return readEnum(d, &a.LocationType) }},
	{"LocationId", func(d *decoder, a *types.AZAffinity) error { return readString(d, &a.LocationId) }},
}
