package live_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestRequestsOnAUsedHandle(t *testing.T) {
	const listing = 32 // The zone has 31 pages, and a listing leaves them room to grow.
	hosts := zt.Hosts("h%04d", 9000, 1)
	var spread []zt.Set
	for i := range 25 {
		spread = append(spread, hosts[100+350*i])
	}
	token := zt.Full("_acme-challenge")
	patch := func(changes ...zt.Set) func(*testing.T, *live.Zone) error {
		return func(t *testing.T, z *live.Zone) error { return errOf(z.Patch(t.Context(), zt.Creates(changes...))) }
	}
	for _, c := range []struct {
		job                  string
		requests, roundTrips int
		call                 func(*testing.T, *live.Zone) error
	}{
		{"update by Patch", 2, 2, func(t *testing.T, z *live.Zone) error {
			return errOf(z.Patch(t.Context(), zt.Upserts(zt.A("h5000", 2))))
		}},
		{"update by Change", 2, 2, func(t *testing.T, z *live.Zone) error {
			return errOf(z.Change(t.Context(), listOf(zt.A("h5000", 2)), nil))
		}},
		{"update by Sync", 2, 2, func(t *testing.T, z *live.Zone) error {
			return errOf(z.Sync(t.Context(), live.Owned(zt.Key(hosts[5000])), listOf(zt.A("h5000", 2))))
		}},
		{"create one label below the apex", 3, 2, patch(zt.A("new", 1))},
		{"create two labels below", 5, 2, patch(zt.A("a.h3000", 1))},
		{"create three labels below", 7, 2, patch(zt.A("a.b.new", 1))},
		{"create by UPSERT", 3, 2, func(t *testing.T, z *live.Zone) error {
			return errOf(z.Patch(t.Context(), zt.Upserts(zt.A("new", 1))))
		}},
		{"create with a target in the zone", 4, 3, patch(zt.CNAME("new", "h4000"))},
		{"add and remove an ACME token at the apex", 6, 4, func(t *testing.T, z *live.Zone) error {
			if _, err := z.AddValue(t.Context(), token, "TXT", 60, "t"); err != nil {
				return err
			}
			return errOf(z.RemoveValue(t.Context(), token, "TXT", "t"))
		}},
		{"delete a name", listing + 2, 6, func(t *testing.T, z *live.Zone) error {
			return errOf(z.Patch(t.Context(), zt.Deletes(hosts[5000])))
		}},
		{"delete names all over the zone by Patch", listing + 2, 6, func(t *testing.T, z *live.Zone) error {
			return errOf(z.Patch(t.Context(), zt.Deletes(spread...)))
		}},
		{"the same by Change", listing + 2, 6, func(t *testing.T, z *live.Zone) error {
			return errOf(z.Change(t.Context(), nil, keysOf(spread...)))
		}},
		{"the same by Sync", listing + 2, 6, func(t *testing.T, z *live.Zone) error {
			return errOf(z.Sync(t.Context(), live.Owned(keysOf(spread...)...), nil, changeset.Allow(changeset.MassRemoval|changeset.EmptyDesired)))
		}},
		{"delete a name that is gone", 1, 1, func(t *testing.T, z *live.Zone) error {
			return errOf(z.Change(t.Context(), nil, keysOf(zt.A("gone", 1))))
		}},
		{"delete a name and write it again", listing + 2 + 3, 6 + 2, func(t *testing.T, z *live.Zone) error {
			if _, err := z.Patch(t.Context(), zt.Deletes(hosts[5000])); err != nil {
				return err
			}
			return errOf(z.Patch(t.Context(), zt.Upserts(hosts[5000])))
		}},
		{"delegate a name", 4, 3, patch(zt.Plain("h5000", "NS", "ns.example.net."))},
		{"refresh", 1, 1, func(t *testing.T, z *live.Zone) error {
			_, err := z.Refresh(t.Context(), hosts[:1])
			return err
		}},
	} {
		synctest.Test(t, func(t *testing.T) {
			client := newMemoryClient(t, hosts...)
			client.latency = time.Second
			zone := live.Open(client, zt.ID, live.Pace(live.Unlimited()))
			if _, err := zone.Read(t.Context()); err != nil {
				t.Fatal(err)
			}
			had, start := client.requests, time.Now()
			if err := c.call(t, zone); err != nil {
				t.Errorf("%s: %v", c.job, err)
			}
			requests, roundTrips := client.requests-had, int(time.Since(start)/client.latency)
			t.Logf("%s: %d requests in %d round trips", c.job, requests, roundTrips)
			if requests > c.requests || roundTrips > c.roundTrips {
				t.Errorf("%s: want at most %d requests in %d round trips", c.job, c.requests, c.roundTrips)
			}
		})
	}
}

func TestRejectedRemovalListsTheZoneOnce(t *testing.T) {
	f := serve(t, padded(zt.A("old", 1))...)
	zone := f.open()
	_, err := zone.Read(t.Context())
	f.ok(err)
	f.rejectWith("old", "[something is wrong]")
	had := f.count(opList)
	f.mentions(errOf(zone.Patch(t.Context(), zt.Deletes(zt.A("old", 1)))), "something is wrong")
	f.madeAtMost(opList, had+paddedListing+2)
}

func TestGuardrailsRejectionForANewAliasIsStale(t *testing.T) {
	f, alias := serve(t, padded(zt.A("old", 1))...), zt.Alias("www", "A", "old")
	f.ok(f.SetGuardrails(zt.ID, types.ChangeGuardrailNameAliasTargetCheck))
	plan := f.plan(padded())
	f.atChange(1, route53test.NoFault, func() { f.put(alias) })
	f.stale(errOf(f.open().Apply(t.Context(), plan)), alias)
}

func TestBlockedDestroyListsTheZoneOnce(t *testing.T) {
	const edits = 5
	target, alias := zt.A("target", 1), zt.Alias("a", "A", "target")
	c := serve(t, padded(target, alias)...).coordinate()
	_, err := c.Zone(zt.ID).Read(t.Context())
	c.ok(err)
	had := c.count(opList)
	ctx, cancel := context.WithCancel(t.Context())
	blocked := c.park(ctx, destroys(target))
	for i := range edits {
		c.ok(<-c.submit(t.Context(), updates(zt.A("pad1500", i+1), zt.A("pad1500", i+2))))
	}
	// An edit brings two rounds, which each read the target, the alias and the edit's name.
	c.madeAtMost(opList, had+paddedListing+1+edits*2*3)

	// Once the alias is gone, the zone is listed again for any that is new.
	c.put(zt.Alias("pad2000x", "A", "target"))
	c.ok(<-c.submit(t.Context(), destroys(alias)))
	cancel()
	c.mentions(<-blocked, "pad2000x")
}

func TestRequestsOnANewHandle(t *testing.T) {
	hosts := zt.Hosts("h%02d", 30, 1)
	f, ctx := serve(t, hosts...), t.Context()
	token := zt.Full("_acme-challenge")
	for _, c := range []struct {
		job  string
		want int
		call func() error
	}{
		{"no change", 1, func() error { return errOf(f.open().Sync(ctx, live.WholeZone(), hosts)) }},
		{"update by Sync", 2, func() error { return errOf(f.open().Sync(ctx, live.WholeZone(), append(hosts[1:], zt.A("h00", 2)))) }},
		{"update by Patch", 2, func() error { return errOf(f.open().Patch(ctx, zt.Upserts(zt.A("h00", 3)))) }},
		{"add a token", 2, func() error { return errOf(f.open().AddValue(ctx, token, "TXT", 60, "t")) }},
		{"remove it", 2, func() error { return errOf(f.open().RemoveValue(ctx, token, "TXT", "t")) }},
		{"read a zone that the handle was told", 1, func() error {
			_, err := f.openKnown().Read(ctx)
			return err
		}},
	} {
		if got := f.requestsOf(func() { f.ok(c.call()) }); got != c.want {
			t.Errorf("%s: %d requests, want %d", c.job, got, c.want)
		}
	}
}

// One pass of a controller such as external-dns lists the zones, reads one, and sends changes.
func TestRequestsOfAControllersPass(t *testing.T) {
	hosts := zt.Hosts("h%04d", 5000, 1)
	for _, changed := range []int{50, 600} {
		f, ctx := serve(t, hosts...), t.Context()
		var zone *live.Zone
		for pass := range 2 {
			changes := append(zt.Upserts(zt.Hosts("h%04d", changed, 2+pass)...), zt.Deletes(hosts[4000+pass])...)
			changes = append(changes, zt.Creates(zt.A(fmt.Sprint("new", pass), 1))...)
			requests := f.requestsOf(func() {
				zones, err := live.ListZones(ctx, f.Client())
				f.ok(err)
				if zone == nil {
					zone = live.OpenZone(f.Client(), zones.Zones()[0], unpaced(nil)...)
				}
				snapshot, err := zone.Read(ctx)
				f.ok(err)
				f.succeeds(zone.PatchFrom(ctx, snapshot, changes, changeset.SkipInvalid()))
			})
			t.Logf("%d changes, pass %d: %d requests", len(changes), pass+1, requests)
			if requests > 22 {
				t.Errorf("%d changes, pass %d: %d requests", len(changes), pass+1, requests)
			}
		}
		f.made(route53test.OpGetHostedZone, 0)
	}
}
