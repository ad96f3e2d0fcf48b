package live

import (
	"iter"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// cascade blocks the edits that need a blocked one, along a whole chain of aliases at
// once. Planning again would find them too, but one link at a time.
func (j *joint) cascade(s *Snapshot, blocked map[*edit]changeset.Problems) {
	if len(blocked) == 0 {
		return
	}
	listed, members := s.byKey(), map[normalize.Key]int{}
	for key := range listed {
		members[groupOf(key)]++
	}
	// A wildcard may stand in for a target, which only the planner can tell.
	wildcards := nameSet{}
	for _, groups := range []iter.Seq[normalize.Key]{maps.Keys(members), maps.Keys(j.groups)} {
		for g := range groups {
			if g.Name.IsWildcard() {
				wildcards[g.Name.Parent()] = true
			}
		}
	}
	underWildcard := func(name normalize.Name) (under bool) {
		for n := name.Parent(); n.In(s.apex); n = n.Parent() {
			under = under || wildcards[n]
		}
		return under
	}
	orphansBlock := false // the options may allow them
	for _, problems := range blocked {
		orphansBlock = orphansBlock || problems[0].Rule == rule.DanglingAlias
	}
	targetOf := func(set *types.ResourceRecordSet) (g normalize.Key) {
		if set != nil && set.AliasTarget != nil {
			g = normalize.Key{Name: nameFrom(set.AliasTarget.DNSName), Type: normalize.Type(set.Type)}
		}
		return g
	}
	type need struct {
		edit    *edit
		problem *changeset.Problem
	}
	needs := map[*edit][]need{} // by the edit that is needed
	for _, e := range j.edits {
		for i := range e.after {
			key, _ := normalize.KeyOf(e.after[i]) // an invalid name fails its edit first
			// An alias that is written needs the one edit that creates its target.
			g := targetOf(&e.after[i])
			if by := j.groups[g]; len(by) == 1 && members[g] == 0 && !underWildcard(g.Name) {
				needs[by[0]] = append(needs[by[0]], need{e, &changeset.Problem{
					Rule: rule.AliasTargetExists, Key: key, Index: i, Related: []normalize.Key{g}, Blocked: true,
					Cause: "the edit that creates the alias target " + g.String() + " is blocked",
				}})
			}
		}
		for _, key := range e.before {
			// The one edit that removes a target needs each alias there to move first.
			g := targetOf(listed[key])
			if by := j.groups[g]; orphansBlock && len(by) == 1 && len(by[0].after) == 0 && members[g] == 1 && listed[g] != nil && slices.Contains(by[0].before, g) {
				needs[e] = append(needs[e], need{by[0], &changeset.Problem{
					Rule: rule.DanglingAlias, Key: g, Index: -1, Related: []normalize.Key{key}, Blocked: true,
					Cause: "the edit that moves the alias " + key.String() + " away from this set is blocked",
				}})
			}
		}
	}
	for queue := slices.Collect(maps.Keys(blocked)); len(queue) > 0; queue = queue[1:] {
		for _, n := range needs[queue[0]] {
			if blocked[n.edit] == nil {
				blocked[n.edit], queue = changeset.Problems{n.problem}, append(queue, n.edit)
			}
		}
	}
}
