package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// ErrNotInSync marks the error of a change that is applied, but was not seen to be INSYNC.
var ErrNotInSync = errors.New("the change is applied, but waiting for INSYNC failed")

// NotInSync marks an error with [ErrNotInSync].
func NotInSync(err error) error { return fmt.Errorf("%w: %w", ErrNotInSync, err) }

// Wait is [Run.WaitFor] with the timeout of the options, if they have one.
func (r *Run) Wait(ctx context.Context) error {
	if r.executor.options.WaitInSync <= 0 {
		return nil
	}
	return r.WaitFor(ctx, r.executor.options.WaitInSync)
}

// WaitFor waits until all that the run has sent has reached Route 53's name servers. A
// zone's changes propagate in order, so it waits only for the last.
func (r *Run) WaitFor(ctx context.Context, timeout time.Duration) error {
	if err := r.awaitSync(ctx, timeout); err != nil {
		return NotInSync(err)
	}
	return nil
}

// AwaitApplied makes the run's waits cover the batches that it has found applied. An earlier
// call may have sent them a moment ago.
func (r *Run) AwaitApplied() { r.awaitsApplied = true }

func (r *Run) awaits(b *batch) bool { return b.sent || r.awaitsApplied && b.status == Applied }

// awaitUnknown follows a stale batch that may have been committed. A caller that plans again
// may find nothing left to send, and so nothing to wait for. It is therefore told that the
// plan is stale only after the wait that the options ask for.
func (r *Run) awaitUnknown(ctx context.Context, stale error) error {
	timeout := r.executor.options.WaitInSync
	if timeout <= 0 {
		return stale
	}
	if err := r.awaitSync(ctx, timeout); err != nil {
		return fmt.Errorf("%s; the batch may have been applied before that, and waiting for INSYNC failed: %w", stale.Error(), err)
	}
	return stale
}

func (r *Run) awaitSync(ctx context.Context, timeout time.Duration) error {
	if r.inSync || !slices.ContainsFunc(r.batches, r.awaits) {
		return nil
	}
	if r.changeID == "" {
		id, err := r.newChangeID(ctx)
		if err != nil {
			return fmt.Errorf("the reply with the change's ID was lost, and a request for a new ID failed: %w", err)
		}
		r.changeID = id
	}
	if err := r.executor.api.WaitInSync(ctx, r.changeID, timeout); err != nil {
		return err
	}
	r.inSync = true
	return nil
}

// newChangeID gets an ID to wait for in place of a lost one, by a change that changes
// nothing: it replaces a record set with itself.
func (r *Run) newChangeID(ctx context.Context) (string, error) {
	written := r.smallestWrite()
	var err error
	for range maxTries {
		var request types.ChangeBatch
		request, err = r.selfReplacement(ctx, written)
		if err != nil {
			return "", err
		}
		delivery := r.executor.api.Send(ctx, ctx, request, service.Hooks{})
		err = delivery.Err
		if err == nil {
			return delivery.ChangeID, nil
		}
		if !delivery.Ambiguous && service.KindOf(err) != service.Conflict {
			break
		}
	}
	return "", err
}

// smallestWrite returns the step with the smallest record set in the batches that the run
// waits for, or nil.
func (r *Run) smallestWrite() *plan.Step {
	var smallest *plan.Step
	chars := func(s *plan.Step) int { return zone.SizeOf(s.Sets[zone.After]).Chars }
	for _, b := range r.batches {
		if !r.awaits(b) {
			continue
		}
		for step := range b.plan.Steps {
			if step.Sets[zone.After] != nil && (smallest == nil || chars(&step) < chars(smallest)) {
				smallest = &step
			}
		}
	}
	return smallest
}

// selfReplacement returns the request that replaces a written record set, as it is now, with
// itself. It has the actions of the write, which may be all that the caller is permitted, and
// so is conditional unless that was a plain UPSERT. If there is no such record set, as after
// a removal, it replaces the SOA, conditionally.
func (r *Run) selfReplacement(ctx context.Context, written *plan.Step) (types.ChangeBatch, error) {
	const create, upsert, remove = types.ChangeActionCreate, types.ChangeActionUpsert, types.ChangeActionDelete
	s, err := r.executor.reader.Read(ctx, read.Names{})
	if err != nil {
		return types.ChangeBatch{}, err
	}
	if written != nil {
		if err := s.Fetch(ctx, read.Names{written.Key.Name: true}); err != nil {
			return types.ChangeBatch{}, err
		}
		switch set := s.Find(written.Key); {
		case set == nil:
		case written.Upsert:
			return requestOf(set, upsert), nil
		case r.wasGiven(keyAction{written.Key, upsert}):
			return requestOf(set, remove, upsert), nil
		default:
			return requestOf(set, remove, create), nil
		}
	}

	if err := s.Fetch(ctx, read.Names{s.Apex(): true}); err != nil {
		return types.ChangeBatch{}, err
	}
	soa := s.Find(normalize.Key{Name: s.Apex(), Type: types.RRTypeSoa})
	if soa == nil {
		return types.ChangeBatch{}, errors.New("the zone lists no SOA record")
	}
	return requestOf(soa, remove, upsert), nil
}

func requestOf(set *types.ResourceRecordSet, actions ...types.ChangeAction) types.ChangeBatch {
	request := types.ChangeBatch{Comment: new("No change: this gets a change ID in place of a lost one")}
	for _, action := range actions {
		request.Changes = append(request.Changes, types.Change{Action: action, ResourceRecordSet: rrset.Clone(set)})
	}
	return request
}
