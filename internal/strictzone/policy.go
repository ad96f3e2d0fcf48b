package strictzone

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// A policy is a kind of routing, named as the service's messages name it.
type policy string

const (
	simple       policy = "simple"
	weighted     policy = "weighted"
	latency      policy = "latency"
	failover     policy = "failover"
	geolocation  policy = "GEO"
	multivalue   policy = "multivalue"
	geoproximity policy = "geoproximity"
	cidr         policy = "CIDR"
	azAffinity   policy = "AZ affinity"
	// unknown is the policy of a seeded record set that has only an identifier.
	unknown policy = "unknown"
)

// maxMembers is policy-max. The cap for AZ affinity is not known.
var maxMembers = map[policy]int{weighted: 100, latency: 100, geolocation: 100, multivalue: 100, cidr: 100, geoproximity: 30}

// New regions keep appearing, so only their form is checked.
const regionForm = `[a-z]+(?:-[a-z]+)+-[0-9]+`

var (
	regionPattern      = regexp.MustCompile(`^` + regionForm + `$`)
	localZonePattern   = regexp.MustCompile(`^` + regionForm + `-[a-z]+-[0-9]+$`)
	azLocationPatterns = map[types.AZAffinityLocationType]*regexp.Regexp{
		types.AZAffinityLocationTypeAvailabilityZone:      regexp.MustCompile(`^[a-z0-9]+-az[0-9]+$`),
		types.AZAffinityLocationTypeAvailabilityZoneGroup: regexp.MustCompile(`^` + regionForm + `-zg-[0-9]+$`),
		types.AZAffinityLocationTypeRegion:                regionPattern,
		types.AZAffinityLocationTypePartition:             regexp.MustCompile(`^aws(?:-[a-z]+)*$`),
		types.AZAffinityLocationTypeGlobal:                regexp.MustCompile(`^global$`),
	}
)

// policyOf returns the record set's policy and how many policy fields it has.
func policyOf(set *types.ResourceRecordSet) (kind policy, fields int) {
	kind = simple
	if set.SetIdentifier != nil {
		kind = unknown
	}
	note := func(p policy, present bool) {
		if present {
			kind, fields = p, fields+1
		}
	}
	note(weighted, set.Weight != nil)
	note(latency, set.Region != "")
	note(failover, set.Failover != "")
	note(geolocation, set.GeoLocation != nil)
	note(multivalue, aws.ToBool(set.MultiValueAnswer))
	note(geoproximity, set.GeoProximityLocation != nil)
	note(cidr, set.CidrRoutingConfig != nil)
	note(azAffinity, set.AZAffinity != nil)
	return kind, fields
}

// policyFault returns what is wrong with the record's routing, whatever else
// its group holds.
func (z *Zone) policyFault(r *record) string {
	if !r.policy.supports(r.Type) {
		return r.subject() + " cannot be created because this type of RRSet is not supported."
	}
	set := &r.set
	switch r.policy {
	case simple:
		if set.HealthCheckId != nil && !z.hasHealthCheck(r.key) {
			return "DNS name must have alternate ResourceRecordSet responses configured via a routing policy " +
				"(e.g., Weight, Region, etc.) if a health check is attached. No changes made."
		}
	case multivalue:
		if r.isAlias() {
			return "Multivalue answer rrset should not be an alias rrset. No changes made."
		}
	case failover:
		return r.primaryFault()
	case latency:
		if !regionPattern.MatchString(string(set.Region)) {
			return "Cannot find region '" + string(set.Region) + "'. No changes made."
		}
	case geolocation:
		return locationFault(set.GeoLocation)
	case geoproximity:
		group := set.GeoProximityLocation.LocalZoneGroup
		if group != nil && !localZonePattern.MatchString(*group) {
			return "Cannot find GeoProximityLocation with LocalZoneGroup = " + *group + ". No changes made."
		}
	case cidr:
		if z.Private {
			return r.subject() + " cannot be created because CIDR RRSet is not supported with private hosted zone."
		}
	}
	return ""
}

// hasHealthCheck is the exception in health-check-simple: where a simple record set is
// listed with a health check, the service has evidently allowed one.
func (z *Zone) hasHealthCheck(k key) bool {
	r := z.find(k)
	return r != nil && r.set.HealthCheckId != nil
}

// primaryFault is failover-health.
func (r *record) primaryFault() string {
	switch {
	case r.set.Failover != types.ResourceRecordSetFailoverPrimary || r.set.HealthCheckId != nil:
		return ""
	case !r.isAlias():
		return "A non-alias primary ResourceRecordSet must have an associated health check. No changes made."
	case !r.set.AliasTarget.EvaluateTargetHealth:
		return r.subject() + " cannot be a primary without EvaluateTargetHealth set to true or an associated health check " +
			"as a secondary would never be returned."
	}
	return ""
}

// supports is policy-types, and the part of multivalue-limits about CNAME.
func (p policy) supports(typ types.RRType) bool {
	switch typ {
	case types.RRTypeNs:
		return p == simple
	case types.RRTypeSoa, types.RRTypeDs:
		return !slices.Contains([]policy{weighted, latency, geolocation, failover, multivalue}, p)
	case types.RRTypeCname:
		return p != multivalue
	default:
		return true
	}
}

// slot returns what the record cannot share with another record set of its
// group, such as its region, or "". Where AWS documents no conflict, there is none.
func (r *record) slot() string {
	switch set := &r.set; r.policy {
	case latency:
		return string(set.Region)
	case failover:
		return string(set.Failover)
	case geolocation:
		return locationOf(set.GeoLocation).String()
	case geoproximity:
		return aws.ToString(set.GeoProximityLocation.AWSRegion)
	case azAffinity:
		return aws.ToString(set.AZAffinity.LocationId)
	default:
		return ""
	}
}

// groupFault returns why the record cannot join the given members of its group.
func (r *record) groupFault(others []*record) string {
	slot := r.slot()
	for _, other := range others {
		switch {
		case other.policy != r.policy:
			return r.mixedPolicyFault()
		case slot != "" && slot == other.slot():
			return r.slotFault()
		case r.policy == weighted && r.set.TTL != nil && other.set.TTL != nil && *r.set.TTL != *other.set.TTL:
			return r.subject() + " cannot be created as weighted sets must contain the same TTL."
		case r.policy == cidr && r.collection() != other.collection():
			return r.routedSubject() + " cannot be created because a CIDR RRSets with a different collection id (" + other.collection() + ") already exist"
		}
	}
	if limit, ok := maxMembers[r.policy]; ok && len(others) >= limit {
		return fmt.Sprintf("%s cannot be created because the limit of %d %s RRSets with the same name and type is reached.",
			r.subject(), limit, r.policy)
	}
	return ""
}

// mixedPolicyFault formats the message for group-one-policy.
func (r *record) mixedPolicyFault() string {
	switch r.policy {
	case simple:
		return r.subject() + " cannot be created as other RRSets exist with the same name and type."
	case weighted:
		return r.subject() + " cannot be created as a non-weighted set exists with the same name and type."
	default:
		return r.routedSubject() + " cannot be created because a non-" + string(r.policy) + " RRSet with the same name and type already exists."
	}
}

func (r *record) slotFault() string {
	slot := "location"
	switch r.policy {
	case latency:
		slot = "region"
	case failover:
		slot = "failover role"
	case geolocation:
		slot = "routing to " + r.slot()
	}
	return fmt.Sprintf("%s cannot be created because a %s RRSet with the same name, type and %s already exists.", r.routedSubject(), r.policy, slot)
}

// routedSubject opens a message about a conflict in the record's group.
func (r *record) routedSubject() string {
	switch r.policy {
	case latency:
		return r.subject() + ", and Region Name=" + r.slot()
	case geolocation:
		return r.subject() + ", and routing to " + r.slot()
	case cidr:
		return r.subject() + ", and routing to CidrCollectionId=" + r.collection() + " CidrLocationId=" + aws.ToString(r.set.CidrRoutingConfig.LocationName)
	default:
		return r.subject()
	}
}

func (r *record) collection() string { return aws.ToString(r.set.CidrRoutingConfig.CollectionId) }
