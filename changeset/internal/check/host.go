package check

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// needsHost reports whether a set of a type is useless unless its host answers.
func needsHost(t types.RRType) bool {
	return t == types.RRTypeCname || zone.NeedsAddress(t)
}

// isHostless reports whether the host that a set points at has no answer.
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

func noHost(v *zone.View, key normalize.Key, p zone.Pointer, when string) problem.Problem {
	host, lacks := v.Name(p.Target), "address"
	if p.Kind == zone.CNAME {
		lacks = "answer"
	}
	return problem.Warn(rule.AnswerNoHost, key, "it points at %s, which has no %s%s", problem.Name(host), lacks, when).RelatedTo(normalize.Key{Name: host})
}

// newlyHostless finds the sets that the changes leave pointing at a host with no answer.
func newlyHostless(v *zone.View) problem.List {
	var found problem.List
	check := func(key normalize.Key, p zone.Pointer, pointedBefore bool) {
		if !isHostless(v, zone.After, key.Name, p) {
			return
		}
		noNews := isHostless(v, zone.Before, key.Name, p) && (pointedBefore || mayBeUnlisted(v, p.Target))
		if !noNews {
			found = append(found, noHost(v, key, p, " after this plan"))
		}
	}
	for i := range v.Changes {
		for _, p := range v.PointersOf(zone.After, i) {
			check(v.Changes[i].Key, p, v.KeepsPointer(zone.After, i, p))
		}
	}
	if !mayTakeAnswers(v) && !divertsAnswers(v) {
		return found
	}
	var pointers []zone.Pointer
	for i := range v.All {
		key := v.Key(i)
		if !needsHost(key.Type) || v.Touched(i) {
			continue
		}
		pointers = v.AppendPointers(pointers[:0], key.Type, v.Set(i))
		for _, p := range pointers {
			check(key, p, true)
		}
	}
	return found
}

// divertsAnswers reports whether a name loses answers because its CNAME leads elsewhere.
func divertsAnswers(v *zone.View) bool {
	for n := range v.Changed() {
		if !v.Types(zone.Before, n).Has(zone.CNAMEType) || slices.Equal(v.Followed(zone.Before, n), v.Followed(zone.After, n)) {
			continue
		}
		if v.Answers(zone.Before, n)&^v.Answers(zone.After, n) != 0 {
			return true
		}
	}
	return false
}

// mayBeUnlisted reports whether a host may only seem to have no answer, because the
// listing is of a part of the zone.
func mayBeUnlisted(v *zone.View, host zone.Node) bool {
	partial := v.SetCount > v.Len()
	types := v.Types(zone.After, host)
	return partial && (types == 0 || types == zone.CNAMEType)
}

// doubledName returns the name of a set, or one that it points at, that has the zone's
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
	for i := range v.Changes {
		c := &v.Changes[i]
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
