package account

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// This file resolves a name across zones, one step at a time.

// A place is a name as one zone sees it.
type place struct {
	zone *member
	name normalize.Name
}

type sidedPlace struct {
	side zone.Side
	place
}

func placesIn(zones []*member, name normalize.Name) []place {
	places := make([]place, len(zones))
	for i, m := range zones {
		places[i] = place{m, name}
	}
	return places
}

// A pointer is a record set's reference to a name, in any zone.
type pointer struct {
	typ    types.RRType
	kind   zone.Kind
	target normalize.Name
}

// pointersOf returns the pointers of a record set. An alias to an AWS service has none.
func pointersOf(d *zone.Details, t types.RRType, s *zone.Set) []pointer {
	if s.AliasTarget != nil {
		if target := zone.AliasName(s); d.HoldsTarget(target, s) {
			return []pointer{{t, zone.Alias, target}}
		}
		return nil
	}
	kind := zone.Host
	if t == types.RRTypeCname {
		kind = zone.CNAME
	}
	var pointers []pointer
	for _, host := range zone.HostsOf(t, s) {
		pointers = append(pointers, pointer{t, kind, host})
	}
	return pointers
}

// pointers returns the pointers of all the record sets at a name, sorted and without repeats.
func (m *member) pointers(side zone.Side, name normalize.Name) []pointer {
	var pointers []pointer
	for set := range m.view.Members(side, m.view.Node(name)) {
		pointers = append(pointers, pointersOf(&m.Listing.Details, set.Key.Type, set.Set)...)
	}
	slices.SortFunc(pointers, func(a, b pointer) int {
		return cmp.Or(cmp.Compare(a.typ, b.typ), a.target.Compare(b.target), cmp.Compare(a.kind, b.kind))
	})
	return slices.Compact(pointers)
}

// A step is what one zone says of a name.
type step struct {
	// delegated says that source is a delegation. With no referrals, it leads out of the account.
	delegated bool
	// referrals has the places that answer instead: the name in a child zone, or a wildcard.
	referrals []place
	// source is the name whose record sets are used: the name itself, a wildcard or a
	// delegation. It is zero if there is none.
	source normalize.Name
	// branch is set if source is a wildcard. A record set at or beneath it would hide the wildcard.
	branch   normalize.Name
	types    zone.Types
	pointers []pointer
}

func (a *Account) step(side zone.Side, p place) *step {
	key := sidedPlace{side, p}
	if a.steps[key] == nil {
		a.steps[key] = a.findStep(side, p)
	}
	return a.steps[key]
}

func (a *Account) findStep(side zone.Side, p place) *step {
	if p.zone.Unread {
		return &step{delegated: true, referrals: placesIn(a.highestBelow(p.zone.apex(), p.name), p.name)}
	}
	v := p.zone.view
	n := v.Node(p.name)
	if delegation, delegated := v.Delegation(side, n); delegated {
		name := v.Name(delegation)
		// Glue is left out, as the zone's own plan keeps it in order.
		servers := slices.DeleteFunc(p.zone.pointers(side, name), func(server pointer) bool {
			return server.typ != types.RRTypeNs || server.target.In(name)
		})
		return &step{delegated: true, referrals: placesIn(a.referrals(side, p.zone, name, p.name), p.name), source: name, pointers: servers}
	}
	if cover, covered := v.Cover(side, n); covered {
		wildcard := v.Name(cover.Wildcard)
		return &step{referrals: []place{{p.zone, wildcard}}, source: wildcard, branch: cover.Branch}
	}
	if v.Types(side, n) == 0 {
		return &step{}
	}
	return &step{source: p.name, types: v.Types(side, n), pointers: p.zone.pointers(side, p.name)}
}

// targets returns the places that may be asked for a pointer's target. With none, the
// target is outside the account.
func (a *Account) targets(from *member, p pointer) []place {
	if p.kind == zone.Alias {
		return []place{{from, p.target}}
	}
	return placesIn(a.entries(from, p.target), p.target)
}

// next returns every place that resolving a name may lead to in one step.
func (a *Account) next(side zone.Side, p place) []place {
	s := a.step(side, p)
	places := slices.Clone(s.referrals)
	for _, pointer := range s.pointers {
		places = append(places, a.targets(p.zone, pointer)...)
	}
	return places
}

// leavesZone reports whether resolving a name may lead into another zone of the account,
// before, after or between the changes.
func (a *Account) leavesZone(start place) bool {
	// The search stops at the first way out, so only that path is known to leave. If it finds
	// none, that holds for every place that it saw.
	seen := map[place]bool{}
	var search func(p place) bool
	search = func(p place) bool {
		if p.zone != start.zone {
			return true
		}
		if known, ok := a.leaving[p]; ok || seen[p] {
			return known
		}
		seen[p] = true
		leaves := slices.ContainsFunc(append(a.next(zone.Before, p), a.next(zone.After, p)...), search)
		if leaves {
			a.leaving[p] = true
		}
		return leaves
	}
	leaves := search(start)
	if !leaves {
		for p := range seen {
			a.leaving[p] = false
		}
	}
	return leaves
}

// A query is what a client wants of a name.
type query struct {
	types     zone.Types // an answer of any one of them will do
	withHosts bool       // the client goes on to look up the hosts in the answer
}

// A question is a query for a place on one side.
type question struct {
	side zone.Side
	place
	query
}

func (q question) on(side zone.Side) question { return question{side, q.place, q.query} }

// A choice is questions of which one must be served.
type choice []question

// needs returns what a question depends on. It is served if ok and every choice is.
func (a *Account) needs(q question) (choices []choice, ok bool) {
	need := func(places []place, asked query) {
		var c choice
		for _, p := range places {
			c = append(c, question{q.side, p, asked})
		}
		if len(c) > 0 { // What lies outside the account is taken to resolve.
			choices = append(choices, c)
		}
	}
	s := a.step(q.side, q.place)
	held := s.types & q.types
	switch {
	case len(s.referrals) > 0:
		need(s.referrals, q.query)
		return choices, true
	case s.delegated, s.types.Has(zone.CNAMEType):
	case held == 0:
		return nil, false
	case q.types.Len() > 1:
		var c choice
		for t := range held.Each {
			c = append(c, question{q.side, q.place, query{t, q.withHosts}})
		}
		return []choice{c}, true
	}
	for _, p := range s.pointers {
		switch asked := q.types.Has(zone.TypeOf(p.typ)); {
		case p.typ == types.RRTypeCname, p.kind == zone.Alias && asked:
			need(a.targets(q.zone, p), q.query)
		case p.kind == zone.Host && asked && q.withHosts:
			need(a.targets(q.zone, p), query{types: zone.AddressTypes})
		}
	}
	return choices, true
}

// serves reports whether every client that asks a question gets what it wants.
func (a *Account) serves(q question) bool {
	if known, ok := a.served[q]; ok {
		return known
	}
	a.served[q] = false // That is what a loop serves.
	choices, ok := a.needs(q)
	unserved := func(c choice) bool { return !slices.ContainsFunc(c, a.serves) }
	a.served[q] = ok && !slices.ContainsFunc(choices, unserved)
	return a.served[q]
}

// queries returns a query for each thing that a client of these zones could rely on.
func (a *Account) queries() []query {
	var inUse zone.Types
	for _, m := range a.zones {
		for name := range m.view.Names {
			n := m.view.Node(name)
			inUse |= m.view.Types(zone.Before, n) | m.view.Types(zone.After, n)
		}
	}
	queries := []query{{types: zone.AddressTypes}}
	for t := range (inUse &^ zone.CNAMEType &^ zone.TypeOf(types.RRTypeSoa)).Each {
		queries = append(queries, query{types: t})
		if t.Has(zone.HostTypes) {
			queries = append(queries, query{t, true})
		}
	}
	return queries
}

// path returns the zones that a public resolver passes through for a name, from the highest
// to the one that answers or delegates it elsewhere. It is empty if that cannot be told,
// as when the name is in several zones of one name and nothing says which is in use.
func (a *Account) path(side zone.Side, name normalize.Name) []*member {
	var path []*member
	for places := placesIn(a.roots(name), name); len(places) > 0; {
		if len(places) > 1 {
			return nil
		}
		path = append(path, places[0].zone)
		s := a.step(side, places[0])
		if !s.delegated {
			break
		}
		places = s.referrals
	}
	return path
}
