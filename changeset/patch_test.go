package changeset_test

import (
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

var (
	create = zt.Creates
	upsert = zt.Upserts
	remove = zt.Deletes
)

func changes(lists ...[]types.Change) []types.Change { return slices.Concat(lists...) }

func TestPatchOfOneKey(t *testing.T) {
	a1, a2, a3, b := zt.A("a", 1), zt.A("a", 2), zt.A("a", 3), zt.A("b", 1)
	listed := sets{a1, b}
	runRows(t, []row{
		{why: "DELETE, in any form", current: listed, changes: remove(zt.A("A", 1, 1)), plan: "-a"},
		{why: "DELETE of another set", current: listed, changes: remove(a2), refused: "a delete-exact",
			mentions: "changes[0] a.example.com. A: the record set is expected to be [TTL 60: 192.0.2.2], but the zone has [TTL 60: 192.0.2.1]"},
		{why: "DELETE of what is gone", current: sets{b}, changes: remove(a2)},
		{why: "CREATE", current: sets{b}, changes: create(a1), plan: "+a"},
		{why: "CREATE of what is there", current: listed, changes: create(zt.A("A", 1))},
		{why: "CREATE over another set", current: listed, changes: create(a2), refused: "a create-exists"},
		{why: "a write and its DELETE", current: listed, changes: changes(create(a2), remove(a1)), plan: "-a +a"},
		{why: "with the DELETE's condition", current: listed, changes: changes(upsert(a2), remove(a3)), refused: "a delete-exact", mentions: "changes[1]"},
		{why: "which a set that is gone fails", current: sets{b}, changes: changes(remove(a1), create(a2)), refused: "a delete-exact", mentions: "no such record set"},
		{why: "already replaced", current: listed, changes: changes(remove(a3), create(a1))},
		{why: "UPSERT", current: listed, changes: upsert(a2, zt.A("c", 1)), plan: "~a ~c"},
		{why: "an UPSERT and its DELETE", current: listed, changes: changes(upsert(a2), remove(a1)), plan: "-a ~a"},
		{why: "PreferUpsert", current: listed, changes: changes(remove(a1), create(a2, zt.A("c", 1))), opts: with(changeset.PreferUpsert()), plan: "~a ~c"},
		{why: "equal duplicates", current: listed, changes: changes(remove(a1, a1), create(a2), upsert(a2)), plan: "-a +a"},
		{why: "two writes", changes: upsert(a2, a3), refused: "a key-twice, a key-twice"},
		{why: "two DELETEs", current: sets{b}, changes: remove(a2, a3), refused: "a key-twice, a key-twice"},
		{why: "an action in lower case", changes: []types.Change{{Action: "create", ResourceRecordSet: &a1}}, plan: "+a"},
		{why: "no set and no action", changes: []types.Change{{Action: "CREATE"}, {ResourceRecordSet: &a1}}, refused: "change-shape, a change-shape"},
		{why: "a relative name", current: listed, changes: remove(zt.Set{Name: new("a"), Type: "A"}), refused: "a name-in-zone"},
		{why: "an inferred zone and a default TTL", current: sets{a1, zt.Alias("x", "A", "a")}, changes: remove(noTTL(a1), noZoneID(zt.Alias("x", "A", "a"))),
			opts: with(changeset.DefaultTTL(60)), plan: "-x -a"},
	})
}

func TestPatchOfDualstack(t *testing.T) {
	bare4, dual4 := zt.Alias("v4", "A", zt.Balancer), zt.Alias("v4", "A", "dualstack."+zt.Balancer)
	bare, dual := zt.Alias("v6", "AAAA", zt.Balancer), zt.Alias("v6", "AAAA", "dualstack."+zt.Balancer)
	evaluating := func(s zt.Set) zt.Set {
		return zt.With(s, func(s *zt.Set) { s.AliasTarget.EvaluateTargetHealth = true })
	}
	runRows(t, []row{
		{why: "asked for on an A alias", current: sets{bare4}, changes: changes(remove(bare4), create(dual4)), plan: "-v4 +v4", mentions: "→ dualstack."},
		{why: "and no change after", current: sets{dual4}, changes: changes(remove(bare4), create(dual4))},
		{why: "beside another change, which is already applied", current: sets{evaluating(bare4)}, changes: changes(remove(bare4), create(evaluating(dual4)))},
		{why: "added by UPSERT", current: sets{bare4}, changes: upsert(dual4), plan: "~v4"},
		{why: "dropped by UPSERT", current: sets{dual4}, changes: upsert(bare4), plan: "~v4"},
		{why: "and no change after that", current: sets{dual4}, changes: upsert(dual4)},
		{why: "dropped on request", current: sets{dual}, changes: changes(remove(dual), create(bare)), plan: "-v6 +v6"},
		{why: "dropped unawares", current: sets{dual}, changes: upsert(bare), refused: "v6 safe-dualstack"},
		{why: "dropped with a policy", current: sets{zt.Weighted(dual, "w", 1)}, changes: changes(remove(zt.Weighted(dual, "w", 1)), create(bare)), refused: "v6 safe-dualstack"},
		{why: "allowed", current: sets{dual}, changes: upsert(bare), opts: with(changeset.Allow(changeset.DualstackRemoval)), plan: "~v6"},
		{why: "never seen by the caller", current: sets{zt.Weighted(dual, "w", 1)}, changes: changes(remove(zt.Weighted(bare, "w", 1)), create(bare)),
			plan: "-v6 +v6", warnings: "v6 safe-dualstack", mentions: "AAAA  alias to dualstack."},
		{why: "and no change after that", current: sets{dual}, changes: changes(remove(zt.Weighted(bare, "w", 1)), create(bare)), warnings: "v6 safe-dualstack"},
		{why: "a new sibling drops nothing", current: sets{zt.Weighted(dual, "w", 1)}, changes: create(zt.Weighted(bare, "x", 1)), plan: "+v6"},
	})
}

func TestPatchHappensOrIsReported(t *testing.T) {
	a, token, otherNS := zt.A("a", 1), zt.Plain("_t", "TXT", `"t"`), zt.Plain("@", "NS", "ns.example.org.")
	traffic, hosts := zt.Set{Name: new(zt.Full("tp")), Type: "A", TrafficPolicyInstanceId: new("i")}, zt.Hosts("h%d", 3, 1)
	skip := changeset.SkipInvalid()
	runRows(t, []row{
		{why: "Ignore", current: sets{token}, changes: remove(token), opts: with(changeset.Ignore("_*")), refused: "_t not-owned"},
		{why: "Ignore, with nothing to do", current: sets{token}, changes: upsert(token), opts: with(changeset.Ignore("_*"))},
		{why: "Own", current: sets{a}, changes: create(a), opts: with(changeset.Own()), refused: "a not-owned"},
		{why: "Own does not widen", current: sets{a, token}, changes: remove(a), opts: with(changeset.Own(zt.Key(a), zt.Key(token))), plan: "-a"},
		{why: "NoRemovals", current: sets{token}, changes: remove(token), opts: with(changeset.NoRemovals()), refused: "_t no-removals"},
		{why: "NoRemovals, skipping", current: sets{token}, changes: changes(remove(token), create(a)), opts: with(changeset.NoRemovals(), skip), plan: "+a", skipped: "_t no-removals", mentions: "changes[0]"},
		{why: "the apex NS", current: zt.Apex(), changes: upsert(otherNS), refused: "@ safe-apex-values"},
		{why: "allowed", current: zt.Apex(), changes: changes(remove(zt.Apex()[0]), create(otherNS)), opts: with(changeset.Allow(changeset.ApexChange)), plan: "~@"},
		{why: "its removal", current: zt.Apex(), changes: remove(zt.Apex()...), refused: "@ apex-stays, @ apex-stays"},
		{why: "a traffic policy's set", current: sets{traffic}, changes: remove(traffic), refused: "tp traffic-policy"},
		{why: "an alias's target", current: sets{a, zt.Alias("x", "A", "a")}, changes: remove(a), refused: "a safe-dangling-alias"},
		{why: "a set in the way", current: sets{a}, changes: create(zt.CNAME("a", "example.net.")), refused: "a cname-exclusive"},
		{why: "every set", current: hosts, changes: remove(hosts...), plan: "-h0 -h1 -h2"},
		{why: "a bad name holds no removal back", current: sets{a}, changes: changes(remove(a), create(zt.A("bad.", 1))), opts: with(skip), plan: "-a", skipped: "bad name-in-zone"},
		{why: "a failed condition keeps the whole name", current: sets{a}, changes: changes(remove(zt.A("a", 2)), create(zt.CNAME("a", "example.net."))), opts: with(skip), skipped: "a delete-exact, a skip-dependency"},
	})
}

// The fake takes some equivalent forms, and AWS may not.
func TestDeleteIsExactlyAsListed(t *testing.T) {
	listed := sets{
		zt.Plain("a", "AAAA", "2001:DB8:0::2", "2001:db8::1"), zt.Plain("b", "MX", "10  Mail.example.net"),
		{Name: new(zt.Full("c")), Type: "A", AliasTarget: &types.AliasTarget{DNSName: new("DualStack." + zt.Balancer), HostedZoneId: new("Z3DZXE0Q79N41H")}},
	}
	respelled := sets{zt.Plain("A", "AAAA", "2001:db8::1", "2001:db8::2"), zt.Plain("b", "MX", "10 mail.example.net."), zt.Alias("c", "A", zt.Balancer)}
	patch, err := changeset.Patch(zone, listed, remove(respelled...))
	if err != nil {
		t.Fatal(err)
	}
	for _, plan := range []*changeset.Plan{patch, mustPlan(t, listed, nil, changeset.Allow(changeset.EmptyDesired))} {
		for i, c := range plan.Batches()[0].Changes {
			if got, want := zt.Show(*c.ResourceRecordSet), zt.Show(listed[i]); got != want {
				t.Errorf("sent %s, listed %s", got, want)
			}
		}
	}
}
