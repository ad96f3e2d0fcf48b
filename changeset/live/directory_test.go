package live_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestFindsAZoneOnAnyPage(t *testing.T) {
	f := serve(t)
	for i := range 250 {
		f.ok(f.CreateZoneWithID(fmt.Sprintf("Z%03d", i), fmt.Sprintf("z%d.example.com", i)))
	}
	f.ok(f.CreateZoneWithID("ZTWIN", zt.Name))
	f.ok(f.MakePrivate("ZTWIN"))
	f.ok(f.CreateZoneWithID("ZSLASH", "0/25.2.0.192.in-addr.arpa"))
	zones, err := live.ListZones(t.Context(), f.Client())
	f.ok(err)
	f.made(route53test.OpListHostedZones, 3)

	public := zones.Where(func(z changeset.Zone) bool { return !z.Private })
	for name, want := range map[string]string{
		"WWW.z249.Example.com": "Z249", "z7.example.com.": "Z007", "xz7.example.com": zt.ID, "1.0/25.2.0.192.in-addr.arpa": "ZSLASH",
	} {
		if zone, err := public.Find(name); err != nil || zone.ID != want {
			t.Errorf("%s: %+v, %v", name, zone, err)
		}
	}
	_, err = zones.Find("www.example.com")
	f.mentions(err, zt.ID+" (public)", "ZTWIN (private)")
	_, err = zones.Find("notexample.com")
	f.is(err, live.ErrNoZone)
	_, err = zones.Find("a..example.com")
	f.mentions(err, "empty label")
	f.only(route53test.AccessDenied)
	_, err = live.ListZones(t.Context(), f.Client())
	f.mentions(err, "AccessDenied")
}

func TestShare(t *testing.T) {
	zones := []changeset.Zone{
		{Name: zt.Name, ID: "public"}, {Name: "Example.com", ID: "private", Private: true},
		{Name: zt.Full("dev"), ID: "dev"}, {Name: zt.Full("corp"), ID: "corp", Private: true},
	}
	for _, c := range []struct {
		set  zt.Set
		want string
	}{
		{zt.A("www", 1), "private public"},
		{zt.A("dev", 1), "dev"},
		{zt.A("a.b.dev", 1), "dev"},
		{zt.A("db.corp", 1), "corp"},
		{zt.Plain("dev", "ns"), "public"},
		{zt.Plain("dev", "DS"), "public"},
		{zt.Plain("corp", "NS"), "private"},
		{zt.Plain("sub.dev", "NS"), "dev"},
		{zt.Plain("@", "NS"), "private public"},
		{zt.Plain("@", "DS"), ""},
		{zt.A("example.net.", 1), ""},
		{zt.A("a..b", 1), ""},
	} {
		byZone, rest, err := live.NewDirectory(zones...).Share(listOf(c.set))
		if got := strings.Join(slices.Sorted(maps.Keys(byZone)), " "); err != nil || got != c.want || (len(rest) == 1) != (got == "") {
			t.Errorf("%s %s goes to %q, want %q: %v", *c.set.Name, c.set.Type, got, c.want, err)
		}
	}

	twice := live.NewDirectory(append(zones, changeset.Zone{Name: zt.Full("dev"), ID: "dev2"})...)
	_, _, err := twice.Share(listOf(zt.A("www", 1), zt.A("a.dev", 1)))
	if ambiguous, ok := errors.AsType[*live.AmbiguousError](err); !ok || len(ambiguous.Zones) != 2 || !strings.Contains(err.Error(), "a.dev.example.com. A") {
		t.Error(err)
	}
}
