// Package field names the parts of a record set, and shows, copies and compares them one
// at a time. Previews and the text of a plan share it.
package field

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Mask is a set of fields.
type Mask uint16

// The fields, which changeset.Field documents.
const (
	Name Mask = 1 << iota
	Type
	SetID
	Routing // the policy and its details: weight, region, role, location
	TTL
	Values // the whole list, and so its length
	AliasName
	AliasZone
	AliasHealth
	HealthCheck

	// Alias is the whole alias target, and so whether there is one.
	Alias = AliasName | AliasZone | AliasHealth

	// Key is the fields that identify a record set.
	Key = Name | Type | SetID
)

// A Part describes one field.
type Part struct {
	Mask Mask
	Name string
	Show func(*types.ResourceRecordSet) string // returns "" if the field is absent
	copy func(dst, src *types.ResourceRecordSet)
}

// Parts has every field, in the order of their bits. It must not be changed.
var Parts = [...]Part{
	{
		Name, "name",
		func(s *types.ResourceRecordSet) string { return rrset.Get(s.Name) },
		func(dst, src *types.ResourceRecordSet) { dst.Name = src.Name },
	}, {
		Type, "type",
		func(s *types.ResourceRecordSet) string { return string(s.Type) },
		func(dst, src *types.ResourceRecordSet) { dst.Type = src.Type },
	}, {
		SetID, "set identifier",
		func(s *types.ResourceRecordSet) string { return rrset.Get(s.SetIdentifier) },
		func(dst, src *types.ResourceRecordSet) { dst.SetIdentifier = src.SetIdentifier },
	}, {
		Routing, "routing", rrset.Routing,
		func(dst, src *types.ResourceRecordSet) {
			dst.Weight, dst.Region, dst.Failover, dst.MultiValueAnswer = src.Weight, src.Region, src.Failover, src.MultiValueAnswer
			dst.GeoLocation, dst.GeoProximityLocation = src.GeoLocation, src.GeoProximityLocation
			dst.CidrRoutingConfig, dst.AZAffinity = src.CidrRoutingConfig, src.AZAffinity
		},
	}, {
		TTL, "TTL",
		func(s *types.ResourceRecordSet) string { return rrset.Number(s.TTL) },
		func(dst, src *types.ResourceRecordSet) { dst.TTL = src.TTL },
	}, {
		Values, "values",
		func(s *types.ResourceRecordSet) string { return strings.Join(rrset.Values(s), ", ") },
		func(dst, src *types.ResourceRecordSet) { dst.ResourceRecords = src.ResourceRecords },
	},
	aliasPart(AliasName, "alias target",
		func(a *types.AliasTarget) string { return rrset.Get(a.DNSName) },
		func(dst, src *types.AliasTarget) { dst.DNSName = src.DNSName }),
	aliasPart(AliasZone, "alias zone",
		func(a *types.AliasTarget) string { return rrset.Get(a.HostedZoneId) },
		func(dst, src *types.AliasTarget) { dst.HostedZoneId = src.HostedZoneId }),
	aliasPart(AliasHealth, "evaluate target health",
		func(a *types.AliasTarget) string { return strconv.FormatBool(a.EvaluateTargetHealth) },
		func(dst, src *types.AliasTarget) { dst.EvaluateTargetHealth = src.EvaluateTargetHealth }),
	{
		HealthCheck, "health check",
		func(s *types.ResourceRecordSet) string { return rrset.Get(s.HealthCheckId) },
		func(dst, src *types.ResourceRecordSet) { dst.HealthCheckId = src.HealthCheckId },
	},
}

func aliasPart(mask Mask, name string, show func(*types.AliasTarget) string, copyPart func(dst, src *types.AliasTarget)) Part {
	return Part{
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
func (f Mask) String() string {
	var names []string
	for _, known := range Parts {
		if f&known.Mask != 0 {
			names = append(names, known.Name)
		}
	}
	return strings.Join(names, ", ")
}

// Copy sets the fields of dst in mask to those of src.
func Copy(dst, src *types.ResourceRecordSet, mask Mask) {
	if mask&Alias == Alias {
		dst.AliasTarget, mask = src.AliasTarget, mask&^Alias
	}
	for i := range Parts {
		if mask&Parts[i].Mask != 0 {
			Parts[i].copy(dst, src)
		}
	}
}

// Differs reports whether two record sets disagree on the field in more than its form.
func (f *Part) Differs(a, b *types.ResourceRecordSet) bool {
	if f.Show(a) == f.Show(b) && (f.Mask != Values || len(a.ResourceRecords) == len(b.ResourceRecords)) {
		return false
	}
	mixed := *a
	f.copy(&mixed, b)
	// The TTL of an alias has no meaning, but gaining one by ceasing to be an alias has.
	return !normalize.Equal(*a, mixed) || f.Mask == TTL && b.AliasTarget == nil && a.AliasTarget != nil
}

// ValuesNotIn returns the values of s, as written, that other does not have in any form.
func ValuesNotIn(s, other *types.ResourceRecordSet) []string {
	canonical := func(v string) string {
		c, _ := normalize.Value(s.Type, v) // A value that does not parse stands for itself.
		return cmp.Or(c, v)
	}
	has := make(map[string]bool, len(other.ResourceRecords))
	for _, v := range rrset.Values(other) {
		has[canonical(v)] = true
	}
	return slices.DeleteFunc(rrset.Values(s), func(v string) bool { return has[canonical(v)] })
}
