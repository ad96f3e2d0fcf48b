package schedule

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/zone"
)

// The two limits that are balanced against each other.
const (
	byElements = iota
	byChars
)

// A load is how full a batch is.
type load struct {
	limits option.Limits
	used   zone.Size
}

// shares returns how much of each limit a size takes, on one scale.
func (l load) shares(s zone.Size) [2]int {
	return [2]int{byElements: s.Elements * l.limits.Chars, byChars: s.Chars * l.limits.Elements}
}

// A pool holds the units that are ready, by the limit that they weigh on most and then
// by weight. It gives out the heaviest that fits, and keeps the two limits filling at
// the same pace.
type pool struct {
	units  []unit
	queues [2][]queue
	after  []int32 // by unit, the next in its queue
}

// A queue holds the units of one weight, in the order that they came.
type queue struct {
	weight      int // a share of a limit
	first, last int32
}

// A spot locates a queue. The zero spot has no pool.
type spot struct {
	pool         *pool
	limit, index int
}

// search returns the index of the first queue that has at least a weight.
func search(queues []queue, weight int) int {
	low, high := 0, len(queues)
	for low < high { // slices.BinarySearchFunc would take most of the packer's time
		if middle := (low + high) / 2; queues[middle].weight < weight {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (p *pool) put(i int32, l load) {
	shares, limit := l.shares(p.units[i].size()), byElements
	if shares[byChars] > shares[byElements] {
		limit = byChars
	}
	// Rounding to whole values keeps the queues few.
	weight, queues := shares[limit]/l.limits.Chars*l.limits.Chars, p.queues[limit]
	at := search(queues, weight)
	if at == len(queues) || queues[at].weight != weight {
		p.queues[limit] = slices.Insert(queues, at, queue{weight, i, i})
		return
	}
	p.after[queues[at].last], queues[at].last = i, i
}

// find locates the heaviest unit that fits, preferring the limit that is less used.
func (p *pool) find(l load, maxGrowth int32) spot {
	used, limits := l.shares(l.used), [2]int{byChars, byElements}
	if used[byChars] > used[byElements] {
		limits = [2]int{byElements, byChars}
	}
	for _, limit := range limits {
		queues := p.queues[limit]
		left := l.limits.Elements*l.limits.Chars - used[limit]
		for at := search(queues, left+1) - 1; at >= 0; at-- {
			if u := &p.units[queues[at].first]; u.growth <= maxGrowth && Fits(l.used.Plus(u.size()), l.limits) {
				return spot{p, limit, at}
			}
		}
	}
	return spot{}
}

// take removes the first unit from a queue.
func (s spot) take() int32 {
	queues := s.pool.queues[s.limit]
	q := &queues[s.index]
	first := q.first
	if first == q.last {
		s.pool.queues[s.limit] = slices.Delete(queues, s.index, s.index+1)
	} else {
		q.first = s.pool.after[first]
	}
	return first
}
