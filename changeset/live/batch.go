package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// This file applies one batch, and finds out what became of it.

type batch struct {
	request types.ChangeBatch
	steps   []plan.Step
}

func batchesOf(p *plan.Plan) []batch {
	steps := p.StepsByBatch()
	batches := make([]batch, len(steps))
	for i, request := range p.Batches() {
		batches[i] = batch{request, steps[i]}
	}
	return batches
}

// A history says what it means to find a batch in place that this call has not committed.
type history uint8

const (
	// plannedNow is a plan of this call, so that is someone else's edit.
	plannedNow history = iota
	// plannedEarlier is a plan that was given, so that is as good as sending it.
	plannedEarlier
	// mayBeResumed is such a plan before anything has shown how far earlier calls got.
	mayBeResumed
)

// A sender sends the batches of one call.
type sender struct {
	*Zone
	// calm outlives the call's context: a request that is cut short has no known outcome.
	calm    context.Context
	history history
	gate    gate
}

// A gate has the last word before a batch is sent, and hears what became of it.
type gate interface {
	claim(steps []plan.Step) error
	settle(steps []plan.Step, status Status, err error)
}

type openGate struct{}

func (openGate) claim([]plan.Step) error           { return nil }
func (openGate) settle([]plan.Step, Status, error) {}

// An outcome is what became of a batch.
type outcome struct {
	status   Status
	err      error // nil if it is applied
	changeID string
	wrote    bool            // this call committed it, or may have
	seen     *Snapshot       // its names afterwards, if they were read
	others   []normalize.Key // those that were seen to hold someone else's set
}

func (s *sender) apply(ctx context.Context, b batch) outcome {
	const tries = 3
	var o outcome
	for try, again := 1, true; again && try <= tries; try++ {
		o, again = s.try(ctx, b)
	}
	s.gate.settle(b.steps, o.status, o.err)
	return o
}

// try sends a batch, and looks at the zone if the reply leaves a doubt. It is worth
// another try if a set has been changed and changed back, as an ACME token's is.
func (s *sender) try(ctx context.Context, b batch) (o outcome, again bool) {
	d := s.deliver(ctx, b)
	if d.err == nil {
		return outcome{status: Applied, changeID: d.changeID, wrote: true}, false
	}
	o = outcome{status: NotApplied, err: explained(d.err)}
	unexpected := errors.Is(d.err, errChanged) || mismatched(d.err)
	if !d.ambiguous && !unexpected && s.history != mayBeResumed {
		return o, false
	}

	seen, err := s.read(s.calm, namesChanged(b.steps))
	if err != nil {
		if d.ambiguous || s.history == mayBeResumed && (unexpected || !turnedDown(d.err)) {
			o.status, o.wrote = Unknown, d.ambiguous
		}
		o.err = errors.Join(o.err, fmt.Errorf("reading the zone afterwards: %w", err))
		return o, false
	}
	found := seen.compare(b.steps)
	if found.done && (d.ambiguous || s.history != plannedNow) {
		return outcome{status: Applied, wrote: d.ambiguous, seen: seen}, false
	}

	o.seen, o.others = seen, found.others
	// An edit by someone else may have covered the batch's traces.
	if d.inFlight || d.ambiguous && (found.asBefore == 0 || found.asAfter > 0) {
		o.status, o.wrote = Unknown, true
	}
	if len(found.differing) > 0 {
		stale := &StaleError{Keys: found.differing}
		if d.sent && !errors.Is(d.err, errChanged) {
			stale.Err = o.err
		}
		o.err = stale
		return o, false
	}
	seen.respell(b)
	return o, unexpected && o.status == NotApplied
}

// deliver sends a batch for as long as the service only throttles it. The waits can be
// long, so the checks come after each.
func (s *sender) deliver(ctx context.Context, b batch) delivery {
	var d delivery
	var pauses throttlePauses
	for changes := weigh(b.request); ; changes = 0 {
		if err := s.clear(ctx, b, changes, d.ambiguous); err != nil {
			d.err = err
			return d
		}
		d = s.send(s.calm, b.request, d, func(ambiguous bool) error { return s.guard(s.calm, b.steps, ambiguous) })
		if !isThrottle(d.err) {
			return d
		}
		if !d.ambiguous {
			s.gate.settle(b.steps, NotApplied, d.err)
		}
		if err := pauses.wait(ctx, s.config, d.err); err != nil {
			d.err = err
			return d
		}
	}
}

// clear returns nil once a batch may be sent.
func (s *sender) clear(ctx context.Context, b batch, changes int, ambiguous bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := s.limiter.Wait(ctx, changes); err != nil {
		return err
	}
	if err := s.guard(ctx, b.steps, ambiguous); err != nil {
		return err
	}
	return cmp.Or(s.gate.claim(b.steps), ctx.Err())
}

var errChanged = errors.New("a set to be overwritten has changed")

// guard does for UPSERTs, as nearly as it can, what a DELETE does for the rest. After
// an attempt that may have committed, the sets may also be as it left them.
func (z *Zone) guard(ctx context.Context, steps []plan.Step, ambiguous bool) error {
	var upserts []plan.Step
	for _, s := range steps {
		if s.Upsert && s.Sets[zone.Before] != nil {
			upserts = append(upserts, s)
		}
	}
	if len(upserts) == 0 {
		return nil
	}
	// These names should exist, so no batch needs to list the whole zone.
	seen := &Snapshot{z: z, fetched: nameSet{}}
	if err := seen.fetchEach(ctx, slices.Collect(maps.Keys(namesChanged(upserts)))); err != nil {
		return fmt.Errorf("reading the sets to be overwritten: %w", err)
	}
	if found := seen.compare(upserts); len(found.differing) == 0 || ambiguous && found.done {
		return nil
	}
	return errChanged
}

// A comparison counts a batch's keys by the side of the plan that they match. A
// key that is the same on both sides counts for neither.
type comparison struct {
	asBefore, asAfter int
	done              bool            // every key is as after
	differing         []normalize.Key // not as before
	others            []normalize.Key // with a set that is as neither side
}

func (s *Snapshot) compare(steps []plan.Step) comparison {
	c := comparison{done: true}
	for _, step := range steps {
		set := s.find(step.Key)
		asBefore, asAfter := step.Is(zone.Before, set), step.Is(zone.After, set)
		switch {
		case asBefore && !asAfter:
			c.asBefore++
		case asAfter && !asBefore:
			c.asAfter++
		case !asBefore && set != nil:
			c.others = append(c.others, step.Key)
		}
		// An UPSERT of a set that the listing lacked expects nothing of it.
		if !asBefore && (step.Sets[zone.Before] != nil || !step.Upsert) {
			c.differing = append(c.differing, step.Key)
		}
		c.done = c.done && asAfter
	}
	return c
}

// respell spells a batch's DELETEs as the sets are listed now, where they mean the same.
// An undo plan has them as they were sent, which may differ.
func (s *Snapshot) respell(b batch) {
	listed := map[normalize.Key]*types.ResourceRecordSet{}
	for _, step := range b.steps {
		if set := s.find(step.Key); set != nil && step.Is(zone.Before, set) {
			listed[step.Key] = set
		}
	}
	for i, c := range b.request.Changes {
		if set := listed[keyOf(c.ResourceRecordSet)]; set != nil && c.Action == types.ChangeActionDelete {
			b.request.Changes[i].ResourceRecordSet = rrset.Clone(set)
		}
	}
}
