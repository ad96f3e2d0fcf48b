package live

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/normalize"
)

// Patch makes the changes that a tool was going to send, as [changeset.Patch] defines
// them: checked, ordered and split into batches. It reads only their names, but see
// [SkipAliasScan]. It plans again and skips as [Zone.Sync] does.
func (z *Zone) Patch(ctx context.Context, changes []types.Change, opts ...changeset.Option) (*Result, error) {
	return z.converge(ctx, job{
		names: namesOf(normalize.Keys(setsOf(changes))), written: writesOf(changes), cfg: z.settingsOfChanges(opts), attempts: defaultAttempts,
		plan: func(s *Snapshot, cfg option.Config) (*changeset.Plan, error) {
			return s.patch(ctx, changes, cfg)
		},
	})
}

// Change is [Zone.Patch] for callers that do not know what is there. It writes the sets in
// put, replacing any that exist, and deletes the keys in remove that exist. A key in both
// is put. The index of a problem counts in put.
func (z *Zone) Change(ctx context.Context, put []types.ResourceRecordSet, remove []normalize.Key, opts ...changeset.Option) (*Result, error) {
	return z.converge(ctx, job{
		names: namesOf(normalize.Keys(put), remove), written: put, cfg: z.settingsOfKeys(opts), attempts: defaultAttempts,
		plan: func(s *Snapshot, cfg option.Config) (*changeset.Plan, error) {
			return s.replace(ctx, put, remove, cfg)
		},
	})
}

// replace plans to write put, and to delete those of the keys that it does not have.
func (s *Snapshot) replace(ctx context.Context, put []types.ResourceRecordSet, remove []normalize.Key, cfg option.Config) (*changeset.Plan, error) {
	changes := make([]types.Change, len(put), len(put)+len(remove))
	written := make(map[normalize.Key]bool, len(put))
	for i := range put {
		changes[i] = types.Change{Action: types.ChangeActionUpsert, ResourceRecordSet: &put[i]}
		written[keyOf(&put[i])] = true
	}
	for _, key := range remove {
		key.Type = normalize.Type(key.Type)
		if !written[key] {
			changes = append(changes, s.deletion(key))
		}
	}

	cfg.Conditional = true
	p, err := s.patch(ctx, changes, cfg)
	for _, refusal := range problemsOf(err) {
		refusal.Index, refusal.InChanges = indexWithin(refusal.Index, len(put)), false
	}
	if err != nil {
		return nil, err
	}
	skipped := slices.Clone(inner(p).Skipped())
	for i := range skipped {
		skipped[i].Index, skipped[i].InChanges = indexWithin(skipped[i].Index, len(put)), false
	}
	return (*changeset.Plan)(inner(p).WithSkipped(skipped)), nil
}

func indexWithin(index, length int) int {
	if index >= length {
		return problem.NoIndex
	}
	return index
}

// deletion returns the DELETE of whatever is at a key. With nothing there it has only the
// key, so that the planner can still refuse a name that the zone cannot have.
func (s *Snapshot) deletion(key normalize.Key) types.Change {
	set := s.find(key)
	if set == nil {
		set = &types.ResourceRecordSet{Name: new(key.Name.String()), Type: key.Type, SetIdentifier: &key.SetID}
	}
	return types.Change{Action: types.ChangeActionDelete, ResourceRecordSet: set}
}
