package live

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A sighting is a look at the zone to learn what became of a batch.
type sighting struct {
	*Snapshot
	listed map[normalize.Key]*types.ResourceRecordSet
}

func sight(s *Snapshot) *sighting { return &sighting{s, s.byKey()} }

// A comparison counts a batch's keys by the side of the plan that they match. A
// key that is the same on both sides counts for neither.
type comparison struct {
	asBefore, asAfter int
	differing         []normalize.Key // not as before
	unfinished        bool            // some key is not as after
}

func (c comparison) done() bool { return !c.unfinished }

func same(a, b *types.ResourceRecordSet) bool {
	return a == b || a != nil && b != nil && normalize.EqualData(a, b)
}

func (s *sighting) compare(steps []changeset.Step) (c comparison) {
	for _, step := range steps {
		set := s.listed[step.Key]
		asBefore, asAfter := same(set, step.Before), same(set, step.After)
		switch {
		case asBefore && !asAfter:
			c.asBefore++
		case asAfter && !asBefore:
			c.asAfter++
		}
		// An UPSERT of a set that the listing lacked expects nothing of it.
		if !asBefore && (step.Before != nil || !step.Unguarded) {
			c.differing = append(c.differing, step.Key)
		}
		c.unfinished = c.unfinished || !asAfter
	}
	return c
}

// relist respells the batch's DELETEs as the sets are listed now, and reports
// whether any changed. An undo plan has them as they were sent, which may differ.
func (s *sighting) relist(batch types.ChangeBatch) (respelled bool) {
	for i, c := range batch.Changes {
		key, _ := normalize.KeyOf(*c.ResourceRecordSet) // a plan's names are valid
		if listed := s.listed[key]; c.Action == types.ChangeActionDelete && rrset.CompareText(listed, c.ResourceRecordSet) != 0 {
			batch.Changes[i].ResourceRecordSet, respelled = rrset.Clone(listed), true
		}
	}
	return respelled
}

// obstacles returns the other sets that have come into a batch's way, or have gone
// from under its aliases, by planning the batch again.
func (s *sighting) obstacles(ctx context.Context, steps []changeset.Step) (keys []normalize.Key) {
	var own []normalize.Key
	var desired []types.ResourceRecordSet
	for _, step := range steps {
		if own = append(own, step.Key); step.After != nil {
			desired = append(desired, *step.After)
		}
	}
	if s.fetchTargets(ctx, desired) != nil {
		return nil // the service's refusal will have to do
	}
	_, err := changeset.Diff(s.zone, s.sets, desired, changeset.Own(own...), changeset.Allow(changeset.DanglingAlias))
	problems, _ := errors.AsType[changeset.Problems](err)
	for _, p := range problems {
		if p.Blocked {
			keys = append(keys, p.Related...)
		}
	}
	slices.SortFunc(keys, normalize.Key.Compare)
	return slices.Compact(keys)
}
