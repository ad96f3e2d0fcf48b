package changeset

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Draft is a desired set of which some fields are not known yet.
type Draft struct {
	Set types.ResourceRecordSet
	// Unknown masks the fields whose values in Set are to be disregarded.
	Unknown Field
	// UnknownValues counts the values that the set will have beside those in Set.
	UnknownValues int
}

// A DraftZone is a zone that may not exist yet.
type DraftZone struct {
	Zone
	UnknownName, UnknownID bool
}

// list is Zone.list for what is known.
func (z DraftZone) list(current []types.ResourceRecordSet) (*zone.Listing, problem.List) {
	if z.UnknownID {
		z.ID = ""
	}
	if !z.UnknownName {
		return z.Zone.list(current)
	}
	z.Name = ""
	listing, _ := z.Zone.list(current) // its one problem is the missing name
	return listing, nil
}

func (z DraftZone) mask() Field {
	var mask Field
	if z.UnknownName {
		mask |= zoneName
	}
	if z.UnknownID {
		mask |= zoneID
	}
	return mask
}

// Parts of a draft that only this package tells apart.
const (
	someValues Field = FieldHealthCheck << (1 + iota)
	aliasOrNot
	zoneName
	zoneID
)

func (d *Draft) mask() Field {
	mask := d.Unknown
	if d.UnknownValues > 0 {
		mask |= someValues
	}
	// Beside values, a target that turns out empty is no alias.
	mayHaveValues := len(d.Set.ResourceRecords) > 0 || mask&(FieldValues|someValues) != 0
	alias := mask & FieldAlias
	if alias == FieldAlias || alias != 0 && d.Set.AliasTarget == nil || alias&FieldAliasName != 0 && mayHaveValues {
		mask |= aliasOrNot
	}
	return mask
}

// exported is the mask as callers see it.
func (d *Draft) exported() Field {
	if d.UnknownValues > 0 {
		return d.Unknown | FieldValues
	}
	return d.Unknown
}

// filled returns the draft with its unknowns as in like, as far as they can be. If
// any filling makes the two equal, this one does.
func (d *Draft) filled(like *types.ResourceRecordSet) types.ResourceRecordSet {
	s := d.Set
	copyFields(&s, like, d.Unknown)
	if d.UnknownValues > 0 && d.Unknown&FieldValues == 0 {
		distinct, _ := normalize.Mend(*like) // the checks report what is wrong with it
		if missing := valuesNotIn(&distinct, &s); len(missing) <= d.UnknownValues && len(valuesNotIn(&s, like)) == 0 {
			s.ResourceRecords = slices.Clone(s.ResourceRecords)
			for _, v := range missing {
				s.ResourceRecords = append(s.ResourceRecords, types.ResourceRecord{Value: &v})
			}
		}
	}
	return s
}

// dependsOn returns the fields that decide whether a rule is broken. If one of them
// is unknown, some filling may obey the rule.
func dependsOn(r normalize.Rule) Field {
	const target = FieldName | FieldType | FieldAliasName | zoneName
	const conflict = keyFields | FieldRouting
	switch r {
	case rule.ValueEmpty, rule.ValueSize, rule.SetText, rule.HealthCheck, rule.Option, rule.LimitComment, rule.TrafficPolicy,
		rule.EmptyDesired, rule.MassRemoval, rule.LinkedService:
		return 0
	case rule.WeightedRange, rule.FailoverRole, rule.GeoFields, rule.GeoCodes, rule.GeoproxFields, rule.PolicyPrivate:
		return FieldRouting
	case rule.NameEmpty, rule.NameEmptyLabel, rule.NameEscape, rule.NameLength:
		return FieldName
	case rule.NameInZone, rule.ZoneName:
		return FieldName | zoneName
	case rule.SetShape:
		return FieldValues | someValues | aliasOrNot
	case rule.SetTTL, rule.SetNoTTL:
		return FieldTTL | aliasOrNot
	case rule.AliasShape:
		return FieldAliasName
	case rule.AliasZoneID, rule.AliasZoneMatch, rule.AliasServiceDomain:
		return FieldAliasName | FieldAliasZone | zoneName | zoneID
	case rule.AliasTargetExists, rule.DanglingAlias, rule.Guardrail:
		return target
	case rule.AliasLoop, rule.OpenLoops:
		return target | FieldSetID | FieldValues | someValues
	case rule.CNAMEApex, rule.CNAMEExclusive, rule.NSWildcard, rule.DSApex, rule.SOABelowApex:
		return FieldName | FieldType
	case rule.PolicyOne:
		return FieldSetID | FieldRouting
	case rule.FailoverHealth:
		return FieldRouting | FieldHealthCheck | FieldAliasHealth | aliasOrNot
	case rule.HealthCheckSimple:
		return keyFields | FieldRouting | FieldHealthCheck
	case rule.PolicyTypes, rule.AliasTypes, rule.MultivalueLimits:
		return FieldType | FieldRouting | aliasOrNot
	case rule.GroupOnePolicy, rule.PolicyMax, rule.LatencySlot, rule.FailoverSlot, rule.GeoSlot, rule.GeoproxSlot,
		rule.CIDRFields, rule.AZFields:
		return conflict
	case rule.WeightedTTL:
		return conflict | FieldTTL | aliasOrNot
	case rule.KeyTwice:
		return ^(zoneName | zoneID)
	case rule.NotOwned, rule.Protection:
		return keyFields
	case rule.SetType, rule.TypeA, rule.TypeAAAA, rule.TypeHost, rule.TypeMX, rule.TypeSRV, rule.TypeSOA, rule.TypeCAA,
		rule.TypeNAPTR, rule.TypeDS, rule.TypeTLSA, rule.TypeSSHFP, rule.TypeSVCB, rule.TXTQuoted, rule.TXTEscape, rule.GuardAlways:
		return FieldType
	}
	return ^Field(0)
}
