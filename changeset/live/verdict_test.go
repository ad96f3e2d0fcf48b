package live_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

var patches = flag.Int("patches", 1000, "how many patches TestVerdictIsThatOfTheWholeZone tries")

// randomName returns a name of a small tree, so that names often meet.
func randomName(r *rand.Rand, wildcards bool) string {
	var labels []string
	for range 1 + r.IntN(3) {
		labels = append(labels, []string{"a", "b", "b", "a-b"}[r.IntN(4)])
	}
	switch n := r.IntN(20); {
	case n == 0:
		return "@"
	case n == 1 && wildcards:
		labels[0] = "_sip"
	case n < 6 && wildcards:
		labels[0] = "*"
	}
	return strings.Join(labels, ".")
}

func randomSet(r *rand.Rand) zt.Set {
	name, target := randomName(r, true), randomName(r, false)
	switch r.IntN(14) {
	case 0, 1:
		return zt.CNAME(name, target)
	case 2, 3:
		return zt.Alias(name, "A", target)
	case 4:
		return zt.Plain(name, "MX", "10 "+zt.Full(target))
	case 5:
		return zt.Plain(name, "SRV", "1 1 80 "+zt.Full(target))
	case 6:
		return zt.Plain(name, "NS", []string{"ns.example.net.", zt.Full(target)}[r.IntN(2)])
	case 7:
		return zt.Plain(name, "TXT", fmt.Sprintf("%q", target))
	case 8:
		return zt.Plain(name, "AAAA", "2001:db8::1")
	case 9:
		return zt.Weighted(zt.A(name, 1+r.IntN(2)), fmt.Sprint(r.IntN(2)), 1)
	}
	return zt.A(name, 1+r.IntN(2))
}

// A patchCase is a zone, and a patch of it.
type patchCase struct {
	zone     changeset.Zone
	current  []zt.Set
	changes  []types.Change
	options  []changeset.Option
	denied   map[string]bool
	pageSize int
}

func randomPatchCase(t *testing.T, r *rand.Rand) patchCase {
	c := patchCase{zone: changeset.Zone{Name: zt.Name, ID: zt.ID}, denied: map[string]bool{}, pageSize: 2 + r.IntN(5)}
	judge := newMemoryClient(t).zone
	for range 5 + r.IntN(25) {
		_ = judge.Apply(batchOf(zt.Creates(randomSet(r)))) // Those that conflict are left out.
	}
	c.current = judge.Sets()
	if r.IntN(25) == 0 { // Real pages, and a handle that has to find out the zone's size.
		c.current = slices.Concat(c.current, zt.Hosts("a%03d", 300, 1), zt.Hosts("a%03d.b", 300, 1))
		c.pageSize = 300
	}
	if r.IntN(6) == 0 {
		c.zone.Guardrails = []types.ChangeGuardrailName{types.ChangeGuardrailNameNsOcclusionCheck}
	}

	existing := withoutApex(judge.Sets())
	for range 1 + r.IntN(5) {
		switch n := r.IntN(5); {
		case n < 2 && len(existing) > 0:
			c.changes = append(c.changes, zt.Deletes(existing[r.IntN(len(existing))])...)
		case n == 2:
			c.changes = append(c.changes, zt.Creates(randomSet(r))...)
		default:
			c.changes = append(c.changes, zt.Upserts(randomSet(r))...)
		}
	}
	if r.IntN(3) == 0 {
		c.options = append(c.options, changeset.Limit(changeset.Limits{Elements: 2 + r.IntN(4)}))
	}
	if r.IntN(4) == 0 {
		c.options = append(c.options, changeset.Allow(changeset.DanglingAlias|changeset.WildcardGap))
	}
	if mode := r.IntN(3); mode > 0 {
		c.options = append(c.options, skip)
		for range 2 * (mode - 1) {
			c.denied[zt.Key(*c.changes[r.IntN(len(c.changes))].ResourceRecordSet).Name.String()] = true
		}
	}
	return c
}

// open returns a handle that takes the zone to be large, and so reads as little as it can.
func (c patchCase) open(t *testing.T) (*live.Zone, *memoryClient) {
	client := newMemoryClient(t, withoutApex(slices.Clone(c.current))...)
	client.pageSize, client.denied, client.zone.Guardrails = c.pageSize, c.denied, c.zone.Guardrails
	told := c.zone
	if c.pageSize < 300 {
		told.SetCount, client.size = 100_000, 100_000
	}
	return live.OpenZone(client, told, live.Pace(live.Unlimited())), client
}

// planWithout plans on the whole zone, as if the names that a result rejects had problems.
func (c patchCase) planWithout(res *live.Result) *changeset.Plan {
	var sending pipeline.Sending
	for _, p := range res.Plan.Skipped() {
		if p.Rule == rule.ServiceRefused || c.denied[p.Key.Name.String()] {
			sending.Rejected = append(sending.Rejected, problem.Reject(rule.ServiceRefused, p.Key, problem.NoIndex, "rejected"))
		}
	}
	p, _ := pipeline.Patch(c.listing(), c.changes, option.Collect(c.options), sending)
	return (*changeset.Plan)(p)
}

// after returns the case with a plan applied to its zone.
func (c patchCase) after(t *testing.T, p *changeset.Plan) patchCase {
	judge := newMemoryClient(t, withoutApex(slices.Clone(c.current))...).zone
	for _, batch := range p.Batches() {
		if err := judge.Apply(batch); err != nil {
			t.Fatal(err)
		}
	}
	c.current = judge.Sets()
	return c
}

func (c patchCase) listing() *zone.Listing {
	apex, _ := normalize.ParseName(zt.Name)
	return zone.NewListing(zone.Details{Apex: apex, ID: zt.ID, Guardrails: c.zone.Guardrails}, c.current)
}

// mustSplitAUnit reports whether names that would be skipped together exceed the limit of a
// batch. Some are then sent before Route 53 can reject the others.
func (c patchCase) mustSplitAUnit() bool {
	cfg := option.Collect(c.options).Clone()
	limit := cfg.Limits.Elements
	cfg.Limits.Elements = option.MaxElements
	p, _ := pipeline.Patch(c.listing(), c.changes, &cfg, pipeline.Sending{KeepUnits: true})
	return slices.ContainsFunc(p.Units(), func(unit plan.Unit) bool {
		elements := 0
		for _, change := range p.OfUnits([]plan.Unit{unit}).Batches()[0].Changes {
			size := max(len(change.ResourceRecordSet.ResourceRecords), 1)
			if change.Action == types.ChangeActionUpsert {
				size *= 2
			}
			elements += size
		}
		return elements > limit
	})
}

func (c patchCase) showChanges() string {
	var lines []string
	for _, change := range c.changes {
		lines = append(lines, fmt.Sprint(change.Action, " ", zt.Show(*change.ResourceRecordSet)))
	}
	return strings.Join(lines, "\n")
}

func verdictOf(p *changeset.Plan, err error) string {
	batches, _ := p.BatchesJSON()
	return fmt.Sprintf("error: %v\nbatches: %s\nwarnings: %v\nskipped: %v", err, batches, p.Warnings(), p.Skipped())
}

func skippedNames(p *changeset.Plan) string {
	names := map[string]bool{}
	for _, skipped := range p.Skipped() {
		names[skipped.Key.Name.String()] = true
	}
	return fmt.Sprint("skips ", slices.Sorted(maps.Keys(names)))
}

// effectOf describes a plan apart from its batches, which a search for rejected names changes.
func effectOf(p *changeset.Plan) string {
	lines := map[string]bool{skippedNames(p): true}
	for _, step := range p.Steps() {
		lines["changes "+step.Key.String()] = true
	}
	for _, w := range p.Warnings() {
		lines[fmt.Sprint("warns of ", w.Rule, " at ", w.Key)] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(lines)), "\n")
}

func TestVerdictIsThatOfTheWholeZone(t *testing.T) {
	seen := map[string]int{}
	failures, notCompared := 0, 0
	for seed := range uint64(*patches) {
		c := randomPatchCase(t, rand.New(rand.NewPCG(seed, 18)))
		handle, client := c.open(t)
		res, err := handle.Patch(t.Context(), c.changes, c.options...)

		whole, wholeErr := changeset.Patch(c.zone, c.current, c.changes, c.options...)
		got, want := verdictOf(res.Plan, err), verdictOf(whole, wholeErr)
		rejects := slices.ContainsFunc(whole.Steps(), func(s changeset.Step) bool { return c.denied[s.Key.Name.String()] })
		if rejects && c.mustSplitAUnit() {
			notCompared++
			continue
		}
		if rejects && err == nil {
			whole = c.planWithout(res)
			got, want = effectOf(res.Plan), effectOf(whole)
		}
		expected := c.after(t, whole)
		// Applying the rest can free a name that the first plan skips, and live plans again.
		if rejects && got != want {
			if second := expected.planWithout(res); second.Len() > 0 {
				expected = expected.after(t, second)
				got, want = skippedNames(res.Plan), skippedNames(second)
			}
		}
		if differences := zt.Differences(client.zone.Sets(), expected.current); got != want || len(differences) > 0 {
			t.Errorf("seed %d: live gives\n%s\nthe whole zone gives\n%s\nthe zones differ at %v", seed, got, want, differences)
			t.Logf("the zone:\n%s\nthe changes:\n%s\ndenied: %v", zt.Show(c.current[:min(len(c.current), 32)]...), c.showChanges(), c.denied)
			failures++
		}
		if failures == 5 {
			t.FailNow()
		}

		for kind, is := range map[string]bool{
			"problems": err != nil, "warnings": len(whole.Warnings()) > 0, "skipped names": len(whole.Skipped()) > 0,
			"rejected names": rejects, "several batches": whole.Len() > 1,
		} {
			if is {
				seen[kind]++
			}
		}
	}
	t.Logf("of %d patches, %d were not compared, and so many had: %v", *patches, notCompared, seen)
	if notCompared > *patches/20 || len(seen) < 5 || slices.Min(slices.Collect(maps.Values(seen))) < *patches/50 {
		t.Errorf("the cases are one-sided: %v", seen)
	}
}

func TestBlockedEditHasTheSameProblemsInAnyZone(t *testing.T) {
	start := listOf(zt.A("mine", 1), zt.Alias("a", "A", "mine"), zt.A("theirs", 2))
	for _, sets := range [][]zt.Set{start, padded(start...)} {
		c := serve(t, sets...).coordinate(live.Patience(0))
		err := <-c.submit(t.Context(), updates(zt.A("mine", 1), zt.A("theirs", 1)))
		c.mentions(err, string(rule.NotOwned), string(rule.DanglingAlias))
	}
}

func TestUnknownNameHasTheSameOutcomeInAnyZone(t *testing.T) {
	drafts := []changeset.Draft{{Set: zt.A("x", 1), Unknown: changeset.FieldName}}
	theirs := zt.A("theirs", 1)
	for allowed, want := range map[changeset.Allowance]changeset.Effect{0: changeset.Create, changeset.Adoption: changeset.Keep | changeset.Create | changeset.Update} {
		for _, sets := range [][]zt.Set{{theirs}, padded(theirs)} {
			f := serve(t, sets...)
			preview, err := f.open().Preview(t.Context(), live.Owned(), append(drafts, changeset.Draft{Set: zt.Plain("theirs", "TXT", `"x"`)}), changeset.Allow(allowed))
			f.ok(err)
			outcomes := preview.Outcomes()
			if got := outcomes[slices.IndexFunc(outcomes, func(o changeset.Outcome) bool { return o.Index == 0 })].Effect; got != want {
				t.Errorf("among %d record sets, with %q allowed: %s, want %s", len(sets), allowed, got, want)
			}
		}
	}
}
