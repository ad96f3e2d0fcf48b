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
	} {
		byZone, rest, err := live.NewDirectory(zones...).Share(listOf(c.set))
		if got := idsOf(byZone); err != nil || got != c.want || (len(rest) == 1) != (got == "") {
			t.Errorf("%s %s goes to %q, want %q: %v", *c.set.Name, c.set.Type, got, c.want, err)
		}
	}
}

func idsOf(byZone map[string][]zt.Set) string {
	return strings.Join(slices.Sorted(maps.Keys(byZone)), " ")
}

func withName(name string, set zt.Set) zt.Set {
	set.Name = &name
	return set
}

func TestShareGivesAnUnusableNameToTheZonesThatItMayMean(t *testing.T) {
	zones := live.NewDirectory(changeset.Zone{Name: "example.com", ID: "com"}, changeset.Zone{Name: "sample.org", ID: "org"})
	for name, want := range map[string]string{
		"www": "com org", "www.": "com org", "app.dev": "com org", "": "com org",
		"www..example.com": "com", "wwwexample.com": "com", `w\9.sample.org`: "org",
		"www.other.net": "", "www.other.io.": "", "www..other.net": "",
	} {
		byZone, rest, _ := zones.Share(listOf(withName(name, zt.A("www", 1))))
		if got := idsOf(byZone); got != want || len(rest) != 1 {
			t.Errorf("%q goes to %q, want %q, and the rest is %v", name, got, want, rest)
		}
	}
}

func TestZonesOfOneNameAffectOnlyTheirRecordSets(t *testing.T) {
	zones := live.NewDirectory(
		changeset.Zone{Name: zt.Name, ID: "parent"}, changeset.Zone{Name: zt.Full("corp"), ID: "public"},
		changeset.Zone{Name: zt.Full("corp"), ID: "vpc1", Private: true}, changeset.Zone{Name: zt.Full("corp"), ID: "vpc2", Private: true},
	)
	db := zt.A("db.corp", 1)
	byZone, rest, err := zones.Share(listOf(zt.A("www", 1), db))
	if err != nil || idsOf(byZone) != "parent public" || !slices.Equal(keysOf(rest...), keysOf(db)) {
		t.Errorf("%v, the rest is %v: %v", idsOf(byZone), keysOf(rest...), err)
	}
	_, err = zones.For(zt.Key(db))
	if ambiguous, ok := errors.AsType[*live.AmbiguousError](err); !ok || len(ambiguous.Zones) != 3 {
		t.Error(err)
	}
}

func TestPlanningAZoneByNameTakesTwoRequests(t *testing.T) {
	sets := zt.Hosts("h%d", 30, 1)
	f := serve(t, sets...)
	for i := range 250 {
		f.ok(f.CreateZoneWithID(fmt.Sprintf("Z%03d", i), fmt.Sprintf("z%d.example.com", i)))
	}
	zones, err := live.FindZones(t.Context(), f.Client(), "Example.com")
	f.ok(err)
	found, err := zones.Find(zt.Name)
	f.ok(err)
	s, err := zones.Open(found.ID).Read(t.Context())
	f.ok(err)
	plan, err := s.Plan(t.Context(), sets)
	if f.ok(err); plan.Len() > 0 || len(f.Requests()) != 2 || len(zones.Zones()) != 1 {
		t.Errorf("%d zones, %d requests: %v", len(zones.Zones()), len(f.Requests()), plan)
	}
}

func TestRefreshKeepsHandlesAndFilters(t *testing.T) {
	f := serve(t)
	all, err := live.ListZones(t.Context(), f.Client())
	f.ok(err)
	public := all.Where(func(z changeset.Zone) bool { return !z.Private })
	handle := public.Open(zt.ID)
	f.ok(f.CreateZoneWithID("ZNEW", "example.org"))
	f.ok(f.CreateZoneWithID("ZPRIVATE", "example.net"))
	f.ok(f.MakePrivate("ZPRIVATE"))
	public, err = public.Refresh(t.Context())
	if f.ok(err); len(public.Zones()) != 2 || public.Open("/hostedzone/"+zt.ID) != handle {
		t.Errorf("the zones are %v, or the handle is another", public.Zones())
	}
}

func TestDirectoryWithNoClient(t *testing.T) {
	f := serve(t)
	zones := live.NewDirectory(changeset.Zone{Name: zt.Name, ID: zt.ID})
	_, err := zones.Sync(t.Context(), live.WholeZone(), nil)
	f.mentions(err, "Directory.Connect")
	_, err = zones.Connect(f.Client()).Sync(t.Context(), live.WholeZone(), map[string][]zt.Set{"ZTYPO": nil})
	f.mentions(err, "ZTYPO")
}

func TestGetZoneSaysWhatItCouldLearn(t *testing.T) {
	f := serve(t)
	f.ok(f.MakePrivate(zt.ID))
	get := func() changeset.Zone {
		zones, err := live.GetZone(t.Context(), f.Client(), "/hostedzone/"+zt.ID)
		f.ok(err)
		_, err = zones.Open(zt.ID).Read(t.Context())
		f.ok(err)
		return zones.Zones()[0]
	}
	if zone := get(); zone.ID != zt.ID || zone.Name != zt.Name || !zone.Private {
		t.Errorf("got %+v", zone)
	}
	_, err := live.GetZone(t.Context(), f.Client(), "ZMISSING")
	f.mentions(err, "NoSuchHostedZone")

	f.only(route53test.AccessDenied, opList)
	if zone := get(); zone.ID != zt.ID || zone.Name != "" {
		t.Errorf("with GetHostedZone denied, got %+v", zone)
	}
	f.made(route53test.OpGetHostedZone, 3)
}
