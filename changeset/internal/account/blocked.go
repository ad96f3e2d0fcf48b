package account

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/zone"
)

// This file finds the changes that rely on one that will not be made: a skipped name, or
// any name of a zone that has no plan.

// addSkipped records a skipped name, and the names beneath which its change might have
// made a target resolve: as a wildcard, as a delegation, or by ending a branch.
func (b *orderBuilder) addSkipped(p place) {
	b.skipped[p] = true
	for name := range p.zone.view.Upward(p.name) {
		b.nearSkipped[place{p.zone, name}] = p
	}
	if p.name.IsWildcard() {
		b.nearSkipped[place{p.zone, p.name.Parent()}] = p
	}
}

// leftUndone returns a place on the way to a name's answer whose changes will not be made.
func (b *orderBuilder) leftUndone(side zone.Side, start place) (place, bool) {
	seen := map[place]bool{start: true}
	for queue := []place{start}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		s := b.account.step(side, p)
		if p.zone.Failed || b.skipped[p] {
			return p, true
		}
		if delegation := (place{p.zone, s.source}); s.delegated && b.skipped[delegation] {
			return delegation, true
		}
		if cause, found := b.skippedNear(p); found && s.types == 0 && p.name != start.name {
			return cause, true
		}
		for _, next := range b.account.next(side, p) {
			if !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return place{}, false
}

func (b *orderBuilder) skippedNear(p place) (place, bool) {
	for name := range upward(p.name) {
		if cause, found := b.nearSkipped[place{p.zone, name}]; found {
			return cause, true
		}
	}
	return place{}, false
}

// addBlocked blocks the changes that would end an answer which a skipped change might keep.
func (b *orderBuilder) addBlocked(q question) {
	if !b.incomplete || !b.account.serves(q) || b.account.serves(q.on(zone.After)) {
		return
	}
	for _, side := range zone.Sides {
		if cause, found := b.leftUndone(side, q.place); found {
			b.blocked = append(b.blocked, block{b.whenReady(q), cause})
			return
		}
	}
}

// addBlockedPointers blocks a name that would start to point at a target that is missing
// because its change is skipped, or that may be missing from a zone that was not read.
func (b *orderBuilder) addBlockedPointers(p place) {
	if !b.incomplete {
		return
	}
	before := p.zone.pointers(zone.Before, p.name)
	for _, pointer := range p.zone.pointers(zone.After, p.name) {
		unread := slices.ContainsFunc(b.account.targets(p.zone, pointer), func(t place) bool { return t.zone.Unread })
		if slices.Contains(before, pointer) || !unread && !b.account.isDangling(zone.After, p.zone, pointer) {
			continue
		}
		if cause, found := b.leftUndone(zone.After, p); found {
			b.blocked = append(b.blocked, block{b.changed(nil, p.zone, p.name)[0], cause})
		}
	}
}
