package read

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"pgregory.net/rapid"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

func nameIn(relative string) normalize.Name { return parseName(zt.Full(relative)) }

func namesIn(relative ...string) Names {
	names := Names{}
	for _, name := range relative {
		names[nameIn(name)] = true
	}
	return names
}

func hostNames(from, count, step int) Names {
	names := Names{}
	for i := range count {
		names[nameIn(fmt.Sprintf("h%04d", from+i*step))] = true
	}
	return names
}

func TestCostOfReadingNames(t *testing.T) {
	const untold, told, used = "a new handle", "a handle that was told its zone", "a used handle"
	client := newSortedClient(zt.Hosts("h%04d", 9000, 1)...)
	for _, c := range []struct {
		why, handle          string
		names                Names
		requests, roundTrips int
	}{
		{"the first page shows the zone's name", untold, hostNames(5000, 1, 1), 2, 2},
		{"and it may hold the name too", untold, hostNames(7, 1, 1), 1, 1},
		{"one name", told, hostNames(5000, 1, 1), 1, 1},
		{"neighbours share a page", told, hostNames(5000, 100, 2), 1, 1},
		{"so do names that are absent", told, hostNames(9000, 900, 1), 1, 1},
		{"siblings that turn out to be far apart", told, hostNames(10, 3, 4000), 3, 2},
		{"known page boundaries show that at once", used, hostNames(10, 3, 4000), 3, 1},
		{"and which names share a page", used, hostNames(4000, 5, 10), 1, 1},
		{"names on every page take one read of the zone", used, hostNames(0, 900, 10), 32, 4},
		{"a name outside the zone takes no request", told, namesIn("example.net."), 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			z := open(client)
			switch c.handle {
			case told:
				z.Tell(changeset.Zone{Name: zt.Name, SetCount: len(client.sets)})
			case used:
				client.readAll(t, z)
			}
			requests, roundTrips := client.cost(func() { must(z.Read(t.Context(), c.names)) })
			if requests != c.requests || roundTrips != c.roundTrips {
				t.Errorf("%s, on %s: %d requests in %d round trips, want %d in %d", c.why, c.handle, requests, roundTrips, c.requests, c.roundTrips)
			}
		})
	}
}

func TestSmallZoneIsOneRequest(t *testing.T) {
	client := newSortedClient(zt.Hosts("h%04d", 30, 1)...)
	synctest.Test(t, func(t *testing.T) {
		z := open(client)
		for range 2 {
			requests, _ := client.cost(func() {
				s := must(z.Read(t.Context(), namesIn("h0001", "a.b.c", "z")))
				must(0, s.fetchAll(t.Context()))
			})
			if requests != 1 {
				t.Errorf("%d requests", requests)
			}
		}
	})
}

func TestWholeReadReusesEarlierPages(t *testing.T) {
	client := newSortedClient(zt.Hosts("h%04d", 9000, 1)...)
	synctest.Test(t, func(t *testing.T) {
		z := open(client)
		client.readAll(t, z)
		requests, _ := client.cost(func() {
			s := must(z.Read(t.Context(), hostNames(0, 600, 10)))
			must(0, s.fetchAll(t.Context()))
		})
		if requests > 33 {
			t.Errorf("%d requests for a zone of 31 pages", requests)
		}
	})
}

func TestWhatWasReadStaysAsItWasRead(t *testing.T) {
	others := zt.Hosts("h%04d", 2000, 1)
	client := newSortedClient(append(others, zt.A("www", 1))...)
	synctest.Test(t, func(t *testing.T) {
		s := must(open(client).Read(t.Context(), namesIn("www", "new")))
		clone := s.Clone()
		client.replace(append(others, zt.A("www", 2), zt.A("new", 2)))
		must(0, clone.fetchAll(t.Context()))
		if diff := zt.Differences(clone.Sets(), slices.Concat(zt.Apex(), others, []zt.Set{zt.A("www", 1)})); len(diff) > 0 {
			t.Errorf("the snapshot differs at %v", diff)
		}
		if s.whole || len(s.Sets()) != 1 {
			t.Errorf("its clone has changed the snapshot, which has %d record sets", len(s.Sets()))
		}
	})
}

// The labels are those whose order is in doubt, and their neighbours.
var oddLabels = []string{"a", "a-b", "a0", "ab", "0", "9", "_x", "*", "a/b", "z"}

func TestNamesAndSubtreesAreReadExactly(t *testing.T) {
	relativeName := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(oddLabels), 1, 3), func(labels []string) string { return strings.Join(labels, ".") })
	name := rapid.Map(relativeName, nameIn)
	rapid.Check(t, func(t *rapid.T) {
		var sets []zt.Set
		for _, name := range rapid.SliceOfN(relativeName, 10, 120).Draw(t, "zone") {
			for i := range rapid.SampledFrom([]int{1, 1, 2, 25, 100}).Draw(t, "members") {
				sets = append(sets, zt.Weighted(zt.A(name, 1), fmt.Sprint(i), 1))
			}
		}
		client := &sortedClient{instant: true, unescapes: rapid.Bool().Draw(t, "escapes sort as bytes")}
		client.replace(sets)
		z := open(client)
		z.Tell(changeset.Zone{Name: zt.Name, SetCount: rapid.SampledFrom([]int{0, 1, 100000}).Draw(t, "size")})
		if rapid.Bool().Draw(t, "used") {
			must(z.Read(context.Background(), nil))
		}

		s := must(z.Read(context.Background(), Names{}))
		for range 3 {
			needs := zone.Needs{Names: rapid.SliceOfN(name, 0, 20).Draw(t, "names"), Subtrees: rapid.SliceOfN(name, 0, 2).Draw(t, "subtrees")}
			must(0, s.fetch(context.Background(), needs))
			if missing := s.missing(needs); len(missing) > 0 {
				t.Fatalf("%v are still missing", missing)
			}
			want := slices.DeleteFunc(slices.Clone(client.sets), func(set zt.Set) bool { return !s.whole && !s.coverage.HasName(parseName(*set.Name)) })
			if diff := zt.Differences(s.Sets(), want); len(diff) > 0 || len(want) != len(s.Sets()) {
				t.Fatalf("read %d record sets of %d: %v", len(s.Sets()), len(want), diff)
			}
		}
	})
}

// A plainMock returns all its record sets for every request, as hand-written mocks do.
type plainMock struct {
	service.Client
	sets []zt.Set
}

func (m plainMock) ListResourceRecordSets(context.Context, *route53.ListResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	return &route53.ListResourceRecordSetsOutput{ResourceRecordSets: m.sets}, nil
}

func TestMockWithNoSOAAndNoOrder(t *testing.T) {
	for _, sets := range [][]zt.Set{nil, {zt.A("www", 1), zt.A("x.api", 1), zt.A("db", 1)}} {
		z := open(plainMock{sets: sets})
		if _, err := z.Read(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "OpenZone") {
			t.Errorf("with no name, the error is %v", err)
		}
		z = open(plainMock{sets: sets})
		z.Tell(changeset.Zone{Name: zt.Name})
		s := must(z.Read(t.Context(), namesIn("api")))
		must(0, s.Fetch(t.Context(), namesIn("x.api", "db", "www")))
		if diff := zt.Differences(s.Sets(), sets); len(diff) > 0 {
			t.Errorf("the snapshot differs at %v", diff)
		}
	}
}
