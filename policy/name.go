package policy

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// CheckName checks that record sets, which all have one name, can exist together: a
// CNAME is alone, and each group follows its policy's rules. To check one group,
// pass only its members.
//
// The record sets are admitted in order, as if created one by one, so a conflict is
// reported on the later record set. Put the record sets that already exist first. What
// [CheckSet] finds is not reported again.
func CheckName(sets []types.ResourceRecordSet) []Violation {
	if len(sets) < 2 {
		return nil
	}
	c := nameCheck{sets: sets, first: -1}
	var room [4]group
	groups := room[:0]
	for i := range sets {
		groups = c.admit(groups, i)
	}
	return c.found
}

type nameCheck struct {
	sets  []types.ResourceRecordSet
	first int // the first record set admitted
	found violations
}

// A group remembers its admitted members, which are too few to need a map.
type group struct {
	typ        types.RRType
	kind       Kind
	first      int
	firstPlain int // the first that has a TTL, or -1
	members    []member
}

type member struct {
	index    int
	id, slot string
}

func (c *nameCheck) conflict(i, other int, r normalize.Rule, format string, args ...any) *Violation {
	v := c.found.add(r, format, args...)
	v.Index, v.Other = i, other
	return v
}

// label names a record set among those of its name.
func (c *nameCheck) label(i int) string {
	if id := rrset.Get(c.sets[i].SetIdentifier); id != "" {
		return "record set " + text.Quote(id)
	}
	return "record set"
}

// admit returns the groups with record set i in its own, unless it conflicts.
func (c *nameCheck) admit(groups []group, i int) []group {
	s := &c.sets[i]
	t, kind := normalize.Type(s.Type), classify(s)
	if c.first < 0 {
		c.first = i
	}
	if other := normalize.Type(c.sets[c.first].Type); (t == types.RRTypeCname) != (other == types.RRTypeCname) {
		c.conflict(i, c.first, rule.CNAMEExclusive, "a CNAME shares its name with no other type, and this name also has the %s %s",
			text.Short(string(other)), c.label(c.first))
		return groups
	}
	at := slices.IndexFunc(groups, func(g group) bool { return g.typ == t })
	if at < 0 {
		at = len(groups)
		groups = append(groups, group{typ: t, kind: kind, first: i, firstPlain: -1, members: make([]member, 0, min(len(c.sets)-i, maxMembers(kind)))})
	}
	g, m := &groups[at], member{index: i, id: rrset.Get(s.SetIdentifier), slot: slotOf(s, kind)}
	if i != g.first {
		found := len(c.found)
		c.checkJoining(g, m, kind)
		if slices.ContainsFunc(c.found[found:], func(v Violation) bool { return !v.Doubtful }) {
			return groups
		}
	}
	const maxRemembered = 1000 // only a doubtful limit lets a group grow past this
	if len(g.members) < maxRemembered {
		g.members = append(g.members, m)
	}
	if g.firstPlain < 0 && hasTTL(s) {
		g.firstPlain = i
	}
	return groups
}

func hasTTL(s *types.ResourceRecordSet) bool {
	return s.TTL != nil && (s.AliasTarget == nil || len(s.ResourceRecords) > 0)
}

// checkJoining finds why a record set cannot join a group.
func (c *nameCheck) checkJoining(g *group, m member, kind Kind) {
	i := m.index
	s, first := &c.sets[i], &c.sets[g.first]
	if g.kind == TrafficPolicy {
		c.conflict(i, g.first, rule.TrafficPolicy, "a traffic policy instance holds this name and type")
		return
	}
	if same := slices.IndexFunc(g.members, func(o member) bool { return o.id == m.id }); same >= 0 {
		c.conflict(i, g.members[same].index, rule.KeyTwice, "another record set has the same name, type and identifier")
		return
	}
	if kind != g.kind {
		c.conflict(i, g.first, rule.GroupOnePolicy, "a %s record set cannot share its name and type with the %s %s", kind, g.kind, c.label(g.first)).
			Fix = "change or remove the other in the same plan"
		return
	}
	if limit := maxMembers(kind); len(g.members) >= limit {
		c.conflict(i, g.first, rule.PolicyMax, "a name and type can have at most %[2]d %[1]s record sets", kind, limit).Doubtful = kind == AZAffinity
	}
	if taken := slices.IndexFunc(g.members, func(o member) bool { return o.slot == m.slot }); taken >= 0 && m.slot != "" {
		r, holder := slotRule(kind, s), g.members[taken].index
		c.conflict(i, holder, r, "%s is also held by the %s %s", text.Short(m.slot), kind, c.label(holder)).Doubtful = r == rule.OpenSlots
	}
	if plain := g.firstPlain; (kind == Weighted || kind == Multivalue) && plain >= 0 && hasTTL(s) && *s.TTL != *c.sets[plain].TTL {
		v := c.conflict(i, plain, rule.WeightedTTL, "%s record sets share one TTL, but this has %d and the %s has %d", kind, *s.TTL, c.label(plain), *c.sets[plain].TTL)
		if kind == Multivalue {
			v.Rule, v.Doubtful = rule.OpenSiblingTTL, true
		}
	}
	if kind == CIDR && rrset.Get(s.CidrRoutingConfig.CollectionId) != rrset.Get(first.CidrRoutingConfig.CollectionId) {
		c.conflict(i, g.first, rule.CIDRFields, "the record sets of one name and type use one CIDR collection, and the %s has another", c.label(g.first))
	}
	if kind == Failover && toCloudFront(s) && toCloudFront(first) {
		c.conflict(i, g.first, rule.OpenSoftRules, "AWS says that both record sets of a failover pair cannot point at CloudFront").Doubtful = true
	}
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
