package read

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"golang.org/x/sync/errgroup"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// This file reads parts of a zone: names and subtrees.

// A need is a name, or a name with all that is beneath it.
type need struct {
	sortedName
	subtree bool
}

func (n need) includes(name normalize.Name) bool {
	return name == n.name || n.subtree && name.In(n.name)
}

// Fetch adds the record sets at names. It makes no request for those that it has.
func (s *Snapshot) Fetch(ctx context.Context, names Names) error {
	return s.fetch(ctx, zone.Needs{Names: slices.Collect(maps.Keys(names))})
}

// fetch covers needs in rounds of requests, or reads the whole zone when that is cheaper.
func (s *Snapshot) fetch(ctx context.Context, needs zone.Needs) error {
	if needs.Whole {
		return s.fetchAll(ctx)
	}
	left := s.coverFromRuns(s.missing(needs))
	if len(left) == 0 {
		return nil
	}
	if _, l := s.z.cached(); l.pages() == 1 || l.pages() == 0 && len(s.pages)+len(left) > 1 {
		if err := s.fetchFirstPage(ctx); err != nil {
			return err
		}
	}
	if first := slices.IndexFunc(s.pages, page.isFirst); first >= 0 && !slices.ContainsFunc(s.runs, run.isFirst) {
		if s.pages[first].IsLast() || !s.addRun(sortedName{}, s.pages[first:first+1]) {
			return s.fetchAll(ctx)
		}
		left = s.coverFromRuns(left)
	}

	for perRequest := 0; len(left) > 0; {
		_, l := s.z.cached()
		requests, expected := chooseRequests(left, l, perRequest)
		affordable := l.pages()
		if s.expectsWhole { // The requests for names would come on top of the listing.
			affordable /= 4
		}
		if l.pages() > 0 && len(s.pages)+expected > affordable {
			return s.fetchAll(ctx)
		}
		inOrder, err := s.fetchRuns(ctx, requests)
		if err != nil {
			return err
		}
		if !inOrder {
			return s.fetchAll(ctx)
		}
		had := len(left)
		left = s.coverFromRuns(left)
		perRequest = max((had-len(left))/len(requests), 1)
	}
	return nil
}

// missing returns the needs that lie in the zone and are not covered, in Route 53's order.
func (s *Snapshot) missing(needs zone.Needs) []need {
	if s.whole {
		return nil
	}
	var missing []need
	for _, name := range needs.Subtrees {
		missing = append(missing, need{sorted(name), true})
	}
	for _, name := range needs.Names {
		missing = append(missing, need{sorted(name), false})
	}
	missing = slices.DeleteFunc(missing, func(n need) bool { return !n.name.In(s.apex) || s.covers(n) })
	slices.SortFunc(missing, func(a, b need) int { return a.compare(b.sortedName) })
	return slices.Compact(missing)
}

func (s *Snapshot) covers(n need) bool {
	if n.subtree {
		return s.coverage.HasSubtree(n.name)
	}
	return s.coverage.HasName(n.name)
}

// A request starts at one need, and hopes to cover some of those that follow it.
type request struct {
	need
	size int
}

// chooseRequests returns the next round of requests, and how many all the needs are expected
// to take. PerRequest is how many needs each request of the last round covered, or 0.
func chooseRequests(needs []need, l layout, perRequest int) (requests []request, expected int) {
	const fewSets = 20 // holds nearly any name
	var firsts []need
	switch {
	case perRequest > 0:
		expected = (len(needs) + perRequest - 1) / perRequest
		width := min(expected, atOnce)
		for i := range width {
			firsts = append(firsts, needs[i*len(needs)/width])
		}
	case l.starts != nil:
		firsts = firstOfEach(needs, func(n need) int { return l.pageOf(n.sortedName) })
	case len(needs) <= 2*atOnce:
		firsts = firstOfEach(needs, siblingsOf)
	default:
		firsts = needs[:1] // This request shows how near they are to each other.
	}

	for _, n := range firsts {
		size := service.PageSize
		if len(firsts) == len(needs) && !n.subtree {
			size = fewSets
		}
		requests = append(requests, request{n, size})
	}
	return requests, max(expected, len(requests))
}

// siblingsOf groups the names that have one parent, as they may well share a page. A
// wildcard is listed apart from its siblings.
func siblingsOf(n need) string {
	if n.name.IsWildcard() {
		return n.name.String()
	}
	return n.name.Parent().String()
}

func firstOfEach[Group comparable](needs []need, groupOf func(need) Group) []need {
	var firsts []need
	seen := map[Group]bool{}
	for _, n := range needs {
		if group := groupOf(n); !seen[group] {
			seen[group] = true
			firsts = append(firsts, n)
		}
	}
	return firsts
}

// fetchRuns makes requests side by side, and reports whether all the replies were in order.
func (s *Snapshot) fetchRuns(ctx context.Context, requests []request) (inOrder bool, err error) {
	replies := make([][]page, len(requests))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * atOnce)
	for i, r := range requests {
		group.Go(func() (err error) {
			replies[i], err = listNeed(ctx, s.z.api, r)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return false, err
	}
	inOrder = true
	for i, pages := range replies {
		s.pages = append(s.pages, pages...)
		inOrder = s.addRun(requests[i].sortedName, pages) && inOrder
	}
	return inOrder, nil
}

// listNeed returns the pages from the start of a need to beyond its end.
func listNeed(ctx context.Context, api *service.Zone, r request) ([]page, error) {
	var pages []page
	from, size := service.Position{Name: r.name.String()}, r.size
	for {
		reply, err := api.List(ctx, from, size)
		if err != nil {
			return nil, err
		}
		pages = append(pages, page{reply, from})
		if reply.IsLast() || !r.includes(parseName(reply.Next.Name)) {
			return pages, nil
		}
		if slices.ContainsFunc(pages, func(p page) bool { return p.from == reply.Next }) {
			return nil, errCircle
		}
		from, size = reply.Next, service.PageSize
	}
}

// A run is a stretch of the zone in which every name is complete. Any name from its start up
// to its next name that it does not hold has no record sets.
type run struct {
	from  sortedName // zero at the start of the zone
	names []sortedName
	sets  [][]types.ResourceRecordSet // for each of names
	next  sortedName                  // zero at the end of the zone
}

func (r run) isFirst() bool { return r.from == sortedName{} }

// addRun indexes consecutive pages. It rejects those that are not in Route 53's order, as
// a mock's may be, since they do not show which names are absent.
func (s *Snapshot) addRun(from sortedName, pages []page) (inOrder bool) {
	r := run{from: from, next: sorted(parseName(pages[len(pages)-1].Next.Name))}
	last := from
	for _, p := range pages {
		for _, set := range p.Sets {
			name := sorted(parseName(rrset.Get(set.Name)))
			if name == (sortedName{}) || name.isSurelyBefore(last) {
				return false
			}
			if name == r.next { // The page ends within this name.
				break
			}
			if len(r.names) == 0 || name != last {
				r.names, r.sets = append(r.names, name), append(r.sets, nil)
			}
			r.sets[len(r.sets)-1] = append(r.sets[len(r.sets)-1], set)
			last = name
		}
	}
	s.runs = append(s.runs, r)
	return true
}

// nameAt returns names[i], or the run's next name just past them.
func (r run) nameAt(i int) sortedName {
	if i == len(r.names) {
		return r.next
	}
	return r.names[i]
}

// locate returns the range of the run's names that a need includes, if the run has all of it.
func (r run) locate(n need) (start, end int, ok bool) {
	if r.from != n.sortedName {
		var found bool
		start, found = slices.BinarySearchFunc(r.names, n.sortedName, sortedName.compare)
		before, after := r.from, r.nameAt(start)
		if start > 0 {
			before = r.names[start-1]
		}
		absent := before.isSurelyBefore(n.sortedName) && (after == sortedName{} || n.isSurelyBefore(after))
		if !found && !absent {
			return 0, 0, false
		}
	}
	for end = start; n.includes(r.nameAt(end).name); end++ {
		if end == len(r.names) {
			return 0, 0, false
		}
	}
	return start, end, true
}

// coverFromRuns covers the needs that earlier replies answer, and returns the others.
func (s *Snapshot) coverFromRuns(needs []need) []need {
	var left []need
	for _, n := range needs {
		for i := 0; i < len(s.runs) && !s.covers(n); i++ {
			s.coverFrom(s.runs[i], n)
		}
		if !s.covers(n) {
			left = append(left, n)
		}
	}
	return left
}

func (s *Snapshot) coverFrom(r run, n need) {
	start, end, ok := r.locate(n)
	if !ok {
		return
	}
	for i := start; i < end; i++ {
		if !s.coverage.HasName(r.names[i].name) {
			s.sets = append(s.sets, r.sets[i]...)
		}
	}
	if n.subtree {
		s.coverage.AddSubtree(n.name)
	} else {
		s.coverage.AddName(n.name, r.nameAt(end).name)
	}
	s.listing = nil
}
