package account

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/schedule"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
)

// A vertex is a changed name of one zone, or a milestone such as "this name has its new answer".
type vertex = int32

// always stands for no vertex: the answer is there in every stage.
const always vertex = -1

// An order is the graph of what must be sent no later than what, in all the zones. As in
// package schedule, each rule is written for the side after, and reversed for the side before.
type order struct {
	vertices int32
	first    []vertex // by zone, the vertex of its first changed name
	needed   []graph.Edge
	// soft has groups of edges that no lasting answer rests on. A group is dropped if it
	// would leave no order.
	soft [][]graph.Edge
	// blocked has the vertices that rely on a change that is skipped or has no plan.
	blocked []block
}

// A block is a vertex that cannot be sent, with the place that is the cause.
type block struct {
	vertex vertex
	cause  place
}

type orderBuilder struct {
	order
	account *Account
	ready   map[question]vertex
	skipped map[place]bool
	// nearSkipped has a skipped name for each name beneath which that may matter.
	nearSkipped map[place]place
	// incomplete says that some zone has failed or skips a name.
	incomplete bool
	// branches has the changed names that each wildcard's branch has on the other side.
	branches map[sidedPlace][]vertex
}

func (a *Account) order() *order {
	b := &orderBuilder{
		account: a, ready: map[question]vertex{}, branches: map[sidedPlace][]vertex{},
		skipped: map[place]bool{}, nearSkipped: map[place]place{},
	}
	for _, m := range a.zones {
		b.addZone(m)
	}
	queries := a.queries()
	for _, m := range a.zones {
		for _, name := range b.namesAtStake(m) {
			p := place{m, name}
			if !a.leavesZone(p) {
				continue
			}
			for _, q := range queries {
				b.addSwitch(question{zone.Before, p, q})
				b.addSwitch(question{zone.After, p, q})
				b.addBlocked(question{zone.Before, p, q})
			}
			b.addBlockedPointers(p)
		}
		b.addDelegations(m)
	}
	return &b.order
}

// addZone adds the order that a zone has by itself.
func (b *orderBuilder) addZone(m *member) {
	first := b.vertices
	shift := func(edges []graph.Edge) []graph.Edge {
		shifted := make([]graph.Edge, len(edges))
		for i, e := range edges {
			shifted[i] = graph.Edge{From: first + e.From, To: first + e.To}
		}
		return shifted
	}
	vertices, needed, soft := schedule.Order(m.view, m.Config)
	b.first, b.vertices = append(b.first, first), first+vertices
	b.needed = append(b.needed, shift(needed)...)
	for _, edges := range soft {
		b.soft = append(b.soft, shift(edges))
	}
	b.incomplete = b.incomplete || m.Failed || len(m.Plan.Skipped()) > 0
	for _, p := range m.Plan.Skipped() {
		b.addSkipped(place{m, p.Key.Name})
	}
	for n := range m.view.Changed() {
		for _, side := range zone.Sides {
			if cover, covered := m.view.Cover(side, n); covered {
				key := sidedPlace{side, place{m, cover.Branch}}
				b.branches[key] = append(b.branches[key], first+vertex(n))
			}
		}
	}
}

// namesAtStake returns a zone's own names, and those of each child whose delegation changes
// or may have been meant to.
func (b *orderBuilder) namesAtStake(m *member) []normalize.Name {
	names := m.namesAndSkipped()
	for _, child := range b.account.children[m] {
		if b.incomplete || len(b.switches(place{m, child.apex()})) > 0 {
			names = append(names, child.namesAndSkipped()...)
		}
	}
	return names
}

func (m *member) namesAndSkipped() []normalize.Name {
	names := m.names()
	for _, p := range m.Plan.Skipped() {
		if p.Key.Name.In(m.apex()) {
			names = append(names, p.Key.Name)
		}
	}
	return names
}

// changed appends the vertex of a name, if it has changes.
func (o *order) changed(vertices []vertex, m *member, name normalize.Name) []vertex {
	if n, ok := m.view.FindChanged(name); ok {
		return append(vertices, o.first[m.index]+vertex(n))
	}
	return vertices
}

// deciders returns the changed names that a zone's step for a name rests on.
func (b *orderBuilder) deciders(side zone.Side, p place) []vertex {
	s := b.account.step(side, p)
	vertices := b.changed(nil, p.zone, s.source)
	if other := b.account.step(side.Other(), p); other.delegated && !s.delegated {
		vertices = b.changed(vertices, p.zone, other.source)
	}
	return append(vertices, b.branches[sidedPlace{side, place{p.zone, s.branch}}]...)
}

// switches returns the changed names at which a zone's step for a name goes from one side to
// the other. The zone's own order has all else ready by then.
func (b *orderBuilder) switches(p place) []vertex {
	var delegations []vertex
	for _, side := range zone.Sides {
		if s := b.account.step(side, p); s.delegated {
			delegations = b.changed(delegations, p.zone, s.source)
		}
	}
	if len(delegations) > 0 || b.account.step(zone.After, p).delegated {
		return delegations
	}
	if own := b.changed(nil, p.zone, p.name); len(own) > 0 {
		return own
	}
	return append(b.deciders(zone.Before, p), b.deciders(zone.After, p)...)
}

func edge(side zone.Side, first, then vertex) graph.Edge {
	if side == zone.Before {
		first, then = then, first
	}
	return graph.Edge{From: first, To: then}
}

// rerouted reports whether a zone's step for a question differs between the sides.
func (a *Account) rerouted(q question) bool {
	this, thisOK := a.needs(q)
	other, otherOK := a.needs(q.on(q.side.Other()))
	sameChoice := func(x, y choice) bool {
		return slices.EqualFunc(x, y, func(x, y question) bool { return x == y.on(x.side) })
	}
	return thisOK != otherOK || !slices.EqualFunc(this, other, sameChoice)
}

// addSwitch has a name wait for all that it leads to on one side. If the question is not
// served on the other side, no lasting answer is at stake and the edges are soft.
func (b *orderBuilder) addSwitch(q question) {
	a := b.account
	if !a.serves(q) || !a.rerouted(q) {
		return
	}
	var edges []graph.Edge
	for _, ready := range b.whenNeedsReady(q) {
		for _, v := range b.switches(q.place) {
			edges = append(edges, edge(q.side, ready, v))
		}
	}
	switch {
	case a.serves(q.on(q.side.Other())):
		b.needed = append(b.needed, edges...)
	case len(edges) > 0:
		b.soft = append(b.soft, edges)
	}
}

// whenNeedsReady returns the milestones of the served questions that a question depends on.
func (b *orderBuilder) whenNeedsReady(q question) []vertex {
	var milestones []vertex
	choices, _ := b.account.needs(q)
	for _, needed := range slices.Concat(choices...) {
		if needed.place == q.place && needed.query != q.query { // It is one of several types that would do.
			milestones = append(milestones, b.whenNeedsReady(needed)...)
			continue
		}
		if ready := b.whenReady(needed); ready != always {
			milestones = append(milestones, ready)
		}
	}
	return milestones
}

// whenReady returns the milestone from which a question is served as on the side after, or
// up to which it is served as on the side before.
func (b *orderBuilder) whenReady(q question) vertex {
	a := b.account
	lasting := a.serves(q.on(q.side.Other()))
	// A lasting answer is there in every stage. What starts to point at it still waits for
	// its pointers to move, or the old and the new ones could form a loop.
	if !a.serves(q) || lasting && q.side == zone.Before {
		return always
	}
	if known, ok := b.ready[q]; ok {
		return known
	}
	ready := b.vertices
	b.ready[q] = ready
	b.vertices++
	awaited := b.whenNeedsReady(q)
	switch {
	case lasting && a.rerouted(q):
		awaited = append(awaited, b.switches(q.place)...)
	case !lasting && (a.rerouted(q) || a.step(zone.Before, q.place).source != a.step(zone.After, q.place).source):
		awaited = append(awaited, b.deciders(q.side, q.place)...)
	}
	for _, v := range awaited {
		b.needed = append(b.needed, edge(q.side, v, ready))
	}
	return ready
}

// addDelegations has a child's changes all come before a new delegation to it, and after
// the removal of an old one.
func (b *orderBuilder) addDelegations(parent *member) {
	for _, child := range b.account.children[parent] {
		p := place{parent, child.apex()}
		for _, side := range zone.Sides {
			this, other := b.account.step(side, p), b.account.step(side.Other(), p)
			wasInUse := slices.Contains(other.referrals, place{child, child.apex()}) && other.source == child.apex()
			if this.delegated && this.source == child.apex() && !wasInUse {
				b.addDelegation(side, b.changed(nil, parent, child.apex()), child)
			}
		}
	}
}

func (b *orderBuilder) addDelegation(side zone.Side, delegation []vertex, child *member) {
	for _, d := range delegation {
		for n := range child.view.Changed() {
			b.soft = append(b.soft, []graph.Edge{edge(side, b.first[child.index]+vertex(n), d)})
		}
		skipped := child.Plan.Skipped()
		switch {
		case side == zone.Before:
		case child.Failed:
			b.blocked = append(b.blocked, block{d, place{child, child.apex()}})
		case len(skipped) > 0:
			b.blocked = append(b.blocked, block{d, place{child, skipped[0].Key.Name}})
		}
	}
}
