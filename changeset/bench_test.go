package changeset_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

// shapes are awkward zones of about n values, to be created from nothing and then
// changed throughout.
var shapes = []struct {
	name string
	set  func(i, version int) zt.Set
	per  int // values in a set
}{
	{"alias-chain", func(i, v int) zt.Set {
		if i == 0 {
			return zt.A(fmt.Sprint("v", v, "-0"), 1)
		}
		return zt.Alias(fmt.Sprint("v", v, "-", i), "A", fmt.Sprint("v", v, "-", i-1))
	}, 1},
	{"one-target", func(i, v int) zt.Set {
		if i < 100 {
			return zt.Weighted(zt.A(fmt.Sprint("target", v), 1), strconv.Itoa(i), 1)
		}
		return zt.Alias(fmt.Sprint("h", i), "A", fmt.Sprint("target", v))
	}, 1},
	{"groups-of-100", func(i, v int) zt.Set { return zt.Weighted(zt.A(fmt.Sprint("g", i/100), 1), strconv.Itoa(i), int64(v)) }, 1},
	{"400-values", func(i, v int) zt.Set {
		return zt.A(fmt.Sprint("h", i), rand.New(rand.NewPCG(1, uint64(v))).Perm(401)[:400]...)
	}, 400},
	{"unicode", func(i, v int) zt.Set { return zt.A(fmt.Sprint("bücher-", i), v) }, 1},
	{"wildcards-and-delegations", func(i, v int) zt.Set {
		switch name := fmt.Sprint("h", i, ".b", i/10+v*1e6); {
		case i == 0:
			return zt.A("*", 1)
		case i%10 == 0:
			return zt.Plain(name, "NS", "ns.example.net.")
		default:
			return zt.CNAME(name, "x.elsewhere")
		}
	}, 1},
}

func loop(b *testing.B, name string, n int, run func() error) {
	b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if err := run(); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/item")
	})
}

func diffing(current, desired sets, opts ...changeset.Option) func() error {
	return func() error {
		plan, err := changeset.Diff(zone, current, desired, opts...)
		plan.Batches()
		return err
	}
}

func BenchmarkDiff(b *testing.B) {
	for _, n := range []int{10, 10_000, 100_000} {
		current := zt.Mixed(n)
		desired := zt.Desired(current, min(n, 100), false)
		loop(b, "few-changed", n, diffing(current, desired))
		loop(b, "respelled", n, diffing(current, zt.Desired(current, min(n, 100), true)))
		loop(b, "all-new", n, diffing(nil, desired))
		loop(b, "owned", n, diffing(current, desired, changeset.Own(normalize.Keys(current)...)))
		loop(b, "ignoring", n, diffing(current, desired, changeset.Ignore("_*")))
		loop(b, "skipping", n, diffing(current, append(slices.Clip(desired), zt.Plain("bad", "A", "")), changeset.SkipInvalid()))
	}
}

func BenchmarkShapes(b *testing.B) {
	for _, shape := range shapes {
		for _, n := range []int{1000, 10_000, 100_000} {
			var versions [2]sets
			for i := range n / shape.per {
				versions[0], versions[1] = append(versions[0], shape.set(i, 0)), append(versions[1], shape.set(i, 1))
			}
			for i := range versions[0] {
				versions[0][i], _ = normalize.Mend(versions[0][i])
			}
			loop(b, shape.name, n, diffing(versions[0], versions[1], changeset.Allow(changeset.MassRemoval)))
		}
	}
}

func BenchmarkPlan(b *testing.B) {
	for _, n := range []int{10, 10_000, 100_000} {
		current := zt.Mixed(n)
		plan, err := changeset.Diff(zone, current, zt.Desired(current, 1, false))
		saved, _ := json.Marshal(plan)
		loop(b, "Inverse", n, func() error { _, err := plan.Inverse(); return err })
		loop(b, "String", n, func() error { _ = plan.String(); return err })
		loop(b, "Marshal", n, func() error { _, err := plan.MarshalJSON(); return err })
		loop(b, "Unmarshal", n, func() error { return new(changeset.Plan).UnmarshalJSON(saved) })

		var drafts []changeset.Draft
		for i, s := range current {
			if drafts = append(drafts, changeset.Draft{Set: s}); i%100 == 0 {
				drafts[i].Unknown = changeset.FieldValues
			}
		}
		preview, _ := changeset.NewPreview(known, current, drafts)
		loop(b, "Preview", n, func() error { _, err := changeset.NewPreview(known, current, drafts); return err })
		loop(b, "Resolve", n, func() error { _, err := preview.Resolve(zone, current, current); return err })
	}
}

// BenchmarkTraps shows each call to be linear: ns/item is about the same at n and 10n.
func BenchmarkTraps(b *testing.B) {
	for _, kind := range traps {
		b.Run(kind.name, func(b *testing.B) {
			for _, n := range []int{2000, 20_000} {
				benchmarkTrap(b, kind.make(n), n)
			}
		})
	}
}

func benchmarkTrap(b *testing.B, t trap, n int) {
	timed := func(name string, call func()) { loop(b, name, n, func() error { call(); return nil }) }
	timed("Diff", func() { t.diff().Batches() })

	changes := upsert(t.desired...)
	wanted := map[normalize.Key]bool{}
	for _, key := range normalize.Keys(t.desired) {
		wanted[key] = true
	}
	for _, s := range t.current {
		if key, _ := normalize.KeyOf(s); !wanted[key] {
			changes = append(changes, remove(s)...)
		}
	}
	timed("Patch", func() { _, _ = changeset.Patch(t.zone(), t.current, changes, t.options()...) })

	drafts := make([]changeset.Draft, len(t.desired))
	for i, s := range t.desired {
		drafts[i] = changeset.Draft{Set: s, Unknown: [10]changeset.Field{1: changeset.FieldTTL, 2: changeset.FieldSetID, 3: changeset.FieldName}[i%10]}
	}
	timed("Preview", func() {
		_, _ = changeset.NewPreview(changeset.DraftZone{Zone: t.zone()}, t.current, drafts, t.options()...)
	})
	timed("Audit", func() { _, _ = changeset.Audit(t.zone(), t.current); _, _ = changeset.Audit(t.zone(), t.desired) })

	if plan := t.diff(); plan.Len() > 0 {
		timed("Check", func() { _, _ = plan.Check(t.zone(), t.current) })
		timed("Render", func() { plan.Render(changeset.Markdown, nil) })
	}
}
