package main

import (
	"reflect"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/normalize"
)

// A record is a record set as configured. Nil is null.
type record struct {
	Name          *string   `tfsdk:"name"`
	Type          *string   `tfsdk:"type"`
	SetIdentifier *string   `tfsdk:"set_identifier"`
	HealthCheckID *string   `tfsdk:"health_check_id"`
	TTL           *int64    `tfsdk:"ttl"`
	Values        []*string `tfsdk:"values"`
	Alias         *alias    `tfsdk:"alias"`
	Routing       *routing  `tfsdk:"routing"`
}

type alias struct {
	Name                 *string `tfsdk:"name"`
	ZoneID               *string `tfsdk:"zone_id"`
	EvaluateTargetHealth *bool   `tfsdk:"evaluate_target_health"`
}

type routing struct {
	Weight       *int64        `tfsdk:"weight"`
	Region       *string       `tfsdk:"region"`
	Failover     *string       `tfsdk:"failover"`
	Multivalue   *bool         `tfsdk:"multivalue"`
	Geolocation  *geolocation  `tfsdk:"geolocation"`
	Geoproximity *geoproximity `tfsdk:"geoproximity"`
	CIDR         *cidr         `tfsdk:"cidr"`
	AZAffinity   *azAffinity   `tfsdk:"az_affinity"`
}

type geolocation struct {
	Continent   *string `tfsdk:"continent"`
	Country     *string `tfsdk:"country"`
	Subdivision *string `tfsdk:"subdivision"`
}

type geoproximity struct {
	AWSRegion      *string `tfsdk:"aws_region"`
	LocalZoneGroup *string `tfsdk:"local_zone_group"`
	Latitude       *string `tfsdk:"latitude"`
	Longitude      *string `tfsdk:"longitude"`
	Bias           *int32  `tfsdk:"bias"`
}

type cidr struct {
	CollectionID *string `tfsdk:"collection_id"`
	Location     *string `tfsdk:"location"`
}

type azAffinity struct {
	LocationType *string `tfsdk:"location_type"`
	LocationID   *string `tfsdk:"location_id"`
}

// set converts r to the SDK's type. It normalizes nothing, as the library takes any equivalent form.
func (r record) set() types.ResourceRecordSet {
	s := types.ResourceRecordSet{Name: r.Name, Type: code[types.RRType](r.Type), SetIdentifier: r.SetIdentifier, HealthCheckId: r.HealthCheckID, TTL: r.TTL}
	for _, v := range r.Values {
		s.ResourceRecords = append(s.ResourceRecords, types.ResourceRecord{Value: v})
	}
	if a := r.Alias; a != nil {
		s.AliasTarget = &types.AliasTarget{DNSName: a.Name, HostedZoneId: a.ZoneID, EvaluateTargetHealth: aws.ToBool(a.EvaluateTargetHealth)}
	}
	p := r.Routing
	if p == nil {
		return s
	}
	s.Weight, s.MultiValueAnswer = p.Weight, p.Multivalue
	s.Region, s.Failover = code[types.ResourceRecordSetRegion](p.Region), code[types.ResourceRecordSetFailover](p.Failover)
	if g := p.Geolocation; g != nil {
		s.GeoLocation = &types.GeoLocation{ContinentCode: g.Continent, CountryCode: g.Country, SubdivisionCode: g.Subdivision}
	}
	if g := p.Geoproximity; g != nil {
		at := nonZero(types.Coordinates{Latitude: g.Latitude, Longitude: g.Longitude})
		s.GeoProximityLocation = &types.GeoProximityLocation{AWSRegion: g.AWSRegion, LocalZoneGroup: g.LocalZoneGroup, Coordinates: at, Bias: g.Bias}
	}
	if c := p.CIDR; c != nil {
		s.CidrRoutingConfig = &types.CidrRoutingConfig{CollectionId: c.CollectionID, LocationName: c.Location}
	}
	if z := p.AZAffinity; z != nil {
		s.AZAffinity = &types.AZAffinity{LocationType: code[types.AZAffinityLocationType](z.LocationType), LocationId: z.LocationID}
	}
	return s
}

func recordOf(s types.ResourceRecordSet) record {
	r := record{Name: s.Name, Type: nonZero(string(s.Type)), SetIdentifier: s.SetIdentifier, HealthCheckID: s.HealthCheckId, TTL: s.TTL}
	for _, v := range s.ResourceRecords {
		r.Values = append(r.Values, v.Value)
	}
	if a := s.AliasTarget; a != nil {
		r.Alias = &alias{Name: a.DNSName, ZoneID: a.HostedZoneId, EvaluateTargetHealth: nonZero(a.EvaluateTargetHealth)}
	}
	p := routing{Weight: s.Weight, Region: nonZero(string(s.Region)), Failover: nonZero(string(s.Failover)), Multivalue: s.MultiValueAnswer}
	if g := s.GeoLocation; g != nil {
		p.Geolocation = &geolocation{Continent: g.ContinentCode, Country: g.CountryCode, Subdivision: g.SubdivisionCode}
	}
	if g := s.GeoProximityLocation; g != nil {
		p.Geoproximity = &geoproximity{AWSRegion: g.AWSRegion, LocalZoneGroup: g.LocalZoneGroup, Bias: g.Bias}
		if at := g.Coordinates; at != nil {
			p.Geoproximity.Latitude, p.Geoproximity.Longitude = at.Latitude, at.Longitude
		}
	}
	if c := s.CidrRoutingConfig; c != nil {
		p.CIDR = &cidr{CollectionID: c.CollectionId, Location: c.LocationName}
	}
	if z := s.AZAffinity; z != nil {
		p.AZAffinity = &azAffinity{LocationType: nonZero(string(z.LocationType)), LocationID: z.LocationId}
	}
	r.Routing = nonZero(p)
	return r
}

func setsOf(records ...record) []types.ResourceRecordSet {
	sets := make([]types.ResourceRecordSet, len(records))
	for i, r := range records {
		sets[i] = r.set()
	}
	return sets
}

// recordsOf undoes setsOf. A record set that came from one of the originals becomes that
// record again, because Terraform tells null from false and from empty, and the SDK's
// type does not.
func recordsOf(sets []types.ResourceRecordSet, originals ...record) []record {
	byName := map[string][]record{}
	for _, r := range originals {
		name := aws.ToString(r.Name)
		byName[name] = append(byName[name], r)
	}
	records := make([]record, len(sets))
	for i, s := range sets {
		records[i] = recordOf(s)
		for _, r := range byName[aws.ToString(s.Name)] {
			if reflect.DeepEqual(r.set(), s) {
				records[i] = r
				break
			}
		}
	}
	return records
}

// keyOf returns a key with no name if the record set's name is invalid, which the library reports.
func keyOf(s types.ResourceRecordSet) normalize.Key {
	key, _ := normalize.KeyOf(s)
	return key
}

func keySet(sets []types.ResourceRecordSet) map[normalize.Key]bool {
	keys := make(map[normalize.Key]bool, len(sets))
	for _, key := range normalize.Keys(sets) {
		keys[key] = true
	}
	return keys
}

func code[T ~string](s *string) T { return T(aws.ToString(s)) }

func nonZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}
