package live

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"golang.org/x/sync/errgroup"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// Read lists the whole zone, several pages at a time. The snapshot's scope is all of it.
func (z *Zone) Read(ctx context.Context) (*Snapshot, error) { return z.read(ctx, nil) }

// ReadNames lists the sets at the given names, in at most one request for each or by
// listing the zone if that takes fewer. The snapshot's scope is those names: its
// plans change nothing elsewhere.
func (z *Zone) ReadNames(ctx context.Context, names ...string) (*Snapshot, error) {
	scope, err := parseNames(names)
	if err != nil {
		return nil, err
	}
	return z.read(ctx, scope)
}

// read reads a scope, which is nil for the whole zone.
func (z *Zone) read(ctx context.Context, scope nameSet) (*Snapshot, error) {
	s := &Snapshot{z: z, scope: scope, fetched: nameSet{}, skipAliasScan: z.skipAliasScan}
	err := s.identify(ctx)
	if err != nil {
		return nil, err
	}
	if scope == nil {
		err = s.fetchAll(ctx)
	} else {
		err = s.fetch(ctx, scope)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// identify learns the zone's details and its name.
func (s *Snapshot) identify(ctx context.Context) error {
	if s.z.id == "" {
		return errNoZoneID
	}
	var both errgroup.Group
	if s.scope == nil && s.z.layout.Load() == nil { // the page need not wait for the details
		both.Go(func() error { return s.fetchFirstPage(ctx) })
	}
	both.Go(func() (err error) {
		s.details, err = s.z.describe(ctx)
		return err
	})
	if err := both.Wait(); err != nil {
		return err
	}

	if s.details.Name == "" {
		if err := s.fetchFirstPage(ctx); err != nil {
			return err
		}
		s.details.Name = rrset.Get(s.z.details.name.Load())
	}
	apex, err := normalize.ParseName(s.details.Name)
	if err != nil {
		return fmt.Errorf("hosted zone %s: its %w", text.Short(s.z.id), err)
	}
	s.apex = apex
	return nil
}

// fetchFirstPage shows the zone's name, and whether one page holds all of it.
func (s *Snapshot) fetchFirstPage(ctx context.Context) error {
	if s.first != nil {
		return nil
	}
	first, err := s.z.listPage(ctx, position{}, pageSize)
	if err != nil {
		return err
	}
	s.first = first
	s.requests++
	if len(first.sets) > 0 { // the apex is listed first
		s.z.details.name.Store(new(rrset.Get(first.sets[0].Name)))
	}
	if known := s.z.layout.Load(); !first.isLast() && known.pages() <= 1 {
		s.z.layout.CompareAndSwap(known, &layout{})
	}
	return nil
}

func (s *Snapshot) fetchAll(ctx context.Context) error {
	if s.whole {
		return nil
	}
	var starts []position
	if s.first == nil || !s.first.isLast() {
		starts = s.z.layout.Load().startsIn(s.apex)
	}
	all, err := s.z.listAll(ctx, s.first, starts)
	if err != nil {
		return err
	}
	s.z.layout.Store(layoutOf(all))
	// What was read before stays as it was read: desired may have been derived from it.
	if len(s.fetched) > 0 {
		all = slices.DeleteFunc(all, func(set types.ResourceRecordSet) bool { return s.fetched[nameFrom(set.Name)] })
	}
	s.replaceSets(append(all, s.sets...))
	s.whole = true
	return nil
}

// fetch adds the sets at names, in the fewest requests.
func (s *Snapshot) fetch(ctx context.Context, names nameSet) error {
	missing := s.missing(names)
	if len(missing) == 0 {
		return nil
	}
	pages := s.z.layout.Load().pages()
	if pages == 1 || pages == 0 && s.requests+len(missing) > 2 {
		if err := s.fetchFirstPage(ctx); err != nil {
			return err
		}
	}
	onePage := s.first != nil && s.first.isLast()
	pages = s.z.layout.Load().pages()
	if onePage || pages > 0 && s.requests+len(missing) > pages {
		return s.fetchAll(ctx)
	}
	return s.fetchEach(ctx, missing)
}

// missing returns the names of the zone that are still to be read.
func (s *Snapshot) missing(names nameSet) []normalize.Name {
	if s.whole {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(names)), func(n normalize.Name) bool { return s.fetched[n] || !n.In(s.apex) })
}

// fetchEach lists from the names, and passes over those that another's page has held. The
// first request shows whether they are neighbours; if not, several go at once.
func (s *Snapshot) fetchEach(ctx context.Context, names []normalize.Name) error {
	const oneName = 20 // holds nearly any
	size := min(oneName+2*(len(names)-1), pageSize)
	wanted := make(nameSet, len(names))
	for _, name := range names {
		wanted[name] = true
	}
	left := inListedOrder(names)
	for width := 1; len(left) > 0; {
		found := make([]setsByName, width)
		group, ctx := errgroup.WithContext(ctx)
		for i := range width {
			name := left[i*len(left)/width]
			group.Go(func() (err error) {
				found[i], err = s.z.listName(ctx, name, wanted, size)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		s.requests += width
		for _, part := range found {
			s.add(part)
		}
		had := len(left)
		left = slices.DeleteFunc(left, func(n normalize.Name) bool { return s.fetched[n] })
		width = min(pagesFor(len(left), (had-len(left))/width), atOnce)
	}
	return nil
}

// inListedOrder sorts names as Route 53 lists them. Only the cost of a read depends on it.
func inListedOrder(names []normalize.Name) []normalize.Name {
	reversed := make(map[normalize.Name]string, len(names))
	for _, name := range names {
		labels := strings.Split(name.Bare(), ".")
		slices.Reverse(labels)
		reversed[name] = strings.Join(labels, ".") + "."
	}
	return slices.SortedFunc(slices.Values(names), func(a, b normalize.Name) int { return strings.Compare(reversed[a], reversed[b]) })
}

type setsByName map[normalize.Name][]types.ResourceRecordSet

// listName returns the sets at a name, and at the other wanted names that its pages hold whole.
func (z *Zone) listName(ctx context.Context, name normalize.Name, wanted nameSet, size int) (setsByName, error) {
	found := setsByName{name: nil}
	for from := (position{name: name.String()}); ; size = pageSize {
		p, err := z.listPage(ctx, from, size)
		if err != nil {
			return nil, err
		}
		for _, set := range p.sets {
			if n := nameFrom(set.Name); wanted[n] {
				found[n] = append(found[n], set)
			}
		}
		from = p.next
		if cut := nameFrom(&from.name); cut != name {
			delete(found, cut)
			return found, nil
		}
	}
}

func (s *Snapshot) add(found setsByName) {
	for _, name := range slices.SortedFunc(maps.Keys(found), normalize.Name.Compare) {
		if !s.fetched[name] {
			s.fetched[name] = true
			s.replaceSets(append(s.sets, found[name]...))
		}
	}
}
