package proof

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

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

// hostFormats holds, for each type that points at a host, the text before and after it.
var hostFormats = map[types.RRType][2]string{
	"CNAME": {}, "NS": {}, "MX": {"5 "}, "SRV": {"1 1 443 "}, "SVCB": {"0 "}, "HTTPS": {"2 ", " port=8443"}, "NAPTR": {`9 9 "a" "" "" `},
}

// hostValue returns a value that points at host.
func hostValue(t types.RRType, host string) string {
	return hostFormats[t][0] + host + hostFormats[t][1]
}

// hostOf undoes hostValue.
func hostOf(t types.RRType, value string) (host string, ok bool) {
	format, points := hostFormats[t]
	rest, hasStart := strings.CutPrefix(value, format[0])
	host, hasEnd := strings.CutSuffix(rest, format[1])
	return host, points && hasStart && hasEnd
}

var allTypes = slices.Sorted(maps.Keys(spellings))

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
		if host, ok := hostOf(s.Type, *r.Value); ok {
			s.ResourceRecords[i].Value = new(hostValue(s.Type, d.respellName(host)))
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
		if slices.ContainsFunc(ways, func(way string) bool { return slices.Equal(strings.Fields(way), strings.Fields(value)) }) {
			return ways
		}
	}
	return nil
}
