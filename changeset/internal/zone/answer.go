package zone

import (
	"iter"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/normalize"
)

// This file is the planner's model of who answers a query: the name's own record sets, a
// wildcard, or the servers of a delegation.

// Upward yields name and those of its ancestors that lie below the apex.
func (v *View) Upward(name normalize.Name) iter.Seq[normalize.Name] {
	return func(yield func(normalize.Name) bool) {
		for n := name; len(n.Bare()) > len(v.Apex.Bare()); n = n.Parent() {
			if !yield(n) {
				return
			}
		}
	}
}

// exists reports whether name has record sets at or beneath it. Such a name is hidden from
// wildcards (RFC 4592, section 2.2).
func (v *View) exists(side Side, name normalize.Name) bool {
	if v.typesAt(side, name) != 0 {
		return true
	}
	if v.interior[side] == nil {
		v.interior[side] = v.findInterior(side)
	}
	return v.interior[side][name] || v.hasUnreadBeneath(name)
}

func (v *View) findInterior(side Side) map[normalize.Name]bool {
	interior := map[normalize.Name]bool{}
	for name := range v.KnownNames {
		parent := name.Parent()
		if parent == v.Apex || interior[parent] || v.typesAt(side, name) == 0 {
			continue
		}
		for above := range v.Upward(parent) {
			interior[above] = true
		}
	}
	return interior
}

// MayHaveWildcards returns false if the zone is known to have no wildcard on either side.
func (v *View) MayHaveWildcards() bool { return v.IsPartial() || len(v.wildcardsByParent()) > 0 }

func (v *View) wildcardsByParent() map[normalize.Name]normalize.Name {
	if v.wildcards == nil {
		v.wildcards = map[normalize.Name]normalize.Name{}
		for _, name := range v.Listing.wildcards {
			v.wildcards[name.Parent()] = name
		}
		for n := range v.Changed() {
			if name := v.Name(n); name.IsWildcard() {
				v.wildcards[name.Parent()] = name
			}
		}
	}
	return v.wildcards
}

// WildcardUnder returns the wildcard directly beneath parent, if that side has one.
func (v *View) WildcardUnder(side Side, parent normalize.Name) (Node, bool) {
	name, ok := v.wildcardsByParent()[parent]
	if ok {
		n := v.Node(name)
		return n, v.Types(side, n) != 0
	}
	if v.IsPartial() {
		wildcard, _ := normalize.ParseName("*." + parent.Bare()) // one that is too long needs nothing
		v.NeedName(wildcard)
	}
	return None, false
}

// hasWildcardAbove reports whether any ancestor of a name has a wildcard. It asks about all
// of them, so that one pass records every need.
func (v *View) hasWildcardAbove(side Side, name normalize.Name) bool {
	found := false
	for above := range v.Upward(name) {
		_, has := v.WildcardUnder(side, above.Parent())
		found = found || has
	}
	return found
}

// A Cover is a wildcard that answers for a name.
type Cover struct {
	Wildcard Node
	// Branch is the highest name above it that does not exist. Any record set at or beneath
	// Branch would end the cover.
	Branch normalize.Name
}

// Cover returns the wildcard that answers for a name, if one does. It assumes that Route 53
// follows RFC 4592.
func (v *View) Cover(side Side, n Node) (Cover, bool) {
	if v.Types(side, n) != 0 || !v.MayHaveWildcards() || !v.hasWildcardAbove(side, v.Name(n)) {
		return Cover{}, false
	}
	var branch normalize.Name
	for name := range v.Upward(v.Name(n)) {
		if v.exists(side, name) {
			break
		}
		branch = name
	}
	if branch == (normalize.Name{}) {
		return Cover{}, false
	}
	wildcard, ok := v.WildcardUnder(side, branch.Parent())
	return Cover{wildcard, branch}, ok
}

// Source returns the name whose record sets answer for n: itself, or a wildcard.
func (v *View) Source(side Side, n Node) (Node, bool) {
	if v.Types(side, n) != 0 {
		return n, true
	}
	cover, ok := v.Cover(side, n)
	return cover.Wildcard, ok
}

// WildcardHas reports whether a wildcard answers for a name with a record set of a type.
func (v *View) WildcardHas(side Side, n Node, t types.RRType) bool {
	cover, ok := v.Cover(side, n)
	return ok && v.HasGroup(side, cover.Wildcard, t)
}

// HasTarget reports whether an alias's target has a record set of its type, or a wildcard for one.
func (v *View) HasTarget(side Side, alias Pointer) bool {
	return v.HasGroup(side, alias.Target, alias.Type) || v.WildcardHas(side, alias.Target, alias.Type)
}

// Delegates returns false if the zone is known to have no delegation on either side.
func (v *View) Delegates() bool { return v.delegates }

// DelegationAbove returns the highest delegation above a name.
func (v *View) DelegationAbove(side Side, n Node) (Node, bool) {
	if !v.delegates {
		return None, false
	}
	var highest normalize.Name
	for name := range v.Upward(v.Name(n).Parent()) {
		if v.typesAt(side, name).Has(NSType) {
			highest = name
		}
	}
	if highest == (normalize.Name{}) {
		return None, false
	}
	return v.Node(highest), true
}

// IsDelegation reports whether a name below the apex has an NS record set.
func (v *View) IsDelegation(side Side, n Node) bool {
	return v.Types(side, n).Has(NSType) && v.Name(n) != v.Apex
}

// DelegationChange returns the first change of an NS record set at a name below the apex, or nil.
func (v *View) DelegationChange(n Node) *Change {
	if !v.IsDelegation(Before, n) && !v.IsDelegation(After, n) {
		return nil
	}
	for _, c := range v.ChangesAt(n) {
		if c.Key.Type == types.RRTypeNs {
			return c
		}
	}
	return nil
}

// Delegation returns the highest delegation at or above a name.
func (v *View) Delegation(side Side, n Node) (Node, bool) {
	if above, ok := v.DelegationAbove(side, n); ok {
		return above, true
	}
	return n, v.IsDelegation(side, n)
}

// Beneath returns the names with record sets on either side that are at or under a changed
// name which is a delegation on either side. They are sorted.
func (v *View) Beneath(delegation Node) []Node {
	v.needSubtree(v.Name(delegation))
	if v.beneath == nil {
		v.beneath = v.findBeneath()
	}
	return v.beneath[delegation]
}

func (v *View) findBeneath() map[Node][]Node {
	beneath := map[Node][]Node{}
	for name := range v.KnownNames {
		for above := range v.Upward(name) {
			n, changed := v.FindChanged(above)
			if changed && (v.IsDelegation(Before, n) || v.IsDelegation(After, n)) {
				beneath[n] = append(beneath[n], v.Node(name))
			}
		}
	}
	for _, nodes := range beneath {
		slices.SortFunc(nodes, func(a, b Node) int { return v.Name(a).Compare(v.Name(b)) })
	}
	return beneath
}

// Answers returns the types of query for which a name resolves. A referral counts, as
// does a CNAME that leaves the zone.
func (v *View) Answers(side Side, n Node) Types {
	if _, delegated := v.Delegation(side, n); delegated {
		return AllTypes
	}
	source, ok := v.Source(side, n)
	switch {
	case !ok:
		return 0
	case !v.Types(side, source).Has(CNAMEType):
		return v.Types(side, source)
	}
	answers := &v.memoOf(source).answers[side]
	if answers.done {
		return answers.value
	}
	answers.done = true // set first, so that a loop ends and resolves to nothing
	found := AllTypes
	for _, p := range v.Followed(side, source) {
		found &= v.Answers(side, p.Target)
	}
	answers.value = found
	return found
}

// DeadEnds returns the types at a name whose values point at a host that has no address, as an
// MX does when its mail server is gone.
func (v *View) DeadEnds(side Side, n Node) Types {
	source, ok := v.Source(side, n)
	if !ok || !v.Types(side, source).Has(HostTypes|CNAMEType) {
		return 0
	}
	dead := &v.memoOf(source).deadEnds[side]
	if dead.done {
		return dead.value
	}
	dead.done = true // set first, so that a loop ends
	var found Types
	for _, p := range v.Hosts(side, source) {
		if !v.Answers(side, p.Target).Has(AddressTypes) {
			found |= TypeOf(p.Type)
		}
	}
	for _, p := range v.Followed(side, source) {
		found |= v.DeadEnds(side, p.Target) & p.Carries()
	}
	dead.value = found
	return found
}
