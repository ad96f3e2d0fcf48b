package live_test

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/strictzone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// A memoryClient is a zone with the fake's rules and no server. It is fast enough for long
// runs, and lets package synctest count round trips.
type memoryClient struct {
	pageSize int
	latency  time.Duration
	size     int             // what GetHostedZone says of the size, if not zero
	denied   map[string]bool // by listed name

	mu       sync.Mutex
	zone     *strictzone.Zone
	requests int
}

func newMemoryClient(t testing.TB, sets ...zt.Set) *memoryClient {
	t.Helper()
	c := &memoryClient{pageSize: service.PageSize, zone: zt.Judge(zt.Name, zt.ID)}
	if err := c.zone.Seed(append(zt.Apex(), sets...)...); err != nil {
		t.Fatal(err)
	}
	return c
}

// serve waits out the latency, and locks the zone until its result is called.
func (c *memoryClient) serve() (done func()) {
	time.Sleep(c.latency)
	c.mu.Lock()
	c.requests++
	return c.mu.Unlock
}

func (c *memoryClient) ListResourceRecordSets(_ context.Context, in *route53.ListResourceRecordSetsInput, _ ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	defer c.serve()()
	start := strictzone.Group{Type: in.StartRecordType}
	if in.StartRecordName != nil {
		name, err := strictzone.ListedName(*in.StartRecordName)
		if err != nil {
			return nil, &types.InvalidInput{Message: new(err.Error())}
		}
		start.Name = name
	}
	size := min(c.pageSize, int(*in.MaxItems))
	sets := c.zone.List(start, rrset.Get(in.StartRecordIdentifier), size+1)
	if len(sets) <= size {
		return &route53.ListResourceRecordSetsOutput{ResourceRecordSets: sets}, nil
	}
	next := sets[size]
	return &route53.ListResourceRecordSetsOutput{
		ResourceRecordSets: sets[:size], IsTruncated: true,
		NextRecordName: next.Name, NextRecordType: next.Type, NextRecordIdentifier: next.SetIdentifier,
	}, nil
}

func (c *memoryClient) GetHostedZone(context.Context, *route53.GetHostedZoneInput, ...func(*route53.Options)) (*route53.GetHostedZoneOutput, error) {
	defer c.serve()()
	features := &types.HostedZoneFeatures{}
	for _, name := range c.zone.Guardrails {
		features.ChangeGuardrails = append(features.ChangeGuardrails, types.ChangeGuardrail{Name: name, Status: types.ChangeGuardrailStatusEnabled})
	}
	size := int64(cmp.Or(c.size, c.zone.Len()))
	return &route53.GetHostedZoneOutput{HostedZone: &types.HostedZone{Id: new(zt.ID), Name: new(zt.Name), ResourceRecordSetCount: &size, Features: features}}, nil
}

func (c *memoryClient) ChangeResourceRecordSets(_ context.Context, in *route53.ChangeResourceRecordSetsInput, _ ...func(*route53.Options)) (*route53.ChangeResourceRecordSetsOutput, error) {
	defer c.serve()()
	if slices.ContainsFunc(in.ChangeBatch.Changes, func(change types.Change) bool { return c.denied[zt.Key(*change.ResourceRecordSet).Name.String()] }) {
		return nil, &smithy.GenericAPIError{Code: "AccessDenied", Message: "not authorized", Fault: smithy.FaultClient}
	}
	if rejection, rejected := errors.AsType[*strictzone.Error](c.zone.Apply(*in.ChangeBatch)); rejected {
		return nil, &smithy.GenericAPIError{Code: rejection.Code, Message: rejection.Message(), Fault: smithy.FaultClient}
	}
	return &route53.ChangeResourceRecordSetsOutput{ChangeInfo: &types.ChangeInfo{Id: new("C1")}}, nil
}
