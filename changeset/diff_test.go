package changeset_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

func noZoneID(s zt.Set) zt.Set {
	return zt.With(s, func(s *zt.Set) { s.AliasTarget.HostedZoneId = nil })
}

func inZone(s zt.Set, id string) zt.Set {
	return zt.With(s, func(s *zt.Set) { s.AliasTarget.HostedZoneId = &id })
}

func checked(s zt.Set) zt.Set {
	s.HealthCheckId = new(zt.HealthCheck)
	return s
}

func soaAt(name string) zt.Set { return zt.Plain(name, "SOA", "a. b. 1 2 3 4 5") }

func noTTL(s zt.Set) zt.Set {
	s.TTL = nil
	return s
}

func TestMeaning(t *testing.T) {
	a, lb := zt.A("a", 1), zt.Alias("lb", "A", zt.Balancer)
	unlisted := zt.Alias("lb", "A", "x.xx-new-1.elb.amazonaws.com.")
	newer := zt.With(zt.A("new", 1), func(s *zt.Set) { s.SetIdentifier = new("by a newer policy") })
	traffic := zt.Set{Name: new(zt.Full("tp")), Type: "A", TrafficPolicyInstanceId: new("i")}
	overlong := zt.A(strings.Repeat(strings.Repeat("a", 60)+".", 3)+strings.Repeat("b", 59), 1)
	runRows(t, []row{
		{why: "a bare label", desired: sets{zt.With(zt.A("www", 1), func(s *zt.Set) { s.Name = new("www") })}, refused: "www name-in-zone", mentions: "did you mean www.example.com.?"},
		{why: "a name with its trailing dot is not relative", desired: sets{zt.A("www.example.net.", 1)}, refused: "www.example.net name-in-zone", mentions: "outside the zone example.com. [name-in-zone]"},
		{why: "@", desired: sets{zt.A("@.", 1)}, refused: `\100 name-in-zone`, mentions: "write example.com."},
		{why: "no TTL", desired: sets{noTTL(a)}, refused: "a set-no-ttl"},
		{why: "a default TTL", current: sets{a}, desired: sets{noTTL(a), noTTL(zt.A("b", 1)), lb}, opts: with(changeset.DefaultTTL(60)), plan: "+b +lb"},
		{why: "equal repeats", desired: sets{a, zt.A("A", 1, 1)}, plan: "+a"},
		{why: "differing repeats", desired: sets{a, zt.A("A", 2)}, refused: "a key-twice, a key-twice", mentions: "desired[1] a.example.com. A"},
		{why: "a repeat that differs from the listed set", current: sets{a}, desired: sets{zt.A("a", 2), a}, refused: "a key-twice, a key-twice"},
		{why: "a listing that repeats a key", current: sets{zt.A("a", 2), zt.Plain("a", "TXT", `"t"`), a, a}, desired: sets{a, zt.Plain("a", "TXT", "t")}},
		{why: "the zone ID listed for the target", current: sets{inZone(unlisted, "ZNEW")}, desired: sets{noZoneID(unlisted), noZoneID(zt.Alias("b", "A", "X.xx-new-1.elb.amazonaws.com."))}, plan: "+b", mentions: "ZNEW"},
		{why: "an unknown target's zone ID", desired: sets{noZoneID(unlisted)}, refused: "lb alias-zone-id"},
		{why: "this zone's ID is not given", zone: changeset.Zone{Name: zt.Name}, desired: sets{a, noZoneID(zt.Alias("b", "A", "a"))}, refused: "b alias-zone-id"},
		{why: "order needs no zone ID", zone: changeset.Zone{Name: zt.Name}, desired: sets{zt.A("z", 1), zt.Alias("b", "A", "z")}, plan: "+z +b"},
		{why: "another zone of one's own", desired: sets{a, inZone(zt.Alias("b", "A", "a"), "ZOTHER")}, refused: "b alias-zone-match"},
		{why: "another service's zone", desired: sets{inZone(lb, "Z2FDTNDATAQYW2")}, refused: "lb alias-zone-match", mentions: zt.BalancerZone},
		{why: "any ID but the balancer's own", desired: sets{inZone(lb, "ZNEW")}, refused: "lb alias-zone-match", mentions: zt.BalancerZone},
		{why: "an ID with one source is not enforced", desired: sets{inZone(zt.Alias("a", "A", "d.execute-api.af-south-1.amazonaws.com."), "ZNEW")}, plan: "+a", warnings: "a alias-zone-match"},
		{why: "a name outside the service's domain", desired: sets{inZone(zt.Alias("a", "A", "b.s3.amazonaws.com."), "Z1BKCTXD74EZPE")}, refused: "a alias-service-domain", mentions: "s3-website-eu-west-1"},
		{why: "a region and an ID that are both new", desired: sets{inZone(unlisted, "ZNEW"), inZone(zt.Alias("b", "A", "x.eusc-de-east-1.elb.amazonaws.eu."), "ZNEW")}, plan: "+b +lb"},
		{why: "a VPC endpoint's zone is inferred", desired: sets{noZoneID(zt.Alias("a", "A", "vpce-1.svc.us-east-1.vpce.amazonaws.com."))}, plan: "+a", mentions: "Z7HUB22UULQXV"},
		{why: "a CNAME alias to a service", desired: sets{zt.Alias("a", "CNAME", zt.Balancer)}, plan: "+a", warnings: "a open-soft-rules"},
		{why: "a health check that is listed on a simple set", current: sets{checked(a)}, desired: sets{checked(zt.A("a", 2))}, plan: "-a +a", warnings: "a health-check-simple"},
		{why: "one that is not", current: sets{a}, desired: sets{checked(a)}, refused: "a health-check-simple"},
		{why: "an SOA below the apex", current: zt.Apex(), desired: append(zt.Apex(), soaAt("sub")), refused: "sub soa-below-apex"},
		{why: "the legacy ID is not written", desired: sets{inZone(lb, "Z3DZXE0Q79N41H")}, plan: "+lb", mentions: zt.BalancerZone},
		{why: "a private zone named after a service", zone: changeset.Zone{Name: "elb.amazonaws.com", ID: zt.ID, Private: true},
			desired: sets{zt.Alias("x.elb.amazonaws.com.", "A", zt.Balancer), inZone(zt.Alias("y.elb.amazonaws.com.", "A", "d.cloudfront.net."), "")},
			plan:    "+x.elb.amazonaws.com +y.elb.amazonaws.com", warnings: "y.elb.amazonaws.com open-soft-rules"},
		{why: "oddities as listed", current: sets{newer, traffic, zt.Alias("d", "A", "gone"), zt.Plain("n", "NEW", "x")},
			desired: sets{newer, traffic, zt.Alias("D", "A", "gone"), zt.Plain("n", "new", "x"), a}, plan: "+a"},
		{why: "a newer type changes", current: sets{zt.Plain("n", "NEW", "x")}, desired: sets{zt.Plain("n", "NEW", "y")}, plan: "-n +n", warnings: "n set-type"},
		{why: "a misspelt type", desired: sets{zt.Plain("n", "CNMAE", "y")}, refused: "n set-type"},
		{why: "a traffic policy's group", current: sets{traffic}, desired: sets{zt.Weighted(zt.A("tp", 1), "w", 1)}, refused: "tp traffic-policy"},
		{why: "a traffic policy's key", current: sets{traffic}, desired: sets{zt.A("tp", 1)}, refused: "tp traffic-policy"},
		{why: "listed sets with no usable name", current: sets{{}, zt.A("other.net.", 1), overlong}, desired: sets{a, overlong}, plan: "+a",
			warnings: "listed-oddly, listed-oddly, other.net listed-oddly"},
		{why: "a listing of another zone", zone: changeset.Zone{Name: "com"}, current: zt.Apex(), desired: sets{a}, refused: "zone-name"},
		{why: "even if desired agrees with it", zone: changeset.Zone{Name: "com"}, current: zt.Apex(), desired: zt.Apex()[1:], refused: "zone-name"},
		{why: "the apex NS twice", current: zt.Apex(), desired: sets{zt.Plain("@", "NS", "a.net."), zt.Plain("@", "NS", "b.net.")}, refused: "@ key-twice, @ key-twice"},
		{why: "a target in someone's zone", desired: sets{inZone(zt.Alias("a", "A", "app.example.org."), "ZOTHER")}, plan: "+a", warnings: "a alias-zone-match"},
		{why: "a zone under an AWS domain, with no ID", zone: changeset.Zone{Name: "x.amazonaws.com"},
			current: sets{zt.A("t.x.amazonaws.com.", 1), zt.Alias("a.x.amazonaws.com.", "A", "t.x.amazonaws.com.")},
			desired: sets{zt.Alias("a.x.amazonaws.com.", "A", "t.x.amazonaws.com.")}, refused: "t.x.amazonaws.com safe-dangling-alias"},
		{why: "a self-CNAME", desired: sets{zt.CNAME("a", "A")}, refused: "a alias-loop"},
		{why: "an alias loop through an unchanged alias", current: sets{a, zt.Alias("b", "A", "a")}, desired: sets{zt.Alias("a", "A", "b"), zt.Alias("b", "A", "a")}, refused: "a alias-loop"},
		{why: "a loop with a CNAME", desired: sets{zt.Alias("a", "CNAME", "b"), zt.CNAME("b", "a")}, plan: "+b +a", warnings: "a open-loops, b answer-no-host, b open-loops"},
		{why: "a target of another type", desired: sets{a, zt.Alias("b", "AAAA", "a")}, refused: "b alias-target-exists"},
		{why: "a target under a wildcard", desired: sets{zt.A("*.w", 1), zt.Alias("b", "A", "x.w")}, plan: "+*.w +b", warnings: "b open-loops"},
	})
}

func TestBadInputGivesEveryProblemAtOnce(t *testing.T) {
	desired := sets{
		{}, zt.A("a\xff", 1), zt.A(`a\9`, 1), zt.Plain("empty", "A", ""), zt.A("fine", 1),
		{Name: new(zt.Full("nil")), Type: "TXT", TTL: new(int64(1)), ResourceRecords: make([]types.ResourceRecord, 1)},
		{Name: new(zt.Full("alias")), Type: "A", AliasTarget: &types.AliasTarget{}},
		zt.CNAME("both", "x"), zt.Plain("both", "A", "\x1b[2J"),
	}
	plan, err := changeset.Diff(zone, nil, desired, changeset.Option{})
	const want = "name-empty, set-no-ttl, set-shape, set-type, name-escape-in, name-escape-in, alias alias-shape, both type-a, both cname-exclusive, empty value-empty, nil value-empty"
	if got := brief(problemsOf(err)); got != want || plan != nil {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if first, ok := errors.AsType[*changeset.Problem](err); !ok || first.Index != 0 || strings.Contains(err.Error(), "\x1b") || !utf8.ValidString(err.Error()) {
		t.Errorf("got %q", err)
	}

	_, err = changeset.Diff(changeset.Zone{}, nil, desired[3:4], changeset.Manage(nil), limit(1001), changeset.Comment(strings.Repeat("\x00", 257)),
		changeset.Ignore("^_.*$"), changeset.Ignore("*", "CNMAE"), changeset.Ignore("bü*"), changeset.SkipInvalid())
	if got, want := brief(problemsOf(err)), "limit-comment, limit-comment, option, option, option, option, option, zone-name, empty value-empty"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestSafeDefaults(t *testing.T) {
	hosts := zt.Hosts("h%02d", 34, 1)
	var notes sets
	for _, h := range hosts[:10] {
		notes = append(notes, zt.Plain(*h.Name, "TXT", `"x"`))
	}
	const tenGone = "-h00 -h01 -h02 -h03 -h04 -h05 -h06 -h07 -h08 -h09"
	otherNS := zt.TTL(zt.Plain("@", "NS", "ns.example.org."), 5)
	target, alias := zt.A("t", 1), zt.Alias("a", "A", "t")
	dual, bare := zt.Alias("v6", "AAAA", "dualstack."+zt.Balancer), zt.Alias("v6", "AAAA", zt.Balancer)
	allow := func(a changeset.Allowance) []changeset.Option { return with(changeset.Allow(a)) }
	runRows(t, []row{
		{why: "empty desired", current: hosts[:1], refused: "safe-empty-desired"},
		{why: "empty desired, allowed", current: hosts[:10], opts: allow(changeset.EmptyDesired), plan: tenGone},
		{why: "empty desired, nothing to delete", current: zt.Apex()},
		{why: "ten of 33", current: slices.Concat(hosts[:33], zt.Apex()), desired: hosts[10:33], refused: "safe-mass-removal"},
		{why: "ten of 33, allowed", current: hosts[:33], desired: hosts[10:33], opts: allow(changeset.MassRemoval), plan: tenGone},
		{why: "ten of 34", current: hosts, desired: hosts[10:], plan: tenGone},
		{why: "nine of 18", current: hosts[:18], desired: hosts[9:18], plan: strings.TrimSuffix(tenGone, " -h09")},
		{why: "three of five", current: append(zt.Apex(), hosts[:5]...), desired: hosts[3:5], refused: "safe-mass-removal", mentions: "over half"},
		{why: "two of three", current: hosts[:3], desired: hosts[2:3], plan: "-h00 -h01"},
		{why: "half of a zone that is listed in part", zone: changeset.Zone{Name: zt.Name, SetCount: 9}, current: hosts[:4], desired: hosts[3:4], plan: "-h00 -h01 -h02"},
		{why: "groups count, not names", current: slices.Concat(hosts[:10], notes), desired: notes, refused: "safe-mass-removal"},
		{why: "a name that gains a type loses none", current: hosts[:10], desired: notes, plan: tenGone + strings.ReplaceAll(" "+tenGone, "-", "+")},
		{why: "only the apex is empty", current: append(zt.Apex(), hosts[0]), desired: zt.Apex(), refused: "safe-empty-desired"},
		{why: "a child's listing", current: hosts[:1], desired: sets{zt.A("a.sub", 1), soaAt("sub")}, opts: with(changeset.SkipInvalid()), refused: "sub zone-name"},
		{why: "a stranger's listing, once", current: hosts[:1], desired: sets{zt.A("example.net.", 1), soaAt("example.net.")}, refused: "example.net zone-name"},
		{why: "only managed names count", current: hosts, desired: hosts[10:20], opts: with(changeset.Ignore("h2*"), changeset.Ignore("h3*")), refused: "safe-mass-removal"},
		{why: "own keys do not count", current: hosts[:11], opts: with(changeset.Own(normalize.Keys(hosts[:10])...)), plan: tenGone},
		{why: "other name servers", current: zt.Apex(), desired: sets{otherNS}, warnings: "@ safe-apex-values"},
		{why: "no apex in the listing", desired: zt.Apex(), warnings: "@ safe-apex-values, @ safe-apex-values"},
		{why: "other name servers, allowed", current: zt.Apex(), desired: sets{otherNS}, opts: allow(changeset.ApexChange), plan: "~@"},
		{why: "the SOA's TTL", current: zt.Apex(), desired: sets{zt.TTL(zt.Apex()[1], 5)}, plan: "~@"},
		{why: "an orphan", current: sets{target, alias}, desired: sets{alias}, refused: "t safe-dangling-alias"},
		{why: "an orphan, allowed", current: sets{target, alias}, desired: sets{alias}, opts: allow(changeset.DanglingAlias), plan: "-t", warnings: "t safe-dangling-alias"},
		{why: "an orphan by a change of type", current: sets{target, alias}, desired: sets{zt.CNAME("t", "x.net."), alias}, refused: "t safe-dangling-alias"},
		{why: "a wildcard is no excuse to remove a target", current: sets{target, zt.A("*", 1)}, desired: sets{zt.A("*", 1), alias}, refused: "a alias-target-exists"},
		{why: "an alias loses its wildcard", current: sets{zt.A("*", 1), alias}, desired: sets{alias}, refused: "* safe-dangling-alias"},
		{why: "an alias's wildcard is hidden", current: sets{zt.A("*", 1), alias}, desired: sets{zt.A("*", 1), alias, zt.A("x.t", 1)}, refused: "x.t safe-dangling-alias"},
		{why: "dualstack stays", current: sets{dual}, desired: sets{bare}, warnings: "v6 safe-dualstack"},
		{why: "dualstack stays across a policy change", current: sets{zt.Weighted(dual, "w", 1)}, desired: sets{bare}, plan: "-v6 +v6", warnings: "v6 safe-dualstack",
			mentions: "+ v6.example.com. AAAA  alias to dualstack."},
		{why: "dualstack goes, allowed", current: sets{dual}, desired: sets{bare}, opts: allow(changeset.DualstackRemoval), plan: "-v6 +v6"},
	})
}

func TestOwnership(t *testing.T) {
	mine, theirs := zt.Failover(zt.A("f", 1), "mine", "PRIMARY"), zt.Failover(zt.A("f", 2), "theirs", "SECONDARY")
	a, b, acm := zt.A("a", 1), zt.A("b", 1), zt.CNAME("_x.www", "_y.acm-validations.aws.")
	own := func(s ...zt.Set) changeset.Option { return changeset.Own(normalize.Keys(s)...) }
	onlyA := changeset.Manage(func(k normalize.Key) bool { return k.Type == "A" })
	runRows(t, []row{
		{why: "by keys", current: sets{a, b}, desired: sets{zt.A("c", 1)}, opts: with(own(a)), plan: "-a +c"},
		{why: "no keys", current: sets{a}, opts: with(changeset.Own())},
		{why: "a sibling", current: sets{mine, theirs}, desired: sets{zt.Latency(zt.A("f", 1), "mine", "us-east-1")}, opts: with(own(mine)),
			refused: "f group-one-policy", mentions: "f.example.com. A 'theirs' is not among the record sets"},
		{why: "someone's alias", current: sets{a, zt.Alias("x", "A", "a")}, opts: with(own(a)), refused: "a safe-dangling-alias"},
		{why: "someone's key, even if equal", current: sets{a}, desired: sets{a}, opts: with(own()), refused: "a not-owned"},
		{why: "adopted", current: sets{a, b}, desired: sets{zt.A("a", 2)}, opts: with(own(), changeset.Allow(changeset.Adoption)), plan: "-a +a"},
		{why: "by predicate", current: sets{a, b, acm}, desired: sets{a}, opts: with(onlyA), plan: "-b"},
		{why: "new, outside the predicate", desired: sets{acm}, opts: with(onlyA), refused: "_x.www not-owned"},
		{why: "a relative pattern", current: sets{a, acm, zt.Plain("_d", "TXT", `"t"`)}, desired: sets{a}, opts: with(changeset.Ignore("_*", "cname")), plan: "-_d"},
		{why: "absolute patterns", current: sets{a, b, acm, zt.A("@", 1), zt.A("*.www", 1)}, desired: sets{a}, opts: with(changeset.Ignore("*.WWW.example.com."), changeset.Ignore("@")), plan: "-b"},
		{why: "a pattern matches characters, not escapes", current: sets{a, zt.A("*", 1), zt.A("h2", 1)}, desired: sets{a}, opts: with(changeset.Ignore("*2")), plan: "-*"},
		{why: "an escaped star is the wildcard alone", current: sets{a, b, zt.A("*", 1)}, desired: sets{a}, opts: with(changeset.Ignore(`\052`)), plan: "-b"},
		{why: "a pattern that matches nothing", current: sets{a, b}, desired: sets{a}, opts: with(changeset.Ignore("k8z-*")), plan: "-b", warnings: "pattern-unused"},
		{why: "which is no matter with no removal", current: sets{a}, desired: sets{a, b}, opts: with(changeset.Ignore("k8z-*")), plan: "+b"},
		{why: "a regular expression that could be a glob", current: sets{a, zt.A("k8s-web", 1)}, desired: sets{a}, opts: with(changeset.Ignore("k8s.*")), refused: "option", mentions: "write 'k8s*'"},
		{why: "only some patterns", current: sets{a, b, acm, zt.A("c", 1)}, desired: sets{a}, opts: with(changeset.Only("a"), changeset.Only("*.www")), plan: "-_x.www", warnings: "_x.www acm-validation"},
		{why: "outside them, as listed", current: sets{a, b}, desired: sets{b}, opts: with(changeset.Only("a"), changeset.Allow(changeset.MassRemoval)), plan: "-a"},
		{why: "desired outside them", current: sets{a}, desired: sets{a, b}, opts: with(changeset.Only("a")), warnings: "left-out", mentions: "1 record set that differs"},
		{why: "no removals", current: sets{a, b}, desired: sets{zt.A("a", 2)}, opts: with(changeset.NoRemovals()), plan: "-a +a"},
		{why: "a kept set is in the way", current: sets{a}, desired: sets{zt.CNAME("a", "b")}, opts: with(changeset.NoRemovals()), refused: "a cname-exclusive"},
	})
}

func located(s zt.Set, country string) zt.Set {
	s.SetIdentifier, s.GeoLocation = &country, &types.GeoLocation{CountryCode: &country}
	return s
}

func TestPatternsInOtherLanguages(t *testing.T) {
	for _, pattern := range []string{"k8s-.*", "k8s-%", "'k8s-*'", `"a"`, "“a”", "_.*", ".*", `a\..*`, "a.+", "^a", "a|b", "/a/", "!a", "a;b", "a b"} {
		_, err := changeset.Diff(zone, nil, nil, changeset.Ignore(pattern))
		if got := brief(problemsOf(err)); got != "option" {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}

func TestMethods(t *testing.T) {
	guarded := func(names ...types.ChangeGuardrailName) changeset.Zone {
		return changeset.Zone{Name: zt.Name, ID: zt.ID, Guardrails: names}
	}
	unguarded, w := with(changeset.PreferUpsert()), zt.Weighted(zt.A("t", 1), "w", 1)
	t1, t2, alias, occluding := zt.A("t", 1), zt.A("t", 2), zt.Alias("a", "A", "t"), guarded("NS_OCCLUSION_CHECK")
	nested := sets{zt.Plain("sub", "NS", "ns.in.sub.example.com."), zt.Plain("in.sub", "NS", "ns.example.net.")}
	ns := zt.Plain("sub", "NS", "ns.example.net.")
	runRows(t, []row{
		{why: "values", current: sets{t1}, desired: sets{t2, zt.A("n", 1)}, opts: unguarded, plan: "~n ~t", mentions: "unconditional UPSERT"},
		{why: "a weight", current: sets{w}, desired: sets{zt.Weighted(t1, "w", 2)}, opts: unguarded, plan: "~t"},
		{why: "a weighted TTL", current: sets{w}, desired: sets{zt.TTL(w, 5)}, opts: unguarded, plan: "-t +t"},
		{why: "a slot", current: sets{zt.Latency(t1, "l", "us-east-1")}, desired: sets{zt.Latency(t1, "l", "us-west-2")}, opts: unguarded, plan: "-t +t"},
		{why: "a protection", zone: changeset.Zone{Name: zt.Name, Protections: []types.ResourceRecordSetProtection{{RecordName: new("T.example.com"), RecordType: "A", Comment: new("ask ops")}, {}}},
			desired: sets{w, zt.Plain("t", "TXT", "x")}, refused: "t protection", mentions: "ask ops"},
		{why: "a guarded target changes", zone: guarded("ALIAS_TARGET_CHECK"), current: sets{t1, alias}, desired: sets{t2, alias}, plan: "-t +t"},
		{why: "and changes its policy under someone's alias", zone: guarded("ALIAS_TARGET_CHECK"), current: sets{t1, alias}, desired: sets{w}, opts: with(changeset.Own(zt.Key(t1))), plan: "-t +t"},
		{why: "no allowance beats a guardrail", zone: guarded("ALIAS_TARGET_CHECK"), current: sets{t1, alias}, desired: sets{alias}, opts: with(changeset.Allow(changeset.DanglingAlias)), refused: "t guard-optional"},
		{why: "an active record changes", zone: guarded("ACTIVE_RECORD_CHECK"), current: sets{t1, ns}, desired: sets{w}, plan: "-sub -t +t"},
		{why: "an active record goes", zone: guarded("ACTIVE_RECORD_CHECK"), current: sets{t1, zt.A("u", 1)}, desired: sets{t1}, plan: "-u", warnings: "u guard-optional", serviceSays: "ACTIVE_RECORD_CHECK"},
		{why: "a location with a stand-in goes", zone: guarded("ACTIVE_RECORD_CHECK"), current: sets{located(t1, "US"), located(t1, "*")}, desired: sets{located(t1, "*")}, plan: "-t"},
		{why: "one with none", zone: guarded("ACTIVE_RECORD_CHECK"), current: sets{located(t1, "US"), located(t1, "DE")}, desired: sets{located(t1, "DE")}, plan: "-t", warnings: "t guard-optional", serviceSays: "ACTIVE_RECORD_CHECK"},
		{why: "an active delegation changes", zone: guarded("ACTIVE_DELEGATION_CHECK"), current: sets{ns, t1}, desired: sets{zt.TTL(ns, 5)}, plan: "-sub -t +sub"},
		{why: "an active delegation goes", zone: guarded("ACTIVE_DELEGATION_CHECK"), current: sets{ns, t1}, desired: sets{t1}, plan: "-sub", warnings: "sub guard-optional", serviceSays: "ACTIVE_DELEGATION_CHECK"},
		{why: "occlusion", zone: occluding, current: sets{zt.A("x.sub", 1)}, desired: sets{ns, zt.A("x.sub", 1), zt.A("y.sub", 1)}, refused: "sub guard-optional, y.sub guard-optional"},
		{why: "at the delegated name", zone: occluding, current: sets{ns}, desired: sets{ns, zt.Plain("sub", "TXT", `"x"`)}, refused: "sub guard-optional"},
		{why: "glue and a DS", zone: occluding, desired: sets{zt.Plain("sub", "NS", "NS1.sub.example.com"), zt.A("ns1.sub", 1), zt.Plain("sub", "DS", "1 2 3 ab")}, plan: "+ns1.sub +sub +sub"},
		{why: "glue under a second delegation", zone: occluding, current: nested, desired: append(sets{zt.A("ns.in.sub", 1)}, nested...), refused: "ns.in.sub guard-optional", mentions: "delegation in.sub"},
		{why: "what is beneath leaves with the delegation's coming", zone: occluding, current: sets{zt.A("a.sub", 1), zt.A("b.sub", 1)}, desired: sets{ns, t1}, opts: with(limit(3)), plan: "-a.sub -b.sub +sub | +t"},
		{why: "or the plan is refused", zone: occluding, current: sets{zt.A("a.sub", 1), zt.A("b.sub", 1)}, desired: sets{ns}, opts: with(limit(2)), refused: "a.sub limit-elements", mentions: "NS_OCCLUSION_CHECK"},
		{why: "another service's zone", zone: changeset.Zone{Name: zt.Name, LinkedService: "servicediscovery.amazonaws.com"}, desired: sets{t1}, opts: with(changeset.SkipInvalid()), refused: "linked-service"},
		{why: "with nothing to change", zone: changeset.Zone{Name: zt.Name, LinkedService: "servicediscovery.amazonaws.com"}, current: sets{t1}, desired: sets{t1}},
	})
}

func TestSkipInvalid(t *testing.T) {
	skip := changeset.SkipInvalid()
	bad, ok := zt.Plain("bad", "A", ""), zt.A("ok", 1)
	runRows(t, []row{
		{why: "the name stays whole", current: sets{zt.CNAME("bad", "x.net."), zt.A("old", 1)}, desired: sets{bad, ok}, opts: with(skip), plan: "-old +ok", skipped: "bad value-empty", mentions: "Skipped: desired[0]"},
		{why: "what points at it waits", desired: sets{bad, ok, zt.Alias("a", "A", "bad"), zt.CNAME("c", "a")}, opts: with(skip), plan: "+ok",
			skipped: "bad value-empty, a skip-dependency, c skip-dependency"},
		{why: "a target that exists can be pointed at", current: sets{zt.A("bad", 1)}, desired: sets{bad, zt.Alias("a", "A", "bad")}, opts: with(skip), plan: "+a", skipped: "bad value-empty"},
		{why: "its old target stays", current: sets{zt.CNAME("bad", "t"), zt.A("t", 1)}, desired: sets{bad}, opts: with(skip), skipped: "bad value-empty, t skip-dependency"},
		{why: "its wildcard stays", current: sets{zt.A("*", 1)}, desired: sets{bad}, opts: with(skip), skipped: "bad value-empty, * skip-dependency"},
		{why: "a tie", desired: sets{bad, ok, zt.Plain("owner", "TXT", "me")}, opts: with(skip, changeset.Tie(zt.Full("bad"), zt.Full("idle")), changeset.Tie(zt.Full("idle"), zt.Full("owner"))),
			plan: "+ok", skipped: "bad value-empty, owner skip-dependency"},
		{why: "a bad name deletes nothing", current: sets{zt.A("www", 1)}, desired: sets{zt.A("www.", 1), ok}, opts: with(skip), plan: "+ok", skipped: "www name-in-zone, www skip-dependency"},
		{why: "a plain one holds nothing else", current: sets{zt.A("www", 1), zt.A("old", 1)}, desired: sets{named("www", ok)}, opts: with(skip), plan: "-old", skipped: "www name-in-zone, www skip-dependency"},
		{why: "nor does a relative name that exists", current: sets{zt.A("a.eu", 1), zt.A("old", 1)}, desired: sets{named("a.eu", ok)}, opts: with(skip), plan: "-old", skipped: "a.eu name-in-zone, a.eu skip-dependency"},
		{why: "or one that does not", current: sets{zt.A("old", 1)}, desired: sets{named("a.eu", ok), ok}, opts: with(skip), plan: "-old +ok", skipped: "a.eu name-in-zone"},
		{why: "which leaves desired empty", current: sets{zt.A("old", 1)}, desired: sets{named("www", ok)}, opts: with(skip), refused: "safe-empty-desired, www name-in-zone"},
		{why: "a mistyped zone is unclear", current: sets{zt.A("www", 1)}, desired: sets{named("www.example.con", ok)}, opts: with(skip), skipped: "www.example.con name-in-zone, www skip-dependency"},
		{why: "so is an empty name", current: append(zt.Apex(), zt.A("www", 1)), desired: sets{named("", ok)}, opts: with(skip), skipped: "name-empty, www skip-dependency"},
		{why: "an unclear one holds every removal", current: sets{zt.A("www", 1)}, desired: sets{named("www.exmaple.com", ok)}, opts: with(skip), skipped: "www.exmaple.com name-in-zone, www skip-dependency"},
		{why: "tied to a bad name", desired: sets{zt.A("a..b", 1), ok}, opts: with(skip, changeset.Tie(zt.Full("a..b"), zt.Full("ok"))), skipped: "name-empty-label, ok skip-dependency"},
		{why: "a tie with a bad name of its own", desired: sets{zt.A("a", 1), ok}, opts: with(skip, changeset.Tie("a", "x..y")), plan: "+ok", skipped: "option, a skip-dependency"},
		{why: "the mail host of a skipped MX stays", current: sets{zt.Plain("bad", "MX", "1 old.example.com."), zt.A("old", 1)}, desired: sets{zt.Plain("bad", "MX", "new"), ok}, opts: with(skip),
			plan: "+ok", skipped: "bad type-mx, old skip-dependency"},
		{why: "too large", desired: sets{zt.A("big", 1, 2, 3), ok}, opts: with(skip, limit(2)), plan: "+ok", skipped: "big limit-elements"},
		{why: "a mass removal is still refused", current: zt.Hosts("h%d", 10, 1), desired: sets{bad}, opts: with(skip), refused: "safe-mass-removal, bad value-empty"},
	})
}

func TestSkippingThatUncoversProblemsEnds(t *testing.T) {
	for branches, want := range map[int]string{3: "+ok", 30: ""} {
		plan := mustPlan(t, wideBranches(branches), sets{zt.Plain("*.w0", "A", "bad"), zt.A("ok", 1)}, changeset.SkipInvalid(), limit(2))
		names := map[normalize.Name]bool{}
		for _, p := range plan.Skipped() {
			names[p.Key.Name] = true
		}
		if outline(plan) != want || len(names)+len(plan.Steps()) != 3*branches+1 {
			t.Errorf("with %d branches, %d names are skipped from %q", branches, len(names), outline(plan))
		}
	}
}

func TestUnchangedSetsDoNotAllocate(t *testing.T) {
	allocations := func(n int) float64 {
		current := zt.Mixed(n)
		desired := zt.Desired(current, 1e9, true)
		return testing.AllocsPerRun(3, func() { mustPlan(t, current, desired) })
	}
	if small, large := allocations(40), allocations(4000); large > small {
		t.Errorf("%v allocations for 40 sets, and %v for 4,000", small, large)
	}
}
