package schedule

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

// chooseMethods returns the method of each change, or nil if none has an UPSERT.
func chooseMethods(v *zone.View, cfg *option.Config) []zone.Method {
	var methods []zone.Method
	var group groupWrites
	for i, c := range v.AllChanges {
		old, next := c.Set(zone.Before), c.Set(zone.After)
		method := c.Asked
		switch {
		case next == nil:
			continue
		case v.IsApexSet(c.Key):
			method = zone.Upsert
		case c.Asked != zone.Upsert && !cfg.PreferUpsert:
		case old == nil || KeepsRouting(old, next):
			method = zone.Upsert
		case c.Asked == zone.Upsert:
			if group.key != zone.GroupOf(c.Key) {
				group = writesOfGroup(v.Changes, zone.GroupOf(c.Key))
			}
			if group.conflictWith(old, next) {
				method = zone.DeleteAndCreate
			}
		}
		if method == zone.DeleteAndCreate {
			continue
		}
		if methods == nil {
			methods = make([]zone.Method, len(v.Changes))
		}
		methods[i] = method
	}
	return methods
}

// KeepsRouting reports whether an update leaves alone all that the record sets of one name
// and type must agree on or must not share. An UPSERT then works whatever else changes.
func KeepsRouting(old, next *zone.Set) bool {
	return policy.Classify(*old) == policy.Classify(*next) && policy.Slot(*old) == policy.Slot(*next) && sharedSetting(old) == sharedSetting(next)
}

// sharedSetting returns the TTL or CIDR collection that a record set's routing policy
// makes it share with the others of its name and type, or "".
func sharedSetting(s *zone.Set) string {
	switch policy.Classify(*s) {
	case policy.Weighted, policy.Multivalue:
		return rrset.Number(s.TTL)
	case policy.CIDR:
		return rrset.Get(s.CidrRoutingConfig.CollectionId)
	default:
		return ""
	}
}

// groupWrites is what a plan writes at one name and type.
type groupWrites struct {
	key      normalize.Key
	count    int
	slots    map[string]bool
	settings int // how many of the writes have a sharedSetting
	setting  string
}

func writesOfGroup(sorted []zone.Change, key normalize.Key) groupWrites {
	g := groupWrites{key: key, slots: map[string]bool{}}
	first, _ := slices.BinarySearchFunc(sorted, key, func(c zone.Change, k normalize.Key) int { return c.Key.Compare(k) })
	for i := first; i < len(sorted) && zone.GroupOf(sorted[i].Key) == key; i++ {
		next := sorted[i].Set(zone.After)
		if next == nil {
			continue
		}
		g.count++
		g.slots[policy.Slot(*next)] = true
		if setting := sharedSetting(next); setting != "" {
			g.setting = setting
			g.settings++
		}
	}
	return g
}

// conflictWith reports whether the old side of an update conflicts with another of the
// writes. Route 53 checks each write against the record sets that exist at that point in
// the batch, so such a record set must be deleted first.
func (g groupWrites) conflictWith(old, next *zone.Set) bool {
	otherSettings := g.settings
	if sharedSetting(next) != "" {
		otherSettings--
	}
	slot, setting := policy.Slot(*old), sharedSetting(old)
	return g.count > 1 && policy.Classify(*old) != policy.Classify(*next) ||
		slot != "" && slot != policy.Slot(*next) && g.slots[slot] ||
		setting != "" && otherSettings > 0 && setting != g.setting
}

// oversizedUpserts returns the UPSERTs of the units that have too many values or characters
// for one batch. An UPSERT counts twice, so such a unit may still fit without them.
func (s *Schedule) oversizedUpserts(v *zone.View, us units, limits option.Limits) []zone.ChangeIndex {
	if s.methods == nil {
		return nil
	}
	limits.Changes = 0
	var upserts []zone.ChangeIndex
	for n := range v.Changed() {
		if Fits(us.all[us.of[n]].size(), limits) {
			continue
		}
		for i, c := range v.ChangesAt(n) {
			if s.methods[i] != zone.DeleteAndCreate && !v.IsApexSet(c.Key) {
				upserts = append(upserts, i)
			}
		}
	}
	return upserts
}
