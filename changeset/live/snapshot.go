package live

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Snapshot is a zone, or some names in it, as they were read. It knows its scope:
// its plans read whatever else they need to check, and never change any of that.
// It is not safe for concurrent use.
type Snapshot struct {
	z             *Zone
	details       details
	apex          normalize.Name
	scope         nameSet // nil for the whole zone
	skipAliasScan bool

	sets     []types.ResourceRecordSet
	index    *zone.Listing // of sets; built on first use
	whole    bool          // sets holds every name
	fetched  nameSet       // the names that were listed one by one
	first    *page         // the zone's first page, if it has been read
	requests int           // for less than the whole zone
}

// Zone returns what is known of the zone: its name, ID, protections and guardrails.
func (s *Snapshot) Zone() changeset.Zone {
	described := s.details.Zone
	described.Protections, described.Guardrails = slices.Clone(described.Protections), slices.Clone(described.Guardrails)
	described.SetCount = len(s.sets)
	if !s.whole { // the planner must know that there are more, even if not how many
		described.SetCount = max(rrset.Get(s.z.layout.Load()).size, len(s.sets)+1)
	}
	return described
}

// Sets returns copies of the sets in the snapshot's scope, as they are listed.
func (s *Snapshot) Sets() []types.ResourceRecordSet {
	if s.scope == nil {
		return rrset.CloneAll(s.sets)
	}
	return s.copiesAt(s.scope)
}

func (s *Snapshot) copiesAt(names nameSet) []types.ResourceRecordSet {
	var sets []types.ResourceRecordSet
	for _, set := range s.sets {
		if names[nameFrom(set.Name)] {
			sets = append(sets, set)
		}
	}
	return rrset.CloneAll(sets)
}

// Plan is [changeset.Diff] for the snapshot's scope: a set there that desired lacks
// is deleted, unless the options say that it is not the caller's.
//
// On a snapshot of some names it reads the targets of aliases. It lists the whole
// zone if the plan removes a group (see [SkipAliasScan]) or needs several batches.
func (s *Snapshot) Plan(ctx context.Context, desired []types.ResourceRecordSet, opts ...changeset.Option) (*changeset.Plan, error) {
	return s.diff(ctx, desired, s.z.settings(opts))
}

// Patch is [changeset.Patch] for changes in the snapshot's scope. It reads as Plan does.
func (s *Snapshot) Patch(ctx context.Context, changes []types.Change, opts ...changeset.Option) (*changeset.Plan, error) {
	return s.patch(ctx, changes, s.z.settingsOfChanges(opts))
}

func (s *Snapshot) diff(ctx context.Context, desired []types.ResourceRecordSet, cfg option.Config) (*changeset.Plan, error) {
	if outside := s.outOfScope(desired); outside != nil {
		return nil, outside
	}
	cfg.Within = s.scope
	return s.planFully(ctx, desired, func() (*changeset.Plan, error) {
		return changeset.Diff(s.Zone(), s.sets, desired, asOption(cfg))
	})
}

func (s *Snapshot) patch(ctx context.Context, changes []types.Change, cfg option.Config) (*changeset.Plan, error) {
	if outside := s.outOfScope(setsOf(changes)); outside != nil {
		for _, p := range outside {
			p.InChanges = true
		}
		return nil, outside
	}
	return s.planFully(ctx, writesOf(changes), func() (*changeset.Plan, error) {
		return changeset.Patch(s.Zone(), s.sets, changes, asOption(cfg))
	})
}

func setsOf(changes []types.Change) []types.ResourceRecordSet {
	sets := make([]types.ResourceRecordSet, len(changes))
	for i, c := range changes {
		sets[i] = rrset.Get(c.ResourceRecordSet)
	}
	return sets
}

func writesOf(changes []types.Change) []types.ResourceRecordSet {
	return setsOf(slices.DeleteFunc(slices.Clone(changes), func(c types.Change) bool { return c.Action == types.ChangeActionDelete }))
}

// outOfScope holds even where adoption is allowed: what was not read cannot be planned.
func (s *Snapshot) outOfScope(sets []types.ResourceRecordSet) changeset.Problems {
	if s.scope == nil {
		return nil
	}
	var problems changeset.Problems
	for i := range sets {
		if key := keyOf(&sets[i]); s.isInZone(key.Name) && !s.scope[key.Name] {
			problems = append(problems, notRead(key, i))
		}
	}
	return problems
}

func notRead(key normalize.Key, index int) *changeset.Problem {
	return &changeset.Problem{Rule: rule.NotOwned, Key: key, Index: index, Cause: "the name is not among those that were read"}
}

func (s *Snapshot) isInZone(name normalize.Name) bool {
	return name != normalize.Name{} && name.In(s.apex)
}

func (s *Snapshot) replaceSets(sets []types.ResourceRecordSet) { s.sets, s.index = sets, nil }

func (s *Snapshot) listing() *zone.Listing {
	if s.index == nil {
		s.index = zone.NewListing(zone.Details{Apex: s.apex, ID: s.z.id, Private: s.details.Private}, s.sets)
	}
	return s.index
}

// find returns the set with a key, or nil.
func (s *Snapshot) find(key normalize.Key) *types.ResourceRecordSet {
	return s.listing().Set(s.listing().Find(key))
}

// advance brings the snapshot up to date with steps that have been applied.
func (s *Snapshot) advance(steps []plan.Step) {
	replaced := make(map[zone.SetIndex]bool, len(steps))
	var sets []types.ResourceRecordSet
	for _, step := range steps {
		replaced[s.listing().Find(step.Key)] = true
		if after := step.Sets[zone.After]; after != nil {
			sets = append(sets, *after)
		}
	}
	for i, set := range s.sets {
		if !replaced[zone.SetIndex(i)] {
			sets = append(sets, set)
		}
	}
	s.replaceSets(sets)
}
