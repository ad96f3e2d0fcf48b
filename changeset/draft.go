package changeset

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/normalize"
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
	if alias := mask & FieldAlias; alias == FieldAlias || alias != 0 && d.Set.AliasTarget == nil || alias&FieldAliasName != 0 && mayHaveValues {
		mask |= aliasOrNot
	}
	return mask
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
	case rule.ValueEmpty, rule.ValueSize, rule.SetText, rule.WeightedRange, rule.FailoverRole, rule.GeoFields,
		rule.GeoproxFields, rule.HealthCheck, rule.Option, rule.LimitComment, rule.TrafficPolicy, rule.EmptyDesired, rule.MassRemoval:
		return 0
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
	case rule.AliasZoneID, rule.AliasZoneMatch:
		return FieldAliasName | FieldAliasZone | zoneName | zoneID
	case rule.AliasTargetExists, rule.DanglingAlias, rule.Guardrail:
		return target
	case rule.AliasLoop, rule.OpenLoops:
		return target | FieldSetID | FieldValues | someValues
	case rule.CNAMEApex, rule.CNAMEExclusive, rule.NSWildcard:
		return FieldName | FieldType
	case rule.PolicyOne:
		return FieldSetID | FieldRouting
	case rule.FailoverHealth:
		return FieldRouting | FieldHealthCheck | aliasOrNot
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
		rule.TypeNAPTR, rule.TypeDS, rule.TypeTLSA, rule.TypeSSHFP, rule.TypeSVCB, rule.TXTQuoted, rule.TXTEscape:
		return FieldType
	}
	return ^Field(0)
}
