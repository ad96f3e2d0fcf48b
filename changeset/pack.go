package changeset

import (
	"math"
	"slices"

	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/normalize"
)

// A packer fills batches with units whose predecessors have been placed. It takes
// the largest that fits, and keeps the two limits filling at the same pace.
type packer struct {
	limits Limits
	units  []unit
	next   graph.Graph // between units
	unitAt []int32     // by unit, its place in the order of sending
	batch  []int32     // by unit

	writes, growing, removals pool // growing is used only if the quota is near
	nearQuota                 bool
	writesLeft, left          int
	spare                     int32 // sets that the zone can still gain
	used                      size
	placed, current           int32
}

// pack places every site. The units are g's components, and each fits a batch.
func (p *planner) pack(g graph.Graph, of []int32, units []unit) {
	var edges []graph.Edge
	for v, u := range of {
		for _, w := range g.Next(int32(v)) {
			if of[w] != u {
				edges = append(edges, graph.Edge{From: u, To: of[w]})
				units[of[w]].waiting++
			}
		}
	}
	k := packer{
		limits: p.limits, units: units, next: graph.New(len(units), edges), left: len(units),
		unitAt: make([]int32, len(units)), batch: make([]int32, len(units)),
	}
	var net, gross int
	var ready []int32
	for i := range int32(len(units)) { // successors have lower numbers, so they are done first
		u := &units[i]
		u.writes = u.writes || slices.ContainsFunc(k.next.Next(i), func(w int32) bool { return units[w].writes })
		if u.writes {
			k.writesLeft++
		}
		if u.waiting == 0 {
			ready = append(ready, i)
		}
		net, gross = net+int(u.growth), gross+int(max(u.growth, 0))
	}
	count := max(p.zone.SetCount, len(p.current.sets))
	quota := max(p.limits.Sets, count, count+net)
	k.spare, k.nearQuota = int32(min(quota-count, gross)), count+gross > quota
	for _, u := range ready {
		k.offer(u)
	}
	if !k.run() {
		p.warn(normalize.Key{}, rule.LimitZone, "between batches the zone holds more than %d sets, as no removal can safely go earlier", quota)
	}
	for i := range p.sites {
		p.sites[i].unit, p.sites[i].batch = k.unitAt[of[i]], k.batch[of[i]]
	}
}

// run reports whether the zone stays within its quota after each batch.
func (k *packer) run() (withinQuota bool) {
	withinQuota = true
	for k.left > 0 {
		if u, ok := k.pick(); ok {
			k.place(u)
			continue
		}
		withinQuota = withinQuota && k.spare >= 0
		k.current, k.used = k.current+1, size{}
	}
	return withinQuota
}

func (k *packer) pick() (int32, bool) {
	if k.spare < 0 {
		if u, ok := k.removals.take(k, 0); ok {
			return u, true
		}
	}
	if u, ok := k.writes.take(k, math.MaxInt32); ok {
		return u, true
	}
	if u, ok := k.growing.take(k, k.spare); ok {
		return u, true
	}
	// Removals go last, unless they make room for a write that would fit the batch.
	if _, _, held := k.growing.find(k, math.MaxInt32); k.writesLeft == 0 || held {
		if u, ok := k.removals.take(k, 0); ok {
			return u, true
		}
	}
	if k.used == (size{}) { // the removals wait for a write: let them share its batch
		return k.growing.take(k, math.MaxInt32)
	}
	return 0, false
}

func (k *packer) offer(i int32) {
	switch u := &k.units[i]; {
	case u.size == size{} && (u.sites == 0 || u.writes):
		k.place(i)
	case !u.writes:
		k.removals.put(k, i)
	case k.nearQuota && u.growth > 0:
		k.growing.put(k, i)
	default:
		k.writes.put(k, i)
	}
}

func (k *packer) place(i int32) {
	u := &k.units[i]
	k.unitAt[i], k.batch[i] = k.placed, k.current
	k.used, k.spare, k.left = k.used.plus(u.size), k.spare-u.growth, k.left-1
	if u.sites > 0 {
		k.placed++
	}
	if u.writes {
		k.writesLeft--
	}
	for _, w := range k.next.Next(i) {
		if k.units[w].waiting--; k.units[w].waiting == 0 {
			k.offer(w)
		}
	}
}

// shares returns how much of each limit s takes, on one scale.
func (k *packer) shares(s size) [2]int {
	return [2]int{s.elements * k.limits.Chars, s.chars * k.limits.Elements}
}

// A pool holds units by the limit that they weigh on most, then by weight.
type pool [2][]shelf

type shelf struct {
	weight int // in elements, or their equivalent in characters
	units  []int32
}

func byWeight(s shelf, weight int) int { return s.weight - weight }

func (p *pool) put(k *packer, i int32) {
	shares, class := k.shares(k.units[i].size), 0
	if shares[1] > shares[0] {
		class = 1
	}
	weight := shares[class] / k.limits.Chars
	at, found := slices.BinarySearchFunc(p[class], weight, byWeight)
	if !found {
		p[class] = slices.Insert(p[class], at, shelf{weight: weight})
	}
	p[class][at].units = append(p[class][at].units, i)
}

// find locates the heaviest unit that fits, preferring the limit that is less used.
func (p *pool) find(k *packer, maxGrowth int32) (class, at int, ok bool) {
	used := k.shares(k.used)
	if used[1] <= used[0] {
		class = 1
	}
	for range 2 {
		room := k.limits.Elements - used[class]/k.limits.Chars
		at, _ = slices.BinarySearchFunc(p[class], room+1, byWeight)
		for at--; at >= 0; at-- {
			if u := &k.units[p[class][at].units[0]]; u.growth <= maxGrowth && k.used.plus(u.size).fits(k.limits) {
				return class, at, true
			}
		}
		class = 1 - class
	}
	return 0, 0, false
}

func (p *pool) take(k *packer, maxGrowth int32) (int32, bool) {
	class, at, ok := p.find(k, maxGrowth)
	if !ok {
		return 0, false
	}
	s := &p[class][at]
	u := s.units[0]
	if s.units = s.units[1:]; len(s.units) == 0 {
		p[class] = slices.Delete(p[class], at, at+1)
	}
	return u, true
}
