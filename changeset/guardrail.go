package changeset

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

func (p *planner) guards(name types.ChangeGuardrailName) bool {
	return slices.Contains(p.zone.Guardrails, name)
}

// activeGuard returns the guardrail, if any, that forbids deleting the last set of
// a group while it gets queries.
func (p *planner) activeGuard(t types.RRType) (types.ChangeGuardrailName, bool) {
	if t == types.RRTypeNs && p.guards(types.ChangeGuardrailNameActiveDelegationCheck) {
		return types.ChangeGuardrailNameActiveDelegationCheck, true
	}
	return types.ChangeGuardrailNameActiveRecordCheck, p.guards(types.ChangeGuardrailNameActiveRecordCheck)
}

// chooseMethods decides which writes are UPSERTs.
func (p *planner) chooseMethods() {
	guardsTargets := p.guards(types.ChangeGuardrailNameAliasTargetCheck)
	for _, c := range p.changes {
		c.upsert = p.isApexSet(c.key)
		if c.upsert || c.set[before] == nil || c.set[after] == nil {
			continue
		}
		_, active := p.activeGuard(c.key.Type)
		if p.preferUpsert || active || guardsTargets && len(p.aliasesByTarget()[groupOf(c.key)]) > 0 {
			c.upsert = staysInPlace(c.set[before], c.set[after])
		}
	}
	if p.precede = nil; guardsTargets {
		p.rewire()
	}
}

// staysInPlace reports whether an UPSERT is known to work: no sibling can be in
// the way, under any reading of how the service orders its checks.
func staysInPlace(a, b *types.ResourceRecordSet) bool {
	kind := policy.Classify(*a)
	sharesTTL := kind == policy.Weighted || kind == policy.Multivalue
	return kind == policy.Classify(*b) && policy.Slot(*a) == policy.Slot(*b) &&
		(!sharesTTL || rrset.Number(a.TTL) == rrset.Number(b.TTL))
}

// emptied reports whether every listed set of g gets a DELETE, if only to be
// created again.
func (p *planner) emptied(g group, rewired map[int32]*change) bool {
	for m := range p.members(before, g.name) {
		if m.key.Type == g.typ && (m.change == nil && rewired[m.listed] == nil || m.change != nil && m.change.upsert) {
			return false
		}
	}
	return true
}

// rewire serves ALIAS_TARGET_CHECK: while a group is empty no alias may point at
// it, so its aliases are deleted first and created again afterwards.
func (p *planner) rewire() {
	var queue, emptied []group
	for _, c := range p.changes {
		if c.listed >= 0 {
			queue = append(queue, groupOf(c.key))
		}
	}
	rewired, done := map[int32]*change{}, map[group]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		g := queue[0]
		if done[g] || !p.emptied(g, rewired) {
			continue
		}
		done[g], emptied = true, append(emptied, g)
		for _, i := range p.aliasesByTarget()[g] {
			m := p.listedMember(i)
			switch {
			case m.change != nil:
				m.change.upsert = false
			case !p.hasGroup(after, g):
				continue // checkOrphans reports it
			case p.current.ofTrafficPolicy(i), p.current.entries[i].unowned && p.current.entries[i].desired < 0:
				problem := p.problems.add(rule.Guardrail, g.key(), -1, "ALIAS_TARGET_CHECK needs the alias %s rewritten with this group, and it belongs to someone else", m.key)
				problem.Related, problem.Blocked = []normalize.Key{m.key}, true
				continue
			default:
				rewired[i] = p.measured(&change{key: m.key, set: [2]*types.ResourceRecordSet{m.set, m.set}, listed: i, index: -1, rewired: true})
			}
			p.precede = append(p.precede, [2]normalize.Name{m.key.Name, g.name})
			queue = append(queue, groupOf(m.key))
		}
	}
	slices.SortFunc(p.precede, func(a, b [2]normalize.Name) int { return cmp.Or(a[0].Compare(b[0]), a[1].Compare(b[1])) })
	changes := slices.AppendSeq(slices.Clone(p.changes), maps.Values(rewired))
	sortChanges(changes)
	p.arrange(changes)
	for _, g := range emptied {
		p.sites[p.siteAt(g.name)].emptied = true
	}
}

// checkFeatures checks the changes against the zone's protections and guardrails.
func (p *planner) checkFeatures() {
	if len(p.zone.Protections)+len(p.zone.Guardrails) == 0 {
		return
	}
	protected := map[group]string{}
	for _, pr := range p.zone.Protections {
		name, _ := normalize.ParseName(rrset.Get(pr.RecordName)) // an invalid name protects nothing
		protected[group{name, normalize.Type(pr.RecordType)}] = rrset.Get(pr.Comment)
	}
	for i, c := range p.changes {
		g := groupOf(c.key)
		if comment, ok := protected[g]; ok {
			p.refuse(c, rule.Protection, "the name and type are protected against changes, with the comment %s", text.Quote(comment)).
				Fix = "delete the protection first"
		}
		first := i == 0 || groupOf(p.changes[i-1].key) != g
		if guard, on := p.activeGuard(g.typ); on && first && p.hasGroup(before, g) && p.emptied(g, nil) {
			p.warn(g.key(), rule.Guardrail, "the plan deletes every set of this group, which %s refuses while the group gets queries", guard)
		}
	}
	if p.guards(types.ChangeGuardrailNameNsOcclusionCheck) && len(p.changes) > 0 {
		p.checkOcclusion()
	}
}

// checkOcclusion refuses a write that leaves a set beneath a delegation.
func (p *planner) checkOcclusion() {
	seen := map[normalize.Name]bool{}
	for name := range p.names {
		if seen[name] {
			continue
		}
		seen[name] = true
		for above := range p.upward(name.Parent()) {
			for ns := range p.members(after, above) {
				if ns.key.Type != types.RRTypeNs {
					continue
				}
				for m := range p.members(after, name) {
					if c := cmp.Or(m.change, ns.change); c != nil {
						p.refuse(c, rule.Guardrail, "%s would lie beneath the delegation %s, which NS_OCCLUSION_CHECK forbids", m.key, display(above))
					}
				}
			}
		}
	}
}
