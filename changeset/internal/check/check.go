// Package check is the second stage. It judges the zone that the changes would leave:
// what the service would refuse, what a safe default covers, and what stops resolving.
// What the listing already holds is never refused.
package check

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// Changes returns the problems and warnings of a view's changes. No check depends on
// another.
func Changes(v *zone.View, claims []zone.Claim, cfg *option.Config) problem.List {
	if len(v.Changes) == 0 {
		return nil
	}
	return slices.Concat(
		coexistence(v, claims),
		aliases(v),
		orphans(v, claims, cfg),
		linkedService(v),
		protections(v),
		activeRecords(v),
		occlusion(v),
		newlyHidden(v),
		notHidden(v, newlyHostless(v)),
		notHidden(v, newlyDoubled(v)),
		notHidden(v, lostDefaults(v)),
		removedMarks(v),
	)
}

func refuse(c *zone.Change, r normalize.Rule, format string, args ...any) problem.Problem {
	return problem.Refuse(r, c.Key, int(c.Index), format, args...)
}

// lostTypes returns the types that a name has before the changes and not after.
func lostTypes(v *zone.View, n zone.Node) zone.Types {
	return v.Types(zone.Before, n) &^ v.Types(zone.After, n)
}

// mayTakeAnswers reports whether some unchanged set may lose what it points at: a name
// loses a type, or a new name hides a wildcard.
func mayTakeAnswers(v *zone.View) bool {
	grows := false
	for n := range v.Changed() {
		if lostTypes(v, n) != 0 {
			return true
		}
		grows = grows || v.Types(zone.Before, n) == 0
	}
	return grows && v.MayHaveWildcards()
}
