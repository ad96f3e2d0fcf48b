package risk

import (
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
)

// linked is a place's part in the zone's answers. Each array is by side.
type linked struct {
	answers [2]answers
	links   [2][]link
	// branch is not nil if a wildcard answers for the name.
	branch      [2]*branch
	isDelegated bool // by a name above it, on either side
	// cycle is the same for places whose links, old and new together, lead to each other.
	cycle int32
	// moves has the requests that can matter to others: all but mere changes of values.
	moves []*request
}

// A link leads to a name that a place's answers rely on: the target of an alias or a
// CNAME, a wildcard or a delegation.
type link struct {
	to        *place
	types     zone.Types
	isPointer bool
}

// A branch is the names that a wildcard answers for only while none of them has a set.
type branch struct{ changed []*place }

// link finds the links of the changed places, and of every place that those lead to.
func (z *hostedZone) link() {
	var resolvers [2]*resolver
	var branches [2]map[normalize.Name]*branch
	for _, side := range zone.Sides {
		resolvers[side], branches[side] = z.resolver(z.sets[side]), map[normalize.Name]*branch{}
	}
	z.addUncovered(resolvers)
	for i := 0; i < len(z.all); i++ { // which grows
		p := z.all[i]
		p.moves = where(p.requests, (*request).isMove)
		for listed := range z.listed.At(p.name) {
			if s := z.slots[z.listed.Key(listed)]; s == nil || s.place != p {
				p.kept = append(p.kept, z.listed.Set(listed))
			}
		}
		for _, side := range zone.Sides {
			p.link(side, resolvers[side], branches[side])
		}
		p.addBeneath()
	}
	z.findCycles()
}

// addUncovered adds the listed names that are delegated on one side only. On the other,
// their own aliases and CNAMEs count.
func (z *hostedZone) addUncovered(resolvers [2]*resolver) {
	before, after := resolvers[zone.Before], resolvers[zone.After]
	if !before.Delegates() && !after.Delegates() {
		return
	}
	for i := range z.listed.All {
		name := z.listed.Key(i).Name
		if before.isDelegated(before.Node(name)) != after.isDelegated(after.Node(name)) {
			z.place(name)
		}
	}
}

// addBeneath adds a place that stands for the names under a changing one that is delegated.
// They have no sets here, but a wildcard may answer for them on the other side.
func (p *place) addBeneath() {
	changesDelegation := (p.answers[zone.Before].own ^ p.answers[zone.After].own).Has(zone.NSType)
	if len(p.moves) == 0 || !changesDelegation && !p.isDelegated {
		return
	}
	if beneath, err := normalize.ParseName("*." + p.name.Bare()); err == nil {
		p.zone.place(beneath)
	}
}

func (p *place) link(side zone.Side, r *resolver, branches map[normalize.Name]*branch) {
	add := func(to zone.Node, types zone.Types, isPointer bool) {
		p.links[side] = append(p.links[side], link{p.zone.place(r.Name(to)), types, isPointer})
	}
	n := r.Node(p.name)
	p.answers[side] = r.answers(p.name)
	for _, pointer := range r.Followed(zone.Before, n) {
		add(pointer.Target, typesThrough(pointer), true)
	}
	if delegation, ok := r.DelegationAbove(zone.Before, n); ok {
		p.isDelegated = true
		add(delegation, zone.AllTypes, false)
	}

	cover, ok := r.Cover(zone.Before, n)
	if !ok {
		return
	}
	add(cover.Wildcard, zone.AllTypes, false)
	if branches[cover.Branch] == nil {
		branches[cover.Branch] = &branch{}
	}
	p.branch[side] = branches[cover.Branch]
	if len(p.moves) > 0 {
		p.branch[side].changed = append(p.branch[side].changed, p)
	}
}

func (z *hostedZone) findCycles() {
	numbers := make(map[*place]int32, len(z.all))
	for i, p := range z.all {
		numbers[p] = int32(i)
	}
	var edges []graph.Edge
	for _, p := range z.all {
		for l := range p.allLinks {
			edges = append(edges, graph.Edge{From: numbers[p], To: numbers[l.to]})
		}
	}
	components, _ := graph.New(len(z.all), edges).Components()
	for i, p := range z.all {
		p.cycle = components[i]
	}
}

func (p *place) allLinks(yield func(link) bool) {
	for _, links := range p.links {
		for _, l := range links {
			if !yield(l) {
				return
			}
		}
	}
}

// needs reports whether a link of one side may be good on that side only: its target gives
// more there, or relies on a wildcard, or may lead back.
func (p *place) needs(side zone.Side, l link) bool {
	gives := l.to.answers[side]
	return gives.beyond(l.to.answers[side.Other()]).Has(l.types) || gives.own == 0 || l.to.cycle == p.cycle
}

// isSteady reports whether a link leads to a name that serves it alike before and after.
// Any trouble on the way is then found at that name itself.
func (p *place) isSteady(l link) bool {
	return !l.to.isDelegated && !p.needs(zone.Before, l) && !p.needs(zone.After, l)
}
