package read

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"pgregory.net/rapid"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func samePositions(a, b []zt.Set) bool {
	return slices.EqualFunc(a, b, func(a, b zt.Set) bool { return service.PositionOf(&a) == service.PositionOf(&b) })
}

// readAll reads the whole zone, checks the result, and returns its cost.
func (c *sortedClient) readAll(t *testing.T, z *Zone) (requests, roundTrips int) {
	t.Helper()
	return c.cost(func() {
		if got := must(z.Read(t.Context(), nil)).Sets(); !samePositions(got, c.sets) {
			t.Errorf("read %d record sets of %d: %v", len(got), len(c.sets), zt.Differences(got, c.sets))
		}
	})
}

func TestFirstReadOfALargeZone(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			c := newSortedClient(shape.sets(9000)...)
			pages := pagesFor(len(c.sets))
			synctest.Test(t, func(t *testing.T) {
				for _, size := range []int{0, len(c.sets)} {
					z := open(c)
					z.Tell(changeset.Zone{Name: zt.Name, SetCount: size})
					requests, roundTrips := c.readAll(t, z)
					t.Logf("%d pages, size known %v: %d requests in %d round trips", pages, size > 0, requests, roundTrips)
					if requests*2 > pages*3 || roundTrips*5 > pages*2 {
						t.Error("that is over 1.5 times the requests of a plain read, or under 2.5 times its speed")
					}
				}
			})
		})
	}
}

func TestSmallZonesAreReadPlainly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, c := range []struct{ sets, toldSize int }{{30, 0}, {298, 0}, {590, 0}, {1400, 1402}} {
			client := newSortedClient(zt.Hosts("h%04d", c.sets, 1)...)
			z := open(client)
			z.Tell(changeset.Zone{Name: zt.Name, SetCount: c.toldSize})
			if requests, _ := client.readAll(t, z); requests != pagesFor(c.sets+2) {
				t.Errorf("%+v: %d requests", c, requests)
			}
		}
	})
}

func TestSecondReadStartsAtKnownBoundaries(t *testing.T) {
	sets := zt.Hosts("h%04d", 9000, 1)
	c := newSortedClient(sets...)
	synctest.Test(t, func(t *testing.T) {
		z := open(c)
		c.readAll(t, z)
		for i := 0; i < len(sets); i += 100 {
			sets[i] = zt.A(fmt.Sprintf("h%04dx", i/2), 1)
		}
		c.replace(sets)
		if requests, roundTrips := c.readAll(t, z); requests != 32 || roundTrips != 32/atOnce {
			t.Errorf("%d requests in %d round trips", requests, roundTrips)
		}
	})
}

// An oddClient lists record sets in an order of its own, and in short pages.
type oddClient struct {
	service.Client
	all      []zt.Set // every record set that there may be, in order
	present  []bool
	pageSize int
	rejects  bool // a start at a record set that is gone
	requests atomic.Int32
}

func (c *oddClient) listed() []zt.Set {
	var sets []zt.Set
	for i, set := range c.all {
		if c.present[i] {
			sets = append(sets, set)
		}
	}
	return sets
}

func (c *oddClient) indexOf(setID string) int {
	return slices.IndexFunc(c.all, func(s zt.Set) bool { return *s.SetIdentifier == setID })
}

func (c *oddClient) ListResourceRecordSets(_ context.Context, in *route53.ListResourceRecordSetsInput, _ ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	time.Sleep(time.Duration(c.requests.Add(1)%3) * 50 * time.Microsecond) // Replies overtake each other.
	i := 0
	if in.StartRecordIdentifier != nil {
		i = c.indexOf(*in.StartRecordIdentifier)
	}
	if c.rejects && !c.present[i] {
		return nil, &types.InvalidInput{}
	}
	out := &route53.ListResourceRecordSetsOutput{}
	for ; i < len(c.all); i++ {
		switch set := c.all[i]; {
		case !c.present[i]:
		case len(out.ResourceRecordSets) == c.pageSize:
			out.IsTruncated, out.NextRecordName, out.NextRecordType, out.NextRecordIdentifier = true, set.Name, set.Type, set.SetIdentifier
			return out, nil
		default:
			out.ResourceRecordSets = append(out.ResourceRecordSets, set)
		}
	}
	return out, nil
}

func TestWholeReadDependsOnNoOrder(t *testing.T) {
	const size = 2500
	var all []zt.Set
	for i := range size { // groups of up to 70, in no alphabet's order
		all = append(all, zt.Weighted(zt.A(fmt.Sprint("g", (i/70*7919+i%70/60*i)%10007, "-", i/70), 1), fmt.Sprint(i), 1))
	}
	rapid.Check(t, func(t *rapid.T) {
		c := &oddClient{all: all, present: slices.Repeat([]bool{true}, size), rejects: rapid.Bool().Draw(t, "rejects")}
		z := open(c)
		z.Tell(changeset.Zone{Name: zt.Name})
		for range 4 {
			c.pageSize = rapid.SampledFrom([]int{300, 300, 100}).Draw(t, "page")
			if got, want := must(z.Read(context.Background(), nil)).Sets(), c.listed(); !samePositions(got, want) {
				t.Fatalf("read %d record sets of %d: %v", len(got), len(want), zt.Differences(got, want))
			}
			for range rapid.IntRange(0, 12).Draw(t, "edits") {
				from := rapid.IntRange(1, size-1).Draw(t, "from")
				if starts := z.layout.starts; len(starts) > 0 && rapid.Bool().Draw(t, "at a start") {
					start := rapid.SampledFrom(starts).Draw(t, "start")
					from = max(1, c.indexOf(start.SetID)-rapid.IntRange(0, 2).Draw(t, "before"))
				}
				length, present := rapid.SampledFrom([]int{1, 2, 5, 80, 400, size}).Draw(t, "length"), rapid.Bool().Draw(t, "present")
				for i := from; i < min(from+length, size); i++ {
					c.present[i] = present
				}
			}
		}
	})
}

// A circlingClient goes back and forth between two pages.
type circlingClient struct{ service.Client }

func (circlingClient) ListResourceRecordSets(_ context.Context, in *route53.ListResourceRecordSetsInput, _ ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	next := types.RRTypeA
	if in.StartRecordType == next {
		next = types.RRTypeTxt
	}
	return &route53.ListResourceRecordSetsOutput{IsTruncated: true, NextRecordName: new(zt.Full("www")), NextRecordType: next}, nil
}

func TestEndlessListIsAnError(t *testing.T) {
	for _, names := range []Names{nil, namesIn("www")} {
		z := open(circlingClient{})
		z.Tell(changeset.Zone{Name: zt.Name, SetCount: 5000})
		if _, err := z.Read(t.Context(), names); err == nil {
			t.Errorf("reading %v succeeds", names)
		}
	}
}
