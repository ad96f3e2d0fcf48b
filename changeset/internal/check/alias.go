package check

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// missingAliasTargets checks the target of each alias that is written and points within the zone.
func missingAliasTargets(v *zone.View) problem.List {
	var found problem.List
	for i, c := range v.AllChanges {
		if pointers := v.PointersOf(zone.After, i); len(pointers) > 0 && pointers[0].Kind == zone.Alias {
			found = append(found, targetExists(v, c, pointers[0].Target)...)
		}
	}
	return found
}

func targetExists(v *zone.View, c *zone.Change, target zone.Node) problem.List {
	t := c.Key.Type
	if v.HasGroup(zone.After, target, t) {
		return nil
	}
	existed, name := v.HasGroup(zone.Before, target, t), v.Name(target)
	if !existed && v.WildcardHas(zone.After, target, t) {
		return problem.List{problem.Warn(rule.OpenLoops, c.Key, "only a wildcard answers for the alias target %s, which Route 53 may reject", problem.Name(name))}
	}
	p := reject(c, rule.AliasTargetExists, "the alias target %s has no record set of type %s", problem.Name(name), text.Short(string(t)))
	return problem.List{p.RelatedTo(normalize.Key{Name: name, Type: t}).BlockedIf(!existed)}
}

// danglingAliases finds the unchanged aliases whose targets the changes remove.
func danglingAliases(v *zone.View, lost losses, claims []zone.Claim, cfg *option.Config) problem.List {
	if !lost.types && !lost.tokens {
		return nil
	}
	var found problem.List
	blame := culprits{view: v}
	for i, alias := range v.UnchangedPointers(func(s *zone.Set) bool { return s.AliasTarget != nil }) {
		culprit := blame.find(alias)
		if culprit == nil {
			continue
		}
		key, target := v.Key(i), problem.Name(v.Name(alias.Target))
		p := reject(culprit, rule.DanglingAlias, "this change leaves the alias %s without its target %s", key, target).RelatedTo(key)
		switch {
		case v.Guards(types.ChangeGuardrailNameAliasTargetCheck) && v.HasGroup(zone.Before, alias.Target, alias.Type):
			p.Rule, p.Cause = rule.Guardrail, p.Cause+", which ALIAS_TARGET_CHECK forbids"
		case cfg.Allows(problem.DanglingAlias):
			found = append(found, p.AsWarning())
			continue
		default:
			p.Allowance = problem.DanglingAlias
		}
		found = append(found, p.WithFix("keep the target, or change the alias too").BlockedIf(!claims[i].Mentioned()))
	}
	return found
}

// culprits finds the changes that take aliases' targets away. Its maps are built on first use.
type culprits struct {
	view     *zone.View
	inGroup  map[normalize.Key]*zone.Change  // the first change of each group
	inBranch map[normalize.Name]*zone.Change // the first write at or beneath each name
}

// find returns the change that leaves an alias without its target, or nil.
func (b *culprits) find(alias zone.Pointer) *zone.Change {
	v, target, t := b.view, alias.Target, alias.Type
	switch {
	case v.HasGroup(zone.After, target, t):
		return nil
	case v.HasGroup(zone.Before, target, t):
		b.index()
		return b.inGroup[normalize.Key{Name: v.Name(target), Type: t}]
	case !v.WildcardHas(zone.Before, target, t) || v.WildcardHas(zone.After, target, t):
		return nil
	}
	b.index()
	cover, _ := v.Cover(zone.Before, target)
	if v.HasGroup(zone.After, cover.Wildcard, t) {
		return b.inBranch[cover.Branch]
	}
	return b.inGroup[normalize.Key{Name: v.Name(cover.Wildcard), Type: t}]
}

func (b *culprits) index() {
	if b.inGroup != nil {
		return
	}
	b.inGroup, b.inBranch = map[normalize.Key]*zone.Change{}, map[normalize.Name]*zone.Change{}
	for i := len(b.view.Changes) - 1; i >= 0; i-- {
		c := &b.view.Changes[i]
		b.inGroup[zone.GroupOf(c.Key)] = c
		if !c.Has(zone.After) {
			continue
		}
		for name := range b.view.Upward(c.Key.Name) {
			b.inBranch[name] = c
		}
	}
}
