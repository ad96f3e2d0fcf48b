package zone

import (
	"hash/maphash"
	"math/bits"
)

// A table is a hash table of indexes, with open addressing. The built-in map would
// take most of the time of an ordinary Diff.
type table struct {
	slots []slot // at most two thirds full
	seed  maphash.Seed
}

type slot struct {
	hash    uint32
	ordinal int32 // the index plus one, so that the zero slot is empty
}

func newTable(capacity int) table {
	return table{slots: make([]slot, 1<<bits.Len(uint(capacity+capacity/2))), seed: maphash.MakeSeed()}
}

func (t *table) hash(s string) uint32 { return uint32(maphash.String(t.seed, s)) }

// find returns the slot whose index is wanted, or the empty one where it belongs.
func (t *table) find(hash uint32, wanted func(index int32) bool) *slot {
	for i := hash; ; i++ {
		s := &t.slots[int(i)&(len(t.slots)-1)]
		if s.ordinal == 0 || s.hash == hash && wanted(s.index()) {
			return s
		}
	}
}

// add stores an index that the table does not have.
func (t *table) add(hash uint32, index int32) {
	t.find(hash, func(int32) bool { return false }).fill(hash, index)
}

// index returns None for an empty slot.
func (s *slot) index() int32 { return s.ordinal - 1 }

func (s *slot) fill(hash uint32, index int32) { *s = slot{hash, index + 1} }
