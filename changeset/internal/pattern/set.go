package pattern

import (
	"slices"

	"github.com/r53plan/r53plan/normalize"
)

// A Set holds patterns in a tree of their common beginnings, so that the cost of
// matching a name does not grow with their number. It is not safe for concurrent use.
type Set struct {
	states        []state // the first is the root
	active, spare []int32
	step          int // counts characters, to keep a state from being active twice
}

type state struct {
	edges     []edge
	afterStar int32 // the state that a star leads to, or 0
	loops     bool  // a star led here, so any character stays here
	ends      []int // the patterns that end here
	entered   int   // the last step at which it became active
}

type edge struct {
	on symbol
	to int32
}

// NewSet numbers the patterns from 0, in the order given.
func NewSet(patterns []Pattern) *Set {
	s := &Set{states: make([]state, 1)}
	for i, p := range patterns {
		at := int32(0)
		for _, on := range p.symbols {
			at = s.grow(at, on)
		}
		s.states[at].ends = append(s.states[at].ends, i)
	}
	return s
}

// grow returns the state that follows from on a symbol, which it adds if need be.
func (s *Set) grow(from int32, on symbol) int32 {
	if to := s.states[from].next(on); to != 0 {
		return to
	}
	to := int32(len(s.states))
	s.states = append(s.states, state{loops: on == star})
	if on == star {
		s.states[from].afterStar = to
	} else {
		s.states[from].edges = append(s.states[from].edges, edge{on, to})
	}
	return to
}

func (st *state) next(on symbol) int32 {
	if on == star {
		return st.afterStar
	}
	if i := slices.IndexFunc(st.edges, func(e edge) bool { return e.on == on }); i >= 0 {
		return st.edges[i].to
	}
	return 0
}

// AppendMatches appends the numbers of the patterns that match name, in full or
// relative to apex. A number may repeat.
func (s *Set) AppendMatches(found []int, name, apex normalize.Name) []int {
	full, relativeEnd := name.Bare(), 0
	if name == apex {
		s.restart()
		s.read(`\100`)
		found = s.appendEnds(found)
	} else if name.In(apex) {
		relativeEnd = max(len(full)-len(apex.Bare())-1, 0)
	}
	s.restart()
	if relativeEnd > 0 {
		s.read(full[:relativeEnd])
		found = s.appendEnds(found)
	}
	s.read(full[relativeEnd:])
	return s.appendEnds(found)
}

func (s *Set) restart() {
	s.step++
	s.active = s.active[:0]
	s.enter(0)
}

func (s *Set) read(listed string) {
	for listed != "" && len(s.active) > 0 {
		var on symbol
		on, listed = cut(listed)
		s.step++
		s.active, s.spare = s.spare[:0], s.active
		for _, at := range s.spare {
			if s.states[at].loops {
				s.enter(at)
			}
			if to := s.states[at].next(on); to != 0 {
				s.enter(to)
			}
		}
	}
}

// enter makes a state active, and those behind its stars, which may match nothing.
func (s *Set) enter(at int32) {
	st := &s.states[at]
	if st.entered == s.step {
		return
	}
	st.entered = s.step
	s.active = append(s.active, at)
	if st.afterStar != 0 {
		s.enter(st.afterStar)
	}
}

func (s *Set) appendEnds(found []int) []int {
	for _, at := range s.active {
		found = append(found, s.states[at].ends...)
	}
	return found
}
