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

// room is what a batch has left.
type room struct {
	limits option.Limits
	used   zone.Size
}

// shares returns how much of each limit a size takes, on one scale.
func (r room) shares(s zone.Size) [2]int {
	return [2]int{byElements: s.Elements * r.limits.Chars, byChars: s.Chars * r.limits.Elements}
}

// A pool holds the units that are ready, by the limit that they weigh on most and then
// by weight. It gives out the heaviest that fits, and keeps the two limits filling at
// the same pace.
type pool struct {
	queues [2][]queue
	after  []int32 // by unit, the next in its queue
}

// A queue holds the units of one weight, in the order that they came.
type queue struct {
	weight      int // a share of a limit
	first, last int32
}

// A spot locates a queue.
type spot struct{ limit, index int }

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

func (p *pool) put(i int32, size zone.Size, r room) {
	shares, limit := r.shares(size), byElements
	if shares[byChars] > shares[byElements] {
		limit = byChars
	}
	weight, queues := shares[limit]/r.limits.Chars*r.limits.Chars, p.queues[limit]
	at := search(queues, weight)
	if at == len(queues) || queues[at].weight != weight {
		p.queues[limit] = slices.Insert(queues, at, queue{weight, i, i})
		return
	}
	p.after[queues[at].last], queues[at].last = i, i
}

// find locates the heaviest unit that fits, preferring the limit that is less used.
func (p *pool) find(units []unit, r room, maxGrowth int32) (spot, bool) {
	used, limits := r.shares(r.used), [2]int{byChars, byElements}
	if used[byChars] > used[byElements] {
		limits = [2]int{byElements, byChars}
	}
	for _, limit := range limits {
		queues := p.queues[limit]
		left := r.limits.Elements*r.limits.Chars - used[limit]
		for at := search(queues, left+1) - 1; at >= 0; at-- {
			if u := &units[queues[at].first]; u.growth <= maxGrowth && Fits(r.used.Plus(u.size()), r.limits) {
				return spot{limit, at}, true
			}
		}
	}
	return spot{}, false
}

func (p *pool) take(units []unit, r room, maxGrowth int32) (int32, bool) {
	at, ok := p.find(units, r, maxGrowth)
	if !ok {
		return 0, false
	}
	q := &p.queues[at.limit][at.index]
	i := q.first
	if i == q.last {
		p.queues[at.limit] = slices.Delete(p.queues[at.limit], at.index, at.index+1)
	} else {
		q.first = p.after[i]
	}
	return i, true
}
