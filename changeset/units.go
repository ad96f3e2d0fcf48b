package changeset

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/normalize"
)

// A size is what changes count against the limits of a batch.
type size struct{ elements, chars int }

func (a size) plus(b size) size { return size{a.elements + b.elements, a.chars + b.chars} }

func (a size) fits(l Limits) bool { return a.elements <= l.Elements && a.chars <= l.Chars }

func sizeOf(s *types.ResourceRecordSet) (n size) {
	switch {
	case s == nil:
	case s.AliasTarget != nil:
		n = size{1, len(rrset.Get(s.AliasTarget.DNSName))}
	default:
		n.elements = len(s.ResourceRecords)
		for _, r := range s.ResourceRecords {
			n.chars += len(rrset.Get(r.Value))
		}
	}
	return n
}

// cost takes the dearest reading of how the service counts an UPSERT.
func cost(old, next size, upsert bool) size {
	if upsert {
		old = size{max(old.elements, next.elements), max(old.chars, next.chars)}
	}
	return old.plus(next)
}

// cost returns what it takes to reach one side from the other.
func (c *change) cost(to side) size {
	if c.invalid && c.set[before] == c.set[after] {
		return size{} // it is here only for its problem
	}
	return cost(c.size[to.other()], c.size[to], c.upsert)
}

// A unit is a component of the order: sites that must share a batch.
type unit struct {
	size
	growth  int32 // how many sets the zone gains
	sites   int32
	writes  bool // it has a write, or one has to wait for it
	waiting int32
}

// split assigns each site to a batch, or reports what cannot fit in one.
func (p *planner) split() {
	var total, undo size
	for _, c := range p.changes {
		total, undo = total.plus(c.cost(after)), undo.plus(c.cost(before))
	}
	if total.fits(p.limits) && undo.fits(p.limits) {
		return
	}
	o := p.newOrder()
	g, of, units := o.fittingUnits()
	if len(p.problems) > 0 {
		return
	}
	p.pack(g, of, units)
	if total.fits(p.limits) { // only the inverse needs the units
		for i := range p.sites {
			p.sites[i].batch = 0
		}
	}
}

func (o *order) graph() graph.Graph {
	lists := [][]graph.Edge{o.edges}
	for _, b := range o.branches {
		lists = append(lists, b.edges)
	}
	for _, t := range o.together {
		lists = append(lists, t.edges)
	}
	return graph.New(int(o.nodes), lists...)
}

// fittingUnits gives up the ties that it may until every unit fits a batch, and
// reports the units that still do not.
func (o *order) fittingUnits() (graph.Graph, []int32, []unit) {
	for {
		g := o.graph()
		of, count := g.Components()
		units := o.measure(of, count)
		tooBig := func(t tie) bool { return !units[of[t.site]].fits(o.limits) }
		if n := len(o.together); n > 0 {
			if o.together = slices.DeleteFunc(o.together, tooBig); len(o.together) < n {
				continue
			}
		}
		n := len(o.branches)
		o.branches = slices.DeleteFunc(o.branches, func(b branch) bool {
			if tooBig(b.tie) {
				o.tooWide = append(o.tooWide, wideBranch{b, units[of[b.site]].size})
			}
			return tooBig(b.tie)
		})
		if len(o.branches) == n {
			o.reportSizes(of, units)
			return g, of, units
		}
	}
}

func (o *order) measure(of []int32, count int) []unit {
	units := make([]unit, count)
	for i := range o.sites {
		u := &units[of[i]]
		u.sites++
		for _, c := range o.sites[i].changes {
			u.size = u.plus(c.cost(after))
			u.writes = u.writes || c.set[after] != nil
			if c.set[before] == nil {
				u.growth++
			} else if c.set[after] == nil {
				u.growth--
			}
		}
	}
	return units
}

// A wideBranch is one whose names cannot be kept together.
type wideBranch struct {
	branch
	size
}

func (o *order) reportSizes(of []int32, units []unit) {
	for _, b := range o.tooWide {
		key := normalize.Key{Name: o.sites[b.site].name}
		_, need := o.excess(b.size)
		cause := fmt.Sprintf("%s stops answering for all of %s while any name exists there, so its names should change in one batch, but they need %s",
			display(b.wildcard), display(b.top), need)
		if o.allows(WildcardGap) {
			o.warn(key, rule.WildcardGap, "%s", cause)
			continue
		}
		problem := o.problems.add(rule.WildcardGap, key, o.sites[b.site].changes[0].index, "%s", cause)
		problem.Fix, problem.Allowance = "give the branch a wildcard of its own, *."+display(b.top)+", with the same types", WildcardGap
	}
	members := map[int32][]*site{}
	for i := range o.sites {
		if !units[of[i]].fits(o.limits) {
			members[of[i]] = append(members[of[i]], &o.sites[i])
		}
	}
	for u, sites := range members {
		r, need := o.excess(units[u].size)
		subject, fix := "the changes at this name", "make the change in smaller steps, or use fewer or shorter values"
		if len(sites) > 1 {
			subject = fmt.Sprintf("the changes at this name and %d more that it is tied to, such as %s,", len(sites)-1, display(sites[1].name))
			fix = "add the new targets in one plan, move what points at them in a second, and remove the old ones in a third; or tie fewer names"
		}
		o.refuse(sites[0].changes[0], r, "%s must share a batch, but need %s", subject, need).Fix = fix
	}
}

func (o *order) excess(s size) (normalize.Rule, string) {
	if s.elements > o.limits.Elements {
		return rule.LimitElements, fmt.Sprintf("%d values where the limit is %d", s.elements, o.limits.Elements)
	}
	return rule.LimitChars, fmt.Sprintf("%d characters where the limit is %d", s.chars, o.limits.Chars)
}
