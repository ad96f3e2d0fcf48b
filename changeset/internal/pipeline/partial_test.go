package pipeline_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/field"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/preview"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	st "github.com/r53plan/r53plan/changeset/internal/stagetest"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

var trials = flag.Int("trials", 2000, "how many random plans to compare")

type sets = []zt.Set

// A reader serves needs from a zone as package live does, and reads nothing else.
type reader struct {
	details       zone.Details
	all           sets
	skipAliasScan bool

	coverage zone.Coverage
	whole    bool
	rounds   []string // what each round of reads asked for
}

// listOrder is Route 53's: by the labels in reverse, each with a dot after it.
func listOrder(name normalize.Name) string {
	labels := strings.Split(name.Bare(), ".")
	slices.Reverse(labels)
	return strings.Join(labels, ".") + "."
}

func (r *reader) read(needs zone.Needs) {
	var asked []string
	if needs.Whole {
		r.whole, asked = true, []string{"all"}
	}
	for _, name := range needs.Names {
		var next normalize.Name
		for _, key := range normalize.Keys(r.all) {
			if order := listOrder(key.Name); order > listOrder(name) && (next == normalize.Name{} || order < listOrder(next)) {
				next = key.Name
			}
		}
		r.coverage.AddName(name, next)
		asked = append(asked, st.Short(name))
	}
	for _, name := range needs.Subtrees {
		r.coverage.AddSubtree(name)
		asked = append(asked, "…"+st.Short(name))
	}
	r.rounds = append(r.rounds, strings.Join(asked, " "))
}

// until runs a function until it needs nothing more.
func (r *reader) until(t *testing.T, run func(*zone.Listing)) {
	t.Helper()
	for range 50 {
		listing := zone.NewListing(r.details, r.all)
		if !r.whole {
			read := slices.DeleteFunc(slices.Clone(r.all), func(s zt.Set) bool { return !r.coverage.HasName(zt.Key(s).Name) })
			listing = zone.NewPartialListing(r.details, read, &r.coverage)
		}
		listing.SkipAliasScan = r.skipAliasScan
		run(listing)
		needs := listing.TakeNeeds()
		if needs.IsEmpty() {
			return
		}
		r.read(needs)
	}
	t.Fatalf("the needs do not end: %q", r.rounds)
}

func newReader(all sets) *reader {
	return &reader{details: zone.Details{Apex: st.Name("@"), ID: zt.ID}, all: slices.Concat(zt.Apex(), all)}
}

func txt(name string, values ...string) zt.Set { return zt.Plain(name, "TXT", values...) }

func TestPlansReadOnlyWhatMatters(t *testing.T) {
	wild, token, host := zt.A("*", 1), txt("_acme-challenge", `"t"`), zt.A("host", 1)
	member := func(id string) zt.Set { return zt.Weighted(host, id, 1) }
	for _, c := range []struct {
		why           string
		zone          sets
		changes       []types.Change
		namesFirst    bool // as for an UPSERT, which may be an update
		skipAliasScan bool
		want          string // the rounds of reads
	}{
		{why: "an update", zone: sets{wild, zt.A("a.b.c", 1)}, changes: zt.Upserts(zt.A("a.b.c", 2)), namesFirst: true, want: "a.b.c"},
		{why: "an update of a CNAME that leaves the zone", zone: sets{zt.CNAME("a.b", "x.net.")}, changes: zt.Upserts(zt.CNAME("a.b", "y.net.")), namesFirst: true, want: "a.b"},
		{why: "a create", changes: zt.Creates(zt.A("a.b.c", 1)), want: "*.b.c *.c * a.b.c b.c c"},
		{why: "a create of an alias to a load balancer", changes: zt.Creates(zt.Alias("a", "AAAA", zt.Balancer)), want: "* a"},
		{why: "a create that no wildcard covered", zone: sets{wild, zt.A("x.c", 1)}, changes: zt.Creates(zt.A("b.c", 1)), want: "*.c * b.c c"},
		{why: "a create with a chain of targets", zone: sets{host, zt.CNAME("c", "host")}, changes: zt.Creates(zt.CNAME("www", "c")), want: "* c www | host"},
		{why: "a new delegation", changes: zt.Creates(zt.Plain("sub", "NS", "ns.example.net.")), want: "* …sub"},
		{why: "a CNAME moves to a host", zone: sets{host, zt.CNAME("c", "x.net.")}, changes: zt.Upserts(zt.CNAME("c", "host")), namesFirst: true, want: "c | * host"},
		{why: "a token comes", zone: sets{wild}, changes: zt.Creates(token), want: "* _acme-challenge"},
		{why: "a token goes", zone: sets{wild, token}, changes: zt.Deletes(token), namesFirst: true, want: "_acme-challenge"},
		{why: "one of a group goes", zone: sets{member("x"), member("y")}, changes: zt.Deletes(member("x")), namesFirst: true, want: "host | a-host"},

		{why: "a removal", zone: sets{host, zt.CNAME("c", "host")}, changes: zt.Deletes(zt.CNAME("c", "host")), namesFirst: true, want: "c | all"},
		{why: "a removal without the scan", zone: sets{host}, changes: zt.Deletes(host), namesFirst: true, skipAliasScan: true, want: "host"},
		{why: "a create that hides a wildcard", zone: sets{wild}, changes: zt.Creates(host), want: "* host | all"},
	} {
		for _, keepUnits := range []bool{false, true} {
			r := newReader(c.zone)
			r.skipAliasScan = c.skipAliasScan
			if c.namesFirst {
				r.read(zone.Needs{Names: []normalize.Name{zt.Key(*c.changes[0].ResourceRecordSet).Name}})
			}
			var planned *plan.Plan
			r.until(t, func(l *zone.Listing) {
				planned, _ = pipeline.Patch(l, c.changes, st.Config(nil), pipeline.Sending{KeepUnits: keepUnits})
			})
			if got := strings.Join(r.rounds, " | "); got != c.want || planned == nil {
				t.Errorf("%s: read %q, want %q; planned: %v", c.why, got, c.want, planned != nil)
			}
		}
	}
}

// A generator makes small zones in which names often wildcard, delegate and point at each other.
type generator struct{ *rand.Rand }

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

func (g generator) target() string {
	name := pick(g, "a", "b", "a-a", "c")
	for g.IntN(5) < 2 {
		name = pick(g, "a", "b") + "." + name
	}
	return name
}

func (g generator) owner() string {
	return pick(g, "*", "*."+g.target(), "@", g.target(), g.target(), g.target(), g.target(), g.target(), g.target())
}

func (g generator) set() zt.Set {
	name, host := g.owner(), zt.Full(g.target())
	switch g.IntN(16) {
	case 0, 1:
		return zt.CNAME(name, pick(g, host, host, "x.example.net."))
	case 2, 3:
		alias := zt.Alias(name, pick[types.RRType](g, "A", "A", "TXT", "MX"), host)
		alias.AliasTarget.HostedZoneId = pick(g, new(zt.ID), new(zt.ID), nil)
		return alias
	case 4:
		return zt.Plain(name, "MX", "1 "+host)
	case 5:
		return zt.Plain(g.target(), "NS", pick(g, host, "ns.example.net."))
	case 6:
		return txt(name, pick(g, `"v=spf1 -all"`, `"heritage=external-dns"`), pick(g, `"v=spf1 mx"`, `"t"`))
	case 7:
		return txt(pick(g, "_acme-challenge", "_acme-challenge."+g.target(), "own.a-"+g.target()), pick(g, `"t"`, `"heritage=external-dns"`))
	case 8, 9:
		return zt.Weighted(pick(g, zt.A(name, 1), zt.CNAME(name, host)), pick(g, "x", "y"), 1)
	case 10:
		return pick(g, zt.Plain(name, "SPF", `"v=spf1 -all"`), zt.Plain(name, "HTTPS", "1 "+host), zt.Plain(name, "AAAA", "::1"))
	}
	return zt.A(name, 1+g.IntN(3))
}

// appendSet adds a record set, unless its key is taken or a CNAME would share its name.
func appendSet(zone sets, s zt.Set) sets {
	key := zt.Key(s)
	clashes := slices.ContainsFunc(normalize.Keys(zone), func(k normalize.Key) bool {
		return k == key || k.Name == key.Name && (k.Type == "CNAME") != (key.Type == "CNAME")
	})
	if clashes {
		return zone
	}
	return append(zone, s)
}

// A trial is one random call of the planner.
type trial struct {
	details zone.Details
	current sets
	changes []types.Change
	desired sets // the same changes, for a Diff of their names
	cfg     *option.Config
	sending pipeline.Sending
}

func (g generator) trial() trial {
	tr := trial{details: zone.Details{Apex: st.Name("@"), ID: zt.ID}, current: zt.Apex()}
	for range 3 + g.IntN(14) {
		tr.current = appendSet(tr.current, g.set())
	}
	tr.desired = slices.Clone(tr.current)
	removes := g.IntN(3) == 0
	for range 1 + g.IntN(4) {
		s := g.set()
		if old := pick(g, tr.current...); !tr.details.IsApexSet(zt.Key(old)) && g.IntN(2) == 0 {
			s = pick(g, zt.TTL(old, 5), zt.With(s, func(s *zt.Set) { s.Name = old.Name }))
			if removes {
				tr.changes = append(tr.changes, zt.Deletes(old)...)
				tr.desired = slices.DeleteFunc(tr.desired, func(d zt.Set) bool { return zt.Key(d) == zt.Key(old) })
				continue
			}
		}
		tr.changes = append(tr.changes, zt.Upserts(s)...)
		tr.desired = append(slices.DeleteFunc(tr.desired, func(d zt.Set) bool { return zt.Key(d) == zt.Key(s) }), s)
	}
	if g.IntN(6) == 0 {
		tr.details.Guardrails = types.ChangeGuardrailName("").Values()
	}
	tr.cfg = st.Config(func(cfg *option.Config) {
		cfg.SkipInvalid, cfg.Conditional = g.IntN(2) == 0, g.IntN(2) == 0
		cfg.KeepOtherTools = g.IntN(8) == 0
		if g.IntN(4) == 0 {
			cfg.Ties = [][]string{{*pick(g, tr.changes...).ResourceRecordSet.Name, g.target()}}
		}
		cfg.Allowed = pick(g, 0, 0, problem.DanglingAlias, problem.WildcardGap)
		cfg.Limits.Elements, cfg.Limits.Sets = pick(g, 1000, 1000, 2, 4), pick(g, 10000, len(tr.current))
	})
	tr.sending.KeepUnits = tr.cfg.SkipInvalid
	if g.IntN(4) == 0 {
		rejected := zt.Key(*pick(g, tr.changes...).ResourceRecordSet)
		tr.sending.Rejected = problem.List{problem.Reject(rule.ServiceRefused, rejected, problem.NoIndex, "rejected")}
	}
	return tr
}

func (tr trial) names() map[normalize.Name]bool {
	names := map[normalize.Name]bool{}
	for _, c := range tr.changes {
		names[zt.Key(*c.ResourceRecordSet).Name] = true
	}
	return names
}

// describe returns all that a plan holds, as it is saved, or else the problems.
func describe(p *plan.Plan, problems problem.List) string {
	if p == nil {
		return fmt.Sprintf("%+v", problems)
	}
	saved, err := p.Save()
	return fmt.Sprint(string(saved), err)
}

// describePreview previews record sets of which the first has unknown values.
func describePreview(l *zone.Listing, desired sets, cfg *option.Config) string {
	var drafts []preview.Draft
	for _, s := range desired {
		drafts = append(drafts, preview.Draft{Set: s})
	}
	if len(drafts) > 0 {
		drafts[0].Unknown = field.Values
	}
	p, problems := preview.New(l, preview.ZoneUnknowns{}, drafts, cfg)
	if p == nil {
		return describe(nil, problems)
	}
	return fmt.Sprintf("%+v %+v", p.Outcomes(), p.Warnings())
}

func TestPartialListingGivesTheWholeZonesResult(t *testing.T) {
	compared, stayedPartial := 0, 0
	for seed := range uint64(*trials) {
		tr := generator{rand.New(rand.NewPCG(seed, 0))}.trial()
		scoped := new(tr.cfg.Clone())
		scoped.Within = tr.names()
		desired := slices.DeleteFunc(tr.desired, func(s zt.Set) bool { return !scoped.Within[zt.Key(s).Name] })
		owning := new(tr.cfg.Clone())
		owning.ByKeys, owning.Keys = true, append(normalize.Keys(desired), zt.Key(tr.current[len(tr.current)-1]))
		calls := map[string]func(*zone.Listing) string{
			"Patch":   func(l *zone.Listing) string { return describe(pipeline.Patch(l, tr.changes, tr.cfg, tr.sending)) },
			"Diff":    func(l *zone.Listing) string { return describe(pipeline.Diff(l, desired, scoped, tr.sending)) },
			"Own":     func(l *zone.Listing) string { return describe(pipeline.Diff(l, desired, owning, tr.sending)) },
			"Preview": func(l *zone.Listing) string { return describePreview(l, desired, scoped) },
		}
		// The plan is checked in a zone that has lost a record set since.
		if earlier, _ := pipeline.Patch(zone.NewListing(tr.details, appendSet(slices.Clone(tr.current), zt.A("a", 9))), tr.changes, tr.cfg, pipeline.Sending{}); earlier != nil {
			calls["Check"] = func(l *zone.Listing) string { return fmt.Sprintf("%+v", pipeline.Check(earlier, l, tr.cfg)) }
		}
		for call, run := range calls {
			r := &reader{details: tr.details, all: tr.current}
			var got string
			r.until(t, func(l *zone.Listing) { got = run(l) })
			if want := run(zone.NewListing(tr.details, tr.current)); got != want {
				t.Fatalf("seed %d, %s, after reading %q\ngot  %s\nwant %s\nzone:\n%s", seed, call, r.rounds, got, want, zt.Show(tr.current...))
			}
			compared++
			if !r.whole {
				stayedPartial++
			}
		}
	}
	t.Logf("%d of %d results were reached without the whole zone", stayedPartial, compared)
	if stayedPartial*3 < compared {
		t.Error("too few for the comparison to mean much")
	}
}
