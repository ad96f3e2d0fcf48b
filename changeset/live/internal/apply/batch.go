package apply

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// This file sends one batch, and finds out what became of it.

// maxTries bounds how often a batch is sent while a record set keeps changing and changing
// back, as one that holds ACME tokens does.
const maxTries = 3

// errChanged holds back a batch whose UPSERT would overwrite an edit.
var errChanged = errors.New("a record set that was to be overwritten has changed")

// An outcome is what became of a batch.
type outcome struct {
	status Status
	// err is nil if the batch is applied.
	err error
	// sent says that this run committed the batch, or may have.
	sent bool
	// changeID is empty unless Route 53's reply accepted the batch.
	changeID string
	// seen has the batch's names as they were read after a failure, if they were.
	seen *read.Snapshot
	// foreign has the keys that were seen to hold someone else's record set.
	foreign []normalize.Key
	// retry says that the zone is again as the batch expects.
	retry bool
}

// A rejectedRequest is a request with Route 53's error.
type rejectedRequest struct {
	request types.ChangeBatch
	err     error
}

// send sends a batch until its outcome is final, and tells the gate.
func (r *Run) send(ctx, graceCtx context.Context, b *batch) outcome {
	steps := b.steps()
	request := b.plan.Batches()[0]
	rejected := r.lastRejected
	r.lastRejected = rejectedRequest{}
	if reflect.DeepEqual(request, rejected.request) {
		return outcome{status: NotApplied, err: rejected.err} // The details have made no difference.
	}

	hooks := r.hooks(ctx, graceCtx, b, steps)
	r.listed.useIn(request, steps)
	var result outcome
	for range maxTries {
		delivery := r.executor.api.Send(ctx, graceCtx, request, hooks)
		delivery.Err = r.withUpsertHint(request, delivery.Err)
		result = r.settle(graceCtx, b, steps, delivery)
		if !result.retry {
			break
		}
		listedIn(result.seen, steps).useIn(request, steps)
	}
	if result.status == Applied {
		r.executor.reader.NoteApplied(steps)
	}
	if r.job.Gate != nil {
		r.job.Gate.Settle(steps, result.status, result.err)
	}
	return result
}

// hooks returns what has to happen before each request. Pacing and throttling can take
// long, so all of it comes after them.
func (r *Run) hooks(ctx, graceCtx context.Context, b *batch, steps []plan.Step) service.Hooks {
	gate, announce := r.job.Gate, r.executor.options.BeforeBatch
	compare := func(ctx context.Context, ambiguous bool) error {
		justRead := r.justRead
		r.justRead = false
		if r.job.Reread == Never || r.job.Reread == LaterRequests && justRead {
			return nil
		}
		return r.compareUpserts(ctx, steps, ambiguous)
	}

	var hooks service.Hooks
	hooks.BeforeRetry = func(ambiguous bool) error { return held(compare(graceCtx, ambiguous)) }
	hooks.Before = func(ambiguous bool) error {
		err := compare(ctx, ambiguous)
		if err == nil && gate != nil {
			err = gate.Claim(steps)
		}
		if err == nil && announce != nil {
			err = announce(b.source, b.index)
			announce = nil
		}
		return held(err)
	}
	if gate != nil {
		hooks.Throttled = func(err error) { gate.Settle(steps, NotApplied, err) }
	}
	return hooks
}

// compareUpserts makes UPSERTs as nearly conditional as they can be: it reads their record
// sets again. After an attempt that may have been committed, they may be as that left them.
func (r *Run) compareUpserts(ctx context.Context, steps []plan.Step, ambiguous bool) error {
	upserts := slices.DeleteFunc(slices.Clone(steps), func(s plan.Step) bool { return !s.Upsert })
	if len(upserts) == 0 {
		return nil
	}
	seen, err := r.executor.reader.Read(ctx, read.NamesChanged(upserts))
	if err != nil {
		return fmt.Errorf("reading the record sets that are to be overwritten: %w", err)
	}
	for _, step := range upserts {
		set := seen.Find(step.Key)
		// A plan that was made without the apex NS or SOA expects nothing of them.
		unseen := step.Sets[zone.Before] == nil && seen.Listing().IsApexSet(step.Key)
		expected := unseen || step.Is(zone.Before, set) || ambiguous && step.Is(zone.After, set)
		if !expected {
			return errChanged
		}
	}
	return nil
}

// settle turns a delivery into an outcome. An error does not prove that nothing was
// applied, so it reads the batch's names if there is any doubt.
func (r *Run) settle(graceCtx context.Context, b *batch, steps []plan.Step, d service.Delivery) outcome {
	if d.Err == nil {
		return outcome{status: Applied, sent: true, changeID: d.ChangeID}
	}
	kind := kindOf(d.Err)
	conflict := kind == service.Conflict || errors.Is(d.Err, errChanged)
	resumable := r.origin == resumablePlan
	if !d.Ambiguous && !conflict && !resumable {
		return outcome{status: NotApplied, err: d.Err}
	}

	seen, err := r.executor.reader.Read(graceCtx, read.NamesChanged(steps))
	if err != nil {
		result := outcome{sent: d.Ambiguous, err: errors.Join(d.Err, fmt.Errorf("reading the zone afterwards: %w", err))}
		if d.Ambiguous || resumable && (conflict || !kind.IsRejection()) {
			result.status = Unknown
		}
		return result
	}

	comparison := b.plan.Compare(seen.Listing())
	if comparison.Applied[0] && (d.Ambiguous || r.origin != ownPlan) {
		return outcome{status: Applied, sent: d.Ambiguous, seen: seen}
	}
	changed, foreign := changedKeys(steps, comparison, seen)
	result := outcome{status: NotApplied, err: d.Err, seen: seen, foreign: foreign}
	// The batch may have been committed, and then edited by someone else.
	overwritten := len(changed) == len(steps) || slices.ContainsFunc(steps, func(s plan.Step) bool { return showsChange(s, seen) })
	if d.InFlight || d.Ambiguous && overwritten {
		result.status, result.sent = Unknown, true
	}
	switch {
	case len(changed) == 0:
		result.retry = conflict && result.status == NotApplied
	case d.Sent && !errors.Is(d.Err, errChanged):
		result.err = &StaleError{Keys: changed, Err: d.Err}
	default:
		result.err = &StaleError{Keys: changed}
	}
	return result
}

// changedKeys returns the keys of a batch that are not as it expects, and those of them
// whose record set is not the one that it writes either.
func changedKeys(steps []plan.Step, comparison plan.Comparison, seen *read.Snapshot) (changed, foreign []normalize.Key) {
	stale := make(map[normalize.Key]bool, len(comparison.Stale))
	for _, p := range comparison.Stale {
		stale[p.Key] = true
	}
	for _, step := range steps {
		if !stale[step.Key] && !comparison.Applied[0] {
			continue
		}
		changed = append(changed, step.Key)
		if set := seen.Find(step.Key); set != nil && !step.Is(zone.After, set) {
			foreign = append(foreign, step.Key)
		}
	}
	return changed, foreign
}

// showsChange reports whether a key is as its step leaves it, and not as the step finds it.
func showsChange(step plan.Step, seen *read.Snapshot) bool {
	set := seen.Find(step.Key)
	return step.Is(zone.After, set) && !step.Is(zone.Before, set)
}

// A listedForms has record sets as Route 53 lists them, which is how a DELETE must give them.
// An undo plan has the form that was sent, which may differ.
type listedForms map[normalize.Key]*types.ResourceRecordSet

// listedIn returns copies of the record sets that steps replace or remove, so that the snapshot
// need not be kept.
func listedIn(seen *read.Snapshot, steps []plan.Step) listedForms {
	listed := listedForms{}
	for _, step := range steps {
		if set := seen.Find(step.Key); set != nil {
			listed[step.Key] = rrset.Clone(set)
		}
	}
	return listed
}

// useIn gives a request's DELETEs the listed form of their record sets, where that is equivalent.
func (listed listedForms) useIn(request types.ChangeBatch, steps []plan.Step) {
	if len(listed) == 0 {
		return
	}
	equivalent := map[normalize.Key]bool{}
	for _, step := range steps {
		equivalent[step.Key] = listed[step.Key] != nil && step.Is(zone.Before, listed[step.Key])
	}
	for i, change := range request.Changes {
		key, _ := normalize.KeyOf(*change.ResourceRecordSet) // A plan's names are valid.
		if equivalent[key] && change.Action == types.ChangeActionDelete {
			request.Changes[i].ResourceRecordSet = rrset.Clone(listed[key])
		}
	}
}
