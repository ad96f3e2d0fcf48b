package live_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// measure times the call that setup returns, each time on a new zone of the sets that
// start returns. The times include the server's and the SDK's work.
func measure(b *testing.B, name string, start func(n int) []zt.Set, setup func(f fixture, n int) (call func())) {
	for _, n := range []int{900, 9000} {
		b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
			b.ReportAllocs()
			requests := 0
			for b.Loop() {
				b.StopTimer()
				server, err := route53test.NewServer()
				f := fixture{server, b}
				f.ok(err)
				f.ok(f.CreateZoneWithID(zt.ID, zt.Name, start(n)...))
				call := setup(f, n)
				b.StartTimer()
				call()
				b.StopTimer()
				requests += len(f.Requests())
				f.Close()
				b.StartTimer()
			}
			b.ReportMetric(float64(requests)/float64(b.N), "requests/op")
		})
	}
}

func hosts(n int) []zt.Set { return zt.Hosts("h%04d", n, 1) }
func noSets(int) []zt.Set  { return nil }

func BenchmarkRead(b *testing.B) {
	measure(b, "zone", hosts, func(f fixture, _ int) func() {
		return func() {
			_, err := f.open().Read(f.t.Context())
			f.ok(err)
		}
	})
}

func BenchmarkReadNames(b *testing.B) {
	measure(b, "three", hosts, func(f fixture, _ int) func() {
		return func() { f.readNames("h0001", "h0400", "h0800") }
	})
	measure(b, "alias chain", aliasChain, func(f fixture, n int) func() {
		return func() {
			_, err := f.readNames("www").Plan(f.t.Context(), listOf(zt.Alias("www", "A", fmt.Sprint("c", n-1))))
			f.ok(err)
		}
	})
}

func BenchmarkApply(b *testing.B) {
	for _, mode := range []struct {
		name   string
		option changeset.Option
	}{{name: "conditional"}, {"upsert", changeset.PreferUpsert()}} {
		measure(b, mode.name, hosts, func(f fixture, n int) func() {
			plan := f.plan(zt.Hosts("h%04d", n, 2), mode.option)
			return func() { f.succeeds(f.open().Apply(f.t.Context(), plan)) }
		})
	}
}

func BenchmarkCoordinator(b *testing.B) {
	run := func(name string, start func(int) []zt.Set, fails bool, edit func(i int, name string) resource) {
		measure(b, name, start, func(f fixture, n int) func() {
			c := crew{f, live.NewCoordinator(f.Client(), live.Pace(live.Unlimited()), live.Gather(0), live.Patience(0))}
			release := c.Hold(zt.ID)
			outcomes := make([]<-chan error, n)
			for i := range n {
				outcomes[i] = c.submit(f.t.Context(), edit(i, fmt.Sprintf("h%04d", i)))
			}
			c.awaitQueued(n)
			return func() {
				defer c.Close()
				release()
				failed := false
				for _, done := range outcomes {
					failed = <-done != nil || failed
				}
				if failed != fails {
					f.t.Fatalf("some edit failed: %t", failed)
				}
			}
		})
	}
	run("new", noSets, false, func(_ int, name string) resource { return creates(zt.A(name, 1)) })
	run("invalid", noSets, true, func(_ int, name string) resource { return creates(zt.Plain(name, "A", "x")) })
	run("key twice", hosts, true, func(_ int, name string) resource { return creates(zt.A("x"+name, 1), zt.A("x"+name, 2)) })
	run("blocked", hosts, true, func(_ int, name string) resource { return creates(zt.CNAME(name, "example.net.")) })
	run("shifted", hosts, false, func(i int, name string) resource { return updates(zt.A(name, 1), zt.A(fmt.Sprintf("h%04d", i+1), 1)) })
	run("removed", hosts, false, func(_ int, name string) resource { return destroys(zt.A(name, 1)) })
	run("blocked chain", noSets, true, func(i int, name string) resource {
		return creates(zt.Alias(name, "A", fmt.Sprintf("h%04d", i+1)))
	})
}

func BenchmarkRefresh(b *testing.B) {
	measure(b, "with Own", hosts, func(f fixture, n int) func() {
		held := hosts(n)
		zone := f.open(live.PlanWith(changeset.Own(keysOf(held...)...)))
		return func() {
			now, err := zone.Refresh(f.t.Context(), held)
			if f.ok(err); len(now) != n {
				f.t.Fatalf("%d sets of %d", len(now), n)
			}
		}
	})
}

func BenchmarkRejections(b *testing.B) {
	for name, denied := range map[string]func(name string) bool{
		"one":         func(name string) bool { return name == zt.Full("h0500") },
		"one in 100":  func(name string) bool { return strings.HasSuffix(name, "50."+zt.Name) },
		"one in 10":   func(name string) bool { return strings.HasSuffix(name, "5."+zt.Name) },
		"every write": func(string) bool { return true },
	} {
		measure(b, name, noSets, func(f fixture, n int) func() {
			f.denyIf(denied)
			return func() {
				_, err := f.open().Sync(f.t.Context(), live.WholeZone(), hosts(n), changeset.SkipInvalid())
				if (err != nil) != denied("") {
					f.t.Fatal(err)
				}
			}
		})
	}
}

// spreadHosts returns sets whose names start with any letter, the earlier ones more often.
func spreadHosts(n int) []zt.Set {
	r := rand.New(rand.NewPCG(1, 1))
	sets := make([]zt.Set, n)
	for i := range sets {
		sets[i] = zt.A(fmt.Sprintf("%c%d", 'a'+min(r.IntN(26), r.IntN(26)), i), 1)
	}
	return sets
}

// BenchmarkListing reads a zone with 100 ms added to each request. One set in a hundred
// has been replaced since the last read.
func BenchmarkListing(b *testing.B) {
	for _, n := range []int{1000, 10000, 100000} {
		sets := spreadHosts(n - 2)
		f := serve(b)
		f.ok(f.SetQuota(zt.ID, 2*n))
		f.succeeds(f.open().Patch(b.Context(), zt.Creates(sets...), changeset.Limit(changeset.Limits{Sets: 2 * n})))
		read := func(zone *live.Zone) {
			_, err := zone.Read(b.Context())
			f.ok(err)
		}
		run := func(name string, setup func() (call func())) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				requests := 0
				for b.Loop() {
					b.StopTimer()
					f.SetLatency(0)
					call := setup()
					for i := 0; i < len(sets); i += 100 {
						f.remove(sets[i])
						neighbour := *sets[(i+50)%len(sets)].Name
						sets[i] = zt.A(fmt.Sprint(neighbour[:2], "-", rand.Uint64()), 1)
						f.put(sets[i])
					}
					f.SetLatency(100 * time.Millisecond)
					had := f.count(opList)
					b.StartTimer()
					call()
					requests += f.count(opList) - had
				}
				b.ReportMetric(float64(requests)/float64(b.N), "requests/op")
			})
		}
		again := func(opts ...live.Option) func() {
			zone := f.open(opts...)
			read(zone)
			return func() { read(zone) }
		}
		run("paginator", func() func() { return func() { f.paginate() } })
		run("first read", func() func() { return func() { read(f.open()) } })
		run("later read", func() func() { return again() })
		run("later read, paced", func() func() {
			limiter := &lateLimiter{Limiter: live.Unlimited()}
			call := again(live.Pace(limiter))
			limiter.Limiter = live.NewLimiter()
			return call
		})
	}
}

// A lateLimiter can be replaced between calls.
type lateLimiter struct{ live.Limiter }

func (f fixture) paginate() {
	pages := route53.NewListResourceRecordSetsPaginator(f.Client(), &route53.ListResourceRecordSetsInput{HostedZoneId: new(zt.ID), MaxItems: new(int32(300))})
	for pages.HasMorePages() {
		_, err := pages.NextPage(f.t.Context())
		f.ok(err)
	}
}
