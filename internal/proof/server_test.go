package proof

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"pgregory.net/rapid"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/dnstest"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

var serverPlans = flag.Int("server.plans", 200, "how many random plans to compare with a real DNS server")

// servedTypes are the types of query that are put to the server.
var servedTypes = []types.RRType{"A", "AAAA", "MX", "SRV", "TXT", "NS"}

// withoutExtensions keeps what any name server can serve: no aliases and no routing policies.
func withoutExtensions(sets []zt.Set) (simple []zt.Set) {
	for _, s := range sets {
		isRepeat := slices.ContainsFunc(simple, func(kept zt.Set) bool { return *kept.Name == *s.Name && kept.Type == s.Type })
		isServed := slices.Contains(servedTypes, s.Type) || s.Type == "CNAME" || s.Type == "SOA"
		if s.AliasTarget != nil || isRepeat || !isServed {
			continue
		}
		if s.Type == "TXT" { // Zone files write escapes in another way.
			s.ResourceRecords = zt.Records(fmt.Sprintf(`"text %d"`, len(*s.ResourceRecords[0].Value)))
		}
		simple = append(simple, zt.Set{Name: s.Name, Type: s.Type, TTL: s.TTL, ResourceRecords: s.ResourceRecords})
	}
	return simple
}

// A servedPlan is a plan with the zone before it and after each of its batches.
type servedPlan struct {
	plan   *changeset.Plan
	states [][]zt.Set
	first  int // the server's version of the first state
}

var servedPlans = rapid.Custom(func(t *rapid.T) servedPlan {
	tr := newTrial(dice{t, map[string]bool{}}, byDiff)
	tr.current, tr.target = withoutExtensions(tr.current), withoutExtensions(tr.target)
	plan := tr.plan(request{desired: tr.target}, changeset.Limit(changeset.Limits{Elements: pick(tr.dice, 4, 6, 10)}))
	if plan.Len() == 0 {
		t.Skip("no plan")
	}
	return servedPlan{plan: plan, states: tr.states(tr.current, plan)}
})

// The other properties judge the planner by the tests' own resolver. This one judges that
// resolver, the promise of no gap, and the warnings by what NSD answers.
func TestRealServerAgrees(t *testing.T) {
	findNSD(t)
	const plansPerServer = 250
	counts := map[string]int{}
	for from := 0; from < *serverPlans; from += plansPerServer {
		t.Run(fmt.Sprint("from ", from), func(t *testing.T) {
			var plans []servedPlan
			var versions [][]zt.Set
			for seed := from; seed < min(from+plansPerServer, *serverPlans); seed++ {
				p := servedPlans.Example(seed)
				p.first = len(versions)
				plans, versions = append(plans, p), append(versions, p.states...)
			}
			server := startNSD(t, versions)
			for _, p := range plans {
				p.compareAnswers(server, counts)
				p.compareWarnings(server, counts)
			}
		})
	}
	t.Logf("%d plans: %v", *serverPlans, counts)
	for _, kind := range []string{
		"states between batches", "lasting answers",
		string(rule.AnswerNoHost), string(rule.AnswerHidden), string(rule.AnswerHostCNAME), string(rule.AnswerWildcardEnded),
	} {
		if counts[kind] == 0 {
			t.Errorf("the plans have no %s", kind)
		}
	}
}

// names returns each name that exists before or after the plan, and one beneath it.
func (p servedPlan) names() (names []string) {
	for _, name := range dnstest.NewZone(zt.Name, slices.Concat(p.states...)).Names() {
		names = append(names, name, "zz."+name)
	}
	return names
}

func (p servedPlan) compareAnswers(server nsd, counts map[string]int) {
	counts["states between batches"] += len(p.states) - 2
	var resolvers []dnstest.Resolver
	for _, state := range p.states {
		resolvers = append(resolvers, newResolver(state))
	}
	for _, name := range p.names() {
		for _, t := range servedTypes {
			var resolves []bool
			for i, r := range resolvers {
				got, want := server.lookUp(p.first+i, name, t), expected(r, p.first+i, name, t)
				if !reflect.DeepEqual(got, want) {
					server.t.Fatalf("%s %s: the server gives %+v and the resolver %+v in\n%s", name, t, got, want, zt.Show(p.states[i]...))
				}
				resolves = append(resolves, got.Resolves)
				counts["queries"]++
			}
			if !resolves[0] || !resolves[len(resolves)-1] {
				continue
			}
			counts["lasting answers"]++
			if sent := slices.Index(resolves, false); sent >= 0 {
				server.t.Fatalf("the server has no %s for %s after %d batches of\n%v", t, name, sent, p.plan)
			}
		}
	}
}

func (p servedPlan) compareWarnings(server nsd, counts map[string]int) {
	for _, w := range p.plan.Warnings() {
		holds, isAboutAnswers := p.holds(server, w)
		if !isAboutAnswers {
			continue
		}
		counts[string(w.Rule)]++
		if !holds {
			server.t.Fatalf("the server contradicts the warning %v of\n%v", w, p.plan)
		}
	}
}

// holds reports whether the server's answers bear a warning out, if answers can.
func (p servedPlan) holds(server nsd, w *changeset.Problem) (holds, isAboutAnswers bool) {
	after := p.first + len(p.states) - 1
	resolvesAny := func(version int, name string, ts ...types.RRType) bool {
		return slices.ContainsFunc(ts, func(t types.RRType) bool { return server.lookUp(version, name, t).Resolves })
	}
	switch w.Rule {
	case rule.AnswerHidden:
		reply := server.ask(onServer(after, w.Key.Name.String()), w.Key.Type)
		return !reply.Authoritative && len(reply.Answer) == 0, true
	case rule.AnswerWildcardEnded:
		name := w.Related[0].Name.String()
		return resolvesAny(p.first, name, "A", "AAAA") && !resolvesAny(after, name, "A", "AAAA"), true
	case rule.AnswerHostCNAME:
		reply := server.ask(onServer(after, w.Related[0].Name.String()), types.RRTypeCname)
		return len(reply.Answer) > 0, true
	case rule.AnswerNoHost:
		host := w.Related[0].Name
		switch {
		case w.Key.Type == "CNAME":
			return !resolvesAny(after, host.String(), servedTypes...), true
		case w.Key.Type == "NS" && w.Key.Name.String() != zt.Name && host.In(w.Key.Name):
			return !server.hasGlue(after, w.Key.Name.String(), host.String()), true
		}
		return !resolvesAny(after, host.String(), "A", "AAAA"), true
	}
	return false, false
}
