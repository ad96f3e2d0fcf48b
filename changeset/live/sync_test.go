package live_test

import (
	"testing"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

func TestSyncScopes(t *testing.T) {
	a, txt, b, added := zt.A("a", 1), zt.Plain("a", "TXT", `"x"`), zt.A("b", 1), zt.A("new", 1)
	for name, c := range map[string]struct {
		scope live.Scope
		want  []zt.Set // nil for an error
	}{
		"whole zone":    {live.WholeZone(), listOf(added)},
		"owned":         {live.Owned(zt.Key(a)), listOf(txt, b, added)},
		"nothing owned": {live.Owned(), listOf(a, txt, b, added)},
		"managed":       {live.Managed(func(k normalize.Key) bool { return k.Type == "A" }), listOf(txt, added)},
		"missing":       {},
		"nil predicate": {scope: live.Managed(nil)},
	} {
		t.Run(name, func(t *testing.T) {
			f := serve(t, a, txt, b)
			res, err := f.open().Sync(t.Context(), c.scope, listOf(added), changeset.Allow(changeset.MassRemoval))
			if (err != nil) != (c.want == nil) {
				t.Fatalf("the error is %v", err)
			}
			if err == nil {
				f.holds(c.want...)
			}
			f.undo(res)
			f.holds(a, txt, b)
		})
	}
}

func TestSyncRejectsEmptyDesired(t *testing.T) {
	f := serve(t, zt.A("a", 1))
	_, err := f.open().Sync(t.Context(), live.WholeZone(), nil)
	f.problem(err, rule.EmptyDesired)
}

func TestSyncAttemptsAreBounded(t *testing.T) {
	for want, opt := range map[int]live.Option{5: {}, 2: live.Attempts(2)} {
		f := serve(t, zt.A("a", 1))
		f.onChange(func(n int) route53test.Fault {
			f.put(zt.A("a", 10+n))
			return route53test.NoFault
		})
		_, err := f.open(opt).Sync(t.Context(), live.WholeZone(), listOf(zt.A("a", 2)))
		f.stale(err, zt.A("a", 1))
		f.made(opChange, want)
	}
}

func TestSyncUndoSpansAttempts(t *testing.T) {
	f := serve(t, zt.A("c", 1))
	f.atChange(2, route53test.NoFault, func() { f.put(zt.A("c", 9)) })
	desired := listOf(zt.A("a", 1, 2), zt.A("c", 2))
	res := f.succeeds(f.open().Sync(t.Context(), live.Owned(zt.Key(desired[1])), desired, twoEach))
	f.made(opChange, 3)
	f.statuses(res, live.Applied, live.Applied)
	f.holds(desired...)
	f.undo(res)
	f.holds(zt.A("c", 9))
}

// Claiming the set would let the undo plan, and the next Sync, delete it.
func TestSyncDoesNotClaimAnothersEqualSet(t *testing.T) {
	f := serve(t)
	f.atChange(1, route53test.NoFault, func() { f.put(zt.A("a", 1)) })
	res, err := f.open().Sync(t.Context(), live.Owned(), listOf(zt.A("a", 1)))
	f.problem(err, rule.NotOwned)
	f.undo(res)
	f.holds(zt.A("a", 1))
}

func TestChangeTouchesOnlyItsKeys(t *testing.T) {
	txt := zt.Plain("a", "TXT", `"x"`)
	f := serve(t, zt.A("a", 1), txt, zt.A("b", 1), zt.A("c", 1), zt.A("d", 1))
	put := listOf(zt.A("a", 2), zt.CNAME("b", "example.net."), zt.A("c", 2))
	f.succeeds(f.open().Change(t.Context(), put, keysOf(zt.A("b"), zt.A("c"), zt.A("absent"))))
	f.made(opChange, 1)
	_, err := f.open().Change(t.Context(), listOf(zt.CNAME("d", "example.net.")), nil)
	f.problem(err, rule.CNAMEExclusive)
	f.succeeds(f.open().Change(t.Context(), nil, nil))
	f.holds(append(put, txt, zt.A("d", 1))...)
}
