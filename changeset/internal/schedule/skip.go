package schedule

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// safeOrder is the part of the order that no plan may break.
func safeOrder(v *zone.View, cfg *option.Config, p purpose) (*order, graph.Graph) {
	o := newOrder(v, cfg, p)
	o.softEdges = nil
	if cfg.Allows(problem.WildcardGap) {
		o.branches = nil
	}
	return o, o.graph()
}

// Order returns the graph of what must be sent no later than what, for a caller that
// combines several zones. The changed names are the vertices below v.Changed(). Each list
// of soft edges is kept or given up as a whole.
func Order(v *zone.View, cfg *option.Config) (vertices int32, needed []graph.Edge, soft [][]graph.Edge) {
	o := newOrder(v, cfg, forBatches)
	needed = o.needed
	for _, b := range o.branches {
		if cfg.Allows(problem.WildcardGap) {
			soft = append(soft, b.edges)
		} else {
			needed = append(needed, b.edges...)
		}
	}
	for _, w := range o.softEdges {
		soft = append(soft, w.edges)
	}
	return o.vertices, needed, soft
}

// Skip drops the names that have problems, and all names that must be sent no earlier than
// they are. What remains is the start of a safe order, so it is safe too. Skip returns those
// changes, and a problem for each dropped name that has none of its own.
func Skip(v *zone.View, problems problem.List, cfg *option.Config) (kept []zone.Change, held problem.List) {
	o, g := safeOrder(v, cfg, forSkipping)
	causes := make([]normalize.Name, o.vertices) // the name with a problem that holds each up
	var queue []vertex
	for _, p := range problems.Sorted() {
		n := v.Node(p.Key.Name)
		start, bound := o.tied[n]
		if v.IsChanged(n) {
			start, bound = vertex(n), true
		}
		if bound && causes[start] == (normalize.Name{}) {
			causes[start] = p.Key.Name
			queue = append(queue, start)
		}
	}

	for ; len(queue) > 0; queue = queue[1:] {
		cause := causes[queue[0]]
		for _, next := range g.Next(queue[0]) {
			if causes[next] != (normalize.Name{}) {
				continue
			}
			causes[next] = cause
			queue = append(queue, next)
			if n := zone.Node(next); v.IsChanged(n) {
				first := v.FirstChange(n)
				p := problem.Reject(rule.Dependency, first.Key, int(first.Index), "the name is left as it is, because it depends on or is tied to %s, which is skipped", problem.Name(cause))
				held = append(held, p.RelatedTo(normalize.Key{Name: cause}))
			}
		}
	}

	kept = make([]zone.Change, 0, len(v.Changes))
	for n := range v.Changed() {
		for _, c := range v.ChangesAt(n) {
			if causes[n] == (normalize.Name{}) {
				kept = append(kept, *c)
			}
		}
	}
	return slices.Clip(kept), held
}

// GiveUp returns a problem for each name that is left. It is for when each round of skipping
// uncovers more problems.
func GiveUp(left []zone.Change) problem.List {
	var held problem.List
	for i, c := range left {
		if i == 0 || c.Key.Name != left[i-1].Key.Name {
			p := problem.Reject(rule.Dependency, c.Key, int(c.Index), "the name is left as it is, because skipping others keeps uncovering more problems")
			held = append(held, p.WithFix("fix the first of those problems"))
		}
	}
	return held
}

// Verify finds the changes that an edited plan sends too early. Batch returns the batch of
// each change.
func Verify(v *zone.View, batch func(normalize.Key) int, cfg *option.Config) problem.List {
	_, g := safeOrder(v, cfg, forBatches)
	of, count := g.Components()
	members := make([][]vertex, count)
	for from, u := range of {
		members[u] = append(members[u], vertex(from))
	}
	earliest := make([]int, count) // by unit
	var found problem.List
	for u, vertices := range slices.Backward(members) { // predecessors have higher numbers
		var changes []*zone.Change
		for _, from := range vertices {
			if n := zone.Node(from); v.IsChanged(n) {
				for _, c := range v.ChangesAt(n) {
					changes = append(changes, c)
					earliest[u] = max(earliest[u], batch(c.Key))
				}
			}
		}
		for _, c := range changes {
			if batch(c.Key) < earliest[u] {
				p := problem.Reject(rule.PlanOrder, c.Key, problem.NoIndex, "the plan has been edited, and this change must not come before batch %d", earliest[u]+1)
				found = append(found, p.WithFix("make the plan again"))
			}
		}
		for _, from := range vertices {
			for _, to := range g.Next(from) {
				earliest[of[to]] = max(earliest[of[to]], earliest[u])
			}
		}
	}
	return found
}
