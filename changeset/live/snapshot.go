package live

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Snapshot is a zone, or some names in it, as they were read. It knows its scope:
// its plans read whatever else they need to check, and never change any of that.
// It is not safe for concurrent use.
type Snapshot struct {
	z        *Zone
	zone     changeset.Zone
	apex     normalize.Name
	scope    nameSet // nil for the whole zone
	sets     []types.ResourceRecordSet
	fetched  map[normalize.Name][]types.ResourceRecordSet // the names that were listed one by one
	whole    bool                                         // sets holds every name
	requests int
}

// Zone returns the zone's name, ID, protections and guardrails.
func (s *Snapshot) Zone() changeset.Zone {
	zone := s.zone
	zone.Protections, zone.Guardrails = slices.Clone(zone.Protections), slices.Clone(zone.Guardrails)
	return zone
}

// Sets returns copies of the sets in the snapshot's scope, as they are listed.
func (s *Snapshot) Sets() []types.ResourceRecordSet {
	return rrset.CloneAll(slices.DeleteFunc(slices.Clone(s.sets), func(set types.ResourceRecordSet) bool { return s.scope != nil && !s.scope[nameOf(&set)] }))
}

func (s *Snapshot) byKey() map[normalize.Key]*types.ResourceRecordSet {
	index := make(map[normalize.Key]*types.ResourceRecordSet, len(s.sets))
	for i := range s.sets {
		key, _ := normalize.KeyOf(s.sets[i]) // no step has a key with no name
		index[key] = &s.sets[i]
	}
	return index
}

// Plan is [changeset.Diff] for the snapshot's scope: a set there that desired lacks
// is deleted, unless the options say that it is not the caller's.
//
// On a snapshot of some names it reads the targets of aliases. It lists the whole
// zone if the plan removes a group (see [SkipAliasScan]), needs several batches, or
// is subject to a guardrail that looks at other names.
func (s *Snapshot) Plan(ctx context.Context, desired []types.ResourceRecordSet, opts ...changeset.Option) (*changeset.Plan, error) {
	return s.plan(ctx, desired, func() (*changeset.Plan, error) {
		return changeset.Diff(s.zone, s.sets, desired, s.options(opts)...)
	})
}

// Preview is [changeset.NewPreview] for the snapshot's scope, which must hold the
// drafts' names as far as they are known.
func (s *Snapshot) Preview(ctx context.Context, drafts []changeset.Draft, opts ...changeset.Option) (*changeset.Preview, error) {
	known := knownSets(drafts)
	if err := s.checkScope(known); err != nil {
		return nil, err
	}
	if err := s.fetchTargets(ctx, known); err != nil {
		return nil, err
	}
	return changeset.NewPreview(changeset.DraftZone{Zone: s.zone}, s.sets, drafts, s.options(opts)...)
}

// knownSets returns the drafts' sets, with no name where it is unknown.
func knownSets(drafts []changeset.Draft) []types.ResourceRecordSet {
	known := make([]types.ResourceRecordSet, len(drafts))
	for i, d := range drafts {
		if known[i] = d.Set; d.Unknown&changeset.FieldName != 0 {
			known[i].Name = nil
		}
	}
	return known
}

// Resolve is [changeset.Preview.Resolve] on this snapshot, and reads as Plan does.
func (s *Snapshot) Resolve(ctx context.Context, preview *changeset.Preview, desired []types.ResourceRecordSet, opts ...changeset.Option) (*changeset.Plan, error) {
	if preview == nil {
		return nil, errors.New("the preview is nil")
	}
	return s.plan(ctx, desired, func() (*changeset.Plan, error) {
		return preview.Resolve(s.zone, s.sets, desired, s.options(opts)...)
	})
}

func (s *Snapshot) options(opts []changeset.Option) []changeset.Option {
	opts = slices.Concat(s.z.planOptions, opts)
	if s.scope != nil {
		opts = append(opts, changeset.Manage(func(k normalize.Key) bool { return s.scope[k.Name] }))
	}
	return opts
}

// checkScope holds even where adoption is allowed: what was not read cannot be planned.
func (s *Snapshot) checkScope(desired []types.ResourceRecordSet) error {
	var problems changeset.Problems
	for i := 0; i < len(desired) && s.scope != nil; i++ {
		if key, err := normalize.KeyOf(desired[i]); err == nil && key.Name.In(s.apex) && !s.scope[key.Name] {
			problems = append(problems, &changeset.Problem{Rule: rule.NotOwned, Key: key, Index: i, Cause: "the name is not among those that were read"})
		}
	}
	if len(problems) > 0 {
		return problems
	}
	return nil
}

func (s *Snapshot) plan(ctx context.Context, desired []types.ResourceRecordSet, diff func() (*changeset.Plan, error)) (*changeset.Plan, error) {
	if err := s.checkScope(desired); err != nil {
		return nil, err
	}
	plan, refusal := diff()
	if s.whole || refusal == nil && plan.Len() == 0 && len(plan.Skipped()) == 0 {
		return plan, refusal
	}
	had := len(s.sets)
	if err := s.fetchTargets(ctx, desired); err != nil {
		return nil, err
	}
	if len(s.sets) > had {
		plan, refusal = diff()
	}
	if s.whole || !s.needsWhole(plan) {
		return plan, refusal
	}
	if err := s.fetchAll(ctx); err != nil {
		return nil, err
	}
	return diff()
}

// fetchTargets reads the chains that the aliases in sets lead to.
func (s *Snapshot) fetchTargets(ctx context.Context, sets []types.ResourceRecordSet) error {
	all := nameSet{}
	for !s.whole {
		targets := nameSet{}
		for _, set := range sets {
			if set.AliasTarget != nil {
				if t := nameFrom(set.AliasTarget.DNSName); t.In(s.apex) && !all[t] {
					targets[t], all[t] = true, true
				}
			}
		}
		if len(targets) == 0 {
			return s.fetchWildcards(ctx, all)
		}
		if err := s.fetch(ctx, targets); err != nil {
			return err
		}
		sets = nil
		for t := range targets {
			sets = append(sets, s.fetched[t]...)
		}
	}
	return nil
}

// fetchWildcards looks for wildcards above the targets that have no sets. Whether
// one answers depends on the names around it, so finding any lists the zone.
func (s *Snapshot) fetchWildcards(ctx context.Context, targets nameSet) error {
	maps.DeleteFunc(targets, func(t normalize.Name, _ bool) bool { return len(s.fetched[t]) > 0 })
	wildcards := nameSet{}
	for t := range targets {
		for above := t.Parent(); above.In(s.apex); above = above.Parent() {
			if w, err := normalize.ParseName("*." + above.Bare()); err == nil {
				wildcards[w] = true
			}
		}
	}
	if err := s.fetch(ctx, wildcards); err != nil || s.whole {
		return err
	}
	if slices.ContainsFunc(s.sets, func(set types.ResourceRecordSet) bool { return wildcards[nameOf(&set)] }) {
		return s.fetchAll(ctx)
	}
	return nil
}

func groupOf(k normalize.Key) normalize.Key { return normalize.Key{Name: k.Name, Type: k.Type} }

// strictPlan is Plan for calls that have no way to report a skipped name.
func (s *Snapshot) strictPlan(ctx context.Context, desired []types.ResourceRecordSet, opts ...changeset.Option) (*changeset.Plan, error) {
	plan, err := s.Plan(ctx, desired, opts...)
	skipped := plan.Skipped()
	if len(skipped) == 0 {
		return plan, err
	}
	// A name that is only held up by another has no fault of its own.
	return nil, slices.DeleteFunc(skipped, func(p *changeset.Problem) bool { return p.Rule == rule.Dependency })
}

// needsWhole reports whether names that cannot be looked up may bear on a plan.
func (s *Snapshot) needsWhole(plan *changeset.Plan) bool {
	if plan.Len() > 1 {
		return true
	}
	guards := func(g types.ChangeGuardrailName) bool { return slices.Contains(s.zone.Guardrails, g) }
	members := map[normalize.Key]int{}
	for _, k := range normalize.Keys(s.sets) {
		members[groupOf(k)]++
	}
	for _, step := range plan.Steps() {
		switch {
		case step.After != nil && guards(types.ChangeGuardrailNameNsOcclusionCheck),
			step.Before != nil && !step.Unguarded && guards(types.ChangeGuardrailNameAliasTargetCheck):
			return true
		case step.Before == nil:
			members[groupOf(step.Key)]++
		case step.After == nil:
			members[groupOf(step.Key)]--
		}
	}
	return !s.z.skipAliasScan && slices.Contains(slices.Collect(maps.Values(members)), 0)
}
