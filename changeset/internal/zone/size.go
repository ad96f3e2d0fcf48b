package zone

import (
	"github.com/r53plan/r53plan/internal/rrset"
)

// A Size is what a record set, or some changes, count against the limits of a batch.
type Size struct{ Elements, Chars, Changes int }

// Plus returns the sum of two sizes.
func (a Size) Plus(b Size) Size {
	return Size{a.Elements + b.Elements, a.Chars + b.Chars, a.Changes + b.Changes}
}

// SizeOf returns the size of one change that carries s: nothing for nil. An alias
// counts as one value of its target's length.
func SizeOf(s *Set) Size {
	switch {
	case s == nil:
		return Size{}
	case s.AliasTarget != nil:
		return Size{Elements: 1, Chars: len(rrset.Get(s.AliasTarget.DNSName)), Changes: 1}
	}
	size := Size{Elements: len(s.ResourceRecords), Changes: 1}
	for _, r := range s.ResourceRecords {
		size.Chars += len(rrset.Get(r.Value))
	}
	return size
}

// Cost returns the size of replacing one record set by another. AWS does not say exactly how
// an UPSERT is counted, so Cost takes the larger of the possible readings.
func Cost(old, next Size, method Method) Size {
	replaced := Size{Elements: max(old.Elements, next.Elements), Chars: max(old.Chars, next.Chars)}
	switch method {
	case Upsert:
		return replaced.Plus(next)
	case DeleteAndUpsert:
		return old.Plus(replaced).Plus(next)
	default:
		return old.Plus(next)
	}
}
