package live

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// This file reads what a plan depends on beyond the names that it changes.

func inner(p *changeset.Plan) *plan.Plan {
	if p == nil {
		return &plan.Plan{}
	}
	return (*plan.Plan)(p)
}

func problemsOf(err error) changeset.Problems {
	problems, _ := errors.AsType[changeset.Problems](err)
	return problems
}

// planFully calls makePlan, and again whenever its outcome shows that more must be read.
// Written has the sets that the plan may write.
func (s *Snapshot) planFully(ctx context.Context, written []types.ResourceRecordSet, makePlan func() (*changeset.Plan, error)) (*changeset.Plan, error) {
	for {
		p, refusal := makePlan()
		problems := append(problemsOf(refusal), p.Skipped()...)
		if p.Len() == 0 && len(problems) == 0 {
			return p, refusal
		}
		before := s.extent()
		if err := s.fetchSurroundings(ctx, written, inner(p), problems); err != nil {
			return nil, err
		}
		if s.extent() == before {
			return p, refusal
		}
	}
}

// An extent is how much a snapshot has read.
type extent struct {
	sets          int
	whole, cached bool
}

func (s *Snapshot) extent() extent { return extent{len(s.sets), s.whole, s.details.cached} }

func (s *Snapshot) fetchSurroundings(ctx context.Context, written []types.ResourceRecordSet, p *plan.Plan, problems changeset.Problems) error {
	if s.doubtsDetails(problems) {
		if _, err := s.refreshDetails(ctx); err != nil {
			return err
		}
	}
	if s.whole {
		return nil
	}
	steps := slices.Collect(p.Steps)
	// What share of the zone a plan removes is only a guess until the zone has been listed.
	removesMuch := slices.ContainsFunc(problems, func(p *changeset.Problem) bool { return p.Rule == rule.MassRemoval })
	if p.Len() > 1 || removesMuch || s.needsAliasScan(steps) {
		return s.fetchAll(ctx)
	}
	if err := s.fetchTargets(ctx, written); err != nil {
		return err
	}
	return s.fetchDelegations(ctx, steps)
}

// doubtsDetails reports whether problems rest on details that an earlier call read.
func (s *Snapshot) doubtsDetails(problems changeset.Problems) bool {
	return s.details.cached && slices.ContainsFunc(problems, func(p *changeset.Problem) bool {
		return p.Rule == rule.Protection || p.Rule == rule.Guardrail || p.Rule == rule.LinkedService
	})
}

// refreshDetails reads the zone's details again, and reports whether a plan could tell.
func (s *Snapshot) refreshDetails(ctx context.Context) (changed bool, err error) {
	s.z.details.forget()
	fresh, err := s.z.describe(ctx)
	if err != nil {
		return false, err
	}
	old := s.details
	fresh.Name, fresh.SetCount, fresh.cached = old.Name, old.SetCount, false
	s.details = fresh
	return !reflect.DeepEqual(old.Zone, fresh.Zone), nil
}

// needsAliasScan reports whether steps remove a group that an alias may point at. Only
// a whole listing can show that.
func (s *Snapshot) needsAliasScan(steps []plan.Step) bool {
	return !s.skipAliasScan && slices.ContainsFunc(s.emptiedGroups(steps), func(group normalize.Key) bool { return !isToken(group) })
}

// isToken reports whether a group holds ACME tokens. They come and go, so no alias can
// rely on one.
func isToken(group normalize.Key) bool {
	return group.Type == types.RRTypeTxt && zone.IsChallenge(group.Name)
}

// emptiedGroups returns the groups that steps leave with no set.
func (s *Snapshot) emptiedGroups(steps []plan.Step) []normalize.Key {
	shrunk := shrunkGroups(steps)
	if len(shrunk) == 0 {
		return nil
	}
	listing := s.listing()
	for name := range namesOf(slices.Collect(maps.Keys(shrunk))) {
		for i := range listing.At(name) {
			if group := zone.GroupOf(listing.Key(i)); shrunk[group] != nil {
				shrunk[group].listed++
			}
		}
	}
	maps.DeleteFunc(shrunk, func(_ normalize.Key, count *groupCount) bool { return count.listed > count.removed })
	return slices.SortedFunc(maps.Keys(shrunk), normalize.Key.Compare)
}

type groupCount struct{ listed, removed int }

// shrunkGroups returns the groups in which steps remove sets and write none.
func shrunkGroups(steps []plan.Step) map[normalize.Key]*groupCount {
	shrunk := map[normalize.Key]*groupCount{}
	for _, step := range steps {
		if step.Sets[zone.After] != nil {
			continue
		}
		group := zone.GroupOf(step.Key)
		if shrunk[group] == nil {
			shrunk[group] = &groupCount{}
		}
		shrunk[group].removed++
	}
	for _, step := range steps {
		if step.Sets[zone.After] != nil {
			delete(shrunk, zone.GroupOf(step.Key))
		}
	}
	return shrunk
}

// fetchTargets reads the chains that the aliases in sets lead to.
func (s *Snapshot) fetchTargets(ctx context.Context, sets []types.ResourceRecordSet) error {
	all := nameSet{}
	for !s.whole {
		targets := s.targetsOf(sets)
		maps.DeleteFunc(targets, func(t normalize.Name, _ bool) bool { return all[t] })
		if len(targets) == 0 {
			return s.fetchWildcards(ctx, all)
		}
		if err := s.fetch(ctx, targets); err != nil {
			return err
		}
		maps.Copy(all, targets)
		sets = s.setsAt(targets)
	}
	return nil
}

// targetsOf returns the names in the zone that the aliases in sets point at.
func (s *Snapshot) targetsOf(sets []types.ResourceRecordSet) nameSet {
	targets := nameSet{}
	for i := range sets {
		if target := zone.AliasName(&sets[i]); s.isInZone(target) {
			targets[target] = true
		}
	}
	return targets
}

func (s *Snapshot) setsAt(names nameSet) []types.ResourceRecordSet {
	var sets []types.ResourceRecordSet
	for name := range names {
		for i := range s.listing().At(name) {
			sets = append(sets, *s.listing().Set(i))
		}
	}
	return sets
}

// fetchWildcards looks for wildcards above the targets that have no sets. Whether
// one answers depends on the names around it, so finding any lists the zone.
func (s *Snapshot) fetchWildcards(ctx context.Context, targets nameSet) error {
	wildcards := nameSet{}
	for t := range targets {
		if s.listing().Has(t) {
			continue
		}
		for above := t.Parent(); s.isInZone(above); above = above.Parent() {
			wildcards[nameFrom(new("*."+above.Bare()))] = true
		}
	}
	if err := s.fetch(ctx, wildcards); err != nil {
		return err
	}
	if len(s.setsAt(wildcards)) > 0 {
		return s.fetchAll(ctx)
	}
	return nil
}

// fetchDelegations reads what NS_OCCLUSION_CHECK looks at: the names above those that are
// written, and all that a delegation could hide.
func (s *Snapshot) fetchDelegations(ctx context.Context, steps []plan.Step) error {
	if !slices.Contains(s.details.Guardrails, types.ChangeGuardrailNameNsOcclusionCheck) {
		return nil
	}
	ancestors := nameSet{}
	for _, step := range steps {
		if step.Sets[zone.After] == nil || step.Key.Name == s.apex {
			continue
		}
		if step.Key.Type == types.RRTypeNs {
			return s.fetchAll(ctx)
		}
		for above := step.Key.Name.Parent(); above != s.apex && s.isInZone(above); above = above.Parent() {
			ancestors[above] = true
		}
	}
	return s.fetch(ctx, ancestors)
}

// sidesOf returns the sets that steps have on one side.
func sidesOf(steps []plan.Step, side zone.Side) []types.ResourceRecordSet {
	var sets []types.ResourceRecordSet
	for _, step := range steps {
		if set := step.Sets[side]; set != nil {
			sets = append(sets, *set)
		}
	}
	return sets
}
