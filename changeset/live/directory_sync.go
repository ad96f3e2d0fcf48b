package live

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/normalize"
)

// Sync is [Zone.Sync] for every zone of the directory, side by side. Use this in a controller.
// Wanted has the desired record sets by zone ID, as [Directory.Share] gives them.
//
// A zone that wanted lacks is to have no record sets in the scope, unless another zone has the
// same name and visibility: then it is left alone.
//
// Where a change must wait for one in another zone, the zones concerned are planned and sent
// as by [Directory.Plan] and [Directory.Apply]. A zone that waits is not planned again within
// the call, so a name that Route 53 rejects fails it. A failure holds back no unrelated zone.
//
// A zone that loses its delegation keeps its record sets for as long as resolvers may have cached
// that delegation: until then, this directory's calls of Sync plan it with [changeset.NoRemovals].
//
// The results are in the order of [Directory.Zones]. The error joins a [*ZoneError] for each
// zone that is not done.
func (d Directory) Sync(ctx context.Context, scope Scope, wanted map[string][]types.ResourceRecordSet, opts ...changeset.Option) (Results, error) {
	if !scope.valid {
		return nil, errNoScope
	}
	if d.handles == nil {
		return nil, errNoClient
	}
	byIndex := map[int][]types.ResourceRecordSet{}
	for id, sets := range wanted {
		index, err := d.indexOf(id)
		if err != nil {
			return nil, err
		}
		byIndex[index] = append(slices.Clip(sets), byIndex[index]...) // An ID has two forms.
	}

	p := d.newPlanning(false)
	calls := make([]call, len(d.zones))
	for i, z := range d.zones {
		sets, isWanted := byIndex[i]
		if isWanted || !d.isAmbiguous(z) {
			calls[i] = d.Open(z.ID).syncCall(scope.within(apexOf(z)), sets, opts)
			calls[i].cfg.NoRemovals = calls[i].cfg.NoRemovals || d.handles.delegationLeft(z.ID) > 0
			p.add(i, func() ([]types.ResourceRecordSet, error) { return sets, nil }, calls[i].cfg)
		}
	}
	groups := p.run(ctx)

	runs := make([]*zoneRun, len(d.zones))
	for i, z := range d.zones {
		runs[i] = &zoneRun{zone: z}
		if planned := p.zones[i]; planned != nil && planned.desired != nil {
			runs[i].start(ctx, planned, p.survey.snapshot(i), calls[i])
		}
	}
	d.countProgress(runs)
	sideBySide(unrelatedRuns(runs, groups), func(_ int, related []*zoneRun) { sendInStages(ctx, related) })
	for _, r := range runs {
		if r.plan.Wait > 0 {
			d.handles.noteUndelegated(r.zone.ID, r.plan.Wait+usualPropagation)
		}
		r.plan.Wait = d.handles.delegationLeft(r.zone.ID)
	}
	return resultsOf(runs)
}

// within returns the scope without the owned keys of other zones.
func (s Scope) within(apex normalize.Name) Scope {
	var keys []normalize.Key
	for _, key := range s.keys {
		if key.Name.In(apex) {
			keys = append(keys, key)
		}
	}
	s.keys = keys
	return s
}

// start prepares to send a zone's plan. If other zones have not shaped that plan, the zone is
// free to plan again as [Zone.Sync] does, starting from the kept snapshot if there is one.
func (r *zoneRun) start(ctx context.Context, z *plannedZone, kept *Snapshot, c call) {
	r.handle, r.plan, r.err = z.handle, z.plan, z.plan.Err
	if r.plan.Plan.Len() == 0 {
		return
	}
	waits := r.batchesBefore(1) < r.plan.Plan.Len()
	if waits || z.alone.Err != nil || len(z.alone.Plan.Skipped()) != len(z.plan.Plan.Skipped()) {
		r.run, r.err = z.handle.begin(ctx, z.plan.Plan)
		r.run.Unchecked = false // It was planned within this call.
		return
	}

	readAgain := c.job.Read
	c.job.Read = func(ctx context.Context) (*read.Snapshot, error) {
		s := kept
		kept = nil
		if s == nil {
			return readAgain(ctx)
		}
		return s.read, nil
	}
	r.run = z.handle.executor.Start()
	r.sync = func(ctx context.Context) error { return z.handle.planAndSend(ctx, r.run, c) }
}

// unrelatedRuns divides runs into lists that need not wait for each other: one for each group
// that has several stages, and one for all the other zones.
func unrelatedRuns(runs []*zoneRun, groups [][]*plannedZone) [][]*zoneRun {
	var lists [][]*zoneRun
	staged := map[*zoneRun]bool{}
	for _, group := range groups {
		var list []*zoneRun
		for _, z := range group {
			list = append(list, runs[z.index])
		}
		if stageCount(list) > 1 {
			lists = append(lists, list)
			for _, r := range list {
				staged[r] = true
			}
		}
	}
	others := slices.DeleteFunc(slices.Clone(runs), func(r *zoneRun) bool { return staged[r] })
	return slices.Insert(lists, 0, others)
}

// withWarningsOf returns p with those of another plan's warnings that it lacks.
func withWarningsOf(other, p *changeset.Plan) *changeset.Plan {
	type subject struct {
		rule normalize.Rule
		key  normalize.Key
	}
	has := map[subject]bool{}
	for _, w := range inner(p).Warnings() {
		has[subject{w.Rule, w.Key}] = true
	}
	lacking := inner(other).Warnings().Where(func(w *problem.Problem) bool { return !has[subject{w.Rule, w.Key}] })
	return (*changeset.Plan)(inner(p).WithWarnings(lacking))
}
