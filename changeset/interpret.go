package changeset

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

// interpret works out what a desired set that is not plainly as listed means, and
// checks it by itself. It points both sides of c at the listed set if nothing is
// to change after all, and returns false if the set takes no part in the plan.
func (p *planner) interpret(c *change) bool {
	s := c.set[after]
	*s = p.desired[c.index]
	found := p.mendAndCheck(s)
	c.key, _ = normalize.KeyOf(*s) // an invalid name is among the violations
	named := c.key.Name != normalize.Name{}
	if c.listed >= 0 {
		c.set[before] = &p.current.sets[c.listed]
	}
	if s.AliasTarget != nil && s.AliasTarget.HostedZoneId == nil {
		p.inferAliasZone(c)
	}
	if named && c.key.Name.In(p.apex) {
		p.checkOwner(c)
	} else if !named && slices.ContainsFunc(p.current.unnamed, func(i int32) bool { return normalize.Equal(p.current.sets[i], *s) }) {
		return false
	}

	asListed := func() bool { return c.listed >= 0 && normalize.EqualData(c.set[before], s) }
	if asListed() || p.keepDualstack(c) && asListed() {
		c.set[after] = c.set[before]
		return true
	}
	if c.listed >= 0 && s.TrafficPolicyInstanceId == nil && p.current.ofTrafficPolicy(c.listed) {
		p.refuse(c, rule.TrafficPolicy, "a traffic policy instance holds this set").Fix, c.invalid = "delete the instance first", true
	}
	for _, v := range found {
		if v.Doubtful {
			p.setNotes.add(v.Rule, c.key, -1, "%s", v.Cause)
		} else {
			p.refuse(c, v.Rule, "%s", v.Cause).Fix, c.invalid = v.Fix, true
		}
	}
	if p.zone.Private && (s.CidrRoutingConfig != nil || s.AliasTarget != nil && strings.HasSuffix(rrset.Get(s.AliasTarget.DNSName), ".cloudfront.net.")) {
		p.setNotes.add(rule.OpenSoftRules, c.key, -1, "AWS says that a private zone supports neither CIDR routing nor aliases to CloudFront")
	}
	return named && c.key.Name.In(p.apex)
}

// mendAndCheck is policy.CheckSet in place, with what the options and the listing add.
func (p *planner) mendAndCheck(s *types.ResourceRecordSet) (found []policy.Violation) {
	if s.TTL == nil {
		s.TTL = p.defaultTTL
	}
	*s, found = policy.CheckSet(p.apex, *s)
	for i, v := range found {
		found[i].Doubtful = v.Doubtful || v.Rule == rule.SetType && p.listsType(s.Type)
	}
	return found
}

// listsType reports whether the service has shown that it has a type.
func (p *planner) listsType(t types.RRType) bool {
	if p.listedTypes == nil {
		p.listedTypes = map[types.RRType]bool{}
		for i := range p.current.sets {
			p.listedTypes[normalize.Type(p.current.sets[i].Type)] = true
		}
	}
	return t != "" && p.listedTypes[t]
}

// aliasName returns the target of an alias, or the zero Name.
func aliasName(s *types.ResourceRecordSet) (n normalize.Name) {
	if s != nil && s.AliasTarget != nil {
		n, _ = normalize.ParseName(rrset.Get(s.AliasTarget.DNSName))
	}
	return n
}

func aliasZone(s *types.ResourceRecordSet) string {
	return normalize.ZoneID(rrset.Get(s.AliasTarget.HostedZoneId))
}

// inferAliasZone fills in the zone ID of a mended alias, if it can be known.
func (p *planner) inferAliasZone(c *change) {
	target := aliasName(c.set[after])
	bare := awsalias.Balancer(target.Bare())
	var id string
	switch {
	case bare == "":
		return
	case awsalias.Balancer(aliasName(c.set[before]).Bare()) == bare:
		id = aliasZone(c.set[before])
	default:
		id = p.listedZone(bare)
	}
	if id == "" {
		id, _ = awsalias.ZoneID(bare)
		if target.In(p.apex) && id == "" {
			id = p.zone.ID
		}
	}
	if id != "" {
		c.set[after].AliasTarget.HostedZoneId = &id
	}
}

// listedZone returns the zone ID that the listing has for a target, if any.
func (p *planner) listedZone(target string) string {
	if p.listedZones == nil {
		p.listedZones = map[string]string{}
		for i := range p.current.sets {
			if s := &p.current.sets[i]; s.AliasTarget != nil {
				name := awsalias.Balancer(aliasName(s).Bare())
				p.listedZones[name] = max(p.listedZones[name], aliasZone(s))
			}
		}
	}
	return p.listedZones[target]
}

// keepDualstack restores the label on an AAAA alias whose group lists it for the
// same balancer, and reports whether it did.
func (p *planner) keepDualstack(c *change) bool {
	if c.key.Type != types.RRTypeAaaa || c.set[after].AliasTarget == nil || p.allows(DualstackRemoval) {
		return false
	}
	target := aliasName(c.set[after]).Bare()
	for i := p.current.head(c.key.Name.Bare()); i >= 0; i = p.current.entries[i].next {
		listed := aliasName(&p.current.sets[i])
		if p.current.key(i).Type == types.RRTypeAaaa && listed.Bare() != target && awsalias.Balancer(listed.Bare()) == target {
			c.set[after].AliasTarget.DNSName = new(listed.String())
			p.setNotes.add(rule.Dualstack, c.key, -1, "the alias keeps its listed 'dualstack.', as dropping it can end IPv6 answers").
				Allowance = DualstackRemoval
			return true
		}
	}
	return false
}

// holdsApex reports whether c is a change of the apex NS or SOA that is not to be
// made: other name servers there take the zone off the air.
func (p *planner) holdsApex(c *change) bool {
	if !p.isApexSet(c.key) || p.allows(ApexChange) {
		return false
	}
	cause := "the listing lacks this set, so it is not written"
	if c.listed >= 0 {
		sameTTL := *c.set[after]
		if sameTTL.TTL = c.set[before].TTL; normalize.EqualData(c.set[before], &sameTTL) {
			return false
		}
		cause = "the values differ from the zone's own, so the set is left as listed"
	}
	p.setNotes.add(rule.ApexValues, c.key, -1, "%s", cause).Allowance = ApexChange
	return true
}
