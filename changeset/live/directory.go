package live

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Directory is some hosted zones of one account. It says which zone a name belongs in, and
// works on many zones in one call: [Directory.Sync] for a controller, [Directory.Plan] and
// [Directory.Apply] for changes that a person reviews, and [Directory.Read].
//
// Get one from [ListZones], [FindZones] or [GetZone]. It keeps that call's client and options, and a
// handle for each zone, all paced by one limiter. Its list of zones never changes; see
// [Directory.Refresh]. It is safe for concurrent use, and the zero Directory has no zones.
type Directory struct {
	zones   []changeset.Zone // sorted by name and then by ID
	byName  map[normalize.Name][]changeset.Zone
	byID    map[string]int              // indexes of zones, by ID without "/hostedzone/"
	filters []func(changeset.Zone) bool // those given to Where, for Refresh to apply again
	handles *handles                    // shared with derived directories; nil if there is no client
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

// NewDirectory returns the directory of zones that are known by other means. Each needs its
// name, its ID and whether it is private; one with an invalid name holds no record set. To
// read or change the zones, call [Directory.Connect].
func NewDirectory(zones ...changeset.Zone) Directory { return Directory{}.with(zones) }

// with returns d with those of the given zones that pass its filters, in place of its own.
func (d Directory) with(zones []changeset.Zone) Directory {
	d.zones = slices.Clone(zones)
	for _, keep := range d.filters {
		d.zones = slices.DeleteFunc(d.zones, func(z changeset.Zone) bool { return !keep(z) })
	}
	slices.SortFunc(d.zones, func(a, b changeset.Zone) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ID, b.ID))
	})
	d.byName, d.byID = map[normalize.Name][]changeset.Zone{}, map[string]int{}
	for i, z := range d.zones {
		d.byName[apexOf(z)] = append(d.byName[apexOf(z)], z)
		d.byID[normalize.ZoneID(z.ID)] = i
	}
	return d
}

// apexOf returns the zero Name for a zone whose name is invalid.
func apexOf(z changeset.Zone) normalize.Name {
	apex, _ := normalize.ParseName(z.Name)
	return apex
}

// Zones returns the zones, sorted by name and then by ID.
func (d Directory) Zones() []changeset.Zone { return slices.Clone(d.zones) }

func (d Directory) indexOf(zoneID string) (int, error) {
	index, found := d.byID[normalize.ZoneID(zoneID)]
	if !found {
		return 0, fmt.Errorf("the directory has no hosted zone with the ID %s", text.Quote(zoneID))
	}
	return index, nil
}

// Where returns the directory of the zones for which keep returns true, such as the public
// ones. It shares d's handles.
func (d Directory) Where(keep func(changeset.Zone) bool) Directory {
	d.filters = append(slices.Clip(d.filters), keep)
	return d.with(d.zones)
}

// Find returns the zone whose name is the longest suffix of name. The error is [ErrNoZone],
// or an [*AmbiguousError] if there are several, such as a public and a private zone of one
// name. [Directory.Where] tells those apart.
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

// nearest returns the zones with the longest suffix of name, in a list that the caller may change.
func (d Directory) nearest(name normalize.Name) []changeset.Zone {
	for ; name != (normalize.Name{}); name = name.Parent() {
		if zones := d.byName[name]; zones != nil {
			return slices.Clone(zones)
		}
	}
	return nil
}

// For returns the zones where a record set belongs: the one with the longest suffix of its
// name, or both if that name has a public and a private zone.
//
// The NS and DS at a zone's own name are its delegation. They go to its parent, public to
// public and private to private. With no such parent, the NS are the zone's own.
//
// The error is an [*AmbiguousError] if that name has several public zones, or several private.
func (d Directory) For(key normalize.Key) ([]changeset.Zone, error) {
	zones := d.candidates(key)
	if slices.ContainsFunc(zones, d.isAmbiguous) {
		return nil, &AmbiguousError{zones}
	}
	return zones, nil
}

func (d Directory) candidates(key normalize.Key) []changeset.Zone {
	t := normalize.Type(key.Type)
	children := d.byName[key.Name]
	if children == nil || t != types.RRTypeNs && t != types.RRTypeDs {
		return d.nearest(key.Name)
	}
	parents := slices.DeleteFunc(d.nearest(key.Name.Parent()), func(parent changeset.Zone) bool {
		return !slices.ContainsFunc(children, func(child changeset.Zone) bool { return child.Private == parent.Private })
	})
	if len(parents) == 0 && t == types.RRTypeNs {
		return d.nearest(key.Name)
	}
	return parents
}

// isAmbiguous reports whether another zone has the same name and visibility as z.
func (d Directory) isAmbiguous(z changeset.Zone) bool {
	return slices.ContainsFunc(d.byName[apexOf(z)], func(other changeset.Zone) bool { return other.Private == z.Private && other.ID != z.ID })
}

// Share sorts record sets into zones as [Directory.For] does, by zone ID. Omit the zone ID of
// an alias that points within its zone, and each zone's plan fills in its own.
//
// Rest has the record sets that need the caller's attention:
//
//   - One that no zone can hold.
//   - One that could belong in several private zones, or several public. Those zones do not
//     get it, and [Directory.Sync] leaves them alone. Choose one with [Directory.Where].
//   - One with a relative or invalid name, such as "www". Each zone that it may be meant for
//     gets it too, so that the zone's plan reports it and does not delete www.example.com.
//
// The error is always nil, as no record set can stop the others.
func (d Directory) Share(sets []types.ResourceRecordSet) (byZone map[string][]types.ResourceRecordSet, rest []types.ResourceRecordSet, err error) {
	byZone = map[string][]types.ResourceRecordSet{}
	for _, set := range sets {
		key, _ := normalize.KeyOf(set) // The key of an invalid name has no candidates.
		zones := d.candidates(key)
		if len(zones) == 0 || slices.ContainsFunc(zones, d.isAmbiguous) {
			rest = append(rest, set)
		}
		if len(d.nearest(key.Name)) == 0 {
			zones = d.mayBeMeantBy(rrset.Get(set.Name))
		}
		for _, z := range slices.DeleteFunc(zones, d.isAmbiguous) {
			byZone[z.ID] = append(byZone[z.ID], set)
		}
	}
	return byZone, rest, nil
}

// mayBeMeantBy returns the zones that a name which is in none of them may be meant for: those
// where it has a plain meaning. Failing that, an invalid name may be meant for the zone that
// it ends in, or else for any.
func (d Directory) mayBeMeantBy(name string) []changeset.Zone {
	zones := slices.DeleteFunc(d.Zones(), func(z changeset.Zone) bool {
		_, plain := match.MeantName(name, apexOf(z))
		return !plain
	})
	if len(zones) > 0 {
		return zones
	}
	for suffix := name; suffix != ""; _, suffix, _ = strings.Cut(suffix, ".") {
		if valid, err := normalize.ParseName(suffix); err == nil {
			return d.nearest(valid)
		}
	}
	return d.Zones()
}
