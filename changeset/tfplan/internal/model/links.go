package model

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
)

// A Link leads to a name that another relies on to resolve: the target of an alias or a
// CNAME, a wildcard or a delegation.
type Link struct {
	To *NameState
	// Types has the types of query that follow the link.
	Types zone.Types
	// IsPointer is true for an alias or a CNAME.
	IsPointer bool
}

// A Branch is the names that a wildcard answers for only while none of them has a record set.
type Branch struct{ Changed []*NameState }

// link finds the links of the changed names, and of every name that those lead to.
func (z *Zone) link() {
	var resolvers [2]*zone.Resolver
	var branches [2]map[normalize.Name]*Branch
	for _, side := range zone.Sides {
		resolvers[side], branches[side] = z.resolver(z.Sides[side]), map[normalize.Name]*Branch{}
	}
	z.addRedelegated(resolvers)
	for i := 0; i < len(z.Names); i++ { // which grows
		n := z.Names[i]
		n.Structural = Filter(n.Requests, (*Request).isStructural)
		for listed := range z.Current.At(n.Name) {
			if k := z.Keys[z.Current.Key(listed)]; k == nil || k.At != n {
				n.Untouched = append(n.Untouched, z.Current.Set(listed))
			}
		}
		for _, side := range zone.Sides {
			n.link(side, resolvers[side], branches[side])
		}
		n.addBeneath()
	}
	z.findCycles()
}

// addRedelegated adds the current names that are delegated on one side only. On the other,
// their own aliases and CNAMEs count.
func (z *Zone) addRedelegated(resolvers [2]*zone.Resolver) {
	before, after := resolvers[zone.Before], resolvers[zone.After]
	if !before.Delegates() && !after.Delegates() {
		return
	}
	for i := range z.Current.All {
		name := z.Current.Key(i).Name
		_, wasDelegated := before.Delegation(only, before.Node(name))
		_, isDelegated := after.Delegation(only, after.Node(name))
		if wasDelegated != isDelegated {
			z.addName(name)
		}
	}
}

// addBeneath adds a name that stands for those under a changing one that is delegated.
// They have no record sets here, but a wildcard may answer for them on the other side.
func (n *NameState) addBeneath() {
	changesDelegation := (n.Answers[zone.Before].Own ^ n.Answers[zone.After].Own).Has(zone.NSType)
	if len(n.Structural) == 0 || !changesDelegation && !n.isDelegated {
		return
	}
	if beneath, err := normalize.ParseName("*." + n.Name.Bare()); err == nil {
		n.Zone.addName(beneath)
	}
}

func (n *NameState) link(side zone.Side, v *zone.Resolver, branches map[normalize.Name]*Branch) {
	add := func(to zone.Node, types zone.Types, isPointer bool) {
		n.Links[side] = append(n.Links[side], Link{n.Zone.addName(v.Name(to)), types, isPointer})
	}
	node := v.Node(n.Name)
	n.Answers[side] = answersAt(v, node)
	for _, pointer := range v.Followed(only, node) {
		add(pointer.Target, pointer.Carries(), true)
	}
	if delegation, ok := v.DelegationAbove(only, node); ok {
		n.isDelegated = true
		add(delegation, zone.AllTypes, false)
	}

	cover, ok := v.Cover(only, node)
	if !ok {
		return
	}
	add(cover.Wildcard, zone.AllTypes, false)
	if branches[cover.Branch] == nil {
		branches[cover.Branch] = &Branch{}
	}
	n.Branch[side] = branches[cover.Branch]
	if len(n.Structural) > 0 {
		n.Branch[side].Changed = append(n.Branch[side].Changed, n)
	}
}

func (z *Zone) findCycles() {
	numbers := make(map[*NameState]int32, len(z.Names))
	for i, n := range z.Names {
		numbers[n] = int32(i)
	}
	var edges []graph.Edge
	for _, n := range z.Names {
		for _, l := range n.AllLinks() {
			edges = append(edges, graph.Edge{From: numbers[n], To: numbers[l.To]})
		}
	}
	components, _ := graph.New(len(z.Names), edges).Components()
	for i, n := range z.Names {
		n.Cycle = components[i]
	}
}

// AllLinks returns the links of both sides.
func (n *NameState) AllLinks() []Link { return slices.Concat(n.Links[:]...) }

// Needs reports whether a link of one side may work on that side only: its target answers
// for more types there, or relies on a wildcard, or may lead back.
func (n *NameState) Needs(side zone.Side, l Link) bool {
	gives := l.To.Answers[side]
	return gives.beyond(l.To.Answers[side.Other()]).Has(l.Types) || gives.Own == 0 || l.To.Cycle == n.Cycle
}

// IsStable reports whether a link leads to a name that serves it alike before and after.
// Any trouble on the way is then found at that name itself.
func (n *NameState) IsStable(l Link) bool {
	return !l.To.isDelegated && !n.Needs(zone.Before, l) && !n.Needs(zone.After, l)
}
