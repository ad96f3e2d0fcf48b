package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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
	a := z.applier(plan)
	a.resumable, a.resumed = true, true
	if err := a.checkZone(ctx); err != nil {
		return a.res, err
	}
	if _, err := a.run(ctx); err != nil {
		return a.res, err
	}
	return a.res, z.wait(ctx, a.res)
}

// An applier holds the state of one Apply.
type applier struct {
	*Zone
	res   *Result
	zone  changeset.Zone
	steps [][]changeset.Step // by batch
	seen  *sighting          // the last look at the zone, if nothing was sent since

	// A plan that was made within this call is not resumable: a batch of it that is
	// in place without having been sent is someone else's edit.
	resumable bool
	resumed   bool                  // an earlier call may have applied the next batches
	claim     func(batch int) error // if not nil, has the last word before a batch is sent
}

func (z *Zone) applier(plan *changeset.Plan) *applier {
	a := &applier{
		Zone: z, zone: plan.Zone(),
		res: &Result{Plan: plan, Batches: make([]Status, plan.Len())}, steps: make([][]changeset.Step, plan.Len()),
	}
	for _, s := range plan.Steps() {
		a.steps[s.Batch] = append(a.steps[s.Batch], s)
	}
	return a
}

// checkZone refuses a plan for another zone. The service would not: a parent zone
// accepts its child's records, and deletions look done wherever the sets are absent.
func (a *applier) checkZone(ctx context.Context) error {
	if a.zone.ID != "" && a.zone.ID != a.id {
		return fmt.Errorf("the plan is for the hosted zone %s, not %s", text.Short(a.zone.ID), text.Short(a.id))
	}
	if a.zone.ID != "" || len(a.steps) == 0 {
		return nil
	}
	s, err := a.read(ctx, nameSet{}, nil)
	if err != nil {
		a.res.Batches = slices.Repeat([]Status{Unknown}, len(a.steps))
		return err
	}
	if s.apex != nameFrom(&a.zone.Name) {
		return fmt.Errorf("the plan is for %s, but the hosted zone %s is %s", a.zone.Name, text.Short(a.id), s.apex)
	}
	a.zone.ID = a.id
	return nil
}

func (a *applier) run(ctx context.Context) (*Result, error) {
	calm, release := outliving(ctx, a.grace)
	defer release()
	for i, batch := range a.res.Plan.Batches() {
		if err := a.applyBatch(ctx, calm, i, batch); err != nil {
			if a.resumed {
				a.survey(calm, i+1)
			}
			if ctx.Err() != nil && !errors.Is(err, ctx.Err()) {
				err = errors.Join(ctx.Err(), err)
			}
			return a.res, fmt.Errorf("batch %d of %d: %w", i+1, len(a.steps), err)
		}
		if a.res.Batches[i] = Applied; a.progress != nil {
			a.progress(i+1, len(a.steps))
		}
	}
	return a.res, nil
}

// applyBatch returns nil if the batch is in place. Otherwise it sets its status.
func (a *applier) applyBatch(ctx, calm context.Context, i int, batch types.ChangeBatch) error {
	const tries = 3
	steps := a.steps[i]
	if a.resumable && a.seen != nil && a.seen.whole && a.seen.compare(steps).done() {
		return nil
	}
	for try := 1; ; try++ {
		d := a.deliver(ctx, calm, i, batch)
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
		if found.done() && (d.ambiguous || a.resumable) {
			a.res.ChangeID = ""
			return nil
		}
		// An edit by someone else may have covered the batch's traces.
		if d.inFlight || d.ambiguous && found.asBefore == 0 || (d.ambiguous || a.resumed) && found.asAfter > 0 {
			a.res.Batches[i] = Unknown
		}
		if len(found.differing) == 0 && (changed || refused(d.err)) {
			// A set may have been changed and changed back, as an ACME token's is.
			if try < tries && !d.inFlight && (a.seen.relist(batch) || changed || mismatched(d.err)) {
				continue
			}
			found.differing = a.seen.obstacles(calm, steps)
		}
		if len(found.differing) == 0 {
			return explained(d.err)
		}
		stale := &StaleError{Keys: found.differing}
		if d.sent && !changed {
			stale.Err = explained(d.err)
		}
		return stale
	}
}

// deliver waits its turn on ctx, but sends on calm: a request cut short has no known
// outcome. The wait can be long, so it comes before the checks.
func (a *applier) deliver(ctx, calm context.Context, i int, batch types.ChangeBatch) delivery {
	err := ctx.Err()
	if err == nil {
		err = a.limiter.Wait(ctx, weigh(batch))
	}
	if err == nil {
		err = a.guard(ctx, a.steps[i], false)
	}
	if err == nil && a.claim != nil {
		err = a.claim(i)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return delivery{err: err}
	}
	a.seen = nil
	return a.send(calm, batch, func(ambiguous bool) error { return a.guard(calm, a.steps[i], ambiguous) })
}

var errChanged = errors.New("a set to be overwritten has changed")

// guard does for UPSERTs, as nearly as it can, what a DELETE does for the rest. After
// an attempt that may have committed, the sets may also be as it left them.
func (a *applier) guard(ctx context.Context, steps []changeset.Step, ambiguous bool) error {
	unguarded := slices.DeleteFunc(slices.Clone(steps), func(s changeset.Step) bool { return !s.Unguarded || s.Before == nil })
	if len(unguarded) == 0 {
		return nil
	}
	// These names should exist, so no batch needs to list the whole zone.
	s := a.unread(a.zone, nil)
	if err := s.fetchEach(ctx, slices.Collect(maps.Keys(namesChanged(unguarded)))); err != nil {
		return fmt.Errorf("reading the sets to be overwritten: %w", err)
	}
	if found := sight(s).compare(unguarded); len(found.differing) == 0 || ambiguous && found.done() {
		return nil
	}
	return errChanged
}

func namesChanged(steps []changeset.Step) nameSet {
	names := nameSet{}
	for _, s := range steps {
		names[s.Key.Name] = true
	}
	return names
}

// look reads the names of steps afresh.
func (a *applier) look(ctx context.Context, steps []changeset.Step) error {
	a.seen = nil
	snapshot, err := a.read(ctx, namesChanged(steps), &a.zone)
	if err == nil {
		a.seen = sight(snapshot)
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
		return notInSync(err)
	}
	res.InSync = true
	return nil
}

// ErrNotInSync marks the error of a change that is applied, when [WaitInSync] fails.
var ErrNotInSync = errors.New("the change is applied, but waiting for INSYNC failed")

func notInSync(err error) error { return fmt.Errorf("%w: %w", ErrNotInSync, err) }
