package tfplan_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"pgregory.net/rapid"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan"
	"github.com/r53plan/r53plan/internal/dnstest"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run() // which parses the command line over those
}

// The tests in this file play the provider against the strict zone, in every order that
// Terraform allows, and compare what happens with the verdict.

var someNames = []string{"a", "b", "c", "x.c", "y.c", `\052`, `\052.c`}

func drawSet(t *rapid.T, names []string) zt.Set {
	name, target := rapid.SampledFrom(names).Draw(t, "name"), rapid.SampledFrom(names).Draw(t, "target")
	host := rapid.IntRange(1, 2).Draw(t, "host")
	return rapid.SampledFrom([]zt.Set{
		zt.A(name, host), zt.Alias(name, "A", target), zt.CNAME(name, target), zt.CNAME(name, "example.net."),
		zt.Plain(name, "TXT", `"text"`), zt.Plain(name, "NS", "ns.example.net."),
		zt.Weighted(zt.A(name, host), "one", 1), zt.Weighted(zt.TTL(zt.A(name, 1), int64(60*host)), "two", 1),
		zt.Weighted(zt.Alias(name, "A", target), "three", 1), zt.Latency(zt.A(name, 1), fmt.Sprint(host), "us-east-1"),
	}).Draw(t, "set")
}

// drawResources returns resources whose sets are a valid zone before, and after.
func drawResources(t *rapid.T) []resource {
	names := rapid.SliceOfNDistinct(rapid.SampledFrom(someNames), 1, 5, rapid.ID).Draw(t, "names")
	var sides [2][7]*zt.Set
	for side := range sides {
		z := strictWith(t, testZone, zt.Apex())
		for _, i := range rapid.Permutation([]int{0, 1, 2, 3, 4, 5, 6}).Draw(t, "order") {
			s := drawSet(t, names)
			switch how := rapid.IntRange(0, 5).Draw(t, "how"); {
			case how == 0:
				continue
			case how <= 2 && sides[0][i] != nil:
				s = *sides[0][i]
			case how == 3 && sides[0][i] != nil:
				s.Name = sides[0][i].Name
			}
			if z.Apply(types.ChangeBatch{Changes: zt.Creates(s)}) == nil {
				sides[side][i] = &s
			}
		}
	}
	createFirst := rapid.Bool().Draw(t, "createFirst")
	var resources []resource
	for i := range sides[0] {
		r := resource{name: fmt.Sprint("r", i), before: sides[0][i], after: sides[1][i], createFirst: createFirst, overwrite: rapid.Bool().Draw(t, "overwrite")}
		if r.before != nil || r.after != nil {
			resources = append(resources, r)
		}
	}
	return resources
}

// addDependencies has resources depend on earlier ones, before and after alike.
func addDependencies(t *rapid.T, resources []resource) {
	for i := range resources {
		r := &resources[i]
		for _, other := range resources[:i] {
			if rapid.IntRange(0, 2).Draw(t, "depends") > 0 {
				continue
			}
			if r.after != nil && other.after != nil {
				r.refers = slices.Concat(r.refers, other.refers, []string{other.name})
			}
			if r.before != nil && other.before != nil {
				r.dependedOn = slices.Concat(r.dependedOn, other.dependedOn, []string{other.name})
			}
		}
		if r.before != nil {
			r.dependedOn = slices.Concat(r.dependedOn, r.refers)
		}
	}
}

type step struct {
	*resource
	destroy bool
}

func stepsOf(resources []resource) (steps []step) {
	for i := range resources {
		for _, action := range resources[i].actions() {
			if action != "no-op" {
				steps = append(steps, step{&resources[i], action == "delete"})
			}
		}
	}
	return steps
}

// waitsFor is an edge of Terraform's graph.
func (s step) waitsFor(other step) bool {
	switch {
	case s.destroy && other.destroy:
		return slices.Contains(other.dependedOn, s.name)
	case !s.destroy && !other.destroy:
		return slices.Contains(s.refers, other.name)
	}
	linked := s.name == other.name || slices.Contains(s.dependedOn, other.name) || slices.Contains(other.dependedOn, s.name)
	return linked && s.destroy == s.createFirst
}

// changes is what the provider sends.
func (s step) changes(zone []zt.Set) []types.Change {
	if s.destroy {
		return zt.Deletes(slices.DeleteFunc(slices.Clone(zone), func(set zt.Set) bool { return zt.Key(set) != zt.Key(*s.before) })...)
	}
	write := zt.Creates(*s.after)
	if s.overwrite {
		write = zt.Upserts(*s.after)
	}
	switch {
	case s.actions()[0] != "update":
		return write
	case zt.Key(*s.before) == zt.Key(*s.after):
		return zt.Upserts(*s.after)
	}
	return append(zt.Deletes(*s.before), write...)
}

func resolves(zone []zt.Set, name string, t types.RRType) bool {
	return dnstest.New(zt.Name, zone).Resolves(dnstest.Listed(name), t)
}

// A standard is the zones that a plan starts from and should end at.
type standard struct{ first, last []zt.Set }

func standardOf(resources []resource) standard {
	s := standard{setsBefore(resources), zt.Apex()}
	for _, r := range resources {
		if r.after != nil {
			s.last = append(s.last, *r.after)
		}
	}
	return s
}

// gapIn returns an answer that the first and the last zone give and this one does not, or "".
func (s standard) gapIn(zone []zt.Set) string {
	now, first, last := dnstest.New(zt.Name, zone), dnstest.New(zt.Name, s.first), dnstest.New(zt.Name, s.last)
	for _, name := range slices.Concat(someNames, []string{"z", "z.a", "z.b", "z.c", "z.x.c", "z.y.c"}) {
		for _, anyOf := range [][]types.RRType{{"A"}, {"TXT"}, {"MX"}, {"A", "TXT"}} {
			answers := func(r dnstest.Resolver) bool {
				return slices.ContainsFunc(anyOf, func(t types.RRType) bool { return r.Resolves(zt.Full(name), t) })
			}
			if !answers(now) && answers(first) && answers(last) {
				return fmt.Sprint("a gap at ", name, " ", anyOf)
			}
		}
	}
	return ""
}

// play tries every order of the steps from a zone. It returns the first harm, or "".
func (s standard) play(t tb, zone []zt.Set, steps []step, seen map[string]bool) string {
	id := fmt.Sprint(steps, zt.Show(zone...))
	if seen[id] {
		return ""
	}
	seen[id] = true
	if gap := s.gapIn(zone); gap != "" {
		return gap
	}
	if len(steps) == 0 {
		return strings.Join(zt.Differences(zone, s.last), "; ")
	}
	for i, next := range steps {
		rest := slices.Delete(slices.Clone(steps), i, i+1)
		if slices.ContainsFunc(rest, next.waitsFor) {
			continue
		}
		z := strictWith(t, testZone, zone)
		err := z.Apply(types.ChangeBatch{Changes: next.changes(zone)})
		if err != nil {
			return next.name + " fails: " + err.Error()
		}
		if harm := s.play(t, z.Sets(), rest, seen); harm != "" {
			return fmt.Sprintf("%s (destroy: %t), then %s", next.name, next.destroy, harm)
		}
	}
	return ""
}

// afterScript returns the resources as Terraform plans them once a script has run.
func afterScript(resources []resource, script string) (rest []resource) {
	_, removals, _ := strings.Cut(script, "tf state rm ")
	for _, r := range resources {
		if strings.Contains(removals, "'"+addressOf(r.name)+"'") {
			r.before, r.dependedOn = nil, nil
		}
		if strings.Contains(script, "to = "+addressOf(r.name)+"'") {
			r.before, r.dependedOn = r.after, r.refers
		}
		if r.before != nil || r.after != nil {
			rest = append(rest, r)
		}
	}
	return rest
}

func describe(resources []resource, report *tfplan.Report) string {
	var b strings.Builder
	for _, r := range resources {
		fmt.Fprintln(&b, r.name, r.actions(), "overwrite", r.overwrite, "createFirst", r.createFirst, "refers", r.refers, "depended on", r.dependedOn)
		for i, s := range []*zt.Set{r.before, r.after} {
			if s != nil {
				fmt.Fprintln(&b, []string{"  -", "  +"}[i], zt.Key(*s), rrset.Describe(s))
			}
		}
	}
	return b.String() + report.String() + fmt.Sprint(report.Patches)
}

func TestNoOrderDoesHarmOnceThePatchesAreSent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		resources := drawResources(t)
		addDependencies(t, resources)
		want := standardOf(resources)
		report := check(t, resources, want.first)
		t.Log(describe(resources, report))
		if report.Verdict() == tfplan.Refused || report.Left() {
			_, err := changeset.Diff(testZone, want.first, want.last, changeset.Allow(changeset.MassRemoval|changeset.EmptyDesired))
			if err == nil {
				t.Fatal("a change that the planner accepts is rejected, or left")
			}
			return
		}
		zone := want.first
		for _, patch := range report.Patches {
			zone = apply(t, patch, zone)
		}
		if harm := want.play(t, zone, stepsOf(afterScript(resources, report.Script)), map[string]bool{}); harm != "" {
			t.Fatal(harm)
		}
	})
}

func isWildcard(s zt.Set) bool { return zt.Key(s).Name.IsWildcard() }

// dropsSet reports whether a set can be removed before what takes its place is there. That
// is a risk even if a wildcard or a sibling would answer meanwhile.
func dropsSet(resources []resource) bool {
	steps := stepsOf(resources)
	return slices.ContainsFunc(steps, func(a step) bool {
		removes := a.destroy || a.actions()[0] == "update" && zt.Key(*a.before) != zt.Key(*a.after)
		return removes && slices.ContainsFunc(steps, func(b step) bool {
			return a != b && !b.destroy && (*b.after.Name == *a.before.Name || b.after.Type == "NS" || isWildcard(*b.after) || isWildcard(*a.before))
		})
	})
}

// hasDeadEnd reports whether an alias or a CNAME leads nowhere. It counts as an answer all the same.
func hasDeadEnd(zone []zt.Set) bool {
	return slices.ContainsFunc(zone, func(s zt.Set) bool {
		return (s.AliasTarget != nil || s.Type == "CNAME") && !resolves(zone, *s.Name, "A")
	})
}

func TestEachAlarmHasAnOrderThatDoesHarm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		resources := drawResources(t)
		want := standardOf(resources)
		report := check(t, resources, want.first)
		if report.Verdict() != tfplan.AtRisk || dropsSet(resources) || hasDeadEnd(want.first) || hasDeadEnd(want.last) {
			return
		}
		// The strict zone lets any wildcard above an alias's target stand in for it.
		lacksTarget := func(f tfplan.Finding) bool { return f.Rule == rule.AliasTargetExists || f.Rule == rule.DanglingAlias }
		if slices.ContainsFunc(report.Findings, lacksTarget) && slices.ContainsFunc(want.first, isWildcard) {
			return
		}
		if want.play(t, want.first, stepsOf(resources), map[string]bool{}) == "" {
			t.Fatal(describe(resources, report))
		}
	})
}
