package rrset

import (
	"encoding/binary"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// A Frozen is an immutable copy of a record set, or "" for none. It takes a fifth of the memory
// of the SDK's struct, and has no pointer for the collector to follow.
//
// It is the record set's fields that are not nil, each as a tag, a length and that many bytes.
// The number of values comes first, and then the key.
type Frozen string

type tag byte

const (
	tagValues tag = iota // how many follow
	tagType
	tagName
	tagSetID
	tagTTL
	tagValue
	tagNilValue
	tagWeight
	tagRegion
	tagFailover
	tagMultiValue
	tagHealthCheck
	tagTrafficPolicy
	tagAlias // each nested struct has a tag that comes before those of its fields
	tagAliasName
	tagAliasZone
	tagGeo
	tagContinent
	tagCountry
	tagSubdivision
	tagProximity
	tagAWSRegion
	tagLocalZones
	tagBias
	tagCoordinates
	tagLatitude
	tagLongitude
	tagCIDR
	tagCollection
	tagCIDRLocation
	tagAZ
	tagAZLocation
)

// A Freezer freezes record sets into shared chunks of memory. The zero value is ready.
type Freezer struct {
	chunk strings.Builder
	room  [512]byte // enough for most record sets, and for a DKIM key of 2,048 bits
}

// Freeze returns an immutable copy of s, or "" for nil.
func (f *Freezer) Freeze(s *types.ResourceRecordSet) Frozen {
	if s == nil {
		return ""
	}
	b := encoder(f.room[:0]).start(s).optional(tagName, s.Name)
	return f.keep(b.rest(s))
}

// FreezeAs is Freeze for a record set whose name is to be bare and a trailing dot.
func (f *Freezer) FreezeAs(bare string, s *types.ResourceRecordSet) Frozen {
	b := encoder(f.room[:0]).start(s).header(tagName, len(bare)+1)
	b = append(append(b, bare...), '.')
	return f.keep(b.rest(s))
}

func (f *Freezer) keep(b encoder) Frozen {
	if f.chunk.Cap()-f.chunk.Len() < len(b) {
		size := max(min(2*f.chunk.Cap(), 32<<10), 2*len(b)+16)
		f.chunk.Reset()
		f.chunk.Grow(size)
	}
	start := f.chunk.Len()
	f.chunk.Write(b)
	return Frozen(f.chunk.String()[start:])
}

type encoder []byte

func (b encoder) header(t tag, length int) encoder {
	return binary.AppendUvarint(append(b, byte(t)), uint64(length))
}

func (b encoder) text(t tag, s string) encoder { return append(b.header(t, len(s)), s...) }

func (b encoder) optional(t tag, s *string) encoder {
	if s == nil {
		return b
	}
	return b.text(t, *s)
}

// number leaves out the zero bytes in front.
func (b encoder) number(t tag, n int64) encoder {
	b = append(b, byte(t), 0)
	start := len(b)
	for rest := uint64(n); rest != 0; rest >>= 8 {
		b = append(b, byte(rest))
	}
	b[start-1] = byte(len(b) - start)
	return b
}

func (b encoder) flag(t tag, on bool) encoder {
	if on {
		return b.number(t, 1)
	}
	return b.number(t, 0)
}

// start appends the fields before the name.
func (b encoder) start(s *types.ResourceRecordSet) encoder {
	return b.number(tagValues, int64(len(s.ResourceRecords))).text(tagType, string(s.Type))
}

// rest appends the fields after the name.
func (b encoder) rest(s *types.ResourceRecordSet) encoder {
	b = b.optional(tagSetID, s.SetIdentifier)
	if s.TTL != nil {
		b = b.number(tagTTL, *s.TTL)
	}
	for _, r := range s.ResourceRecords {
		if r.Value == nil {
			b = b.header(tagNilValue, 0)
		}
		b = b.optional(tagValue, r.Value)
	}
	if a := s.AliasTarget; a != nil {
		b = b.flag(tagAlias, a.EvaluateTargetHealth).optional(tagAliasName, a.DNSName).optional(tagAliasZone, a.HostedZoneId)
	}
	return b.optional(tagHealthCheck, s.HealthCheckId).optional(tagTrafficPolicy, s.TrafficPolicyInstanceId).routing(s)
}

func (b encoder) routing(s *types.ResourceRecordSet) encoder {
	if s.Weight != nil {
		b = b.number(tagWeight, *s.Weight)
	}
	if s.Region != "" {
		b = b.text(tagRegion, string(s.Region))
	}
	if s.Failover != "" {
		b = b.text(tagFailover, string(s.Failover))
	}
	if s.MultiValueAnswer != nil {
		b = b.flag(tagMultiValue, *s.MultiValueAnswer)
	}
	if g := s.GeoLocation; g != nil {
		b = b.header(tagGeo, 0).optional(tagContinent, g.ContinentCode).optional(tagCountry, g.CountryCode).optional(tagSubdivision, g.SubdivisionCode)
	}
	if g := s.GeoProximityLocation; g != nil {
		b = b.header(tagProximity, 0).optional(tagAWSRegion, g.AWSRegion).optional(tagLocalZones, g.LocalZoneGroup)
		if g.Bias != nil {
			b = b.number(tagBias, int64(*g.Bias))
		}
		if at := g.Coordinates; at != nil {
			b = b.header(tagCoordinates, 0).optional(tagLatitude, at.Latitude).optional(tagLongitude, at.Longitude)
		}
	}
	if c := s.CidrRoutingConfig; c != nil {
		b = b.header(tagCIDR, 0).optional(tagCollection, c.CollectionId).optional(tagCIDRLocation, c.LocationName)
	}
	if z := s.AZAffinity; z != nil {
		b = b.text(tagAZ, string(z.LocationType)).optional(tagAZLocation, z.LocationId)
	}
	return b
}

// cut splits f after its first field.
func (f Frozen) cut() (t tag, data string, rest Frozen) {
	length, start := int(f[1]), 2
	if length >= 0x80 {
		length, start = f.longLength()
	}
	return tag(f[0]), string(f[start : start+length]), f[start+length:]
}

func (f Frozen) longLength() (length, start int) {
	n, size := binary.Uvarint([]byte(f[1:min(len(f), 1+binary.MaxVarintLen64)]))
	return int(n), 1 + size
}

// Key returns the name, type and identifier of a record set that is not "".
func (f Frozen) Key() (name string, t types.RRType, id string) {
	for f != "" && tag(f[0]) <= tagSetID {
		field, data, rest := f.cut()
		switch field {
		case tagType:
			t = types.RRType(data)
		case tagName:
			name = data
		case tagSetID:
			id = data
		}
		f = rest
	}
	return name, t, id
}
