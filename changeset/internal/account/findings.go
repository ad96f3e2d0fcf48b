package account

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/check"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Audit returns, for each zone, what is wrong between it and the others as they stand.
func (a *Account) Audit() []problem.List {
	found := make([]problem.List, len(a.zones))
	for _, m := range a.zones {
		for _, d := range a.dangling(m) {
			found[m.index] = append(found[m.index], d.warning(""))
		}
		found[m.index] = slices.Concat(found[m.index], a.mismatches(zone.After, m), a.undelegated(m))
	}
	return found
}

// Warnings returns, for each zone, what its plan stops from resolving in or through the others.
func (a *Account) Warnings() []problem.List {
	found := make([]problem.List, len(a.zones))
	for _, m := range a.zones {
		for _, d := range a.dangling(m) {
			pointedBefore := slices.Contains(m.pointers(zone.Before, d.key.Name), d.pointer)
			if pointedBefore && a.isDangling(zone.Before, m, d.pointer) {
				continue
			}
			cause := m
			if pointedBefore {
				cause = a.changedOnTheWay(a.targets(m, d.pointer), m)
			}
			found[cause.index] = append(found[cause.index], d.warning(" after this plan"))
		}
		old := a.mismatches(zone.Before, m)
		for _, p := range a.mismatches(zone.After, m) {
			if !slices.ContainsFunc(old, func(o problem.Problem) bool { return o.Key == p.Key && o.Cause == p.Cause }) {
				found[m.index] = append(found[m.index], p)
			}
		}
		a.addNotMoved(found, m)
	}
	return found
}

// Obsolete returns a test for a zone's own warnings about hosts that no longer hold, because
// the other zones have made its plan skip their cause.
func (a *Account) Obsolete(index int) func(*problem.Problem) bool {
	type fault struct {
		rule      normalize.Rule
		key, host normalize.Key
	}
	m := a.zones[index]
	if len(m.Plan.Skipped()) == 0 {
		return func(*problem.Problem) bool { return false }
	}
	stillBad := map[fault]bool{}
	for _, w := range check.BadHosts(m.view) {
		stillBad[fault{w.Rule, w.Key, w.Related[0]}] = true
	}
	return func(w *problem.Problem) bool {
		return (w.Rule == rule.AnswerNoHost || w.Rule == rule.AnswerHostCNAME) && !stillBad[fault{w.Rule, w.Key, w.Related[0]}]
	}
}

// A danglingPointer is a CNAME or a host that leads to nothing in another zone.
type danglingPointer struct {
	key normalize.Key
	pointer
}

func (d danglingPointer) warning(when string) problem.Problem {
	lacks := "has no address"
	if d.kind == zone.CNAME {
		lacks = "does not resolve"
	}
	return problem.Warn(rule.AnswerNoHost, d.key, "it points at %s, which %s%s; that name is in another of the zones, or leads to one", problem.Name(d.target), lacks, when).
		RelatedTo(normalize.Key{Name: d.target})
}

// isDangling reports whether a pointer whose target has to resolve leads to nothing.
func (a *Account) isDangling(side zone.Side, from *member, p pointer) bool {
	asked := query{types: zone.AddressTypes}
	switch {
	case p.typ == types.RRTypeCname && zone.IsChallenge(p.target): // It is empty between renewals.
		return false
	case p.typ == types.RRTypeCname:
		asked.types = zone.AllTypes
	case p.kind == zone.Alias:
		asked.types = zone.TypeOf(p.typ)
	case !zone.NeedsAddress(p.typ):
		return false
	}
	targets := a.targets(from, p)
	return len(targets) > 0 && !slices.ContainsFunc(targets, func(t place) bool { return a.serves(question{side, t, asked}) })
}

// dangling returns a zone's pointers that lead to nothing by way of another zone, after the plans.
func (a *Account) dangling(m *member) []danglingPointer {
	var found []danglingPointer
	leaves := func(t place) bool { return t.zone != m || a.leavesZone(t) }
	for _, name := range m.names() {
		s := a.step(zone.After, place{m, name})
		if s.source != name { // A delegation above it hides it, or the plan removes it.
			continue
		}
		for set := range m.view.Members(zone.After, m.view.Node(name)) {
			for _, p := range pointersOf(&m.Listing.Details, set.Key.Type, set.Set) {
				inUse := !s.delegated || slices.Contains(s.pointers, p)
				if inUse && p.kind != zone.Alias && slices.ContainsFunc(a.targets(m, p), leaves) && a.isDangling(zone.After, m, p) {
					found = append(found, danglingPointer{set.Key, p})
				}
			}
		}
	}
	return found
}

// changedOnTheWay returns the first zone whose plan changes the way from some places to
// their answer, or else the given zone.
func (a *Account) changedOnTheWay(places []place, otherwise *member) *member {
	seen := map[place]bool{}
	for ; len(places) > 0; places = places[1:] {
		p := places[0]
		if seen[p] {
			continue
		}
		seen[p] = true
		before, after := a.step(zone.Before, p), a.step(zone.After, p)
		if before.source != after.source || before.types != after.types || !slices.Equal(before.pointers, after.pointers) {
			return p.zone
		}
		places = append(places, a.next(zone.Before, p)...)
	}
	return otherwise
}

// mismatches finds a zone's delegations whose servers are not those of the child zone.
func (a *Account) mismatches(side zone.Side, parent *member) problem.List {
	var found problem.List
	for _, child := range a.children[parent] {
		name := child.apex()
		s := a.step(side, place{parent, name})
		if !s.delegated || s.source != name {
			continue
		}
		listed := parent.servers(side, name)
		agrees := func(m *member) bool {
			own := m.servers(side, name)
			return len(own) == 0 || slices.Equal(own, listed)
		}
		// Of several zones of this name, the delegation is compared with those that it leads to.
		isMeant := len(s.referrals) == 0 || s.referrals[0].zone.apex() != name || slices.Contains(s.referrals, place{child, name})
		if isMeant && !slices.ContainsFunc(a.public(name), agrees) {
			p := problem.Warn(rule.DelegationMismatch, normalize.Key{Name: name, Type: types.RRTypeNs},
				"the delegation lists %s, but the zone %s has the name servers %s", join(listed), problem.Name(name), join(child.servers(side, name)))
			found = append(found, p.WithFix("give the delegation the zone's name servers, unless it is meant to lead elsewhere"))
		}
	}
	return found
}

func join(names []normalize.Name) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = problem.Name(name)
	}
	return strings.Join(texts, ", ")
}

// undelegated reports a public zone that its parent does not delegate to. A delegation above
// it to someone else's servers may lead to it, and one with other servers is a mismatch.
func (a *Account) undelegated(child *member) problem.List {
	name := child.apex()
	var parents []*member
	for above := range upward(name.Parent()) {
		if len(parents) == 0 {
			parents = a.public(above)
		}
	}
	mayLeadHere := func(parent *member) bool {
		s := a.step(zone.After, place{parent, name})
		toNamesake := s.source == name && len(s.referrals) > 0 && !slices.Contains(s.referrals, place{child, name})
		return s.delegated && !toNamesake
	}
	if child.Listing.Private || len(parents) == 0 || slices.ContainsFunc(parents, mayLeadHere) {
		return nil
	}
	p := problem.Warn(rule.DelegationMissing, normalize.Key{Name: name, Type: types.RRTypeNs},
		"the zone %s does not delegate to this zone, so resolvers do not reach its record sets", problem.Name(parents[0].apex()))
	return problem.List{p.WithFix("add this zone's NS record set to " + problem.Name(parents[0].apex()))}
}
