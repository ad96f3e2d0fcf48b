package live_test

import (
	"fmt"
	"testing"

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
	}{{name: "guarded"}, {"upsert", changeset.PreferUpsert()}} {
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
	run("blocked chain", noSets, true, func(i int, name string) resource {
		return creates(zt.Alias(name, "A", fmt.Sprintf("h%04d", i+1)))
	})
}
