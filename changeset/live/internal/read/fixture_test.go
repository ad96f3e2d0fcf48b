package read

import (
	"context"
	"slices"
	"sort"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"

	"github.com/r53plan/r53plan/changeset/live/internal/service"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// roundTrip is how long each request to a sortedClient takes, on synctest's clock.
const roundTrip = time.Second

// A sortedClient lists record sets in Route 53's order. It needs no server, so that tests
// can count round trips with package synctest.
type sortedClient struct {
	service.Client
	instant   bool // requests take no time
	unescapes bool // an escape sorts as the byte that it means

	sets     []zt.Set
	keys     []string
	requests atomic.Int32
}

func newSortedClient(sets ...zt.Set) *sortedClient {
	c := &sortedClient{}
	c.replace(sets)
	return c
}

func (c *sortedClient) replace(sets []zt.Set) {
	type keyed struct {
		key string
		set zt.Set
	}
	var all []keyed
	for _, set := range append(zt.Apex(), sets...) {
		set.Name = new(parseName(*set.Name).String())
		all = append(all, keyed{c.keyOf(service.PositionOf(&set)), set})
	}
	slices.SortFunc(all, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	c.sets, c.keys = nil, nil
	for _, k := range slices.CompactFunc(all, func(a, b keyed) bool { return a.key == b.key }) {
		c.sets, c.keys = append(c.sets, k.set), append(c.keys, k.key)
	}
}

func (c *sortedClient) keyOf(p service.Position) string {
	key := sortKey(p.Name)
	if c.unescapes {
		key = unescape(key)
	}
	return key + "\x00" + string(p.Type) + "\x00" + p.SetID
}

func (c *sortedClient) ListResourceRecordSets(_ context.Context, in *route53.ListResourceRecordSetsInput, _ ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	c.requests.Add(1)
	if !c.instant {
		time.Sleep(roundTrip)
	}
	start := service.PositionOf(&zt.Set{Name: in.StartRecordName, Type: in.StartRecordType, SetIdentifier: in.StartRecordIdentifier})
	from := sort.SearchStrings(c.keys, c.keyOf(start))
	to := min(from+int(*in.MaxItems), len(c.sets))
	out := &route53.ListResourceRecordSetsOutput{ResourceRecordSets: slices.Clone(c.sets[from:to])}
	if to < len(c.sets) {
		next := c.sets[to]
		out.IsTruncated, out.NextRecordName, out.NextRecordType, out.NextRecordIdentifier = true, next.Name, next.Type, next.SetIdentifier
	}
	return out, nil
}

// cost returns the requests and round trips of a call. It must run in a synctest bubble.
func (c *sortedClient) cost(call func()) (requests, roundTrips int) {
	had, start := c.requests.Load(), time.Now()
	call()
	return int(c.requests.Load() - had), int(time.Since(start) / roundTrip)
}

func open(client service.Client) *Zone {
	return NewZone(service.NewZone(client, zt.ID, service.Pacer{Limiter: service.Unlimited()}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
