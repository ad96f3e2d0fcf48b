package changeset

import (
	"iter"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/normalize"
)

// This file finds what answers for a name that has no sets of its own.

// upward yields name and its ancestors that lie below the apex.
func (p *planner) upward(name normalize.Name) iter.Seq[normalize.Name] {
	return func(yield func(normalize.Name) bool) {
		for n := name; len(n.Bare()) > len(p.apex.Bare()); n = n.Parent() {
			if !yield(n) {
				return
			}
		}
	}
}

// exists reports whether name has sets at or beneath it. Such a name is hidden
// from wildcards (RFC 4592, section 2.2).
func (p *planner) exists(sd side, name normalize.Name) bool {
	if p.interior[sd] == nil {
		interior := map[normalize.Name]bool{p.apex: true}
		for n := range p.names {
			if parent := n.Parent(); parent != p.apex && !interior[parent] && p.hasSets(sd, n) {
				for above := range p.upward(parent) {
					interior[above] = true
				}
			}
		}
		p.interior[sd] = interior
	}
	return p.interior[sd][name] || p.hasSets(sd, name)
}

// wildcardUnder returns the wildcard directly beneath parent, if that side has one.
func (p *planner) wildcardUnder(sd side, parent normalize.Name) (normalize.Name, bool) {
	w, ok := p.allWildcards()[parent]
	return w, ok && p.hasSets(sd, w)
}

func (p *planner) allWildcards() map[normalize.Name]normalize.Name {
	if p.wildcards == nil {
		p.wildcards = map[normalize.Name]normalize.Name{}
		for n := range p.names {
			if n.IsWildcard() {
				p.wildcards[n.Parent()] = n
			}
		}
	}
	return p.wildcards
}

// cover returns the wildcard that answers for name, and the top of the missing
// branch that name lies in.
func (p *planner) cover(sd side, name normalize.Name) (wildcard, branch normalize.Name, ok bool) {
	if len(p.allWildcards()) == 0 {
		return wildcard, branch, false
	}
	for n := range p.upward(name) {
		if p.exists(sd, n) {
			break
		}
		branch = n
	}
	if branch != (normalize.Name{}) {
		wildcard, ok = p.wildcardUnder(sd, branch.Parent())
	}
	return wildcard, branch, ok
}

// answering returns the name whose sets answer for name: itself, or a wildcard.
func (p *planner) answering(sd side, name normalize.Name) (normalize.Name, bool) {
	if p.hasSets(sd, name) {
		return name, true
	}
	w, _, ok := p.cover(sd, name)
	return w, ok
}

// wildcardHas reports whether a wildcard stands in for a missing group.
func (p *planner) wildcardHas(sd side, g group) bool {
	w, _, ok := p.cover(sd, g.name)
	return ok && p.hasGroup(sd, group{w, g.typ})
}

// delegation returns the highest delegation at or above name.
func (p *planner) delegation(sd side, name normalize.Name) (cut normalize.Name, ok bool) {
	for n := range p.upward(name) {
		if p.hasGroup(sd, group{n, types.RRTypeNs}) {
			cut, ok = n, true
		}
	}
	return cut, ok
}

// A typeSet has a bit for each record type.
type typeSet uint32

const allTypes = ^typeSet(0)

var knownTypes = types.RRType("").Values()

// typeBit gives all unknown types one bit.
func typeBit(t types.RRType) typeSet { return 1 << (slices.Index(knownTypes, t) + 1) }

type sideName struct {
	side side
	name normalize.Name
}

// answers returns the types of query for which name resolves.
func (p *planner) answers(sd side, name normalize.Name, memo map[sideName]typeSet) typeSet {
	if known, ok := memo[sideName{sd, name}]; ok {
		return known
	}
	memo[sideName{sd, name}] = 0 // a loop answers nothing
	var found typeSet
	if _, delegated := p.delegation(sd, name); delegated {
		found = allTypes
	} else if owner, ok := p.answering(sd, name); ok {
		for m := range p.members(sd, owner) {
			found |= typeBit(m.key.Type)
		}
		if p.hasGroup(sd, group{owner, types.RRTypeCname}) {
			found = allTypes
			for _, ptr := range p.pointers(sd, owner) {
				found &= p.answers(sd, ptr.target, memo)
			}
		}
	}
	memo[sideName{sd, name}] = found
	return found
}
