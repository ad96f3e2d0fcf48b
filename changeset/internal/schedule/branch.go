package schedule

import (
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// A branch is a subtree that exists on one side only, where a wildcard answers for it
// on the other. Its first name hides the wildcard from all the rest.
type branch struct {
	zone.Cover
	bond // the least that keeps every answer
}

// addWildcards has a wildcard ready before the names that it takes over from are
// removed, and keeps the names of a branch from losing it too soon.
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

// addBranch serves the changed names that one wildcard covers on one side.
func (b *builder) addBranch(side zone.Side, cover zone.Cover, names []zone.Node) {
	if len(names) < 2 {
		return
	}
	least := b.orderBranch(bond{}, side.Other(), cover.Branch, names, b.view.Answers(side, cover.Wildcard))
	b.wishes = append(b.wishes, bond{names[0], ring(names)})
	if len(least.edges) > 0 {
		b.branches = append(b.branches, branch{cover, least})
	}
}

// orderBranch adds to a bond the order of the names under top, which exists on one side
// only. Those that answer a type in need go first, together, unless the branch has a
// wildcard of its own that can answer for them meanwhile.
func (b *builder) orderBranch(least bond, side zone.Side, top normalize.Name, names []zone.Node, need zone.Types) bond {
	v := b.view
	var relieved zone.Types
	inner, hasInner := v.WildcardUnder(side, top)
	if hasInner {
		relieved = v.Answers(side, inner) &^ v.DeadEnds(side, inner)
	}
	var first []zone.Node
	for _, n := range names {
		atStake := need & zone.Shared(need, v.Answers(side, n))
		if v.Name(n) != top && n != inner {
			atStake &^= relieved
		}
		if atStake != 0 {
			first = append(first, n)
		}
	}
	if len(first) == 0 {
		return least
	}

	opened := b.milestone()
	for _, n := range first {
		least.name = n
		least.edges = append(least.edges, edge(side, vertex(n), opened))
	}
	for _, n := range names {
		least.edges = append(least.edges, edge(side, opened, vertex(n)))
	}
	if !need.Has(relieved) {
		return least
	}
	// Each child's first name hides the inner wildcard from the rest of that child.
	children, below := byChild(v, top, names)
	for _, child := range children {
		if len(below[child]) > 1 {
			least = b.orderBranch(least, side, child, below[child], need&relieved)
		}
	}
	return least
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
