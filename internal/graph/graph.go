// Package graph finds the strongly connected components of a directed graph.
package graph

// An Edge leads from one node to another. Nodes are numbered from 0.
type Edge struct{ From, To int32 }

// A Graph is an immutable adjacency list.
type Graph struct {
	start, to []int32
}

// New returns the graph of n nodes with the given edges, whose order it keeps.
func New(n int, lists ...[]Edge) Graph {
	start := make([]int32, n+2)
	for _, edges := range lists {
		for _, e := range edges {
			start[e.From+2]++
		}
	}
	for i := 2; i < len(start); i++ {
		start[i] += start[i-1]
	}
	to := make([]int32, start[n+1])
	for _, edges := range lists {
		for _, e := range edges {
			to[start[e.From+1]] = e.To
			start[e.From+1]++
		}
	}
	return Graph{start[:n+1], to}
}

// Next returns the nodes that v has edges to.
func (g Graph) Next(v int32) []int32 { return g.to[g.start[v]:g.start[v+1]] }

// Components numbers each node's component, such that no edge leads to a higher
// number (Tarjan, 1972).
func (g Graph) Components() (of []int32, count int) {
	n := len(g.start) - 1
	of = make([]int32, n)
	low := make([]int32, n) // 0 until visited, -1 once its component is known
	var stack []int32
	var clock int32
	var visit func(v int32)
	visit = func(v int32) {
		clock++
		entered, base := clock, len(stack)
		low[v], stack = entered, append(stack, v)
		for _, w := range g.Next(v) {
			if low[w] == 0 {
				visit(w)
			}
			if low[w] > 0 {
				low[v] = min(low[v], low[w])
			}
		}
		if low[v] == entered {
			for _, w := range stack[base:] {
				of[w], low[w] = int32(count), -1
			}
			stack = stack[:base]
			count++
		}
	}
	for v := range int32(n) {
		if low[v] == 0 {
			visit(v)
		}
	}
	return of, count
}
