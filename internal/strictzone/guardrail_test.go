package strictzone_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/strictzone"
)

func guarded(name types.ChangeGuardrailName) func(*strictzone.Zone) {
	return func(z *strictzone.Zone) { z.Guardrails = append(z.Guardrails, name) }
}

func TestNameServerFormat(t *testing.T) {
	var cases []ruleCase
	for want, values := range map[string][]string{
		accepted: {
			"ns-1234.awsdns-56.org", "NS-99999.AWSDNS-999.CO.UK.", "ns-0.awsdns-us-gov-00.us.", "ns-intl-3268.awsdns-cn-12.cn",
			"nns-304.awsdns-38.com", "ns-304.awsdnss-38.com", "ns1.example.net", "awsdns.example.net", "ns-1.dns-2.com",
		},
		"NS_FORMAT_CHECK": {
			"ns-1234.awsdns-56.og", "ns-1234.awsdns-56.org.example.com", "ns-1.awsdns-cn-01.net.example.com.", "ns-1234.awsdns-56",
			"n-1234.awsdns-56.org", "ns-1234.awdns-56.org", "ns-1234.wsdns-56.org", "ns1234.awsdns-56.org", "ns-1234.awsdns56.org",
			"ns-1234.awsdns-56.org,", "ns-1.awsdns-2.org ns-3.awsdns-4.net", "ns-1.awsdns-2.org.,ns-3.awsdns-4.net.",
		},
	} {
		for _, value := range values {
			cases = append(cases, ruleCase{value, nil, create(plain("a", "NS", "ns.example.net", value)), want})
		}
	}
	misspelt := plain("@", "NS", "ns-1.awsdns-2.og")
	runCases(t, append(cases,
		ruleCase{"at the apex", nil, upsert(misspelt), "NS_FORMAT_CHECK"},
		ruleCase{"mended", []set{misspelt}, remove(misspelt).then(create(ns("@"))), accepted},
		ruleCase{"another type", nil, create(plain("a", "CNAME", "ns-1.awsdns-2.og")), accepted}))
}

func TestDelegationAuthority(t *testing.T) {
	hostsOnlyA := func(z *strictzone.Zone) {
		z.LameServer = func(server, child string) bool { return server == "ns.example.net." && child != fqdn("a") }
	}
	runCases(t, []ruleCase{
		{"hosted", nil, create(ns("a")), accepted},
		{"not hosted", nil, create(plain("b", "NS", "NS.example.net")), "NS_DELEGATION_AUTHORITY_CHECK"},
		{"the apex is no delegation", nil, create(ns("@")), accepted},
	}, hostsOnlyA)
	runCases(t, []ruleCase{{"private", nil, create(ns("b")), accepted}}, hostsOnlyA, func(z *strictzone.Zone) { z.Private = true })
}

func TestAliasTargetCheck(t *testing.T) {
	const name = "ALIAS_TARGET_CHECK"
	toWWW, one, two := alias("a", "www"), www.weight("1", 1), www.weight("2", 1)
	runCases(t, []ruleCase{
		{"target deleted", []set{www, toWWW}, remove(www), name},
		{"target changes type", []set{www, toWWW}, remove(www).then(create(cname("www"))), name},
		{"a wildcard is no stand-in", []set{www, a("*")}, remove(www).then(create(toWWW)), name},
		{"target replaced", []set{www, toWWW}, remove(www).then(create(www.ttl(1))), accepted},
		{"simple to weighted", []set{www, toWWW}, remove(www).then(create(one)), accepted},
		{"alias deleted later", []set{www, toWWW}, remove(www, toWWW), accepted},
		{"alias retargeted later", []set{www, a("b"), toWWW}, remove(www).then(upsert(alias("a", "b"))), accepted},
		{"member remains", []set{one, two, toWWW}, remove(one), accepted},
		{"dangling before", []set{toWWW, a("b")}, remove(a("b")), accepted},
	}, guarded(name))
}

func TestActiveRecordCheck(t *testing.T) {
	const name = "ACTIVE_RECORD_CHECK"
	one, two := www.weight("1", 1), www.weight("2", 1)
	world, america, europe := www.geo("world", "", "*", ""), www.geo("na", "NA", "", ""), www.geo("eu", "EU", "", "")
	us, texas := www.geo("us", "", "US", ""), www.geo("tx", "", "US", "TX")
	rest, office := www.cidr("rest", collection, "*"), www.cidr("office", collection, "office")
	zone, group := www.az("zone", "AvailabilityZone", "apne1-az1"), www.az("group", "AvailabilityZoneGroup", "ap-northeast-1-zg-1")
	tokyo, sydney := www.az("tokyo", "Region", "ap-northeast-1"), www.az("sydney", "Region", "ap-southeast-2")
	partition, global := www.az("aws", "Partition", "aws"), www.az("global", "Global", "global")
	runCases(t, []ruleCase{
		{"last member", []set{one, two}, remove(one, two), name},
		{"another type is no stand-in", []set{www}, remove(www).then(create(cname("www"))), name},
		{"member remains", []set{one, two}, remove(one), accepted},
		{"replaced", []set{www}, remove(www).then(create(www.ttl(1))), accepted},
		{"weighted to simple", []set{one, two}, remove(one, two).then(create(www)), accepted},
		{"NS", []set{ns("a")}, remove(ns("a")), accepted},
		{"geolocation default", []set{world, us}, remove(world), name},
		{"geolocation default renamed", []set{world}, remove(world).then(create(world.id("new"))), accepted},
		{"geolocation to simple", []set{world, us}, remove(world, us).then(create(www)), accepted},
		{"under the default", []set{world, europe}, remove(europe), accepted},
		{"under its continent", []set{america, us, texas}, remove(us, texas), accepted},
		{"under its country", []set{us, texas}, remove(texas), accepted},
		{"beside a narrower or another place", []set{europe, us, texas}, remove(us), name},
		{"CIDR default", []set{rest, office}, remove(rest), name},
		{"CIDR under the default", []set{rest, office}, remove(office), accepted},
		{"CIDR renamed", []set{office}, remove(office).then(create(office.id("new"))), accepted},
		{"CIDR to one country", []set{office}, remove(office).then(create(us)), name},
		{"zone under its group", []set{zone, group}, remove(zone), accepted},
		{"zone and group under their region", []set{zone, group, tokyo}, remove(zone, group), accepted},
		{"region under the partition", []set{tokyo, partition}, remove(tokyo), accepted},
		{"zone beside another region", []set{zone, sydney}, remove(zone), name},
		{"region above a zone", []set{zone, tokyo}, remove(tokyo), name},
		{"global", []set{partition, global}, remove(global), name},
	}, guarded(name))
}

func TestActiveDelegationCheck(t *testing.T) {
	const name = "ACTIVE_DELEGATION_CHECK"
	runCases(t, []ruleCase{
		{"deleted", []set{ns("a")}, remove(ns("a")), name},
		{"replaced", []set{ns("a"), www}, remove(ns("a"), www).then(create(ns("a").ttl(1))), accepted},
	}, guarded(name))
}

func TestOcclusionCheck(t *testing.T) {
	const name = "NS_OCCLUSION_CHECK"
	glued := plain("a", "NS", "ns.a.example.com")
	runCases(t, []ruleCase{
		{"written beneath", []set{ns("a")}, create(a("c.b.a")), "under the delegation of a.example.com."},
		{"written beside", []set{ns("a")}, create(plain("a", "TXT", `""`)), name},
		{"delegated beneath", []set{ns("a")}, create(ns("b.a")), name},
		{"delegated above", []set{a("c.b.a")}, create(ns("a")), "would hide [name='c.b.a.example.com.', type='A']"},
		{"glue left behind", []set{glued, a("ns.a")}, upsert(ns("a")), name},
		{"cleared later", []set{ns("@"), a("b.a"), a("ab")}, create(ns("a")).then(remove(a("b.a"))), accepted},
		{"delegation deleted later", []set{ns("a")}, create(a("b.a")).then(remove(ns("a"))), accepted},
		{"DS and glue", nil, create(glued, plain("a", "DS", "1 2 3 ab"), a("ns.a"), plain("ns.a", "AAAA", "::1")), accepted},
		{"hidden before", []set{ns("a"), a("b.a"), a("c.a")}, remove(a("b.a")).then(create(www)), accepted},
	}, guarded(name))
}
