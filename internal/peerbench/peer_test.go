package peerbench

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"sigs.k8s.io/external-dns/endpoint"
	"sigs.k8s.io/external-dns/plan"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// A contestant plans one prepared input, and returns how many sets it would write.
type contestant func() int

var zone = changeset.Zone{Name: zt.Name, ID: zt.ID}

func diff(current, desired []zt.Set) contestant {
	return func() int { return countWrites(changeset.Diff(zone, current, desired)) }
}

func countWrites(p *changeset.Plan, err error) (writes int) {
	if err != nil {
		panic(err)
	}
	for _, batch := range p.Batches() {
		for _, c := range batch.Changes {
			if c.Action != types.ChangeActionDelete {
				writes++
			}
		}
	}
	return writes
}

// patch sends the first ten sets of desired that differ as UPSERTs.
func patch(current, desired []zt.Set) contestant {
	p, err := changeset.Diff(zone, current, desired)
	if err != nil {
		panic(err)
	}
	var changes []types.Change
	for _, step := range p.Steps()[:10] {
		changes = append(changes, types.Change{Action: types.ChangeActionUpsert, ResourceRecordSet: step.After})
	}
	return func() int { return countWrites(changeset.Patch(zone, current, changes)) }
}

// floor joins by the keys' text and compares the fields' text, and does nothing else.
func floor(current, desired []zt.Set) contestant {
	type key struct {
		name string
		typ  types.RRType
		id   string
	}
	keyOf := func(s *zt.Set) key { return key{*s.Name, s.Type, rrset.Get(s.SetIdentifier)} }
	same := func(a, b *zt.Set) bool {
		x, y := rrset.Get(a.AliasTarget), rrset.Get(b.AliasTarget)
		return rrset.Get(a.TTL) == rrset.Get(b.TTL) && rrset.Get(a.Weight) == rrset.Get(b.Weight) &&
			rrset.Get(x.DNSName) == rrset.Get(y.DNSName) && rrset.Get(x.HostedZoneId) == rrset.Get(y.HostedZoneId) &&
			x.EvaluateTargetHealth == y.EvaluateTargetHealth &&
			slices.EqualFunc(a.ResourceRecords, b.ResourceRecords, func(p, q types.ResourceRecord) bool { return *p.Value == *q.Value })
	}
	return func() (writes int) {
		index := make(map[key]*zt.Set, len(current))
		for i := range current {
			index[keyOf(&current[i])] = &current[i]
		}
		for i := range desired {
			if old := index[keyOf(&desired[i])]; old == nil || !same(old, &desired[i]) {
				writes++
			}
		}
		return writes
	}
}

func externalDNS(current, desired []zt.Set) contestant {
	convert := func(sets []zt.Set) (endpoints []*endpoint.Endpoint) {
		for _, s := range sets {
			targets := rrset.Values(&s)
			if s.AliasTarget != nil {
				targets = []string{*s.AliasTarget.DNSName}
			}
			e := endpoint.NewEndpointWithTTL(strings.Clone(*s.Name), string(s.Type), endpoint.TTL(rrset.Get(s.TTL)), targets...)
			if s.AliasTarget != nil {
				e.WithProviderSpecific("alias", "true")
				if s.AliasTarget.EvaluateTargetHealth {
					e.WithProviderSpecific("aws/evaluate-target-health", "true")
				}
			}
			if s.Weight != nil {
				e.WithSetIdentifier(*s.SetIdentifier).WithProviderSpecific("aws/weight", rrset.Number(s.Weight))
			}
			endpoints = append(endpoints, e)
		}
		return endpoints
	}
	p := &plan.Plan{
		Current: convert(current), Desired: convert(desired), Policies: []plan.Policy{&plan.SyncPolicy{}},
		ManagedRecords: []string{"A", "AAAA", "CNAME", "TXT", "MX"},
	}
	return func() int {
		changes := p.Calculate().Changes
		return len(changes.Create) + len(changes.UpdateNew)
	}
}

type workload struct {
	name           string
	sets, step     int
	fresh, respell bool
}

var workloads = []workload{
	{name: "10", sets: 10, step: 10},
	{name: "10k", sets: 10_000, step: 100},
	{name: "10k-respelled", sets: 10_000, step: 100, respell: true},
	{name: "10k-new", sets: 10_000, step: 100, fresh: true},
	{name: "10k-all-changed", sets: 10_000, step: 1},
	{name: "10k-new-respelled", sets: 10_000, step: 100, fresh: true, respell: true},
	{name: "100k", sets: 100_000, step: 100},
}

// contestants returns Diff, the floor and the peer. The last two always get the
// plain spelling: the floor would otherwise miss every key and compare nothing.
func (w workload) contestants() [3]contestant {
	current := zt.Mixed(w.sets)
	plain, desired := zt.Desired(current, w.step, false), zt.Desired(current, w.step, w.respell)
	if w.fresh {
		current = nil
	}
	return [3]contestant{diff(current, desired), floor(current, plain), externalDNS(current, plain)}
}

func TestContestantsFindTheSameChanges(t *testing.T) {
	for _, w := range workloads[:len(workloads)-1] {
		want := w.sets / w.step
		if w.fresh {
			want = w.sets
		}
		for i, run := range w.contestants() {
			if got := run(); got != want {
				t.Errorf("%s: contestant %d finds %d changes, want %d", w.name, i, got, want)
			}
		}
	}
}

// race runs contestants in turn, so that the machine's load falls on all alike, and
// returns their median times for each set. Each starts after a collection and pays for its own.
func race(b *testing.B, sets int, contestants ...contestant) (medians []float64) {
	repeats := max(1, 50_000/sets)
	times := make([][]float64, len(contestants))
	for b.Loop() {
		for i, run := range contestants {
			runtime.GC()
			start := time.Now()
			for range repeats {
				run()
			}
			times[i] = append(times[i], float64(time.Since(start))/float64(repeats*sets))
		}
	}
	b.ReportMetric(0, "ns/op")
	for _, t := range times {
		slices.Sort(t)
		medians = append(medians, t[len(t)/2])
	}
	return medians
}

func BenchmarkPeers(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			contestants := w.contestants()
			median := race(b, w.sets, contestants[:]...)
			for i, name := range []string{"diff", "floor", "peer"} {
				b.ReportMetric(median[i], name+"-ns/set")
			}
			b.ReportMetric(median[0]/median[1], "x-floor")
			b.ReportMetric(median[2]/median[0], "x-faster-than-peer")

			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			contestants[0]()
			runtime.ReadMemStats(&after)
			b.ReportMetric(float64(after.Mallocs-before.Mallocs)/float64(w.sets), "allocs/set")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(w.sets), "B/set")
		})
	}
}

func BenchmarkPatch(b *testing.B) {
	const sets = 10_000
	current := zt.Mixed(sets)
	desired := zt.Desired(current, 100, false)
	median := race(b, sets, patch(current, desired), diff(current, desired))
	b.ReportMetric(median[0], "patch-ns/set")
	b.ReportMetric(median[1]/median[0], "x-faster-than-diff")
}
