package check

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/zone"
)

// losses says in which ways the changes make names stop resolving. Only then can a
// record set with no change break, and only the whole zone shows which ones refer to those names.
type losses struct {
	// types is set if a name loses a type, or a wildcard stops answering for a name.
	types bool
	// tokens is set if that happens at an ACME challenge, because of its TXT record set.
	// Tokens come and go, so they are not worth reading the zone for.
	tokens bool
	// cnames is set if a CNAME moves to a target with no address, or with nothing at all.
	cnames bool
}

// findLosses records the need for the whole zone, if there is one.
func findLosses(v *zone.View) losses {
	var lost losses
	note := func(isToken bool) {
		lost.tokens = lost.tokens || isToken
		lost.types = lost.types || !isToken
	}
	for n := range v.Changed() {
		if gone := lostTypes(v, n); gone != 0 {
			note(gone == zone.TXTType && zone.IsChallenge(v.Name(n)))
		}
	}
	if lost.types {
		if !v.SkipAliasScan {
			v.NeedWholeNow()
		}
		return lost
	}
	for n := range v.Changed() {
		if cover, covered := v.Cover(zone.Before, n); covered {
			note(v.Types(zone.After, n) == zone.TXTType && zone.IsChallenge(cover.Branch))
		}
		lost.cnames = lost.cnames || movesToWorseTarget(v, n)
	}
	if (lost.types || lost.cnames) && !v.SkipAliasScan {
		v.NeedWhole()
	}
	return lost
}

// lostTypes returns the types that a name has before the changes and not after.
func lostTypes(v *zone.View, n zone.Node) zone.Types {
	return v.Types(zone.Before, n) &^ v.Types(zone.After, n)
}

func movesToWorseTarget(v *zone.View, n zone.Node) bool {
	if !v.Types(zone.Before, n).Has(zone.CNAMEType) {
		return false
	}
	targets := v.Followed(zone.After, n)
	if len(targets) == 0 || slices.Equal(v.Followed(zone.Before, n), targets) {
		return false
	}
	after := v.Answers(zone.After, n)
	if after.Has(zone.AddressTypes) {
		return false
	}
	before := v.Answers(zone.Before, n)
	return before.Has(zone.AddressTypes) || before != 0 && after == 0
}
