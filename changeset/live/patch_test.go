package live_test

import (
	"slices"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

func TestPatchOrdersSplitsAndIsIdempotent(t *testing.T) {
	note := zt.Plain("www", "TXT", `"keep"`)
	f, hosts := serve(t, zt.A("www", 1), note), zt.Hosts("h%04d", 1500, 1)
	alias := zt.Alias("www", "A", "h1499")
	changes := slices.Concat(zt.Creates(alias), zt.Creates(hosts...), zt.Deletes(zt.A("WWW", 1)))
	zone := f.open()
	f.statuses(f.succeeds(zone.Patch(t.Context(), changes)), live.Applied, live.Applied)
	f.holds(append(hosts, alias, note)...)
	f.statuses(f.succeeds(zone.Patch(t.Context(), changes)))
	f.made(opChange, 2)
}

func TestPatchKeepsItsConditionsWhenItPlansAgain(t *testing.T) {
	f := serve(t, zt.A("a", 1))
	f.atChange(1, route53test.NoFault, func() { f.put(zt.A("a", 9)) })
	res, err := f.open().Patch(t.Context(), zt.Deletes(zt.A("a", 1)))
	if p := f.problem(err, rule.DeleteExact); p.Index != 0 || !p.InChanges {
		t.Errorf("%+v", p)
	}
	f.statuses(res, live.NotApplied)

	f.atChange(1, route53test.NoFault, func() { f.put(zt.A("a", 8)) })
	f.succeeds(f.open().Patch(t.Context(), zt.Upserts(zt.A("a", 2))))
	f.holds(zt.A("a", 2))
}

func TestSnapshotPatchesOnlyWhatItRead(t *testing.T) {
	f := serve(t, padded(zt.A("a", 1))...)
	_, err := f.readNames("b").Patch(t.Context(), zt.Deletes(zt.A("a", 1)))
	f.problem(err, rule.NotOwned)
	plan, err := f.readNames("a").Patch(t.Context(), zt.Deletes(zt.A("a", 1)))
	f.ok(err)
	f.succeeds(f.open().Apply(t.Context(), plan))
	f.holds(padded()...)
}

// Each way of asking for a removal by name, under each option that stands in its way.
func TestExplicitChangeHappensOrFails(t *testing.T) {
	token := zt.Plain("_acme-challenge", "TXT", `"t"`)
	calls := map[string]func(crew) error{
		"Patch":       func(c crew) error { return errOf(c.Zone(zt.ID).Patch(t.Context(), zt.Deletes(token))) },
		"Change":      func(c crew) error { return errOf(c.Zone(zt.ID).Change(t.Context(), nil, keysOf(token))) },
		"RemoveValue": func(c crew) error { return errOf(c.Zone(zt.ID).RemoveValue(t.Context(), *token.Name, "TXT", "t")) },
		"Submit":      func(c crew) error { return <-c.submit(t.Context(), destroys(token)) },
	}
	for name, call := range calls {
		for _, c := range []struct {
			option changeset.Option
			want   normalize.Rule
		}{
			{changeset.Ignore("_*"), rule.NotOwned},
			{changeset.Only("www"), rule.NotOwned},
			{changeset.Manage(func(normalize.Key) bool { return false }), rule.NotOwned},
			{changeset.NoRemovals(), rule.NoRemovals},
			{changeset.Own(), ""},
		} {
			t.Run(name+" "+string(c.want), func(t *testing.T) {
				crew := serve(t, token).coordinate(live.PlanWith(c.option))
				if c.want == "" {
					crew.ok(call(crew))
					crew.holds()
					return
				}
				crew.problem(call(crew), c.want)
				crew.holds(token)
			})
		}
	}
}

func errOf[T any](_ T, err error) error { return err }

func TestSafeguardsFailAnExplicitChange(t *testing.T) {
	dualstack, bare := zt.Alias("www", "AAAA", "dualstack."+zt.Balancer), zt.Alias("www", "AAAA", zt.Balancer)
	f, ctx := serve(t, dualstack), t.Context()
	zone := f.open(live.AllowUnguarded())
	f.problem(errOf(zone.AddValue(ctx, zt.Name, "NS", 60, "ns9.example.net.")), rule.ApexValues)
	f.problem(errOf(zone.Change(ctx, nil, keysOf(zt.Apex()[0]))), rule.ApexStays)
	f.problem(errOf(zone.Edit(ctx, zt.Name, func([]zt.Set) ([]zt.Set, error) { return nil, nil })), rule.ApexStays)
	f.problem(errOf(zone.Change(ctx, listOf(bare), nil)), rule.Dualstack)
	f.problem(errOf(zone.Change(ctx, nil, keysOf(zt.A("www.")))), rule.NameInZone)
	f.problem(errOf(zone.Change(ctx, nil, []normalize.Key{{Type: "A"}})), rule.NameEmpty)
	f.made(opChange, 0)
}

func TestKeysComeFromTheCallAlone(t *testing.T) {
	a1, a2, note := zt.A("www", 1), zt.A("www", 2), zt.Plain("www", "TXT", `"keep"`)
	both := changeset.Own(keysOf(a1, note)...)
	for name, call := range map[string]func(crew) error{
		"Change": func(c crew) error { return errOf(c.Zone(zt.ID).Change(t.Context(), listOf(a2), nil, both)) },
		"Sync": func(c crew) error {
			return errOf(c.Zone(zt.ID).Sync(t.Context(), live.Owned(zt.Key(a1)), listOf(a2), both))
		},
		"Own": func(c crew) error {
			return errOf(c.Zone(zt.ID).Sync(t.Context(), live.WholeZone(), listOf(a2), changeset.Own(zt.Key(a1))))
		},
		"Submit": func(c crew) error { return <-c.submit(t.Context(), updates(a1, a2)) },
	} {
		t.Run(name, func(t *testing.T) {
			c := serve(t, a1, note).coordinate(live.PlanWith(both))
			c.ok(call(c))
			c.holds(a2, note)
		})
	}

	f := serve(t, a1, note)
	f.problem(errOf(f.open().Patch(t.Context(), zt.Deletes(note), changeset.Own(zt.Key(a1)))), rule.NotOwned)
	f.succeeds(f.open(live.PlanWith(changeset.Own(zt.Key(a1)))).Sync(t.Context(), live.WholeZone(), nil, changeset.Allow(changeset.EmptyDesired)))
	f.holds(note)
}

func TestChangeSkipsOnlyWhatIsInvalid(t *testing.T) {
	f := serve(t, zt.A("old", 1), zt.A("target", 1), zt.Alias("www", "A", "target"))
	put, remove := listOf(zt.A("new", 1), zt.A("bad.", 1)), keysOf(zt.A("old"), zt.A("target"))
	skipped := f.succeeds(f.open().Change(t.Context(), put, remove, changeset.SkipInvalid())).Plan.Skipped()
	f.holds(zt.A("new", 1), zt.A("target", 1), zt.Alias("www", "A", "target"))
	if len(skipped) != 2 || skipped[0].Index != 1 || skipped[0].InChanges || skipped[1].Index != -1 {
		t.Errorf("the indexes do not count in put: %v", skipped)
	}
}

func TestSubmitIsConditionalOnWhatItHeld(t *testing.T) {
	theirs, mine, next := zt.A("www", 99), zt.A("www", 1), zt.A("www", 2)
	dualstack, bare := zt.Alias("lb", "AAAA", "dualstack."+zt.Balancer), zt.Alias("lb", "AAAA", zt.Balancer)
	c, ctx := serve(t, theirs, dualstack).coordinate(), t.Context()
	c.problem(<-c.submit(ctx, destroys(mine)), rule.DeleteExact)
	c.problem(<-c.submit(ctx, updates(mine, next)), rule.DeleteExact)
	c.problem(<-c.submit(ctx, updates(zt.A("gone", 1), zt.A("gone", 2))), rule.DeleteExact)
	c.problem(<-c.submit(ctx, destroys(zt.A("www.", 99))), rule.NameInZone)
	c.mentions(<-c.submit(ctx, destroys(zt.A("a..b", 1))), "before[0]", "empty label")
	c.made(opChange, 0)

	c.ok(<-c.submit(ctx, destroys(zt.A("gone", 1))))
	c.ok(<-c.submit(ctx, updates(zt.A("www"), next))) // only a key
	equivalent := zt.With(bare, func(s *zt.Set) { s.Name, s.AliasTarget.HostedZoneId = new("LB.example.com"), nil })
	c.ok(<-c.submit(ctx, destroys(equivalent)))
	c.holds(next)
}
