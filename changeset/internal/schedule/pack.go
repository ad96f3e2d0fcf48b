package schedule

import (
	"math"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A packer fills batches with units whose predecessors have been placed.
type packer struct {
	units   []unit
	next    graph.Graph // between units
	waiting []int32     // by unit, its predecessors that have no place yet
	places  []Place     // by unit

	writes, growing, removals pool // growing is used only if the quota is near
	nearQuota, passedQuota    bool
	left, writesLeft          int
	spare                     int32 // record sets that the zone can still gain

	load   load  // of the batch being filled
	batch  int32 // its number
	placed int32 // units with names, so far
}

// pack returns the place of each unit. Every unit fits a batch.
func pack(v *zone.View, us units, limits option.Limits) ([]Place, problem.List) {
	k := newPacker(us, limits)
	var net, gross int
	for _, u := range us.all {
		net += int(u.growth)
		gross += int(max(u.growth, 0))
	}
	count := max(v.SetCount, v.Len())
	quota := max(limits.Sets, count, count+net)
	k.spare, k.nearQuota = int32(min(quota-count, gross)), count+gross > quota

	k.run()
	if !k.passedQuota {
		return k.places, nil
	}
	warning := problem.Warn(rule.LimitZone, normalize.Key{}, "between batches the zone holds more than %d record sets, as no removal can safely go earlier", quota)
	return k.places, problem.List{warning}
}

func newPacker(us units, limits option.Limits) *packer {
	count := len(us.all)
	k := &packer{units: us.all, waiting: make([]int32, count), places: make([]Place, count), left: count, load: load{limits: limits}}
	var edges []graph.Edge
	for from, u := range us.of {
		for _, to := range us.graph.Next(vertex(from)) {
			if w := us.of[to]; w != u {
				edges = append(edges, graph.Edge{From: u, To: w})
				k.waiting[w]++
			}
		}
	}
	k.next = graph.New(count, edges)
	empty := pool{units: us.all, after: make([]int32, count)} // a unit is in one pool, so they can share these
	k.writes, k.growing, k.removals = empty, empty, empty

	for i := range int32(count) { // successors have lower numbers, so they are done first
		u := &k.units[i]
		for _, w := range k.next.Next(i) {
			u.writes = u.writes || k.units[w].writes
		}
		if u.writes {
			k.writesLeft++
		}
		k.places[i].Free = true
	}
	return k
}

// run places every unit.
func (k *packer) run() {
	// Offering a unit can make others ready, but only ones with lower numbers.
	for i := range int32(len(k.units)) {
		if k.waiting[i] == 0 {
			k.offer(i)
		}
	}
	for k.left > 0 {
		next := k.choose()
		if next.pool != nil {
			k.place(next.take())
			continue
		}
		k.passedQuota = k.passedQuota || k.spare < 0
		k.batch++
		k.load.used = zone.Size{}
	}
}

// choose locates the next unit for the batch being filled, or returns the zero spot.
func (k *packer) choose() spot {
	const anyGrowth = math.MaxInt32
	if k.spare < 0 {
		if removal := k.removals.find(k.load, 0); removal.pool != nil {
			return removal
		}
	}
	if write := k.writes.find(k.load, anyGrowth); write.pool != nil {
		return write
	}
	if write := k.growing.find(k.load, k.spare); write.pool != nil {
		return write
	}
	// Removals go last, unless they make room for a write that would fit the batch.
	heldUp, removal := k.growing.find(k.load, anyGrowth), k.removals.find(k.load, 0)
	switch {
	case removal.pool != nil && (k.writesLeft == 0 || heldUp.pool != nil):
		return removal
	case k.load.used == zone.Size{}: // the removals wait for a write: let them share its batch
		return heldUp
	}
	return spot{}
}

// offer takes a unit whose predecessors all have places.
func (k *packer) offer(i int32) {
	switch u := &k.units[i]; {
	case u.size() == zone.Size{}:
		k.place(i)
	case !u.writes:
		k.removals.put(i, k.load)
	case k.nearQuota && u.growth > 0:
		k.growing.put(i, k.load)
	default:
		k.writes.put(i, k.load)
	}
}

func (k *packer) place(i int32) {
	u, place := &k.units[i], &k.places[i]
	place.Batch, place.Unit = k.batch, k.placed
	k.load.used = k.load.used.Plus(u.size())
	k.spare -= u.growth
	k.left--
	if u.hasNames {
		k.placed++
	}
	if u.writes {
		k.writesLeft--
	}
	for _, w := range k.next.Next(i) {
		k.places[w].Free = k.places[w].Free && place.Free && !u.hasNames
		k.waiting[w]--
		if k.waiting[w] == 0 {
			k.offer(w)
		}
	}
}
