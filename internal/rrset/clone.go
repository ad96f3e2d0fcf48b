// Package rrset copies, encodes and describes the SDK's record sets, field by
// field. A test fails when the SDK gains a field that is not covered.
package rrset

import "github.com/aws/aws-sdk-go-v2/service/route53/types"

// Get returns what p points at, or the zero value.
func Get[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// slab hands out values from chunks that double in size.
type slab[T any] struct {
	free []T
	size int
}

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.size = min(max(2*s.size, 2), 512)
		s.free = make([]T, max(n, s.size))
	}
	out := s.free[:n:n]
	s.free = s.free[n:]
	return out
}

func (s *slab[T]) clone(p *T) *T {
	if p == nil {
		return nil
	}
	out := &s.take(1)[0]
	*out = *p
	return out
}

func clone[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// A Cloner makes deep copies with few allocations. The zero value is ready.
type Cloner struct {
	sets    slab[types.ResourceRecordSet]
	records slab[types.ResourceRecord]
	aliases slab[types.AliasTarget]
	strings slab[string]
	ints    slab[int64]
}

// Clone returns a copy of s that shares no mutable memory with it, or nil for
// nil. An empty value list becomes nil, as the service refuses an empty one.
func (c *Cloner) Clone(s *types.ResourceRecordSet) *types.ResourceRecordSet {
	if s == nil {
		return nil
	}
	s = c.sets.clone(s)
	c.Detach(s)
	return s
}

// Detach makes s, a shallow copy, a deep one.
func (c *Cloner) Detach(s *types.ResourceRecordSet) {
	if c.strings.size == 0 { // room for the two sides of one ordinary change
		c.strings.size, c.records.size = 4, 3
	}
	str := c.strings.clone
	s.Name, s.SetIdentifier = str(s.Name), str(s.SetIdentifier)
	s.HealthCheckId, s.TrafficPolicyInstanceId = str(s.HealthCheckId), str(s.TrafficPolicyInstanceId)
	s.TTL, s.Weight = c.ints.clone(s.TTL), c.ints.clone(s.Weight)
	s.MultiValueAnswer = clone(s.MultiValueAnswer)
	records := s.ResourceRecords
	s.ResourceRecords = nil
	if len(records) > 0 {
		s.ResourceRecords = c.records.take(len(records))
		for i, r := range records {
			s.ResourceRecords[i].Value = str(r.Value)
		}
	}
	if a := c.aliases.clone(s.AliasTarget); a != nil {
		a.DNSName, a.HostedZoneId = str(a.DNSName), str(a.HostedZoneId)
		s.AliasTarget = a
	}
	if g := clone(s.GeoLocation); g != nil {
		g.ContinentCode, g.CountryCode, g.SubdivisionCode = str(g.ContinentCode), str(g.CountryCode), str(g.SubdivisionCode)
		s.GeoLocation = g
	}
	if g := clone(s.GeoProximityLocation); g != nil {
		g.AWSRegion, g.LocalZoneGroup, g.Bias = str(g.AWSRegion), str(g.LocalZoneGroup), clone(g.Bias)
		if g.Coordinates = clone(g.Coordinates); g.Coordinates != nil {
			g.Coordinates.Latitude, g.Coordinates.Longitude = str(g.Coordinates.Latitude), str(g.Coordinates.Longitude)
		}
		s.GeoProximityLocation = g
	}
	if r := clone(s.CidrRoutingConfig); r != nil {
		r.CollectionId, r.LocationName = str(r.CollectionId), str(r.LocationName)
		s.CidrRoutingConfig = r
	}
	if z := clone(s.AZAffinity); z != nil {
		z.LocationId = str(z.LocationId)
		s.AZAffinity = z
	}
}

// Clone returns a deep copy of one set.
func Clone(s *types.ResourceRecordSet) *types.ResourceRecordSet {
	var c Cloner
	return c.Clone(s)
}
