package strictzone

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

const maxValues = 400

// ownFault returns why a record could not be written, whatever its neighbors.
func (z *Zone) ownFault(r *record) string {
	fault := cmp.Or(z.placeFault(r), z.policyFault(r))
	switch {
	case fault != "":
		return fault
	case r.isAlias():
		return z.aliasFault(r)
	}
	return cmp.Or(z.nameServerFault(r), r.valuesFault())
}

// placeFault returns why the record's type cannot be at its name.
func (z *Zone) placeFault(r *record) string {
	apex := r.Name == z.name
	switch {
	case !z.Contains(r.Name):
		return "RRSet with DNS name " + r.Name + " is not permitted in zone " + z.name
	case apex && (r.Type == types.RRTypeCname || r.Type == types.RRTypeDs): // cname-apex, ds-apex
		return r.notPermitted("at apex in zone " + z.name)
	case !apex && r.Type == types.RRTypeSoa: // soa-below-apex
		return r.notPermitted("below the apex in zone " + z.name)
	case r.Type == types.RRTypeNs && strings.HasPrefix(r.Name, wildcardLabel):
		return "Changing wildcard NS record sets are not supported. No changes made."
	}
	return ""
}

func (r *record) valuesFault() string {
	values := r.set.ResourceRecords
	if len(values) > maxValues {
		return fmt.Sprintf("Cannot have more than %d records in a RRSet.", maxValues)
	}
	if len(values) > 1 && (r.Type == types.RRTypeCname || r.Type == types.RRTypeSoa) {
		return fmt.Sprintf("RRSet of type %s with DNS name %s does not contain exactly one resource record.", r.Type, r.Name)
	}
	seen := make(map[string]bool, len(values))
	for _, rr := range values {
		value := aws.ToString(rr.Value)
		if fault := valueFault(r.Type, value); fault != "" {
			return "Invalid Resource Record: '" + fault + "'"
		}
		if seen[value] {
			return "Duplicate Resource Record: '" + value + "'"
		}
		seen[value] = true
		if r.Type == types.RRTypeCname && hostValue(rr.Value) == r.Name {
			return r.loopFault()
		}
	}
	return ""
}

// neighborFault returns why a record, whose key is free, cannot stand beside
// what its name holds now.
func (z *Zone) neighborFault(r *record) string {
	if r.Type == types.RRTypeCname && len(z.at(r.Name)) > len(z.members(r.Group)) {
		return r.notPermitted("as it conflicts with other records with the same DNS name in zone " + z.name)
	}
	if r.Type != types.RRTypeCname && z.has(Group{r.Name, types.RRTypeCname}) {
		// The service's text has the two spaces.
		return r.notPermitted("because a conflicting RRSet of type  CNAME with the same DNS name already exists in zone " + z.name)
	}
	return r.groupFault(z.members(r.Group))
}

// trafficPolicyFault keeps writes out of a group that an instance owns.
func (z *Zone) trafficPolicyFault(r *record) string {
	for _, other := range z.members(r.Group) {
		if id := other.set.TrafficPolicyInstanceId; id != nil {
			return r.subject() + " cannot be created as other RRSets exist with the same name and type. They belong to traffic policy instance " + *id + "."
		}
	}
	return ""
}
