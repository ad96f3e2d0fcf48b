package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

const (
	pageSize     = 300   // the service's largest
	namePageSize = 20    // holds nearly any one name
	typicalQuota = 10000 // assumed for a zone that is known only to exceed one page
)

// Read lists the whole zone. The snapshot's scope is all of it.
func (z *Zone) Read(ctx context.Context) (*Snapshot, error) {
	return z.read(ctx, nil, nil)
}

// ReadNames lists the sets at the given names, in at most one request for each or by
// listing the zone if that takes fewer. The snapshot's scope is those names: its
// plans change nothing elsewhere.
func (z *Zone) ReadNames(ctx context.Context, names ...string) (*Snapshot, error) {
	scope := make(nameSet, len(names))
	for _, s := range names {
		name, err := normalize.ParseName(s)
		if err != nil {
			return nil, err
		}
		scope[name] = true
	}
	return z.read(ctx, scope, nil)
}

type nameSet map[normalize.Name]bool

func namesOf(keys ...[]normalize.Key) nameSet {
	names := nameSet{}
	for _, list := range keys {
		for _, k := range list {
			names[k.Name] = true
		}
	}
	return names
}

// read reads a scope, which is nil for the whole zone. It asks for the zone's
// details unless it is given them.
func (z *Zone) read(ctx context.Context, scope nameSet, zone *changeset.Zone) (_ *Snapshot, err error) {
	var details changeset.Zone
	if zone != nil {
		details = *zone
	} else if details, err = z.describe(ctx); err != nil {
		return nil, err
	}
	s := z.unread(details, scope)
	if scope == nil {
		err = s.fetchAll(ctx)
	} else if s.zone.Name == "" {
		err = s.fetchFirstPage(ctx)
	}
	if err != nil {
		return nil, err
	}
	if s.apex, err = normalize.ParseName(s.zone.Name); err != nil {
		return nil, fmt.Errorf("hosted zone %s: its %w", text.Short(z.id), err)
	}
	if err := s.fetch(ctx, scope); err != nil {
		return nil, err
	}
	return s, nil
}

func (z *Zone) unread(zone changeset.Zone, scope nameSet) *Snapshot {
	return &Snapshot{z: z, zone: zone, scope: scope, fetched: map[normalize.Name][]types.ResourceRecordSet{}}
}

func nameOf(s *types.ResourceRecordSet) normalize.Name { return nameFrom(s.Name) }

func nameFrom(s *string) normalize.Name {
	name, _ := normalize.ParseName(rrset.Get(s)) // the planner reports invalid names
	return name
}

// list visits pages, starting as in says, for as long as visit returns true.
func (s *Snapshot) list(ctx context.Context, in route53.ListResourceRecordSetsInput, visit func(*route53.ListResourceRecordSetsOutput) bool) error {
	in.HostedZoneId = &s.z.id
	// The SDK's paginator would do, but for the larger pages after the first.
	for {
		page, err := s.z.client.ListResourceRecordSets(ctx, &in)
		if err != nil {
			return err
		}
		if s.requests++; !visit(page) || !page.IsTruncated {
			return nil
		}
		stuck := rrset.Get(page.NextRecordName) == rrset.Get(in.StartRecordName) && page.NextRecordType == in.StartRecordType &&
			rrset.Get(page.NextRecordIdentifier) == rrset.Get(in.StartRecordIdentifier)
		if page.NextRecordName == nil || stuck {
			return errors.New("the listing is truncated, and does not say where it goes on")
		}
		in.StartRecordName, in.StartRecordType, in.StartRecordIdentifier = page.NextRecordName, page.NextRecordType, page.NextRecordIdentifier
		in.MaxItems = new(int32(pageSize))
	}
}

func (s *Snapshot) fetchAll(ctx context.Context) error { return s.fetchFromStart(ctx, true) }

// fetchFirstPage learns the zone's name, and whether one page holds all of it.
func (s *Snapshot) fetchFirstPage(ctx context.Context) error { return s.fetchFromStart(ctx, false) }

func (s *Snapshot) fetchFromStart(ctx context.Context, toEnd bool) error {
	var all []types.ResourceRecordSet
	var whole bool
	err := s.list(ctx, route53.ListResourceRecordSetsInput{MaxItems: new(int32(pageSize))}, func(page *route53.ListResourceRecordSetsOutput) bool {
		all, whole = append(all, page.ResourceRecordSets...), !page.IsTruncated
		return toEnd
	})
	if err != nil {
		return err
	}
	if s.zone.Name == "" && len(all) > 0 { // the apex is listed first
		s.zone.Name = rrset.Get(all[0].Name)
		s.z.name.Store(new(s.zone.Name))
	}
	if !whole {
		s.z.size.CompareAndSwap(0, typicalQuota)
		return nil
	}
	s.z.size.Store(int64(len(all)))
	// What was read before stays as it was read: desired may have been derived from it.
	if len(s.fetched) > 0 {
		all = slices.DeleteFunc(all, func(set types.ResourceRecordSet) bool { return s.has(nameOf(&set)) })
	}
	s.sets, s.whole = append(all, s.sets...), true
	return nil
}

// has reports whether name has been listed by itself.
func (s *Snapshot) has(name normalize.Name) bool {
	_, ok := s.fetched[name]
	return ok
}

// dearerThanAll reports whether more requests would bring the snapshot's total
// above what the whole zone takes.
func (s *Snapshot) dearerThanAll(more int) bool {
	size := int(s.z.size.Load())
	return size > 0 && s.requests+more > (size+pageSize-1)/pageSize
}

// fetch adds the sets at names, in the fewest requests.
func (s *Snapshot) fetch(ctx context.Context, names nameSet) error {
	var missing []normalize.Name
	for name := range names {
		if !s.whole && !s.has(name) && name.In(s.apex) {
			missing = append(missing, name)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	if s.requests+len(missing) > 2 && s.z.size.Load() == 0 {
		if err := s.fetchFirstPage(ctx); err != nil || s.whole {
			return err
		}
	}
	if s.dearerThanAll(len(missing)) {
		return s.fetchAll(ctx)
	}
	return s.fetchEach(ctx, missing)
}

// fetchEach lists from each name in turn, and passes over those that an earlier page
// held. Names that exist therefore never take more pages than the zone does, and
// neighbours far fewer.
func (s *Snapshot) fetchEach(ctx context.Context, names []normalize.Name) error {
	wanted, position := make(nameSet, len(names)), make(map[normalize.Name]string, len(names))
	for _, name := range names {
		labels := strings.Split(name.Bare(), ".")
		slices.Reverse(labels)
		wanted[name], position[name] = true, strings.Join(labels, ".")+"."
	}
	// Only the cost depends on this being the endpoint's order.
	slices.SortFunc(names, func(a, b normalize.Name) int { return strings.Compare(position[a], position[b]) })
	size := int32(min(namePageSize+2*(len(names)-1), pageSize))
	for _, name := range names {
		if s.has(name) {
			continue
		}
		found := map[normalize.Name][]types.ResourceRecordSet{name: nil}
		var cut normalize.Name // the name that the last page ended in or before
		in := route53.ListResourceRecordSetsInput{StartRecordName: new(name.String()), MaxItems: &size}
		err := s.list(ctx, in, func(page *route53.ListResourceRecordSetsOutput) bool {
			for _, set := range page.ResourceRecordSets {
				if n := nameOf(&set); wanted[n] {
					found[n] = append(found[n], set)
				}
			}
			cut = nameFrom(page.NextRecordName)
			return cut == name
		})
		if err != nil {
			return err
		}
		for _, n := range slices.SortedFunc(maps.Keys(found), normalize.Name.Compare) {
			if n == name || n != cut && !s.has(n) {
				s.sets, s.fetched[n] = append(s.sets, found[n]...), found[n]
			}
		}
	}
	return nil
}
