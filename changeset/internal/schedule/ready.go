package schedule

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
)

// This file finds when a name has its answers, which may come through other names.

// A question is about the answers at a name, on one side: of one type, or of all.
type question struct {
	side  zone.Side
	name  zone.Node
	types zone.Types
}

type sidedName struct {
	side zone.Side
	name normalize.Name
}

// always stands for no vertex: the answers are there in every batch.
const always vertex = -1

// await appends the edges that have a vertex wait for a target's answers of some types.
// It asks about each type by itself, so that a chain is walked once for each type and
// not once for each combination of them.
func (b *builder) await(edges []graph.Edge, side zone.Side, waiting vertex, target zone.Node, types zone.Types) []graph.Edge {
	wait := func(types zone.Types) {
		ready := b.whenReady(question{side, target, types})
		if ready != always {
			edges = append(edges, edge(side, ready, waiting))
		}
	}
	if types == zone.AllTypes {
		wait(types)
		return edges
	}
	for t := range types.Each {
		wait(t)
	}
	return edges
}

// mustAwait is await for edges that are never dropped.
func (b *builder) mustAwait(side zone.Side, waiting vertex, target zone.Node, types zone.Types) {
	var room [4]graph.Edge // not b.needed itself, which grows on the way
	edges := b.await(room[:0], side, waiting, target, types)
	b.needed = append(b.needed, edges...)
}

// whenReady returns the vertex from which a name has its answers of the side after, or
// up to which it has those of the side before.
func (b *builder) whenReady(q question) vertex {
	if known, ok := b.ready[q]; ok {
		return known
	}
	v, own := b.view, always
	if v.IsChanged(q.name) && matters(v, q) {
		own = vertex(q.name)
	}
	followed, hosts := v.Followed(q.side, q.name), v.Hosts(q.side, q.name)
	delegation, delegated := v.DelegationAbove(q.side, q.name)
	cover, covered := v.Cover(q.side, q.name)
	if len(followed)+len(hosts) == 0 && !delegated && !covered {
		return own
	}

	ready := b.milestone()
	b.ready[q] = ready
	if own != always {
		b.need(q.side, own, ready)
	}
	for _, p := range followed {
		b.mustAwait(q.side, ready, p.Target, q.types)
	}
	for _, p := range hosts {
		if q.types.Has(zone.TypeOf(p.Type)) && !keepsAddress(v, p.Target) {
			b.mustAwait(q.side, ready, p.Target, zone.AddressTypes)
		}
	}
	if delegated {
		b.mustAwait(q.side, ready, delegation, q.types)
	}
	if covered {
		gone := b.whenGone(q.side, cover.Branch)
		b.mustAwait(q.side, ready, cover.Wildcard, q.types)
		b.need(q.side, gone, ready)
	}
	return ready
}

// keepsAddress reports whether a host has an address on both sides, and so in every
// batch. Under a delegation, that would say nothing of its glue.
func keepsAddress(v *zone.View, host zone.Node) bool {
	for _, side := range zone.Sides {
		_, delegated := v.Delegation(side, host)
		if delegated || !v.Answers(side, host).Has(zone.AddressTypes) {
			return false
		}
	}
	return true
}

// whenGone returns the milestone from which a branch that a wildcard covers has no record sets.
func (b *builder) whenGone(side zone.Side, branch normalize.Name) vertex {
	key := sidedName{side, branch}
	if _, ok := b.gone[key]; !ok {
		b.gone[key] = b.milestone()
	}
	return b.gone[key]
}

// matters reports whether the record sets that point at a changed name must be ordered against
// its change. A change of values alone matters only if their hosts resolve on this side and
// not on the other.
func matters(v *zone.View, q question) bool {
	if q.types.Has(zone.HostTypes) {
		workHereOnly := v.DeadEnds(q.side.Other(), q.name) &^ v.DeadEnds(q.side, q.name)
		if workHereOnly.Has(q.types) {
			return true
		}
	}
	had, has := v.Types(zone.Before, q.name), v.Types(zone.After, q.name)
	if q.side == zone.Before {
		lost := v.Answers(zone.Before, q.name) &^ v.Answers(zone.After, q.name)
		if _, delegated := v.DelegationAbove(zone.Before, q.name); delegated {
			lost |= had &^ has & zone.AddressTypes // they may be glue
		}
		return lost.Has(q.types) || has == 0 || (had &^ has).Has(zone.NSType)
	}
	// A name that moves its own pointers goes first too, or the two could form a loop.
	return has&^had != 0 || !slices.Equal(v.Followed(zone.Before, q.name), v.Followed(zone.After, q.name))
}
