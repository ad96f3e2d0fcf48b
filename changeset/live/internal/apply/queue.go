package apply

import (
	"math/rand/v2"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
)

// A queue hands out a plan's units in pieces that are safe to send. It takes them in order,
// except that a free unit may overtake others. Once a unit is rejected it hands out only
// free ones, since any other may depend on that one.
type queue struct {
	units  []plan.Unit
	states []unitState
	// head is an index before which no unit can be taken any more.
	head int
	// piece has the indexes of the units that were taken last.
	piece []int
	// suspects has the indexes of the free units that are still to be tried alone.
	suspects []int
	// onlyFree says that a unit has been rejected.
	onlyFree bool
}

type unitState uint8

const (
	waiting   unitState = iota
	suspected           // It waits to be tried alone.
	taken               // It is in the current piece, or applied.
	rejected
)

func newQueue(units []plan.Unit, suspects read.Names) *queue {
	q := &queue{units: units, states: make([]unitState, len(units))}
	for i, unit := range units {
		if unit.Free && changesAny(unit, suspects) {
			q.suspects = append(q.suspects, i)
			q.states[i] = suspected
		}
	}
	// A run may stop before it has tried them all, and the next must not stop at the same ones.
	rand.Shuffle(len(q.suspects), func(i, j int) { q.suspects[i], q.suspects[j] = q.suspects[j], q.suspects[i] })
	return q
}

func (q *queue) isReady(i int) bool {
	return q.states[i] == waiting && (q.units[i].Free || !q.onlyFree)
}

// take returns up to size of the next units, all from one batch.
func (q *queue) take(size int) []plan.Unit {
	for q.head < len(q.units) && !q.isReady(q.head) {
		q.head++
	}
	var indexes []int
	for i := q.head; i < len(q.units) && len(indexes) < size && q.units[i].Batch == q.units[q.head].Batch; i++ {
		if q.isReady(i) {
			indexes = append(indexes, i)
		}
	}
	return q.takeAt(indexes...)
}

// takeSuspect returns the next suspect as a piece by itself, or nil if there is none.
func (q *queue) takeSuspect() []plan.Unit {
	if len(q.suspects) == 0 {
		return nil
	}
	next := q.suspects[0]
	q.suspects = q.suspects[1:]
	return q.takeAt(next)
}

// takeFree returns a free unit that is no suspect as a piece by itself, or nil if there is
// none. The function choose picks its position among so many.
func (q *queue) takeFree(choose func(count int) int) []plan.Unit {
	var free []int
	for i, unit := range q.units {
		if unit.Free && q.states[i] == waiting {
			free = append(free, i)
		}
	}
	if len(free) == 0 {
		return nil
	}
	return q.takeAt(free[choose(len(free))])
}

func (q *queue) takeAt(indexes ...int) []plan.Unit {
	q.piece = indexes
	var piece []plan.Unit
	for _, i := range indexes {
		q.states[i] = taken
		piece = append(piece, q.units[i])
	}
	return piece
}

// finish notes that the current piece is applied, and returns its size.
func (q *queue) finish() int {
	size := len(q.piece)
	q.piece = nil
	return size
}

// putBack returns the current piece to the queue, and sets aside its units at rejected names.
func (q *queue) putBack(rejectedNames read.Names) {
	for _, i := range q.piece {
		q.states[i] = waiting
		if changesAny(q.units[i], rejectedNames) {
			q.states[i], q.onlyFree = rejected, true
		}
	}
	q.piece = nil
}

// unsent returns the units that are not taken, in their order.
func (q *queue) unsent() []plan.Unit {
	var units []plan.Unit
	for i, unit := range q.units {
		if q.states[i] != taken {
			units = append(units, unit)
		}
	}
	return units
}

// batchesLeft returns how many of the plan's batches there are from the next waiting unit on.
func (q *queue) batchesLeft() int {
	for i := q.head; i < len(q.units); i++ {
		if q.states[i] == waiting {
			return q.units[len(q.units)-1].Batch - q.units[i].Batch + 1
		}
	}
	return 0
}
