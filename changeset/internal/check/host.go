package check

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// needsHost reports whether a record set of a type is useless unless its host resolves.
func needsHost(t types.RRType) bool {
	return t == types.RRTypeCname || zone.NeedsAddress(t)
}

// isHostless reports whether the host that a record set points at has no answer.
func isHostless(v *zone.View, side zone.Side, owner normalize.Name, p zone.Pointer) bool {
	host := v.Name(p.Target)
	switch {
	case p.Kind == zone.Alias || !needsHost(p.Type):
		return false
	case p.Kind == zone.CNAME: // a challenge's name is empty between renewals
		return v.Answers(side, p.Target) == 0 && !zone.IsChallenge(host)
	case p.Type == types.RRTypeNs && owner != v.Apex && host.In(owner): // only glue can lead to it
		return !v.Types(side, p.Target).Has(zone.AddressTypes)
	}
	return !v.Answers(side, p.Target).Has(zone.AddressTypes)
}

// isCNAMEHost reports whether an MX, NS or SRV host is a CNAME, which RFC 2181, section 10.3,
// and RFC 2782 forbid.
func isCNAMEHost(v *zone.View, side zone.Side, p zone.Pointer) bool {
	if p.Kind != zone.Host || !zone.NeedsAddress(p.Type) {
		return false
	}
	source, ok := v.Source(side, p.Target)
	if !ok || !v.Types(side, source).Has(zone.CNAMEType) {
		return false
	}
	_, delegated := v.Delegation(side, p.Target)
	return !delegated
}

// BadHosts returns only the warnings about hosts and CNAME targets. Unlike [Changes], it
// includes the record sets that a delegation hides.
func BadHosts(v *zone.View) problem.List { return newlyBadHosts(v, findLosses(v)) }

// newlyBadHosts finds the record sets that the changes leave pointing at a host that does not
// resolve, or at one that is a CNAME.
func newlyBadHosts(v *zone.View, lost losses) problem.List {
	var found problem.List
	for i, c := range v.AllChanges {
		for _, p := range v.PointersOf(zone.After, i) {
			found = append(found, checkHost(v, c.Key, p, v.KeepsPointer(zone.After, i, p))...)
		}
	}
	if !lost.types && !lost.cnames {
		return found
	}
	namesHosts := func(s *zone.Set) bool { return s.AliasTarget == nil && needsHost(normalize.Type(s.Type)) }
	for i, p := range v.UnchangedPointers(namesHosts) {
		found = append(found, checkHost(v, v.Key(i), p, true)...)
	}
	return found
}

// checkHost returns the warning about one pointer, unless its fault was there before.
func checkHost(v *zone.View, key normalize.Key, p zone.Pointer, pointedBefore bool) problem.List {
	var warning problem.Problem
	host := v.Name(p.Target)
	switch {
	case isHostless(v, zone.After, key.Name, p):
		fault := "has no address"
		if p.Kind == zone.CNAME {
			fault = "does not resolve"
		}
		if !isHostless(v, zone.Before, key.Name, p) {
			fault += " after this plan"
		} else if pointedBefore || mayBeUnlisted(v, p.Target) {
			return nil
		}
		warning = problem.Warn(rule.AnswerNoHost, key, "it points at %s, which %s", problem.Name(host), fault)
	case isCNAMEHost(v, zone.After, p):
		// A host that had no address is no worse as a CNAME.
		if pointedBefore && (isCNAMEHost(v, zone.Before, p) || isHostless(v, zone.Before, key.Name, p)) {
			return nil
		}
		warning = problem.Warn(rule.AnswerHostCNAME, key, "its host %s is a CNAME, which some clients do not follow for type %s", problem.Name(host), key.Type).
			WithFix("name the CNAME's target instead, or give the host A or AAAA records")
	default:
		return nil
	}
	return problem.List{warning.RelatedTo(normalize.Key{Name: host})}
}

// mayBeUnlisted reports whether a host may only seem not to resolve, because the caller gave
// a part of the zone.
func mayBeUnlisted(v *zone.View, host zone.Node) bool {
	types := v.Types(zone.After, host)
	return v.IsExcerpt() && (types == 0 || types == zone.CNAMEType)
}

// doubledName returns the name of a record set, or one that it points at, that has the zone's
// name twice, as when a full name is taken for a relative one.
func doubledName(v *zone.View, owner normalize.Name, pointers []zone.Pointer) (normalize.Name, bool) {
	if isDoubled(owner, v.Apex) {
		return owner, true
	}
	for _, p := range pointers {
		if name := v.Name(p.Target); isDoubled(name, v.Apex) {
			return name, true
		}
	}
	return normalize.Name{}, false
}

func isDoubled(name, apex normalize.Name) bool {
	bare, suffix := name.Bare(), apex.Bare()
	end := len(bare) - len(suffix) - 1
	start := end - len(suffix)
	if suffix == "" || start < 0 || bare[start:end] != suffix {
		return false
	}
	// The name of a zone with one label can repeat by chance.
	return (start == 0 || bare[start-1] == '.') && strings.Contains(suffix, ".")
}

func doubled(key normalize.Key, name normalize.Name) problem.Problem {
	return problem.Warn(rule.AnswerDoubledZone, key, "%s has the zone's name twice", problem.Name(name)).
		WithFix("a full name was probably taken for a relative one")
}

// newlyDoubled finds the doubled names that the changes bring in.
func newlyDoubled(v *zone.View) problem.List {
	var found problem.List
	for i, c := range v.AllChanges {
		name, is := doubledName(v, c.Key.Name, v.PointersOf(zone.After, i))
		if !is || !c.Has(zone.After) {
			continue
		}
		if old, was := doubledName(v, c.Key.Name, v.PointersOf(zone.Before, i)); c.Listed == zone.None || !was || old != name {
			found = append(found, doubled(c.Key, name))
		}
	}
	return found
}
