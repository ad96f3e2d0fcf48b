package live_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

func TestFiftyWritersShareOneSet(t *testing.T) {
	f := serve(t)
	var values []string
	var writers sync.WaitGroup
	for i := range 50 {
		value := fmt.Sprintf(`"token-%d"`, i)
		values = append(values, value)
		writers.Go(func() {
			if _, err := live.Open(f.Client(), zt.ID).AddValue(t.Context(), zt.Full("_acme"), "TXT", 60, value); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	f.holds(zt.Plain("_acme", "TXT", values...))
	t.Logf("%d change requests", f.count(opChange))
}

func TestAddAndRemoveValue(t *testing.T) {
	f, ctx, name := serve(t, zt.A("a", 1)), t.Context(), zt.Full("a")
	zone := f.open()
	f.succeeds(zone.AddValue(ctx, name, "txt", 60, "one"))
	f.succeeds(zone.AddValue(ctx, name, "TXT", 999, `"two"`))
	f.statuses(f.succeeds(zone.AddValue(ctx, name, "TXT", 60, "two")))
	f.statuses(f.succeeds(zone.RemoveValue(ctx, name, "TXT", "TWO")))
	f.holds(zt.A("a", 1), zt.Plain("a", "TXT", `"one"`, `"two"`))
	f.succeeds(zone.RemoveValue(ctx, name, "TXT", "two"))
	f.succeeds(zone.RemoveValue(ctx, name, "TXT", `"one"`))
	f.statuses(f.succeeds(zone.RemoveValue(ctx, name, "TXT", "one")))
	f.holds(zt.A("a", 1))
}

func TestRemovingLastValueSparesNewOne(t *testing.T) {
	f := serve(t, zt.A("a", 1))
	f.atChange(1, route53test.NoFault, func() { f.put(zt.A("a", 1, 2)) })
	f.succeeds(f.open().RemoveValue(t.Context(), zt.Full("a"), "A", "192.0.2.1"))
	f.holds(zt.A("a", 2))
}

// Two edits with the same outcome are still two edits.
func TestEditIsNotLostToEqualEdit(t *testing.T) {
	f := serve(t, zt.A("a", 1))
	f.atChange(1, route53test.NoFault, func() { f.put(zt.TTL(zt.A("a", 1), 61)) })
	f.succeeds(f.open().Edit(t.Context(), zt.Full("a"), func(sets []zt.Set) ([]zt.Set, error) {
		*sets[0].TTL++
		return sets, nil
	}))
	f.holds(zt.TTL(zt.A("a", 1), 62))
}

func TestEditRejectsAnUpsert(t *testing.T) {
	f, upsert := serve(t, zt.A("a", 1)), live.PlanWith(changeset.PreferUpsert())
	_, err := f.open(upsert).AddValue(t.Context(), zt.Full("a"), "A", 60, "192.0.2.2")
	f.is(err, live.ErrUnguarded)
	f.made(opChange, 0)
	f.succeeds(f.open(upsert, live.AllowUnguarded()).AddValue(t.Context(), zt.Full("a"), "A", 60, "192.0.2.2"))
	f.holds(zt.A("a", 1, 2))
}

func TestValuesAtTenNamesAreOneBatch(t *testing.T) {
	f := serve(t, padded(zt.Plain("_acme-challenge.h3", "TXT", `"theirs"`))...)
	f.ok(f.SetGuardrails(zt.ID, types.ChangeGuardrailNameActiveRecordCheck))
	var values []live.Value
	var want []zt.Set
	for i := range 10 {
		name := fmt.Sprint("_acme-challenge.h", i)
		values = append(values, live.Value{Name: zt.Full(name), Type: "TXT", TTL: 60, Data: "a"}, live.Value{Name: zt.Full(name), Type: "TXT", Data: "b"})
		want = append(want, zt.Plain(name, "TXT", `"a"`, `"b"`))
	}
	want[3] = zt.Plain("_acme-challenge.h3", "TXT", `"theirs"`, `"a"`, `"b"`)
	zone := f.open()
	_, err := zone.AddValues(t.Context(), append(values, live.Value{Name: zt.Full("bad"), Type: "A", TTL: 60, Data: "x"})...)
	f.problem(err, rule.TypeA)
	f.succeeds(zone.AddValues(t.Context(), values...))
	f.made(opChange, 1)
	f.holds(padded(want...)...)

	_, err = f.open(live.PlanWith(twoEach)).RemoveValues(t.Context(), values...)
	f.problem(err, rule.LimitElements)
	f.made(opChange, 1)
}

func TestValuesCanBeReviewed(t *testing.T) {
	f, value := serve(t, zt.A("a", 1), zt.A("b", 1)), live.Value{Name: zt.Full("a"), Type: "A", Data: "192.0.2.2"}
	plan, err := f.readNames("a", "b").AddValues(t.Context(), value)
	f.ok(err)
	f.succeeds(f.open().Apply(t.Context(), plan))
	f.holds(zt.A("a", 1, 2), zt.A("b", 1))
	plan, err = f.readNames("a", "b").RemoveValues(t.Context(), value)
	f.ok(err)
	f.succeeds(f.open().Apply(t.Context(), plan))
	f.holds(zt.A("a", 1), zt.A("b", 1))
	_, err = f.readNames("b").RemoveValues(t.Context(), value)
	f.problem(err, rule.NotOwned)
}

func TestBadEditsChangeNothing(t *testing.T) {
	start := listOf(zt.A("a", 1), zt.Alias("alias", "A", "a"), zt.Weighted(zt.A("w", 1), "x", 1))
	f, ctx, a := serve(t, start...), t.Context(), zt.Full("a")
	zone, mine := f.open(), errors.New("mine")
	_, err := zone.Edit(ctx, a, func([]zt.Set) ([]zt.Set, error) { return nil, mine })
	f.is(err, mine)
	_, err = zone.Edit(ctx, a, func([]zt.Set) ([]zt.Set, error) { return listOf(zt.A("b", 1)), nil })
	f.problem(err, rule.NotOwned)
	_, err = f.open(live.PlanWith(changeset.SkipInvalid())).AddValue(ctx, a, "A", 60, "no address")
	f.problem(err, rule.TypeA)
	for name, call := range map[string]func() (*live.Result, error){
		"nil function":   func() (*live.Result, error) { return zone.Edit(ctx, a, nil) },
		"invalid name":   func() (*live.Result, error) { return zone.AddValue(ctx, "", "A", 60, "192.0.2.2") },
		"another zone":   func() (*live.Result, error) { return zone.RemoveValue(ctx, "example.net", "A", "192.0.2.1") },
		"invalid value":  func() (*live.Result, error) { return zone.RemoveValue(ctx, a, "A", "") },
		"alias":          func() (*live.Result, error) { return zone.AddValue(ctx, zt.Full("alias"), "A", 60, "192.0.2.2") },
		"unknown type":   func() (*live.Result, error) { return zone.RemoveValue(ctx, a, "TXXT", "x") },
		"weighted value": func() (*live.Result, error) { return zone.RemoveValue(ctx, zt.Full("w"), "A", "192.0.2.1") },
		"weighted group": func() (*live.Result, error) { return zone.AddValue(ctx, zt.Full("w"), "A", 60, "192.0.2.2") },
	} {
		if res, err := call(); err == nil || res == nil {
			t.Errorf("%s: %v, %v", name, res, err)
		}
	}
	f.holds(start...)
}
