package read

import (
	"hash/crc32"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A layout is how a zone was last seen to fill its pages. It may be out of date.
type layout struct {
	size         int  // the number of record sets; 0 if it is not known
	severalPages bool // the first page was truncated

	// These are set by a read of the whole of a zone that has several pages.
	starts []service.Position // about a page apart, in Route 53's order
	names  map[uint32]int32   // how many record sets each name has, by its hash; only Zone.update may touch it
}

// pages returns how many requests a plain read of the whole zone takes, or 0 if nothing is
// known. A zone of unknown size with several pages is taken to be at the usual quota.
func (l layout) pages() int {
	const usualQuota = 10000
	if l.size == 0 && l.severalPages {
		return pagesFor(usualQuota)
	}
	return pagesFor(l.size)
}

// resize records the zone's size, if that is known. A small zone needs nothing else.
func (l *layout) resize(size int) {
	switch {
	case size > service.PageSize:
		l.size = size
	case size > 0:
		*l = layout{size: size}
	}
}

func pagesFor(sets int) int { return (sets + service.PageSize - 1) / service.PageSize }

// layoutOf spaces the starts a little under a page apart, so that one request still reaches
// from each to the next after the zone has grown a little.
func layoutOf(sets []types.ResourceRecordSet) layout {
	size := len(sets)
	l := layout{size: max(size, 1)}
	requests := min(pagesFor(size*21/20), pagesFor(size)*5/4)
	if requests <= 1 {
		return l
	}
	for i := 1; i < requests; i++ {
		l.starts = append(l.starts, service.PositionOf(&sets[i*size/requests]))
	}
	l.names = map[uint32]int32{}
	for i := range sets {
		l.names[hashOf(rrset.Get(sets[i].Name))]++
	}
	return l
}

func hashOf(listedName string) uint32 { return crc32.ChecksumIEEE([]byte(listedName)) }

// noteWrite records that a name is about to exist, and reports whether it is probably new.
func (l *layout) noteWrite(name normalize.Name) (isNew bool) {
	hash := hashOf(name.String())
	if l.names == nil || l.names[hash] > 0 {
		return false
	}
	l.names[hash] = 1
	if len(l.names) > 2*l.size { // The hashes no longer say much, and must not grow for ever.
		l.names = nil
	}
	return true
}

// noteWrites records the names that a call is about to write, and returns those that are probably new.
func (z *Zone) noteWrites(intent Intent) (fresh []normalize.Name) {
	z.update(func(_ *Details, l *layout) {
		for name := range intent.Created {
			l.noteWrite(name)
			fresh = append(fresh, name)
		}
		for name := range intent.Upserted {
			isNew := l.noteWrite(name)
			if isNew {
				fresh = append(fresh, name)
			}
		}
	})
	return fresh
}

// NoteApplied records the removals among steps, so that a name which is written again is
// known to be new.
func (z *Zone) NoteApplied(steps []plan.Step) {
	z.update(func(_ *Details, l *layout) {
		for _, step := range steps {
			hash := hashOf(step.Key.Name.String())
			if step.Reason == plan.Removed && l.names[hash] > 0 {
				l.names[hash]--
			}
		}
	})
}

// pageOf returns the index of the page where a name is expected.
func (l layout) pageOf(name sortedName) int {
	i, _ := slices.BinarySearchFunc(l.starts, name.key, func(start service.Position, key string) int {
		return strings.Compare(sortKey(start.Name), key)
	})
	return i
}
