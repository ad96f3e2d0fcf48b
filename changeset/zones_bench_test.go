package changeset_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// accountShapes makes, for a number of record sets, zones that depend on each other.
var accountShapes = map[string]func(n int) []changeset.ZoneInput{
	"split": func(n int) []changeset.ZoneInput {
		hosts := zt.Hosts("h%d.dev", n, 1)
		return []changeset.ZoneInput{zoneInput(parentApex, hosts, []zt.Set{ownServers(childApex)}), zoneInput(childApex, nil, hosts)}
	},
	"fold": func(n int) []changeset.ZoneInput {
		hosts := zt.Hosts("h%d.dev", n, 1)
		return []changeset.ZoneInput{zoneInput(parentApex, []zt.Set{ownServers(childApex)}, hosts), zoneInput(childApex, hosts, nil)}
	},
	"repoint": func(n int) []changeset.ZoneInput {
		var before, after []zt.Set
		for i := range n {
			name := fmt.Sprintf("h%d.example.org.", i)
			before, after = append(before, zt.CNAME(name, fmt.Sprint("old", i))), append(after, zt.CNAME(name, fmt.Sprint("new", i)))
		}
		targets := zoneInput(parentApex, zt.Hosts("old%d", n, 1), zt.Hosts("new%d", n, 1), changeset.Allow(changeset.MassRemoval))
		return []changeset.ZoneInput{targets, zoneInput(otherApex, before, after)}
	},
	"children": func(n int) []changeset.ZoneInput {
		var zones []changeset.ZoneInput
		var delegations []zt.Set
		for i := range n / 10 {
			apex := zt.Full(fmt.Sprint("team", i))
			delegations = append(delegations, ownServers(apex))
			zones = append(zones, zoneInput(apex, nil, zt.Hosts("h%d."+apex, 10, 1)))
		}
		return append(zones, zoneInput(parentApex, nil, delegations))
	},
}

func BenchmarkDiffZones(b *testing.B) {
	for shape, build := range accountShapes {
		for _, n := range []int{1000, 10000} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				zones := build(n)
				for b.Loop() {
					plans := changeset.DiffZones(zones)
					if plans.StageCount() == 0 || slices.ContainsFunc(plans, func(p changeset.ZonePlan) bool { return p.Err != nil }) {
						b.Fatal("a zone has no plan")
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/set")
			})
		}
	}
}
