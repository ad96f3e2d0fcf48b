package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/text"
)

// Apply sends a plan's batches in order, and stops at the first that fails.
//
// After a failure it looks at the zone, since an error does not prove that nothing
// was applied. A batch that is found in place counts as applied, so a lost reply is
// no failure and applying the same plan again resumes it. A zone that has been
// edited since planning gives a [*StaleError]. Before an unguarded step, Apply
// reads that set again and compares.
//
// Cancelling ctx stops Apply between batches; see [Grace].
func (z *Zone) Apply(ctx context.Context, plan *changeset.Plan) (*Result, error) {
	res, err := z.apply(ctx, plan, true)
	if err != nil {
		return res, err
	}
	return res, z.wait(ctx, res)
}

// An applier holds the state of one Apply.
type applier struct {
	*Zone
	res     *Result
	zone    changeset.Zone
	steps   [][]changeset.Step // by batch
	resumed bool               // an earlier call may have applied the next batches
	seen    *sighting          // the last look at the zone, if nothing was sent since
}

func (z *Zone) apply(ctx context.Context, plan *changeset.Plan, resumed bool) (*Result, error) {
	a := applier{
		Zone: z, zone: plan.Zone(), resumed: resumed,
		res: &Result{Plan: plan, Batches: make([]Status, plan.Len())}, steps: make([][]changeset.Step, plan.Len()),
	}
	if a.zone.ID != "" && a.zone.ID != z.id {
		return a.res, fmt.Errorf("the plan is for the hosted zone %s, not %s", text.Short(a.zone.ID), text.Short(z.id))
	}
	a.zone.ID = z.id
	for _, s := range plan.Steps() {
		a.steps[s.Batch] = append(a.steps[s.Batch], s)
	}
	calm, release := outliving(ctx, z.grace)
	defer release()
	for i, batch := range plan.Batches() {
		if err := a.applyBatch(ctx, calm, i, batch); err != nil {
			if a.resumed {
				a.survey(calm, i+1)
			}
			if ctx.Err() != nil && !errors.Is(err, ctx.Err()) {
				err = errors.Join(ctx.Err(), err)
			}
			return a.res, fmt.Errorf("batch %d of %d: %w", i+1, plan.Len(), err)
		}
		if a.res.Batches[i] = Applied; z.progress != nil {
			z.progress(i+1, plan.Len())
		}
	}
	return a.res, nil
}

var errChanged = errors.New("a set to be overwritten has changed")

// applyBatch returns nil if the batch is in place. Otherwise it sets its status.
func (a *applier) applyBatch(ctx, calm context.Context, i int, batch types.ChangeBatch) error {
	steps := a.steps[i]
	if a.seen != nil && a.seen.whole && a.seen.compare(steps).done() {
		return nil
	}
	for retried := false; ; retried = true {
		var d delivery
		if d.err = a.guard(ctx, steps); d.err == nil {
			d, a.seen = a.send(ctx, calm, batch), nil
		}
		if d.err == nil {
			a.res.ChangeID, a.resumed = d.changeID, false
			return nil
		}
		changed := errors.Is(d.err, errChanged)
		if !d.ambiguous && !a.resumed && !changed && !refused(d.err) {
			return d.err
		}
		if err := a.look(calm, steps); err != nil {
			if d.ambiguous || a.resumed {
				a.res.Batches[i] = Unknown
			}
			return errors.Join(explained(d.err), fmt.Errorf("reading the zone afterwards: %w", err))
		}
		found := a.seen.compare(steps)
		if found.done() {
			a.res.ChangeID = ""
			return nil
		}
		// An edit by someone else may have covered the batch's traces.
		if d.inFlight || (d.ambiguous || a.resumed && found.asAfter > 0) && (found.asBefore == 0 || found.asAfter > 0) {
			a.res.Batches[i] = Unknown
		}
		if len(found.differing) == 0 && refused(d.err) {
			if !retried && a.seen.relist(batch) {
				continue
			}
			found.differing = a.seen.obstacles(calm, steps)
		}
		if len(found.differing) == 0 {
			return explained(d.err)
		}
		stale := &StaleError{Keys: found.differing}
		if d.sent {
			stale.Err = explained(d.err)
		}
		return stale
	}
}

// guard does for UPSERTs, as nearly as it can, what a DELETE does for the rest.
func (a *applier) guard(ctx context.Context, steps []changeset.Step) error {
	unguarded := slices.DeleteFunc(slices.Clone(steps), func(s changeset.Step) bool { return !s.Unguarded || s.Before == nil })
	if len(unguarded) == 0 {
		return nil
	}
	if err := a.look(ctx, unguarded); err != nil {
		return err
	}
	if len(a.seen.compare(unguarded).differing) > 0 {
		return errChanged
	}
	return nil
}

// look reads the names of steps afresh.
func (a *applier) look(ctx context.Context, steps []changeset.Step) error {
	names := nameSet{}
	for _, s := range steps {
		names[s.Key.Name] = true
	}
	a.seen = nil
	snapshot, err := a.read(ctx, names, &a.zone)
	if err == nil {
		a.seen = &sighting{snapshot, snapshot.byKey()}
	}
	return err
}

// survey finds which of the batches from first on an earlier call applied.
func (a *applier) survey(ctx context.Context, first int) {
	if first == len(a.steps) {
		return
	}
	var err error
	if a.seen == nil || !a.seen.whole {
		err = a.look(ctx, slices.Concat(a.steps[first:]...))
	}
	for i := first; i < len(a.steps); i++ {
		if err != nil {
			a.res.Batches[i] = Unknown
		} else if found := a.seen.compare(a.steps[i]); found.done() {
			a.res.Batches[i] = Applied
		} else if found.asAfter > 0 {
			a.res.Batches[i] = Unknown
		}
	}
}

// wait waits for the result's last change, if that was asked for.
func (z *Zone) wait(ctx context.Context, res *Result) error {
	if z.waitInSync <= 0 || res.ChangeID == "" {
		return nil
	}
	waiter := route53.NewResourceRecordSetsChangedWaiter(z.client, func(o *route53.ResourceRecordSetsChangedWaiterOptions) {
		o.MinDelay, o.MaxDelay = min(500*time.Millisecond, z.waitInSync/10+1), 5*time.Second
	})
	if err := waiter.Wait(ctx, &route53.GetChangeInput{Id: new(res.ChangeID)}, z.waitInSync); err != nil {
		return fmt.Errorf("every batch is applied, but waiting for INSYNC failed: %w", err)
	}
	res.InSync = true
	return nil
}
