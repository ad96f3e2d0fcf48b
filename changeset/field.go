package changeset

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Field is a part of a record set. Fields combine with | into a mask.
type Field uint16

// The fields.
const (
	FieldName Field = 1 << iota
	FieldType
	FieldSetID
	FieldRouting // the policy and its details: weight, region, role, location
	FieldTTL
	FieldValues // the whole list, and so its length
	FieldAliasName
	FieldAliasZone
	FieldAliasHealth
	FieldHealthCheck

	// FieldAlias is the whole alias target, and so whether there is one.
	FieldAlias = FieldAliasName | FieldAliasZone | FieldAliasHealth

	keyFields = FieldName | FieldType | FieldSetID
)

// A field describes one Field, for rendering and for previews.
type field struct {
	mask Field
	name string
	show func(*types.ResourceRecordSet) string // empty if absent
	copy func(dst, src *types.ResourceRecordSet)
}

var fields = [...]field{
	{
		FieldName, "name",
		func(s *types.ResourceRecordSet) string { return rrset.Get(s.Name) },
		func(dst, src *types.ResourceRecordSet) { dst.Name = src.Name },
	}, {
		FieldType, "type",
		func(s *types.ResourceRecordSet) string { return string(s.Type) },
		func(dst, src *types.ResourceRecordSet) { dst.Type = src.Type },
	}, {
		FieldSetID, "set identifier",
		func(s *types.ResourceRecordSet) string { return rrset.Get(s.SetIdentifier) },
		func(dst, src *types.ResourceRecordSet) { dst.SetIdentifier = src.SetIdentifier },
	}, {
		FieldRouting, "routing", rrset.Routing,
		func(dst, src *types.ResourceRecordSet) {
			dst.Weight, dst.Region, dst.Failover, dst.MultiValueAnswer = src.Weight, src.Region, src.Failover, src.MultiValueAnswer
			dst.GeoLocation, dst.GeoProximityLocation = src.GeoLocation, src.GeoProximityLocation
			dst.CidrRoutingConfig, dst.AZAffinity = src.CidrRoutingConfig, src.AZAffinity
		},
	}, {
		FieldTTL, "TTL",
		func(s *types.ResourceRecordSet) string { return rrset.Number(s.TTL) },
		func(dst, src *types.ResourceRecordSet) { dst.TTL = src.TTL },
	}, {
		FieldValues, "values",
		func(s *types.ResourceRecordSet) string { return strings.Join(rrset.Values(s), ", ") },
		func(dst, src *types.ResourceRecordSet) { dst.ResourceRecords = src.ResourceRecords },
	},
	aliasField(FieldAliasName, "alias target",
		func(a *types.AliasTarget) string { return rrset.Get(a.DNSName) },
		func(dst, src *types.AliasTarget) { dst.DNSName = src.DNSName }),
	aliasField(FieldAliasZone, "alias zone",
		func(a *types.AliasTarget) string { return rrset.Get(a.HostedZoneId) },
		func(dst, src *types.AliasTarget) { dst.HostedZoneId = src.HostedZoneId }),
	aliasField(FieldAliasHealth, "evaluate target health",
		func(a *types.AliasTarget) string { return strconv.FormatBool(a.EvaluateTargetHealth) },
		func(dst, src *types.AliasTarget) { dst.EvaluateTargetHealth = src.EvaluateTargetHealth }),
	{
		FieldHealthCheck, "health check",
		func(s *types.ResourceRecordSet) string { return rrset.Get(s.HealthCheckId) },
		func(dst, src *types.ResourceRecordSet) { dst.HealthCheckId = src.HealthCheckId },
	},
}

func aliasField(mask Field, name string, show func(*types.AliasTarget) string, copyPart func(dst, src *types.AliasTarget)) field {
	return field{
		mask, name,
		func(s *types.ResourceRecordSet) string {
			if s.AliasTarget == nil {
				return ""
			}
			return show(s.AliasTarget)
		},
		func(dst, src *types.ResourceRecordSet) {
			to, from := rrset.Get(dst.AliasTarget), rrset.Get(src.AliasTarget)
			copyPart(&to, &from)
			dst.AliasTarget = &to
		},
	}
}

// String names the fields of the mask: "TTL, values".
func (f Field) String() string {
	var names []string
	for _, known := range fields {
		if f&known.mask != 0 {
			names = append(names, known.name)
		}
	}
	return strings.Join(names, ", ")
}

// copyFields sets the fields of dst in mask to those of src.
func copyFields(dst, src *types.ResourceRecordSet, mask Field) {
	if mask&FieldAlias == FieldAlias {
		dst.AliasTarget, mask = src.AliasTarget, mask&^FieldAlias
	}
	for i := range fields {
		if mask&fields[i].mask != 0 {
			fields[i].copy(dst, src)
		}
	}
}

// differs reports whether two sets disagree on the field in more than its spelling.
func (f *field) differs(a, b *types.ResourceRecordSet) bool {
	if f.show(a) == f.show(b) && (f.mask != FieldValues || len(a.ResourceRecords) == len(b.ResourceRecords)) {
		return false
	}
	mixed := *a
	f.copy(&mixed, b)
	// The TTL of an alias has no meaning, but gaining one by ceasing to be an alias has.
	return !normalize.Equal(*a, mixed) || f.mask == FieldTTL && b.AliasTarget == nil && a.AliasTarget != nil
}

// valuesNotIn returns the values of s, as written, that other has in no spelling.
func valuesNotIn(s, other *types.ResourceRecordSet) []string {
	canonical := func(v string) string {
		c, _ := normalize.Value(s.Type, v) // one that does not parse stands for itself
		return cmp.Or(c, v)
	}
	has := make(map[string]bool, len(other.ResourceRecords))
	for _, v := range rrset.Values(other) {
		has[canonical(v)] = true
	}
	return slices.DeleteFunc(rrset.Values(s), func(v string) bool { return has[canonical(v)] })
}
