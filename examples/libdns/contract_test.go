package route53dns_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/libdns/libdns"
	"github.com/libdns/libdns/libdnstest"

	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestLibdnsSuite(t *testing.T) {
	libdnstest.NewTestSuite(newFixture(t).Provider, zt.Name).RunTests(t)
}

func TestChanges(t *testing.T) {
	www, text := zt.A("www", 1, 2), zt.Plain("www", "TXT", `"ab" "c"`)
	alias, routed := zt.Alias("www", "AAAA", zt.Balancer), zt.Weighted(zt.Plain("www", "MX", "1 mx.example.net."), "a", 1)
	abc := rr("www", 60, "TXT", "abc")
	for _, c := range []struct {
		why             string
		method          method
		given, returned []libdns.Record
		want            []zt.Set // beside alias and routed
	}{
		{"append keeps the TTL", appendRecords, list(rr("www", 5, "A", "192.0.2.3")), list(address("www", 3)), []zt.Set{zt.A("www", 1, 2, 3), text}},
		{"append returns only what it created", appendRecords, list(address("WWW", 1), abc, address("new", 1), address("new", 1)),
			list(address("new", 1)), []zt.Set{www, text, zt.A("new", 1)}},
		{"a new record set has its lowest TTL", appendRecords, list(rr("new", 300, "a", "192.0.2.1"), address("new", 2)),
			list(address("new", 1), address("new", 2)), []zt.Set{www, text, zt.A("new", 1, 2)}},
		{"set replaces one type", setRecords, list(rr("www", 5, "A", "192.0.2.3")), list(rr("www", 5, "A", "192.0.2.3")), []zt.Set{zt.TTL(zt.A("www", 3), 5), text}},
		{"set returns what stays too, and keeps its strings", setRecords, list(abc, rr("www", 60, "TXT", "d")),
			list(abc, rr("www", 60, "TXT", "d")), []zt.Set{www, zt.Plain("www", "TXT", `"ab" "c"`, `"d"`)}},
		{"a part of a second is cut off", setRecords, list(libdns.TXT{Name: "www", TTL: time.Millisecond, Text: "abc"}),
			list(rr("www", 0, "TXT", "abc")), []zt.Set{www, zt.TTL(text, 0)}},
		{"delete takes one value", deleteRecords, list(address("www", 1), address("www", 9)), list(address("www", 1)), []zt.Set{zt.A("www", 2), text}},
		{"delete needs the same TTL", deleteRecords, list(rr("www", 61, "A", "192.0.2.1")), nil, []zt.Set{www, text}},
		{"a part of a second is no wildcard", deleteRecords, list(libdns.RR{Name: "www", TTL: time.Millisecond}), nil, []zt.Set{www, text}},
		{"no TTL is any", deleteRecords, list(rr("www", 0, "TXT", "abc")), list(abc), []zt.Set{www}},
		{"no data is any", deleteRecords, list(libdns.Address{Name: "www"}), list(address("www", 1), address("www", 2)), []zt.Set{text}},
		{"no type is any", deleteRecords, list(rr("www", 0, "", "abc"), rr("www", 0, "", "192.0.2.2")), list(abc, address("www", 2)), []zt.Set{zt.A("www", 1)}},
		{"a star is only a name", deleteRecords, list(rr("*", 0, "", "")), nil, []zt.Set{www, text}},
		{"nothing is given", setRecords, nil, nil, []zt.Set{www, text}},
	} {
		t.Run(c.why, func(t *testing.T) {
			f := newFixture(t, www, text, alias, routed)
			f.wantRecords(f.call(c.method, c.given...), c.returned...)
			f.wantZone(append(c.want, alias, routed)...)
			if n := f.count(route53test.OpChangeResourceRecordSets); n > 1 {
				t.Errorf("%d batches", n)
			}
		})
	}
}

func TestRejectedCallChangesNothing(t *testing.T) {
	sets := []zt.Set{
		zt.A("www", 1), zt.Alias("shop", "A", "www"), zt.Weighted(zt.A("pool", 1), "a", 1),
		zt.With(zt.A("flow", 1), func(s *zt.Set) { s.TrafficPolicyInstanceId = new(zt.HealthCheck) }),
	}
	var many []libdns.Record
	for i := range 1001 {
		many = append(many, address(fmt.Sprint("h", i), 1))
	}
	for _, c := range []struct {
		method method
		given  []libdns.Record
		cause  string
	}{
		{appendRecords, list(address("new", 1), address("shop", 1)), "shop.example.com. A is an alias"},
		{setRecords, list(address("pool", 1)), "pool.example.com. A is an alias or has a routing policy"},
		{setRecords, list(address("flow", 1)), "flow.example.com. A"},
		{deleteRecords, list(rr("shop", 0, "", "")), "shop.example.com. A is an alias"},
		{deleteRecords, list(address("pool", 1)), "routing policy"},
		{deleteRecords, list(address("www", 1)), "without its target"},
		{deleteRecords, list(rr("@", 0, "", "")), "apex-stays"},
		{setRecords, list(rr("@", 60, "NS", "ns9.example.net.")), "safe-apex-values"},
		{setRecords, list(rr("www", 60, "CNAME", "example.net.")), "cname-exclusive"},
		{appendRecords, list(address("new", 1), address("bad", 300)), "192.0.2.300"},
		{appendRecords, list(rr("new", -1, "A", "192.0.2.1")), "TTL"},
		{appendRecords, list(rr("new", 60, "", "192.0.2.1")), "type"},
		{appendRecords, list(address("a..b", 1)), "record 0: name"},
		{appendRecords, list(address("www.example.net.", 1)), "outside the zone"},
		{deleteRecords, list(address("x", 1), libdns.TXT{}), "record 1: it has no name"},
		{setRecords, list(nil), "record 0"},
		{appendRecords, many, "limit-elements"},
	} {
		t.Run(c.cause, func(t *testing.T) {
			f := newFixture(t, sets...)
			returned, err := c.method(f.Provider, t.Context(), zt.Name, c.given)
			if err == nil || !strings.Contains(err.Error(), c.cause) || returned != nil {
				t.Errorf("got %v and the error %v", returned, err)
			}
			f.wantZone(sets...)
		})
	}
}

func TestGetLeavesOutWhatLibdnsCannotExpress(t *testing.T) {
	f := newFixture(t, zt.A("www", 1), zt.Alias("shop", "A", "www"), zt.Weighted(zt.A("pool", 1), "a", 1))
	f.wantRecords(f.get(), address("www", 1))
}

// Each record is written, read back in the same struct, set again with no write, and deleted.
func TestFormsOfARecord(t *testing.T) {
	const ttl = time.Minute
	txt := func(name, text string) libdns.Record { return libdns.TXT{Name: name, TTL: ttl, Text: text} }
	long := strings.Repeat("x", 254)
	for _, c := range []struct {
		record libdns.Record
		listed zt.Set
	}{
		{txt("@", "a"), zt.Plain("@", "TXT", `"a"`)},
		{txt("*.dev", "a"), zt.Plain(`\052.dev`, "TXT", `"a"`)},
		{txt("0/25", "a"), zt.Plain(`0\05725`, "TXT", `"a"`)},
		{txt(`a\040b\056c`, "a"), zt.Plain(`a\040b\056c`, "TXT", `"a"`)},
		{txt(`\100`, "a"), zt.Plain(`\100`, "TXT", `"a"`)},
		{txt("xn--bcher-kva", "a"), zt.Plain("xn--bcher-kva", "TXT", `"a"`)},
		{txt("www.example.com", "a"), zt.Plain("www.example.com.example.com.", "TXT", `"a"`)},
		{txt("t", ""), zt.Plain("t", "TXT", `""`)},
		{txt("t", ` "quoted" `), zt.Plain("t", "TXT", `" \"quoted\" "`)},
		{txt("t", `quotes " backslashes \000`), zt.Plain("t", "TXT", `"quotes \" backslashes \\000"`)},
		{txt("t", "del: \x7f\x00\xff<&>"), zt.Plain("t", "TXT", `"del: \177\000\377<&>"`)},
		{txt("t", long+"é"), zt.Plain("t", "TXT", `"`+long+`\303" "\251"`)},
		{rr("t", 60, "SPF", "v=spf1 -all"), zt.Plain("t", "SPF", `"v=spf1 -all"`)},
		{libdns.CAA{Name: "@", TTL: ttl, Tag: "issue", Value: ";"}, zt.Plain("@", "CAA", `0 issue ";"`)},
		{libdns.CAA{Name: "@", TTL: ttl, Tag: "iodef", Value: "\"é\t\xff" + long}, zt.Plain("@", "CAA", `0 iodef "\"\303\251\011\377`+long+`"`)},
		{libdns.MX{Name: "@", TTL: ttl, Target: "."}, zt.Plain("@", "MX", "0 .")},
		{libdns.SRV{Service: "sip", Transport: "tcp", Name: "@", TTL: ttl, Port: 1, Target: "a.example.net."}, zt.Plain("_sip._tcp", "SRV", "0 0 1 a.example.net.")},
		{libdns.ServiceBinding{Scheme: "https", Name: "@", TTL: ttl, Target: "a.example.net.", Params: libdns.SvcParams{}}, zt.Plain("@", "HTTPS", "0 a.example.net.")},
		{rr("a.b", 60, "SRV", "0 0 1 a.example.net."), zt.Plain("a.b", "SRV", "0 0 1 a.example.net.")},
		{rr("_8443._https", 60, "HTTPS", "1 . alpn=h2"), zt.Plain("_8443._https", "HTTPS", "1 . alpn=h2")},
	} {
		t.Run(*c.listed.Name+string(c.listed.Type), func(t *testing.T) {
			f := newFixture(t)
			added := f.call(appendRecords, c.record)
			f.wantZone(c.listed)
			for _, got := range [][]libdns.Record{added, f.get(), f.call(setRecords, c.record), f.call(deleteRecords, c.record)} {
				if !reflect.DeepEqual(got, list(c.record)) {
					t.Errorf("got %#v, want %#v", got, c.record)
				}
			}
			f.wantZone()
			if n := f.count(route53test.OpChangeResourceRecordSets); n != 2 {
				t.Errorf("%d batches, want 2", n)
			}
		})
	}
}

func TestSettingWhatWasGotWritesNothing(t *testing.T) {
	f := newFixture(t, zt.Mixed(300)...)
	f.check(f.server.Change(zt.ID, types.ChangeBatch{Changes: zt.Creates(
		zt.Plain("odd", "TXT", `"a\;b""c"`), zt.Plain("odd", "AAAA", "2001:DB8:0::1"), zt.Plain("odd", "CAA", `0 issue "ca.example.net\; a=b"`),
		zt.Plain("odd", "HTTPS", `1 . port=443 alpn="h3,h2"`), zt.Plain("odd", "MX", "1 Mail.example.net"),
	)}))
	records, err := f.GetRecords(t.Context(), "EXAMPLE.com")
	f.check(err)
	f.wantRecords(f.call(setRecords, records...), records...)
	if n := f.count(route53test.OpChangeResourceRecordSets); n > 0 || len(records) < 100 {
		t.Errorf("%d batches for %d records", n, len(records))
	}
}
