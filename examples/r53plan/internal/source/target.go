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

// readTarget reads the one zone that the command line names, live or from the file of -current.
// It calls load to read the source's own input, which returns the names that the plan may change,
// or nil for all. A live zone is not listed until that has succeeded.
func (e *Env) readTarget(ctx context.Context, load func(changeset.Zone) ([]string, error)) (planner, changeset.Zone, error) {
	if e.Current != "" {
		current, err := e.readCurrent(load)
		return current, e.Zone, err
	}
	zone, details, err := e.Account.Open(ctx, e.Zone)
	if err != nil {
		return nil, details, err
	}
	names, err := load(details)
	var snapshot *live.Snapshot
	switch {
	case err != nil:
	case names == nil:
		snapshot, err = zone.Read(ctx)
	default:
		snapshot, err = zone.ReadNames(ctx, names...)
	}
	return snapshot, details, err
}

// readCurrent reads the file of -current while load reads the source's own input.
func (e *Env) readCurrent(load func(changeset.Zone) ([]string, error)) (planner, error) {
	var loadErr error
	var loading sync.WaitGroup
	loading.Go(func() { _, loadErr = load(e.Zone) })
	current, err := e.ReadFiles(e.Zone.Name, e.Current)
	loading.Wait()
	e.NoteWarnings(&current)
	return &offlineZone{e.Zone, current.Sets, e.Options}, errors.Join(err, loadErr)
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
