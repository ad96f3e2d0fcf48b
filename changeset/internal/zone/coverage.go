package zone

import (
	"maps"
	"slices"

	"github.com/r53plan/r53plan/normalize"
)

// A Coverage says which parts of a zone have been read. It relies on one fact about Route
// 53's order: the names beneath a name directly follow it. The zero Coverage covers nothing.
type Coverage struct {
	next     map[normalize.Name]normalize.Name // for each name that was read, the one listed after it
	subtrees map[normalize.Name]bool
}

// AddName records that every record set at a name has been read, even if there is none.
// Next is the first other name that Route 53 lists after it, or zero at the end of the zone.
func (c *Coverage) AddName(name, next normalize.Name) {
	if c.next == nil {
		c.next = map[normalize.Name]normalize.Name{}
	}
	c.next[name] = next
	if !next.In(name) {
		c.AddSubtree(name)
	}
}

// AddSubtree records that every record set at or beneath a name has been read.
func (c *Coverage) AddSubtree(name normalize.Name) {
	if c.subtrees == nil {
		c.subtrees = map[normalize.Name]bool{}
	}
	c.subtrees[name] = true
}

// Clone returns a Coverage that can grow without changing c.
func (c *Coverage) Clone() Coverage {
	return Coverage{next: maps.Clone(c.next), subtrees: maps.Clone(c.subtrees)}
}

// HasName reports whether every record set at a name has been read.
func (c *Coverage) HasName(name normalize.Name) bool {
	_, read := c.next[name]
	return read || c.HasSubtree(name)
}

// HasSubtree reports whether every record set at or beneath a name has been read.
func (c *Coverage) HasSubtree(name normalize.Name) bool { return isAtOrBeneath(name, c.subtrees) }

func isAtOrBeneath(name normalize.Name, tops map[normalize.Name]bool) bool {
	for ; name != (normalize.Name{}); name = name.Parent() {
		if tops[name] {
			return true
		}
	}
	return false
}

// Needs are the parts of a zone that the planner asked about and that were not read. A
// result that was reached with any need is provisional: read them, and plan again.
type Needs struct {
	Whole    bool             // if true, the other fields are empty
	Names    []normalize.Name // sorted; none lies in one of Subtrees
	Subtrees []normalize.Name // sorted; none lies in another
}

// IsEmpty reports whether nothing is needed.
func (n Needs) IsEmpty() bool { return !n.Whole && len(n.Names)+len(n.Subtrees) == 0 }

// A partial is what a Listing of a part of a zone knows of the rest.
type partial struct {
	coverage *Coverage

	// These are the needs since the last TakeNeeds.
	whole           bool
	names, subtrees map[normalize.Name]bool
}

// NewPartialListing indexes a part of a zone. Sets holds exactly the record sets at the
// covered names. Any other name appears to be empty, and asking about it records a need.
// Unlike a whole listing, it is not safe for concurrent use.
func NewPartialListing(details Details, sets []Set, coverage *Coverage) *Listing {
	l := NewListing(details, sets)
	l.partial = newPartial(coverage)
	return l
}

func newPartial(coverage *Coverage) *partial {
	return &partial{coverage: coverage, names: map[normalize.Name]bool{}, subtrees: map[normalize.Name]bool{}}
}

// TakeNeeds returns the needs that were recorded since it was last called.
func (l *Listing) TakeNeeds() Needs {
	asked := l.partial
	if asked == nil {
		return Needs{}
	}
	l.partial = newPartial(asked.coverage)
	if asked.whole {
		return Needs{Whole: true}
	}
	names := slices.SortedFunc(maps.Keys(asked.names), normalize.Name.Compare)
	subtrees := slices.SortedFunc(maps.Keys(asked.subtrees), normalize.Name.Compare)
	return Needs{
		Names:    slices.DeleteFunc(names, func(n normalize.Name) bool { return isAtOrBeneath(n, asked.subtrees) }),
		Subtrees: slices.DeleteFunc(subtrees, func(n normalize.Name) bool { return isAtOrBeneath(n.Parent(), asked.subtrees) }),
	}
}

// IsPartial reports whether the listing was made by [NewPartialListing].
func (l *Listing) IsPartial() bool { return l.partial != nil }

// IsExcerpt reports whether the listing lacks record sets and cannot tell which: the caller
// of the public API gave a part of the zone, and a larger SetCount.
func (l *Listing) IsExcerpt() bool { return l.partial == nil && l.SetCount > l.Len() }

// Covers reports whether the listing has every record set at a name. It records no need.
func (l *Listing) Covers(name normalize.Name) bool {
	return l.partial == nil || !name.In(l.Apex) || name == normalize.Name{} || l.partial.coverage.HasName(name)
}

// NeedName records a need for a name, unless it is covered.
func (l *Listing) NeedName(name normalize.Name) {
	if !l.Covers(name) {
		l.partial.names[name] = true
	}
}

func (l *Listing) needSubtree(name normalize.Name) {
	if l.partial != nil && !l.partial.coverage.HasSubtree(name) {
		l.partial.subtrees[name] = true
	}
}

// NeedWhole records a need for the whole zone. After any other need it does nothing: the
// question may then arise only because a name seemed empty, and the next pass will tell.
func (l *Listing) NeedWhole() {
	if p := l.partial; p != nil && len(p.names)+len(p.subtrees) == 0 {
		p.whole = true
	}
}

// NeedWholeNow is NeedWhole for a question that no other need can make moot.
func (l *Listing) NeedWholeNow() {
	if l.partial != nil {
		l.partial.whole = true
	}
}

// hasUnreadBeneath reports whether a name that is not covered is known to lie beneath top.
// It records a need if the coverage does not tell.
func (l *Listing) hasUnreadBeneath(top normalize.Name) bool {
	if l.partial == nil || !l.Covers(top) || l.partial.coverage.HasSubtree(top) {
		return false
	}
	coverage := l.partial.coverage
	name := top
	for range len(coverage.next) {
		next, known := coverage.next[name]
		if !known {
			break
		}
		if !next.In(top) {
			return false
		}
		if !coverage.HasName(next) {
			return true
		}
		name = next
	}
	l.needSubtree(top)
	return false
}
