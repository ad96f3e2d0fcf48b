package risk

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// These keep each name's work bounded.
const (
	// longestChain is how many aliases and CNAMEs are followed. A longer chain that is
	// changing counts as not resolving.
	longestChain = 16
	// few is how many of a branch's names, or of another name's writes, are tried. They are
	// alike in what they do to this name, and each is explored at its own.
	few = 8
)

func firstFew[T any](list []T) []T { return list[:min(len(list), few)] }

// A neighborhood is the part of a zone that decides whether one name is at risk.
type neighborhood struct {
	center *model.NameState
	// others may change what the center gets from them.
	others []*model.NameState
	// stubs has made-up record sets that stand for the rest of the zone.
	stubs []zone.Set
}

func newNeighborhood(center *model.NameState) *neighborhood {
	changing, stable := surroundings(center)
	seen := map[*model.NameState]bool{center: true}
	hood := &neighborhood{center: center, others: appendNew(nil, changing, seen)}
	stable = appendNew(nil, stable, seen)
	for _, n := range stable {
		hood.stubs = append(hood.stubs, typeStubs(n)...)
	}
	all := slices.Concat([]*model.NameState{center}, hood.others)
	if slices.ContainsFunc(slices.Concat(all, stable), func(n *model.NameState) bool { return n.Name.IsWildcard() }) {
		for _, n := range model.Filter(all, func(n *model.NameState) bool { return n.Branch == [2]*model.Branch{} }) {
			// No wildcard answers for it on either side. A name beneath it keeps that so.
			hood.stubs = append(hood.stubs, zone.Set{Name: new(`\000.` + n.Name.String()), Type: types.RRTypeTxt})
		}
	}
	return hood
}

// typeStubs returns a record set with no data for each of a stable name's types.
func typeStubs(n *model.NameState) []zone.Set {
	var sets []zone.Set
	for _, t := range knownTypes {
		if n.Answers[zone.Before].Own.Has(zone.TypeOf(t)) {
			sets = append(sets, zone.Set{Name: new(n.Name.String()), Type: t})
		}
	}
	return sets
}

var knownTypes = types.RRType("").Values()

// surroundings follows a name's links as far as the stable names. Either list may have repeats.
func surroundings(n *model.NameState) (changing, stable []*model.NameState) {
	// With no answer at stake and no loop in sight, an alias needs only its target to exist.
	hopsLeft := map[*model.NameState]int{n: 1}
	if n.ResolvesThroughout() || mayLoop(n) {
		hopsLeft[n] = longestChain
	}
	changing = []*model.NameState{n}
	visit := func(next *model.NameState, hops int) {
		known, seen := hopsLeft[next]
		if hops >= 0 && (!seen || hops > known) {
			hopsLeft[next] = hops
			changing = append(changing, next)
		}
	}
	for i := 0; i < len(changing); i++ { // which grows
		from := changing[i]
		for _, l := range from.AllLinks() {
			switch {
			case from.IsStable(l):
				stable = append(stable, l.To)
			case l.IsPointer:
				visit(l.To, hopsLeft[from]-1)
			default:
				visit(l.To, hopsLeft[from])
			}
		}
		for _, b := range from.Branch {
			for _, sibling := range firstFew(rrset.Get(b).Changed) {
				visit(sibling, 0)
			}
		}
	}
	return changing, stable
}

// appendNew appends the names that are not yet in seen, and adds them to it.
func appendNew(to, names []*model.NameState, seen map[*model.NameState]bool) []*model.NameState {
	for _, n := range names {
		if !seen[n] {
			seen[n] = true
			to = append(to, n)
		}
	}
	return to
}

func mayLoop(n *model.NameState) bool {
	return slices.ContainsFunc(n.Links[zone.After], func(l model.Link) bool { return l.To.Cycle == n.Cycle })
}

func (hood *neighborhood) countRequests() int {
	count := len(hood.center.Structural)
	for _, n := range hood.others {
		count += len(n.Structural)
	}
	return count
}

// requests returns the structural ones at the center, and a few at each other name.
func (hood *neighborhood) requests() []*model.Request {
	requests := slices.Clone(hood.center.Structural)
	for _, n := range hood.others {
		requests = append(requests, firstFew(n.Structural)...)
	}
	return requests
}

// A state is a neighborhood with some requests done, as a change for the planner to judge.
type state struct {
	unchanged, replaced []zone.Set
	keys                []normalize.Key // those of replaced
	drafts              []changeset.Draft
}

func (hood *neighborhood) state(done func(*model.Request) bool) *state {
	s := &state{}
	s.addCenter(hood.center, done)
	for _, n := range hood.others {
		s.addOther(n, done)
	}
	s.unchanged = append(s.unchanged, hood.stubs...)
	return s
}

// progress returns the write that a key holds, if any, and whether it differs from its start.
func progress(k *model.KeyState, done func(*model.Request) bool) (written *model.Request, changed bool) {
	if i := slices.IndexFunc(k.Writes, done); i >= 0 {
		return k.Writes[i], true
	}
	return nil, slices.ContainsFunc(k.Removals, done)
}

func (s *state) addCenter(n *model.NameState, done func(*model.Request) bool) {
	for _, set := range n.Untouched {
		s.unchanged = append(s.unchanged, *set)
	}
	for _, k := range n.Keys {
		written, changed := progress(k, done)
		if written != nil {
			s.drafts = append(s.drafts, written.Draft)
		}
		switch {
		case k.Start == nil:
		case changed:
			s.replace(k)
		default:
			s.unchanged = append(s.unchanged, *k.Start)
		}
	}
}

func (s *state) replace(k *model.KeyState) {
	s.replaced = append(s.replaced, *k.Start)
	s.keys = append(s.keys, k.Key)
}

// addOther adds a name whose writes are judged elsewhere. One record set of each type
// and target stands for the rest, so that many cost no more than a few.
func (s *state) addOther(n *model.NameState, done func(*model.Request) bool) {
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
	for _, set := range n.Untouched {
		add(set)
	}
	for _, k := range n.Keys {
		written, changed := progress(k, done)
		switch {
		case written != nil:
			add(&written.Draft.Set)
		case k.Start == nil:
		case !changed:
			add(k.Start)
		case len(n.Zone.Zone.Guardrails) > 0: // one may forbid the removal
			s.replace(k)
		}
	}
}
