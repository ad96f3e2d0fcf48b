package account_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset/internal/account"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestGroups(t *testing.T) {
	const parent, dev, test, unplanned, org, net, alone = 0, 1, 2, 3, 4, 5, 6
	var zones []zone.Details
	for _, apex := range []string{"@", "dev", "test", "old", "example.org.", "example.net.", "alone.example."} {
		zones = append(zones, zone.Details{Apex: zt.Key(zt.A(apex, 1)).Name})
	}
	current := map[int][]zt.Set{
		parent: {zt.Plain("dev", "NS", "ns.elsewhere."), zt.Plain("old", "NS", "ns.elsewhere.")},
		org:    {zt.CNAME("www.example.org.", "www.example.net.")},
		net:    {zt.CNAME("www.example.net.", "app.dev")},
	}
	for why, c := range map[string]struct {
		changes       []int
		parentDesires []zt.Set
		want          [][]int
	}{
		"no change":        {nil, current[parent], nil},
		"a zone by itself": {[]int{alone}, current[parent], nil},
		"a child takes its parent, and no sibling": {[]int{test}, current[parent], [][]int{{parent, test}}},
		"a zone takes all that it leads to":        {[]int{org}, current[parent], [][]int{{parent, dev, org, net}}},
		"and all that leads to it":                 {[]int{dev}, current[parent], [][]int{{parent, dev, org, net}}},
		"a delegation that goes takes its child":   {[]int{parent}, current[parent][:1], [][]int{{parent, dev, unplanned, org, net}}},
	} {
		links := account.NewLinks(zones)
		links.Add(parent, current[parent], c.parentDesires)
		for _, i := range []int{dev, test, org, net, alone} {
			links.Add(i, current[i], current[i])
		}
		got := links.Groups(func(i int) bool { return slices.Contains(c.changes, i) })
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s:\n%s", why, diff)
		}
	}
}
