package schedule

import (
	"cmp"
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
)

// A vertex is a changed name, under its own number, or a milestone, such as "this name
// has its new answers".
type vertex = int32

// An order is the graph of what must be sent no later than what. The vertices of a
// cycle share a batch.
//
// Each rule is written for the side after, as "ready first". Its mirror image on the
// side before, with the edges reversed, is "gone last".
type order struct {
	vertices int32
	needed   []graph.Edge
	branches []branch // needed, unless WildcardGap is allowed
	wishes   []bond   // given up if they do not fit
	tied     map[zone.Node]vertex
}

// A bond is edges that are kept or given up together.
type bond struct {
	name  zone.Node // any changed name that they bind
	edges []graph.Edge
}

func (o *order) graph() graph.Graph {
	lists := [][]graph.Edge{o.needed}
	for _, b := range o.branches {
		lists = append(lists, b.edges)
	}
	for _, w := range o.wishes {
		lists = append(lists, w.edges)
	}
	return graph.New(int(o.vertices), lists...)
}

// A purpose is what an order is built for.
type purpose uint8

const (
	// forBatches has each name's changes follow, sooner or later.
	forBatches purpose = iota
	// forSkipping has any name stay as it is, and so need all that it has relied on.
	forSkipping
)

// A builder makes an order.
type builder struct {
	order
	view    *zone.View
	purpose purpose
	ready   map[question]vertex
	gone    map[sidedName]vertex // by branch: when it has wholly vanished
}

// A question is about the answers at a name, on one side: of one type, or of all.
type question struct {
	side  zone.Side
	name  zone.Node
	types zone.Types
}

type sidedName struct {
	side zone.Side
	name normalize.Name
}

func newOrder(v *zone.View, cfg *option.Config, p purpose) *order {
	b := &builder{view: v, purpose: p, ready: map[question]vertex{}, gone: map[sidedName]vertex{}}
	b.vertices = int32(v.Changed())
	if v.Points() {
		for n := range v.Changed() {
			b.addPointers(n)
		}
	}
	b.addWildcards()
	b.addDelegations()
	b.addTies(cfg.Ties)
	return &b.order
}

func (b *builder) milestone() vertex {
	b.vertices++
	return b.vertices - 1
}

// edge puts first no later than then on the side after, and no earlier on the side before.
func edge(side zone.Side, first, then vertex) graph.Edge {
	if side == zone.Before {
		first, then = then, first
	}
	return graph.Edge{From: first, To: then}
}

func (b *builder) need(side zone.Side, first, then vertex) {
	b.needed = append(b.needed, edge(side, first, then))
}

// ring returns the edges that put vertices on one cycle.
func ring[V ~int32](vertices []V) []graph.Edge {
	edges := make([]graph.Edge, len(vertices))
	for i, v := range vertices {
		edges[i] = graph.Edge{From: vertex(v), To: vertex(vertices[(i+1)%len(vertices)])}
	}
	return edges
}

// await appends the edges that have a name wait for a target's answers of some types.
// It asks about each type by itself, so that a chain is walked once for each type and
// not once for each combination of them.
func (b *builder) await(edges []graph.Edge, side zone.Side, waiting vertex, target zone.Node, types zone.Types) []graph.Edge {
	wait := func(types zone.Types) {
		if ready, waits := b.whenReady(question{side, target, types}); waits {
			edges = append(edges, edge(side, ready, waiting))
		}
	}
	if types == zone.AllTypes {
		wait(types)
		return edges
	}
	for t := range types.Each {
		wait(t)
	}
	return edges
}

func (b *builder) mustAwait(side zone.Side, waiting vertex, target zone.Node, types zone.Types) {
	var room [4]graph.Edge
	edges := b.await(room[:0], side, waiting, target, types)
	b.needed = append(b.needed, edges...)
}

// addPointers puts a name after the targets of what it writes, and before the removal
// of the targets that it stops pointing at.
func (b *builder) addPointers(n zone.Node) {
	v := b.view
	for i := range v.ChangesAt(n) {
		for _, p := range v.PointersOf(zone.After, i) {
			switch {
			case p.Kind != zone.Host:
				b.mustAwait(zone.After, vertex(n), p.Target, zone.AllTypes)
			case !v.KeepsPointer(zone.After, i, p):
				b.addHost(zone.After, n, p)
			}
		}
		for _, p := range v.PointersOf(zone.Before, i) {
			switch {
			case p.Kind == zone.Host && !v.KeepsPointer(zone.Before, i, p):
				b.addHost(zone.Before, n, p)
			case p.Kind != zone.Host && (b.purpose == forSkipping || !v.Follows(zone.After, n, p)):
				b.addLeaving(n, p)
			}
		}
	}
}

// addHost orders a set and a host that it points at on one side only. If the name has
// no answer of the set's type on the other side, none is at stake, and the order is only
// a wish. A delegation always has the names beneath it at stake.
func (b *builder) addHost(side zone.Side, n zone.Node, p zone.Pointer) {
	atStake := zone.NSType | b.view.Types(side.Other(), n) | b.view.Answers(side.Other(), n)
	if b.purpose == forSkipping || atStake.Has(zone.TypeOf(p.Type)) {
		b.mustAwait(side, vertex(n), p.Target, askedOf(p))
		return
	}
	edges := b.await(nil, side, vertex(n), p.Target, askedOf(p))
	b.wishes = append(b.wishes, bond{n, edges})
}

// askedOf returns the types that a client asks a host for.
func askedOf(host zone.Pointer) zone.Types {
	if zone.NeedsAddress(host.Type) {
		return zone.AddressTypes
	}
	return zone.AllTypes
}

func (b *builder) addLeaving(n zone.Node, p zone.Pointer) {
	v, types := b.view, b.reliesOn(zone.Before, n)
	if p.Kind == zone.Alias {
		// An alias needs its very group, however else the name may answer.
		source, ok := v.Source(zone.Before, p.Target)
		if ok && v.HasGroup(zone.Before, source, p.Type) && !v.HasGroup(zone.After, source, p.Type) {
			b.need(zone.Before, vertex(source), vertex(n))
		}
		if t := zone.TypeOf(p.Type); t != zone.CNAMEType {
			types = t
		}
	}
	b.mustAwait(zone.Before, vertex(n), p.Target, types)
}

// reliesOn returns the types for which a name relies on others, on one side. What it is
// about to lose anyway holds up no removal: that would tie it to a target that trades
// one type for another.
func (b *builder) reliesOn(side zone.Side, n zone.Node) zone.Types {
	if side == zone.After || b.purpose == forSkipping {
		return zone.AllTypes
	}
	before, after := b.view.Answers(zone.Before, n), b.view.Answers(zone.After, n)
	return cmp.Or(after|zone.Shared(before, after), zone.AllTypes)
}

// whenReady returns the vertex from which a name has its answers of the side after, or
// up to which it has those of the side before. There is none if it has them throughout.
func (b *builder) whenReady(q question) (vertex, bool) {
	if known, ok := b.ready[q]; ok {
		return known, true
	}
	v := b.view
	own := v.IsChanged(q.name) && matters(v, q)
	pointers, hosts := v.Followed(q.side, q.name), v.Hosts(q.side, q.name)
	delegation, delegated := v.DelegationAbove(q.side, q.name)
	cover, covered := v.Cover(q.side, q.name)
	if len(pointers)+len(hosts) == 0 && !delegated && !covered {
		return vertex(q.name), own
	}

	ready := b.milestone()
	b.ready[q] = ready
	follow := func(name zone.Node) { b.mustAwait(q.side, ready, name, q.types) }
	if own {
		b.need(q.side, vertex(q.name), ready)
	}
	for _, p := range pointers {
		follow(p.Target)
	}
	for _, p := range hosts {
		if q.types.Has(zone.TypeOf(p.Type)) {
			b.mustAwait(q.side, ready, p.Target, askedOf(p))
		}
	}
	if delegated {
		follow(delegation)
	}
	if covered {
		gone := b.whenGone(q.side, cover.Branch)
		follow(cover.Wildcard)
		b.need(q.side, gone, ready)
	}
	return ready, true
}

// whenGone returns the milestone from which a branch that a wildcard covers has no sets.
func (b *builder) whenGone(side zone.Side, branch normalize.Name) vertex {
	key := sidedName{side, branch}
	if _, ok := b.gone[key]; !ok {
		b.gone[key] = b.milestone()
	}
	return b.gone[key]
}

// matters reports whether what points at a changed name must mind when it changes. A
// change of values alone never matters.
func matters(v *zone.View, q question) bool {
	if q.types.Has(zone.HostTypes) && q.types.Has(v.DeadEnds(q.side.Other(), q.name)&^v.DeadEnds(q.side, q.name)) {
		return true
	}
	had, has := v.Types(zone.Before, q.name), v.Types(zone.After, q.name)
	if q.side == zone.Before {
		lost := v.Answers(zone.Before, q.name) &^ v.Answers(zone.After, q.name)
		return lost.Has(q.types) || has == 0 || (had &^ has).Has(zone.NSType)
	}
	// A name that moves its own pointers goes first too, or the two could form a loop.
	return has&^had != 0 || !slices.Equal(v.Followed(zone.Before, q.name), v.Followed(zone.After, q.name))
}

// addTies adds what the caller asks for. A name with no change still joins two ties.
func (b *builder) addTies(ties [][]string) {
	b.tied = map[zone.Node]vertex{}
	for _, tie := range ties {
		var vertices []vertex
		for _, s := range tie {
			if name, err := normalize.Qualify(s, b.view.Apex); err == nil { // package match reports the others
				vertices = append(vertices, b.tiedVertex(b.view.Node(name)))
			}
		}
		if len(vertices) > 1 {
			b.needed = append(b.needed, ring(vertices)...)
		}
	}
}

func (b *builder) tiedVertex(n zone.Node) vertex {
	if b.view.IsChanged(n) {
		return vertex(n)
	}
	if _, ok := b.tied[n]; !ok {
		b.tied[n] = b.milestone()
	}
	return b.tied[n]
}
