package account

import (
	"slices"
	"time"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
)

// A Schedule says when each changed name of one zone is sent.
type Schedule struct {
	// Stages has the stage of each name that is sent.
	Stages map[normalize.Name]int
	// Skipped has a problem for each of the other names.
	Skipped problem.List
	// Wait is how long resolvers may still follow the zone's old delegation, if removals are
	// skipped for that.
	Wait time.Duration
}

// Schedule puts the zones' changes into stages, such that whatever resolves before and
// after the plans resolves at every moment in between.
func (a *Account) Schedule() []Schedule {
	o := a.order()
	names := a.changedNames(o)
	g, components := names.safeGraph(o)
	schedules := make([]Schedule, len(a.zones))
	skipped := a.skip(o, names, components, schedules)
	stages := names.stages(g, components, skipped)
	for v, n := range names {
		if n.zone == nil || skipped[v] {
			continue
		}
		s := &schedules[n.zone.index]
		if s.Stages == nil {
			s.Stages = map[normalize.Name]int{}
		}
		s.Stages[n.key.Name] = stages[components[v]]
	}
	return schedules
}

// A changedName is what a vertex stands for. That of a milestone is zero.
type changedName struct {
	zone  *member
	key   normalize.Key // of its first change
	batch int           // in its zone's own plan
}

// changedNames is by vertex.
type changedNames []changedName

func (a *Account) changedNames(o *order) changedNames {
	names := make(changedNames, o.vertices)
	for _, m := range a.zones {
		for s := range m.Plan.Steps {
			if v := o.changed(nil, m, s.Key.Name)[0]; names[v].zone == nil {
				names[v] = changedName{m, s.Key, s.Batch}
			}
		}
	}
	return names
}

// batchRings returns, for each batch of each zone, the edges that keep it in one stage.
func (names changedNames) batchRings() [][]graph.Edge {
	var rings [][]graph.Edge
	ringOf := map[changedName]int{}
	for v, n := range names {
		if n.zone == nil {
			continue
		}
		batch := changedName{zone: n.zone, batch: n.batch}
		i, started := ringOf[batch]
		if !started {
			ringOf[batch] = len(rings)
			rings = append(rings, []graph.Edge{{From: vertex(v), To: vertex(v)}})
			continue
		}
		first := rings[i][0].From
		rings[i] = append(rings[i], graph.Edge{From: first, To: vertex(v)}, graph.Edge{From: vertex(v), To: first})
	}
	return rings
}

// conflicts returns the components that span several batches. A cycle must be sent as one
// request, and those cannot be.
func (names changedNames) conflicts(components []int32) map[int32]bool {
	conflicts, first := map[int32]bool{}, map[int32]changedName{}
	for v, n := range names {
		switch other, seen := first[components[v]]; {
		case n.zone == nil:
		case !seen:
			first[components[v]] = n
		case other.zone != n.zone || other.batch != n.batch:
			conflicts[components[v]] = true
		}
	}
	return conflicts
}

// safeGraph returns the order's graph, with its component for each vertex. Where there is a
// conflict it first gives up keeping batches whole, and then the soft edges.
func (names changedNames) safeGraph(o *order) (graph.Graph, []int32) {
	optional := [][][]graph.Edge{names.batchRings(), slices.Clone(o.soft)}
	for tier := 0; ; tier++ {
		g := graph.New(int(o.vertices), slices.Concat([][]graph.Edge{o.needed}, optional[0], optional[1])...)
		components, _ := g.Components()
		conflicts := names.conflicts(components)
		if len(conflicts) == 0 || tier == len(optional) {
			return g, components
		}
		inConflict := func(e graph.Edge) bool {
			return components[e.From] == components[e.To] && conflicts[components[e.From]]
		}
		optional[tier] = slices.DeleteFunc(optional[tier], func(edges []graph.Edge) bool { return slices.ContainsFunc(edges, inConflict) })
	}
}

// A moment is the latest of some changes.
type moment struct {
	stage int
	zone  *member // nil if there are no changes
	batch int
	mixed bool // several zones have changes in that stage
}

func (m moment) latest(other moment) moment {
	switch {
	case other.zone == nil || m.zone != nil && other.stage < m.stage:
		return m
	case m.zone == nil || other.stage > m.stage:
		return other
	}
	m.mixed, m.batch = m.mixed || other.mixed || m.zone != other.zone, max(m.batch, other.batch)
	return m
}

// stages returns the earliest stage of each component. A change can share a stage only with
// the predecessors that its own zone sends no later.
func (names changedNames) stages(g graph.Graph, components []int32, skipped []bool) []int {
	members := make([][]vertex, len(names))
	for v, c := range components {
		members[c] = append(members[c], vertex(v))
	}
	after, stages := make([]moment, len(names)), make([]int, len(names))
	for c, vertices := range slices.Backward(members) { // Predecessors have higher numbers.
		now := after[c]
		if i := slices.IndexFunc(vertices, func(v vertex) bool { return names[v].zone != nil && !skipped[v] }); i >= 0 {
			n := names[vertices[i]]
			stages[c] = now.stage
			if now.zone != nil && (now.mixed || now.zone != n.zone || now.batch > n.batch) {
				stages[c]++
			}
			now = moment{stage: stages[c], zone: n.zone, batch: n.batch}
		}
		for _, v := range vertices {
			for _, next := range g.Next(v) {
				after[components[next]] = after[components[next]].latest(now)
			}
		}
	}
	return stages
}
