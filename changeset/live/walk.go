package live

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"golang.org/x/sync/errgroup"

	"github.com/r53plan/r53plan/internal/rrset"
)

// This file lists a whole zone by several walks at once. Each ends where it meets the
// first set of another, so the result does not rest on any idea of the service's order,
// and the places where they start decide only the speed.

const (
	pageSize = 300 // the service's largest
	atOnce   = 8   // listing requests of one call
)

// A position is a place in a listing, in the service's own spelling. The zero position
// is the start, or as a page's next, the end.
type position struct {
	name  string
	typ   types.RRType
	setID string
}

func positionOf(set *types.ResourceRecordSet) position {
	return position{rrset.Get(set.Name), set.Type, rrset.Get(set.SetIdentifier)}
}

type page struct {
	sets []types.ResourceRecordSet
	next position
}

func (p *page) isLast() bool { return p.next == position{} }

var errEndless = errors.New("the listing is truncated, and does not say where it goes on")

func (z *Zone) listPage(ctx context.Context, from position, size int) (*page, error) {
	in := &route53.ListResourceRecordSetsInput{HostedZoneId: new(z.id), StartRecordType: from.typ, MaxItems: new(int32(size))}
	if from.name != "" {
		in.StartRecordName = &from.name
	}
	if from.setID != "" {
		in.StartRecordIdentifier = &from.setID
	}
	out, err := ask(ctx, z.config, func() (*route53.ListResourceRecordSetsOutput, error) { return z.client.ListResourceRecordSets(ctx, in) })
	if err != nil {
		return nil, err
	}
	p := &page{sets: out.ResourceRecordSets}
	if !out.IsTruncated {
		return p, nil
	}
	p.next = position{rrset.Get(out.NextRecordName), out.NextRecordType, rrset.Get(out.NextRecordIdentifier)}
	if p.next.name == "" || p.next == from {
		return nil, errEndless
	}
	return p, nil
}

// listAll lists the zone from its start and from each of starts. First is the page at
// its start, if that has been read.
func (z *Zone) listAll(ctx context.Context, first *page, starts []position) ([]types.ResourceRecordSet, error) {
	pages, err := z.openingPages(ctx, first, starts)
	if err != nil {
		return nil, err
	}
	walkFrom := map[position]int{} // the walk that has each first set
	for i, p := range slices.Backward(pages) {
		if p != nil && len(p.sets) > 0 {
			walkFrom[positionOf(&p.sets[0])] = i
		}
	}

	walks := make([]walk, len(pages))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, i := range walkFrom {
		group.Go(func() (err error) {
			walks[i], err = z.walkOn(ctx, i, pages[i], walkFrom)
			return err
		})
	}
	if len(pages[0].sets) == 0 { // it has no first set, but is the start all the same
		group.Go(func() (err error) {
			walks[0], err = z.walkOn(ctx, 0, pages[0], walkFrom)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return joinWalks(walks)
}

// openingPages returns the first page of each walk, and nil for one that is given up.
func (z *Zone) openingPages(ctx context.Context, first *page, starts []position) ([]*page, error) {
	pages := append([]*page{first}, make([]*page, len(starts))...)
	var reachedEnd atomic.Bool // so the zone has shrunk, and later starts are of no use
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, from := range append([]position{{}}, starts...) {
		if pages[i] != nil {
			continue
		}
		if reachedEnd.Load() {
			break
		}
		group.Go(func() error {
			p, err := z.listPage(ctx, from, pageSize)
			if i > 0 && refused(err) {
				return nil // the walk before it goes further instead
			}
			if err != nil {
				return err
			}
			if p.isLast() {
				reachedEnd.Store(true)
			}
			pages[i] = p
			return nil
		})
	}
	return pages, group.Wait()
}

// A walk is a stretch of the listing.
type walk struct {
	sets  []types.ResourceRecordSet
	meets int // the walk that goes on from here, or 0 at the zone's end
}

// walkOn lists on from a walk's first page, until it meets another walk or the end.
func (z *Zone) walkOn(ctx context.Context, self int, p *page, walkFrom map[position]int) (walk, error) {
	var sets []types.ResourceRecordSet
	for {
		for i := range p.sets {
			if other := walkFrom[positionOf(&p.sets[i])]; other != 0 && other != self {
				return walk{extend(sets, p.sets[:i]), other}, nil
			}
		}
		sets = extend(sets, p.sets)
		if other := walkFrom[p.next]; p.isLast() || other != 0 && other != self {
			return walk{sets, other}, nil
		}
		var err error
		p, err = z.listPage(ctx, p.next, pageSize)
		if err != nil {
			return walk{}, err
		}
	}
}

// extend is append that does not copy the one page of most walks.
func extend(sets, more []types.ResourceRecordSet) []types.ResourceRecordSet {
	if sets == nil {
		return slices.Clip(more)
	}
	return append(sets, more...)
}

func joinWalks(walks []walk) ([]types.ResourceRecordSet, error) {
	parts := [][]types.ResourceRecordSet{walks[0].sets}
	for w := walks[0]; w.meets != 0; w = walks[w.meets] {
		if len(parts) == len(walks) {
			return nil, errors.New("the listing goes round in a circle")
		}
		parts = append(parts, walks[w.meets].sets)
	}
	return slices.Concat(parts...), nil
}
