package zone

import (
	"iter"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/normalize"
)

// A Node is a name's number in a View. The changed names come first, in order from 0;
// any other name gets the next number when it is first asked for.
type Node int32

// A View tells what a zone holds before and after some changes. Its results never change. It
// computes them on first use, as most plans need few of them, and so it is not safe for
// concurrent use.
type View struct {
	*Listing
	// Changes is sorted by key, and has each key once.
	Changes []Change

	nodes     []node
	changed   int      // how many of the nodes are changed names
	touched   []uint64 // a bit for each listed record set that has a change
	delegates bool     // on either side

	changedTable table[Node]             // finds the Node of a changed name
	unchanged    map[normalize.Name]Node // finds the Node of any other name
	otherNames   []normalize.Name        // the unchanged names, in the order of their Nodes

	pointers []Pointer // those of the changes
	spans    [2][]span // in pointers, by side and then by change; nil if none points
	memos    map[Node]*memo

	wildcards map[normalize.Name]normalize.Name // on either side, by parent
	interior  [2]map[normalize.Name]bool        // by side, the names with record sets beneath them
	beneath   map[Node][]Node
}

type span struct{ from, to int32 }

type node struct {
	first   SetIndex // in the listing, or None
	changes span
	kept    int32 // how many listed record sets have no change; known for changed names only
	types   [2]Types
}

// A memo holds what has been worked out about a name, by side.
type memo struct {
	followed, hosts   [2]lazy[[]Pointer]
	answers, deadEnds [2]lazy[Types]
}

type lazy[T any] struct {
	value T
	done  bool
}

// NewView returns the view of a listing with changes, which are sorted by key.
func NewView(listing *Listing, changes []Change) *View {
	v := &View{Listing: listing, Changes: changes, delegates: listing.delegates || listing.IsPartial()}
	v.numberChanged()
	return v
}

func (v *View) numberChanged() {
	changes := v.Changes
	if len(changes) == 0 {
		return
	}
	v.touched = make([]uint64, v.Len()/64+1)
	v.nodes = make([]node, 0, len(changes)+len(changes)/16)
	from := 0
	for i := range changes {
		if listed := changes[i].Listed; listed != None {
			v.touched[listed/64] |= 1 << (listed % 64)
		}
		if i+1 == len(changes) || changes[i+1].Key.Name != changes[i].Key.Name {
			v.addChanged(from, i+1)
			from = i + 1
		}
	}
	v.changed = len(v.nodes)
	v.findPointers()
}

func (v *View) addChanged(from, to int) {
	c := &v.Changes[from]
	n := node{first: c.Listed, changes: span{int32(from), int32(to)}}
	if n.first == None || v.entries[n.first].types == 0 {
		n.first = v.first(c.Key.Name)
	}
	n.types[Before] = v.listedTypes(n.first)
	for i := range v.from(n.first) {
		if !v.Touched(i) {
			n.types[After] |= TypeOf(v.Key(i).Type)
			n.kept++
		}
	}
	for i := from; i < to; i++ {
		if c := &v.Changes[i]; c.Has(After) {
			n.types[After] |= TypeOf(c.Key.Type)
		}
	}
	if n.types[After].Has(NSType) && c.Key.Name != v.Apex {
		v.delegates = true
	}
	v.nodes = append(v.nodes, n)
}

func (v *View) listedTypes(first SetIndex) Types {
	if first == None {
		return 0
	}
	return v.entries[first].types
}

// Touched reports whether a listed record set has a change.
func (v *View) Touched(listed SetIndex) bool {
	return v.touched != nil && v.touched[listed/64]&(1<<(listed%64)) != 0
}

// Changed returns the number of changed names. They are the Nodes below it.
func (v *View) Changed() Node { return Node(v.changed) }

// IsChanged reports whether a name has changes.
func (v *View) IsChanged(n Node) bool { return int(n) < v.changed }

// Name returns the name that n stands for.
func (v *View) Name(n Node) normalize.Name {
	if v.IsChanged(n) {
		return v.FirstChange(n).Key.Name
	}
	return v.otherNames[int(n)-v.changed]
}

// ChangesAt yields the changes at a name, by key, with their indexes in Changes.
func (v *View) ChangesAt(n Node) iter.Seq2[ChangeIndex, *Change] {
	return func(yield func(ChangeIndex, *Change) bool) {
		changes := v.nodes[n].changes
		for i := ChangeIndex(changes.from); i < ChangeIndex(changes.to); i++ {
			if !yield(i, &v.Changes[i]) {
				return
			}
		}
	}
}

// ChangesRoutedSet reports whether any change at a name has a set identifier.
func (v *View) ChangesRoutedSet(n Node) bool {
	for _, c := range v.ChangesAt(n) {
		if c.Key.SetID != "" {
			return true
		}
	}
	return false
}

// AllChanges yields every change, by key, with its index.
func (v *View) AllChanges(yield func(ChangeIndex, *Change) bool) {
	for i := range v.Changes {
		if !yield(ChangeIndex(i), &v.Changes[i]) {
			return
		}
	}
}

// FirstChange returns the first change at a changed name.
func (v *View) FirstChange(n Node) *Change { return &v.Changes[v.nodes[n].changes.from] }

// Node returns the number of any name.
func (v *View) Node(name normalize.Name) Node {
	if n, ok := v.FindChanged(name); ok {
		return n
	}
	if n, ok := v.unchanged[name]; ok {
		return n
	}
	if v.unchanged == nil {
		v.unchanged = map[normalize.Name]Node{}
	}
	n, first := Node(len(v.nodes)), v.first(name)
	listed := v.listedTypes(first)
	v.nodes = append(v.nodes, node{first: first, types: [2]Types{listed, listed}})
	v.otherNames = append(v.otherNames, name)
	v.unchanged[name] = n
	return n
}

// FindChanged returns the number of a name that has changes.
func (v *View) FindChanged(name normalize.Name) (Node, bool) {
	if v.changed == 0 {
		return None, false
	}
	if v.changedTable.slots == nil {
		v.indexChanged()
	}
	hash := v.changedTable.hash(name.Bare())
	n := v.changedTable.find(hash, func(n Node) bool { return v.Name(n) == name }).index()
	return n, n != None
}

func (v *View) indexChanged() {
	v.changedTable = newTable[Node](v.changed)
	for n := range v.Changed() {
		v.changedTable.add(v.changedTable.hash(v.Name(n).Bare()), n)
	}
}

func (v *View) memoOf(n Node) *memo {
	if v.memos == nil {
		v.memos = map[Node]*memo{}
	}
	if v.memos[n] == nil {
		v.memos[n] = &memo{}
	}
	return v.memos[n]
}

// Types returns the types that a name has record sets of.
func (v *View) Types(side Side, n Node) Types { return v.nodes[n].types[side] }

// Count returns the number of record sets at a changed name.
func (v *View) Count(side Side, n Node) int {
	count := int(v.nodes[n].kept)
	for _, c := range v.ChangesAt(n) {
		if c.Has(side) {
			count++
		}
	}
	return count
}

// typesAt is Types for a name that need not be numbered.
func (v *View) typesAt(side Side, name normalize.Name) Types {
	if side == After {
		if n, ok := v.FindChanged(name); ok {
			return v.Types(After, n)
		}
	}
	return v.listedTypes(v.first(name))
}

// HasGroup reports whether a name has a record set of a type.
func (v *View) HasGroup(side Side, n Node, t types.RRType) bool {
	bit := TypeOf(t)
	if has := v.Types(side, n).Has(bit); !has || bit != unknownType {
		return has
	}
	for m := range v.Members(side, n) {
		if m.Key.Type == t {
			return true
		}
	}
	return false
}

// A Member is a record set on one side.
type Member struct {
	Key    normalize.Key
	Set    *Set
	Change *Change // nil if the record set has no change
	Listed SetIndex
}

// Members yields the record sets at a name: those with no change in no fixed order, and then
// the others by key.
func (v *View) Members(side Side, n Node) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		for i := range v.from(v.nodes[n].first) {
			if !v.Touched(i) && !yield(Member{Key: v.Key(i), Set: v.Set(i), Listed: i}) {
				return
			}
		}
		for _, c := range v.ChangesAt(n) {
			if c.Has(side) && !yield(Member{Key: c.Key, Set: c.Set(side), Change: c, Listed: c.Listed}) {
				return
			}
		}
	}
}

// Names yields once each name that has record sets on either side, in no fixed order. It
// needs the whole zone.
func (v *View) Names(yield func(normalize.Name) bool) {
	v.NeedWhole()
	v.KnownNames(yield)
}

// KnownNames is Names for the part of the zone that was read. It records no need.
func (v *View) KnownNames(yield func(normalize.Name) bool) {
	for i := range v.entries {
		if e := &v.entries[i]; e.types != 0 && !yield(e.name) {
			return
		}
	}
	for n := range v.Changed() {
		if v.nodes[n].first == None && !yield(v.Name(n)) {
			return
		}
	}
}
