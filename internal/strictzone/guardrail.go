package strictzone

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// guardrailFault returns the refusal of a change to r if the guardrail is on.
func (z *Zone) guardrailFault(name types.ChangeGuardrailName, r *record, why string) string {
	if !slices.Contains(z.Guardrails, name) {
		return ""
	}
	return fmt.Sprintf("The change to resource record set %s was rejected by Change Guardrail %s: %s", r.key, name, why)
}

// orphanFault judges the removal of r by the aliases that it leaves dangling.
func (z *Zone) orphanFault(r *record) string {
	if z.has(r.Group) || len(z.aliasesTo[r.Group]) == 0 {
		return ""
	}
	return z.guardrailFault(types.ChangeGuardrailNameAliasTargetCheck, r, "an alias record points to it")
}

// trafficFault judges the removal of r as if every record received queries.
func (z *Zone) trafficFault(r *record) string {
	if r.Type == types.RRTypeNs && r.Name != z.name {
		if fault := z.guardrailFault(types.ChangeGuardrailNameActiveDelegationCheck, r, "resolvers are still referred to it"); fault != "" {
			return fault
		}
	}
	if z.has(r.Group) {
		return ""
	}
	return z.guardrailFault(types.ChangeGuardrailNameActiveRecordCheck, r, "it still receives DNS queries")
}

// occlusionFault judges a written record that a delegation hides, or that is a
// delegation and hides others.
func (z *Zone) occlusionFault(r *record) string {
	const name = types.ChangeGuardrailNameNsOcclusionCheck
	if !slices.Contains(z.Guardrails, name) {
		return ""
	}
	for _, cut := range slices.AppendSeq([]string{r.Name}, ancestors(r.Name, z.name)) {
		if z.hides(cut, r) {
			return z.guardrailFault(name, r, "it lies under the delegation of "+cut)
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
				return z.guardrailFault(name, r, "it would hide "+other.String())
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
