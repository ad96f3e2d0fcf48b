package zone_test

import (
	"fmt"
	"slices"
	"testing"

	st "github.com/r53plan/r53plan/changeset/internal/stagetest"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

type sets = []zt.Set

func TestListingFindsAnySpelling(t *testing.T) {
	blue := zt.Weighted(zt.A("www", 1), "blue", 1)
	l := st.Listing(zt.A(`\052`, 1), blue, zt.Weighted(blue, "green", 1), zt.Plain("www", "TXT", `"t"`), zt.A("a..b", 1), zt.A("xn--bcher-kva", 1))
	for _, c := range []struct {
		set  zt.Set
		want zone.SetIndex
	}{
		{zt.A("*"), 0}, {blue, 1}, {zt.Weighted(zt.A("WWW"), "green", 9), 2}, {zt.Plain("www", "txt"), 3}, {zt.A("Bücher"), 5},
		{zt.A("www"), zone.None}, {zt.Weighted(blue, "Blue", 1), zone.None}, {zt.Plain("*", "TXT"), zone.None}, {zt.A("absent"), zone.None},
	} {
		if like, exact := l.FindLike(&c.set), l.Find(zt.Key(c.set)); like != c.want || exact != c.want {
			t.Errorf("%s is at %d and %d, want %d", zt.Key(c.set), like, exact, c.want)
		}
	}
	got := fmt.Sprint(slices.Collect(l.All), l.Unnamed(), slices.Sorted(l.At(st.Name("www"))), l.Has(st.Name("absent")), l.FindLike(new(zt.A("a b"))))
	if want := "[0 1 2 3 5] [4] [1 2 3] false -1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestListingKeepsTheSameOfTwinsInAnyOrder(t *testing.T) {
	for _, twins := range []sets{{zt.A("a", 1), zt.A("a", 2)}, {zt.A("a", 2), zt.A("a", 1)}} {
		given := zt.Show(twins...)
		l := st.Listing(twins...)
		if all := slices.Collect(l.All); len(all) != 1 || zt.Show(*l.Set(all[0])) != zt.Show(zt.A("a", 1)) || zt.Show(twins...) != given {
			t.Errorf("of %s it keeps %v", given, all)
		}
	}
}

func TestRemovable(t *testing.T) {
	l := st.Listing(append(zt.Apex(), zt.Set{Name: new(zt.Name), Type: "A", TrafficPolicyInstanceId: new("i")}, zt.Plain("sub", "NS", "x."))...)
	if got := fmt.Sprint(l.Removable(0), l.Removable(1), l.Removable(2), l.Removable(3), l.SOAs()); got != "false false false true [1]" {
		t.Error(got)
	}
}

func TestCost(t *testing.T) {
	one, two, alias := zone.SizeOf(new(zt.A("a", 1))), zone.SizeOf(new(zt.A("a", 1, 2))), zone.SizeOf(new(zt.Alias("a", "A", "b")))
	for _, c := range []struct {
		why       string
		old, next zone.Size
		method    zone.Method
		want      zone.Size
	}{
		{"an alias is one value of its target's length", zone.SizeOf(nil), alias, zone.DeleteAndCreate, zone.Size{Elements: 1, Chars: 14, Changes: 1}},
		{"a guarded update sends both", one, two, zone.DeleteAndCreate, zone.Size{Elements: 3, Chars: 27, Changes: 2}},
		{"an UPSERT counts twice", one, two, zone.Upsert, zone.Size{Elements: 4, Chars: 36, Changes: 1}},
		{"or old and new, if that is more", two, one, zone.Upsert, zone.Size{Elements: 3, Chars: 27, Changes: 1}},
	} {
		if got := zone.Cost(c.old, c.next, c.method); got != c.want {
			t.Errorf("%s: got %+v", c.why, got)
		}
	}
}
