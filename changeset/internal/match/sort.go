package match

import (
	"cmp"
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/zone"
)

const prefixLength = 12

// An item stands for a change in a sort. The first bytes of the name travel with it,
// which settles the order of most changes without a trip to memory.
type item struct {
	prefix [prefixLength]byte
	index  int32
}

// sortChanges sorts by key, and then by index.
func sortChanges(changes []zone.Change) {
	if len(changes) < 2 {
		return
	}
	both := make([]item, 2*len(changes))
	items, spare := both[:len(changes)], both[len(changes):]
	for i := range changes {
		items[i].index = int32(i)
		copy(items[i].prefix[:], changes[i].Key.Name.Bare())
	}
	sortItems(items, spare, 0, func(a, b item) int {
		if c := slices.Compare(a.prefix[:], b.prefix[:]); c != 0 {
			return c
		}
		x, y := &changes[a.index], &changes[b.index]
		return cmp.Or(x.Key.Compare(y.Key), int(x.Index-y.Index))
	})

	// Move the changes in place, one cycle of the permutation at a time.
	for start := range items {
		if int(items[start].index) == start {
			continue
		}
		held, to := changes[start], start
		for from := int(items[to].index); from != start; from = int(items[to].index) {
			changes[to], items[to].index = changes[from], int32(to)
			to = from
		}
		changes[to], items[to].index = held, int32(to)
	}
}

// sortItems is a radix sort of items whose prefixes agree before the byte at an index. It
// takes half the time of a comparison sort, which it uses only for small buckets.
func sortItems(items, spare []item, at int, compare func(a, b item) int) {
	const few = 12
	if len(items) <= few || at == prefixLength {
		slices.SortFunc(items, compare)
		return
	}
	var ends [128]int32 // A normalized name is ASCII.
	for i := range items {
		ends[items[i].prefix[at]%128]++
	}
	total := int32(0)
	for b, count := range ends {
		ends[b] = total
		total += count
	}
	for _, it := range items {
		end := &ends[it.prefix[at]%128]
		spare[*end] = it
		*end++
	}
	copy(items, spare)
	start := int32(0)
	for _, end := range ends {
		if end-start > 1 {
			sortItems(items[start:end], spare, at+1, compare)
		}
		start = end
	}
}
