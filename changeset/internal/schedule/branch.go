package schedule

import (
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// A branch is a subtree that exists on one side only, while a wildcard answers for it on the
// other. As soon as one of its names exists, the wildcard stops answering for all of them.
type branch struct {
	zone.Cover
	edgeGroup // the fewest edges that keep every name resolving
}

// addWildcards creates a wildcard before the names that it replaces are removed, and keeps the
// names of a branch from losing their wildcard before they have record sets of their own.
func (b *builder) addWildcards() {
	v := b.view
	if !v.MayHaveWildcards() {
		return
	}
	for _, side := range zone.Sides {
		var covers []zone.Cover
		members := map[zone.Cover][]zone.Node{}
		for n := range v.Changed() {
			cover, covered := v.Cover(side, n)
			if !covered {
				continue
			}
			gone := b.whenGone(side, cover.Branch)
			b.mustAwait(side, vertex(n), cover.Wildcard, b.reliesOn(side, n))
			b.need(side, vertex(n), gone)
			if members[cover] == nil {
				covers = append(covers, cover)
			}
			members[cover] = append(members[cover], n)
		}
		for _, cover := range covers {
			b.addBranch(side, cover, members[cover])
		}
	}
}

// addBranch orders the changed names that one wildcard covers on one side.
func (b *builder) addBranch(side zone.Side, cover zone.Cover, names []zone.Node) {
	if len(names) < 2 {
		return
	}
	required := b.orderBranch(edgeGroup{}, side.Other(), cover.Branch, names, b.view.Answers(side, cover.Wildcard))
	b.softEdges = append(b.softEdges, edgeGroup{names[0], ring(names)})
	if len(required.edges) > 0 {
		b.branches = append(b.branches, branch{cover, required})
	}
}

// orderBranch adds the edges that order the names under top, which exists on one side only.
// The names that must keep resolving for a type in need go first, together, unless the branch
// has a wildcard of its own that can answer for them meanwhile.
func (b *builder) orderBranch(required edgeGroup, side zone.Side, top normalize.Name, names []zone.Node, need zone.Types) edgeGroup {
	v := b.view
	var byInner zone.Types
	inner, hasInner := v.WildcardUnder(side, top)
	if hasInner {
		byInner = v.Answers(side, inner) &^ v.DeadEnds(side, inner)
	}
	var first []zone.Node
	for _, n := range names {
		atStake := need & zone.Shared(need, v.Answers(side, n))
		if v.Name(n) != top && n != inner {
			atStake &^= byInner
		}
		if atStake != 0 {
			first = append(first, n)
		}
	}
	if len(first) == 0 {
		return required
	}

	opened := b.milestone()
	for _, n := range first {
		required.name = n
		required.edges = append(required.edges, edge(side, vertex(n), opened))
	}
	for _, n := range names {
		required.edges = append(required.edges, edge(side, opened, vertex(n)))
	}
	if !need.Has(byInner) {
		return required
	}
	// Each child's first name hides the inner wildcard from the rest of that child.
	children, below := byChild(v, top, names)
	for _, child := range children {
		if len(below[child]) > 1 {
			required = b.orderBranch(required, side, child, below[child], need&byInner)
		}
	}
	return required
}

// byChild sorts names under top by the child of top that they are at or under.
func byChild(v *zone.View, top normalize.Name, names []zone.Node) (children []normalize.Name, below map[normalize.Name][]zone.Node) {
	below = map[normalize.Name][]zone.Node{}
	for _, n := range names {
		for above := range v.Upward(v.Name(n)) {
			if above.Parent() != top {
				continue
			}
			if below[above] == nil {
				children = append(children, above)
			}
			below[above] = append(below[above], n)
		}
	}
	return children, below
}
