package check

import (
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Removals rejects changes that remove so much that the desired record sets are probably
// incomplete, or are another zone's. Empty says that none is desired at all.
func Removals(v *zone.View, claims []zone.Claim, empty bool, cfg *option.Config) problem.List {
	const fewestOfManaged, percentOfManaged, fewestOfZone = 10, 30, 3
	if empty {
		if cfg.Allows(problem.EmptyDesired) || !removesAny(v) {
			return nil
		}
		return problem.List{problem.RejectPlan(rule.EmptyDesired, "desired is empty, so the plan would delete every managed record set").LiftedBy(problem.EmptyDesired)}
	}
	lost := lostGroups(v)
	if lost < fewestOfZone || cfg.Allows(problem.MassRemoval) {
		return nil
	}
	managed, all := countGroups(v, claims, lost*100/percentOfManaged)
	var p problem.Problem
	switch {
	case lost >= fewestOfManaged && lost*100 > managed*percentOfManaged:
		p = problem.RejectPlan(rule.MassRemoval, "the plan would remove %d of the %d managed names and types, which is over %d%%", lost, managed, percentOfManaged)
	case lost*2 > all:
		p = problem.RejectPlan(rule.MassRemoval, "the plan would remove %d of the zone's %d names and types, which is over half", lost, all)
	default:
		return nil
	}
	v.NeedWhole() // the record sets that were not read may make the share smaller
	return problem.List{p.WithFix("check that the desired record sets are complete, and are for this zone").LiftedBy(problem.MassRemoval)}
}

func removesAny(v *zone.View) bool {
	for _, c := range v.AllChanges {
		if !c.Has(zone.After) {
			return true
		}
	}
	return false
}

// lostGroups counts the names and types that lose all their record sets. It leaves out the
// names that gain another type, as from CNAME to A.
func lostGroups(v *zone.View) int {
	lost := 0
	for n := range v.Changed() {
		if gained := v.Types(zone.After, n) &^ v.Types(zone.Before, n); gained == 0 {
			lost += lostTypes(v, n).Len()
		}
	}
	return lost
}

// countGroups counts the groups that the caller manages, and those of the zone. The
// apex NS and SOA are neither. It stops once more than enough are managed.
func countGroups(v *zone.View, claims []zone.Claim, enough int) (managed, all int) {
	for name := range v.KnownNames {
		var managedTypes, allTypes zone.Types
		for i := range v.At(name) {
			key := v.Key(i)
			if !v.IsApexSet(key) {
				allTypes |= zone.TypeOf(key.Type)
			}
			if !claims[i].Foreign && v.Removable(i) {
				managedTypes |= zone.TypeOf(key.Type)
			}
		}
		managed, all = managed+managedTypes.Len(), all+allTypes.Len()
		if managed > enough {
			break
		}
	}
	if v.IsExcerpt() { // each record set that it lacks counts as a group, but for the apex's two
		all += max(v.SetCount-v.Len()-2, 0)
	}
	return managed, all
}
