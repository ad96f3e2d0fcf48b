package merge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Zone is how a queue reads, plans for and changes its hosted zone.
type Zone struct {
	Reader    *read.Zone
	Executor  *apply.Executor
	Config    option.Config
	AliasScan read.AliasScan
}

// work runs rounds until no edit waits.
func (q *Queue) work() {
	var past map[*edit]*history
	for {
		_ = service.Sleep(q.group.ctx, q.group.settings.Gather) // It fails only at Close, which begin notices.
		edits, more := q.begin()
		if !more {
			return
		}
		var due <-chan time.Time
		if len(edits) > 0 {
			r := newRound(q, edits, past)
			next := r.run()
			due, past = time.After(time.Until(next)), r.state.history
		}
		select {
		case <-q.wake:
		case <-q.group.ctx.Done():
		case <-due:
		}
	}
}

// A round reads the zone once, and sends as many of the waiting edits as can go together.
// The others fail, or wait for a later round. It is the gate of its batches, and only the
// worker's goroutine uses it.
type round struct {
	queue    *Queue
	edits    []*edit
	state    situation      // The round's part of what decisions rest on.
	warnings problemsByEdit // Those of the last plan.
	rejected int            // How many of Route 53's rejections have been given to their edits.
}

func newRound(q *Queue, edits []*edit, past map[*edit]*history) *round {
	state := situation{waits: map[*edit]wait{}, deferred: map[*edit]*edit{}, history: map[*edit]*history{}}
	for _, e := range edits {
		state.history[e] = cmp.Or(past[e], &history{})
	}
	return &round{queue: q, edits: edits, state: state}
}

// run returns when the next round is due.
func (r *round) run() time.Time {
	q, started := r.queue, time.Now()
	ctx, cancel := q.group.whileAwaited(r.edits)
	defer cancel()
	run := q.zone.Executor.Start()
	err := run.Attempt(ctx, apply.Job{Read: r.read, Plan: r.plan, Isolate: true, Gate: r})
	q.finish(r.failedBy(err), waiting, err)

	// The applied edits share one wait for INSYNC, which does not hold up the next round.
	if edits := q.at(r.edits, applied); len(edits) > 0 {
		q.group.running.Go(func() {
			ctx, cancel := q.group.whileAwaited(edits)
			defer cancel()
			q.finish(edits, applied, run.Wait(ctx))
		})
	}
	ended := q.end(r.state, started)
	for _, e := range ended.lastChance {
		r.state.history[e].lastChance = true
	}
	return ended.next
}

// failedBy returns the edits that fail with the error of an attempt. The others stay queued.
func (r *round) failedBy(err error) []*edit {
	switch stale, isStale := errors.AsType[*apply.StaleError](err); {
	case err == nil, errors.Is(err, errWithdrawn):
		return nil
	case r.state.combined == nil:
		return r.edits
	case isStale:
		return r.countStalePlan(stale.Keys)
	case service.KindOf(err) == service.Quota:
		return r.state.combined.growing()
	}
	return r.state.combined.edits
}

func (r *round) read(ctx context.Context) (*read.Snapshot, error) {
	names, created := nameSet{}, nameSet{}
	for _, e := range r.edits {
		names.add(e.keys())
		names.add(r.state.history[e].blockers)
		created.add(e.gains)
	}
	snapshot, err := r.queue.zone.Reader.ReadToWrite(ctx, names, read.Intent{Created: created})
	if err != nil {
		return nil, err
	}
	for _, e := range r.edits {
		if outside := OutsideZone(snapshot.Apex(), e.holds); outside != nil {
			r.queue.finish([]*edit{e}, waiting, outside)
		}
	}
	return snapshot, nil
}

// OutsideZone returns a problem for each held key that the zone cannot have. If such a
// record set were taken to be gone, its resource would forget it and it would stay.
func OutsideZone(apex normalize.Name, held []normalize.Key) changeset.Problems {
	var problems changeset.Problems
	for _, key := range held {
		if !key.Name.In(apex) {
			problems = append(problems, &changeset.Problem{
				Rule: rule.NameInZone, Key: key, Index: problem.NoIndex,
				Cause: "the held record set is outside the zone " + apex.String(), Fix: "give its full name",
			})
		}
	}
	return problems
}

// plan takes edits out until the others can all be sent, and returns their plan.
func (r *round) plan(ctx context.Context, snapshot *read.Snapshot, sofar apply.Feedback) (*plan.Plan, error) {
	for _, rejection := range sofar.Rejected[r.rejected:] {
		key := rejection.Problem.Key
		r.queue.finish(r.state.combined.editsAt(read.Names{key.Name: true}), waiting, fmt.Errorf("%s is rejected by Route 53: %w", key, rejection.Err))
		clear(r.state.deferred)
	}
	r.rejected = len(sofar.Rejected)

	aliases := read.SkipAliasScan // Edits that have to wait anyway are not worth listing the zone for.
	if slices.ContainsFunc(r.edits, r.mayFailUnscanned) {
		aliases = r.queue.zone.AliasScan
	}
	for {
		r.state.combined = combine(slices.DeleteFunc(r.queue.at(r.edits, waiting), r.isOut), snapshot.Find)
		p, err := r.patch(ctx, snapshot, aliases)
		if err != nil {
			return nil, err
		}
		steps := slices.Collect(p.Steps)
		r.state.losses = lossesOf(steps, snapshot.At(read.NamesChanged(steps)))
		r.state.problems = apply.Publish(p.Skipped())
		d, at := r.queue.decide(r.state)
		switch {
		case !d.sends():
			r.takeOut(d, at, aliases)
		case aliases != r.queue.zone.AliasScan && snapshot.Listing().IsPartial():
			aliases = r.queue.zone.AliasScan
		default:
			r.warnings = r.state.combined.assignWarnings(apply.Publish(p.Warnings()))
			unchanged := r.state.combined.unchanged(read.NamesChanged(steps))
			r.queue.setWarnings(unchanged, r.warnings)
			r.queue.finish(unchanged, waiting, nil)
			return p, nil
		}
	}
}

func (r *round) patch(ctx context.Context, snapshot *read.Snapshot, aliases read.AliasScan) (*plan.Plan, error) {
	var p *plan.Plan
	var problems problem.List
	cfg := r.state.combined.config(r.queue.zone.Config)
	err := snapshot.Plan(ctx, aliases, func(listing *zone.Listing) (*plan.Plan, problem.List) {
		p, problems = pipeline.Patch(listing, r.state.combined.changes, cfg, pipeline.Sending{KeepUnits: true})
		return p, problems
	})
	if err == nil && len(problems) > 0 {
		err = apply.Publish(problems)
	}
	return p, err
}

// mayFailUnscanned reports whether an edit's patience has ended, and it would fail with only
// some of its problems.
func (r *round) mayFailUnscanned(e *edit) bool {
	h := r.state.history[e]
	return !h.scanned && !h.blockedSince.IsZero() && time.Since(h.blockedSince) >= r.queue.group.settings.Patience
}

func (r *round) isOut(e *edit) bool {
	_, waits := r.state.waits[e]
	_, isDeferred := r.state.deferred[e]
	return waits || isDeferred
}

// takeOut carries out the round's part of a decision.
func (r *round) takeOut(d decision, at time.Time, aliases read.AliasScan) {
	if len(d.deferred) == 0 {
		clear(r.state.deferred) // The edits that they made way for may be out now.
	}
	maps.Copy(r.state.deferred, d.deferred)
	maps.Copy(r.state.waits, d.wait)
	for e, w := range d.wait {
		h := r.state.history[e]
		h.blockers, h.scanned = w.blockers, h.scanned || aliases == read.ScanAliases
		if w.kind != forReplacement {
			h.blockedSince = cmp.Or(h.blockedSince, at)
		}
	}
}

// lossesOf returns the names and types that steps stop from resolving, given the current
// record sets at their names. A CNAME resolves for every type.
func lossesOf(steps []plan.Step, current []types.ResourceRecordSet) []normalize.Key {
	after := keySet{}.add(normalize.Keys(current))
	for _, step := range steps {
		after[step.Key] = step.Sets[zone.After] != nil
	}
	resolves := keySet{}
	for key, exists := range after {
		resolves[zone.GroupOf(key)] = resolves[zone.GroupOf(key)] || exists
	}
	var losses []normalize.Key
	for _, step := range steps {
		group := zone.GroupOf(step.Key)
		if !resolves[group] && !resolves[normalize.Key{Name: group.Name, Type: types.RRTypeCname}] {
			losses = append(losses, group)
		}
	}
	return slices.Compact(losses)
}

// countStalePlan returns the edits that have now made too many plans stale.
func (r *round) countStalePlan(changed []normalize.Key) (exhausted []*edit) {
	contended := r.state.combined.editsAt(read.NamesOf(changed))
	if len(contended) == 0 {
		contended = r.state.combined.edits
	}
	for _, e := range contended {
		r.state.history[e].stalePlans++
		if r.state.history[e].stalePlans >= r.queue.group.settings.Attempts {
			exhausted = append(exhausted, e)
		}
	}
	return exhausted
}

var errWithdrawn = errors.New("the batch is no longer wanted as it was planned")

// Claim is called just before a batch is sent.
func (r *round) Claim(steps []plan.Step) error {
	inBatch := read.NamesChanged(steps)
	s := r.state
	s.losses = slices.DeleteFunc(slices.Clone(s.losses), func(group normalize.Key) bool { return !inBatch[group.Name] })
	if claimed := r.queue.claim(r.state.combined.editsAt(inBatch), s); !claimed {
		return errWithdrawn
	}
	return nil
}

// Settle gives the edits of a batch its outcome.
func (r *round) Settle(steps []plan.Step, status apply.Status, err error) {
	edits := r.state.combined.editsAt(read.NamesChanged(steps))
	switch status {
	case apply.Applied:
		r.queue.setWarnings(edits, r.warnings)
		r.queue.settle(edits, applied)
	case apply.NotApplied:
		r.queue.settle(edits, waiting)
	case apply.Unknown:
		r.queue.finish(edits, sending, uncertain(err))
	}
}
