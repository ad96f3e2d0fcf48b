package peerbench

import (
	"cmp"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// A contestant plans one prepared input, and returns how many record sets it would change.
type contestant func() int

// A tally counts the changes of some batches.
type tally struct{ writes, deletes int }

func (t *tally) add(batch types.ChangeBatch) {
	for _, c := range batch.Changes {
		if c.Action == types.ChangeActionDelete {
			t.deletes++
		} else {
			t.writes++
		}
	}
}

// recordSets returns how many record sets change. No workload both writes and removes some.
func (t tally) recordSets() int { return cmp.Or(t.writes, t.deletes) }

var zone = changeset.Zone{Name: zt.Name, ID: zt.ID}

func diff(current, desired []zt.Set) contestant {
	var opts []changeset.Option
	if len(desired) == 0 {
		opts = append(opts, changeset.Allow(changeset.EmptyDesired|changeset.MassRemoval))
	}
	return func() int { return countChanged(must(changeset.Diff(zone, current, desired, opts...))) }
}

func countChanged(p *changeset.Plan) int {
	var sent tally
	for _, batch := range p.Batches() {
		sent.add(batch)
	}
	return sent.recordSets()
}

// patch sends the first ten record sets of desired that differ as UPSERTs.
func patch(current, desired []zt.Set) contestant {
	var changes []types.Change
	for _, step := range must(changeset.Diff(zone, current, desired)).Steps()[:10] {
		changes = append(changes, types.Change{Action: types.ChangeActionUpsert, ResourceRecordSet: step.After})
	}
	return func() int { return countChanged(must(changeset.Patch(zone, current, changes))) }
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
		return writes + max(len(index)-len(desired), 0)
	}
}

var contestantNames = []string{"diff", "floor", "peer", "peer+records"}

// contestants returns those of contestantNames. Only Diff gets names in other forms: the
// floor would miss every key, and compare nothing.
func (w workload) contestants() (all []contestant, differing int) {
	current, desired, differing := w.input()
	asListed := desired
	if w.respell {
		w.respell = false
		_, asListed, _ = w.input()
	}
	peer, peerWithRecords := externalDNS(current, asListed)
	return []contestant{diff(current, desired), floor(current, asListed), peer, peerWithRecords}, differing
}

func TestContestantsFindTheSameChanges(t *testing.T) {
	for _, w := range workloads(1000) {
		contestants, want := w.contestants()
		for i, run := range contestants {
			if got := []int{run(), run()}; got[0] != want || got[1] != want {
				t.Errorf("%s: %s finds %v changes in two runs, want %d", w.name, contestantNames[i], got, want)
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
	for _, w := range workloads(10_000) {
		b.Run(w.name, func(b *testing.B) {
			contestants, _ := w.contestants()
			median := race(b, w.sets, contestants...)
			for i, name := range contestantNames {
				b.ReportMetric(median[i], name+"-ns/set")
			}
			b.ReportMetric(median[0]/median[1], "x-floor")
			b.ReportMetric(median[2]/median[0], "x-faster-than-peer")
			b.ReportMetric(median[3]/median[0], "x-faster-than-peer+records")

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
