package live

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A layout is how a zone was last seen to fill its pages. It decides only how the zone
// is read, so it may be out of date.
type layout struct {
	size   int        // its sets; 0 if they are known only to exceed a page
	starts []position // about a page apart; nil unless the zone has been listed
}

// pages returns how many requests a plain listing takes, or 0 if that is not known.
func (l *layout) pages() int {
	const usualQuota = 10000
	switch {
	case l == nil:
		return 0
	case l.size == 0:
		return pagesFor(usualQuota, pageSize)
	}
	return pagesFor(l.size, pageSize)
}

func pagesFor(sets, perPage int) int { return (sets + perPage - 1) / perPage }

// learnSize keeps the starts of the last listing.
func (z *Zone) learnSize(size int) {
	if size > 0 {
		z.layout.Store(&layout{size, rrset.Get(z.layout.Load()).starts})
	}
}

// layoutOf spaces starts a little under a page apart, so that a walk still reaches the
// next in one request after the zone has grown. That may cost a quarter more requests.
func layoutOf(listing []types.ResourceRecordSet) *layout {
	const spacing = pageSize * 9 / 10
	size := len(listing)
	walks := min(pagesFor(size, spacing), pagesFor(size, pageSize)*5/4)
	l := &layout{size: size}
	for i := 1; i < walks; i++ {
		l.starts = append(l.starts, positionOf(&listing[i*size/walks]))
	}
	return l
}

// startsIn returns where to start walks. For a zone that has not been listed it spreads
// them over the alphabet; each may waste a request, so there is one for every four pages.
func (l *layout) startsIn(apex normalize.Name) []position {
	if l == nil || l.size == 0 || apex == (normalize.Name{}) {
		return nil
	}
	if l.starts != nil {
		return l.starts
	}
	walks := min(1+l.pages()/4, atOnce)
	var starts []position
	for i := 1; i < walks; i++ {
		letter := 'a' + rune(i*22/walks) // few names start with the last letters
		starts = append(starts, position{name: string(letter) + "." + apex.String()})
	}
	return starts
}
