package zone_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	st "github.com/r53plan/r53plan/changeset/internal/stagetest"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// spell returns "all", or the types by name.
func spell(ts zone.Types) string {
	if ts == zone.AllTypes {
		return "all"
	}
	var names []string
	for _, t := range types.RRType("").Values() {
		if ts.Has(zone.TypeOf(t)) {
			names = append(names, string(t))
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func targets(v *zone.View, pointers []zone.Pointer) string {
	var names []string
	for _, p := range pointers {
		names = append(names, st.Short(v.Name(p.Target)))
	}
	return strings.Join(names, " ")
}

func TestEachTypeHasItsOwnBit(t *testing.T) {
	var all zone.Types
	known := types.RRType("").Values()
	for _, typ := range known {
		all |= zone.TypeOf(typ)
	}
	if all.Len() != len(known) || len(slices.Collect(all.Each)) != len(known) || all.Has(zone.TypeOf("BOGUS")) || zone.IsKnown("BOGUS") {
		t.Errorf("the bits are %b", all)
	}
}

func TestShared(t *testing.T) {
	a, aaaa, txt := zone.TypeOf("A"), zone.TypeOf("AAAA"), zone.TypeOf("TXT")
	for pair, want := range map[[2]zone.Types]string{{a | txt, txt}: "TXT", {a | aaaa, a}: "A", {a, aaaa | txt}: "A AAAA"} {
		if got := spell(zone.Shared(pair[0], pair[1])); got != want {
			t.Errorf("%s and %s share %s", spell(pair[0]), spell(pair[1]), got)
		}
	}
}

func TestViewOfAName(t *testing.T) {
	kept, odd := zt.Weighted(zt.A("m", 1), "kept", 1), zt.Plain("m", "ODD", "v")
	v := st.View(sets{kept, odd, zt.Plain("m", "TXT", `"t"`), zt.A("other", 1)}, sets{kept, zt.Weighted(zt.CNAME("m", "other"), "new", 1), zt.A("other", 1), zt.A("z", 1)})
	m, other := v.Node(st.Name("m")), v.Node(st.Name("other"))
	for _, c := range [][2]string{
		{fmt.Sprint(v.Changed(), m, v.IsChanged(other), len(slices.Collect(v.Names))), "2 0 false 3"},
		{spell(v.Types(zone.Before, m)) + " → " + spell(v.Types(zone.After, m)), "A TXT → A CNAME"},
		{fmt.Sprint(v.Count(zone.Before, m), v.Count(zone.After, m), len(slices.Collect(v.Members(zone.After, m)))), "3 2 2"},
		{fmt.Sprint(v.HasGroup(zone.Before, m, "ODD"), v.HasGroup(zone.Before, m, "ODDER"), v.HasGroup(zone.After, m, "ODD")), "true false false"},
		{fmt.Sprint(v.ChangesRoutedSet(m), v.ChangesRoutedSet(v.Node(st.Name("z"))), v.Touched(0), v.Touched(1)), "true false false true"},
		{fmt.Sprint(v.Points(), v.Follows(zone.After, m, zone.Pointer{Type: "CNAME", Target: other, Kind: zone.CNAME})), "true true"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestPointersStayInTheZone(t *testing.T) {
	for _, c := range []struct {
		set  zt.Set
		want string
	}{
		{zt.Alias("x", "A", "t"), "t"},
		{zt.Alias("x", "A", zt.Balancer), ""},
		{zt.Plain("x", "CNAME", "T.Example.COM"), "t"},
		{zt.Plain("x", "CNAME", "t.notexample.com."), ""},
		{zt.Plain("x", "MX", "1 b.example.com", "0 .", "2  a.example.com."), "a b"},
		{zt.Plain("x", "HTTPS", "1 t.example.com. ech=example.com", "1"), "t"},
		{zt.Plain("x", "NAPTR", `1 1 "a" "" "" bücher.example.com`), "xn--bcher-kva"},
		{zt.Plain("x", "PTR", "t.example.com."), ""},
	} {
		v := st.View(nil, sets{c.set})
		if got := targets(v, v.PointersOf(zone.After, 0)); got != c.want {
			t.Errorf("%s points at %q", zt.Show(c.set), got)
		}
	}
}

func TestPrivateZoneNamedAfterAService(t *testing.T) {
	for _, ownID := range []string{zt.ID, ""} {
		v := zone.NewView(zone.NewListing(zone.Details{Apex: st.Name("amazonaws.com."), ID: ownID}, nil), nil)
		if got := v.AppendPointers(nil, "A", new(zt.Alias("x", "A", zt.Balancer))); len(got) > 0 {
			t.Errorf("with the ID %q, AWS's balancer is taken to be in the zone", ownID)
		}
	}
}

func TestAnswers(t *testing.T) {
	mx := func(name, host string) zt.Set { return zt.Plain(name, "MX", "1 "+zt.Full(host)) }
	listed := sets{
		zt.A("host", 1), mx("host", "host"), zt.Plain("*.wild", "TXT", `"t"`), zt.A("deep.empty.wild", 1), zt.Plain("sub", "NS", "ns.example.net."),
		zt.CNAME("in", "host"), zt.CNAME("out", "example.net."), zt.CNAME("ping", "pong"), zt.CNAME("pong", "ping"),
		zt.Weighted(zt.CNAME("either", "host"), "1", 1), zt.Weighted(zt.CNAME("either", "dead"), "2", 1), mx("dead", "gone"), zt.Alias("alias", "MX", "dead"),
	}
	for _, c := range []struct{ why, name, answers, deadEnds string }{
		{"its own sets", "host", "A MX", ""},
		{"no such name", "gone", "", ""},
		{"a wildcard, at any depth", "a.b.wild", "TXT", ""},
		{"not for a name with sets beneath it", "empty.wild", "", ""},
		{"nor under one", "x.empty.wild", "", ""},
		{"a referral", "x.sub", "all", ""},
		{"a CNAME in the zone", "in", "A MX", ""},
		{"one that leaves it", "out", "all", ""},
		{"a loop", "ping", "", ""},
		{"what every member gives", "either", "MX", "MX"},
		{"a host with no address", "dead", "MX", "MX"},
		{"through an alias", "alias", "MX", "MX"},
	} {
		// The same zone as listed, as written and as removed.
		for _, in := range []struct {
			v    *zone.View
			side zone.Side
		}{{st.View(listed, listed), zone.After}, {st.View(nil, listed), zone.After}, {st.View(listed, nil), zone.Before}} {
			n := in.v.Node(st.Name(c.name))
			if answers, dead := spell(in.v.Answers(in.side, n)), spell(in.v.DeadEnds(in.side, n)); answers != c.answers || dead != c.deadEnds {
				t.Errorf("%s: %s answers %q with the dead ends %q", c.why, c.name, answers, dead)
			}
		}
	}
}

func TestDelegationsAndCovers(t *testing.T) {
	ns := func(name string) zt.Set { return zt.Plain(name, "NS", "ns.example.net.") }
	v := st.View(sets{zt.A("*", 1), ns("b.sub"), zt.A("a.b.sub", 1)}, sets{zt.A("*", 1), ns("sub"), ns("b.sub"), zt.A("a.b.sub", 1), zt.A("x.y", 1)})
	node := func(name string) zone.Node { return v.Node(st.Name(name)) }
	before, _ := v.Delegation(zone.Before, node("a.b.sub"))
	after, _ := v.Delegation(zone.After, node("a.b.sub"))
	if before != node("b.sub") || after != node("sub") || v.DelegationChange(node("sub")) == nil || v.DelegationChange(node("b.sub")) != nil {
		t.Errorf("the highest delegation is %s, and then %s", v.Name(before), v.Name(after))
	}
	if got := v.Beneath(node("sub")); !slices.Equal(got, []zone.Node{node("a.b.sub"), node("b.sub"), node("sub")}) {
		t.Errorf("beneath it are %v", got)
	}
	alias := zone.Pointer{Type: "A", Target: node("z.y")}
	if cover, _ := v.Cover(zone.Before, alias.Target); cover.Branch != st.Name("y") || !v.HasTarget(zone.Before, alias) || v.HasTarget(zone.After, alias) {
		t.Errorf("x.y does not end the cover %+v", cover)
	}
}
