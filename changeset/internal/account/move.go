package account

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// This file follows record sets from a parent zone to its child, or back.

// standsIn reports whether a zone has record sets that take the place of those of a name and type.
func (m *member) standsIn(side zone.Side, key normalize.Key) bool {
	has := m.view.Types(side, m.view.Node(key.Name))
	// A CNAME answers for every type, and must become an alias at a zone's apex.
	return has.Has(zone.TypeOf(key.Type)|zone.CNAMEType) || key.Type == types.RRTypeCname && has&^apexTypes != 0
}

var apexTypes = zone.TypeOf(types.RRTypeSoa) | zone.NSType

// keeper returns the zone whose record set resolvers get for a key, or would if it had one.
// A delegation's NS and DS belong to the parent.
func (a *Account) keeper(side zone.Side, key normalize.Key) *member {
	path := a.path(side, key.Name)
	ofDelegation := key.Type == types.RRTypeNs || key.Type == types.RRTypeDs
	if ofDelegation && len(path) > 1 && path[len(path)-1].apex() == key.Name {
		path = path[:len(path)-1]
	}
	if len(path) == 0 {
		return nil
	}
	last := path[len(path)-1]
	if s := a.step(side, place{last, key.Name}); s.delegated && (s.source != key.Name || !ofDelegation) {
		return nil
	}
	return last
}

// Moves returns, for each zone, the other zone of each record set that its plan removes
// because resolvers get it from there, or adds because they got it from there.
func (a *Account) Moves() []map[normalize.Key]normalize.Name {
	moves := make([]map[normalize.Key]normalize.Name, len(a.zones))
	for _, m := range a.zones {
		moves[m.index] = map[normalize.Key]normalize.Name{}
		for i := range m.view.Changes {
			c := &m.view.Changes[i]
			if other := a.otherEnd(m, c); other != nil {
				moves[m.index][c.Key] = other.apex()
			}
		}
	}
	return moves
}

// otherEnd returns the zone that a change moves a record set to or from, or nil.
func (a *Account) otherEnd(m *member, c *zone.Change) *member {
	side := zone.After
	switch {
	case m.Listing.Private, c.Has(zone.Before) && c.Has(zone.After):
		return nil
	case c.Has(zone.After) && a.keeper(zone.After, c.Key) != m:
		return nil
	case c.Has(zone.After):
		side = zone.Before
	}
	other := a.keeper(side, c.Key)
	if other == nil || other.apex() == m.apex() || other.Listing.IsApexSet(c.Key) || !other.standsIn(side, c.Key) {
		return nil
	}
	return other
}

// addNotMoved warns of each record set of a zone whose name passes to a zone that lacks it.
// The warning goes to the zone whose delegation changes.
func (a *Account) addNotMoved(found []problem.List, m *member) {
	for i := range m.Listing.All {
		key := zone.GroupOf(m.Listing.Key(i))
		from, to := a.keeper(zone.Before, key), a.keeper(zone.After, key)
		if from != m || to == nil || to == m || m.Listing.IsApexSet(key) || to.standsIn(zone.After, key) {
			continue
		}
		before, after := a.path(zone.Before, key.Name), a.path(zone.After, key.Name)
		cause := before[0]
		for _, z := range before {
			if slices.Contains(after, z) {
				cause = z
			}
		}
		p := problem.Warn(rule.AnswerNotMoved, key, "after this plan the zone %s answers for this name in place of %s, and it has no such record set",
			problem.Name(to.apex()), problem.Name(m.apex()))
		found[cause.index] = append(found[cause.index], p.WithFix("add it to "+problem.Name(to.apex())+", unless it is meant to go"))
	}
}
