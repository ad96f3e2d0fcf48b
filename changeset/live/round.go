package live

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

// attempt sends as many of the edits as can go together. It fails or parks the rest,
// or leaves them for the next round. zone is as for [Zone.read].
func (q *queue) attempt(ctx context.Context, edits []*edit, zone *changeset.Zone) {
	var keys [][]normalize.Key
	for _, e := range edits {
		keys = append(keys, e.before, e.afterKeys)
	}
	snapshot, err := q.zone.read(ctx, namesOf(keys...), zone)
	if err != nil {
		q.finish(err, edits...)
		return
	}
	yielded := map[*edit]*edit{} // as in verdict.clashes
	for ctx.Err() == nil {       // otherwise the edits are cancelled, or about to be closed
		j := join(q.waiting(edits, yielded))
		if len(j.edits) == 0 {
			return
		}
		plan, err := j.plan(ctx, snapshot)
		if problems, _ := errors.AsType[changeset.Problems](err); len(problems) > 0 {
			q.enforce(j.blame(ctx, snapshot, problems), yielded)
		} else if err != nil {
			q.finish(err, j.edits...)
		} else {
			q.commit(ctx, j, plan, &snapshot.zone)
			return
		}
	}
}

func (q *queue) waiting(edits []*edit, yielded map[*edit]*edit) []*edit {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(edits), func(e *edit) bool {
		_, out := yielded[e]
		return out || e.finished || e.sending || e.parked
	})
}

// enforce acts on one kind of trouble only: once those edits are gone, the ones that
// they were in the way of may be fine.
func (q *queue) enforce(v verdict, yielded map[*edit]*edit) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case len(v.invalid) > 0:
		for e, problems := range v.invalid {
			e.finish(problems)
		}
	case len(v.blocked) > 0:
		// An edit that won a clash and cannot go anyway must not keep the others out.
		winners := map[*edit]changeset.Problems{}
		for _, e := range yielded {
			if problems := v.blocked[e]; problems != nil {
				winners[e] = problems
			}
		}
		if len(winners) > 0 {
			v.blocked = winners
		}
		for e, problems := range v.blocked {
			if e.parked, e.blocked = true, problems; e.deadline.IsZero() {
				e.deadline = time.Now().Add(q.patience)
			}
		}
	default:
		maps.Copy(yielded, v.clashes)
		return
	}
	clear(yielded)
}

var errWithdrawn = errors.New("an edit was cancelled after it was planned")

// claim marks the edits as being sent, unless one has been cancelled meanwhile.
func (q *queue) claim(edits []*edit) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if slices.ContainsFunc(edits, func(e *edit) bool { return e.cancelled != nil }) {
		return errWithdrawn
	}
	for _, e := range edits {
		e.sending = true
	}
	return nil
}

// commit applies the plan, and gives each edit the outcome of its own batch.
func (q *queue) commit(ctx context.Context, j *joint, plan *changeset.Plan, zone *changeset.Zone) {
	byBatch, applied := j.batches(plan)
	if q.claim(applied) != nil {
		return
	}
	a := q.zone.applier(plan)
	a.claim = func(batch int) error { return q.claim(byBatch[batch]) }
	res, err := a.run(ctx)
	var unsent []*edit
	for batch, edits := range byBatch {
		switch res.Batches[batch] {
		case Applied:
			applied = append(applied, edits...)
		case Unknown:
			q.finish(uncertain(err), edits...)
		case NotApplied:
			unsent = append(unsent, edits...)
		}
	}
	q.succeed(j, res, applied)
	if len(unsent) > 0 {
		q.recover(ctx, unsent, err, zone)
	}
}

func (q *queue) succeed(j *joint, res *Result, edits []*edit) {
	warnings := map[*edit]changeset.Problems{}
	for _, w := range res.Plan.Warnings() {
		for _, e := range j.touching(w.Key) {
			warnings[e] = append(warnings[e], new(*w))
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	waits := q.waitInSync > 0 && res.ChangeID != ""
	for _, e := range edits {
		if e.applied, e.warnings = true, warnings[e]; !waits {
			e.finish(nil)
		} else if e.cancelled != nil {
			e.finish(notInSync(e.cancelled))
		}
	}
	if waits { // the next round need not wait for the name servers
		q.workers.Go(func() { q.awaitInSync(res, edits) })
	}
}

// awaitInSync gives up once all the edits have been cancelled.
func (q *queue) awaitInSync(res *Result, edits []*edit) {
	ctx, cancel := context.WithCancel(q.ctx)
	defer cancel()
	q.workers.Go(func() {
		for _, e := range edits {
			<-e.done
		}
		cancel()
	})
	q.finish(q.zone.wait(ctx, res), edits...)
}

// recover deals with the edits whose batches failed with nothing changed, or were not reached.
func (q *queue) recover(ctx context.Context, edits []*edit, err error, zone *changeset.Zone) {
	stale, isStale := errors.AsType[*StaleError](err)
	q.mu.Lock()
	for _, e := range edits {
		if e.sending = false; e.cancelled != nil {
			e.finish(e.cancelled)
		}
	}
	if isStale {
		for _, e := range contended(edits, stale) {
			if e.attempts++; e.attempts >= cmp.Or(q.attempts, defaultAttempts) {
				e.finish(err)
			}
		}
	}
	q.mu.Unlock()
	switch {
	case isStale, errors.Is(err, errWithdrawn): // the next round plans them again
	case len(edits) > 1 && (refused(err) || denied(err)):
		q.bisect(ctx, edits, err, zone)
	default:
		q.finish(err, edits...)
	}
}

// contended returns the edits at the names that made a plan stale, or all if there are none.
func contended(edits []*edit, stale *StaleError) []*edit {
	names := namesOf(stale.Keys)
	found := slices.DeleteFunc(slices.Clone(edits), func(e *edit) bool {
		return !slices.ContainsFunc(e.keys(), func(k normalize.Key) bool { return names[k.Name] })
	})
	if len(found) == 0 {
		return edits
	}
	return found
}

// bisect finds the edit that the service refuses for a reason that no plan can see,
// such as a missing health check or an IAM condition on its name.
func (q *queue) bisect(ctx context.Context, edits []*edit, refusal error, zone *changeset.Zone) {
	for _, half := range halve(edits) {
		q.attempt(ctx, half, zone)
	}
	q.mu.Lock()
	stuck := !slices.ContainsFunc(edits, func(e *edit) bool { return !e.parked })
	q.mu.Unlock()
	if stuck { // each needs another, and together they are refused
		q.finish(refusal, edits...)
		return
	}
	q.nudge()
}
