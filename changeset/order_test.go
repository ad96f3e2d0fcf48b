package changeset_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestOrder(t *testing.T) {
	mass := changeset.Allow(changeset.MassRemoval)
	one, two := with(limit(1)), with(limit(2), mass)
	wild, ns := zt.A("*", 9), zt.Plain("sub", "NS", "ns.example.net.")
	svc := zt.Hosts("h%d.svc", 3, 1)
	and := func(s sets, more ...zt.Set) sets { return slices.Concat(s, more) }
	chain := sets{zt.CNAME("a", "b"), zt.Alias("b", "A", "c"), zt.A("c", 1)}
	runRows(t, []row{
		{why: "within a batch", current: and(chain, zt.A("k", 1)), desired: sets{zt.A("k", 1), zt.Alias("x", "A", "y"), zt.Alias("y", "A", "z"), zt.A("z", 1)}, opts: with(mass), plan: "-a -b -c +z +y +x"},
		{why: "through an unchanged alias", current: sets{zt.Alias("m", "A", "z"), zt.Alias("z", "A", "k"), zt.A("k", 1)},
			desired: sets{zt.Alias("a", "A", "m"), zt.Alias("m", "A", "z"), zt.Alias("z", "A", "y"), zt.A("y", 1), zt.A("k", 1)}, plan: "-z +y +z +a"},
		{why: "targets come first", desired: chain, opts: one, plan: "+c | +b | +a"},
		{why: "targets go last", current: chain, opts: append(one, changeset.Allow(changeset.EmptyDesired)), plan: "-a | -b | -c"},
		{why: "a new target through an unchanged CNAME", current: sets{zt.CNAME("m", "z")}, desired: sets{zt.CNAME("a", "m"), zt.CNAME("m", "z"), zt.A("z", 1)}, opts: one, plan: "+z | +a"},
		{why: "an old target through an unchanged CNAME", current: sets{zt.CNAME("z", "m"), zt.CNAME("m", "a"), zt.A("a", 1)}, desired: sets{zt.CNAME("m", "a")}, opts: one, plan: "-z | -a", warnings: "m answer-no-host"},
		{why: "an update is no removal", current: sets{zt.Alias("a", "A", "t"), zt.A("t", 1)}, desired: sets{zt.Weighted(zt.Alias("a", "A", "t"), "w", 1), zt.A("t", 2)}, opts: two, plan: "-a +a | -t +t"},
		{why: "no loop between batches", current: sets{zt.CNAME("z", "a"), zt.A("a", 1)}, desired: sets{zt.CNAME("a", "z"), zt.A("z", 1)}, opts: two, plan: "-z +z | -a +a"},
		{why: "an alias and its target change type", current: sets{zt.Alias("a", "A", "z"), zt.A("z", 1)},
			desired: sets{zt.Alias("a", "AAAA", "z"), zt.A("m", 1), zt.Plain("z", "AAAA", "::1")}, opts: with(limit(4)), plan: "-a -z +z +a | +m"},
		{why: "which cannot be split", current: sets{zt.Alias("a", "A", "z"), zt.A("z", 1)}, desired: sets{zt.Alias("a", "AAAA", "z"), zt.Plain("z", "AAAA", "::1")},
			opts: with(limit(3)), refused: "a limit-elements", mentions: "such as z.example.com., must share a batch, but need 4 values where the limit is 3"},
		{why: "a target trades a type that nobody keeps", current: sets{zt.A("t", 1), zt.Plain("t", "SPF", `"s"`), zt.CNAME("*", "t")},
			desired: sets{zt.A("t", 1), zt.Plain("t", "TXT", `"s"`), zt.CNAME("*", "t"), zt.CNAME("a", "t"), zt.CNAME("b", "t")}, opts: two, plan: "-t +t | +a +b"},
		{why: "a target keeps its answers in another way", current: sets{zt.CNAME("t", "x.net."), zt.CNAME("a", "t"), zt.CNAME("b", "t")},
			desired: sets{zt.A("t", 1), zt.Alias("a", "A", "t"), zt.Alias("b", "A", "t")}, opts: two, plan: "-t +t | -a +a | -b +b"},
		{why: "a wildcard before what it covers", current: sets{zt.A("a", 1)}, desired: sets{wild}, opts: one, plan: "+* | -a"},
		{why: "a wildcard after its replacements", current: sets{zt.Plain("*", "TXT", `"t"`), wild}, desired: sets{zt.Plain("*", "TXT", `"u"`), zt.A("a", 1), zt.A("z", 1)},
			opts: with(limit(3)), plan: "+a +z | -* -* +*"},
		{why: "a delegation with the changes beneath", current: sets{zt.A("x.sub", 1)}, desired: sets{zt.A("a", 1), ns}, opts: two, plan: "-x.sub +sub | +a"},
		{why: "a delegation before what it covers", current: sets{zt.A("a.sub", 1), zt.A("b.sub", 1)}, desired: sets{ns, zt.A("b.sub", 2)}, opts: two, plan: "+sub | -b.sub +b.sub | -a.sub", warnings: "b.sub answer-hidden"},
		{why: "a delegation after its replacements", current: sets{ns}, desired: sets{zt.A("sub", 1), zt.A("x.sub", 1), zt.A("y.sub", 1)}, opts: two, plan: "+x.sub +y.sub | -sub +sub"},
		{why: "a branch appears at once", current: sets{wild}, desired: and(svc, wild, zt.A("a", 1)), opts: with(limit(3)), plan: "+h0.svc +h1.svc +h2.svc | +a", warnings: "h0.svc answer-wildcard-ended"},
		{why: "a branch vanishes at once", current: and(svc, wild), desired: sets{wild, zt.A("a", 1)}, opts: with(limit(3), mass), plan: "+a | -h0.svc -h1.svc -h2.svc"},
		{why: "a branch too wide", current: sets{wild}, desired: and(svc, wild), opts: two, refused: "h2.svc safe-wildcard-gap", mentions: "*.svc.example.com."},
		{why: "the gap is allowed", current: sets{wild}, desired: and(svc, wild), opts: append(two, changeset.Allow(changeset.WildcardGap)), plan: "+h0.svc +h1.svc | +h2.svc", warnings: "h0.svc answer-wildcard-ended, h2.svc safe-wildcard-gap"},
		{why: "the suggestion works", current: sets{wild}, desired: and(svc, wild, zt.A("*.svc", 9)), opts: two, plan: "+*.svc +h0.svc | +h1.svc +h2.svc", warnings: "*.svc answer-wildcard-ended"},
		{why: "and in reverse", current: and(svc, wild, zt.A("*.svc", 9)), desired: sets{wild}, opts: two, plan: "-h0.svc -h1.svc | -*.svc -h2.svc"},
		{why: "a wildcard of another type leaves no gap", current: sets{zt.Plain("*", "MX", "0 .")}, desired: and(svc, zt.Plain("*", "MX", "0 .")), opts: two, plan: "+h0.svc +h1.svc | +h2.svc"},
		{why: "ties", desired: sets{zt.A("a", 1), zt.A("b", 1), zt.A("z", 1)}, opts: append(two, changeset.Tie("A.example.com", "z", "absent")), plan: "+a +z | +b"},
		{why: "a tie with an invalid name", desired: sets{zt.A("a", 1)}, opts: with(changeset.Tie("a", "a..b")), refused: "option"},
		{why: "with another zone's", desired: sets{zt.A("a", 1)}, opts: with(changeset.Tie("a", "a.example.org."), changeset.Tie("a", "a.example.net")), refused: "option, option"},
		{why: "a cap on changes", current: sets{zt.A("a", 1)}, desired: sets{zt.A("a", 2), zt.A("b", 1), zt.A("c", 1)}, opts: with(changeset.Limit(changeset.Limits{Changes: 2})), plan: "-a +a | +b +c"},
		{why: "which an update passes", current: sets{zt.A("a", 1)}, desired: sets{zt.A("a", 2)}, opts: with(changeset.Limit(changeset.Limits{Changes: 1})), refused: "a limit-changes"},
		{why: "removals go last", current: sets{zt.A("a", 1), zt.A("b", 1)}, desired: sets{zt.A("y", 1), zt.A("z", 1)}, opts: one, plan: "+y | +z | -a | -b"},
		{why: "unless the quota is reached", current: sets{zt.A("a", 1), zt.A("b", 1)}, desired: sets{zt.A("y", 1), zt.A("z", 1)},
			opts: with(changeset.Limit(changeset.Limits{Elements: 1, Sets: 3})), plan: "+y | -a | +z | -b"},
		{why: "safety before the quota", current: sets{zt.A("a", 1)}, desired: sets{wild}, opts: with(changeset.Limit(changeset.Limits{Elements: 1, Sets: 1})), plan: "+* | -a", warnings: "limit-zone"},
		{why: "a name too large", current: sets{zt.Plain("t", "TXT", `"0123456789"`)}, desired: sets{zt.Plain("t", "TXT", `"9876543210"`)},
			opts: with(changeset.Limit(changeset.Limits{Chars: 20})), refused: "t limit-chars", mentions: "24 characters where the limit is 20; make the change in smaller steps"},
	})
}

func TestHostsComeFirstAndGoLast(t *testing.T) {
	var rows []row
	for typ, format := range map[types.RRType]string{
		"MX": "10 %s", "SRV": "0 0 1 %s", "NS": "%s", "HTTPS": "1 %s port=1", "SVCB": "0 %s", "NAPTR": `1 1 "a" "" "" %s`,
	} {
		pointing := func(host string) zt.Set {
			return zt.Plain("m", typ, fmt.Sprintf(format, strings.ToUpper(zt.Full(host))))
		}
		rows = append(rows, row{
			why: string(typ), current: sets{pointing("a"), zt.A("a", 1, 2)}, desired: sets{pointing("z"), zt.A("z", 1)},
			opts: with(limit(2)), plan: "+z | -m +m | -a",
		})
	}
	backup := func(name, other string) sets { return sets{zt.A(name, 1), zt.Plain(name, "MX", "1 "+zt.Full(other))} }
	mx := func(name, host string) zt.Set { return zt.Plain(name, "MX", "1 "+zt.Full(host)) }
	runRows(t, append(rows, row{
		why: "a new host behind an alias", current: sets{mx("a", "x.net."), mx("m", "z")}, desired: sets{zt.Alias("a", "MX", "m"), mx("m", "z"), zt.A("z", 1)},
		opts: with(limit(2)), plan: "+z | -a +a",
	}, row{
		why: "an old host behind a CNAME", current: sets{zt.CNAME("z", "m"), mx("m", "a"), zt.A("a", 1)}, desired: sets{mx("z", "x.net."), mx("m", "a"), zt.Plain("a", "TXT", `"t"`)},
		opts: with(limit(2)), plan: "-z +z | -a +a", warnings: "m answer-no-host",
	}, row{
		why: "a name takes its mail from a wildcard only once its host is there", current: sets{mx("*", "x.net.")},
		desired: sets{mx("*", "x.net."), mx("a", "b"), zt.A("a", 1), mx("b", "a"), zt.A("b", 1)}, opts: with(limit(2)), refused: "a limit-elements",
	}, row{
		why: "new hosts that back each other up need not share a batch", desired: slices.Concat(backup("a", "b"), backup("b", "a")),
		opts: with(limit(2)), plan: "+a +a | +b +b",
	}))
}

func TestTenThousandNewSetsTakeTenBatches(t *testing.T) {
	if n := converged(t, nil, zt.Hosts("h%d", 10000, 1)).Len(); n != 10 {
		t.Errorf("%d batches", n)
	}
}

func TestFullZoneStaysWithinItsQuota(t *testing.T) {
	current := zt.Hosts("old%d", 10000, 1)
	judge := zt.Judge(zt.Name, zt.ID)
	err := judge.Seed(current...)
	for _, batch := range mustPlan(t, current, slices.Concat(current[2500:], zt.Hosts("new%d", 2500, 1))).Batches() {
		err = errors.Join(err, judge.Apply(batch))
	}
	if err != nil {
		t.Error(err)
	}
}

func TestTransitionIsNeverSplit(t *testing.T) {
	current := sets{zt.Weighted(zt.A("m", 1), "a", 1), zt.Weighted(zt.A("m", 2), "b", 1)}
	for filler := 995; filler <= 1001; filler++ {
		for _, format := range []string{"a%d", "z%d"} {
			plan := converged(t, current, append(zt.Hosts(format, filler, 1), zt.A("m", 1)))
			batches := map[int]bool{}
			for _, s := range plan.Steps() {
				if s.Reason == changeset.PolicyChanged {
					batches[s.Batch] = true
				}
			}
			if want := (filler + 3 + 999) / 1000; len(batches) != 1 || plan.Len() != want {
				t.Errorf("with %d other sets, the transition is in batches %v of %d", filler, batches, plan.Len())
			}
		}
	}
}

func TestBatchesAreCloseToTheLowerBound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 24 {
		desired := zt.Mixed(random.IntN(6000))
		for i := range random.IntN(1500) * (round % 2) {
			desired = append(desired, zt.Plain(fmt.Sprint("key", i), "TXT", strings.Repeat("k", 1+random.IntN(100<<(round%4)))))
		}
		for i := range random.IntN(300) * (round % 3) {
			desired = append(desired, zt.A(fmt.Sprint("pool", i), random.Perm(1+random.IntN(40))...))
		}
		var current sets
		if round%5 == 0 {
			for _, s := range desired {
				current = append(current, zt.TTL(s, 5))
			}
		}
		plan := mustPlan(t, current, desired)
		var elements, chars int
		for _, batch := range plan.Batches() {
			for _, c := range batch.Changes {
				elements += max(1, len(c.ResourceRecordSet.ResourceRecords))
				chars += len(strings.Join(rrset.Values(c.ResourceRecordSet), "")) + len(rrset.Get(rrset.Get(c.ResourceRecordSet.AliasTarget).DNSName))
			}
		}
		if bound := max((elements+999)/1000, (chars+31999)/32000); plan.Len() > bound+max(1, bound/50) {
			t.Errorf("round %d: %d batches, where the bound is %d", round, plan.Len(), bound)
		}
	}
}
