package proof

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// Each function here makes sets on both sides of a rule, and the strict zone says which
// side. What AWS keeps adding to, its regions and SVCB keys, is left out.

// damage makes a set that may be invalid, by itself or in its zone, in a way that
// the planner does not mend.
func (d dice) damage(set zt.Set) zt.Set {
	return zt.With(set, func(s *zt.Set) {
		switch d.roll(13) {
		case 0:
			s.Name = new(d.name())
		case 1:
			s.Name = new(pick(d, "", "www.example.net.", "a..example.com.", strings.Repeat("x", 64)+".example.com.", "@"))
		case 2:
			s.Type = pick(d, pick(d, allTypes...), "CNAME", "BOGUS")
			if s.AliasTarget == nil && s.Type != "BOGUS" {
				s.ResourceRecords = d.values(*s.Name, s.Type, nil)
			}
		case 3:
			s.SetIdentifier = pick(d, nil, new("green"), new(strings.Repeat("i", 129)))
		case 4:
			routings[d.roll(len(routings))](s, d.roll(2))
		case 5:
			*s = zt.Set{Name: s.Name, Type: s.Type, TTL: s.TTL, ResourceRecords: s.ResourceRecords, AliasTarget: s.AliasTarget, SetIdentifier: new("green")}
			routings[d.roll(len(routings))](s, d.roll(2))
		case 6:
			if s.AliasTarget == nil {
				s.TTL = pick(d, nil, new(int64(7)), new(int64(-1)), new(int64(1<<31)))
			}
		case 7:
			s.ResourceRecords = zt.Records(pick(d, "", `"unclosed`, `"a" b`)) // invalid for every type
			s.ResourceRecords = append(s.ResourceRecords, zt.Records("")...)
		case 8:
			s.TTL, s.ResourceRecords, s.AliasTarget = nil, nil, zt.Alias("x", s.Type, d.name()).AliasTarget
		case 9:
			if s.AliasTarget != nil {
				s.AliasTarget.HostedZoneId = new(pick(d, zt.ID, zt.BalancerZone))
			}
		case 10:
			s.HealthCheckId = pick(d, nil, new(zt.HealthCheck), new(strings.Repeat("h", 65)))
		case 11:
			if s.Weight != nil {
				s.Weight = new(pick[int64](d, -1, 255, 256))
			}
		case 12:
			if s.Type == "CNAME" && s.AliasTarget == nil {
				s.ResourceRecords = zt.Records(pick(d, []string{*s.Name}, []string{"one.example.net.", "two.example.net."})...)
			} else if s.AliasTarget == nil && s.Type != "TXT" && s.Type != "SPF" {
				s.ResourceRecords = zt.Records(pick(d, "192.0.2.256", "10 a b", "1 2 3 zz zz", "70000 mx.example.net.", "::1"))
			}
		}
	})
}

// damaged returns a valid zone with some sets damaged, added or dropped. No key
// repeats, and the apex NS and SOA may be left out.
func (d dice) damaged(zone []zt.Set) []zt.Set {
	sets := slices.Clone(zone[:len(zone)-2])
	for n := pick(d, 1, 1, 2); n > 0 && len(sets) > 0; n-- {
		i := d.roll(len(sets))
		bad := pick(d, d.damage, d.damage, d.withOddValue, d.withOddRouting, d.withOddTarget)(sets[i])
		if !d.oneIn(3) {
			sets = slices.Delete(sets, i, i+1)
		}
		if !slices.ContainsFunc(append(sets, zt.Apex()...), func(s zt.Set) bool { return keyText(&s) == keyText(&bad) }) && !d.oneIn(10) {
			sets = append(sets, bad)
		}
	}
	// Without its own SOA, a list that has another is taken for another zone's.
	if d.oneIn(2) || slices.ContainsFunc(sets, func(s zt.Set) bool { return s.Type == "SOA" }) {
		return append(sets, zone[len(zone)-2:]...)
	}
	return sets
}

// withOddValue returns a simple set at the same name, or at the apex, whose value DNS allows.
func (d dice) withOddValue(set zt.Set) zt.Set {
	name := pick(d, *set.Name, *set.Name, zt.Name)
	switch d.roll(7) {
	case 0:
		tag := pick(d, "issue", "issuewild", "IODEF", "contactemail", "issuevmc", "tbs")
		return zt.Plain(name, "CAA", fmt.Sprintf(`%d %s "x"`, pick(d, 0, 0, 1, 127, 128, 129, 256), tag))
	case 1:
		return zt.Plain(name, "TLSA", fmt.Sprintf("%d %d %d 00ff", pick(d, 0, 3, 3, 4, 255), pick(d, 0, 1, 1, 2), pick(d, 0, 2, 2, 3)))
	case 2:
		return zt.Plain(name, "SSHFP", fmt.Sprintf("%d %d 00ff", pick(d, 1, 4, 6, 256), pick(d, 1, 2, 3, 255)))
	case 3:
		params := shuffled(d, []string{
			"alpn=h2", pick(d, "no-default-alpn", "ohttp"), pick(d, "port=53", "port", `port=""`), pick(d, "ipv4hint=192.0.2.1", "ipv6hint="),
			pick(d, "ech=AEX+", "key9=x", "colour=red"), pick(d, "dohpath=/q{?dns}", "mandatory"),
		})
		value := fmt.Sprintf("%d . %s", pick(d, 1, 1, 32767, 32768, 65535), strings.Join(params[:1+d.roll(2)], " "))
		return zt.Plain(name, pick[types.RRType](d, "SVCB", "HTTPS"), value)
	case 4:
		return zt.Plain(name, "DS", "1 8 2 00ff")
	case 5:
		return zt.Plain(name, "SOA", "ns.example.net. admin.example.net. 1 2 3 4 5")
	}
	return zt.Plain(name, "NS", d.route53Server())
}

// route53Server returns one of Route 53's name servers, often with a slip of the hand.
func (d dice) route53Server() string {
	server := pick(d, "ns-2048.awsdns-64.com", "ns-1.awsdns-00.co.uk", "NS-77.AWSDNS-09.ORG", "ns-12.awsdns-cn-34.biz", "ns-5.awsdns-us-gov-00.us")
	at := d.roll(len(server))
	return pick(d, server, server+".", server[:at]+server[at+1:], server[:at]+"n"+server[at:], server+",", server+".example.com.", server+","+server)
}

// withOddRouting returns a set with a health check, or a place, that it may not be able to have.
func (d dice) withOddRouting(set zt.Set) zt.Set {
	s := zt.Set{Name: set.Name, Type: set.Type, TTL: set.TTL, ResourceRecords: set.ResourceRecords, AliasTarget: set.AliasTarget, SetIdentifier: new("green")}
	switch d.roll(6) {
	case 0:
		s.SetIdentifier, s.HealthCheckId = nil, new(zt.HealthCheck)
	case 1:
		s = zt.With(zt.Failover(zt.Alias(*s.Name, s.Type, zt.Balancer), "green", pick[types.ResourceRecordSetFailover](d, "PRIMARY", "PRIMARY", "SECONDARY")), func(s *zt.Set) {
			s.HealthCheckId, s.AliasTarget.EvaluateTargetHealth = pick(d, nil, nil, s.HealthCheckId), d.oneIn(3)
		})
	case 2:
		code := pick(d, "BV", "CX", "EH", "HM", "XK", "UK", "EU", string([]byte{'A' + byte(d.roll(26)), 'A' + byte(d.roll(26))}))
		s.GeoLocation = pick(d, &types.GeoLocation{CountryCode: &code}, &types.GeoLocation{CountryCode: &code}, &types.GeoLocation{ContinentCode: &code})
	case 3:
		s.GeoLocation = &types.GeoLocation{CountryCode: new(pick(d, "US", "US", "UA", "CA", "*")), SubdivisionCode: new(pick(d, "NY", "DC", "PR", "ON", "30", "ZZ", "TEXAS"))}
	case 4:
		group := pick(d, "us-east-1-bue-1", "us-east-1-bue-1a", "us-east-1", "use1-bue1-az1", "ap-northeast-1-tpe-1", "buenos-aires")
		s.GeoProximityLocation = &types.GeoProximityLocation{LocalZoneGroup: &group}
	case 5:
		s.CidrRoutingConfig = &types.CidrRoutingConfig{CollectionId: new(zt.HealthCheck), LocationName: new("north")}
	}
	return s
}

// services has names of AWS's services, each with its hosted zone or one that is taken for it.
var services = [][2]string{
	{zt.Balancer, zt.BalancerZone},
	{"web-1.eu-west-1.elb.amazonaws.com.", "Z32O12XQLNTSW2"},
	{"net-1.elb.us-east-1.amazonaws.com.", "Z26RNL4JYFTOTI"},
	{"d111.cloudfront.net.", "Z2FDTNDATAQYW2"},
	{"d111.cloudfront.cn.", "Z3RFFRIM2A3IF5"},
	{"s3-website-eu-west-1.amazonaws.com.", "Z1BKCTXD74EZPE"},
	{"s3-website.eu-west-1.amazonaws.com.", "Z1BKCTXD74EZPE"},
	{"s3-website.eu-central-1.amazonaws.com.", "Z21DNDUVLTQW6Q"},
	{"s3-website-eu-central-1.amazonaws.com.", "Z21DNDUVLTQW6Q"},
	{"bucket.s3.us-east-1.amazonaws.com.", "Z3AQBSTGFYJSTF"},
	{"d-1.execute-api.us-east-1.amazonaws.com.", "Z1UJRXOUMOOFQ8"},
	{"app.eu-west-1.elasticbeanstalk.com.", "Z2NYPWQ7DFZAZH"},
	{"vpce-1.s3.us-east-1.vpce.amazonaws.com.", "Z7HUB22UULQXV"},
	{"web-1.eusc-de-east-1.elb.amazonaws.eu.", "Z00000NOTINTHETABLE"},
	{"https://d111.cloudfront.net/", "Z2FDTNDATAQYW2"},
	{"host.example.net.", zt.ID},
}

// withOddTarget returns an alias to a service, whose zone ID may be another's.
func (d dice) withOddTarget(set zt.Set) zt.Set {
	service := pick(d, services...)
	set.TTL, set.ResourceRecords = nil, nil
	set.AliasTarget = &types.AliasTarget{DNSName: &service[0], HostedZoneId: new(pick(d, service, pick(d, services...))[1]), EvaluateTargetHealth: d.oneIn(2)}
	return set
}
