package changeset

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

// checkNames checks that the sets at each changed name can exist together. What
// the listing already holds is never refused, so only written sets are blamed.
func (p *planner) checkNames() {
	var members []member
	var sets []types.ResourceRecordSet
	for i := range p.sites {
		s := &p.sites[i]
		if c := s.changes[0]; len(s.changes) == 1 && (c.set[after] == nil || !p.anyListed(s.head, func(i int32) bool { return i != c.listed })) {
			continue
		}
		members = slices.AppendSeq(members[:0], p.members(after, s.name))
		members = slices.DeleteFunc(members, func(m member) bool {
			// Its own problem would only echo through its group.
			return m.change != nil && m.change.invalid && (m.key.Type == "" || !wellFormed(m))
		})
		kept := slices.IndexFunc(members, func(m member) bool { return m.change != nil })
		if kept < 0 || len(members) < 2 {
			continue
		}
		slices.SortFunc(members[:kept], func(a, b member) int { return a.key.Compare(b.key) })
		sets = sets[:0]
		for _, m := range members {
			sets = append(sets, *m.set)
		}
		for _, v := range policy.CheckName(sets) {
			if v.Index >= kept {
				p.reportConflict(v, members[v.Index].change, members[v.Other])
			}
		}
	}
}

func wellFormed(m member) bool {
	kind := policy.Classify(*m.set)
	return kind != policy.Unknown && kind != policy.TrafficPolicy && (kind == policy.Simple) == (m.key.SetID == "")
}

func (p *planner) reportConflict(v policy.Violation, c *change, other member) {
	var problem *noted
	if v.Doubtful {
		problem = p.warn(c.key, v.Rule, "%s", v.Cause)
	} else {
		problem = p.refuse(c, v.Rule, "%s", v.Cause)
		problem.Blocked = other.change == nil && p.current.entries[other.listed].desired < 0
	}
	problem.Fix, problem.Related = v.Fix, []normalize.Key{other.key}
	if problem.Blocked && p.current.entries[other.listed].unowned {
		problem.Fix = other.key.String() + " belongs to someone else"
	}
}

// checkAliases checks the target and the zone ID of each alias that is written.
func (p *planner) checkAliases() {
	for _, c := range p.changes {
		name := aliasName(c.set[after])
		if name == (normalize.Name{}) {
			continue
		}
		_, inZone := c.pointer(after)
		p.checkAliasZone(c, name, inZone)
		target := group{name, c.key.Type}
		switch {
		case !inZone || p.hasGroup(after, target):
		case !p.hasGroup(before, target) && p.wildcardHas(after, target):
			p.warn(c.key, rule.OpenLoops, "only a wildcard answers for the alias target %s, which Route 53 may refuse", display(name))
		default:
			problem := p.refuse(c, rule.AliasTargetExists, "the alias target %s has no set of type %s", display(name), text.Short(string(c.key.Type)))
			problem.Related, problem.Blocked = []normalize.Key{target.key()}, !p.hasGroup(before, target)
		}
	}
}

func (p *planner) checkAliasZone(c *change, target normalize.Name, inZone bool) {
	id := aliasZone(c.set[after])
	var want string
	if inZone {
		want = p.zone.ID
	} else {
		want, _ = awsalias.ZoneID(target.Bare())
	}
	own := id == p.zone.ID
	switch {
	case id == "":
		problem := p.refuse(c, rule.AliasZoneID, "the alias has no hosted zone ID, and none is known for %s", display(target))
		if problem.Fix = "give the ID that the target's service reports"; inZone {
			problem.Fix = "give this zone's ID"
		}
	case id == want:
	case inZone && (want != "" || awsalias.Known(id)), !inZone && (own || want != "" && awsalias.Known(id)):
		problem := p.refuse(c, rule.AliasZoneMatch, "the alias target %s does not lie in the hosted zone %s", display(target), text.Short(id))
		if want != "" {
			problem.Fix = "use " + want + ", or leave the ID out"
		}
	case want != "":
		p.warn(c.key, rule.AliasZoneMatch, "the hosted zone of %s is %s, not %s, as far as this library knows", display(target), want, text.Short(id))
	case !inZone && !awsalias.Amazon(target.Bare()):
		p.warn(c.key, rule.AliasZoneMatch, "the alias target %s is neither in this zone nor an AWS name that this library knows", display(target)).
			Fix = "an alias cannot point into another of your zones"
	}
}

// checkOrphans finds the untouched aliases whose targets the plan takes away.
func (p *planner) checkOrphans() {
	var lost *change // any removal that empties a group
	grows := false
	for _, c := range p.changes {
		grows = grows || c.set[before] == nil
		if lost == nil && c.set[after] == nil && !p.hasGroup(after, groupOf(c.key)) {
			lost = c
		}
	}
	// A new name can hide a wildcard that an alias relies on.
	if lost == nil && (!grows || len(p.allWildcards()) == 0) {
		return
	}
	for target, aliases := range p.aliasesByTarget() {
		if p.hasGroup(after, target) {
			continue
		}
		culprit := p.tookAway(target)
		for _, i := range aliases {
			if culprit != nil && p.current.entries[i].change < 0 {
				p.reportOrphan(culprit, i, target)
			}
		}
	}
}

// tookAway returns the change that ends the answers for a group that is missing
// afterwards, if there is one.
func (p *planner) tookAway(target group) *change {
	if !p.hasGroup(before, target) {
		if !p.wildcardHas(before, target) || p.wildcardHas(after, target) {
			return nil
		}
		wildcard, branch, _ := p.cover(before, target.name)
		if target.name = wildcard; p.hasGroup(after, target) {
			return p.sites[slices.IndexFunc(p.sites, func(s site) bool { return s.name.In(branch) })].changes[0]
		}
	}
	changes := p.sites[p.siteAt(target.name)].changes
	return changes[slices.IndexFunc(changes, func(c *change) bool { return c.key.Type == target.typ })]
}

func (p *planner) reportOrphan(culprit *change, alias int32, target group) {
	key := p.current.key(alias)
	const cause = "this change leaves the alias %s without its target %s"
	var problem *noted
	switch {
	case p.guards(types.ChangeGuardrailNameAliasTargetCheck):
		problem = p.refuse(culprit, rule.Guardrail, cause+", which ALIAS_TARGET_CHECK forbids", key, display(target.name))
	case p.allows(DanglingAlias):
		p.warn(culprit.key, rule.DanglingAlias, cause, key, display(target.name)).Related = []normalize.Key{key}
		return
	default:
		problem = p.refuse(culprit, rule.DanglingAlias, cause, key, display(target.name))
		problem.Allowance = DanglingAlias
	}
	problem.Fix, problem.Related = "keep the target, or change the alias too", []normalize.Key{key}
	problem.Blocked = p.current.entries[alias].desired < 0
}

// checkRemovals refuses plans that look like the result of a failed source.
func (p *planner) checkRemovals() {
	const fewest, percent = 10, 30
	if p.byKeys {
		return
	}
	if len(p.desired) == 0 {
		if len(p.wanted) > 0 && !p.allows(EmptyDesired) {
			p.refusePlan(rule.EmptyDesired, "desired is empty, so the plan would delete every managed set").Allowance = EmptyDesired
		}
		return
	}
	removed := 0
	for i := range p.sites {
		s := &p.sites[i]
		if !slices.ContainsFunc(s.changes, func(c *change) bool { return c.set[after] != nil }) &&
			!p.anyListed(s.head, func(i int32) bool { return p.current.entries[i].change < 0 && p.removable(i) }) {
			removed++
		}
	}
	if removed < fewest || p.allows(MassRemoval) {
		return
	}
	managed := 0
	for _, s := range p.current.slots {
		if p.anyListed(s.head-1, p.removable) {
			managed++
		}
	}
	if removed*100 > managed*percent {
		p.refusePlan(rule.MassRemoval, "the plan would remove %d of the %d managed names, which is over %d%%", removed, managed, percent).Allowance = MassRemoval
	}
}

// anyListed reports whether a listed set, from head on at its name, satisfies f.
func (p *planner) anyListed(head int32, f func(i int32) bool) bool {
	for i := head; i >= 0; i = p.current.entries[i].next {
		if f(i) {
			return true
		}
	}
	return false
}
