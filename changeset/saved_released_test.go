package changeset_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// The files in testdata/released were written by the releases dae1423 (format 1) and
// 5b3fca3 (format 2), and are never regenerated. Both the plan and its undo leave a CNAME
// without its target, of which only the plan in format 2 has a warning.
func TestPlansSavedByEarlierReleasesApply(t *testing.T) {
	const zoneID = "ZTEST"
	aliasTo := func(target string) zt.Set {
		return zt.With(zt.Alias("app", "A", target), func(s *zt.Set) { s.AliasTarget.HostedZoneId = new(zoneID) })
	}
	isApexSet := func(s zt.Set) bool { return s.Type == "NS" || s.Type == "SOA" }
	common := func(more ...zt.Set) sets { return append(more, zt.CNAME("orphan", "old"), zt.CNAME("early", "new")) }
	before := common(zt.Plain("@", "MX", "10 old.example.com."), zt.A("old", 1), aliasTo("old"), zt.CNAME("shop", "example.net."),
		zt.Weighted(zt.A("www", 1), "blue", 1), zt.Weighted(zt.A("www", 2), "green", 1), zt.A("pool", 1))
	after := common(zt.Plain("@", "MX", "10 new.example.com."), zt.A("new", 2), aliasTo("new"), zt.A("shop", 4), zt.A("www", 3), zt.A("pool", 1, 5))

	for _, format := range []int{1, 2} {
		for file, c := range map[string]struct{ from, to sets }{
			"plan": {before, after}, "undo": {after, before}, "inverse": {after, before},
			"upserts-no-id": {sets{zt.A("pool", 1)}, sets{zt.A("pool", 1, 5)}},
		} {
			path := fmt.Sprintf("released/format-%d/%s.json", format, file)
			t.Run(path, func(t *testing.T) {
				server := route53test.Start(t)
				if err := server.CreateZoneWithID(zoneID, zt.Name, c.from...); err != nil {
					t.Fatal(err)
				}
				plan, _ := load(t, path)
				for range 2 { // The second time, it is already applied.
					if _, err := live.Open(server.Client(), zoneID, live.Pace(live.Unlimited())).Apply(t.Context(), plan); err != nil {
						t.Fatal(err)
					}
					if diff := zt.Differences(slices.DeleteFunc(server.Sets(zoneID), isApexSet), c.to); diff != nil {
						t.Fatal(diff)
					}
				}
			})
		}
	}
}
