package proof

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/strictzone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// spellings holds, for each type, some meanings, and for each meaning the ways to
// write it. The first way is one that the service takes as it is.
var spellings = map[types.RRType][][]string{
	"A":     {{"192.0.2.1", " 192.0.2.1 "}, {"192.0.2.2"}, {"198.51.100.200"}},
	"AAAA":  {{"2001:db8::1", "2001:0DB8:0:0:0:0:0:1"}, {"2001:db8::2", "2001:DB8::02"}, {"2001:db8:1::"}},
	"TXT":   {{`"a;b"`, `a;b`, `a\;b`, `"a\;b"`}, {`"x" "y"`, `"x""y"`}, {`"xy"`}, {`"XY"`}, {`"caf\303\251 <&>"`, `"café <&>"`, `café <&>`}, {`"` + strings.Repeat("k", 90) + `"`}},
	"SPF":   {{`"v=spf1 -all"`, `v=spf1 -all`}, {`"v=spf1 ~all"`}},
	"MX":    {{"10 mx.example.net.", "10  MX.example.net"}, {"0 ."}, {"20 mx.example.net."}},
	"SRV":   {{"0 5 5060 sip.example.net.", "0 5 5060 SIP.example.net"}, {"0 0 0 ."}},
	"NS":    {{"ns1.example.org.", "NS1.example.org"}, {"ns2.example.org."}},
	"PTR":   {{"xn--bcher-kva.example.net.", "Bücher.example.net"}, {"host.example.net."}},
	"CAA":   {{`0 issue "ca.example.net"`, `0  ISSUE "ca.example.net"`}, {`128 iodef "mailto:a@example.net"`}},
	"NAPTR": {{`100 10 "u" "E2U+sip" "!^.*$!sip:a@b!" .`}, {`100 50 "a" "" "" n.example.net.`, `100 50 "a" "" "" N.example.net`}},
	"DS":    {{"1 8 2 abcdef01", "1 8 2 ABCDEF01"}, {"2 13 2 00ff"}},
	"TLSA":  {{"3 1 1 abcdef01", "3 1 1 ABCDEF01"}, {"2 0 1 00ff"}},
	"SSHFP": {{"1 2 abcdef01", "1 2 ABCDEF01"}, {"4 2 00ff"}},
	"SVCB":  {{`1 . alpn="h2" port=443`, `1 . port="443" alpn=h2`}, {"0 svc.example.net."}},
	"HTTPS": {{`1 . alpn="h3,h2"`, `1 . alpn=h3,h2`}, {`1 . alpn="h2,h3"`}},
}

var allTypes = slices.Sorted(maps.Keys(spellings))

// Few labels, so that names often meet, nest and cover each other.
func (d dice) name() string {
	if d.oneIn(12) {
		return zt.Name
	}
	name := zt.Name
	for range pick(d, 0, 0, 1, 1, 1, 2) {
		name = pick(d, "svc", "svc", "a") + "." + name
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

func (d dice) values(name string, t types.RRType) []types.ResourceRecord {
	if t == "CNAME" {
		if target := d.name(); target != name && !d.oneIn(4) {
			return zt.Records(target)
		}
		return zt.Records(pick(d, "one.example.net.", "two.example.net."))
	}
	var values []string
	for _, meaning := range shuffled(d, spellings[t])[:pick(d, 1, 1, 2)] {
		values = append(values, meaning[0])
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
		s := zt.Set{Name: &name, Type: t, TTL: &ttl, ResourceRecords: d.values(name, t)}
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
		return []types.RRType{"NS"}
	}
	ts := []types.RRType{pick[types.RRType](d, "A", "A", "A", "AAAA")}
	if t := pick(d, pick[types.RRType](d, "AAAA", "TXT"), pick(d, allTypes...)); d.oneIn(3) && t != ts[0] && t != "NS" {
		ts = append(ts, t)
	}
	return ts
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
				old[i] = d.tweak(old[i])
			}
			zone = append(zone, old...)
		default:
			earlier := zone
			for _, t := range d.typesAt(name) {
				zone = append(zone, d.group(name, t, earlier)...)
			}
		}
	}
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

func (d dice) tweak(s zt.Set) zt.Set {
	return zt.With(s, func(s *zt.Set) {
		if s.AliasTarget != nil {
			s.AliasTarget.EvaluateTargetHealth = !s.AliasTarget.EvaluateTargetHealth
		} else {
			s.ResourceRecords = d.values(*s.Name, s.Type)
		}
	})
}

func dangles(s zt.Set, zone []zt.Set) bool {
	return s.AliasTarget != nil && *s.AliasTarget.HostedZoneId == zt.ID &&
		!slices.ContainsFunc(zone, func(t zt.Set) bool { return t.Type == s.Type && *t.Name == *s.AliasTarget.DNSName })
}

func (d dice) respellName(name string) string {
	if d.oneIn(2) {
		name = strings.NewReplacer(`\052`, "*", `\057`, "/", "xn--bcher-kva", "bücher").Replace(name)
	}
	return pick(d, name, strings.ToUpper(name), strings.TrimSuffix(name, "."))
}

// respell returns sets of the same meaning, as a user might write them.
func (d dice) respell(zone []zt.Set) []zt.Set {
	var out []zt.Set
	for _, set := range zone {
		for range pick(d, 1, 1, 1, 1, 1, 1, 1, 2) {
			if d.oneIn(2) {
				out = append(out, zt.With(set, d.respellSet))
			} else {
				out = append(out, zt.With(set, func(*zt.Set) {}))
			}
		}
	}
	return shuffled(d, out)
}

func (d dice) respellSet(s *zt.Set) {
	s.Name = new(pick(d, "", " ") + d.respellName(*s.Name))
	for i, r := range s.ResourceRecords {
		if s.Type == "CNAME" {
			s.ResourceRecords[i].Value = new(d.respellName(*r.Value))
		} else if ways := waysToWrite(s.Type, *r.Value); ways != nil {
			s.ResourceRecords[i].Value = new(pick(d, ways...))
		}
	}
	if slices.Reverse(s.ResourceRecords); len(s.ResourceRecords) > 0 && d.oneIn(4) {
		s.ResourceRecords = append(s.ResourceRecords, s.ResourceRecords[0])
	}
	if a := s.AliasTarget; a != nil {
		ids := []string{*a.HostedZoneId, "/hostedzone/" + *a.HostedZoneId, ""}
		if *a.DNSName == zt.Balancer {
			ids, a.DNSName = append(ids, "Z3DZXE0Q79N41H"), new(pick(d, "", "dualstack.")+zt.Balancer)
		}
		a.DNSName, a.HostedZoneId = new(d.respellName(*a.DNSName)), new(pick(d, ids...))
		s.TTL, s.ResourceRecords = new(int64(600)), []types.ResourceRecord{}
	}
	if d.oneIn(2) {
		s.Type, s.Failover = types.RRType(strings.ToLower(string(s.Type))), types.ResourceRecordSetFailover(strings.ToLower(string(s.Failover)))
		s.Region = types.ResourceRecordSetRegion(strings.ToUpper(string(s.Region)))
		s.SetIdentifier, s.HealthCheckId = cmp.Or(s.SetIdentifier, new("")), cmp.Or(s.HealthCheckId, new(""))
		s.MultiValueAnswer, s.GeoLocation = cmp.Or(s.MultiValueAnswer, new(false)), cmp.Or(s.GeoLocation, &types.GeoLocation{})
	}
}

func waysToWrite(t types.RRType, value string) []string {
	for _, ways := range spellings[t] {
		if slices.Contains(ways, value) || slices.Contains(ways, strings.Join(strings.Fields(value), " ")) {
			return ways
		}
	}
	return nil
}

// judge returns a strict zone that has accepted sets one by one, which proves them valid.
func (d dice) judge(sets []zt.Set) *strictzone.Zone {
	z := strictzone.New(zt.Name, zt.ID)
	for _, s := range sets {
		if err := z.Apply(create(s)); err != nil {
			d.Fatalf("the generator made an invalid zone: %v\n%s", err, zt.Show(sets...))
		}
	}
	return z
}

func create(s zt.Set) types.ChangeBatch {
	return types.ChangeBatch{Changes: []types.Change{{Action: types.ChangeActionCreate, ResourceRecordSet: &s}}}
}
