package schedule

import (
	"cmp"

	"github.com/r53plan/r53plan/changeset/internal/zone"
)

// addPointers puts a name after the targets of what it writes, and before the removal
// of the targets that it stops pointing at.
func (b *builder) addPointers(n zone.Node) {
	v := b.view
	for i := range v.ChangesAt(n) {
		for _, p := range v.PointersOf(zone.After, i) {
			switch {
			case p.Kind != zone.Host:
				b.mustAwait(zone.After, vertex(n), p.Target, zone.AllTypes)
			case !v.KeepsPointer(zone.After, i, p):
				b.addHost(zone.After, n, p)
			}
		}
		for _, p := range v.PointersOf(zone.Before, i) {
			switch {
			case p.Kind == zone.Host && !v.KeepsPointer(zone.Before, i, p):
				b.addHost(zone.Before, n, p)
			case p.Kind != zone.Host && (b.purpose == forSkipping || !v.Follows(zone.After, n, p)):
				b.addLeaving(n, p)
			}
		}
	}
}

// addHost orders a record set and a host that it points at on one side only. If the name does
// not resolve for that type on the other side, nothing can break, and the edges are soft. They
// are never soft for a delegation, which affects every name beneath it.
func (b *builder) addHost(side zone.Side, n zone.Node, p zone.Pointer) {
	atStake := zone.NSType | b.view.Types(side.Other(), n) | b.view.Answers(side.Other(), n)
	if b.purpose == forSkipping || atStake.Has(zone.TypeOf(p.Type)) {
		b.mustAwait(side, vertex(n), p.Target, askedOf(p))
		return
	}
	edges := b.await(nil, side, vertex(n), p.Target, askedOf(p))
	b.softEdges = append(b.softEdges, edgeGroup{n, edges})
}

// askedOf returns the types that a client asks a host for.
func askedOf(host zone.Pointer) zone.Types {
	if zone.NeedsAddress(host.Type) {
		return zone.AddressTypes
	}
	return zone.AllTypes
}

// addLeaving keeps a target until a name has stopped following an alias or CNAME to it.
func (b *builder) addLeaving(n zone.Node, p zone.Pointer) {
	v, types := b.view, b.reliesOn(zone.Before, n)
	if p.Kind == zone.Alias {
		// An alias needs a record set of its own type, even if the name resolves in another way.
		source, ok := v.Source(zone.Before, p.Target)
		if ok && v.HasGroup(zone.Before, source, p.Type) && !v.HasGroup(zone.After, source, p.Type) {
			b.need(zone.Before, vertex(source), vertex(n))
		}
		if t := zone.TypeOf(p.Type); t != zone.CNAMEType {
			types = t
		}
	}
	b.mustAwait(zone.Before, vertex(n), p.Target, types)
}

// reliesOn returns the types for which a name relies on other names, on one side. A type that
// the name is about to lose anyway delays no removal, because that would tie the name to a
// target that changes its type.
func (b *builder) reliesOn(side zone.Side, n zone.Node) zone.Types {
	if side == zone.After || b.purpose == forSkipping {
		return zone.AllTypes
	}
	before, after := b.view.Answers(zone.Before, n), b.view.Answers(zone.After, n)
	return cmp.Or(after|zone.Shared(before, after), zone.AllTypes)
}
