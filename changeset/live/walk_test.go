package live_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"pgregory.net/rapid"

	"github.com/r53plan/r53plan/changeset/live"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// An oddLister lists sets in an order of its own, and in short pages. It needs no server, so
// that many zones can be tried.
type oddLister struct {
	live.Client
	all      []zt.Set // every set that there may be, in order
	present  []bool
	pageSize int
	refuses  bool // to start at a set that is gone
	requests atomic.Int32
}

func (l *oddLister) listed() []zt.Set {
	var sets []zt.Set
	for i, set := range l.all {
		if l.present[i] {
			sets = append(sets, set)
		}
	}
	return sets
}

func (l *oddLister) ListResourceRecordSets(_ context.Context, in *route53.ListResourceRecordSetsInput, _ ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	n := l.requests.Add(1)
	time.Sleep(time.Duration(n%3) * 50 * time.Microsecond) // so that replies overtake each other
	i := max(0, slices.IndexFunc(l.all, func(s zt.Set) bool {
		return in.StartRecordName != nil && *s.Name == *in.StartRecordName && *s.SetIdentifier == *in.StartRecordIdentifier
	}))
	if l.refuses && !l.present[i] {
		return nil, &types.InvalidInput{}
	}
	out := &route53.ListResourceRecordSetsOutput{}
	for ; i < len(l.all); i++ {
		switch set := l.all[i]; {
		case !l.present[i]:
		case len(out.ResourceRecordSets) == l.pageSize:
			out.IsTruncated, out.NextRecordName, out.NextRecordType, out.NextRecordIdentifier = true, set.Name, set.Type, set.SetIdentifier
			return out, nil
		default:
			out.ResourceRecordSets = append(out.ResourceRecordSets, set)
		}
	}
	return out, nil
}

func TestParallelReadIsAPlainListing(t *testing.T) {
	const size = 2500
	all := listOf(zt.Weighted(zt.A("@", 1), "apex", 1))
	for i := 1; i < size; i++ { // groups of up to 70, in no alphabet's order
		all = append(all, zt.Weighted(zt.A(fmt.Sprint("g", (i/70*7919+i%70/60*i)%10007, "-", i/70), 1), fmt.Sprint(i), 1))
	}
	rapid.Check(t, func(t *rapid.T) {
		l := &oddLister{all: all, present: slices.Repeat([]bool{true}, size), refuses: rapid.Bool().Draw(t, "refuses")}
		zone := live.Open(l, zt.ID, unpaced(nil)...)
		for range 4 {
			l.pageSize = rapid.SampledFrom([]int{300, 300, 100}).Draw(t, "page")
			s, err := zone.Read(context.Background())
			if err != nil {
				t.Fatal(err)
			}
			got, want := s.Sets(), l.listed()
			if !slices.EqualFunc(got, want, func(a, b zt.Set) bool { return *a.SetIdentifier == *b.SetIdentifier }) {
				t.Fatalf("%d sets for %d: %v", len(got), len(want), zt.Differences(got, want))
			}
			for range rapid.IntRange(0, 12).Draw(t, "edits") {
				from := rapid.IntRange(1, size-1).Draw(t, "from")
				if starts := zone.Starts(); len(starts) > 0 && rapid.Bool().Draw(t, "at a start") {
					start := rapid.SampledFrom(starts).Draw(t, "start")
					from = max(1, slices.IndexFunc(all, func(s zt.Set) bool { return *s.SetIdentifier == start })-rapid.IntRange(0, 2).Draw(t, "before"))
				}
				length, present := rapid.SampledFrom([]int{1, 2, 5, 80, 400, size}).Draw(t, "length"), rapid.Bool().Draw(t, "present")
				for i := from; i < min(from+length, size); i++ {
					l.present[i] = present
				}
			}
		}
	})
}

func TestSecondReadIsParallelAndCheap(t *testing.T) {
	sets := zt.Hosts("h%04d", 9000, 1)
	f := serve(t, sets...)
	var under, most atomic.Int32
	zone := live.Open(watchedLister{f.Client(), &under, &most}, zt.ID, unpaced(nil)...)
	_, err := zone.Read(t.Context())
	f.ok(err)
	for i := 0; i < len(sets); i += 100 {
		f.remove(sets[i])
		sets[i] = zt.A(fmt.Sprintf("h%04dx", i/2), 1)
		f.put(sets[i])
	}
	f.SetLatency(5 * time.Millisecond)
	had := f.count(opList)
	s, err := zone.Read(t.Context())
	f.ok(err)
	f.snapshotHolds(s, sets...)
	f.madeAtMost(opList, had+31*5/4)
	if n := most.Load(); n < 2 || n > 8 {
		t.Errorf("%d requests at once", n)
	}
}

// A watchedLister counts the listings that are under way.
type watchedLister struct {
	*route53.Client
	under, most *atomic.Int32
}

func (w watchedLister) ListResourceRecordSets(ctx context.Context, in *route53.ListResourceRecordSetsInput, opts ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	if n := w.under.Add(1); n > w.most.Load() {
		w.most.Store(n)
	}
	defer w.under.Add(-1)
	return w.Client.ListResourceRecordSets(ctx, in, opts...)
}

func TestFirstReadFromTheAlphabet(t *testing.T) {
	var sets []zt.Set
	for i := range 5000 {
		sets = append(sets, zt.A(fmt.Sprintf("x.%c%d", "_0abcdefghijklmnopqrstuvwxyz"[i%28], i), 1))
	}
	sets = append(sets, zt.A("e", 1), zt.A("e-1", 1), zt.A("*", 1))
	f := serve(t, sets...)
	s, err := f.open().Read(t.Context())
	f.ok(err)
	wantSpelled(t, s.Sets(), f.Sets(zt.ID)...)
	f.madeAtMost(opList, 17*5/4)
}

func TestSmallZoneThatHasGrown(t *testing.T) {
	f := serve(t)
	zone := f.open()
	f.succeeds(zone.Change(t.Context(), listOf(zt.A("z", 1)), nil))
	f.succeeds(f.open().Change(t.Context(), padded(), nil))
	for _, want := range []int{3, 2} {
		if n := f.requestsOf(func() { f.succeeds(zone.Change(t.Context(), listOf(zt.A("z", want)), nil)) }); n != want {
			t.Errorf("%d requests, want %d", n, want)
		}
	}
	f.holds(padded(zt.A("z", 2))...)
}
