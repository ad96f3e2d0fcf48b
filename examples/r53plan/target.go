package main

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
)

// A target is the zone that a request is planned for.
type target struct {
	live    *connection // nil if the command is offline
	offline listing
}

// A planner is a zone as it was read, with the command line's options.
type planner interface {
	Sets() []types.ResourceRecordSet
	Plan(context.Context, []types.ResourceRecordSet, ...changeset.Option) (*changeset.Plan, error)
	Patch(context.Context, []types.Change, ...changeset.Option) (*changeset.Plan, error)
}

func (t target) readAll(ctx context.Context) (planner, error) {
	if t.live == nil {
		return t.offline, nil
	}
	return t.live.Read(ctx)
}

// readAround reads enough to change the given sets, and to warn of what that leaves
// without an answer.
func (t target) readAround(ctx context.Context, sets []types.ResourceRecordSet) (planner, error) {
	if t.live == nil {
		return t.offline, nil
	}
	return t.live.readAround(ctx, sets)
}

// A listing is the planner of -current.
type listing struct {
	zone    changeset.Zone
	sets    []types.ResourceRecordSet
	options []changeset.Option
}

func (l listing) Sets() []types.ResourceRecordSet { return l.sets }

func (l listing) Plan(_ context.Context, desired []types.ResourceRecordSet, more ...changeset.Option) (*changeset.Plan, error) {
	return changeset.Diff(l.zone, l.sets, desired, slices.Concat(l.options, more)...)
}

func (l listing) Patch(_ context.Context, changes []types.Change, more ...changeset.Option) (*changeset.Plan, error) {
	return changeset.Patch(l.zone, l.sets, changes, slices.Concat(l.options, more)...)
}

// readAround reads the names of sets and those above them, where a delegation would hide
// them. It lists the whole zone if other names matter too.
func (z *connection) readAround(ctx context.Context, sets []types.ResourceRecordSet) (*live.Snapshot, error) {
	apex, err := normalize.ParseName(z.details.Name)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(sets, func(set types.ResourceRecordSet) bool { return reachesOtherNames(set, apex) }) {
		return z.Read(ctx)
	}
	var names []string
	for _, key := range normalize.Keys(sets) {
		names = append(names, key.Name.String())
		for above := key.Name.Parent(); above != apex && above.In(apex); above = above.Parent() {
			names = append(names, above.String())
		}
	}
	return z.ReadNames(ctx, names...)
}

// reachesOtherNames reports whether a set hides the names beneath it, or needs a host in
// the zone, which any wildcard may answer for.
func reachesOtherNames(set types.ResourceRecordSet, apex normalize.Name) bool {
	switch normalize.Type(set.Type) {
	case types.RRTypeNs:
		return true
	case types.RRTypeCname, types.RRTypeMx, types.RRTypeSrv:
		return slices.ContainsFunc(set.ResourceRecords, func(r types.ResourceRecord) bool {
			value := strings.TrimSpace(aws.ToString(r.Value))
			host, invalid := normalize.ParseName(value[strings.LastIndexAny(value, " \t")+1:])
			return invalid == nil && host.In(apex)
		})
	}
	return false
}
