package zone

import (
	"math"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Change is one key whose record set is to be created, updated or removed.
type Change struct {
	Key normalize.Key
	// Records has, by side, the record set as listed and as it is to be sent. It is the zero
	// Record where there is none.
	Records [2]Record
	Listed  SetIndex   // None for a new key
	Index   InputIndex // None for a removal that the caller's list only implies
	// Invalid marks a change that has a problem of its own. It is kept so that the other changes
	// are judged as if it had been valid.
	Invalid bool
	// Asked is how the caller of Patch was going to send the change.
	Asked Method
}

// A Method is the actions that a change is sent with.
type Method uint8

// The methods. The DELETE of a record set that does not exist is left out.
const (
	DeleteAndCreate Method = iota
	Upsert                 // unconditional: it overwrites a concurrent edit
	DeleteAndUpsert        // conditional, and needs no permission to CREATE
)

// Has reports whether the key has a record set on a side.
func (c *Change) Has(side Side) bool { return c.Records[side].Set != nil }

// Set returns the record set on a side, or nil.
func (c *Change) Set(side Side) *Set { return c.Records[side].Set }

// IsIdle reports whether the change leaves its key as it is listed.
func (c *Change) IsIdle() bool { return c.Set(Before) == c.Set(After) }

// A Record is a record set with the facts that the later stages need. They are computed once,
// while the record set is in the processor's cache.
type Record struct {
	// Set belongs to the caller. One that is to be sent is normalized, except for its name.
	Set *Set
	// Frozen is the plan's copy, which is the only one that the planner makes.
	Frozen   rrset.Frozen
	chars    int32
	elements int16
	IsAlias  bool
	points   bool // at a name in the zone
}

// Size is SizeOf the record's record set.
func (r *Record) Size() Size {
	if r.Set == nil {
		return Size{}
	}
	return Size{Elements: int(r.elements), Chars: int(r.chars), Changes: 1}
}

// A Recorder makes the records of one listing's changes.
type Recorder struct {
	listing *Listing
	freezer rrset.Freezer
}

// NewRecorder returns a Recorder for a listing.
func NewRecorder(l *Listing) Recorder { return Recorder{listing: l} }

// Listed returns the record of a listed record set, or the zero Record for None.
func (r *Recorder) Listed(i SetIndex) Record {
	if i == None {
		return Record{}
	}
	s := r.listing.Set(i)
	return r.record(normalize.Type(s.Type), s, r.freezer.Freeze(s))
}

// Written returns the record of a record set that is to be sent.
func (r *Recorder) Written(key normalize.Key, s *Set) Record {
	return r.record(key.Type, s, r.freezer.FreezeAs(key.Name.Bare(), s))
}

func (r *Recorder) record(t types.RRType, s *Set, frozen rrset.Frozen) Record {
	size := SizeOf(s)
	var room [2]normalize.Name
	targets, _ := r.listing.appendTargets(room[:0], t, s)
	return Record{
		Set: s, Frozen: frozen, IsAlias: s.AliasTarget != nil, points: len(targets) > 0,
		// Either ceiling is far past any limit.
		chars: int32(min(size.Chars, math.MaxInt32)), elements: int16(min(size.Elements, math.MaxInt16)),
	}
}
