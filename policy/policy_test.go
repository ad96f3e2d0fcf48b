package policy_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

const collection = "c8c02a84-aaaa-bbbb-e0d2-d833a2f80106"

func routed(id string, edit func(*zt.Set)) zt.Set {
	return zt.With(zt.A("x", 1), func(s *zt.Set) {
		s.SetIdentifier = &id
		edit(s)
	})
}

func geo(id, continent, country, subdivision string) zt.Set {
	return routed(id, func(s *zt.Set) {
		s.GeoLocation = &types.GeoLocation{ContinentCode: &continent, CountryCode: &country, SubdivisionCode: &subdivision}
	})
}

func near(id string, g types.GeoProximityLocation) zt.Set {
	return routed(id, func(s *zt.Set) { s.GeoProximityLocation = &g })
}

func at(id, latitude, longitude string) zt.Set {
	return near(id, types.GeoProximityLocation{Coordinates: &types.Coordinates{Latitude: &latitude, Longitude: &longitude}})
}

func cidr(id, collection, location string) zt.Set {
	return routed(id, func(s *zt.Set) {
		s.CidrRoutingConfig = &types.CidrRoutingConfig{CollectionId: &collection, LocationName: &location}
	})
}

func az(id string, level types.AZAffinityLocationType, location string) zt.Set {
	return routed(id, func(s *zt.Set) { s.AZAffinity = &types.AZAffinity{LocationType: level, LocationId: &location} })
}

func multi(s zt.Set, id string) zt.Set {
	s.SetIdentifier, s.MultiValueAnswer = &id, new(true)
	return s
}

func cloudFront(evaluate bool) zt.Set {
	return zt.Set{Name: new("x.example.com"), Type: "A", AliasTarget: &types.AliasTarget{DNSName: new("d1.cloudfront.net"), EvaluateTargetHealth: evaluate}}
}

var (
	plain   = zt.A("x", 1)
	traffic = zt.Set{Name: new("x.example.com"), Type: "A", TrafficPolicyInstanceId: new("i")}
)

// rules lists the violations, with "?" after the doubtful ones.
func rules(found []policy.Violation) string {
	var ids []string
	for _, v := range found {
		ids = append(ids, string(v.Rule)+map[bool]string{true: "?"}[v.Doubtful])
	}
	return strings.Join(ids, " ")
}

func TestCheckSet(t *testing.T) {
	zone, _ := normalize.ParseName(zt.Name)
	many := make([]int, 401)
	for i := range many {
		many[i] = i
	}
	for _, c := range []struct {
		set   zt.Set
		kind  string
		rules string
	}{
		{plain, "simple", ""},
		{geo("", "", "", ""), "simple", ""},
		{zt.Weighted(plain, "a", 0), "weighted", ""},
		{zt.Latency(plain, "a", "EU-WEST-1"), "latency", ""},
		{zt.Failover(plain, "a", "primary"), "failover", ""},
		{geo("a", "", "us", "ca"), "geolocation", ""},
		{at("a", "-90", "+179.99"), "geoproximity", ""},
		{multi(plain, "a"), "multivalue", ""},
		{cidr("a", collection, "*"), "CIDR", ""},
		{az("a", "availabilityzone", "USE1-AZ1"), "AZ affinity", ""},
		{traffic, "traffic policy", "traffic-policy"},
		{zt.Set{}, "simple", "name-empty set-type set-no-ttl set-shape"},

		{zt.A("www.", 1), "simple", "name-in-zone"},
		{zt.A("@.", 1), "simple", "name-in-zone"},
		{zt.CNAME("@", "y"), "simple", "cname-apex"},
		{zt.Plain("*", "NS", "ns."), "simple", "ns-wildcard"},
		{zt.Plain("@", "DS", "1 2 3 ab"), "simple", "ds-apex"},
		{zt.Plain("x", "SOA", "a b 1 2 3 4 5"), "simple", "soa-below-apex"},
		{zt.A("*prod", 1), "simple", "open-soft-rules?"},
		{zt.Plain("x", "CNMAE", "y"), "simple", "set-type"},
		{zt.Plain("x", "CNAME", "@"), "simple", "open-soft-rules?"},
		{zt.TTL(plain, 1<<31), "simple", "set-ttl"},
		{zt.TTL(plain, 0), "simple", ""},
		{zt.A("x", many[:400]...), "simple", ""},
		{zt.A("x", many...), "simple", "value-size"},
		{zt.Plain("x", "CNAME", "a.", "b."), "simple", "value-size"},
		{zt.Plain("x", "CNAME", "a.", "A"), "simple", ""},
		{zt.Plain("x", "TXT", strings.Repeat("k", 3990)), "simple", "value-size"},
		{zt.With(zt.Alias("x", "A", "y"), func(s *zt.Set) { s.ResourceRecords = plain.ResourceRecords }), "simple", "set-shape"},
		{zt.Alias("x", "NS", "y"), "simple", "alias-types"},
		{cloudFront(true), "simple", ""},
		{zt.Alias("x", "A", "https://d1.cloudfront.net."), "simple", "alias-shape"},
		{zt.Alias("x", "A", "d1.cloudfront.net/index."), "simple", "alias-shape"},
		{zt.Alias("x", "A", "d1.cloudfront.net:443."), "simple", "alias-shape"},
		{zt.Alias("x", "PTR", "1.0/25"), "simple", ""},

		{zt.Plain("x", "CAA", `0 ISSUEWILD ";"`, `128 future "x"`), "simple", ""},
		{zt.Plain("x", "CAA", `0 isue "ca"`, `1 future "x"`), "simple", "type-caa type-caa"},
		{zt.Plain("x", "TLSA", "3 1 2 ab"), "simple", ""},
		{zt.Plain("x", "TLSA", "4 2 3 ab"), "simple", "type-tlsa type-tlsa type-tlsa"},
		{zt.Plain("x", "SSHFP", "6 2 ab", "1 3 ab"), "simple", "type-sshfp"},
		{zt.Plain("x", "HTTPS", `32767 . ALPN="h2 x" no-default-alpn ohttp port=1`), "simple", ""},
		{zt.Plain("x", "SVCB", "32768 ."), "simple", "type-svcb"},
		{zt.Plain("x", "SVCB", `1 . key7=x port=""`, "2 . no-default-alpn"), "simple", "type-svcb type-svcb type-svcb"},
		{zt.Plain("x", "SVCB", "1 . docpath=a"), "simple", "open-soft-rules?"},
		{zt.Plain("x", "NS", "NS-1.awsdns-02.co.uk", "ns-1.awsdns-cn-2.biz.", "ns-0.awsdns-us-gov-00.us", "awsdns.example.net"), "simple", ""},
		{zt.Plain("x", "NS", "ns-1.awsdns-2.og", "ns-1.awsdns-2.org.example.com", "ns-1.awsdn-2.org", "ns-1.awsdns-2.org,"), "simple", "guard-always guard-always guard-always guard-always"},
		{zt.Plain("x", "NS", "ns-12.awsdnscn-34.biz"), "simple", "guard-always"},
		{zt.Plain("x", "NS", "nns-1.awsdns-2.com", "ns-1.awsddns-2.com"), "simple", "guard-always? guard-always?"},
		{routed("", func(s *zt.Set) { s.HealthCheckId = new("h") }), "simple", "health-check-simple"},

		{routed("a", func(*zt.Set) {}), "unknown", "policy-one"},
		{zt.Weighted(plain, "", 0), "weighted", "policy-one"},
		{zt.Weighted(zt.Latency(plain, "a", "eu-west-1"), "a", 1), "unknown", "policy-one"},
		{zt.Weighted(plain, strings.Repeat("é", 128), 255), "weighted", ""},
		{zt.Weighted(plain, strings.Repeat("é", 129), 256), "weighted", "policy-one weighted-range"},
		{zt.Weighted(plain, "a\x00", 1), "weighted", "set-text"},
		{zt.Weighted(zt.Plain("x", "NS", "ns."), "a", 1), "weighted", "policy-types"},
		{zt.Latency(plain, "a", "xx-new-1"), "latency", "open-soft-rules?"},
		{zt.Failover(plain, "a", "MAIN"), "failover", "failover-role"},
		{routed("a", func(s *zt.Set) { s.Failover = "PRIMARY" }), "failover", "failover-health"},
		{zt.With(cloudFront(false), func(s *zt.Set) { s.SetIdentifier, s.Failover = new("a"), "PRIMARY" }), "failover", "failover-health"},
		{zt.With(cloudFront(true), func(s *zt.Set) { s.SetIdentifier, s.Failover = new("a"), "PRIMARY" }), "failover", ""},
		{multi(zt.CNAME("x", "y"), "a"), "multivalue", "multivalue-limits"},
		{geo("a", "EU", "DE", ""), "geolocation", "geo-fields"},
		{geo("a", "XX", "", ""), "geolocation", "geo-fields"},
		{geo("a", "", "USA", ""), "geolocation", "geo-fields"},
		{geo("a", "", "UA", "30"), "geolocation", ""},
		{geo("a", "", "XK", ""), "geolocation", ""},
		{geo("a", "", "US", "PR"), "geolocation", "open-soft-rules?"},
		{geo("a", "", "US", "ZZ"), "geolocation", "geo-codes"},
		{geo("a", "", "DE", "BY"), "geolocation", "geo-codes"},
		{geo("a", "", "UK", ""), "geolocation", "geo-codes"},
		{geo("a", "", "EU", ""), "geolocation", "geo-codes"},
		{geo("a", "", "HM", ""), "geolocation", "geo-codes"},
		{near("a", types.GeoProximityLocation{LocalZoneGroup: new("us-west-2-lax-1a")}), "geoproximity", "geo-codes"},
		{near("a", types.GeoProximityLocation{AWSRegion: new("xx-new-1")}), "geoproximity", "open-soft-rules?"},
		{near("a", types.GeoProximityLocation{Bias: new(int32(100))}), "geoproximity", "geoprox-fields geoprox-fields"},
		{at("a", "90.01", "1.234"), "geoproximity", "geoprox-fields geoprox-fields"},
		{cidr("a", "nope", ""), "CIDR", "cidr-fields cidr-fields"},
		{az("a", "", "global"), "AZ affinity", "az-fields"},
		{az("a", "Planet", "earth"), "AZ affinity", "az-fields"},
		{az("a", "Global", "all"), "AZ affinity", "az-fields"},
		{az("a", "AvailabilityZone", "us-east-1a"), "AZ affinity", "az-fields"},
	} {
		_, found := policy.CheckSet(zone, c.set)
		if kind := policy.Classify(c.set).String(); kind != c.kind || rules(found) != c.rules {
			t.Errorf("%.200s\nis %s with [%s], want %s with [%s]", zt.Show(c.set), kind, rules(found), c.kind, c.rules)
		}
	}
}

func group(n int, member func(id string) zt.Set) (sets []zt.Set) {
	for i := range n {
		sets = append(sets, member(strconv.Itoa(i)))
	}
	return sets
}

func weighted(id string) zt.Set { return zt.Weighted(plain, id, 1) }

func TestCheckName(t *testing.T) {
	region := types.GeoProximityLocation{AWSRegion: new("us-east-1")}
	biased := types.GeoProximityLocation{AWSRegion: new("US-EAST-1"), Bias: new(int32(5))}
	for _, c := range []struct {
		why   string
		sets  []zt.Set
		rules string
	}{
		{"alone", []zt.Set{plain}, ""},
		{"types choose their own policies", []zt.Set{weighted("a"), zt.Plain("x", "TXT", "t")}, ""},
		{"routed CNAMEs", []zt.Set{zt.Weighted(zt.CNAME("x", "y"), "a", 1), zt.Weighted(zt.CNAME("x", "z"), "b", 1)}, ""},
		{"CNAME second", []zt.Set{plain, zt.Alias("x", "cname", "y")}, "cname-exclusive"},
		{"CNAME first", []zt.Set{zt.CNAME("x", "y"), plain}, "cname-exclusive"},
		{"simple twice", []zt.Set{plain, plain}, "key-twice"},
		{"two policies", []zt.Set{weighted("a"), plain}, "group-one-policy"},
		{"a traffic policy's group", []zt.Set{traffic, weighted("a")}, "traffic-policy"},
		{"weighted TTLs", []zt.Set{zt.Weighted(zt.Alias("x", "A", "y"), "0", 1), weighted("a"), zt.TTL(weighted("b"), 5)}, "weighted-ttl"},
		{"an alias has no TTL", []zt.Set{weighted("a"), zt.TTL(zt.Weighted(zt.Alias("x", "A", "y"), "b", 1), 5)}, ""},
		{"multivalue TTLs", []zt.Set{multi(plain, "a"), zt.TTL(multi(plain, "b"), 5)}, "open-sibling-ttl?"},
		{"nested locations, other TTLs", []zt.Set{geo("a", "", "US", ""), zt.TTL(geo("b", "", "US", "CA"), 5), geo("c", "NA", "", ""), geo("d", "", "NA", "")}, ""},
		{"one location", []zt.Set{geo("a", "", "US", ""), geo("b", "", "us", "")}, "geo-slot"},
		{"one region", []zt.Set{zt.Latency(plain, "a", "us-east-1"), zt.Latency(plain, "b", "US-EAST-1")}, "latency-slot"},
		{"two primaries", []zt.Set{zt.Failover(plain, "a", "PRIMARY"), zt.Failover(plain, "b", "primary")}, "failover-slot"},
		{"CloudFront twice", []zt.Set{zt.Failover(cloudFront(false), "a", "PRIMARY"), zt.Failover(cloudFront(false), "b", "SECONDARY")}, "open-soft-rules?"},
		{"bias is no part of the place", []zt.Set{near("a", region), near("b", biased)}, "geoprox-slot"},
		{"one point", []zt.Set{at("a", "1.5", "2"), at("b", "1.50", "2.0")}, "open-slots?"},
		{"two collections", []zt.Set{cidr("a", collection, "x"), cidr("b", zt.HealthCheck, "y")}, "cidr-fields"},
		{"one zone", []zt.Set{az("a", "Global", "global"), az("b", "global", "GLOBAL")}, "az-fields"},
		{"100 members", group(100, weighted), ""},
		{"101 members", group(101, weighted), "policy-max"},
		{"31 points", group(31, func(id string) zt.Set { return at(id, id, "0") }), "policy-max"},
	} {
		found := policy.CheckName(c.sets)
		if rules(found) != c.rules {
			t.Errorf("%s: got [%s], want [%s]", c.why, rules(found), c.rules)
		}
		for _, v := range found {
			if v.Index != len(c.sets)-1 || v.Other < 0 || v.Other >= v.Index {
				t.Errorf("%s: blames %d against %d", c.why, v.Index, v.Other)
			}
		}
	}
}

func BenchmarkPolicy(b *testing.B) {
	zone, _ := normalize.ParseName(zt.Name)
	sets, places := zt.Mixed(1000), group(100, func(id string) zt.Set { return geo(id, "", "US", id) })
	b.Run("CheckSet", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			policy.CheckSet(zone, sets[i%len(sets)])
		}
	})
	for _, n := range []int{10, 100} {
		b.Run(fmt.Sprint("CheckName/", n), func(b *testing.B) {
			for b.Loop() {
				policy.CheckName(places[:n])
			}
		})
	}
}
