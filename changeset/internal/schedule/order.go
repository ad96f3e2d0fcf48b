package schedule

import (
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
)

// A vertex is a changed name, under its own number, or a milestone, such as "this name
// has its new answers".
type vertex = int32

// An order is the graph of what must be sent no later than what. The vertices of a cycle share
// a batch.
//
// Each rule is written once, for the side after: a target is ready before anything points at
// it. On the side before the same rule has its edges reversed: a target is removed after
// everything that pointed at it.
type order struct {
	vertices  int32
	needed    []graph.Edge
	branches  []branch    // needed, unless WildcardGap is allowed
	softEdges []edgeGroup // dropped if the names that they join do not fit one batch
	tied      map[zone.Node]vertex
}

// An edgeGroup is a list of edges that are kept or dropped together.
type edgeGroup struct {
	name  zone.Node // any changed name that the edges join
	edges []graph.Edge
}

func (o *order) graph() graph.Graph {
	lists := [][]graph.Edge{o.needed}
	for _, b := range o.branches {
		lists = append(lists, b.edges)
	}
	for _, w := range o.softEdges {
		lists = append(lists, w.edges)
	}
	return graph.New(int(o.vertices), lists...)
}

// A purpose is what an order is built for.
type purpose uint8

const (
	// forBatches assumes that every change is sent, sooner or later.
	forBatches purpose = iota
	// forSkipping allows for any name to be skipped, and so to keep needing all that it needs now.
	forSkipping
)

// A builder makes an order.
type builder struct {
	order
	view    *zone.View
	purpose purpose
	ready   map[question]vertex  // the milestones of whenReady
	gone    map[sidedName]vertex // and of whenGone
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

// addTies adds what the caller asks for. A name with no change still joins two ties.
func (b *builder) addTies(ties [][]string) {
	b.tied = map[zone.Node]vertex{}
	for _, tie := range ties {
		var vertices []vertex
		for _, s := range tie {
			name, err := normalize.Qualify(s, b.view.Apex)
			if err != nil {
				continue // package match reports it
			}
			vertices = append(vertices, b.tiedVertex(b.view.Node(name)))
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
