package changeset

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A side is the zone before the plan or after it. Most rules of order hold for
// both, mirrored.
type side uint8

const (
	before side = iota
	after
)

var sides = [...]side{before, after}

func (s side) other() side { return 1 - s }

// A change is one key whose set differs.
type change struct {
	key     normalize.Key
	set     [2]*types.ResourceRecordSet // by side; nil where there is none
	target  [2]normalize.Name           // by side: where in the zone the set points, if anywhere
	size    [2]size                     // by side
	listed  int32                       // the index in current, or -1
	index   int                         // the index in desired, or -1
	invalid bool                        // it has a problem of its own, and only stands in for a valid set
	upsert  bool
	rewired bool     // only a guardrail makes it a change
	rank    [2]int64 // by side: targets have lower ranks than what points at them
}

// match joins desired to current and leaves the keys that differ in p.wanted.
func (p *planner) match() {
	p.markUnowned()
	cur := &p.current
	var differing []change
	for i := range p.desired {
		d := &p.desired[i]
		j := cur.findAt(cur.findName(rrset.Get(d.Name)), d.Type, rrset.Get(d.SetIdentifier))
		if j >= 0 && !cur.entries[j].unowned && normalize.EqualData(&cur.sets[j], d) {
			cur.entries[j].desired = int32(i)
			continue
		}
		if differing == nil {
			differing = make([]change, 0, max(len(p.desired)-len(cur.sets), 0)+len(p.desired)/64+1)
		}
		differing = append(differing, change{listed: j, index: i})
	}

	mended := make([]types.ResourceRecordSet, len(differing))
	wanted := make([]*change, 0, len(differing))
	for i := range differing {
		c := &differing[i]
		if c.set[after] = &mended[i]; p.interpret(c) {
			wanted = append(wanted, p.measured(c))
		}
	}
	sortChanges(wanted)
	p.wanted = p.mergeRepeats(wanted)
	if removals := p.removals(); len(removals) > 0 {
		p.wanted = append(p.wanted, removals...)
		sortChanges(p.wanted)
	}
}

// measured notes what the later stages need of c's sets, while those are in the cache.
func (p *planner) measured(c *change) *change {
	for _, sd := range sides {
		if t, ok := p.target(c.key.Type, c.set[sd]); ok {
			c.target[sd] = t
		}
		c.size[sd] = sizeOf(c.set[sd])
	}
	return c
}

func (c *change) pointer(sd side) (pointer, bool) {
	if c.target[sd] == (normalize.Name{}) {
		return pointer{}, false
	}
	return pointer{c.key.Type, c.target[sd], c.set[sd].AliasTarget != nil}, true
}

// sortChanges sorts by key. Each name's first bytes travel with it, which settles
// most comparisons without a trip to memory.
func sortChanges(changes []*change) {
	if len(changes) < 2 {
		return
	}
	type item struct {
		prefix [2]uint64
		index  int32
	}
	items := make([]item, len(changes))
	for i, c := range changes {
		var first [16]byte
		copy(first[:], c.key.Name.Bare())
		items[i] = item{[2]uint64{binary.BigEndian.Uint64(first[:]), binary.BigEndian.Uint64(first[8:])}, int32(i)}
	}
	unsorted := slices.Clone(changes)
	slices.SortFunc(items, func(a, b item) int {
		for i := range a.prefix {
			if a.prefix[i] != b.prefix[i] {
				return cmp.Compare(a.prefix[i], b.prefix[i])
			}
		}
		return cmp.Or(unsorted[a.index].key.Compare(unsorted[b.index].key), int(a.index-b.index))
	})
	for i, it := range items {
		changes[i] = unsorted[it.index]
	}
}

// mergeRepeats leaves one change for each key, and none for a set that has turned
// out to be as listed.
func (p *planner) mergeRepeats(sorted []*change) []*change {
	out := sorted[:0]
	for len(sorted) > 0 {
		n := 1
		for n < len(sorted) && sorted[n].key == sorted[0].key {
			n++
		}
		c, first, firstSet := sorted[0], sorted[0].index, sorted[0].set[after]
		if c.listed >= 0 && p.current.entries[c.listed].desired >= 0 {
			first, firstSet = int(p.current.entries[c.listed].desired), c.set[before]
		}
		invalid := false
		for _, twin := range sorted[:n] {
			if twin.set[after] != firstSet && !normalize.EqualData(twin.set[after], firstSet) {
				p.refuse(twin, rule.KeyTwice, "desired[%d] has the same name, type and identifier, and this duplicate differs", first).
					Fix = "keep one, or put all the values in one set"
				invalid = true
			}
			if invalid = invalid || twin.invalid; twin != c && rrset.CompareText(twin.set[after], c.set[after]) < 0 {
				c = twin
			}
		}
		if c.listed >= 0 {
			p.current.entries[c.listed].desired = int32(first)
		}
		if c.invalid = invalid; invalid || c.set[after] != c.set[before] && !p.holdsApex(c) {
			out = append(out, c)
		}
		sorted = sorted[n:]
	}
	return out
}

func (p *planner) removals() []*change {
	var out []*change
	for i := range int32(len(p.current.entries)) {
		e := &p.current.entries[i]
		if e.desired >= 0 || e.void {
			continue
		}
		key := p.current.key(i)
		switch {
		case !p.removable(i) || p.noRemovals:
		case !key.Name.In(p.apex):
			p.setNotes.add(rule.ListedOddly, key, -1, "the listed set is outside the zone, and is left alone")
		default:
			out = append(out, p.measured(&change{key: key, set: [2]*types.ResourceRecordSet{before: &p.current.sets[i]}, listed: i, index: -1}))
		}
	}
	for _, i := range p.current.unnamed {
		p.setNotes.add(rule.ListedOddly, p.current.key(i), -1, "the listed set %s has no valid name, and is left alone", text.Quote(rrset.Get(p.current.sets[i].Name)))
	}
	return out
}

// removable reports whether leaving a listed set out of desired would delete it.
func (p *planner) removable(i int32) bool {
	e := &p.current.entries[i]
	return !e.void && !e.unowned && !p.current.ofTrafficPolicy(i) &&
		(e.name != p.apex || !p.isApexSet(p.current.key(i)))
}

func (p *planner) isApexSet(k normalize.Key) bool {
	return (k.Type == types.RRTypeNs || k.Type == types.RRTypeSoa) && k.Name == p.apex
}
