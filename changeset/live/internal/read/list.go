package read

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"golang.org/x/sync/errgroup"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/rrset"
)

// This file reads a whole zone from several starting points at once. A page is joined to the
// one that holds its Next position. So the result does not rest on any idea of Route 53's
// order, and the choice of starting points affects only the speed.

// atOnce is how many pages one call requests at a time.
const atOnce = 8

// largeZone is the size from which a long-lived handle spends requests to speed up its first read.
const largeZone = 6000

var errCircle = errors.New("the list of record sets returns to a page that it has already given")

// A page is a reply with the position that it was requested from.
type page struct {
	*service.Page
	from service.Position
}

func (p page) isFirst() bool { return p.from == service.Position{} }

// fetchAll adds the rest of the zone.
func (s *Snapshot) fetchAll(ctx context.Context) error {
	if s.whole {
		return nil
	}
	lister := newLister(s.z.api, s.pages)
	if err := s.fill(ctx, lister); err != nil {
		return err
	}
	all, err := lister.join()
	if err != nil {
		return err
	}
	s.z.update(func(_ *Details, l *layout) {
		if s.mode.PageByPage {
			l.resize(len(all))
		} else {
			*l = layoutOf(all)
		}
	})

	if len(s.runs) > 0 {
		all = slices.DeleteFunc(all, func(set types.ResourceRecordSet) bool { return s.coverage.HasName(parseName(rrset.Get(set.Name))) })
	}
	s.sets, s.whole = append(all, s.sets...), true
	s.coverage, s.pages, s.runs, s.listing = zone.Coverage{}, nil, nil, nil
	return nil
}

// fill requests pages in rounds. The first round starts at the page boundaries that the last
// read found. Each later one continues every page that is not yet joined to another, and
// adds some guesses.
func (s *Snapshot) fill(ctx context.Context, l *lister) error {
	_, last := s.z.cached()
	for round := 0; ; round++ {
		_, stop, err := l.follow(service.Position{})
		if err != nil || stop == nil {
			return err
		}
		starts := []service.Position{*stop}
		switch {
		case s.mode.PageByPage:
		case round == 0 && last.starts != nil:
			starts = append(starts, last.starts...)
		case s.z.LongLived && last.size < largeZone:
		default:
			for _, p := range l.unjoined() {
				starts = append(starts, p.Next)
			}
			starts = append(starts, l.guesses(sorted(s.apex), last.size)...)
		}
		if err := l.request(ctx, l.unread(starts)); err != nil {
			return err
		}
	}
}

// A lister collects pages until they join up from the start of the zone to its end.
type lister struct {
	api   *service.Zone
	pages []page
	// rest has, for each position that was listed or requested, the part of a page that
	// follows from there.
	rest     map[service.Position]service.Page
	sets     int // distinct record sets in pages
	requests int // pages, and requests that were rejected
}

func newLister(api *service.Zone, pages []page) *lister {
	l := &lister{api: api, rest: map[service.Position]service.Page{}}
	for _, p := range pages {
		l.add(p)
	}
	return l
}

func (l *lister) add(p page) {
	l.requests++
	l.pages = append(l.pages, p)
	if !p.isFirst() || !p.IsLast() { // Nothing is joined to the only page of a small zone.
		l.addSets(p)
	}
	l.rest[p.from] = *p.Page
}

func (l *lister) addSets(p page) {
	for i := range p.Sets {
		position := service.PositionOf(&p.Sets[i])
		had, seen := l.rest[position]
		if !seen {
			l.sets++
		}
		if len(had.Sets) < len(p.Sets)-i {
			l.rest[position] = service.Page{Sets: p.Sets[i:], Next: p.Next}
		}
	}
}

// follow returns the record sets from a position on, as far as the pages join up. Unless
// that is the end of the zone, it also returns the position where they stop.
func (l *lister) follow(from service.Position) (parts [][]types.ResourceRecordSet, stop *service.Position, err error) {
	for {
		rest, ok := l.rest[from]
		if !ok {
			return parts, &from, nil
		}
		parts = append(parts, rest.Sets)
		if rest.IsLast() {
			return parts, nil, nil
		}
		if len(parts) > len(l.pages) {
			return nil, nil, errCircle
		}
		from = rest.Next
	}
}

func (l *lister) join() ([]types.ResourceRecordSet, error) {
	parts, _, err := l.follow(service.Position{})
	return slices.Concat(parts...), err
}

// unjoined returns the pages whose next position no page holds.
func (l *lister) unjoined() []page {
	var unjoined []page
	for _, p := range l.pages {
		_, joined := l.rest[p.Next]
		if !joined && !p.IsLast() {
			unjoined = append(unjoined, p)
		}
	}
	return unjoined
}

// unread moves each position past the pages that have been read, and drops repeats.
func (l *lister) unread(positions []service.Position) []service.Position {
	var unread []service.Position
	for _, position := range positions {
		_, stop, _ := l.follow(position) // A circle matters only if the zone's start leads to it.
		if stop != nil && !slices.Contains(unread, *stop) {
			unread = append(unread, *stop)
		}
	}
	return unread
}

// request reads a page from each position. Only the first is essential: if Route 53 rejects
// another, the pages before it are continued instead.
func (l *lister) request(ctx context.Context, positions []service.Position) error {
	replies := make([]*service.Page, len(positions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, from := range positions {
		group.Go(func() (err error) {
			replies[i], err = l.api.List(ctx, from, service.PageSize)
			if i > 0 && service.KindOf(err) == service.Invalid {
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, reply := range replies {
		if reply == nil {
			l.requests++
			continue
		}
		l.add(page{reply, positions[i]})
	}
	return nil
}
