package changeset_test

import (
	"testing"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestOnlyIsAFilter(t *testing.T) {
	now, backup := sets{zt.A("shop", 2), zt.A("api", 2)}, sets{zt.A("shop", 1), zt.A("api", 1)}
	shop, adopt := changeset.Only("shop"), changeset.Allow(changeset.Adoption)
	later := append(sets{zt.A("later", 1)}, now...)
	runRows(t, []row{
		{why: "one name of a backup", current: now, desired: backup, opts: with(shop), plan: "-shop +shop", warnings: "left-out", mentions: "1 record set that differs, such as api.example.com. A"},
		{why: "Adoption does not widen it", current: now, desired: backup, opts: with(shop, adopt), plan: "-shop +shop", warnings: "left-out"},
		{why: "a removal is a difference", current: later, desired: backup, opts: with(shop), plan: "-shop +shop", warnings: "left-out", mentions: "2 record sets that differ"},
		{why: "unless it is ignored anyway", current: later, desired: backup, opts: with(shop, changeset.Ignore("later")), plan: "-shop +shop", warnings: "left-out", mentions: "1 record set that"},
		{why: "what is left out is not checked", current: now, desired: sets{backup[0], zt.Plain("api", "A", "bad")}, opts: with(shop), plan: "-shop +shop", warnings: "left-out"},
		{why: "nothing matches", current: now, desired: backup, opts: with(changeset.Only("shpo")), warnings: "left-out", mentions: "2 record sets"},
		{why: "a change outside it is reported", current: now, changes: upsert(backup...), opts: with(shop, adopt), refused: "api not-owned"},
	})
}

func TestNoRemovalsKeepsTXTValues(t *testing.T) {
	spf, token := `"v=spf1 -all"`, `"token"`
	listed, keep := sets{zt.Plain("@", "TXT", spf), zt.A("a", 1)}, with(changeset.NoRemovals())
	runRows(t, []row{
		{why: "a value would be lost", current: listed, desired: sets{zt.Plain("@", "TXT", token)}, opts: keep, refused: "@ no-removals", mentions: spf},
		{why: "in a Patch", current: listed, changes: upsert(zt.Plain("@", "TXT", token)), opts: keep, refused: "@ no-removals"},
		{why: "a value is added", current: listed, desired: sets{zt.Plain("@", "TXT", token, "v=spf1 -all")}, opts: keep, plan: "-@ +@"},
		{why: "an address is replaced", current: listed, desired: sets{zt.A("a", 2)}, opts: keep, plan: "-a +a"},
	})
}

func TestKeepOtherTools(t *testing.T) {
	acm := zt.Plain("_x", "CNAME", "_y.acm-validations.aws.")
	app, mark := zt.A("app", 1), zt.Plain("own.a-app", "TXT", `"heritage=external-dns,external-dns/owner=k8s"`)
	www, keep := zt.A("www", 1), with(changeset.KeepOtherTools())
	listed := sets{acm, app, mark, www, zt.A("old", 1)}
	runRows(t, []row{
		{why: "they stay", current: listed, desired: sets{www}, opts: keep, plan: "-old"},
		{why: "unless they are desired", current: listed, desired: sets{www, zt.A("app", 2)}, opts: keep, plan: "-app -old +app"},
		{why: "they count for coexistence", current: listed, desired: sets{www, zt.CNAME("app", "www")}, opts: keep, refused: "app cname-exclusive"},
		{why: "a Patch cannot remove them", current: listed, changes: remove(acm, app, www), opts: keep, refused: "_x not-owned, app not-owned"},
	})
}

func TestFilter(t *testing.T) {
	passes, err := changeset.Filter(zone, changeset.Only("*.team"), changeset.Ignore("_*", "TXT"))
	if err != nil {
		t.Fatal(err)
	}
	for want, set := range map[bool]sets{true: {zt.A("a.team", 1), zt.A("_a.team", 1)}, false: {zt.A("a", 1), zt.Plain("_a.team", "TXT", "x")}} {
		for _, s := range set {
			if passes(zt.Key(s)) != want {
				t.Errorf("%s passes: %v", zt.Key(s), !want)
			}
		}
	}
	for _, opt := range with(changeset.Only("^a$"), changeset.SkipInvalid()) {
		if _, err := changeset.Filter(zone, opt); brief(problemsOf(err)) != "option" {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestOptionWithNoEffectIsReported(t *testing.T) {
	runRows(t, []row{{why: "ExpectOthers", desired: sets{zt.A("a", 1)}, opts: with(changeset.ExpectOthers()), plan: "+a", warnings: "option"}})
}

func TestHowLongOldAnswersLast(t *testing.T) {
	day, other := zt.TTL(zt.A("www", 1), 86400), zt.A("other", 1)
	alias, chained := zt.Alias("a", "A", "www"), zt.Alias("b", "A", "a")
	runRows(t, []row{
		{why: "the old TTL counts", current: sets{day, other}, desired: sets{zt.A("www", 2), zt.A("other", 2)}, plan: "-other -www +other +www",
			mentions: "up to 86400 seconds (24 hours), the TTL of www.example.com. A.\n"},
		{why: "an unchanged record set does not", current: sets{day, other}, desired: sets{day}, plan: "-other", mentions: "up to 60 seconds, the TTL of other."},
		{why: "an alias has its target's", current: sets{day, alias, chained}, desired: sets{day, alias}, plan: "-b",
			mentions: "up to 86400 seconds (24 hours), the TTL of b.example.com. A (from its alias target).\n"},
		{why: "or a load balancer's", current: sets{day, zt.Alias("lb", "A", zt.Balancer)}, desired: sets{day}, plan: "-lb", mentions: "up to 60 seconds, the TTL of lb."},
	})
	plan := mustPlan(t, sets{day, alias}, sets{day})
	if saved := reloaded(t, plan); saved.String() != plan.String() {
		t.Errorf("after saving:\n%s", saved)
	}
}
