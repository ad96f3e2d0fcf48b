package awscli

import (
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/cursor"
)

type (
	recordSet = types.ResourceRecordSet
	proximity = types.GeoProximityLocation
)

// setFields has the fields of a record set in the order in which they are written.
var setFields = []field[recordSet]{
	textField("Name", func(s *recordSet) **string { return &s.Name }),
	enumField("Type", func(s *recordSet) *types.RRType { return &s.Type }),
	textField("SetIdentifier", func(s *recordSet) **string { return &s.SetIdentifier }),
	intField("Weight", func(s *recordSet) **int64 { return &s.Weight }),
	enumField("Region", func(s *recordSet) *types.ResourceRecordSetRegion { return &s.Region }),
	enumField("Failover", func(s *recordSet) *types.ResourceRecordSetFailover { return &s.Failover }),
	flagField("MultiValueAnswer", func(s *recordSet) **bool { return &s.MultiValueAnswer }),
	objectField("GeoLocation", geoFields, func(s *recordSet) **types.GeoLocation { return &s.GeoLocation }),
	objectField("GeoProximityLocation", proximityFields, func(s *recordSet) **proximity { return &s.GeoProximityLocation }),
	objectField("CidrRoutingConfig", cidrFields, func(s *recordSet) **types.CidrRoutingConfig { return &s.CidrRoutingConfig }),
	objectField("AZAffinity", affinityFields, func(s *recordSet) **types.AZAffinity { return &s.AZAffinity }),
	textField("HealthCheckId", func(s *recordSet) **string { return &s.HealthCheckId }),
	textField("TrafficPolicyInstanceId", func(s *recordSet) **string { return &s.TrafficPolicyInstanceId }),
	objectField("AliasTarget", aliasFields, func(s *recordSet) **types.AliasTarget { return &s.AliasTarget }),
	intField("TTL", func(s *recordSet) **int64 { return &s.TTL }),
	// The YAML encoder writes the values itself, since they can take several lines.
	{name: "ResourceRecords", read: func(d *decoder, s *recordSet) error { return readList(d, readRecord, s) }},
}

var recordFields = []field[types.ResourceRecord]{
	textField("Value", func(r *types.ResourceRecord) **string { return &r.Value }),
}

var aliasFields = []field[types.AliasTarget]{
	textField("DNSName", func(a *types.AliasTarget) **string { return &a.DNSName }),
	textField("HostedZoneId", func(a *types.AliasTarget) **string { return &a.HostedZoneId }),
	{
		name: "EvaluateTargetHealth",
		read: func(d *decoder, a *types.AliasTarget) error { return readBool(d, &a.EvaluateTargetHealth) },
		yaml: func(a *types.AliasTarget) string { return strconv.FormatBool(a.EvaluateTargetHealth) },
	},
}

var geoFields = []field[types.GeoLocation]{
	textField("ContinentCode", func(g *types.GeoLocation) **string { return &g.ContinentCode }),
	textField("CountryCode", func(g *types.GeoLocation) **string { return &g.CountryCode }),
	textField("SubdivisionCode", func(g *types.GeoLocation) **string { return &g.SubdivisionCode }),
}

var proximityFields = []field[proximity]{
	textField("AWSRegion", func(p *proximity) **string { return &p.AWSRegion }),
	textField("LocalZoneGroup", func(p *proximity) **string { return &p.LocalZoneGroup }),
	objectField("Coordinates", coordinateFields, func(p *proximity) **types.Coordinates { return &p.Coordinates }),
	intField("Bias", func(p *proximity) **int32 { return &p.Bias }),
}

var coordinateFields = []field[types.Coordinates]{
	textField("Latitude", func(c *types.Coordinates) **string { return &c.Latitude }),
	textField("Longitude", func(c *types.Coordinates) **string { return &c.Longitude }),
}

var cidrFields = []field[types.CidrRoutingConfig]{
	textField("CollectionId", func(c *types.CidrRoutingConfig) **string { return &c.CollectionId }),
	textField("LocationName", func(c *types.CidrRoutingConfig) **string { return &c.LocationName }),
}

var affinityFields = []field[types.AZAffinity]{
	enumField("LocationType", func(a *types.AZAffinity) *types.AZAffinityLocationType { return &a.LocationType }),
	textField("LocationId", func(a *types.AZAffinity) **string { return &a.LocationId }),
}

func readSet(d *decoder, s *recordSet) error {
	d.made.Sets++
	if err := d.made.Check(); err != nil {
		return err
	}
	return readObject(d, setFields, s)
}

// readRecord adds a value to s. It accepts a bare value too, as people write it by hand.
func readRecord(d *decoder, s *recordSet) error {
	d.made.Values++
	if err := d.made.Check(); err != nil {
		return err
	}
	r := content.Extend(&s.ResourceRecords)
	if d.Kind() == cursor.Text {
		r.Value = new(string)
		return readText(d, r.Value)
	}
	return readObject(d, recordFields, r)
}
