package tfplan_test

import (
	"fmt"
	"testing"

	"github.com/r53plan/r53plan/changeset/tfplan"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func host(i int) string { return fmt.Sprint("host", i) }

// inGroup fills weighted groups of 100, the most that Route 53 allows.
func inGroup(i int, weight int64) zt.Set {
	return zt.Weighted(zt.A(host(i/100), 1), fmt.Sprint(i), weight)
}

// shapes gives resource i of each kind of plan.
var shapes = []struct {
	name     string
	verdict  tfplan.Verdict
	resource func(name string, i int) resource
}{
	{"new-values", tfplan.Ordinary, func(name string, i int) resource { return changed(name, zt.A(host(i), 1), zt.A(host(i), 2)) }},
	{"alias-chain", tfplan.Ordinary, func(name string, i int) resource {
		if i == 0 {
			return created(name, zt.A(host(i), 1))
		}
		return created(name, zt.Alias(host(i), "A", host(i-1))).referring(fmt.Sprint("r", i-1))
	}},
	{"all-at-risk", tfplan.AtRisk, func(name string, i int) resource {
		if i%2 == 0 {
			return destroyed(name, zt.CNAME(host(i/2), zt.Balancer))
		}
		return created(name, zt.Alias(host(i/2), "A", zt.Balancer))
	}},
	{"shifted-list", tfplan.AtRisk, func(_ string, i int) resource {
		return changed(fmt.Sprintf("r[%d]", i), zt.A(host(i), 1), zt.A(host(i+1), 1))
	}},
	{"groups-grow", tfplan.Ordinary, func(name string, i int) resource {
		if i%2 == 0 {
			return changed(name, inGroup(i, 1), inGroup(i, 2))
		}
		return created(name, inGroup(i, 1))
	}},
	{"groups-ttl", tfplan.AtRisk, func(name string, i int) resource {
		return changed(name, inGroup(i, 1), zt.TTL(inGroup(i, 1), 5))
	}},
	{"aliases-to-group", tfplan.Ordinary, func(_ string, i int) resource {
		if i < 100 {
			return created(fmt.Sprintf("group[%d]", i), inGroup(i, 1))
		}
		return created(fmt.Sprintf("alias[%d]", i), zt.Alias(host(i), "A", host(0))).referring("group")
	}},
	{"one-group", tfplan.Refused, func(name string, i int) resource {
		return created(name, zt.Weighted(zt.TTL(www, int64(i+1)/10), fmt.Sprint(i), 1))
	}},
	{"names-read-late", tfplan.AtRisk, func(_ string, i int) resource {
		return replaced(fmt.Sprintf("r[%d]", i), zt.A(host(i), 1)).unknown("name")
	}},
	{"wildcard-branch", tfplan.AtRisk, func(name string, i int) resource {
		if i == 0 {
			return kept(name, wildcard)
		}
		return created(name, zt.A(host(i)+".new", 1))
	}},
}

// BenchmarkPlan reads a plan, checks it and writes the report.
func BenchmarkPlan(b *testing.B) {
	for _, shape := range shapes {
		for _, size := range []int{10, 1000, 10_000, 100_000} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				resources := make([]resource, size)
				for i := range resources {
					resources[i] = shape.resource(fmt.Sprint("r", i), i)
				}
				data, listings := planJSON(b, resources), []tfplan.Listing{{Zone: testZone, Sets: setsBefore(resources)}}
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					report, err := read(b, data).Check(listings)
					must(b, err)
					if text := report.String(); report.Verdict() != shape.verdict {
						b.Fatalf("%.500s", text)
					}
				}
			})
		}
	}
}
