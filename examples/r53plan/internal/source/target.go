package source

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
)

// A planner is a zone as it was read: a live snapshot, or the file of -current.
type planner interface {
	Sets() []types.ResourceRecordSet
	Plan(context.Context, []types.ResourceRecordSet, ...changeset.Option) (*changeset.Plan, error)
	Patch(context.Context, []types.Change, ...changeset.Option) (*changeset.Plan, error)
}

// A target is the one zone that the command line names. It is either live or offline.
type target struct {
	details changeset.Zone
	live    *live.Zone
	offline *offlineZone
}

// openTarget finds the zone, and calls load to read the source's own input. A live zone is
// not listed until that has succeeded, and the file of -current is read meanwhile.
func (e *Env) openTarget(ctx context.Context, load func(changeset.Zone) error) (target, error) {
	if e.Current == "" {
		zone, details, err := e.Account.Open(ctx, e.Zone)
		if err != nil {
			return target{}, err
		}
		return target{details: details, live: zone}, load(details)
	}
	var loadErr error
	var loading sync.WaitGroup
	loading.Go(func() { loadErr = load(e.Zone) })
	current, err := e.ReadFiles(e.Zone.Name, e.Current)
	loading.Wait()
	for _, warning := range current.Warnings {
		e.Notef("Warning: %v", warning)
	}
	return target{details: e.Zone, offline: &offlineZone{e.Zone, current.Sets, e.Options}}, errors.Join(err, loadErr)
}

func (t target) readAll(ctx context.Context) (planner, error) {
	if t.offline != nil {
		return t.offline, nil
	}
	return t.live.Read(ctx)
}

func (t target) readNames(ctx context.Context, names []string) (planner, error) {
	if t.offline != nil {
		return t.offline, nil
	}
	return t.live.ReadNames(ctx, names...)
}

type offlineZone struct {
	zone    changeset.Zone
	sets    []types.ResourceRecordSet
	options []changeset.Option
}

func (z *offlineZone) Sets() []types.ResourceRecordSet { return z.sets }

func (z *offlineZone) Plan(_ context.Context, desired []types.ResourceRecordSet, more ...changeset.Option) (*changeset.Plan, error) {
	return changeset.Diff(z.zone, z.sets, desired, slices.Concat(z.options, more)...)
}

func (z *offlineZone) Patch(_ context.Context, changes []types.Change, more ...changeset.Option) (*changeset.Plan, error) {
	return changeset.Patch(z.zone, z.sets, changes, slices.Concat(z.options, more)...)
}
