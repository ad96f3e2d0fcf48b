package live

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

// Refresh returns what a resource that held the given sets holds now, in the same
// order. Give it the options that the resource plans with.
//
// A set for which a plan would change nothing is returned as it was given, so
// neither its spelling, an inferred alias zone, a kept "dualstack." nor a default
// TTL shows as drift. Any other is returned as it is listed: to import a set, give
// only its name, type and identifier. A set that is gone is left out, as are all if
// the zone is gone.
func (z *Zone) Refresh(ctx context.Context, held []types.ResourceRecordSet, opts ...changeset.Option) ([]types.ResourceRecordSet, error) {
	snapshot, err := z.read(ctx, namesOf(normalize.Keys(held)), nil)
	if _, gone := errors.AsType[*types.NoSuchHostedZone](err); gone {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	listed := snapshot.byKey()
	var now []types.ResourceRecordSet
	for _, set := range held {
		key, err := normalize.KeyOf(set)
		if err != nil {
			return nil, err
		}
		if listed[key] == nil {
			continue
		}
		// Each set is planned alone, so that one which could not be restored says
		// nothing about the others.
		plan, err := changeset.Diff(snapshot.zone, []types.ResourceRecordSet{*listed[key]}, []types.ResourceRecordSet{set}, snapshot.options(opts)...)
		if p, ok := errors.AsType[*changeset.Problem](err); ok && p.Key == (normalize.Key{}) {
			return nil, p // the options are at fault, and not the set
		}
		if err != nil || plan.Len() > 0 || len(plan.Skipped()) > 0 {
			set = *listed[key]
		}
		now = append(now, set)
	}
	return now, nil
}

// Preview is [Zone.Sync] for drafts: it reads the scope, and changes nothing. For a
// zone that does not exist yet, use [changeset.NewPreview].
func (z *Zone) Preview(ctx context.Context, scope Scope, drafts []changeset.Draft, opts ...changeset.Option) (*changeset.Preview, error) {
	names, err := scope.names(knownSets(drafts))
	if err != nil {
		return nil, err
	}
	snapshot, err := z.read(ctx, names, nil)
	if err != nil {
		return nil, err
	}
	return snapshot.Preview(ctx, drafts, append(slices.Clip(opts), scope.option)...)
}

// Held returns what a resource holds after a [Zone.Sync] from before to desired,
// however far that got: the sets of desired that are in place, then those of before
// that are still to be changed or removed. Each is returned as it was given.
//
// A set that a batch of [Unknown] status creates or removes counts as held, so that
// it is not orphaned. The next [Zone.Refresh] settles it.
func (r *Result) Held(before, desired []types.ResourceRecordSet) []types.ResourceRecordSet {
	if r == nil || r.Plan == nil {
		return slices.Clone(before)
	}
	// A key has several steps if the call planned several times.
	reached, pending, absent := map[normalize.Key]bool{}, map[normalize.Key]bool{}, map[normalize.Key]bool{}
	for _, step := range r.Plan.Steps() {
		status := Unknown
		if step.Batch < len(r.Batches) {
			status = r.Batches[step.Batch]
		}
		if status == Applied || status == Unknown && step.Before == nil {
			reached[step.Key] = true
		} else {
			pending[step.Key], absent[step.Key] = true, step.Before == nil
		}
	}
	skipped := nameSet{}
	for _, p := range r.Plan.Skipped() {
		skipped[p.Key.Name] = true
	}
	asDesired := func(k normalize.Key) bool { return reached[k] || !pending[k] && !skipped[k.Name] }

	var held []types.ResourceRecordSet
	for _, set := range desired {
		if key, err := normalize.KeyOf(set); err == nil && asDesired(key) {
			held = append(held, set)
		}
	}
	for _, set := range before {
		if key, err := normalize.KeyOf(set); err == nil && !asDesired(key) && !absent[key] {
			held = append(held, set)
		}
	}
	return held
}
