// Package route53dns is a libdns provider for Route 53, and a worked example of
// embedding package live: it translates records, and leaves the rest to [live.Zone].
//
// Each call that writes is one atomic batch, so it must fit one. Concurrent writers, in
// this process or any other, lose none of each other's records.
//
// After an error the zone is as it was, which is what [libdns.AtomicErr] means, unless the
// error is [live.ErrUncertain] or [live.ErrNotInSync]. Test for those two, as every error
// satisfies AtomicErr.
//
// libdns cannot express an alias, or a record set with a routing or traffic policy.
// GetRecords leaves those out, and a call that would change one fails. DS is an ordinary type, and
// Route 53 lists no other DNSSEC records.
package route53dns

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/libdns/libdns"

	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
)

// GetRecords returns the records of the zone.
func (p *Provider) GetRecords(ctx context.Context, zoneName string) ([]libdns.Record, error) {
	z, err := p.open(ctx, zoneName)
	if err != nil {
		return nil, err
	}
	snapshot, err := z.Read(ctx)
	if err != nil {
		p.forgetIfGone(z, err)
		return nil, err
	}
	sets := slices.DeleteFunc(snapshot.Sets(), isInexpressible)
	return recordsOf(z.apex, valuesOf(sets...)), nil
}

// AppendRecords adds records, and returns those that were not there yet. The records of a
// name and type share one TTL: the one that they have, or else the lowest that is given.
func (p *Provider) AppendRecords(ctx context.Context, zoneName string, records []libdns.Record) ([]libdns.Record, error) {
	o, err := p.edit(ctx, zoneName, records, appending)
	return recordsOf(o.apex, distinct(o.gained)), err
}

// SetRecords makes the given records the only ones of their names and types, each with the
// lowest TTL among those. It rejects a CNAME beside another type, and a change of the apex
// NS or SOA unless [live.PlanWith] and [live.AllowUnguarded] allow it.
func (p *Provider) SetRecords(ctx context.Context, zoneName string, records []libdns.Record) ([]libdns.Record, error) {
	o, err := p.edit(ctx, zoneName, records, setting)
	return recordsOf(o.apex, distinct(valuesOf(setsOf(o.given)...))), err
}

// DeleteRecords deletes the records that match, and returns them. An empty type, TTL or
// data matches any. It fails if an alias would lose its target.
func (p *Provider) DeleteRecords(ctx context.Context, zoneName string, records []libdns.Record) ([]libdns.Record, error) {
	o, err := p.edit(ctx, zoneName, records, deleting)
	return recordsOf(o.apex, distinct(o.lost)), err
}

// An outcome is what an edit was given, and what it did to the zone.
type outcome struct {
	apex                normalize.Name
	given, gained, lost []value
}

// edit changes the record sets at the records' names.
func (p *Provider) edit(ctx context.Context, zoneName string, records []libdns.Record, change changeFunc) (outcome, error) {
	z, err := p.open(ctx, zoneName)
	if err != nil {
		return outcome{}, err
	}
	given, err := parseRecords(z.apex, records)
	if err != nil || len(given) == 0 {
		return outcome{}, err
	}
	names := make([]string, len(given))
	for i, v := range given {
		names[i] = v.group.Name.String()
	}

	// If someone else writes first, the function is called again with what they left.
	result, err := z.EditNames(ctx, names, func(current []types.ResourceRecordSet) ([]types.ResourceRecordSet, error) {
		return change(current, given)
	})
	p.forgetIfGone(z, err)
	if err != nil && slices.Contains(result.Batches, live.Unknown) {
		return outcome{}, fmt.Errorf("%w: %w", live.ErrUncertain, err)
	}
	if err != nil {
		return outcome{}, err
	}

	// The steps say what changed. After a lost reply, the function's last call may not.
	o := outcome{apex: z.apex, given: given}
	for _, step := range result.Plan.Steps() {
		o.gained = append(o.gained, difference(step.After, step.Before)...)
		o.lost = append(o.lost, difference(step.Before, step.After)...)
	}
	return o, nil
}
