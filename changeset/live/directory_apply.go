package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/normalize"
)

// Apply sends plans from [Directory.Plan], from a file or from [Results.Undo], as [Zone.Apply]
// does for one zone. Each plan goes to the zone with its ID, which the directory need not
// have. A plan with no ID goes to the directory's only zone.
//
// Saved and undo plans must all pass [Directory.Check] first, or nothing is sent. The zones of
// a stage are then changed side by side. The next stage starts when those changes are INSYNC,
// and not at all after a failure. That wait needs GetChange, and lasts for at most the timeout
// of [WaitInSync], or else ten minutes. An undo that removes a delegation stops before it
// changes the child zone, as resolvers have cached that delegation; see [ZoneResult.Wait].
//
// The results are by the indexes of plans. The error joins a [*ZoneError] for each zone that is
// not done, including one whose plan has an Err. [Progress] counts the batches of all the zones,
// and [BeforeBatch] is called for several zones at once.
func (d Directory) Apply(ctx context.Context, plans changeset.ZonePlans) (Results, error) {
	runs := d.begin(ctx, plans)
	d.check(ctx, slices.DeleteFunc(slices.Clone(runs), func(r *zoneRun) bool {
		return r.isSettled() || !r.run.Unchecked || !isSaved(r.plan.Plan)
	}))
	if slices.ContainsFunc(runs, (*zoneRun).hasFailed) {
		holdBack(runs, 0)
	}
	d.countProgress(runs)
	sendInStages(ctx, runs)
	return resultsOf(runs)
}

// A zoneRun is the sending of one zone's plan.
type zoneRun struct {
	zone   changeset.Zone
	plan   changeset.ZonePlan
	handle *Zone
	run    *apply.Run // nil if there is nothing to send
	// sync, if not nil, plans and sends in place of plan, all of which is then in stage 0.
	sync func(context.Context) error
	err  error
}

// isSettled reports whether the zone has nothing to send, or an error.
func (r *zoneRun) isSettled() bool { return r.run == nil || r.err != nil }

// hasFailed leaves out a zone that had no plan, as the other plans already allow for that.
func (r *zoneRun) hasFailed() bool { return r.err != nil && r.plan.Err == nil }

// batchesBefore returns how many of the zone's batches are in earlier stages.
func (r *zoneRun) batchesBefore(stage int) int {
	n := 0
	for n < r.plan.Plan.Len() && r.plan.StageOf(n) < stage {
		n++
	}
	return n
}

// forEachPending calls do, side by side, for the zones that have a run and no error so far.
func forEachPending(runs []*zoneRun, do func(*zoneRun) error) {
	sideBySide(runs, func(_ int, r *zoneRun) {
		if !r.isSettled() {
			r.err = do(r)
		}
	})
}

// begin finds each plan's zone, and rejects a plan that is for another.
func (d Directory) begin(ctx context.Context, plans changeset.ZonePlans) []*zoneRun {
	runs := make([]*zoneRun, len(plans))
	given := map[string]bool{}
	for i, p := range plans {
		r := &zoneRun{zone: d.zoneOf(p.Plan), plan: p, err: p.Err}
		runs[i] = r
		switch id := normalize.ZoneID(r.zone.ID); {
		case p.Err != nil || p.Plan.Len() == 0:
		case id == "":
			r.err = errors.New("the plan has no zone ID, and the directory does not have exactly one zone")
		case given[id]:
			r.err = errors.New("there are two plans for this zone; join them with ZonePlans.Then")
		default:
			given[id] = true
			r.handle = d.Open(id)
		}
	}
	sideBySide(runs, func(_ int, r *zoneRun) {
		if r.handle != nil {
			r.run, r.err = r.handle.begin(ctx, r.plan.Plan)
		}
	})
	return runs
}

// zoneOf returns what the directory knows of a plan's zone, or else what the plan does.
func (d Directory) zoneOf(p *changeset.Plan) changeset.Zone {
	z := p.Zone()
	if z.ID == "" && len(d.zones) == 1 {
		z.ID = d.zones[0].ID
	}
	if known := d.zoneWithID(z.ID); known.Name != "" {
		return known
	}
	return z
}

// countProgress has the runs report their batches as parts of one total.
func (d Directory) countProgress(runs []*zoneRun) {
	if d.handles == nil || d.handles.config.sending.Progress == nil {
		return
	}
	var mu sync.Mutex
	allDone, allTotal := 0, 0
	for _, r := range runs {
		if r.run == nil {
			continue
		}
		lastDone, lastTotal := 0, r.plan.Plan.Len()
		allTotal += lastTotal
		r.run.Progress = func(done, total int) {
			mu.Lock()
			defer mu.Unlock()
			allDone, allTotal = allDone+done-lastDone, allTotal+total-lastTotal
			lastDone, lastTotal = done, total
			d.handles.config.sending.Progress(allDone, allTotal)
		}
	}
}

const (
	usualPropagation    = time.Minute // AWS says that changes are generally INSYNC within this time.
	defaultStageTimeout = 10 * usualPropagation
)

func sendInStages(ctx context.Context, runs []*zoneRun) {
	stages := stageCount(runs)
	if stages > 1 { // The zones have one client, so this fails for all of them or for none.
		forEachPending(runs, func(r *zoneRun) error { return r.handle.reader.API().CanWait() })
	}
	for stage := range stages {
		if stage > 0 && !awaitEarlierStages(ctx, runs, stage) {
			holdBack(runs, stage)
			break
		}
		forEachPending(runs, func(r *zoneRun) error { return r.send(ctx, stage) })
		noteRemovedDelegations(runs, stage)
	}
	forEachPending(runs, func(r *zoneRun) error { return r.run.Wait(ctx) })
}

// awaitEarlierStages reports whether all that comes before a stage is INSYNC.
func awaitEarlierStages(ctx context.Context, runs []*zoneRun, stage int) bool {
	if slices.ContainsFunc(runs, (*zoneRun).isIncomplete) {
		return false
	}
	// A call that got as far as this stage has already waited for what it sent.
	waited := slices.ContainsFunc(runs, func(r *zoneRun) bool { return r.hasReached(stage) })
	forEachPending(runs, func(r *zoneRun) error {
		if !waited {
			r.run.AwaitApplied()
		}
		return r.run.WaitFor(ctx, cmp.Or(max(r.handle.config.sending.WaitInSync, 0), defaultStageTimeout))
	})
	return !slices.ContainsFunc(runs, (*zoneRun).hasFailed)
}

func stageCount(runs []*zoneRun) int {
	plans := make(changeset.ZonePlans, len(runs))
	for i, r := range runs {
		plans[i] = r.plan
	}
	return plans.StageCount()
}

func (r *zoneRun) send(ctx context.Context, stage int) error {
	end := r.batchesBefore(stage + 1)
	switch {
	case end == r.batchesBefore(stage):
		return nil
	case r.plan.Wait > 0 && r.plan.Plan.Direction() == changeset.Undo:
		return delegationCachedError(r.plan.Wait)
	case r.sync != nil:
		return r.sync(ctx)
	}
	return r.run.Send(ctx, end)
}

// hasReached reports whether one of the zone's batches in a stage, or a later one, is applied.
func (r *zoneRun) hasReached(stage int) bool {
	return r.run != nil && r.sync == nil && slices.Contains(r.run.Record().Statuses[r.batchesBefore(stage):], apply.Applied)
}

// isIncomplete reports whether the zone may lack something that a later stage relies on.
func (r *zoneRun) isIncomplete() bool {
	if r.sync == nil || r.err != nil {
		return r.hasFailed()
	}
	return len(resultOf(r.run).Plan.Skipped()) > len(r.plan.Plan.Skipped())
}

// holdBack fails the zones that have batches in the given stage or a later one.
func holdBack(runs []*zoneRun, stage int) {
	for _, r := range runs {
		if r.err == nil && r.batchesBefore(stage) < r.plan.Plan.Len() {
			r.err = fmt.Errorf("%w, because another zone is not done", ErrHeldBack)
		}
	}
}

func resultsOf(runs []*zoneRun) (Results, error) {
	results := make(Results, len(runs))
	var failures []error
	for i, r := range runs {
		err := publish(r.err)
		results[i] = ZoneResult{Zone: r.zone, Result: r.outcome(), Err: err, Wait: r.plan.Wait, plan: r.plan}
		failures = append(failures, inZone(r.zone, err))
	}
	return results, errors.Join(failures...)
}

func (r *zoneRun) outcome() *Result {
	if r.run == nil {
		return &Result{Plan: r.plan.Plan, Batches: make([]Status, r.plan.Plan.Len())}
	}
	result := resultOf(r.run)
	if r.sync != nil && result.Plan != nil { // It was planned again, without the other zones.
		result.Plan = withWarningsOf(r.plan.Plan, result.Plan)
	}
	return result
}
