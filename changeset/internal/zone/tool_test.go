package zone_test

import (
	"slices"
	"strings"
	"testing"

	st "github.com/r53plan/r53plan/changeset/internal/stagetest"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestWhatAMarkStandsFor(t *testing.T) {
	others := []zt.Set{
		zt.A("@", 1), zt.A("app", 1), zt.Plain("app", "MX", "0 ."), zt.A("my-app", 1), zt.A("app-staging", 1), zt.A("app.dev", 1), zt.A("dev", 1),
		zt.A("external", 1), zt.A("*", 1), zt.Alias("lb", "A", zt.Balancer), zt.CNAME("www", "x.net."), zt.Weighted(zt.A("w", 1), "blue", 1),
	}
	for mark, want := range map[string]string{
		"app":               "app A, app MX",
		"a-app":             "app A",
		"own.a-app":         "app A",
		"external.a-app":    "app A",
		"own-a-app":         "app A",
		"owncname-www":      "www CNAME",
		"ownwww":            "www CNAME",
		"a-own.app":         "app A",
		"a-app-own":         "app A",
		"a-app.own":         "app A",
		"app-own.mx":        "app MX",
		"a-my-app":          "my-app A",
		"a-app-staging":     "app-staging A",
		"a-app-staging-own": "app-staging A",
		"own.a-app.dev":     "app.dev A",
		"a-app-own.dev":     "app.dev A",
		"own.cname-lb":      "lb A",
		"a-*":               "* A",
		"own-a":             "@ A",
		"a-gone":            "",
		"a-webapp":          "",
		"a-apple":           "",
		"aaaa-app":          "",
		"a-w":               "",
	} {
		l := st.Listing(append(slices.Clip(others), zt.Plain(mark, "TXT", `"heritage=external-dns,external-dns/owner=x"`))...)
		tools := zone.NewTools(l)
		var marked []string
		for i := range l.All {
			key := l.Key(i)
			isMarked := tools.Of(i) == zone.ExternalDNS
			if key.Type == "TXT" && !isMarked {
				t.Errorf("%s is not recognized as a mark", mark)
			}
			if key.Type != "TXT" && isMarked {
				marked = append(marked, st.Short(key.Name)+" "+string(key.Type))
			}
		}
		if got := strings.Join(marked, ", "); got != want {
			t.Errorf("%s marks %q, want %q", mark, got, want)
		}
	}
}
