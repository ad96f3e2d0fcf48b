package rrset

import "github.com/aws/aws-sdk-go-v2/service/route53/types"

// A Thawer builds the SDK's structs with few allocations. The zero value is ready.
type Thawer struct {
	sets    slab[types.ResourceRecordSet]
	records slab[types.ResourceRecord]
	aliases slab[types.AliasTarget]
	strings slab[string]
	ints    slab[int64]
}

// Thaw returns a new record set, or nil for "".
func (f Frozen) Thaw() *types.ResourceRecordSet {
	if f == "" {
		return nil
	}
	var t Thawer
	t.Expect(f)
	s := &types.ResourceRecordSet{}
	t.fill(s, f)
	return s
}

// Expect announces a record set that is about to be thawed, so that one allocation serves many.
// A loop of these also brings scattered record sets into the cache side by side, where thawing
// them would wait for each in turn.
func (t *Thawer) Expect(f Frozen) {
	_, count, _ := f.cut()
	values := int(number(count))
	t.sets.expected++
	t.records.expected += values
	t.strings.expected += 1 + values
	if values == 0 { // an alias, with a target and a zone
		t.aliases.expected++
		t.strings.expected += 2
	} else {
		t.ints.expected++
	}
}

// Thaw returns a new record set, or nil for "".
func (t *Thawer) Thaw(f Frozen) *types.ResourceRecordSet {
	if f == "" {
		return nil
	}
	s := &t.sets.take(1)[0]
	t.fill(s, f)
	return s
}

func number(data string) int64 {
	var n uint64
	for i := range len(data) {
		n |= uint64(data[i]) << (8 * i)
	}
	return int64(n)
}

func (t *Thawer) fill(s *types.ResourceRecordSet, f Frozen) {
	values := 0
	for f != "" {
		field, data, rest := f.cut()
		f = rest
		switch field {
		case tagType:
			s.Type = types.RRType(data)
		case tagName:
			s.Name = t.strings.new(data)
		case tagTTL:
			s.TTL = t.ints.new(number(data))
		case tagValues:
			if data != "" {
				s.ResourceRecords = t.records.take(int(number(data)))
			}
		case tagValue:
			s.ResourceRecords[values].Value = t.strings.new(data)
			values++
		case tagNilValue:
			values++
		default:
			t.fillRare(s, field, data)
		}
	}
}

func (t *Thawer) fillRare(s *types.ResourceRecordSet, field tag, data string) {
	switch field {
	case tagWeight:
		s.Weight = t.ints.new(number(data))
	case tagRegion:
		s.Region = types.ResourceRecordSetRegion(data)
	case tagFailover:
		s.Failover = types.ResourceRecordSetFailover(data)
	case tagMultiValue:
		s.MultiValueAnswer = new(number(data) != 0)
	case tagAlias:
		s.AliasTarget = t.aliases.new(types.AliasTarget{EvaluateTargetHealth: number(data) != 0})
	case tagGeo:
		s.GeoLocation = &types.GeoLocation{}
	case tagProximity:
		s.GeoProximityLocation = &types.GeoProximityLocation{}
	case tagBias:
		s.GeoProximityLocation.Bias = new(int32(number(data)))
	case tagCoordinates:
		s.GeoProximityLocation.Coordinates = &types.Coordinates{}
	case tagCIDR:
		s.CidrRoutingConfig = &types.CidrRoutingConfig{}
	case tagAZ:
		s.AZAffinity = &types.AZAffinity{LocationType: types.AZAffinityLocationType(data)}
	default:
		*textField(s, field) = t.strings.new(data)
	}
}

// textField returns the optional text that a tag stands for.
func textField(s *types.ResourceRecordSet, field tag) **string {
	switch field {
	case tagSetID:
		return &s.SetIdentifier
	case tagHealthCheck:
		return &s.HealthCheckId
	case tagTrafficPolicy:
		return &s.TrafficPolicyInstanceId
	case tagAliasName:
		return &s.AliasTarget.DNSName
	case tagAliasZone:
		return &s.AliasTarget.HostedZoneId
	case tagContinent:
		return &s.GeoLocation.ContinentCode
	case tagCountry:
		return &s.GeoLocation.CountryCode
	case tagSubdivision:
		return &s.GeoLocation.SubdivisionCode
	case tagAWSRegion:
		return &s.GeoProximityLocation.AWSRegion
	case tagLocalZones:
		return &s.GeoProximityLocation.LocalZoneGroup
	case tagLatitude:
		return &s.GeoProximityLocation.Coordinates.Latitude
	case tagLongitude:
		return &s.GeoProximityLocation.Coordinates.Longitude
	case tagCollection:
		return &s.CidrRoutingConfig.CollectionId
	case tagCIDRLocation:
		return &s.CidrRoutingConfig.LocationName
	}
	return &s.AZAffinity.LocationId
}

// A slab hands out values from chunks: one for all that are expected, and for any others
// chunks that double in size.
type slab[T any] struct {
	free           []T
	size, expected int
}

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.refill(n)
	}
	out := s.free[:n:n]
	s.free = s.free[n:]
	return out
}

func (s *slab[T]) refill(least int) {
	size := s.expected
	if size == 0 {
		s.size = min(max(2*s.size, 2), 256)
		size = s.size
	}
	s.free, s.expected = make([]T, max(least, size)), 0
}

func (s *slab[T]) new(v T) *T {
	p := &s.take(1)[0]
	*p = v
	return p
}
