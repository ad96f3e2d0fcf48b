package check

import (
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	st "github.com/r53plan/r53plan/changeset/internal/stagetest"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

type sets = []zt.Set

var (
	host, wild = zt.A("host", 1), zt.A("*", 1)
	alias, mx  = zt.Alias("alias", "A", "host"), zt.Plain("@", "MX", "1 host.example.com.")
	ns, hidden = zt.Plain("sub", "NS", "ns.example.net."), zt.A("x.sub", 1)
)

const spf = `"v=spf1 -all"`

var outward, oldSPF = zt.CNAME("host", "x.net."), zt.Plain("@", "SPF", spf)

func txt(name string, values ...string) zt.Set { return zt.Plain(name, "TXT", values...) }

func in(country string) zt.Set {
	return zt.With(host, func(s *zt.Set) { s.SetIdentifier, s.GeoLocation = &country, &types.GeoLocation{CountryCode: &country} })
}

func unclaimed(v *zone.View) []zone.Claim {
	return slices.Repeat([]zone.Claim{{Index: zone.None}}, v.Len())
}

// Each row has what stays, goes and comes.
func TestChanges(t *testing.T) {
	guard := func(name types.ChangeGuardrailName) func(*zone.Details) {
		return func(d *zone.Details) { d.Guardrails = append(d.Guardrails, name) }
	}
	for _, c := range []struct {
		why                string
		stays, goes, comes sets
		details            func(*zone.Details)
		allowed            problem.Allowance
		want               string
	}{
		{why: "what is listed is never at fault", stays: sets{host, zt.CNAME("host", "gone"), zt.Alias("x", "A", "gone"), ns, hidden}, comes: sets{zt.A("new", 1)}},
		{why: "the written set is blamed", stays: sets{host}, comes: sets{zt.CNAME("host", "x.net.")}, want: "host cname-exclusive"},
		{why: "only the result counts", goes: sets{host}, comes: sets{zt.CNAME("host", "x.net.")}},

		{why: "a missing target", comes: sets{alias}, want: "alias alias-target-exists"},
		{why: "a wildcard for one", stays: sets{wild}, comes: sets{alias}, want: "alias open-loops?"},

		{why: "a target goes", stays: sets{alias}, goes: sets{host}, want: "host safe-dangling-alias"},
		{why: "allowed", stays: sets{alias}, goes: sets{host}, allowed: problem.DanglingAlias, want: "host safe-dangling-alias?"},
		{why: "guarded", stays: sets{alias}, goes: sets{host}, allowed: problem.DanglingAlias, details: guard("ALIAS_TARGET_CHECK"), want: "host guard-optional"},
		{why: "its wildcard goes", stays: sets{alias}, goes: sets{wild}, want: "* safe-dangling-alias"},
		{why: "or is hidden", stays: sets{alias, wild}, comes: sets{zt.A("x.host", 1)}, want: "x.host answer-wildcard-ended?, x.host safe-dangling-alias"},

		{why: "a linked zone", comes: sets{host}, details: func(d *zone.Details) { d.LinkedService = "s" }, want: "linked-service"},
		{why: "a protection", comes: sets{host, wild}, want: "host protection", details: func(d *zone.Details) {
			d.Protections = []types.ResourceRecordSetProtection{{RecordName: new("HOST.example.com"), RecordType: "A"}}
		}},
		{why: "an active group", goes: sets{host, ns}, details: guard("ACTIVE_RECORD_CHECK"), want: "host guard-optional?"},
		{why: "an active location", stays: sets{in("DE")}, goes: sets{in("US")}, details: guard("ACTIVE_RECORD_CHECK"), want: "host guard-optional?"},
		{why: "a simple set is no location", goes: sets{host}, comes: sets{in("US")}, details: guard("ACTIVE_RECORD_CHECK"), want: "host answer-no-default?"},
		{why: "occlusion blames the set", stays: sets{ns}, comes: sets{hidden}, details: guard("NS_OCCLUSION_CHECK"), want: "x.sub answer-hidden?, x.sub guard-optional"},
		{why: "or the delegation", stays: sets{hidden}, comes: sets{ns}, details: guard("NS_OCCLUSION_CHECK"), want: "sub guard-optional, x.sub answer-hidden?"},
		{why: "but not glue", stays: sets{hidden}, comes: sets{zt.Plain("sub", "NS", "x.sub.example.com")}, details: guard("NS_OCCLUSION_CHECK")},

		{why: "a host goes", stays: sets{mx}, goes: sets{host}, want: "@ answer-no-host?"},
		{why: "a host's CNAME moves", stays: sets{mx}, goes: sets{zt.CNAME("host", "x.net.")}, comes: sets{zt.CNAME("host", "@")}, want: "@ answer-no-host?"},
		{why: "glue is left under another delegation", stays: sets{hidden, zt.Plain("x.sub", "NS", "x.net.")}, goes: sets{zt.Plain("sub", "NS", "x.sub.example.com")},
			want: "x.sub answer-hidden?"},
		{why: "a hidden set has one warning", stays: sets{ns}, comes: sets{zt.CNAME("c.sub", "gone.example.com")}, want: "c.sub answer-hidden?"},
		{why: "a doubled name", comes: sets{zt.A("example.com", 1)}, want: "example.com answer-doubled-zone?"},

		{why: "a TXT ends a wildcard's address", stays: sets{wild}, comes: sets{txt("shop", `"t"`)}, want: "shop answer-wildcard-ended?"},
		{why: "so does one beneath the name", stays: sets{wild}, comes: sets{txt("_acme-challenge.shop", `"t"`)}, want: "_acme-challenge.shop answer-wildcard-ended?"},
		{why: "once for each name", stays: sets{zt.CNAME("*", "x.net.")}, comes: sets{txt("_a.shop", `"t"`), txt("_b.shop", `"t"`)}, want: "_a.shop answer-wildcard-ended?"},
		{why: "unless it gets an address", stays: sets{wild}, comes: sets{txt("_a.shop", `"t"`), zt.A("shop", 2)}},
		{why: "or is delegated", stays: sets{wild}, comes: sets{ns}},
		{why: "or needs none", stays: sets{wild}, comes: sets{txt("_dmarc", `"t"`), txt("k._domainkey", `"t"`)}},
		{why: "or had none", stays: sets{txt("*", `"t"`)}, comes: sets{txt("shop", `"t"`)}},
		{why: "or existed", stays: sets{wild, zt.A("x.shop", 1)}, comes: sets{txt("shop", `"t"`)}},
		{why: "or the wildcard is removed too", goes: sets{wild}, comes: sets{txt("shop", `"t"`)}},

		{why: "a new host is a CNAME", stays: sets{outward}, comes: sets{mx}, want: "@ answer-host-cname?"},
		{why: "by a wildcard", stays: sets{zt.CNAME("*", "x.net.")}, comes: sets{mx}, want: "@ answer-host-cname?"},
		{why: "a host becomes one", stays: sets{mx}, goes: sets{host}, comes: sets{outward}, want: "@ answer-host-cname?"},
		{why: "it was one before", stays: sets{outward}, goes: sets{mx}, comes: sets{zt.TTL(mx, 5)}},
		{why: "an alias is none", stays: sets{zt.Alias("host", "A", zt.Balancer)}, comes: sets{mx}},
		{why: "an IP address as a host", comes: sets{zt.Plain("m", "MX", "1 192.0.2.1"), zt.Plain("n", "NS", "2001:db8::1."), zt.Plain("s", "SRV", "0 0 1 192.0.2.1.")},
			want: "m answer-not-a-host?, n answer-not-a-host?, s answer-not-a-host?"},
		{why: "text as a target", comes: sets{zt.Plain("_dmarc", "CNAME", "v=DMARC1;p=reject"), zt.Plain("u", "CNAME", "https://example.net/")},
			want: "_dmarc answer-not-a-host?, u answer-not-a-host?"},
		{why: "odd names that work", comes: sets{zt.Plain("1", "CNAME", "1.0/25.2.0.192.in-addr.arpa."), zt.Plain("b", "CNAME", "_X.Bücher.example"), zt.Plain("m", "MX", "0 .")}},

		{why: "a second SPF policy", goes: sets{txt("@", spf)}, comes: sets{txt("@", spf, `"V=SPF1" " mx"`)}, want: "@ mail-spf-twice?"},
		{why: "two before", goes: sets{txt("@", spf, `"v=spf1"`)}, comes: sets{txt("@", spf, `"v=spf1"`, `"t"`)}},
		{why: "one among other values", comes: sets{txt("@", spf, `"v=spf10"`, `"spf2.0/pra -all"`, `"v=DKIM1; p="`, `"v=DMARC1"`)}},
		{why: "two DMARC records", comes: sets{txt("_dmarc", `"v=DMARC1; p=none"`, `"v = DMARC1;p=reject"`)}, want: "_dmarc mail-dmarc-twice?"},
		{why: "a split key", comes: sets{txt("k._domainkey", `"k=rsa; p=MIIB"`, `"IjAN+/AQAB=="`)}, want: "k._domainkey mail-dkim-split?"},
		{why: "a key apart from its tags", comes: sets{txt("k", `"v=DKIM1; k=rsa;"`, `"p=MIIB"`)}, want: "k mail-dkim-split?"},
		{why: "a key in two strings", comes: sets{txt("k._domainkey", `"v=DKIM1; p=MIIB" "IjAN"`)}},
		{why: "a policy of type SPF", comes: sets{oldSPF, txt("@", `"t"`)}, want: "@ mail-spf-type?"},
		{why: "its TXT copy goes", stays: sets{oldSPF}, goes: sets{txt("@", spf)}, want: "@ mail-spf-type?"},
		{why: "with its TXT copy", comes: sets{oldSPF, txt("@", spf)}},
		{why: "without one before", stays: sets{oldSPF}, comes: sets{txt("@", `"t"`)}},

		{why: "a validation record", goes: sets{zt.CNAME("_1", "_2.x.acm-validations.aws.")}, want: "_1 acm-validation?"},
		{why: "a mark with a prefix", stays: sets{txt("own.a-host", `"heritage=external-dns"`)}, goes: sets{host}, want: "host owner-mark?"},
		{why: "a mark", stays: sets{zt.Plain("a-host", "TXT", `"heritage=external-dns"`)}, goes: sets{host}, want: "host owner-mark?"},
	} {
		v := st.View(slices.Concat(c.stays, c.goes), slices.Concat(c.stays, c.comes))
		if c.details != nil {
			c.details(&v.Details)
		}
		if got := st.Problems(Changes(v, unclaimed(v), st.Config(func(cfg *option.Config) { cfg.Allowed = c.allowed }))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestBlockedMeansThatAnotherOwnerCouldHelp(t *testing.T) {
	v := st.View(sets{host}, sets{host, zt.CNAME("host", "x.net.")})
	for claim, want := range map[zone.Claim]bool{{Index: zone.None, Foreign: true}: true, {Index: 0}: false} {
		if found := Changes(v, []zone.Claim{claim}, st.Config(nil)); found[0].Blocked != want {
			t.Errorf("with %+v: %+v", claim, found)
		}
	}
}

func TestRemovalThresholds(t *testing.T) {
	for _, c := range []struct {
		lost, managed, foreign, unlisted int
		refused                          bool
	}{
		{lost: 2, managed: 2},
		{lost: 3, managed: 5, refused: true},
		{lost: 3, managed: 6},
		{lost: 3, managed: 3, foreign: 3},
		{lost: 3, managed: 3, unlisted: 5},
		{lost: 9, managed: 9, foreign: 99},
		{lost: 10, managed: 33, foreign: 99, refused: true},
		{lost: 10, managed: 34},
	} {
		all := zt.Hosts("h%d", c.managed+c.foreign, 1)
		v := st.View(all, all[c.lost:])
		v.SetCount = len(all) + c.unlisted
		claims := append(make([]zone.Claim, c.managed), slices.Repeat([]zone.Claim{{Foreign: true}}, c.foreign)...)
		if found := Removals(v, claims, false, st.Config(nil)); found.StopsPlan() != c.refused {
			t.Errorf("%+v: got %q", c, st.Problems(found))
		}
	}
	v := st.View(sets{host}, nil)
	if got := st.Problems(Removals(v, unclaimed(v), true, st.Config(nil))); got != "safe-empty-desired" {
		t.Errorf("an empty source gives %q", got)
	}
}
