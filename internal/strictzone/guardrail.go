package strictzone

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// This file has the optional guardrails. They run on the zone as a whole batch
// leaves it.

func (z *Zone) guards(name types.ChangeGuardrailName) bool {
	return slices.Contains(z.Guardrails, name)
}

func guardrailFault(name types.ChangeGuardrailName, r *record, why string) string {
	return fmt.Sprintf("The change to resource record set %s was rejected by Change Guardrail %s: %s", r.key, name, why)
}

// deletionFault judges a record that the batch deleted, as if it received queries.
func (z *Zone) deletionFault(r *record) string {
	const (
		aliasTarget      = types.ChangeGuardrailNameAliasTargetCheck
		activeRecord     = types.ChangeGuardrailNameActiveRecordCheck
		activeDelegation = types.ChangeGuardrailNameActiveDelegationCheck
	)
	if z.find(r.key) != nil {
		return "" // it was replaced
	}
	left := z.members(r.Group)
	isNS := r.Type == types.RRTypeNs
	switch {
	case z.guards(aliasTarget) && len(left) == 0 && len(z.aliasesTo[r.Group]) > 0:
		return guardrailFault(aliasTarget, r, "an alias record points to it")
	case z.guards(activeDelegation) && isNS && r.Name != z.name && len(left) == 0:
		return guardrailFault(activeDelegation, r, "resolvers are still referred to it")
	case z.guards(activeRecord) && !isNS && !slices.ContainsFunc(left, r.yieldsTo):
		return guardrailFault(activeRecord, r, "it still receives DNS queries that no other record would answer")
	}
	return ""
}

// yieldsTo reports whether other, a member of r's group, stands in for r
// as the active-record guardrail sees it. Only a member that serves one location
// needs a particular one.
func (r *record) yieldsTo(other *record) bool {
	switch {
	case !r.policy.isByLocation() || other.servesEveryLocation():
		return true
	case other.policy != r.policy:
		return false
	case r.policy == geolocation:
		return locationOf(other.set.GeoLocation).contains(locationOf(r.set.GeoLocation))
	case r.policy == azAffinity:
		return azContains(other.set.AZAffinity, r.set.AZAffinity)
	default:
		return reflect.DeepEqual(other.set.CidrRoutingConfig, r.set.CidrRoutingConfig)
	}
}

func (p policy) isByLocation() bool { return p == geolocation || p == azAffinity || p == cidr }

func (r *record) servesEveryLocation() bool {
	switch r.policy {
	case geolocation:
		return locationOf(r.set.GeoLocation).country == anywhere
	case azAffinity:
		return r.set.AZAffinity.LocationType == types.AZAffinityLocationTypeGlobal
	case cidr:
		return aws.ToString(r.set.CidrRoutingConfig.LocationName) == anywhere
	default:
		return true
	}
}

// occlusionFault judges a written record that a delegation hides, or that is a
// delegation and hides others.
func (z *Zone) occlusionFault(r *record) string {
	const name = types.ChangeGuardrailNameNsOcclusionCheck
	if !z.guards(name) {
		return ""
	}
	for _, cut := range slices.AppendSeq([]string{r.Name}, ancestors(r.Name, z.name)) {
		if z.hides(cut, r) {
			return guardrailFault(name, r, "it lies under the delegation of "+cut)
		}
	}
	if r.Type != types.RRTypeNs || r.Name == z.name {
		return ""
	}
	for n := range z.order.from(sortKey(r.Name)) {
		if !within(n.name, r.Name) {
			break
		}
		for _, other := range n.records {
			if z.hides(r.Name, other) {
				return guardrailFault(name, r, "it would hide "+other.String())
			}
		}
	}
	return ""
}

// hides reports whether cut, a name at or above r, is a delegation that keeps
// resolvers from r. They do use its own NS and DS, and its glue.
func (z *Zone) hides(cut string, r *record) bool {
	delegation := z.find(key{Group: Group{cut, types.RRTypeNs}})
	if cut == z.name || delegation == nil {
		return false
	}
	switch r.Type {
	case types.RRTypeNs, types.RRTypeDs:
		return r.Name != cut
	case types.RRTypeA, types.RRTypeAaaa:
		return !slices.ContainsFunc(delegation.set.ResourceRecords, func(rr types.ResourceRecord) bool {
			return hostValue(rr.Value) == r.Name
		})
	default:
		return true
	}
}
