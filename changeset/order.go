package changeset

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
)

// An order is the graph of what must be sent no later than what. Its first nodes
// are the planner's sites; the others are moments, such as "this name has all its
// new answers". Nodes on a cycle share a batch.
//
// Each rule is written for the side after, as "ready first". Its mirror image on
// the side before, with the edges reversed, is "gone last".
type order struct {
	*planner
	nodes    int32
	edges    []graph.Edge // always needed
	branches []branch
	together []tie // wanted if they fit
	tooWide  []wideBranch
	settled  map[question]int32
	gone     map[sideName]int32 // by branch: when it has wholly vanished
	answered map[sideName]typeSet
}

// A question is about the answers of some types at a name, on one side.
type question struct {
	sideName
	types typeSet
}

// A tie puts sites in one batch.
type tie struct {
	site  int32 // any one of them
	edges []graph.Edge
}

func (p *planner) newOrder() *order {
	o := &order{planner: p, nodes: int32(len(p.sites)), settled: map[question]int32{}, gone: map[sideName]int32{}, answered: map[sideName]typeSet{}}
	for i := range p.sites {
		o.addPointers(int32(i))
	}
	o.addWildcards()
	o.addDelegations()
	o.addTies()
	return o
}

func (o *order) moment() int32 {
	o.nodes++
	return o.nodes - 1
}

// momentFor returns the node that m holds for key, and whether it is new.
func momentFor[K comparable](o *order, m map[K]int32, key K) (v int32, fresh bool) {
	v, ok := m[key]
	if !ok {
		v = o.moment()
		m[key] = v
	}
	return v, !ok
}

func edge(sd side, first, then int32) graph.Edge {
	if sd == before {
		first, then = then, first
	}
	return graph.Edge{From: first, To: then}
}

func (o *order) link(sd side, first, then int32) { o.edges = append(o.edges, edge(sd, first, then)) }

// tieUp returns the edges that put sites on one cycle.
func tieUp(sites []int32) tie {
	t := tie{site: sites[0]}
	for i, s := range sites {
		t.edges = append(t.edges, graph.Edge{From: s, To: sites[(i+1)%len(sites)]})
	}
	return t
}

// addPointers puts a site after the targets of what it writes, and before the
// removal of the targets that it stops pointing at.
func (o *order) addPointers(v int32) {
	s := &o.sites[v]
	var kept []pointer
	for _, c := range s.changes {
		if ptr, ok := c.pointer(after); ok {
			o.link(after, o.settle(after, ptr.target, allTypes), v)
		}
		if ptr, ok := c.pointer(before); ok {
			if kept == nil {
				kept = o.pointers(after, s.name)
			}
			if s.broken || !slices.Contains(kept, ptr) {
				o.addLeaving(v, ptr)
			}
		}
	}
}

func (o *order) addLeaving(v int32, ptr pointer) {
	need := o.needs(before, v)
	if ptr.alias {
		// An alias needs its very group, however else the name may answer.
		if g, ok := o.reaches(before, ptr); ok && o.hasGroup(before, g) && !o.hasGroup(after, g) {
			o.link(before, o.siteAt(g.name), v)
		}
		if ptr.typ != types.RRTypeCname {
			need = typeBit(ptr.typ)
		}
	}
	o.link(before, o.settle(before, ptr.target, need), v)
}

// needs returns the types for which a site relies on others, on one side. What it is
// about to lose anyway holds up no removal: that would tie it to a target that trades
// one type for another.
func (o *order) needs(sd side, v int32) typeSet {
	if sd == after || o.sites[v].broken {
		return allTypes
	}
	return cmp.Or(o.answers(after, o.sites[v].name, o.answered), allTypes)
}

// settle returns the moment from which name has its answers of the side after, or up
// to which it has those of the side before.
func (o *order) settle(sd side, name normalize.Name, need typeSet) int32 {
	v, fresh := momentFor(o, o.settled, question{sideName{sd, name}, need})
	if !fresh {
		return v
	}
	if s := o.siteAt(name); s >= 0 && o.matters(sd, &o.sites[s], need) {
		o.link(sd, s, v)
	}
	for _, ptr := range o.pointers(sd, name) {
		o.link(sd, o.settle(sd, ptr.target, need), v)
	}
	if cut, ok := o.delegation(sd, name.Parent()); ok {
		o.link(sd, o.settle(sd, cut, need), v)
	}
	if wildcard, branch, ok := o.cover(sd, name); ok {
		gone, _ := momentFor(o, o.gone, sideName{sd, branch})
		o.link(sd, o.settle(sd, wildcard, need), v)
		o.link(sd, gone, v)
	}
	return v
}

// matters reports whether what points at a site must mind when the site changes. A
// change of values alone never matters.
func (o *order) matters(sd side, s *site, need typeSet) bool {
	if sd == before {
		lost := o.answers(before, s.name, o.answered) &^ o.answers(after, s.name, o.answered)
		return lost&need != 0 || !o.hasSets(after, s.name) || o.hasGroup(before, group{s.name, types.RRTypeNs}) && !o.hasGroup(after, group{s.name, types.RRTypeNs})
	}
	// A site that moves its own pointers goes first too, or the two could form a loop.
	return s.emptied || slices.ContainsFunc(s.changes, func(c *change) bool {
		return c.set[before] == nil && !o.hasGroup(before, groupOf(c.key))
	}) || !slices.Equal(o.pointers(before, s.name), o.pointers(after, s.name))
}

// addDelegations removes a delegation no earlier than everything beneath it is
// ready, and writes one no later than anything beneath it changes.
func (o *order) addDelegations() {
	var cuts []sideName // with the side that lacks the delegation
	beneath := map[normalize.Name][]normalize.Name{}
	for _, c := range o.changes {
		for _, sd := range sides {
			if c.key.Type == types.RRTypeNs && c.key.Name != o.apex && c.set[sd] == nil {
				cuts, beneath[c.key.Name] = append(cuts, sideName{sd, c.key.Name}), nil
			}
		}
	}
	if len(cuts) == 0 {
		return
	}
	for name := range o.names {
		for above := range o.upward(name) {
			if list, ok := beneath[above]; ok {
				beneath[above] = append(list, name)
			}
		}
	}
	for _, cut := range cuts {
		v, names := o.siteAt(cut.name), beneath[cut.name]
		slices.SortFunc(names, normalize.Name.Compare)
		var sites []int32
		for _, name := range slices.Compact(names) {
			o.link(cut.side, o.settle(cut.side, name, allTypes), v)
			if s := o.siteAt(name); s >= 0 {
				o.link(cut.side, s, v)
				sites = append(sites, s)
			}
		}
		o.together = append(o.together, tieUp(sites))
	}
}

// addTies adds what the caller and the guardrails ask for.
func (o *order) addTies() {
	unchanged := map[normalize.Name]int32{} // a name with no change still joins two ties
	for _, names := range o.ties {
		var nodes []int32
		for _, s := range names {
			name, err := normalize.Qualify(s, o.apex)
			if err != nil {
				continue // no record can have it; holdForStrays serves SkipInvalid
			}
			v := o.siteAt(name)
			if v < 0 {
				v, _ = momentFor(o, unchanged, name)
			}
			nodes = append(nodes, v)
		}
		if len(nodes) > 1 {
			o.edges = append(o.edges, tieUp(nodes).edges...)
		}
	}
	for _, pair := range o.precede {
		o.link(after, o.siteAt(pair[0]), o.siteAt(pair[1]))
	}
}
