package plan

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
)

// ServiceTTL is the TTL that Route 53 gives an alias to a load balancer. Those of other AWS
// services are taken to be the same.
const ServiceTTL = 60

// aliasTTLs finds and remembers the TTLs that aliases within the zone take from their targets.
type aliasTTLs map[aliasTarget]int32

type aliasTarget struct {
	side zone.Side
	name zone.Node
	typ  types.RRType
}

// ofChange returns the TTL of one side of a change if that is an alias within the zone, and
// otherwise 0.
func (known aliasTTLs) ofChange(v *zone.View, side zone.Side, change zone.ChangeIndex) int32 {
	pointers := v.PointersOf(side, change)
	if len(pointers) == 0 || pointers[0].Kind != zone.Alias {
		return 0
	}
	return known.of(v, side, pointers[0])
}

// of returns the longest TTL among the record sets that an alias leads to.
func (known aliasTTLs) of(v *zone.View, side zone.Side, alias zone.Pointer) int32 {
	source, exists := v.Source(side, alias.Target)
	target := aliasTarget{side, source, alias.Type}
	if ttl, seen := known[target]; seen || !exists {
		return ttl
	}
	known[target] = 0 // This ends a loop of aliases.
	var longest int32
	for m := range v.Members(side, source) {
		if m.Key.Type != alias.Type {
			continue
		}
		ttl := int32(rrset.Get(m.Set.TTL))
		if m.Set.AliasTarget != nil {
			ttl = ServiceTTL
			for _, next := range v.AppendPointers(nil, alias.Type, m.Set) {
				ttl = known.of(v, side, next)
			}
		}
		longest = max(longest, ttl)
	}
	known[target] = longest
	return longest
}
