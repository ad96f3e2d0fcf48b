package live

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Snapshot is a zone, or some names in it, as they were read. Its methods only plan: to
// send a plan, give it to [Zone.Apply].
//
// Its scope is the names that were asked for, and its plans change no others. They read
// whatever else their checks need, so they have the problems, warnings and order of a plan
// on the whole zone. A Snapshot is not safe for concurrent use.
type Snapshot struct {
	z     *Zone
	read  *read.Snapshot
	scope read.Names // It is nil for the whole zone.
	// writes is the executor's count from before the read.
	writes uint64
}

// Read lists the whole zone, several pages at a time. Use this when you want its record sets,
// or a plan to review before it is sent.
func (z *Zone) Read(ctx context.Context) (*Snapshot, error) { return z.snapshot(ctx, nil, forReview) }

// ReadNames is [Zone.Read] for the record sets at some names. Use this when you will change
// only those: it takes at most one request for each, or lists the zone if that takes fewer.
func (z *Zone) ReadNames(ctx context.Context, names ...string) (*Snapshot, error) {
	scope, err := read.ParseNames(names)
	if err != nil {
		return nil, err
	}
	return z.snapshot(ctx, scope, forReview)
}

var forReview = read.Mode{ForReview: true}

func (z *Zone) snapshot(ctx context.Context, scope read.Names, mode read.Mode) (*Snapshot, error) {
	if z.config.err != nil {
		return nil, z.config.err
	}
	writes := z.executor.Writes()
	s, err := z.reader.ReadAs(ctx, scope, mode)
	if err != nil {
		return nil, err
	}
	return &Snapshot{z: z, read: s, scope: scope, writes: writes}, nil
}

// Zone returns what is known of the zone: its name, ID, protections and guardrails. A handle
// that was told its zone reads the protections only once a plan has changes.
func (s *Snapshot) Zone() changeset.Zone { return s.read.Zone() }

// Sets returns copies of the record sets in the snapshot's scope, as they are listed.
func (s *Snapshot) Sets() []types.ResourceRecordSet {
	if s.scope == nil {
		return rrset.CloneAll(s.read.Sets())
	}
	return s.copiesAt(s.scope)
}

func (s *Snapshot) copiesAt(names read.Names) []types.ResourceRecordSet {
	var sets []types.ResourceRecordSet
	for _, set := range s.read.Sets() {
		if names[keyOf(&set).Name] {
			sets = append(sets, set)
		}
	}
	return rrset.CloneAll(sets)
}

// Plan returns the plan that makes the snapshot's scope equal to desired, and sends nothing.
// Use this when someone should review what [Zone.Sync] would do. As in [changeset.Diff], a
// record set that desired lacks is deleted, unless the options say that it is not yours.
func (s *Snapshot) Plan(ctx context.Context, desired []types.ResourceRecordSet, opts ...changeset.Option) (*changeset.Plan, error) {
	return s.diff(ctx, desired, s.z.config.settings(opts), pipeline.Sending{})
}

// Patch returns the plan of changes in the snapshot's scope, and sends nothing. Use this when
// someone should review what [Zone.Patch] would do. To send at once, use [Zone.PatchFrom].
func (s *Snapshot) Patch(ctx context.Context, changes []types.Change, opts ...changeset.Option) (*changeset.Plan, error) {
	return s.patch(ctx, changes, s.z.config.settingsOfChanges(opts), pipeline.Sending{})
}

func (s *Snapshot) diff(ctx context.Context, desired []types.ResourceRecordSet, cfg option.Config, sending pipeline.Sending) (*changeset.Plan, error) {
	if outside := s.outOfScope(desired); outside != nil {
		return nil, outside
	}
	cfg.Within = s.scope
	locate(sending.Rejected, desired, false)
	return s.plan(ctx, func(listing *zone.Listing) (*plan.Plan, problem.List) {
		return pipeline.Diff(listing, desired, &cfg, sending)
	})
}

func (s *Snapshot) patch(ctx context.Context, changes []types.Change, cfg option.Config, sending pipeline.Sending) (*changeset.Plan, error) {
	sets := setsOf(changes)
	if outside := s.outOfScope(sets); outside != nil {
		for _, p := range outside {
			p.InChanges = true
		}
		return nil, outside
	}
	locate(sending.Rejected, sets, true)
	return s.plan(ctx, func(listing *zone.Listing) (*plan.Plan, problem.List) {
		return pipeline.Patch(listing, changes, &cfg, sending)
	})
}

// locate gives each of Route 53's rejections the index of the last input at its key, if any.
func locate(rejected problem.List, input []types.ResourceRecordSet, inChanges bool) {
	if len(rejected) == 0 {
		return
	}
	indexes := make(map[normalize.Key]int, len(input))
	for i := range input {
		indexes[keyOf(&input[i])] = i
	}
	for i, p := range rejected {
		if index, found := indexes[p.Key]; found {
			rejected[i].Index, rejected[i].InChanges = index, inChanges
		}
	}
}

// plan runs the planner until the snapshot has all that it asks about.
func (s *Snapshot) plan(ctx context.Context, planner func(*zone.Listing) (*plan.Plan, problem.List)) (*changeset.Plan, error) {
	var planned *plan.Plan
	var problems problem.List
	err := s.read.Plan(ctx, s.z.config.sending.Aliases, func(listing *zone.Listing) (*plan.Plan, problem.List) {
		planned, problems = planner(listing)
		return planned, problems
	})
	if err != nil {
		return nil, err
	}
	if planned == nil {
		return nil, apply.Publish(problems)
	}
	return (*changeset.Plan)(planned), nil
}

// outOfScope returns a problem for each record set in the zone whose name was not asked for.
// No allowance lifts it.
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
	return name != normalize.Name{} && name.In(s.read.Apex())
}

// keyOf returns a key with no name if the record set's is invalid, which the planner reports.
func keyOf(set *types.ResourceRecordSet) normalize.Key {
	key, _ := normalize.KeyOf(*set)
	return key
}

// setsOf returns the record sets of changes, but for those with one of the given actions.
func setsOf(changes []types.Change, but ...types.ChangeAction) []types.ResourceRecordSet {
	sets := make([]types.ResourceRecordSet, 0, len(changes))
	for _, c := range changes {
		if !slices.Contains(but, c.Action) {
			sets = append(sets, rrset.Get(c.ResourceRecordSet))
		}
	}
	return sets
}
