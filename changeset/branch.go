package changeset

import "github.com/r53plan/r53plan/normalize"

// A branch is a subtree that exists on one side only, where a wildcard answers for
// it on the other. Its first name hides the wildcard from all the rest.
type branch struct {
	top, wildcard normalize.Name
	tie           // the least that keeps every answer
}

// addWildcards has a wildcard ready before the names that it takes over from are
// removed, and keeps the names of a branch from losing it too soon.
func (o *order) addWildcards() {
	if len(o.allWildcards()) == 0 {
		return
	}
	for _, sd := range sides {
		var tops []normalize.Name
		members := map[normalize.Name][]int32{}
		for i := range int32(len(o.sites)) {
			wildcard, top, ok := o.cover(sd, o.sites[i].name)
			if !ok {
				continue
			}
			gone, _ := momentFor(o, o.gone, sideName{sd, top})
			o.link(sd, o.settle(sd, wildcard, o.needs(sd, i)), i)
			o.link(sd, i, gone)
			if members[top] == nil {
				tops = append(tops, top)
			}
			members[top] = append(members[top], i)
		}
		for _, top := range tops {
			if sites := members[top]; len(sites) > 1 {
				b := branch{top: top}
				b.wildcard, _ = o.wildcardUnder(sd, top.Parent())
				o.holdBranch(&b.tie, sd.other(), top, sites, o.answers(sd, b.wildcard, o.answered))
				o.together = append(o.together, tieUp(sites))
				if len(b.edges) > 0 {
					o.branches = append(o.branches, b)
				}
			}
		}
	}
}

// holdBranch orders the sites under top, which exists on side sd only. Those that
// answer a type in need go first, together, unless the branch has a wildcard of its
// own that can answer for them meanwhile.
func (o *order) holdBranch(t *tie, sd side, top normalize.Name, sites []int32, need typeSet) {
	var relieved typeSet
	inner, hasInner := o.wildcardUnder(sd, top)
	if hasInner {
		relieved = o.answers(sd, inner, o.answered)
	}
	var first []int32
	var children []normalize.Name
	below := map[normalize.Name][]int32{}
	for _, v := range sites {
		name := o.sites[v].name
		at := need & o.answers(sd, name, o.answered)
		if name != top && name != inner {
			at &^= relieved
		}
		if at != 0 {
			first = append(first, v)
		}
		for n := range o.upward(name) {
			if n.Parent() == top && need&relieved != 0 {
				if below[n] == nil {
					children = append(children, n)
				}
				below[n] = append(below[n], v)
			}
		}
	}
	if len(first) == 0 {
		return
	}
	opened := o.moment()
	for _, v := range first {
		t.site, t.edges = v, append(t.edges, edge(sd, v, opened))
	}
	for _, v := range sites {
		t.edges = append(t.edges, edge(sd, opened, v))
	}
	for _, child := range children {
		if len(below[child]) > 1 {
			o.holdBranch(t, sd, child, below[child], need&relieved)
		}
	}
}
