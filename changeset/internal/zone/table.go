package zone

import (
	"hash/maphash"
	"math/bits"
)

// A table is a hash table of indexes, with open addressing. The built-in map would
// take most of the time of an ordinary Diff.
type table[I ~int32] struct {
	slots []slot[I] // at most two thirds full
	seed  maphash.Seed
}

type slot[I ~int32] struct {
	hash    uint32
	ordinal I // the index plus one, so that the zero slot is empty
}

func newTable[I ~int32](capacity int) table[I] {
	return table[I]{slots: make([]slot[I], 1<<bits.Len(uint(capacity+capacity/2))), seed: maphash.MakeSeed()}
}

func (t *table[I]) hash(s string) uint32 { return uint32(maphash.String(t.seed, s)) }

// find returns the slot whose index is wanted, or the empty one where it belongs.
func (t *table[I]) find(hash uint32, wanted func(index I) bool) *slot[I] {
	for i := hash; ; i++ {
		s := &t.slots[int(i)&(len(t.slots)-1)]
		if s.ordinal == 0 || s.hash == hash && wanted(s.index()) {
			return s
		}
	}
}

// add stores an index that the table does not have.
func (t *table[I]) add(hash uint32, index I) {
	t.find(hash, func(I) bool { return false }).fill(hash, index)
}

// index returns None for an empty slot.
func (s *slot[I]) index() I { return s.ordinal - 1 }

func (s *slot[I]) fill(hash uint32, index I) { *s = slot[I]{hash, index + 1} }
