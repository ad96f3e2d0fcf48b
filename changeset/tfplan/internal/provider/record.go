// Package provider holds the conventions of terraform-provider-aws: what record set it
// makes of an aws_route53_record, and how it names one for import.
package provider

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

// ZoneID returns the bare ID of a record's zone, or "" if it is unknown.
func ZoneID(a *planjson.Attributes) string { return normalize.ZoneID(a.ZoneID) }

// FullName returns the name that the provider sends. It appends the zone's name to any
// that does not end in the same letters, with a trailing dot or without, and it knows
// neither "@" nor Punycode.
func FullName(name string, apex normalize.Name) string {
	name = escape(strings.TrimSuffix(name, "."))
	switch {
	case name == "":
		return apex.Bare()
	case strings.HasSuffix(name, apex.Bare()):
		return name
	}
	return name + "." + apex.Bare()
}

func escape(name string) string {
	var b strings.Builder
	for _, r := range strings.ToLower(name) {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || strings.ContainsRune(`-_.\`, r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, `\%03o`, r)
		}
	}
	return b.String()
}

// Draft returns the record set that the provider makes of a record in a zone.
func Draft(a *planjson.Attributes, apex normalize.Name) changeset.Draft {
	d := changeset.Draft{Unknown: unknownFields(a.Unknown)}
	d.Set = types.ResourceRecordSet{
		Type: types.RRType(a.Type), SetIdentifier: rrset.Present(a.SetIdentifier), HealthCheckId: rrset.Present(a.HealthCheckID),
	}
	if a.Unknown.Name == planjson.None {
		d.Set.Name = new(FullName(a.Name, apex))
	}
	addRouting(&d.Set, a)

	for _, value := range a.Records {
		if value != "" {
			d.Set.ResourceRecords = append(d.Set.ResourceRecords, types.ResourceRecord{Value: new(sent(d.Set.Type, value))})
		} else if a.Unknown.Records == planjson.Part {
			d.UnknownValues++
		}
	}
	// The state keeps the alias block of a record set that has been given values by hand.
	if len(a.Alias) == 0 || len(a.Records) > 0 {
		d.Set.TTL = a.TTL
		return d
	}
	alias := a.Alias[0]
	d.Set.AliasTarget = &types.AliasTarget{DNSName: rrset.Present(alias.Name), HostedZoneId: rrset.Present(alias.ZoneID), EvaluateTargetHealth: alias.EvaluateTargetHealth}
	return d
}

func isText(t types.RRType) bool { return t == types.RRTypeTxt || t == types.RRTypeSpf }

// sent returns a value as the provider sends it: text gains quotes, and no escapes.
func sent(t types.RRType, value string) string {
	if isText(t) {
		return `"` + value + `"`
	}
	return value
}

func addRouting(s *types.ResourceRecordSet, a *planjson.Attributes) {
	if a.Multivalue {
		s.MultiValueAnswer = new(true)
	}
	for _, block := range a.Weighted {
		s.Weight = &block.Weight
	}
	for _, block := range a.Latency {
		s.Region = types.ResourceRecordSetRegion(block.Region)
	}
	for _, block := range a.Failover {
		s.Failover = types.ResourceRecordSetFailover(block.Type)
	}
	for _, block := range a.Geolocation {
		s.GeoLocation = &types.GeoLocation{ContinentCode: rrset.Present(block.Continent), CountryCode: rrset.Present(block.Country), SubdivisionCode: rrset.Present(block.Subdivision)}
	}
	for _, block := range a.Geoproximity {
		s.GeoProximityLocation = &types.GeoProximityLocation{AWSRegion: rrset.Present(block.AWSRegion), LocalZoneGroup: rrset.Present(block.LocalZoneGroup), Bias: &block.Bias}
		for _, point := range block.Coordinates {
			s.GeoProximityLocation.Coordinates = &types.Coordinates{Latitude: &point.Latitude, Longitude: &point.Longitude}
		}
	}
	for _, block := range a.CIDR {
		s.CidrRoutingConfig = &types.CidrRoutingConfig{CollectionId: rrset.Present(block.CollectionID), LocationName: rrset.Present(block.LocationName)}
	}
}

func unknownFields(m planjson.Marks) changeset.Field {
	var mask changeset.Field
	add := func(mark planjson.Mark, field changeset.Field) {
		if mark != planjson.None {
			mask |= field
		}
	}
	add(m.Name, changeset.FieldName)
	add(m.Type, changeset.FieldType)
	add(m.SetIdentifier, changeset.FieldSetID)
	add(cmp.Or(m.Multivalue, m.Weighted, m.Latency, m.Failover, m.Geolocation, m.Geoproximity, m.CIDR), changeset.FieldRouting)
	add(m.TTL, changeset.FieldTTL)
	add(m.Alias.Name, changeset.FieldAliasName)
	add(m.Alias.ZoneID, changeset.FieldAliasZone)
	add(m.Alias.EvaluateTargetHealth, changeset.FieldAliasHealth)
	add(m.HealthCheckID, changeset.FieldHealthCheck)
	if m.Records == planjson.Whole {
		mask |= changeset.FieldValues
	}
	return mask
}

// Held returns the record set that an object in the state stands for. The provider never
// clears an old routing block from the state, so where there are several, it keeps the
// one that the first of some hints has. A hint may be nil.
func Held(a *planjson.Attributes, apex normalize.Name, hints ...*types.ResourceRecordSet) types.ResourceRecordSet {
	held := Draft(a, apex).Set
	bare := held
	bare.Weight, bare.Region, bare.Failover, bare.MultiValueAnswer = nil, "", "", nil
	bare.GeoLocation, bare.GeoProximityLocation, bare.CidrRoutingConfig = nil, nil, nil
	if a.SetIdentifier == "" {
		return bare
	}
	for _, hint := range hints {
		if hint == nil {
			continue
		}
		for _, only := range eachRoutingBlock(a) {
			candidate := bare
			addRouting(&candidate, &only)
			if policy.Classify(candidate) == policy.Classify(*hint) {
				return candidate
			}
		}
	}
	return held
}

func eachRoutingBlock(a *planjson.Attributes) []planjson.Attributes {
	return []planjson.Attributes{
		{Multivalue: a.Multivalue}, {Weighted: a.Weighted}, {Latency: a.Latency}, {Failover: a.Failover},
		{Geolocation: a.Geolocation}, {Geoproximity: a.Geoproximity}, {CIDR: a.CIDR},
	}
}

// WithPlaceholders returns a draft in which an unknown weight or identifier has a made-up
// value, so that it can be judged beside the other record sets of its name and type. No
// other serial gives the same identifier.
func WithPlaceholders(d changeset.Draft, serial int) changeset.Draft {
	if d.Set.Weight != nil { // the block is known to be there, and excludes the others
		d.Unknown &^= changeset.FieldRouting
	}
	if d.Unknown&changeset.FieldSetID != 0 && policy.Classify(d.Set) != policy.Simple {
		d.Set.SetIdentifier = new(fmt.Sprintf("(unknown %d)", serial))
		d.Unknown &^= changeset.FieldSetID
	}
	return d
}

// IsKnown reports whether a record's zone and all of its record set are known.
func IsKnown(a *planjson.Attributes) bool { return a.Unknown == planjson.Marks{} }

// DescribeUnknown names what is unknown of a record, such as "zone, name, values".
func DescribeUnknown(a *planjson.Attributes) string {
	fields := unknownFields(a.Unknown)
	if a.Unknown.Records != planjson.None {
		fields |= changeset.FieldValues
	}
	if a.Unknown.ZoneID == planjson.None {
		return fields.String()
	}
	return strings.TrimSuffix("zone, "+fields.String(), ", ")
}

// HasSecretKey reports whether a record's name, type or identifier is sensitive.
func HasSecretKey(a *planjson.Attributes) bool {
	return cmp.Or(a.Sensitive.Name, a.Sensitive.Type, a.Sensitive.SetIdentifier) != planjson.None
}

// HasSecretSet reports whether any part of a resource's record set is sensitive.
func HasSecretSet(a *planjson.Attributes) bool {
	return a.Sensitive != planjson.Marks{ZoneID: a.Sensitive.ZoneID}
}

// HasSecretZone reports whether a record's zone ID is sensitive.
func HasSecretZone(a *planjson.Attributes) bool { return a.Sensitive.ZoneID != planjson.None }

// StateName returns a record's name as the state keeps it. Any other name forces a replacement.
func StateName(a *planjson.Attributes) string {
	return strings.ToLower(strings.TrimSuffix(a.Name, "."))
}

// ImportID returns the ID that imports a record. The state takes the zone and the name
// from it as they are written, so they must be the configuration's. The provider splits
// it at the first part that is a type in capitals, so underscores need no escape.
func ImportID(a *planjson.Attributes) string {
	id := a.ZoneID + "_" + StateName(a) + "_" + a.Type
	if a.SetIdentifier == "" {
		return id
	}
	return id + "_" + a.SetIdentifier
}
