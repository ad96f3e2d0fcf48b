package zone

import (
	"hash/maphash"
	"iter"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Listing indexes a zone's current record sets by name and by key. Its contents do not
// change once it is made.
type Listing struct {
	Details
	// SkipAliasScan keeps a partial listing from asking for the whole zone to learn what
	// refers to a name. It may be changed between plans.
	SkipAliasScan bool

	partial *partial // nil for a whole zone
	sets    []Set
	entries []entry // one for each record set
	// The first record set at a name is in the table under that name, and the others under
	// their keys. So no search grows with the size of a group.
	table     table[SetIndex]
	unnamed   []SetIndex
	soas      []SetIndex
	wildcards []normalize.Name
	delegates bool // some name below the apex has an NS record set
	copied    bool // the field sets is no longer the caller's slice
}

type entry struct {
	name  normalize.Name // zero for a record set that is not indexed
	next  SetIndex       // another record set at this name, or None
	types Types          // all those at the name, for its first record set; otherwise none
}

// NewListing indexes record sets. It leaves out those with no valid name, and repeats of a key.
func NewListing(details Details, sets []Set) *Listing {
	l := &Listing{Details: details, sets: sets, entries: make([]entry, len(sets)), table: newTable[SetIndex](len(sets))}
	for i := range SetIndex(len(sets)) {
		name, err := normalize.ParseName(rrset.Get(sets[i].Name))
		if err != nil {
			l.unnamed = append(l.unnamed, i)
			continue
		}
		l.add(i, name)
	}
	return l
}

func (l *Listing) add(i SetIndex, name normalize.Name) {
	t := normalize.Type(l.sets[i].Type)
	bit := TypeOf(t)
	if t == types.RRTypeSoa {
		l.soas = append(l.soas, i)
	}
	if bit == NSType && name != l.Apex {
		l.delegates = true
	}

	hash := l.table.hash(name.Bare())
	slot := findName(l, hash, name.Bare())
	first := slot.index()
	if first == None {
		slot.fill(hash, i)
		l.entries[i] = entry{name: name, next: None, types: bit}
		if name.IsWildcard() {
			l.wildcards = append(l.wildcards, name)
		}
		return
	}

	id := rrset.Get(l.sets[i].SetIdentifier)
	if same := l.findAt(first, t, id); same != None {
		l.keepOne(same, i)
		return
	}
	l.table.add(l.hashKey(first, t, id), i)
	l.entries[i] = entry{name: name, next: l.entries[first].next}
	l.entries[first].next = i
	l.entries[first].types |= bit
}

// keepOne chooses between two record sets with one key, which can happen when the zone changes
// between pages. It chooses by their text, so that their order does not matter.
func (l *Listing) keepOne(indexed, repeat SetIndex) {
	if rrset.CompareText(&l.sets[indexed], &l.sets[repeat]) <= 0 {
		return
	}
	if !l.copied {
		l.sets, l.copied = slices.Clone(l.sets), true
	}
	l.sets[indexed] = l.sets[repeat]
}

func findName[T string | []byte](l *Listing, hash uint32, bare T) *slot[SetIndex] {
	return l.table.find(hash, func(i SetIndex) bool {
		e := &l.entries[i]
		return e.types != 0 && e.name.Bare() == string(bare)
	})
}

func (l *Listing) hashKey(first SetIndex, t types.RRType, id string) uint32 {
	const scatter = 2654435761
	return (uint32(first)*scatter+l.table.hash(string(t)))*scatter + l.table.hash(id)
}

// first returns the first record set at a name, or None. Every question about a name
// comes here, so this is where its need is recorded.
func (l *Listing) first(name normalize.Name) SetIndex {
	if l.partial != nil {
		l.NeedName(name)
	}
	return l.lookUp(name.Bare())
}

// lookUp is first for the text of a name as Route 53 lists it. It records no need.
func (l *Listing) lookUp(bare string) SetIndex {
	if len(l.sets) == 0 {
		return None
	}
	return findName(l, l.table.hash(bare), bare).index()
}

// findAt returns the record set with a type and identifier at the name of first, or None.
func (l *Listing) findAt(first SetIndex, t types.RRType, id string) SetIndex {
	matches := func(i SetIndex) bool {
		s := &l.sets[i]
		return (s.Type == t || normalize.Type(s.Type) == normalize.Type(t)) && rrset.Get(s.SetIdentifier) == id
	}
	switch {
	case first == None || matches(first):
		return first
	case l.entries[first].next == None:
		return None
	}
	return l.table.find(l.hashKey(first, normalize.Type(t), id), func(i SetIndex) bool {
		return l.entries[i].name == l.entries[first].name && matches(i)
	}).index()
}

// Find returns the index of the record set with a key, or None.
func (l *Listing) Find(k normalize.Key) SetIndex {
	return l.findAt(l.first(k.Name), k.Type, k.SetID)
}

// FindLike returns the index of the record set with the key of s, which is in any form,
// or None. It allocates nothing, and parses only a name that is not found as written.
func (l *Listing) FindLike(s *Set) SetIndex {
	if l.partial != nil {
		name, _ := normalize.ParseName(rrset.Get(s.Name)) // an invalid name needs nothing
		l.NeedName(name)
	}
	if len(l.sets) == 0 {
		return None
	}
	name := dnsname.Trim(rrset.Get(s.Name))
	first := l.lookUp(name)
	if first == None && !dnsname.Plain(name) {
		var room [dnsname.Room]byte
		listed, err := dnsname.Append(room[:0], name)
		if err != nil {
			return None
		}
		first = findName(l, uint32(maphash.Bytes(l.table.seed, listed)), listed).index()
	}
	return l.findAt(first, s.Type, rrset.Get(s.SetIdentifier))
}

// Len returns the number of record sets that were given, indexed or not.
func (l *Listing) Len() int { return len(l.sets) }

// Set returns the record set at an index, or nil for None.
func (l *Listing) Set(i SetIndex) *Set {
	if i == None {
		return nil
	}
	return &l.sets[i]
}

// Key returns the key of a record set. It has no name if the record set is not indexed.
func (l *Listing) Key(i SetIndex) normalize.Key {
	s := &l.sets[i]
	return normalize.Key{Name: l.entries[i].name, Type: normalize.Type(s.Type), SetID: rrset.Get(s.SetIdentifier)}
}

// All yields the index of every record set in the zone, and so needs the whole zone.
func (l *Listing) All(yield func(SetIndex) bool) {
	l.NeedWhole()
	l.Known(yield)
}

// Known yields the indexes of the record sets that were read, and records no need. Use it
// only where those that were not read cannot change the result.
func (l *Listing) Known(yield func(SetIndex) bool) {
	for i := range l.entries {
		if l.entries[i].name != (normalize.Name{}) && !yield(SetIndex(i)) {
			return
		}
	}
}

// At yields the indexes of the record sets at a name, in no fixed order.
func (l *Listing) At(name normalize.Name) iter.Seq[SetIndex] { return l.from(l.first(name)) }

func (l *Listing) from(first SetIndex) iter.Seq[SetIndex] {
	return func(yield func(SetIndex) bool) {
		for i := first; i != None; i = l.entries[i].next {
			if !yield(i) {
				return
			}
		}
	}
}

// Has reports whether any record set is at a name.
func (l *Listing) Has(name normalize.Name) bool { return l.first(name) != None }

// Unnamed returns the indexes of the record sets whose names do not parse.
func (l *Listing) Unnamed() []SetIndex { return l.unnamed }

// SOAs returns the indexes of the SOA record sets.
func (l *Listing) SOAs() []SetIndex { return l.soas }

// OfTrafficPolicy reports whether a traffic policy instance holds a record set.
func (l *Listing) OfTrafficPolicy(i SetIndex) bool {
	return rrset.Get(l.sets[i].TrafficPolicyInstanceId) != ""
}

// Removable reports whether the planner would ever delete a record set.
func (l *Listing) Removable(i SetIndex) bool { return !l.OfTrafficPolicy(i) && !l.IsApexSet(l.Key(i)) }
