package preview

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/field"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Draft has the fields that changeset.Draft documents.
type Draft struct {
	Set           zone.Set
	Unknown       field.Mask
	UnknownValues int
}

// CopyDrafts converts changeset.Drafts. The result shares no memory with them.
func CopyDrafts[D ~publicDraft[F], F ~uint16](drafts []D) []Draft {
	var freezer rrset.Freezer
	var thawer rrset.Thawer
	copies := make([]Draft, len(drafts))
	for i := range drafts {
		d := publicDraft[F](drafts[i])
		copies[i] = Draft{Set: *thawer.Thaw(freezer.Freeze(&d.Set)), Unknown: field.Mask(d.Unknown), UnknownValues: d.UnknownValues}
	}
	return copies
}

type publicDraft[F ~uint16] = struct {
	Set           zone.Set
	Unknown       F
	UnknownValues int
}

// ZoneUnknowns says what is not known of a zone that does not exist yet.
type ZoneUnknowns struct{ Name, ID bool }

func (u ZoneUnknowns) mask() field.Mask {
	var mask field.Mask
	if u.Name {
		mask |= zoneName
	}
	if u.ID {
		mask |= zoneID
	}
	return mask
}

// These unknowns have no public Field.
const (
	someValues field.Mask = field.HealthCheck << (1 + iota)
	aliasOrNot
	zoneName
	zoneID
)

func (d *Draft) mask() field.Mask {
	mask := d.Unknown
	if d.UnknownValues > 0 {
		mask |= someValues
	}
	// Beside values, a target that turns out empty is no alias.
	mayHaveValues := len(d.Set.ResourceRecords) > 0 || mask&(field.Values|someValues) != 0
	alias := mask & field.Alias
	if alias == field.Alias || alias != 0 && d.Set.AliasTarget == nil || alias&field.AliasName != 0 && mayHaveValues {
		mask |= aliasOrNot
	}
	return mask
}

// exported is the mask as callers see it.
func (d *Draft) exported() field.Mask {
	if d.UnknownValues > 0 {
		return d.Unknown | field.Values
	}
	return d.Unknown
}

// filled returns the draft with its unknowns as in like, as far as they can be. If
// any filling makes the two equal, this one does.
func (d *Draft) filled(like *types.ResourceRecordSet) types.ResourceRecordSet {
	s := d.Set
	field.Copy(&s, like, d.Unknown)
	if d.UnknownValues > 0 && d.Unknown&field.Values == 0 {
		distinct, _ := normalize.Mend(*like) // The checks report what is wrong with it.
		if missing := field.ValuesNotIn(&distinct, &s); len(missing) <= d.UnknownValues && len(field.ValuesNotIn(&s, like)) == 0 {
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
func dependsOn(r normalize.Rule) field.Mask {
	const target = field.Name | field.Type | field.AliasName | zoneName
	const conflict = field.Key | field.Routing
	switch r {
	case rule.ValueEmpty, rule.ValueSize, rule.SetText, rule.HealthCheck, rule.Option, rule.LimitComment, rule.TrafficPolicy,
		rule.EmptyDesired, rule.MassRemoval, rule.LinkedService:
		return 0
	case rule.WeightedRange, rule.FailoverRole, rule.GeoFields, rule.GeoCodes, rule.GeoproxFields, rule.PolicyPrivate:
		return field.Routing
	case rule.NameEmpty, rule.NameEmptyLabel, rule.NameEscape, rule.NameLength:
		return field.Name
	case rule.NameInZone, rule.ZoneName:
		return field.Name | zoneName
	case rule.SetShape:
		return field.Values | someValues | aliasOrNot
	case rule.SetTTL, rule.SetNoTTL:
		return field.TTL | aliasOrNot
	case rule.AliasShape:
		return field.AliasName
	case rule.AliasZoneID, rule.AliasZoneMatch, rule.AliasServiceDomain:
		return field.AliasName | field.AliasZone | zoneName | zoneID
	case rule.AliasTargetExists, rule.DanglingAlias, rule.Guardrail:
		return target
	case rule.AliasLoop, rule.OpenLoops:
		return target | field.SetID | field.Values | someValues
	case rule.CNAMEApex, rule.CNAMEExclusive, rule.NSWildcard, rule.DSApex, rule.SOABelowApex:
		return field.Name | field.Type
	case rule.PolicyOne:
		return field.SetID | field.Routing
	case rule.FailoverHealth:
		return field.Routing | field.HealthCheck | field.AliasHealth | aliasOrNot
	case rule.HealthCheckSimple:
		return field.Key | field.Routing | field.HealthCheck
	case rule.PolicyTypes, rule.AliasTypes, rule.MultivalueLimits:
		return field.Type | field.Routing | aliasOrNot
	case rule.GroupOnePolicy, rule.PolicyMax, rule.LatencySlot, rule.FailoverSlot, rule.GeoSlot, rule.GeoproxSlot,
		rule.CIDRFields, rule.AZFields:
		return conflict
	case rule.WeightedTTL:
		return conflict | field.TTL | aliasOrNot
	case rule.KeyTwice:
		return ^(zoneName | zoneID)
	case rule.NoRemovals:
		return field.Key | field.Values | someValues | aliasOrNot
	case rule.NotOwned, rule.Protection:
		return field.Key
	case rule.SetType, rule.TypeA, rule.TypeAAAA, rule.TypeHost, rule.TypeMX, rule.TypeSRV, rule.TypeSOA, rule.TypeCAA,
		rule.TypeNAPTR, rule.TypeDS, rule.TypeTLSA, rule.TypeSSHFP, rule.TypeSVCB, rule.TXTQuoted, rule.TXTEscape, rule.GuardAlways:
		return field.Type
	}
	return ^field.Mask(0)
}
