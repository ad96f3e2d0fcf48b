package live_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/live"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// A generatedAccount makes up each reply, so it holds no zone in memory and needs no server.
// Zone n is named zn.example.com, and has 30 addresses.
type generatedAccount struct {
	live.Client
	zones    int
	latency  time.Duration
	requests atomic.Int64
}

func generatedSets(id string) []zt.Set { return zt.Hosts("h%02d."+strings.ToLower(id), 30, 1) }

func (a *generatedAccount) ListHostedZones(_ context.Context, in *route53.ListHostedZonesInput, _ ...func(*route53.Options)) (*route53.ListHostedZonesOutput, error) {
	a.requests.Add(1)
	time.Sleep(a.latency)
	first := 0
	if in.Marker != nil {
		if _, err := fmt.Sscan(*in.Marker, &first); err != nil {
			return nil, err
		}
	}
	out := &route53.ListHostedZonesOutput{}
	for n := first; n < min(first+100, a.zones); n++ {
		out.HostedZones = append(out.HostedZones, types.HostedZone{Id: new(fmt.Sprint("Z", n)), Name: new(zt.Full(fmt.Sprint("z", n)))})
	}
	if first+100 < a.zones {
		out.IsTruncated, out.NextMarker = true, new(fmt.Sprint(first+100))
	}
	return out, nil
}

func (a *generatedAccount) ListResourceRecordSets(_ context.Context, in *route53.ListResourceRecordSetsInput, _ ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	a.requests.Add(1)
	time.Sleep(a.latency)
	return &route53.ListResourceRecordSetsOutput{ResourceRecordSets: generatedSets(*in.HostedZoneId)}, nil
}

// planAll plans every zone as it is. It calls atLast when the last zone is in flight.
func (a *generatedAccount) planAll(ctx context.Context, atLast func(), opts ...live.Option) error {
	directory, err := live.ListZones(ctx, a, opts...)
	if err != nil {
		return err
	}
	var desired []live.DesiredZone
	for i, z := range directory.Zones() {
		desired = append(desired, live.DesiredZone{ID: z.ID, Sets: func() ([]zt.Set, error) {
			if i == a.zones-1 {
				atLast()
			}
			return generatedSets(z.ID), nil
		}})
	}
	for _, p := range directory.Plan(ctx, desired) {
		if p.Err != nil || p.Plan.Len() > 0 {
			return errors.Join(p.Err, fmt.Errorf("unexpected plan: %v", p.Plan))
		}
	}
	return nil
}

var accountSizes = []int{20, 200, 2000}

// Run this with -v for the time that an account takes at Route 53's rates.
func TestUnchangedZonesCostOnlyTheirPages(t *testing.T) {
	for _, zones := range accountSizes {
		synctest.Test(t, func(t *testing.T) {
			account, start := &generatedAccount{zones: zones, latency: 100 * time.Millisecond}, time.Now()
			if err := account.planAll(t.Context(), func() {}); err != nil {
				t.Fatal(err)
			}
			requests, took := int(account.requests.Load()), time.Since(start)
			t.Logf("%d zones: %d requests in %v", zones, requests, took)
			atTheRate := time.Duration(max(requests-50, 0)) * time.Second / 10
			if requests != zones+(zones+99)/100 || took < atTheRate || took > atTheRate+time.Second {
				t.Error("want one request for each zone and each hundred, at the rate of one limiter")
			}
		})
	}
}

func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkManyZones(b *testing.B) {
	for zones := range slices.Values(accountSizes) {
		b.Run(fmt.Sprint(zones), func(b *testing.B) {
			account, unpaced := &generatedAccount{zones: zones}, live.Pace(live.Unlimited())
			for b.Loop() {
				if err := account.planAll(b.Context(), func() {}, unpaced); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(account.requests.Load())/float64(b.N), "requests/op")

			before := heapInUse()
			if err := account.planAll(b.Context(), func() { b.ReportMetric((heapInUse()-before)/1e6, "held-MB") }, unpaced); err != nil {
				b.Fatal(err)
			}
		})
	}
}
