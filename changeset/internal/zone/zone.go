// Package zone holds what the planner knows of a zone: a [Listing], which indexes its current
// record sets; the [Change] of each key that differs; and a read-only [View] of the zone
// before and after those changes. A Listing may cover only a part of the zone, and then
// records its [Needs].
package zone

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/normalize"
)

// Set is the SDK's record set. The stages borrow the caller's record sets and never write to them.
type Set = types.ResourceRecordSet

// SameSet reports whether two record sets at one key mean the same. Nil is no record set.
func SameSet(a, b *Set) bool { return a == b || a != nil && b != nil && normalize.EqualData(a, b) }

// GroupOf returns the key that stands for a group: all the record sets of one name and type.
func GroupOf(k normalize.Key) normalize.Key { return normalize.Key{Name: k.Name, Type: k.Type} }

// A SetIndex locates one of the zone's current record sets in a [Listing].
type SetIndex int32

// An InputIndex locates a record set or a change in the list that the caller gave.
type InputIndex int32

// A ChangeIndex locates a change in a [View].
type ChangeIndex int32

// None stands for no SetIndex, InputIndex or Node.
const None = -1

// Details are the facts about a zone that its record sets do not show.
type Details struct {
	Apex          normalize.Name // zero only in the preview of a zone that has no name yet
	ID            string         // bare; may be empty
	Private       bool
	Undescribed   bool // GetHostedZone was not called, so Private may be wrong
	Protections   []types.ResourceRecordSetProtection
	Guardrails    []types.ChangeGuardrailName
	SetCount      int // the size of the zone, if some record sets were not read; may be 0
	LinkedService string
}

// Guards reports whether an optional guardrail is on.
func (d *Details) Guards(name types.ChangeGuardrailName) bool {
	return slices.Contains(d.Guardrails, name)
}

// IsApexSet reports whether k is the apex NS or SOA, which can be edited and not removed.
func (d *Details) IsApexSet(k normalize.Key) bool {
	return (k.Type == types.RRTypeNs || k.Type == types.RRTypeSoa) && k.Name == d.Apex
}

// A Side is the zone before the changes or after them. Most rules of order hold for both
// sides, with the direction reversed.
type Side uint8

// The sides.
const (
	Before Side = iota
	After
)

// Sides lists both sides, for loops.
var Sides = [...]Side{Before, After}

// Other returns the opposite side.
func (s Side) Other() Side { return 1 - s }

// A Claim says whether the caller owns one of the zone's record sets, and where the caller's
// input mentions it.
type Claim struct {
	Index   InputIndex // where the caller's list mentions it, or None
	Foreign bool       // it is not the caller's
}

// Mentioned reports whether the caller's list has the record set's key.
func (c Claim) Mentioned() bool { return c.Index != None }

// Types is a set of record types. All the types that Route 53 lacks share one bit.
type Types uint32

// The types, one bit each.
const (
	unknownType Types = 1 << iota
	typeA
	typeAAAA
	CNAMEType
	NSType
	typeMX
	typeSRV
	typeHTTPS
	typeSVCB
	typeNAPTR
	TXTType
	firstOtherType
)

// The sets of types that the stages name.
const (
	AddressTypes = typeA | typeAAAA
	HostTypes    = NSType | typeMX | typeSRV | typeHTTPS | typeSVCB | typeNAPTR // their values name hosts
	AllTypes     = ^Types(0)
)

var allKnown = types.RRType("").Values()

// TypeOf returns the Types that holds only t, which must be in upper case.
func TypeOf(t types.RRType) Types {
	switch t {
	case types.RRTypeA:
		return typeA
	case types.RRTypeAaaa:
		return typeAAAA
	case types.RRTypeCname:
		return CNAMEType
	case types.RRTypeNs:
		return NSType
	case types.RRTypeMx:
		return typeMX
	case types.RRTypeSrv:
		return typeSRV
	case types.RRTypeHttps:
		return typeHTTPS
	case types.RRTypeSvcb:
		return typeSVCB
	case types.RRTypeNaptr:
		return typeNAPTR
	case types.RRTypeTxt:
		return TXTType
	}
	i := slices.Index(allKnown, t)
	if i < 0 {
		return unknownType
	}
	return firstOtherType << i
}

// IsKnown reports whether Route 53 has a type, as far as the SDK knows.
func IsKnown(t types.RRType) bool { return TypeOf(t) != unknownType }

// Has reports whether the two Types have a type in common.
func (ts Types) Has(other Types) bool { return ts&other != 0 }

// Shared returns the types of query that two sets of types both serve. A client that looks
// up a host takes either kind of address, so A on one side and AAAA on the other count.
func Shared(a, b Types) Types {
	if a.Has(AddressTypes) && b.Has(AddressTypes) && !a.Has(b&AddressTypes) {
		return a&b | AddressTypes
	}
	return a & b
}

// Len returns the number of types.
func (ts Types) Len() int { return bits.OnesCount32(uint32(ts)) }

// Each yields the types one by one.
func (ts Types) Each(yield func(Types) bool) {
	for ts != 0 {
		lowest := ts & -ts
		if !yield(lowest) {
			return
		}
		ts &^= lowest
	}
}

// IsChallenge reports whether a name is that of an ACME challenge (RFC 8555, section 8.4),
// whose tokens come and go.
func IsChallenge(name normalize.Name) bool { return strings.HasPrefix(name.Bare(), "_acme-challenge.") }
