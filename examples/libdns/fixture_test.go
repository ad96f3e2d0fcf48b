package route53dns_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/libdns/libdns"

	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	route53dns "github.com/r53plan/r53plan/examples/libdns"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// A fixture is a provider on a fake that has one zone.
type fixture struct {
	testing.TB
	*route53dns.Provider
	server *route53test.Server
}

func newFixture(t testing.TB, sets ...zt.Set) *fixture {
	t.Helper()
	f := &fixture{TB: t, server: route53test.Start(t)}
	f.check(f.server.CreateZoneWithID(zt.ID, zt.Name, append(zt.Apex(), sets...)...))
	f.Provider = f.another()
	return f
}

// another returns a provider that shares nothing with the fixture's, as in another process.
func (f *fixture) another() *route53dns.Provider {
	return route53dns.New(f.server.Client(), nil, live.Pace(live.Unlimited()))
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// A method is AppendRecords, SetRecords or DeleteRecords.
type method func(*route53dns.Provider, context.Context, string, []libdns.Record) ([]libdns.Record, error)

var (
	appendRecords method = (*route53dns.Provider).AppendRecords
	setRecords    method = (*route53dns.Provider).SetRecords
	deleteRecords method = (*route53dns.Provider).DeleteRecords
)

// call makes a call that must succeed.
func (f *fixture) call(m method, records ...libdns.Record) []libdns.Record {
	f.Helper()
	returned, err := m(f.Provider, f.Context(), zt.Name, records)
	f.check(err)
	return returned
}

// get returns the zone's records but for its NS and SOA.
func (f *fixture) get() []libdns.Record {
	f.Helper()
	records, err := f.GetRecords(f.Context(), zt.Name)
	f.check(err)
	return slices.DeleteFunc(records, func(r libdns.Record) bool { return r.RR().Type == "NS" || r.RR().Type == "SOA" })
}

func (f *fixture) wantZone(sets ...zt.Set) {
	f.Helper()
	if diff := zt.Differences(f.server.Sets(zt.ID), append(zt.Apex(), sets...)); len(diff) > 0 {
		f.Errorf("in the zone:\n%s", strings.Join(diff, "\n"))
	}
}

// wantRecords takes records in any order.
func (f *fixture) wantRecords(got []libdns.Record, want ...libdns.Record) {
	f.Helper()
	show := func(records []libdns.Record) []string {
		var lines []string
		for _, r := range records {
			lines = append(lines, fmt.Sprintf("%q", r.RR()))
		}
		slices.Sort(lines)
		return lines
	}
	if !slices.Equal(show(got), show(want)) {
		f.Errorf("got the records\n%s\nwant\n%s", show(got), show(want))
	}
}

func (f *fixture) count(op route53test.Operation) int {
	return len(slices.DeleteFunc(f.server.Requests(), func(r route53test.Request) bool { return r.Operation != op }))
}

func rr(name string, seconds int, recordType, data string) libdns.Record {
	return libdns.RR{Name: name, TTL: time.Duration(seconds) * time.Second, Type: recordType, Data: data}
}

// address is the record of zt.A.
func address(name string, host int) libdns.Record {
	return rr(name, 60, "A", fmt.Sprint("192.0.2.", host))
}

func list(records ...libdns.Record) []libdns.Record { return records }
