package proof

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/dnstest"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// Few labels, so that names often meet, nest and cover each other.
func (d dice) name() string {
	if d.oneIn(12) {
		return zt.Name
	}
	name := zt.Name
	for range pick(d, 0, 0, 1, 1, 1, 2) {
		name = pick(d, "svc", "svc", "a") + "." + name
	}
	if d.oneIn(60) {
		return "example.com." + name
	}
	return pick(d, "a", "b", "c", "svc", `\052`, `\052`, "xn--bcher-kva", `d\057e`) + "." + name
}

// routings sets the policy of member i, in one of a few places that i alone holds.
var routings = []func(s *zt.Set, i int){
	func(s *zt.Set, i int) { s.Weight = new(int64(i * 80)) },
	func(s *zt.Set, i int) {
		s.Region = []types.ResourceRecordSetRegion{"us-east-1", "eu-west-1", "us-west-2"}[i]
	},
	func(s *zt.Set, i int) {
		s.Failover, s.HealthCheckId = []types.ResourceRecordSetFailover{"PRIMARY", "SECONDARY"}[i], new(zt.HealthCheck)
	},
	func(s *zt.Set, i int) {
		s.GeoLocation = &[]types.GeoLocation{{CountryCode: new("*")}, {ContinentCode: new("EU")}, {CountryCode: new("US"), SubdivisionCode: new("CA")}}[i]
	},
	func(s *zt.Set, i int) {
		s.GeoProximityLocation = &[]types.GeoProximityLocation{
			{AWSRegion: new("us-east-1")}, {LocalZoneGroup: new("us-west-2-lax-1"), Bias: new(int32(-5))},
			{Coordinates: &types.Coordinates{Latitude: new("49.2"), Longitude: new("-74")}},
		}[i]
	},
	func(s *zt.Set, _ int) { s.MultiValueAnswer = new(true) },
	func(s *zt.Set, i int) {
		s.CidrRoutingConfig = &types.CidrRoutingConfig{CollectionId: new(zt.HealthCheck), LocationName: new([]string{"*", "east", "west"}[i])}
	},
	func(s *zt.Set, i int) {
		s.AZAffinity = &[]types.AZAffinity{
			{LocationType: "Global", LocationId: new("global")}, {LocationType: "AvailabilityZone", LocationId: new("use1-az1")},
			{LocationType: "Region", LocationId: new("us-east-1")},
		}[i]
	},
}

const failover, multivalue = 2, 5

// host returns a name to point at: usually one that zone has, and otherwise any.
func (d dice) host(zone []zt.Set) string {
	if len(zone) == 0 || d.oneIn(3) {
		return d.name()
	}
	return *pick(d, zone...).Name
}

func (d dice) values(name string, t types.RRType, zone []zt.Set) []types.ResourceRecord {
	if t == "CNAME" {
		if target := d.host(zone); target != name && !d.oneIn(4) {
			return zt.Records(target)
		}
		return zt.Records(pick(d, "one.example.net.", "two.example.net."))
	}
	var values []string
	for _, meaning := range shuffled(d, spellings[t])[:pick(d, 1, 1, 2)] {
		values = append(values, meaning[0])
	}
	if _, points := hostFormats[t]; points && !d.oneIn(3) {
		values[0] = hostValue(t, d.host(zone))
	}
	if t == "NS" && d.oneIn(4) { // a server that needs glue
		values[0] = pick(d, name, "a."+name, "b."+name)
	}
	return zt.Records(values...)
}

// group returns a valid group, whose aliases point into zone or out of it.
func (d dice) group(name string, t types.RRType, zone []zt.Set) []zt.Set {
	members, routing := 1, -1
	if t != "NS" && t != "DS" && d.oneIn(3) {
		members, routing = pick(d, 1, 2, 2, 3), d.roll(len(routings))
	}
	if routing == multivalue && t == "CNAME" {
		routing = 0
	}
	places := []int{0, 1, 2}
	if routing == failover {
		members, places = min(members, 2), places[:2]
	}
	places, ttl := shuffled(d, places), pick[int64](d, 60, 60, 0, 300)
	targets := slices.DeleteFunc(slices.Clone(zone), func(s zt.Set) bool { return s.Type != t })
	var sets []zt.Set
	for i := range members {
		s := zt.Set{Name: &name, Type: t, TTL: &ttl, ResourceRecords: d.values(name, t, zone)}
		switch {
		case t == "NS" || routing == multivalue:
		case len(targets) > 0 && d.oneIn(2):
			s = zt.Alias(name, t, *pick(d, targets...).Name)
		case t == "A" && d.oneIn(4):
			s = zt.Alias(name, t, zt.Balancer)
		}
		if routing >= 0 {
			s.SetIdentifier = new([]string{"blue", "Blue", "<é>"}[i])
			routings[routing](&s, places[i])
		}
		sets = append(sets, s)
	}
	return sets
}

func (d dice) typesAt(name string) []types.RRType {
	apex, wildcard := name == zt.Name, strings.HasPrefix(name, `\052`)
	switch {
	case !apex && d.oneIn(4):
		return []types.RRType{"CNAME"}
	case !apex && !wildcard && d.oneIn(8):
		return pick(d, [][]types.RRType{{"NS"}, {"NS"}, {"NS"}, {"NS", "DS"}, {"NS", "A"}}...)
	}
	first := pick[types.RRType](d, "A", "A", "A", "A", "AAAA", "MX")
	second := pick(d, pick[types.RRType](d, "AAAA", "TXT"), pick(d, allTypes...), pick[types.RRType](d, "MX", "MX", "SRV", "HTTPS", "SVCB", "NAPTR"))
	if d.oneIn(2) || second == first || second == "NS" || second == "DS" && apex {
		return []types.RRType{first}
	}
	return []types.RRType{first, second}
}

// zone returns a valid zone, in an order in which it can be created. It has much in
// common with like, if that is given.
func (d dice) zone(like []zt.Set) []zt.Set {
	var zone []zt.Set
	var names []string
	for _, s := range like {
		if s.Type != "SOA" && (s.Type != "NS" || *s.Name != zt.Name) && !slices.Contains(names, *s.Name) {
			names = append(names, *s.Name)
		}
	}
	if d.oneIn(4) {
		names = shuffled(d, names) // lets aliases and their targets trade places
	}
	for range d.roll(14 - min(len(names), 8)) {
		if name := d.name(); !slices.Contains(names, name) {
			names = slices.Insert(names, d.roll(len(names)+1), name)
		}
	}
	for _, name := range names {
		old := slices.DeleteFunc(slices.Clone(like), func(s zt.Set) bool {
			return *s.Name != name || s.Type == "SOA" || s.Type == "NS" && name == zt.Name
		})
		switch fate := d.roll(8); {
		case len(old) > 0 && fate == 7:
		case len(old) > 0 && fate < 5 && !slices.ContainsFunc(old, func(s zt.Set) bool { return dangles(s, zone) }):
			if i := d.roll(len(old)); fate >= 3 {
				old[i] = d.tweak(old[i], zone)
			}
			zone = append(zone, old...)
		default:
			earlier := zone
			for _, t := range d.typesAt(name) {
				zone = append(zone, d.group(name, t, earlier)...)
			}
		}
	}
	zone = d.withGlue(zone)
	// An alias that only a wildcard answers.
	if i := slices.IndexFunc(zone, func(s zt.Set) bool { return strings.HasPrefix(*s.Name, `\052`) && s.Type == "A" }); i >= 0 && d.oneIn(4) &&
		!slices.Contains(names, zt.Full("w")) {
		zone = append(zone, zt.Alias("w", "A", "zz"+(*zone[i].Name)[4:]))
	}
	apex := zt.Apex()
	if d.oneIn(10) {
		i := d.roll(2)
		apex[i] = zt.TTL(apex[i], 30)
	}
	return append(zone, apex...)
}

// withGlue gives most of the servers that need glue, and have no sets yet, an address.
func (d dice) withGlue(zone []zt.Set) []zt.Set {
	for _, s := range zone {
		for _, host := range hosts(s) {
			taken := slices.ContainsFunc(zone, func(other zt.Set) bool { return *other.Name == host })
			if s.Type == "NS" && dnstest.In(host, *s.Name) && !taken && !d.oneIn(4) {
				zone = append(zone, zt.A(host, 1))
			}
		}
	}
	return zone
}

func (d dice) tweak(s zt.Set, zone []zt.Set) zt.Set {
	return zt.With(s, func(s *zt.Set) {
		if s.AliasTarget != nil {
			s.AliasTarget.EvaluateTargetHealth = !s.AliasTarget.EvaluateTargetHealth
		} else {
			s.ResourceRecords = d.values(*s.Name, s.Type, zone)
		}
	})
}

func dangles(s zt.Set, zone []zt.Set) bool {
	return s.AliasTarget != nil && *s.AliasTarget.HostedZoneId == zt.ID &&
		!slices.ContainsFunc(zone, func(t zt.Set) bool { return t.Type == s.Type && *t.Name == *s.AliasTarget.DNSName })
}
