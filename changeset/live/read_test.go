package live_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

// padded adds enough sets that reading a few names is cheaper than listing the zone.
func padded(sets ...zt.Set) []zt.Set { return append(zt.Hosts("pad%04d", 3000, 1), sets...) }

// paddedListing is the most requests that listing a padded zone may take: its 11 pages, and
// a quarter more.
const paddedListing = 13

func (f fixture) readNames(names ...string) *live.Snapshot {
	f.t.Helper()
	for i := range names {
		names[i] = zt.Full(names[i])
	}
	s, err := f.open().ReadNames(f.t.Context(), names...)
	f.ok(err)
	return s
}

func (f fixture) snapshotHolds(s *live.Snapshot, want ...zt.Set) {
	f.t.Helper()
	got := withoutApex(s.Sets())
	if diff := zt.Differences(got, want); len(diff) > 0 || len(got) != len(want) {
		f.t.Fatalf("the snapshot has %d sets for %d, and differs at %v", len(got), len(want), diff)
	}
}

func weightedGroup(name string, n int) (sets []zt.Set) {
	for i := range n {
		sets = append(sets, zt.Weighted(zt.A(name, 1), fmt.Sprint(i), 1))
	}
	return sets
}

func aliasChain(n int) []zt.Set {
	sets := listOf(zt.A("c0", 1))
	for i := 1; i < n; i++ {
		sets = append(sets, zt.Alias(fmt.Sprint("c", i), "A", fmt.Sprint("c", i-1)))
	}
	return sets
}

func TestFewNamesTakeFewRequests(t *testing.T) {
	for name, fault := range map[string]route53test.Fault{
		"full access": route53test.NoFault, "list and change only": route53test.AccessDenied,
		"older endpoint": route53test.Unsupported,
	} {
		t.Run(name, func(t *testing.T) {
			sets := zt.Hosts("h%04d", 9998, 1)
			f := serve(t, sets...)
			f.only(fault, opList, opChange)
			zone := f.open()
			for host, most := range []int{7, 6} {
				sets[10], sets[5000], sets[9000] = zt.A("h0010", host+2), zt.A("h5000", host+2), zt.A("h9000", host+2)
				had := len(f.Requests())
				f.succeeds(zone.Change(t.Context(), listOf(sets[10], sets[5000], sets[9000]), nil))
				if n := len(f.Requests()) - had; n > most {
					t.Errorf("%d requests, want at most %d", n, most)
				}
			}
			f.holds(sets...)
		})
	}
}

func TestPagesEndInsideGroups(t *testing.T) {
	first, second := weightedGroup("h295x", 100), weightedGroup("h295y", 100)
	sets := padded(slices.Concat(zt.Hosts("h%03d", 296, 1), first, second)...)
	f := serve(t, sets...)
	all, err := f.open().Read(t.Context())
	f.ok(err)
	f.snapshotHolds(all, sets...)
	f.snapshotHolds(f.readNames("h295x"), first...)
	f.snapshotHolds(f.readNames("h295", "h295x", "h295xx", "h295y"), slices.Concat(first, second, listOf(zt.A("h295", 1)))...)
}

func TestManyNamesListTheZone(t *testing.T) {
	f := serve(t, padded()...)
	var names []string
	for i := range 500 {
		names = append(names, fmt.Sprint("absent", i))
	}
	f.snapshotHolds(f.readNames(append(names, "pad0007")...), zt.A("pad0007", 1))
	f.madeAtMost(opList, paddedListing)
}

func TestOddNames(t *testing.T) {
	f := serve(t, padded(zt.A("a", 1), zt.A("a-b", 1), zt.A("x.a", 1))...)
	for form, other := range map[string]string{"*.a": `\052.A`, "a/b": `a\057b`, "bücher": "xn--bcher-kva", `a\056b`: `A\056B`} {
		f.succeeds(f.open().Change(t.Context(), listOf(zt.A(form, 1)), nil))
		f.succeeds(f.open().Change(t.Context(), listOf(zt.A(other, 2)), nil))
		f.snapshotHolds(f.readNames(form), zt.A(form, 2))
	}
	f.snapshotHolds(f.readNames("a", "example.net."), zt.A("a", 1))
}

func TestSetsReadForCheckingNeverChange(t *testing.T) {
	others := padded(zt.A("target", 1), zt.Alias("hop", "A", "target"))
	f := serve(t, append(others, zt.Plain("www", "TXT", `"old"`))...)
	s, alias := f.readNames("www"), zt.Alias("www", "A", "hop")
	plan, err := s.Plan(t.Context(), listOf(alias), changeset.Allow(changeset.Adoption|changeset.MassRemoval))
	f.ok(err)
	f.succeeds(f.open().Apply(t.Context(), plan))
	f.holds(append(others, alias)...)
	f.snapshotHolds(s, zt.Plain("www", "TXT", `"old"`))

	_, err = s.Plan(t.Context(), listOf(zt.A("target", 2)), changeset.Allow(changeset.Adoption))
	f.problem(err, rule.NotOwned)
}

func TestAliasTargets(t *testing.T) {
	f := serve(t, padded(zt.A("*.wild", 1))...)
	_, err := f.readNames("www").Plan(t.Context(), listOf(zt.Alias("www", "A", "missing")))
	f.problem(err, rule.AliasTargetExists)
	plan, err := f.readNames("www").Plan(t.Context(), listOf(zt.Alias("www", "A", "x.wild")))
	if f.ok(err); len(plan.Warnings()) != 1 {
		t.Errorf("a target that only a wildcard answers for: %v", plan)
	}
}

func TestLongAliasChainListsTheZone(t *testing.T) {
	f := serve(t, aliasChain(3000)...)
	_, err := f.readNames("www").Plan(t.Context(), listOf(zt.Alias("www", "A", "c2999")))
	f.ok(err)
	f.madeAtMost(opList, 11+paddedListing)
}

func TestRemovingGroupScansForAliases(t *testing.T) {
	pair := weightedGroup("target", 2)
	f := serve(t, padded(pair[0], pair[1], zt.Alias("www", "A", "target"))...)
	f.succeeds(f.openKnown().Change(t.Context(), nil, keysOf(pair[0])))
	f.madeAtMost(opList, 2)
	_, err := f.openKnown().Change(t.Context(), nil, keysOf(pair[1]))
	f.problem(err, rule.DanglingAlias)
	f.madeAtMost(opList, 3+paddedListing)
	had := f.count(opList)
	f.succeeds(f.openKnown(live.SkipAliasScan()).Change(t.Context(), nil, keysOf(pair[1])))
	f.made(opList, had+1)
	f.holds(padded(zt.Alias("www", "A", "target"))...)
}

func TestProtectionIsFoundInPlanning(t *testing.T) {
	f := serve(t)
	f.ok(f.Protect(zt.ID, zt.Full("a"), types.RRTypeA, "ask first"))
	zone := f.open()
	f.only(route53test.InternalError, opList) // a passing failure must not be remembered
	_, err := zone.Read(t.Context())
	f.ok(err)
	f.Inject(nil)
	s, err := zone.Read(t.Context())
	f.ok(err)
	_, err = s.Plan(t.Context(), listOf(zt.A("a", 1)))
	f.problem(err, rule.Protection)
	f.problem(errOf(zone.Change(t.Context(), listOf(zt.A("a", 1)), nil)), rule.Protection)
	f.made(opChange, 0)

	// A new handle asks for the protections before several batches, or to explain a rejection.
	f.problem(errOf(f.open().Change(t.Context(), listOf(zt.A("0", 1), zt.A("a", 1)), nil, oneEach)), rule.Protection)
	f.made(opChange, 0)
	f.problem(errOf(f.open().Change(t.Context(), listOf(zt.A("a", 1)), nil)), rule.Protection)
	f.made(opChange, 1)
}

func TestGuardrailsLeaveUpdatesConditional(t *testing.T) {
	for _, guardrail := range []types.ChangeGuardrailName{types.ChangeGuardrailNameActiveRecordCheck, types.ChangeGuardrailNameAliasTargetCheck} {
		f := serve(t, padded(zt.A("a", 1), zt.Alias("www", "A", "a"))...)
		f.ok(f.SetGuardrails(zt.ID, guardrail))
		if got := f.readNames().Zone(); !slices.Contains(got.Guardrails, guardrail) || got.Name != zt.Name {
			t.Errorf("%s: the zone is %+v", guardrail, got)
		}
		res := f.succeeds(f.open().Change(t.Context(), listOf(zt.A("a", 2)), nil))
		if steps := res.Plan.Steps(); len(steps) != 1 || steps[0].Unguarded {
			t.Errorf("%s: %v", guardrail, res.Plan)
		}
	}
}

func TestOcclusionIsFoundInPlanning(t *testing.T) {
	f := serve(t, padded(zt.Plain("sub", "NS", "ns.example.net."))...)
	f.ok(f.SetGuardrails(zt.ID, types.ChangeGuardrailNameNsOcclusionCheck))
	_, err := f.readNames("a.sub").Plan(t.Context(), listOf(zt.A("a.sub", 1)))
	f.problem(err, rule.Guardrail)
	f.madeAtMost(opList, 4)
	_, err = f.readNames("pad0001").Patch(t.Context(), zt.Creates(zt.Plain("pad0001", "NS", "ns.example.net.")))
	f.problem(err, rule.Guardrail)
	f.made(opChange, 0)
}

// A loopingClient always says that the listing goes on at the same place.
type loopingClient struct{ *route53.Client }

func (loopingClient) ListResourceRecordSets(context.Context, *route53.ListResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	return &route53.ListResourceRecordSetsOutput{ResourceRecordSets: zt.Apex(), IsTruncated: true, NextRecordName: new(zt.Name)}, nil
}

func TestReadErrors(t *testing.T) {
	f, ctx := serve(t), t.Context()
	_, err := live.Open(f.Client(), "ZMISSING").Read(ctx)
	if _, ok := errors.AsType[*types.NoSuchHostedZone](err); !ok {
		t.Errorf("a missing zone: %v", err)
	}
	if _, err := live.Open(f.Client(), "").Read(ctx); err == nil {
		t.Error("an empty zone ID is accepted")
	}
	if _, err := f.open().ReadNames(ctx, "a..example.com"); err == nil {
		t.Error("an invalid name is accepted")
	}
	if _, err := live.Open(loopingClient{f.Client()}, zt.ID).Read(ctx); err == nil {
		t.Error("an endless listing is accepted")
	}
}

func TestSnapshotPreviewAndResolve(t *testing.T) {
	f, ctx := serve(t, padded(zt.A("a", 1), zt.A("target", 1))...), t.Context()
	alias := zt.Alias("www", "A", "target")
	preview, err := f.readNames("a", "www").Preview(ctx, []changeset.Draft{
		{Set: zt.A("a"), Unknown: changeset.FieldValues}, {Set: alias}, {Set: zt.A("unknown", 1), Unknown: changeset.FieldName},
	})
	f.ok(err)
	for _, o := range preview.Outcomes() {
		if o.Index < 0 || o.Index == 1 && o.Effect != changeset.Create || o.Index == 0 && o.Effect&changeset.Update == 0 {
			t.Errorf("%+v", o)
		}
	}
	s, desired := f.readNames("a", "www", "new"), listOf(zt.A("a", 2), alias, zt.A("new", 1))
	_, err = s.Resolve(ctx, preview, listOf(desired[0], alias, zt.A("new", 2)))
	f.problem(err, rule.ValueChanged)
	plan, err := s.Resolve(ctx, preview, desired)
	f.ok(err)
	f.succeeds(f.open().Apply(ctx, plan))
	f.holds(padded(append(desired, zt.A("target", 1))...)...)

	_, err = s.Preview(ctx, []changeset.Draft{{Set: zt.A("target", 2)}})
	f.problem(err, rule.NotOwned)
	if _, err := s.Resolve(ctx, nil, desired); err == nil {
		t.Error("a nil preview is accepted")
	}
}

func TestFewNamesAreNoMassRemoval(t *testing.T) {
	f := serve(t, padded(zt.A("a", 1), zt.Plain("a", "TXT", `"x"`), zt.Plain("a", "MX", "1 example.net."))...)
	f.only(route53test.AccessDenied, opList, opChange) // so the zone's size is not known
	plan, err := f.readNames("a", "b").Plan(t.Context(), listOf(zt.A("b", 1)))
	if f.ok(err); len(plan.Steps()) != 4 {
		t.Error(plan)
	}
}
