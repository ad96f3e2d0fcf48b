package risk

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// These keep each name's work bounded.
const (
	// longestChain is how many aliases and CNAMEs are followed. A longer chain that is
	// changing counts as unanswered.
	longestChain = 16
	// few is how many of a branch's names, or of another name's writes, are tried. They are
	// alike in what they do to this name, and each is explored at its own.
	few = 8
)

func firstFew[T any](list []T) []T { return list[:min(len(list), few)] }

// A world is the part of a zone that decides one name's fate.
type world struct {
	home *place
	// others may change what home gets from them.
	others []*place
	// backdrop has made-up sets that stand for the rest of the zone.
	backdrop []zone.Set
}

func newWorld(home *place) *world {
	changing, steady := home.surroundings()
	seen := map[*place]bool{home: true}
	w := &world{home: home, others: appendNew(nil, changing, seen)}
	steady = appendNew(nil, steady, seen)
	for _, p := range steady {
		w.backdrop = append(w.backdrop, p.bareSets()...)
	}
	all := slices.Concat([]*place{home}, w.others)
	if slices.ContainsFunc(slices.Concat(all, steady), func(p *place) bool { return p.name.IsWildcard() }) {
		for _, p := range where(all, func(p *place) bool { return p.branch == [2]*branch{} }) {
			// No wildcard answers for it on either side. A name beneath it keeps that so.
			w.backdrop = append(w.backdrop, zone.Set{Name: new(`\000.` + p.name.String()), Type: types.RRTypeTxt})
		}
	}
	return w
}

// bareSets returns a set with no data for each of a steady name's types.
func (p *place) bareSets() []zone.Set {
	var sets []zone.Set
	for _, t := range knownTypes {
		if p.answers[zone.Before].own.Has(zone.TypeOf(t)) {
			sets = append(sets, zone.Set{Name: new(p.name.String()), Type: t})
		}
	}
	return sets
}

var knownTypes = types.RRType("").Values()

// surroundings follows a name's links as far as the steady names. Either list may have repeats.
func (p *place) surroundings() (changing, steady []*place) {
	// With no answer at stake and no loop in sight, an alias needs only its target to exist.
	hopsLeft := map[*place]int{p: 1}
	if p.hasLastingAnswer() || p.mayLoop() {
		hopsLeft[p] = longestChain
	}
	changing = []*place{p}
	visit := func(next *place, hops int) {
		known, seen := hopsLeft[next]
		if hops >= 0 && (!seen || hops > known) {
			hopsLeft[next] = hops
			changing = append(changing, next)
		}
	}
	for i := 0; i < len(changing); i++ { // which grows
		from := changing[i]
		for l := range from.allLinks {
			switch {
			case from.isSteady(l):
				steady = append(steady, l.to)
			case l.isPointer:
				visit(l.to, hopsLeft[from]-1)
			default:
				visit(l.to, hopsLeft[from])
			}
		}
		for _, b := range from.branch {
			for _, sibling := range firstFew(rrset.Get(b).changed) {
				visit(sibling, 0)
			}
		}
	}
	return changing, steady
}

// appendNew appends the places that are not yet in seen, and adds them to it.
func appendNew(to, places []*place, seen map[*place]bool) []*place {
	for _, p := range places {
		if !seen[p] {
			seen[p] = true
			to = append(to, p)
		}
	}
	return to
}

func (p *place) mayLoop() bool {
	return slices.ContainsFunc(p.links[zone.After], func(l link) bool { return l.to.cycle == p.cycle })
}

func (w *world) countMoves() int {
	count := len(w.home.moves)
	for _, p := range w.others {
		count += len(p.moves)
	}
	return count
}

// moves returns those at home, and a few at each other name.
func (w *world) moves() []*request {
	moves := slices.Clone(w.home.moves)
	for _, p := range w.others {
		moves = append(moves, firstFew(p.moves)...)
	}
	return moves
}

// A state is a world with some requests done, as a change for the planner to judge.
type state struct {
	unchanged, replaced []zone.Set
	keys                []normalize.Key // that change
	drafts              []changeset.Draft
}

func (w *world) state(done func(*request) bool) *state {
	s := &state{}
	s.addHome(w.home, done)
	for _, p := range w.others {
		s.addOther(p, done)
	}
	s.unchanged = append(s.unchanged, w.backdrop...)
	return s
}

// progress returns the write that a slot holds, if any, and whether it differs from its start.
func (s *slot) progress(done func(*request) bool) (written *request, changed bool) {
	if i := slices.IndexFunc(s.writes, done); i >= 0 {
		return s.writes[i], true
	}
	return nil, slices.ContainsFunc(s.removals, done)
}

func (s *state) addHome(p *place, done func(*request) bool) {
	for _, set := range p.kept {
		s.unchanged = append(s.unchanged, *set)
	}
	for _, slot := range p.slots {
		written, changed := slot.progress(done)
		if written != nil {
			s.drafts = append(s.drafts, written.draft)
		}
		switch {
		case slot.start == nil:
		case changed:
			s.replace(slot)
		default:
			s.unchanged = append(s.unchanged, *slot.start)
		}
	}
}

func (s *state) replace(slot *slot) {
	s.replaced = append(s.replaced, *slot.start)
	s.keys = append(s.keys, slot.key)
}

// addOther adds a name whose writes are judged elsewhere. One set of each type and
// target stands for the rest, so that a large group costs no more than a small one.
func (s *state) addOther(p *place, done func(*request) bool) {
	type shape struct {
		typ    types.RRType
		target string
	}
	seen := map[shape]bool{}
	add := func(set *zone.Set) {
		like := shape{set.Type, rrset.Get(rrset.Get(set.AliasTarget).DNSName)}
		if set.Type == types.RRTypeCname && len(set.ResourceRecords) > 0 {
			like.target = rrset.Get(set.ResourceRecords[0].Value)
		}
		if !seen[like] {
			seen[like] = true
			s.unchanged = append(s.unchanged, *set)
		}
	}
	for _, set := range p.kept {
		add(set)
	}
	for _, slot := range p.slots {
		written, changed := slot.progress(done)
		switch {
		case written != nil:
			add(&written.draft.Set)
		case slot.start == nil:
		case !changed:
			add(slot.start)
		case len(p.zone.Zone.Guardrails) > 0: // one may forbid the removal
			s.replace(slot)
		}
	}
}
