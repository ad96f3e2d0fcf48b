package route53dns_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/libdns/libdns"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	route53dns "github.com/r53plan/r53plan/examples/libdns"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// Half of the writers share a provider. Each adds a value to one record set and deletes another.
func TestConcurrentWritersLoseNothing(t *testing.T) {
	f := newFixture(t, zt.A("www", 101, 102, 103, 104, 105, 106, 107, 108))
	f.server.SetLatency(20 * time.Millisecond)
	var writers sync.WaitGroup
	for i := 1; i <= 8; i++ {
		provider := f.Provider
		if i%2 == 0 {
			provider = f.another()
		}
		write := func(m method, record libdns.Record) {
			returned, err := m(provider, t.Context(), zt.Name, list(record))
			if err != nil {
				t.Error(err)
			}
			f.wantRecords(returned, record)
		}
		writers.Go(func() { write(appendRecords, address("www", i)) })
		writers.Go(func() { write(deleteRecords, address("www", 100+i)) })
	}
	writers.Wait()
	f.wantZone(zt.A("www", 1, 2, 3, 4, 5, 6, 7, 8))
	if n := f.count(route53test.OpListHostedZonesByName); n != 5 {
		t.Errorf("5 providers looked for the zone %d times", n)
	}
}

// Adding the token also reads www, *.www and *, which a new name could hide or be hidden by.
func TestTokenCostsSevenRequests(t *testing.T) {
	f := newFixture(t, zt.Hosts("h%d", 2000, 1)...)
	token := rr("_acme-challenge.www", 60, "TXT", "token")
	f.call(deleteRecords, token)
	earlier := len(f.server.Requests())
	f.wantRecords(f.call(deleteRecords, f.call(appendRecords, token)...), token)
	if n := len(f.server.Requests()) - earlier; n != 7 {
		t.Errorf("%d requests", n)
	}
}

// afterLostReply loses the reply to the first batch, and has next decide about later requests.
func (f *fixture) afterLostReply(next func() route53test.Fault) {
	var sent atomic.Bool
	f.server.Inject(func(r route53test.Request) route53test.Fault {
		switch {
		case sent.Load():
			return next()
		case r.Operation == route53test.OpChangeResourceRecordSets:
			sent.Store(true)
			return route53test.LostReply
		}
		return route53test.NoFault
	})
}

func TestLostReplyStillReturnsTheRecord(t *testing.T) {
	f := newFixture(t)
	meddle := sync.OnceFunc(func() {
		if err := f.server.Change(zt.ID, types.ChangeBatch{Changes: zt.Upserts(zt.A("www", 1, 2))}); err != nil {
			t.Error(err)
		}
	})
	f.afterLostReply(func() route53test.Fault {
		meddle()
		return route53test.NoFault
	})
	f.wantRecords(f.call(appendRecords, address("www", 1)), address("www", 1))
	f.wantZone(zt.A("www", 1, 2))
}

func TestOnlyAnUncertainErrorMayHaveChangedTheZone(t *testing.T) {
	f := newFixture(t)
	f.check(f.server.Protect(zt.ID, "locked.example.com", "A", "keep"))
	_, err := f.SetRecords(t.Context(), zt.Name, list(address("www", 1), address("locked", 1)))
	if err == nil || errors.Is(err, live.ErrUncertain) {
		t.Errorf("a rejection gave %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = f.SetRecords(cancelled, zt.Name, list(address("www", 1)))
	if !errors.Is(err, context.Canceled) || errors.Is(err, live.ErrUncertain) {
		t.Errorf("a cancelled call gave %v", err)
	}
	f.wantZone()

	f.afterLostReply(func() route53test.Fault { return route53test.AccessDenied })
	_, err = f.SetRecords(t.Context(), zt.Name, list(address("www", 1)))
	if !errors.Is(err, live.ErrUncertain) {
		t.Errorf("a lost reply gave %v", err)
	}
	f.wantZone(zt.A("www", 1))
}

func TestZonesOfOneNameAreNeverGuessed(t *testing.T) {
	f := newFixture(t)
	privateID, err := f.server.CreateZone(zt.Name)
	f.check(err)
	f.check(f.server.MakePrivate(privateID))
	_, err = f.AppendRecords(t.Context(), zt.Name, list(address("www", 1)))
	if _, ambiguous := errors.AsType[*live.AmbiguousError](err); !ambiguous {
		t.Errorf("got the error %v", err)
	}

	f.Provider = route53dns.New(f.server.Client(), func(z changeset.Zone) bool { return z.Private })
	f.call(appendRecords, address("www", 1))
	f.wantRecords(f.get(), address("www", 1))
	f.wantZone()
}

func TestZonesAreFoundByTheirOwnNames(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{zt.Name, "0/25.2.0.192.in-addr.arpa"} {
		_, err := f.server.CreateZone(name)
		f.check(err)
	}
	zones, err := f.ListZones(t.Context())
	f.check(err)
	if want := []libdns.Zone{{Name: "0/25.2.0.192.in-addr.arpa."}, {Name: zt.Name}}; !slices.Equal(zones, want) {
		t.Fatalf("got the zones %v, want %v", zones, want)
	}
	pointer := rr("1", 60, "PTR", "www.example.com.")
	added, err := f.AppendRecords(t.Context(), zones[0].Name, list(pointer))
	f.check(err)
	f.wantRecords(added, pointer)

	if _, err := f.GetRecords(t.Context(), "sub.example.com."); !errors.Is(err, live.ErrNoZone) {
		t.Errorf("a name within a zone gave %v", err)
	}
}

func TestZoneThatIsMadeAgainIsFoundAgain(t *testing.T) {
	f := newFixture(t)
	f.get()
	_, err := f.server.Client().DeleteHostedZone(t.Context(), &route53.DeleteHostedZoneInput{Id: new(zt.ID)})
	f.check(err)
	_, err = f.server.CreateZone(zt.Name, zt.A("www", 1))
	f.check(err)
	if _, err := f.GetRecords(t.Context(), zt.Name); err == nil {
		t.Error("the zone that is gone gave no error")
	}
	f.wantRecords(f.get(), address("www", 1))
}

// BenchmarkCalls times a provider that has been used before, with no latency or pacing.
func BenchmarkCalls(b *testing.B) {
	addAndDelete := func(record libdns.Record) func(*fixture, int) {
		return func(f *fixture, _ int) { f.call(deleteRecords, f.call(appendRecords, record)...) }
	}
	for _, size := range []int{10, 10_000} {
		for _, c := range []struct {
			name string
			run  func(f *fixture, round int)
		}{
			{"get", func(f *fixture, _ int) { f.get() }},
			{"set", func(f *fixture, round int) { f.call(setRecords, address("h1", 2+round%2)) }},
			{"token", addAndDelete(rr("_acme-challenge", 60, "TXT", "token"))},
			{"value", addAndDelete(address("h1", 2))},
			{"name", addAndDelete(address("new", 1))},
		} {
			b.Run(fmt.Sprintf("%s/%d", c.name, size), func(b *testing.B) {
				f := newFixture(b, zt.Hosts("h%d", size-len(zt.Apex()), 1)...)
				f.check(f.server.SetQuota(zt.ID, size+1))
				f.get()
				earlier := len(f.server.Requests())
				for round := 0; b.Loop(); round++ {
					c.run(f, round)
				}
				b.ReportMetric(float64(len(f.server.Requests())-earlier)/float64(b.N), "requests/op")
			})
		}
	}
}
