package recordfile_test

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"pgregory.net/rapid"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

// TestMain makes the run seeded and sized for CI. -rapid.checks and -rapid.seed
// override that.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.checks", "1500"), flag.Set("rapid.seed", "14"), flag.Set("rapid.nofailfile", "true")); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func TestAnyZoneReadsBackAndPlansNoChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := generator{t, pick(t, "example.com.", `0\05726.2.0.192.in-addr.arpa.`, "xn--bcher-kva.example.", "no.", "elb.us-east-1.amazonaws.com.")}
		zone := changeset.Zone{Name: g.apex, ID: zt.ID}
		plainOnly := pick(t, true, false)
		current := g.zone(plainOnly)
		for _, format := range formats {
			var out, again strings.Builder
			err := recordfile.Write(&out, format, zone, current)
			if format == recordfile.ZoneFile && !plainOnly && err != nil {
				continue
			}
			if format == recordfile.JSON && slices.ContainsFunc(current, hasReplacementCharacter) && err != nil {
				continue
			}
			if err != nil {
				t.Fatalf("%s: %v", format, err)
			}
			text := out.String()
			if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) && r != '\n' && r != '\t' }) {
				t.Fatalf("%s has a character that does not print: %q", format, text)
			}

			reading := recordfile.Undotted(pick(t, 0, recordfile.Relative, recordfile.Absolute))
			f, err := recordfile.Load(strings.NewReader(text), "stdin", recordfile.Origin(g.apex), reading)
			if err != nil || len(f.Warnings) > 0 || len(f.Sets) != len(current) {
				t.Fatalf("%s\nread as %v, %v", text, f, err)
			}
			plan, err := changeset.Diff(zone, current, f.Sets, changeset.Allow(changeset.ApexChange))
			if err != nil || plan.Len() > 0 {
				t.Fatalf("%s\nplans %v, %v", text, plan, err)
			}

			slices.Reverse(f.Sets)
			if err := recordfile.Write(&again, format, zone, f.Sets); err != nil || again.String() != text {
				t.Fatalf("%s\nis written again as\n%s%v", text, &again, err)
			}
		}
	})
}

func hasReplacementCharacter(s set) bool {
	return strings.Contains(zt.Key(s).SetID, "\ufffd") ||
		slices.ContainsFunc(s.ResourceRecords, func(r types.ResourceRecord) bool { return strings.Contains(*r.Value, "\ufffd") })
}

func pick[T any](t *rapid.T, from ...T) T { return rapid.SampledFrom(from).Draw(t, "") }

// A generator makes sets as Route 53 lists them.
type generator struct {
	*rapid.T
	apex string
}

var awkward = []string{
	"a", "null", "~", "NO", "y", "1.10", "010", "1e3", "0x1F", "1_000", "2026-01-02", "1:2", ".inf", "<<", "=", "@", "*", "&a", "!t", "|", ">", "%TAG",
	" ", "- ", "? ", ": ", " #", ",", "[", "]", "{", "}", "---", "'", `"`, `""`, "`", `\`, `\052`, `\ufffd`, ";", "(", ")", "$", "; cf_tags=x", "; AWS routing=x",
	"é", "日本", "😀", "“", "\t", "\n", "\r", "\x00", "\x1b", "\x7f", "\u0085", "\u00a0", "\u2028", "\u202e", "\u2066", "\ufeff", "\ufffd", "\U000e0001",
}

func (g generator) text() string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(awkward), 1, 3).Draw(g.T, ""), "")
}

func (g generator) name() string {
	name := g.apex
	for range pick(g.T, 1, 0, 2, 3) {
		anyByte := fmt.Sprintf(`\%03o`, rapid.Byte().Draw(g.T, ""))
		label := pick(g.T, "a", `\052`, `\100`, anyByte, "x"+anyByte, "4", "300", "in", "null", "no", "1e3", "-", "_tcp", "dev", "com",
			"xn--bcher-kva", `a\056b`, strings.TrimSuffix(g.apex, "."))
		name = label + "." + name
	}
	listed, err := normalize.ParseName(name)
	if err != nil {
		g.Fatal(err)
	}
	return listed.String()
}

// host returns a name in a value, where Route 53 keeps the spelling that it was sent.
func (g generator) host() string {
	return pick(g.T, g.name(), strings.TrimSuffix(g.name(), "."), "MX.example.net", "mx.example.net.", "localhost", "a", "a.dev", "@", "a.@", "a;b", ".")
}

// quoted returns one string of text.
func (g generator) quoted() string {
	raw := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(g.text()) + `"`
	return pick(g.T, normalize.QuoteTXT(g.text()), raw, `""`, `"a\;b"`, `"\351"`, `"`+strings.Repeat("k", 255)+`"`)
}

func (g generator) value(rrType types.RRType) string {
	switch rrType {
	case "A":
		return pick(g.T, "192.0.2.1", "198.51.100.2")
	case "AAAA":
		return pick(g.T, "2001:DB8:0::1", "::", "::ffff:192.0.2.1", "1:2:3:4:5:6:7:8")
	case "CNAME", "NS", "PTR":
		return g.host()
	case "MX":
		return "10 " + g.host()
	case "SRV":
		return "0 5  443 " + g.host()
	case "SOA":
		return g.host() + " " + g.host() + " 1 7200 900 1209600 86400"
	case "TXT", "SPF":
		return g.quoted() + pick(g.T, "", " "+g.quoted(), g.quoted())
	case "CAA":
		return "0 issue " + g.quoted()
	case "NAPTR":
		return `100 10 "u" ` + g.quoted() + " " + pick(g.T, g.quoted()+" .", `"" `+g.host())
	case "DS":
		return "1 13 2 ABcdef01"
	case "TLSA":
		return "3 1 1 1e30"
	case "SSHFP":
		return "4 2 00ff"
	case "SVCB", "HTTPS":
		return "1 " + g.host() + pick(g.T, "", ` port=443 alpn="h3,h2" no-default-alpn`, " ipv6hint=2001:DB8::1,::1", " key667="+g.quoted())
	}
	g.Fatalf("the SDK has a new type, %s", rrType)
	return ""
}

func (g generator) plain(name string, rrType types.RRType) set {
	s := plain(name, rrType, pick[int64](g.T, 300, 0, 1, 1<<31-1), g.value(rrType))
	if rrType != "CNAME" && rrType != "SOA" && pick(g.T, false, true) {
		s.ResourceRecords = append(s.ResourceRecords, zt.Records(g.value(rrType))...)
	}
	return s
}

func (g generator) aliased(s set) set {
	s.TTL, s.ResourceRecords = nil, nil
	s.AliasTarget = pick(g.T,
		&types.AliasTarget{DNSName: new(g.name()), HostedZoneId: new(zt.ID)},
		&types.AliasTarget{DNSName: new("dualstack." + zt.Balancer), HostedZoneId: new(zt.BalancerZone), EvaluateTargetHealth: true},
		&types.AliasTarget{DNSName: new("vpce-1.vpce." + g.apex), HostedZoneId: new("ZSERVICE")},
	)
	return s
}

func (g generator) routed(s set) set {
	s.SetIdentifier = new(g.text())
	s.HealthCheckId = pick(g.T, nil, new(zt.HealthCheck))
	switch rapid.IntRange(0, 8).Draw(g.T, "") {
	case 0:
		s.Weight = new(pick[int64](g.T, 0, 255))
	case 1:
		s.Region = "eu-west-1"
	case 2:
		s.Failover = "SECONDARY"
	case 3:
		s.GeoLocation = pick(g.T, []*types.GeoLocation{
			{CountryCode: new("*")}, {CountryCode: new("NO")}, {ContinentCode: new("NA")}, {CountryCode: new("UA"), SubdivisionCode: new("09")},
		}...)
	case 4:
		s.GeoProximityLocation = pick(g.T, []*types.GeoProximityLocation{
			{AWSRegion: new("us-east-1"), Bias: new(int32(0))}, {LocalZoneGroup: new("us-west-2-lax-1"), Bias: new(int32(-99))},
			{Coordinates: &types.Coordinates{Latitude: new("+49.20"), Longitude: new("-0")}},
		}...)
	case 5:
		s.MultiValueAnswer = new(true)
	case 6:
		s.CidrRoutingConfig = &types.CidrRoutingConfig{CollectionId: new(zt.HealthCheck), LocationName: new(pick(g.T, "*", "-", "007"))}
	case 7:
		s.AZAffinity = &types.AZAffinity{LocationType: "AvailabilityZone", LocationId: new("use1-az1")}
	case 8:
		return set{Name: s.Name, Type: s.Type, TrafficPolicyInstanceId: new(zt.HealthCheck)}
	}
	return s
}

func (g generator) zone(plainOnly bool) []set {
	sets := []set{g.plain(g.apex, "SOA"), g.plain(g.apex, "NS")}
	for range rapid.IntRange(0, 12).Draw(g.T, "") {
		s := g.plain(g.name(), pick(g.T, types.RRType("").Values()...))
		if !plainOnly && pick(g.T, false, false, true) {
			s = g.aliased(s)
		}
		if !plainOnly && pick(g.T, true, false) {
			s = g.routed(s)
		}
		if s.Type != "SOA" && !slices.ContainsFunc(sets, func(other set) bool { return zt.Key(other) == zt.Key(s) }) {
			sets = append(sets, s)
		}
	}
	return sets
}
