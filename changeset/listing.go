package changeset

import (
	"hash/maphash"
	"math/bits"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A listing indexes the current sets by name. It is a hash table of its own
// because a built-in map would take most of the time of an ordinary Diff.
type listing struct {
	sets    []types.ResourceRecordSet
	entries []entry // one for each set
	slots   []slot  // open addressing, at most half full
	seed    maphash.Seed
	soas    []int32
	unnamed []int32 // the sets whose names do not parse
}

type slot struct {
	hash uint32
	head int32 // the index of a set at this name, plus one
}

type entry struct {
	name    normalize.Name
	next    int32  // another set at this name, or -1
	desired int32  // the index in desired that has this key, or -1
	change  int32  // the index in planner.changes that has this key, or -1
	idHash  uint16 // spares most comparisons within a large group
	unowned bool
	void    bool // not in the index: it has no name, or repeats a key
}

func (l *listing) load(sets []types.ResourceRecordSet) {
	l.sets, l.seed = sets, maphash.MakeSeed()
	l.entries = make([]entry, len(sets))
	l.slots = make([]slot, 2<<bits.Len(uint(len(sets))))
	for i := range sets {
		name, err := normalize.ParseName(rrset.Get(sets[i].Name))
		l.entries[i] = entry{name: name, next: -1, desired: -1, change: -1, idHash: l.hashID(rrset.Get(sets[i].SetIdentifier))}
		if err != nil {
			l.entries[i].void, l.unnamed = true, append(l.unnamed, int32(i))
		} else {
			l.insert(int32(i))
		}
		if t := sets[i].Type; len(t) == len(types.RRTypeSoa) && normalize.Type(t) == types.RRTypeSoa {
			l.soas = append(l.soas, int32(i))
		}
	}
}

func (l *listing) insert(i int32) {
	e := &l.entries[i]
	hash := uint32(maphash.String(l.seed, e.name.Bare()))
	s := probe(l, hash, e.name.Bare())
	if s.head == 0 {
		*s = slot{hash, i + 1}
		return
	}
	// Pages are not one snapshot, so a listing can repeat a key.
	twin := l.findAt(s.head-1, l.sets[i].Type, rrset.Get(l.sets[i].SetIdentifier))
	if twin >= 0 && rrset.CompareText(&l.sets[twin], &l.sets[i]) <= 0 {
		e.void = true
		return
	}
	e.next, s.head = s.head-1, i+1
	if twin >= 0 {
		for e.next != twin {
			e = &l.entries[e.next]
		}
		e.next, l.entries[twin].void = l.entries[twin].next, true
	}
}

func (l *listing) hashID(id string) uint16 {
	if id == "" {
		return 0
	}
	return uint16(maphash.String(l.seed, id))
}

// probe returns the slot that holds name, or the empty one where it belongs.
func probe[T string | []byte](l *listing, hash uint32, name T) *slot {
	mask := uint32(len(l.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		s := &l.slots[i]
		if s.head == 0 || s.hash == hash && l.entries[s.head-1].name.Bare() == string(name) {
			return s
		}
	}
}

// head returns the first set at a name in listed spelling, or -1.
func (l *listing) head(bare string) int32 {
	return probe(l, uint32(maphash.String(l.seed, bare)), bare).head - 1
}

// findName is head for a name in any spelling. The table holds only listed
// spellings, so a name that is found as written needs no parsing.
func (l *listing) findName(name string) int32 {
	name = dnsname.Trim(name)
	if head := l.head(name); head >= 0 || dnsname.Listed(name) {
		return head
	}
	var buf [dnsname.Room]byte
	listed, err := dnsname.Append(buf[:0], name)
	if err != nil {
		return -1
	}
	return probe(l, uint32(maphash.Bytes(l.seed, listed)), listed).head - 1
}

// findAt returns the set with a type and identifier among those from head on, or -1.
func (l *listing) findAt(head int32, t types.RRType, id string) int32 {
	idHash := l.hashID(id)
	for i := head; i >= 0; i = l.entries[i].next {
		if s := &l.sets[i]; l.entries[i].idHash == idHash &&
			(s.Type == t || normalize.Type(s.Type) == normalize.Type(t)) && rrset.Get(s.SetIdentifier) == id {
			return i
		}
	}
	return -1
}

func (l *listing) findKey(k normalize.Key) int32 {
	return l.findAt(l.head(k.Name.Bare()), k.Type, k.SetID)
}

func (l *listing) key(i int32) normalize.Key {
	return normalize.Key{Name: l.entries[i].name, Type: normalize.Type(l.sets[i].Type), SetID: rrset.Get(l.sets[i].SetIdentifier)}
}

func (l *listing) ofTrafficPolicy(i int32) bool {
	return rrset.Get(l.sets[i].TrafficPolicyInstanceId) != ""
}
