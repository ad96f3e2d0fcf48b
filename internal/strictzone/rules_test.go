package strictzone_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/strictzone"
)

var www = a("www")

const collection = "11111111-1111-4111-8111-111111111111"

func TestNameRules(t *testing.T) {
	label := strings.Repeat("x", 63)
	runCases(t, []ruleCase{
		{"name-case", []set{www}, create(a(`\127Ww`)), "[name='www.example.com.', type='A'] but it already exists"},
		{"name-dot", []set{www}, remove(www.named("www.example.com")), accepted},
		{"name-escape-in", []set{a("*")}, remove(a(`\052`)), accepted},
		{"name-escape-in", nil, create(a("a b")), "UnsupportedCharacter"},
		{"name-escape-in", nil, create(www.named("@")), `DNS name \100. is not permitted in zone`},
		{"name-wildcard", nil, create(ns("a.*"), ns("*a")), accepted},
		{"name-length", nil, create(a(label), a(strings.Repeat(`\052`, 63))), accepted},
		{"name-length", nil, create(a(label + "x")), "FATAL problem: DomainLabelTooLong (Domain label is too long) encountered with '"},
		{"name-length", nil, create(a(strings.Repeat(label+".", 3) + label[:50])), "DomainNameTooLong"},
		{"name-length", nil, create(a(strings.Repeat("x", 1024))), invalidInput + "maxLength '1024'"},
		{"open-name-edge", nil, create(a(strings.Repeat(label+".", 3)+label[:49]), a(`b\303\274cher`), a(`a\b`), a(`a\.b`)), accepted},
		{"name-idn", nil, create(a("bücher")), "UnsupportedCharacter (Value contains unsupported characters) encountered with '?'"},
		{"name-idn", nil, create(aliasIn("a", "bücher.example.net.", "ZSERVICE")), "UnsupportedCharacter"},
		{"name-empty-label", nil, create(a("a..b")), "DomainLabelEmpty (Domain label is empty)"},
		{"name-empty-label", nil, create(a("example.com..")), "DomainLabelEmpty"},
		{"name-empty-label", nil, create(www.named("")), "DomainLabelEmpty"},
		{"name-in-zone", nil, create(a("notexample.com.")), "RRSet with DNS name notexample.com. is not permitted in zone example.com."},
		{"name-in-zone", nil, create(a(`www\056example.com.`)), "is not permitted in zone"},
	})
}

func addresses(name string, n int) set {
	values := make([]string, n)
	for i := range values {
		values[i] = fmt.Sprintf("10.0.%d.%d", i/256, i%256)
	}
	return plain(name, "A", values...)
}

// text returns a TXT set of n values, 4,000 characters each.
func text(name string, n int) set {
	values := make([]string, n)
	for i := range values {
		values[i] = strings.Repeat(`"`+strings.Repeat(strconv.Itoa(i), 248)+`"`, 16)
	}
	return plain(name, "TXT", values...)
}

func TestSetRules(t *testing.T) {
	noTTL := www.with(func(s *set) { s.TTL = nil })
	mx := plain("@", "MX", "10 a.example.net.", "20 b.example.net.")
	const mismatch = "but the values provided do not match the current values"
	runCases(t, []ruleCase{
		{"set-shape", nil, create(noTTL), invalidInput + "Invalid request: Expected exactly one of [AliasTarget, all of [TTL, and ResourceRecords], or TrafficPolicyInstanceId], " +
			"but found none in Change with [Action=CREATE, Name=www.example.com., Type=A, SetIdentifier=null]"},
		{"set-shape", []set{www}, remove(plain("www", "A")), invalidInput + "found none"},
		{"set-empty-slice", nil, create(www.with(func(s *set) { s.ResourceRecords = []types.ResourceRecord{} })), invalidInput + "'ResourceRecords' is not complete"},
		{"set-ttl", nil, create(www.ttl(0), a("b").ttl(1<<31-1)), accepted},
		{"set-ttl", nil, create(www.ttl(1 << 31)), invalidInput + "maxInclusive '2147483647'"},
		{"set-ttl", nil, create(www.ttl(-1)), invalidInput + "minInclusive '0'"},
		{"value-size", nil, create(addresses("a", 400), text("b", 1)), accepted},
		{"value-size", nil, create(addresses("a", 401)), "Cannot have more than 400 records in a RRSet."},
		{"value-size", nil, create(plain("a", "TXT", strings.Repeat(`""`, 2001))), invalidInput + "maxLength '4000'"},
		{"value-size", nil, create(plain("a", "CNAME", "b.net", "c.net")), "does not contain exactly one resource record."},
		{"value-duplicate", nil, create(plain("a", "A", "192.0.2.1", "192.0.2.1")), "Duplicate Resource Record: '192.0.2.1'"},
		{"open-value-text", nil, create(plain("a", "AAAA", "::1", "0::1")), accepted},
		{"delete-exact", nil, remove(www), "Tried to delete resource record set [name='www.example.com.', type='A'] but it was not found"},
		{"delete-exact", []set{www}, remove(www.ttl(1)), mismatch},
		{"delete-exact", []set{www.checked("h")}, remove(www), mismatch},
		{"delete-exact", []set{mx}, remove(plain("@", "MX", "10 a.example.net.")), mismatch},
		{"delete-as-created", []set{mx}, remove(plain("@", "MX", "20 b.example.net.", "10 a.example.net.")), accepted},
		{"delete-exact", []set{mx}, remove(plain("@", "MX", "10 a.example.net.", "10 a.example.net.")), mismatch},
		{"open-delete-match", []set{mx}, remove(plain("@", "MX", "10 a.example.net", "20 b.example.net.")), mismatch},
		{"delete-as-created", []set{alias("a", "www")}, remove(alias("a", "WWW").with(func(s *set) { s.AliasTarget.DNSName = new("WWW.example.com") })), accepted},
		{"delete-exact", []set{alias("a", "www")}, remove(alias("a", "dualstack.www")), mismatch},
		{"delete-exact", []set{alias("a", "www")}, remove(alias("a", "www").evaluated()), mismatch},
		{"an odd set can be deleted", []set{plain("a", "A", "x")}, remove(plain("a", "A", "x")), accepted},
		{"unknown type", nil, create(www.typed("a")), invalidInput + "enumeration"},
		{"seeded type", []set{plain("a", "NEW", "x")}, upsert(plain("a", "NEW", "y")), accepted},
		{"unknown action", nil, each("create", []set{www}), invalidInput + "enumeration"},
		{"no set", nil, changes{{Action: "CREATE"}}, invalidInput + "'Change' is not complete"},
		{"no name", nil, create(set{}), invalidInput + "'ResourceRecordSet' is not complete"},
		{"no value", nil, create(www.with(func(s *set) { s.ResourceRecords = make([]types.ResourceRecord, 1) })), invalidInput + "'ResourceRecord' is not complete"},
	})
}

func TestValueRules(t *testing.T) {
	quote := func(s string, n int) string { return `"` + strings.Repeat(s, n) + `"` }
	var cases []ruleCase
	for _, c := range []struct {
		rule        string
		typ         types.RRType
		good, bad   []string
		wantMessage string
	}{
		{"type-a", "A", []string{"192.0.2.1"}, []string{"", "192.0.2", "::1", "192.0.2.1 192.0.2.2"}, "ARRDATAIllegalIPv4Address (Value is not a valid IPv4 address) encountered with '"},
		{"type-aaaa", "AAAA", []string{"2001:DB8:0::1", "::ffff:192.0.2.1"}, []string{"192.0.2.1", "fe80::1%eth0"}, "IllegalIPv6Address"},
		{"type-host", "CNAME", []string{"A.net", "a.net."}, []string{"", "a..net", "a.net b.net"}, "FATAL problem"},
		{"type-mx", "MX", []string{"0 .", "65535  a.net"}, []string{"a.net", "1 a.net b"}, "MXRRDATANotTwoFields (MX record doesn't have 2 fields)"},
		{"type-mx", "MX", nil, []string{"65536 a.net", "-1 a.net"}, "MXRRDATAPriorityOutOfBounds"},
		{"type-srv", "SRV", []string{"1 2 3 a.net"}, []string{"1 2 a.net"}, "SRVRRDATANotFourFields (SRV record doesn't have 4 fields)"},
		{"type-soa", "SOA", []string{"a. b. 4294967295 2 3 4 5"}, []string{"a. b. 1 2 3 4", "a. b. 1 2 3 4 x"}, "SOARRDATA"},
		{"txt-quoted", "TXT", []string{`""`, `"a b"`}, []string{"", "a", `"a`, `"a" b`, `"a\"`, `"`}, "InvalidCharacterString (Value should be enclosed in quotation marks)"},
		{"txt-255", "SPF", []string{quote("x", 255), quote(`\351`, 255)}, []string{quote("x", 256)}, "CharacterStringTooLong (Value is too long)"},
		{"txt-adjacent", "TXT", []string{`"a" "b"`, quote("x", 255) + quote("y", 255)}, nil, ""},
		{"txt-escape", "TXT", []string{`"a\"b\;\\"`}, []string{"\"a\nb\""}, "needs an octal escape"},
		{"txt-escape", "TXT", nil, []string{`"é"`}, "UnsupportedCharacter"},
		{"type-caa", "CAA", []string{`0 issue "ca.net; a=b"`, "128 iodef " + quote("x", 300)}, []string{"0 issue ca.net", `0 is-sue "a"`, `256 issue "a"`}, "FATAL problem"},
		{"type-naptr", "NAPTR", []string{`1 2 "u" "sip" "!^(.*)$!\\1!" .`, `1 2 "" "" "" a.net`}, []string{`1 2 "u" "sip" "!a!b!" a.net`, `1 2 u "" "" .`}, " problem: "},
		{"type-caa", "CAA", []string{`0 ISSUEWILD ";"`, `128 own "a"`, `129 own "a"`}, []string{`0 own "a"`, `1 issuer "a"`}, "CAARRDATAInvalidTag"},
		{"type-ds", "DS", []string{"123 4 5 1234567890ABCDEF1234567890ABCDEF"}, []string{"1 2 3", "1 2 3 0g0"}, "DSRRDATA"},
		{"type-tlsa", "TLSA", []string{"3 1 2 ab12", "00 00 00 AB 12"}, []string{"4 1 1 ab", "3 2 1 ab", "3 1 3 ab", "3 1 1 xy"}, "TLSAInvalidValue"},
		{"type-tlsa", "TLSA", nil, []string{"3 1 ab12"}, "TLSAMissingFields"},
		{"type-sshfp", "SSHFP", []string{"1 2 ab12", "6 1 ab"}, []string{"1 3 ab", "1 256 ab", "256 1 ab", "1 1 xy"}, "SSHFPInvalidValue"},
		{"type-svcb", "HTTPS", []string{`1 . alpn="h3,h2" dohpath="/a b{?dns}" port=1`, "0 a.net", "32767 . no-default-alpn ALPN=h2 ohttp"},
			[]string{"x .", "32768 .", "1 . key9=a", "1 . alpn=", `1 . alpn=""`, "1 . port"}, "SVCBInvalidFieldValue"},
		{"type-svcb", "SVCB", nil, []string{"1 . no-default-alpn port=1"}, "SVCBInconsistentParams"},
		{"type-svcb", "SVCB", nil, []string{"1"}, "SVCBMissingFields"},
	} {
		name := "v"
		if c.typ == "SOA" {
			name = "@"
		}
		for _, value := range c.good {
			cases = append(cases, ruleCase{c.rule, nil, create(plain(name, c.typ, value)), accepted})
		}
		for _, value := range c.bad {
			cases = append(cases, ruleCase{c.rule, nil, create(plain(name, c.typ, value)), c.wantMessage})
		}
	}
	runCases(t, cases)
}

func TestAliasRules(t *testing.T) {
	const (
		notFound = "Tried to create an alias that targets www.example.com., type A in zone Z0000000EXAMPLE, but that target was not found"
		outside  = "but the alias target name does not lie within the target zone"
		loop     = "is not permitted as it creates a CNAME or alias loop in the zone."
		elb      = "lb.us-east-1.elb.amazonaws.com."
	)
	toWWW := alias("a", "www")
	one, two := www.weight("1", 1), www.weight("2", 1)
	back := alias("www", "a").weight("3", 1)
	runCases(t, []ruleCase{
		{"alias-shape", []set{www}, create(toWWW.ttl(1)), invalidInput + "found more than one"},
		{"alias-shape", nil, create(toWWW.with(func(s *set) { s.AliasTarget = &types.AliasTarget{} })), invalidInput + "'AliasTarget' is not complete"},
		{"alias-types", []set{ns("www")}, create(toWWW.typed("NS")), "is not permitted as an alias"},
		{"alias-types", []set{cname("www")}, create(toWWW), notFound},
		{"alias-name-form", []set{www}, create(alias("a", "WWW")), accepted},
		{"alias-name-form", nil, create(alias("a", "b..c")), "DomainLabelEmpty"},
		{"alias-zone-match", nil, create(alias("a", elb)), outside},
		{"alias-zone-match", []set{www}, create(aliasIn("a", "www", "Z2FDTNDATAQYW2")), outside},
		{"alias-zone-match", nil, create(aliasIn("a", "example.net.", "ZOTHER")), outside},
		{"alias-zone-prefix", nil, create(aliasIn("a", elb, "/hostedzone/Z0123456789ABCDEFGHIJ")), invalidInput + "maxLength '32' for type 'ResourceId'."},
		{"alias-external", nil, create(aliasIn("a", elb, "Z35SXDOTRQ7X7K").typed("AAAA")), accepted},
		{"alias-target-exists", nil, create(www, toWWW, alias("b", "a")), accepted},
		{"alias-target-exists", nil, create(toWWW, www), notFound},
		{"alias-target-exists in the result", []set{www}, create(toWWW).then(remove(www)), notFound},
		{"alias-after-upsert", []set{www}, upsert(toWWW, www), notFound},
		{"alias-after-upsert", []set{one, two}, upsert(one, toWWW, two), notFound},
		{"alias-after-upsert", []set{www}, upsert(www, toWWW), accepted},
		{"alias-target-delete", []set{www, toWWW}, remove(www), accepted},
		{"alias-loop", nil, create(alias("a", "a")), loop},
		{"alias-loop", nil, create(plain("a", "CNAME", "A.example.com")), loop},
		{"alias-loop", []set{www, toWWW, alias("b", "a"), alias("c", "b")}, upsert(alias("www", "c")), loop},
		{"alias-loop through one member", []set{one, toWWW}, create(back), loop},
		{"alias-loop closed by an old link", []set{a("a"), one, back}, remove(back).then(upsert(toWWW)).then(create(back)), loop},
		{"a reversed alias is no loop", []set{www, toWWW}, upsert(a("a"), alias("www", "a")), accepted},
		{"open-loops", nil, create(plain("a", "CNAME", fqdn("b")), plain("b", "CNAME", fqdn("a"))), accepted},
		{"open-loops", []set{a("*")}, create(alias("a", "x.y")), accepted},
		{"open-dangling", []set{toWWW, alias("x", "y"), alias("y", "x")}, create(alias("b", "a"), alias("c", "x")), accepted},
		{"open-dangling", []set{toWWW}, upsert(toWWW), notFound},
		{"open-alias-flip", []set{www, a("a")}, upsert(toWWW), accepted},
	}, func(z *strictzone.Zone) {
		z.SameAccount = func(id string) bool { return id == "ZOTHER" || id == zoneID }
	})
}

func TestPolicyRules(t *testing.T) {
	const uuid1, uuid2 = collection, "22222222-2222-4222-8222-222222222222"
	weights := times(101, func(i int) set { return www.weight(strconv.Itoa(i), 1) })
	places := times(31, func(i int) set { return www.at(strconv.Itoa(i), "1", "1") })
	one, two := weights[1], weights[2]
	east, west := www.region("e", "us-east-1"), www.region("w", "us-west-1")
	lb := aliasIn("www", "d1.cloudfront.net.", "Z2FDTNDATAQYW2")
	inEast := func(id string, bias int32) set {
		return www.near(id, types.GeoProximityLocation{AWSRegion: new("us-east-1"), Bias: &bias})
	}
	inGroup := func(group string) set { return www.near(group, types.GeoProximityLocation{LocalZoneGroup: &group}) }
	flow := www.with(func(s *set) { s.TTL, s.TrafficPolicyInstanceId = nil, new(uuid1) })
	const unsupported = "cannot be created because this type of RRSet is not supported."
	runCases(t, []ruleCase{
		{"policy-one", nil, create(www.id("x")), invalidInput + "CidrRoutingConfig, or AZAffinity], but found none"},
		{"policy-one", nil, create(east.weight("x", 1)), invalidInput + "but found more than one"},
		{"policy-one", nil, create(one.with(func(s *set) { s.SetIdentifier = nil })), invalidInput + "Missing field 'SetIdentifier' in Change with"},
		{"policy-one", nil, create(one.id("")), invalidInput + "minLength '1'"},
		{"policy-one", nil, create(one.id(strings.Repeat("x", 129))), invalidInput + "maxLength '128'"},
		{"open-defaults", nil, create(www.with(func(s *set) { s.MultiValueAnswer = new(false) })), accepted},
		{"policy-types", nil, create(ns("a").at("x", "1", "1")), unsupported},
		{"policy-types", nil, create(plain("a", "DS", "1 2 3 ab").weight("x", 1)), unsupported},
		{"policy-max", weights[:99], create(weights[99]).then(upsert(one)), accepted},
		{"policy-max", weights[:100], create(weights[100]), "limit of 100"},
		{"policy-max", places[:30], create(places[30]), "limit of 30"},
		{"policy-alias-mix", []set{one}, create(lb.weight("lb", 1)), accepted},
		{"weighted-range", nil, create(www.weight("a", 0), www.weight("b", 255)), accepted},
		{"weighted-range", nil, create(www.weight("a", 256)), invalidInput + "maxInclusive '255'"},
		{"weighted-ttl", []set{one}, create(two.ttl(1)), "RRSet with DNS name www.example.com., type A, SetIdentifier 2 cannot be created as weighted sets must contain the same TTL."},
		{"weighted-ttl in place", []set{one, two}, upsert(one.ttl(1), two.ttl(1)), "must contain the same TTL"},
		{"weighted-ttl", []set{one, two}, remove(one, two).then(create(one.ttl(1), two.ttl(1))), accepted},
		{"latency-slot", []set{east}, create(east.id("x")), "RRSet with DNS name www.example.com., type A, SetIdentifier x, and Region Name=us-east-1 " +
			"cannot be created because a latency RRSet with the same name, type and region already exists."},
		{"latency-slot", nil, create(www.region("x", "US-EAST-1")), "Cannot find region 'US-EAST-1'. No changes made."},
		{"latency-slot", []set{east}, create(www.region("x", "xx-future-9")), accepted},
		{"failover-slot", []set{lb.role("a", "SECONDARY")}, create(lb.role("b", "SECONDARY")), "failover role already exists"},
		{"failover-slot", nil, create(lb.role("b", "primary")), invalidInput + "enumeration"},
		{"failover-health", nil, create(www.role("a", "PRIMARY")), "A non-alias primary ResourceRecordSet must have an associated health check. No changes made."},
		{"failover-health", nil, create(www.role("b", "SECONDARY"), www.role("a", "PRIMARY").checked("h")), accepted},
		{"failover-health", nil, create(lb.role("a", "PRIMARY")), "cannot be a primary without EvaluateTargetHealth"},
		{"failover-health", nil, create(lb.evaluated().role("a", "PRIMARY"), lb.typed("AAAA").role("a", "PRIMARY").checked("h")), accepted},
		{"geo-codes", nil, create(www.geo("a", "", "EU", "")), "Cannot find location: 'country = EU'. No changes made."},
		{"geo-codes", nil, create(www.geo("a", "", "HM", "")), "Cannot find location"},
		{"geo-codes", nil, create(www.geo("a", "", "US", "ZZ")), "Cannot find location: 'country = US subdivision = ZZ'. No changes made."},
		{"geo-codes", nil, create(www.geo("a", "", "*", "CA")), "Cannot find location"},
		{"geo-codes", nil, create(www.geo("a", "", "XK", ""), www.geo("b", "", "UA", "43"), www.geo("c", "", "US", "DC"), www.geo("d", "", "de", "")), accepted},
		{"geo-codes", nil, create(inGroup("us-east-1")), "Cannot find GeoProximityLocation with LocalZoneGroup = us-east-1."},
		{"geo-codes", nil, create(inGroup("us-east-1-bue-1a")), "Cannot find GeoProximityLocation"},
		{"geo-codes", nil, create(inGroup("us-east-1-bue-1"), inGroup("xx-future-9-abc-2")), accepted},
		{"geo-fields", nil, create(www.geo("a", "EU", "DE", "")), "Cannot find location"},
		{"geo-fields", nil, create(www.geo("a", "XX", "", "")), "Cannot find location"},
		{"geo-fields", nil, create(www.geo("a", "", "", "CA")), "Cannot find location"},
		{"geo-fields", nil, create(www.geo("a", "", "US", "CALI")), "Cannot find location"},
		{"geo-slot", []set{www.geo("a", "", "*", "")}, create(www.geo("b", "", "*", "")), "routing to [country = (*, Default)} already exists"},
		{"geo-ttl", nil, create(www.geo("a", "NA", "", ""), www.geo("b", "", "NA", ""), www.geo("c", "", "US", ""), www.geo("d", "", "US", "CA").ttl(1)), accepted},
		{"geoprox-fields", nil, create(www.near("a", types.GeoProximityLocation{})), invalidInput + "found none"},
		{"geoprox-fields", nil, create(inEast("a", 100)), invalidInput + "maxInclusive '99'"},
		{"geoprox-fields", nil, create(www.at("a", "90.01", "0")), invalidInput + "Latitude"},
		{"geoprox-fields", nil, create(www.at("a", "0", "1.234")), invalidInput + "Longitude"},
		{"geoprox-fields", nil, create(www.at("a", "+90", "-180.00"), inEast("b", -99)), accepted},
		{"geoprox-slot", []set{inEast("a", 1)}, create(inEast("b", 2)), "location already exists"},
		{"multivalue-limits", nil, create(lb.multi("a")), "Multivalue answer rrset should not be an alias rrset. No changes made."},
		{"multivalue-limits", nil, create(cname("a").multi("a")), unsupported},
		{"open-sibling-ttl", nil, create(www.multi("a"), www.multi("b").ttl(1)), accepted},
		{"cidr-fields", nil, create(www.cidr("a", "x", "*")), invalidInput + "UUID"},
		{"cidr-fields", nil, create(www.cidr("a", uuid1, "a b")), invalidInput + "CidrLocationName"},
		{"cidr-fields", nil, create(www.cidr("a", uuid1, "*"), www.cidr("b", uuid2, "b")), "a different collection id (" + uuid1},
		{"open-slots", nil, create(www.cidr("a", uuid1, "*"), www.cidr("b", uuid1, "*")), accepted},
		{"az-fields", nil, create(www.az("a", "AvailabilityZone", "use1-az1"), www.az("b", "AvailabilityZoneGroup", "us-east-1-zg-1"),
			www.az("c", "Region", "us-east-1"), www.az("d", "Partition", "aws"), lb.az("e", "Global", "global")), accepted},
		{"az-fields", nil, create(www.az("a", "AvailabilityZone", "us-east-1a")), invalidInput + "AZAffinityLocationId"},
		{"az-fields", nil, create(www.az("a", "", "global")), invalidInput + "enumeration"},
		{"az-fields", nil, create(www.az("a", "Global", "global"), www.az("b", "Global", "global")), "location already exists"},
		{"health-check", nil, create(www.checked(strings.Repeat("h", 65))), invalidInput + "maxLength '64'"},
		{"health-check-simple", nil, create(lb.checked("h")), "must have alternate ResourceRecordSet responses"},
		{"health-check-simple", []set{www}, upsert(www.checked("h")), "must have alternate ResourceRecordSet responses"},
		{"health-check-simple", []set{www.checked("h")}, remove(www.checked("h")).then(create(www.checked("i"))), accepted},
		{"traffic-policy", []set{flow}, upsert(www), "traffic policy instance " + uuid1},
		{"traffic-policy", []set{flow}, remove(flow), accepted},
		{"group-one-policy", []set{one}, create(www), "RRSet with DNS name www.example.com., type A cannot be created as other RRSets exist with the same name and type."},
		{"group-one-policy", []set{www}, create(one), "SetIdentifier 1 cannot be created as a non-weighted set exists with the same name and type."},
		{"group-one-policy", []set{one}, create(east), "cannot be created because a non-latency RRSet with the same name and type already exists."},
		{"group-one-policy", []set{one}, create(www.geo("a", "EU", "", "")), "non-GEO RRSet"},
		{"group-per-type", []set{one}, create(plain("www", "AAAA", "::1")), accepted},
		{"upsert-policy", []set{east, west}, upsert(www.weight("e", 1), www.weight("w", 1)), "non-weighted"},
		{"upsert-policy", []set{east, west}, upsert(east.id("w"), west.id("e")), "region already exists"},
		{"open-swap", []set{east}, upsert(www.weight("e", 1)), accepted},
	})
}

func TestCoexistenceRules(t *testing.T) {
	runCases(t, []ruleCase{
		{"cname-exclusive", []set{www}, create(cname("www")), "RRSet of type CNAME with DNS name www.example.com. is not permitted as it conflicts with other records with the same DNS name in zone example.com."},
		{"cname-exclusive", []set{cname("www")}, create(www), "is not permitted because a conflicting RRSet of type  CNAME with the same DNS name already exists in zone example.com."},
		{"cname-exclusive", nil, create(cname("a").weight("1", 1), cname("a").weight("2", 1)), accepted},
		{"cname-apex", nil, create(cname("@")), "is not permitted at apex in zone example.com."},
		{"apex-soa", []set{soa()}, remove(soa()), "A HostedZone must contain exactly one SOA record."},
		{"apex-soa", []set{soa()}, remove(soa()).then(create(soa().ttl(1))), accepted},
		{"apex-ns", []set{ns("@")}, remove(ns("@")), "A HostedZone must contain at least one NS record for the zone itself."},
		{"apex-ns", []set{ns("@"), ns("a")}, remove(ns("a")).then(upsert(ns("@").ttl(1))), accepted},
		{"ns-wildcard", nil, create(ns("*.a")), "Changing wildcard NS record sets are not supported."},
		{"ds-apex", nil, create(plain("@", "DS", "1 2 3 ab")), "is not permitted at apex"},
		{"soa-below-apex", nil, create(soa().named(fqdn("a"))), "is not permitted below the apex"},
		{"ds-without-ns", nil, create(plain("a", "DS", "1 2 3 ab")), accepted},
		{"delegation-occluded", []set{ns("a")}, create(a("b.a")), accepted},
	})
}

func TestBatchRules(t *testing.T) {
	const twice = "The request contains an invalid set of changes for a resource record set 'A www.example.com.'"
	const elements, chars = "Number of records limit of 1000 exceeded.", "RDATA character limit of 32000 exceeded."
	one := www.weight("1", 1)
	hosts := times(10001, func(i int) set { return a("h" + strconv.Itoa(i)) })
	links := times(1000, func(i int) set { return alias("l"+strconv.Itoa(i), "www") })
	runCases(t, []ruleCase{
		{"batch-atomic", nil, nil, invalidInput + "'Changes' is not complete"},
		{"batch-atomic", []set{www, a("b")}, remove(www).then(upsert(a("b").ttl(1), a("c"))).then(remove(a("d"))), "not found"},
		{"batch-sequential", []set{one}, upsert(www).then(remove(one)), "other RRSets exist"},
		{"batch-sequential", []set{one}, remove(one).then(upsert(www)), accepted},
		{"create-exists", []set{one}, create(one), "Tried to create resource record set [name='www.example.com.', type='A', set-identifier='1'] but it already exists"},
		{"upsert-key", []set{www}, upsert(cname("www")), "conflicts with other records"},
		{"upsert-in-place", []set{one}, upsert(www.weight("1", 9).ttl(1).checked("h")), accepted},
		{"key-replace", []set{www}, remove(www).then(upsert(www.ttl(1))), accepted},
		{"key-twice", []set{www}, remove(www, www), twice},
		{"key-twice", nil, create(www, a("WWW")), twice},
		{"key-twice", nil, upsert(www, www), twice},
		{"key-twice", []set{www}, upsert(www).then(remove(www)), twice},
		{"key-twice", []set{www}, remove(www).then(create(www)).then(upsert(www)), twice},
		{"limit-elements", nil, create(hosts[:1000]...), accepted},
		{"limit-elements", nil, create(www).then(create(links...)), elements},
		{"limit-elements", nil, upsert(hosts[:500]...), accepted},
		{"limit-elements", nil, upsert(hosts[:501]...), elements},
		{"open-counting", []set{addresses("www", 400)}, upsert(www).then(create(hosts[:599]...)), accepted},
		{"open-counting", []set{addresses("www", 400)}, upsert(www).then(create(hosts[:600]...)), elements},
		{"open-counting", []set{www}, create(text("a", 8), links[0]), chars},
		{"limit-chars", nil, create(text("a", 8)), accepted},
		{"limit-chars", nil, upsert(text("a", 5)), chars},
		{"limit-zone", hosts[:10000], create(www), "Exceeded limit MAX_RRSETS_BY_ZONE for zone: " + zoneID},
		{"limit-zone", hosts, create(www).then(remove(hosts[0])), accepted},
		{"error-shape", nil, remove(a("a"), a("b")), "not found, Tried to delete"},
	})
	t.Run("limit-comment", func(t *testing.T) {
		batch := types.ChangeBatch{Changes: create(www), Comment: new(strings.Repeat("é", 257))}
		wantRefusal(t, seeded(t).Apply(batch), strictzone.CodeInvalidInput, "maxLength '256'")
	})
}

func TestProtection(t *testing.T) {
	const protected = `RRSet with DNS name www.example.com., type A is protected and cannot be changed. Protection comment: "ask first". ` +
		"Call DeleteResourceRecordSetProtections for this record set before changing it."
	pair := plain("www", "A", "192.0.2.1", "192.0.2.2")
	runCases(t, []ruleCase{
		{"another identifier", nil, upsert(a("WWW").weight("1", 1)), protected},
		{"deleted", []set{www}, remove(www), protected},
		{"deleted and restored", []set{www}, remove(www).then(create(www)), protected},
		{"changed", []set{www}, upsert(www.ttl(1)), protected},
		{"identical UPSERT", []set{pair}, upsert(plain("WWW", "A", "192.0.2.2", "192.0.2.1")), accepted},
		{"another type", nil, create(plain("www", "AAAA", "::1")), accepted},
	}, func(z *strictzone.Zone) { z.Protections[strictzone.Group{Name: fqdn("www"), Type: "A"}] = "ask first" })
}

func TestPrivateZone(t *testing.T) {
	runCases(t, []ruleCase{
		{"policy-private", nil, create(www.cidr("a", collection, "*")), "CIDR RRSet is not supported with private hosted zone."},
		{"policy-private", nil, create(www.at("a", "1", "1"), a("b").geo("a", "EU", "", ""), a("c").multi("a")), accepted},
	}, func(z *strictzone.Zone) { z.Private = true })
}

func TestMissingHealthCheck(t *testing.T) {
	gone := www.weight("1", 1).checked("gone")
	z := seeded(t, gone)
	z.MissingHealthCheck = func(id string) bool { return id == "gone" }
	wantRefusal(t, z.Apply(upsert(gone).batch()), strictzone.CodeNoSuchHealthCheck, "A health check with id gone does not exist.")
	wantRefusal(t, z.Apply(upsert(gone.checked("")).batch()), strictzone.CodeNoSuchHealthCheck, "does not exist")
	mustApply(t, z, remove(gone).then(create(gone.checked("other"))))
}

// withServices gives a zone two AWS services: one that is certain, with a legacy ID, and one that is not.
func withServices(z *strictzone.Zone) {
	domains := map[string]string{"ZSURE": "sure.aws", "ZMAYBE": "maybe.aws"}
	z.ServiceDomain = func(id string) (string, bool) { return domains[id], id == "ZSURE" }
	z.ServiceZoneID = func(name string) (string, bool) {
		if strings.HasSuffix(name, ".sure.aws") {
			return "ZSURE", true
		}
		return "ZMAYBE", false
	}
	z.CurrentZoneID = strings.NewReplacer("ZLEGACY", "ZSURE").Replace
}

func TestServiceZones(t *testing.T) {
	const outside = "but the alias target name does not lie within the target zone"
	current, legacy := aliasIn("a", "lb.sure.aws.", "ZSURE"), aliasIn("a", "lb.sure.aws.", "ZLEGACY")
	runCases(t, []ruleCase{
		{"alias-service-domain", nil, create(current, aliasIn("b", "SURE.aws.", "ZSURE")), accepted},
		{"alias-service-domain", nil, create(aliasIn("a", "lb.unsure.aws.", "ZSURE")), outside},
		{"alias-service-domain", nil, create(aliasIn("a", "lb.other.aws.", "ZLEGACY")), outside},
		{"alias-service-domain", nil, create(aliasIn("a", "lb.sure.aws.", "ZUNKNOWN")), outside},
		{"doubtful facts refuse nothing", nil, create(aliasIn("a", "lb.other.aws.", "ZMAYBE"), aliasIn("b", "lb.maybe.aws.", "ZUNKNOWN")), accepted},
		{"delete-as-created", []set{current}, remove(legacy), accepted},
		{"open-legacy-zone", []set{legacy}, remove(legacy), accepted},
	}, withServices)
	t.Run("elb-legacy-zone", func(t *testing.T) {
		z := seeded(t)
		withServices(z)
		mustApply(t, z, create(legacy))
		wantSets(t, z.Sets(), current)
	})
}
