package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Directory is some hosted zones, by name. It does not change once it is made, and the
// zero Directory has none.
type Directory struct {
	zones  []changeset.Zone
	byName map[normalize.Name][]changeset.Zone
}

// ErrNoZone marks the error of a name that no zone of a [Directory] can hold.
var ErrNoZone = errors.New("no hosted zone holds the name")

// An AmbiguousError says that several zones have the name that was looked for.
type AmbiguousError struct{ Zones []changeset.Zone }

func (e *AmbiguousError) Error() string {
	var name string
	var ids []string
	for _, z := range e.Zones {
		visibility := "public"
		if z.Private {
			visibility = "private"
		}
		name, ids = z.Name, append(ids, fmt.Sprintf("%s (%s)", z.ID, visibility))
	}
	return text.Escape(fmt.Sprintf("%d hosted zones have the name %s: %s", len(ids), name, strings.Join(ids, ", ")))
}

// ListZones lists an account's hosted zones, in one request for each hundred. Of the
// options, it heeds [Pace] and [Throttled].
func ListZones(ctx context.Context, client route53.ListHostedZonesAPIClient, opts ...Option) (Directory, error) {
	c := newConfig(opts, forZone)
	if c.err != nil {
		return Directory{}, c.err
	}
	zones, err := service.ListZones(ctx, client, c.pacer)
	if err != nil {
		return Directory{}, err
	}
	return NewDirectory(zones...), nil
}

// NewDirectory returns the directory of zones that are known by other means. Each needs
// its name, its ID and whether it is private. One with an invalid name holds nothing.
func NewDirectory(zones ...changeset.Zone) Directory {
	d := Directory{zones: slices.Clone(zones), byName: make(map[normalize.Name][]changeset.Zone, len(zones))}
	slices.SortFunc(d.zones, func(a, b changeset.Zone) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ID, b.ID))
	})
	for _, z := range d.zones {
		name, _ := normalize.ParseName(z.Name)
		d.byName[name] = append(d.byName[name], z)
	}
	return d
}

// Zones returns the zones, by name and then by ID.
func (d Directory) Zones() []changeset.Zone { return slices.Clone(d.zones) }

// Where returns the directory of the zones for which keep returns true, such as the
// public ones.
func (d Directory) Where(keep func(changeset.Zone) bool) Directory {
	return NewDirectory(slices.DeleteFunc(d.Zones(), func(z changeset.Zone) bool { return !keep(z) })...)
}

// Find returns the zone whose name is the longest suffix of name. The error is
// [ErrNoZone], or an [*AmbiguousError] if there are several, as a public zone and its
// private twin are; [Directory.Where] tells those apart.
func (d Directory) Find(name string) (changeset.Zone, error) {
	parsed, err := normalize.ParseName(name)
	if err != nil {
		return changeset.Zone{}, err
	}
	zones := d.nearest(parsed)
	switch len(zones) {
	case 0:
		return changeset.Zone{}, fmt.Errorf("%w %s", ErrNoZone, parsed)
	case 1:
		return zones[0], nil
	}
	return changeset.Zone{}, &AmbiguousError{zones}
}

// nearest returns a list that the caller may change.
func (d Directory) nearest(name normalize.Name) []changeset.Zone {
	for ; name != (normalize.Name{}); name = name.Parent() {
		if zones := d.byName[name]; zones != nil {
			return slices.Clone(zones)
		}
	}
	return nil
}

// For returns the zones where a set belongs: the one with the longest suffix, and its
// twin. The NS and DS at a zone's own name are its delegation, and go to its parent, public
// to public and private to private; with no such parent, the NS are its own.
//
// The error is an [*AmbiguousError], for two zones of one name that are not twins.
func (d Directory) For(key normalize.Key) ([]changeset.Zone, error) {
	zones := d.nearest(key.Name)
	t := normalize.Type(key.Type)
	if children := d.byName[key.Name]; children != nil && (t == types.RRTypeNs || t == types.RRTypeDs) {
		parents := slices.DeleteFunc(d.nearest(key.Name.Parent()), func(parent changeset.Zone) bool {
			return !slices.ContainsFunc(children, func(child changeset.Zone) bool { return child.Private == parent.Private })
		})
		if len(parents) > 0 || t == types.RRTypeDs {
			zones = parents
		}
	}
	if len(zones) > 2 || len(zones) == 2 && zones[0].Private == zones[1].Private {
		return nil, &AmbiguousError{zones}
	}
	return zones, nil
}

// Share shares out sets as [Directory.For] does, by zone ID. The rest are those that no
// zone can hold, or whose names are invalid. Leave out the zone ID of an alias that points
// within its zone, and each twin's plan fills in its own.
func (d Directory) Share(sets []types.ResourceRecordSet) (byZone map[string][]types.ResourceRecordSet, rest []types.ResourceRecordSet, err error) {
	byZone = map[string][]types.ResourceRecordSet{}
	for _, set := range sets {
		key := keyOf(&set)
		zones, err := d.For(key)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", key, err)
		}
		if len(zones) == 0 {
			rest = append(rest, set)
		}
		for _, z := range zones {
			byZone[z.ID] = append(byZone[z.ID], set)
		}
	}
	return byZone, rest, nil
}
