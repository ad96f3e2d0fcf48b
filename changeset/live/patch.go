package live

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// Patch sends changes, which may be in any order and of any number. Use this when you would
// otherwise call ChangeResourceRecordSets. It keeps that request's conditions: a CREATE
// overwrites nothing, a DELETE removes only the values that it gives, and the changes at one
// name, or in one [changeset.Tie], are applied together or not at all.
//
//	Zone:     www A 192.0.2.1     old A 192.0.2.2     api A 192.0.2.3
//	Changes:  UPSERT www A 192.0.2.9     DELETE old A 192.0.2.2
//	Result:   www A 192.0.2.9     api A 192.0.2.3
//
// An UPSERT stays an UPSERT wherever Route 53 accepts one, so an IAM policy that limits the
// actions needs no change. Changes that are all applied already are no error.
// [changeset.Patch] has the details.
//
// If any change is invalid, nothing is sent and the error is [changeset.Problems]. Only under
// [changeset.SkipInvalid] does Patch leave out such names and go on, as [Zone.Sync] does.
// Several batches are not atomic, so after an error see what went through:
//
//	result, err := zone.Patch(ctx, changes)
//	if err != nil {
//		fmt.Print(result.Applied())
//	}
//
// It reads only the names that its checks need, but see [SkipAliasScan].
func (z *Zone) Patch(ctx context.Context, changes []types.Change, opts ...changeset.Option) (*Result, error) {
	return z.run(ctx, z.patchCall(changes, opts))
}

// PatchFrom is [Zone.Patch] that starts from a snapshot instead of reading. Use this when you
// have just called [Zone.Read] to work out the changes, as a controller does. It takes the
// snapshot to be current: an UPSERT of what the snapshot already has is not sent, and the undo
// of an UPSERT restores the snapshot's values.
//
// It reads the zone again if a plan turns out stale, if the snapshot is another handle's, or
// if this handle has written since the snapshot was read. It does not change the snapshot.
func (z *Zone) PatchFrom(ctx context.Context, s *Snapshot, changes []types.Change, opts ...changeset.Option) (*Result, error) {
	if s == nil || s.z == nil {
		return &Result{}, errors.New("the snapshot is missing: get one from Read or ReadNames")
	}
	if theirs, ours := s.z.reader.API().ID(), z.reader.API().ID(); theirs != ours {
		return &Result{}, fmt.Errorf("the snapshot is of the hosted zone %s, not %s", text.Short(theirs), text.Short(ours))
	}
	c := z.patchCall(changes, opts)
	readAgain := c.job.Read
	current := s.z == z && s.writes == z.executor.Writes()
	c.job.Reread = apply.Never
	c.job.Read = func(ctx context.Context) (*read.Snapshot, error) {
		if !current {
			return readAgain(ctx)
		}
		current = false
		return s.read.Clone(), nil
	}
	return z.run(ctx, c)
}

func (z *Zone) patchCall(changes []types.Change, opts []changeset.Option) call {
	const create, upsert, remove = types.ChangeActionCreate, types.ChangeActionUpsert, types.ChangeActionDelete
	written, deleted := setsOf(changes, remove), normalize.Keys(setsOf(changes, create, upsert))
	intent := read.Intent{
		Created: namesOf(setsOf(changes, upsert, remove)), Upserted: namesOf(setsOf(changes, create, remove)),
		ListsZone: z.mayListZone(deleted, namesOf(written)),
	}
	for _, key := range deleted {
		delete(intent.Created, key.Name)
	}
	return call{
		job:     apply.Job{Read: z.reading(namesOf(setsOf(changes)), intent), Reread: apply.LaterRequests, Given: changes},
		cfg:     z.config.settingsOfChanges(opts),
		written: written,
		plan: func(ctx context.Context, s *Snapshot, cfg option.Config, sending pipeline.Sending) (*changeset.Plan, error) {
			return s.patch(ctx, changes, cfg, sending)
		},
	}
}

func namesOf(sets []types.ResourceRecordSet) read.Names { return read.NamesOf(normalize.Keys(sets)) }

// Change writes the record sets in put, and deletes those at the keys in remove. Use this when
// you do not know what is there now, and so cannot write the DELETEs that [Zone.Patch] needs.
//
//	Zone:    www A 192.0.2.1     old A 192.0.2.2     api A 192.0.2.3
//	Put:     www A 192.0.2.9
//	Remove:  old A
//	Result:  www A 192.0.2.9     api A 192.0.2.3
//
// A key in both is put, and a key with no record set is no error. The index of a problem
// counts in put. Change plans again and skips names as [Zone.Sync] does.
func (z *Zone) Change(ctx context.Context, put []types.ResourceRecordSet, remove []normalize.Key, opts ...changeset.Option) (*Result, error) {
	intent := read.Intent{Upserted: namesOf(put)}
	intent.ListsZone = z.mayListZone(remove, intent.Upserted)
	return z.run(ctx, call{
		job:     apply.Job{Read: z.reading(read.NamesOf(normalize.Keys(put), remove), intent)},
		cfg:     z.config.settingsOfKeys(opts),
		written: put,
		plan: func(ctx context.Context, s *Snapshot, cfg option.Config, sending pipeline.Sending) (*changeset.Plan, error) {
			return s.replace(ctx, put, remove, cfg, sending)
		},
	})
}

// replace plans to write put, and to delete the keys in remove that put does not have.
func (s *Snapshot) replace(ctx context.Context, put []types.ResourceRecordSet, remove []normalize.Key, cfg option.Config, sending pipeline.Sending) (*changeset.Plan, error) {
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
	p, err := s.patch(ctx, changes, cfg, sending)
	problems, _ := errors.AsType[changeset.Problems](err)
	for _, found := range problems {
		found.Index, found.InChanges = indexWithin(found.Index, len(put)), false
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
// key, so that the planner can still reject a name that the zone cannot have.
func (s *Snapshot) deletion(key normalize.Key) types.Change {
	set := s.read.Find(key)
	if set == nil {
		set = &types.ResourceRecordSet{Name: new(key.Name.String()), Type: key.Type, SetIdentifier: &key.SetID}
	}
	return types.Change{Action: types.ChangeActionDelete, ResourceRecordSet: set}
}
