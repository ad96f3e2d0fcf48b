package policy

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// CheckName checks that sets, which all have one name, can exist together: a
// CNAME is alone, and each group follows its policy's rules. To check one group,
// pass only its members.
//
// The sets are admitted in order, as if created one by one, so a conflict is
// reported on the later set. Put the sets that already exist first. What
// [CheckSet] finds is not reported again.
func CheckName(sets []types.ResourceRecordSet) []Violation {
	if len(sets) < 2 {
		return nil
	}
	c := nameCheck{sets: sets, groups: make(map[types.RRType]*group, 2), first: -1}
	for i := range sets {
		c.admit(i)
	}
	return c.found
}

type nameCheck struct {
	sets   []types.ResourceRecordSet
	groups map[types.RRType]*group
	first  int // the first set admitted
	found  violations
}

// A group remembers its admitted members by their indexes.
type group struct {
	kind       Kind
	first      int
	firstPlain int // the first that has a TTL, or -1
	ids, slots map[string]int
}

func (c *nameCheck) conflict(i, other int, r normalize.Rule, format string, args ...any) *Violation {
	v := c.found.add(r, format, args...)
	v.Index, v.Other = i, other
	return v
}

// label names a set among those of its name.
func (c *nameCheck) label(i int) string {
	if id := rrset.Get(c.sets[i].SetIdentifier); id != "" {
		return "set " + text.Quote(id)
	}
	return "set"
}

func (c *nameCheck) admit(i int) {
	s := &c.sets[i]
	t, kind := normalize.Type(s.Type), classify(s)
	if c.first < 0 {
		c.first = i
	} else if other := normalize.Type(c.sets[c.first].Type); (t == types.RRTypeCname) != (other == types.RRTypeCname) {
		c.conflict(i, c.first, rule.CNAMEExclusive, "a CNAME shares its name with no other type, and this name also has the %s %s",
			text.Short(string(other)), c.label(c.first))
		return
	}
	g := c.groups[t]
	if g == nil {
		g = &group{kind: kind, first: i, firstPlain: -1, ids: map[string]int{}, slots: map[string]int{}}
		c.groups[t] = g
	}
	slot := Slot(*s)
	if i != g.first && !c.joins(g, i, kind, slot) {
		return
	}
	g.ids[rrset.Get(s.SetIdentifier)] = i
	if slot != "" {
		g.slots[slot] = i
	}
	if g.firstPlain < 0 && hasTTL(s) {
		g.firstPlain = i
	}
}

func hasTTL(s *types.ResourceRecordSet) bool {
	return s.TTL != nil && (s.AliasTarget == nil || len(s.ResourceRecords) > 0)
}

// joins reports whether set i can join g, and records why not.
func (c *nameCheck) joins(g *group, i int, kind Kind, slot string) bool {
	s, first, before := &c.sets[i], &c.sets[g.first], len(c.found)
	if g.kind == TrafficPolicy {
		c.conflict(i, g.first, rule.TrafficPolicy, "a traffic policy instance holds this name and type")
		return false
	}
	if twin, ok := g.ids[rrset.Get(s.SetIdentifier)]; ok {
		c.conflict(i, twin, rule.KeyTwice, "another set has the same name, type and identifier")
		return false
	}
	if kind != g.kind {
		c.conflict(i, g.first, rule.GroupOnePolicy, "a %s set cannot share its name and type with the %s %s", kind, g.kind, c.label(g.first)).
			Fix = "change or remove the other in the same plan"
		return false
	}
	if limit := maxMembers(kind); len(g.ids) >= limit {
		c.conflict(i, g.first, rule.PolicyMax, "a %s group holds at most %d sets", kind, limit).Doubtful = kind == AZAffinity
	}
	if holder, taken := g.slots[slot]; taken {
		r := slotRule(kind, s)
		c.conflict(i, holder, r, "%s is also held by the %s %s", text.Short(slot), kind, c.label(holder)).Doubtful = r == rule.OpenSlots
	}
	if plain := g.firstPlain; (kind == Weighted || kind == Multivalue) && plain >= 0 && hasTTL(s) && *s.TTL != *c.sets[plain].TTL {
		v := c.conflict(i, plain, rule.WeightedTTL, "%s sets share one TTL, but this has %d and the %s has %d", kind, *s.TTL, c.label(plain), *c.sets[plain].TTL)
		if kind == Multivalue {
			v.Rule, v.Doubtful = rule.OpenSiblingTTL, true
		}
	}
	if kind == CIDR && rrset.Get(s.CidrRoutingConfig.CollectionId) != rrset.Get(first.CidrRoutingConfig.CollectionId) {
		c.conflict(i, g.first, rule.CIDRFields, "a group uses one CIDR collection, and the %s has another", c.label(g.first))
	}
	if kind == Failover && toCloudFront(s) && toCloudFront(first) {
		c.conflict(i, g.first, rule.OpenSoftRules, "AWS says that both sets of a failover pair cannot point at CloudFront").Doubtful = true
	}
	for _, v := range c.found[before:] {
		if !v.Doubtful {
			return false
		}
	}
	return true
}

func maxMembers(kind Kind) int {
	if kind == Geoproximity {
		return 30
	}
	return 100
}

func slotRule(kind Kind, s *types.ResourceRecordSet) normalize.Rule {
	switch {
	case kind == Latency:
		return rule.LatencySlot
	case kind == Failover:
		return rule.FailoverSlot
	case kind == Geolocation:
		return rule.GeoSlot
	case kind == AZAffinity:
		return rule.AZFields
	case kind == Geoproximity && anySet(s.GeoProximityLocation.AWSRegion):
		return rule.GeoproxSlot
	}
	return rule.OpenSlots
}
