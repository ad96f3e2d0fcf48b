package normalize_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

func aliasTo(t types.RRType, name, id string) zt.Set {
	return zt.Set{Name: new("x.example.com"), Type: t, AliasTarget: &types.AliasTarget{DNSName: &name, HostedZoneId: &id}}
}

func near(latitude string, bias *int32) zt.Set {
	return zt.With(zt.A("x", 1), func(s *zt.Set) {
		s.GeoProximityLocation = &types.GeoProximityLocation{Coordinates: &types.Coordinates{Latitude: &latitude, Longitude: new("-0.0")}, Bias: bias}
	})
}

var pairs = []struct {
	why   string
	a, b  zt.Set
	equal bool
}{
	{"name spelling", zt.A("*", 1), zt.With(zt.A("x", 1), func(s *zt.Set) { s.Name, s.Type = new(` \052.EXAMPLE.com`), "a" }), true},
	{"another name", zt.A("x", 1), zt.A("y", 1), false},
	{"value order and repeats", zt.A("x", 1, 2), zt.A("x", 2, 1, 2), true},
	{"a value fewer", zt.A("x", 1, 2), zt.A("x", 1, 1), false},
	{"host spelling", zt.Plain("x", "MX", "1 A.example"), zt.Plain("x", "MX", "1  a.example."), true},
	{"TXT case counts", zt.Plain("x", "TXT", `"a"`), zt.Plain("x", "TXT", `"A"`), false},
	{"a dot in TXT counts", zt.Plain("x", "TXT", `a`), zt.Plain("x", "TXT", `a.`), false},
	{"TXT boundaries count", zt.Plain("x", "TXT", `"ab"`), zt.Plain("x", "TXT", `"a" "b"`), false},
	{"broken values are text", zt.Plain("x", "A", "p", "q"), zt.Plain("x", "A", "q", "p"), true},
	{"other broken values", zt.Plain("x", "A", "p"), zt.Plain("x", "A", "q"), false},
	{"a newer type", zt.Plain("x", "NEW", "v "), zt.Plain("x", "NEW", "v"), true},
	{"TTL 0 is real", zt.TTL(zt.A("x", 1), 0), zt.With(zt.A("x", 1), func(s *zt.Set) { s.TTL = nil }), false},
	{"weight 0 is real", zt.A("x", 1), zt.Weighted(zt.A("x", 1), "", 0), false},
	{"identifier case counts", zt.Weighted(zt.A("x", 1), "a", 1), zt.Weighted(zt.A("x", 1), "A", 1), false},
	{"empty fields", zt.A("x", 1), zt.With(zt.A("x", 1), func(s *zt.Set) {
		s.SetIdentifier, s.HealthCheckId, s.TrafficPolicyInstanceId, s.MultiValueAnswer = new(""), new(""), new(""), new(false)
		s.GeoLocation, s.AliasTarget, s.AZAffinity = &types.GeoLocation{CountryCode: new("")}, &types.AliasTarget{}, &types.AZAffinity{}
	}), true},
	{"code case", zt.Latency(zt.A("x", 1), "a", "US-EAST-1"), zt.Latency(zt.A("x", 1), "a", "us-east-1"), true},
	{"coordinates are numbers", near("49.2", nil), near("+49.20", new(int32(0))), true},
	{"bias", near("49.2", nil), near("49.2", new(int32(1))), false},
	{"a TTL on an alias", zt.Alias("x", "A", "y"), zt.TTL(zt.Alias("x", "A", "Y"), 60), true},
	{"alias or not", zt.Alias("x", "A", "y"), zt.A("x", 1), false},
	{"dualstack and a legacy ID", aliasTo("A", zt.Balancer, zt.BalancerZone), aliasTo("A", "DualStack."+zt.Balancer, "/hostedzone/Z3DZXE0Q79N41H"), true},
	{"dualstack on AAAA", aliasTo("AAAA", zt.Balancer, "Z"), aliasTo("AAAA", "dualstack."+zt.Balancer, "Z"), false},
	{"dualstack on a network balancer", aliasTo("A", "n.elb.us-east-1.amazonaws.com", "Z"), aliasTo("A", "dualstack.n.elb.us-east-1.amazonaws.com", "Z"), false},
	{"dualstack in the zone", zt.Alias("x", "A", "y"), zt.Alias("x", "A", "dualstack.y"), false},
}

func TestEqualAgreesWithCanonical(t *testing.T) {
	for _, c := range pairs {
		before := zt.Show(c.a, c.b)
		if normalize.Equal(c.a, c.b) != c.equal || normalize.Equal(c.b, c.a) != c.equal {
			t.Errorf("%s: Equal is not %v", c.why, c.equal)
		}
		if a, b := normalize.Canonical(c.a), normalize.Canonical(c.b); reflect.DeepEqual(a, b) != c.equal {
			t.Errorf("%s: the canonical forms are\n%s", c.why, zt.Show(a, b))
		}
		if zt.Show(c.a, c.b) != before {
			t.Errorf("%s: the input was modified", c.why)
		}
	}
}

func TestEqualDoesNotAllocate(t *testing.T) {
	for _, c := range pairs {
		if slices.Contains([]string{"value order and repeats", "host spelling", "a TTL on an alias", "dualstack and a legacy ID"}, c.why) {
			if n := testing.AllocsPerRun(10, func() { normalize.Equal(c.a, c.b) }); n > 0 {
				t.Errorf("%s: %v allocations", c.why, n)
			}
		}
	}
}

func TestMendReportsEverything(t *testing.T) {
	_, errs := normalize.Mend(zt.Set{AliasTarget: &types.AliasTarget{HostedZoneId: new("Z")}, ResourceRecords: make([]types.ResourceRecord, 1)})
	if got, want := fmt.Sprint(errs), "[name '' is empty the type is empty alias target '' is empty a value is empty]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkNormalize(b *testing.B) {
	sets := zt.Mixed(1000)
	respelled := zt.Desired(sets, 1e6, true)
	slices.SortFunc(sets, func(a, b zt.Set) int { return zt.Key(a).Compare(zt.Key(b)) })
	slices.SortFunc(respelled, func(a, b zt.Set) int { return zt.Key(a).Compare(zt.Key(b)) })
	for _, c := range []struct {
		name string
		run  func(i int)
	}{
		{"ParseName", func(i int) { _, _ = normalize.ParseName(*respelled[i].Name) }},
		{"ParseName/unicode", func(int) { _, _ = normalize.ParseName("bücher.example.com") }},
		{"Equal", func(i int) { normalize.Equal(sets[i], respelled[i]) }},
		{"Mend", func(i int) { normalize.Mend(respelled[i]) }},
		{"Canonical", func(i int) { normalize.Canonical(respelled[i]) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				c.run(i % len(sets))
			}
		})
	}
}
