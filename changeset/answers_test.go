package changeset_test

import (
	"slices"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestWarnsOfWhatStopsResolving(t *testing.T) {
	ns, key := zt.Plain("sub", "NS", "ns.example.net."), zt.Plain("k._domainkey.sub", "TXT", `"k"`)
	glued, glue := zt.Plain("sub", "NS", "ns.sub.example.com."), zt.A("ns.sub", 1)
	mail, mx, cname := zt.A("mail", 1), zt.Plain("@", "MX", "10 mail.example.com."), zt.CNAME("c", "mail")
	g, mark := zt.A("g", 1), `"heritage=external-dns,external-dns/owner=default"`
	and := func(s sets, more ...zt.Set) sets { return slices.Concat(s, more) }
	pad := zt.Hosts("pad%d", 4, 1)
	runRows(t, []row{
		{why: "a set under a delegation", current: sets{ns}, desired: sets{ns, key}, plan: "+k._domainkey.sub", warnings: "k._domainkey.sub answer-hidden"},
		{why: "a delegation over a set", current: sets{key}, changes: create(ns), plan: "+sub", warnings: "k._domainkey.sub answer-hidden"},
		{why: "at the delegated name", current: sets{ns}, changes: create(zt.A("sub", 1), zt.Plain("sub", "DS", "1 2 3 ab")), plan: "+sub +sub", warnings: "sub answer-hidden"},
		{why: "hidden already", current: sets{ns, key}, desired: sets{zt.TTL(ns, 5), zt.TTL(key, 5)}, plan: "-k._domainkey.sub -sub +k._domainkey.sub +sub"},
		{why: "glue", desired: sets{glued, glue}, plan: "+ns.sub +sub"},
		{why: "no glue", desired: sets{glued}, plan: "+sub", warnings: "sub answer-no-host"},
		{why: "glue no longer", current: sets{glued, glue}, desired: sets{ns, glue}, plan: "-sub +sub", warnings: "ns.sub answer-hidden"},

		{why: "a host goes", current: sets{mail, mx, cname}, desired: sets{mx, cname}, plan: "-mail", warnings: "c answer-no-host, @ answer-no-host"},
		{why: "a host loses its address", current: sets{mail, mx, cname}, desired: sets{zt.Plain("mail", "TXT", `"t"`), mx, cname}, plan: "-mail +mail", warnings: "@ answer-no-host"},
		{why: "a host that never was", changes: create(zt.Plain("_s._tcp", "SRV", "0 0 1 sip.example.com", "0 0 0 .")), plan: "+_s._tcp", warnings: "_s._tcp answer-no-host"},
		{why: "a host's own CNAME moves", current: sets{g, zt.CNAME("mail", "g"), mx}, changes: upsert(zt.CNAME("mail", "gone")), plan: "~mail", warnings: "@ answer-no-host, mail answer-no-host"},
		{why: "as it changes its policy", current: sets{g, zt.CNAME("mail", "g"), mx}, desired: sets{g, zt.Weighted(zt.CNAME("mail", "gone"), "w", 1), mx},
			plan: "-mail +mail", warnings: "@ answer-no-host, mail answer-no-host"},
		{why: "the host of a hidden set goes", current: sets{ns, mail, zt.CNAME("c.sub", "mail")}, changes: remove(mail), plan: "-mail"},
		{why: "a wildcard takes over", current: sets{mail, mx}, desired: sets{zt.A("*", 1), mx}, plan: "-mail +*"},
		{why: "a wildcard is hidden", current: sets{zt.A("*", 1), mx}, changes: create(zt.Plain("x.mail", "TXT", `"t"`)), plan: "+x.mail",
			warnings: "@ answer-no-host, x.mail answer-wildcard-ended, x.mail answer-wildcard-ended"},
		{why: "a hidden record set ends a wildcard's address too", current: sets{zt.A("*", 1)}, changes: create(zt.A("x.shop", 1), zt.Plain("x.shop", "NS", "ns.example.net.")),
			plan: "+x.shop +x.shop", warnings: "x.shop answer-hidden, x.shop answer-wildcard-ended"},
		{why: "a host that was missing before", current: sets{mx, cname, g}, desired: sets{zt.TTL(mx, 5), cname}, plan: "-@ -g +@"},
		{why: "a host that a partial listing may lack", zone: changeset.Zone{Name: zt.Name, SetCount: 50}, changes: create(cname), plan: "+c"},
		{why: "a challenge between renewals", desired: sets{zt.CNAME("_acme-challenge.a", "_acme-challenge")}, plan: "+_acme-challenge.a"},

		{why: "a doubled name", changes: create(zt.A("www.example.com", 1), zt.A("myexample.com", 1)), plan: "+myexample.com +www.example.com", warnings: "www.example.com answer-doubled-zone"},
		{why: "a doubled host", current: sets{zt.A("*", 1)}, changes: create(zt.CNAME("c", "mail.example.com")), plan: "+c", warnings: "c answer-doubled-zone"},
		{why: "doubled already", current: sets{zt.A("example.com", 1)}, desired: sets{zt.A("example.com", 2)}, plan: "-example.com +example.com"},

		{why: "a default goes", current: sets{located(g, "*"), located(g, "US")}, desired: sets{located(g, "US")}, plan: "-g", warnings: "g answer-no-default"},
		{why: "a simple set becomes some countries", current: sets{g}, desired: sets{located(g, "US")}, plan: "-g +g", warnings: "g answer-no-default"},
		{why: "there never was one", current: sets{located(g, "US")}, desired: sets{located(g, "DE"), located(zt.A("new", 1), "US")}, plan: "-g +g +new"},

		{why: "external-dns's set and mark", current: and(pad, g, zt.Plain("a-g", "TXT", mark)), desired: pad, plan: "-a-g -g", warnings: "a-g owner-mark, g owner-mark"},
		{why: "its older mark", current: and(pad, g, zt.Plain("g", "TXT", mark)), changes: remove(g), plan: "-g", warnings: "g owner-mark"},
	})
}

func TestAudit(t *testing.T) {
	findings, err := changeset.Audit(zone, slices.Concat(zt.Apex(), sets{
		zt.Plain("sub", "NS", "ns.sub.example.com."), zt.A("ns.sub", 1), zt.CNAME("hidden.sub", "gone"),
		zt.Alias("dangling", "A", "gone"), zt.Alias("lb", "A", zt.Balancer), zt.CNAME("c", "gone"), zt.CNAME("fine", "x.sub"),
		zt.A("www.example.com", 1), located(zt.A("g", 1), "US"), located(zt.A("g", 1), "DE"), located(zt.A("all", 1), "*"), zt.A("other.net.", 1),
	}))
	const want = "c answer-no-host, dangling safe-dangling-alias, g answer-no-default, hidden.sub answer-hidden, other.net name-in-zone, www.example.com answer-doubled-zone"
	if got := brief(findings); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := changeset.Audit(changeset.Zone{Name: "com"}, zt.Apex()); brief(problemsOf(err)) != "zone-name" {
		t.Errorf("another zone's listing: %v", err)
	}
}
