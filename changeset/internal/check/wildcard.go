package check

import (
	"strings"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// lostWildcardAddresses warns of each name that a wildcard gave an address, and that has none
// once a new record set is at or beneath it.
func lostWildcardAddresses(v *zone.View) problem.List {
	var found problem.List
	reported := map[normalize.Name]bool{}
	for n := range v.Changed() {
		cover, covered := v.Cover(zone.Before, n)
		if !covered {
			continue
		}
		for name := range v.Upward(v.Name(n)) {
			if !name.In(cover.Branch) {
				break
			}
			if reported[name] || !needsAddress(name, v.Apex) || !losesAddress(v, v.Node(name), cover.Wildcard) {
				continue
			}
			reported[name] = true
			wildcard := v.Name(cover.Wildcard)
			p := problem.Warn(rule.AnswerWildcardEnded, v.FirstChange(n).Key,
				"%s loses the address that it gets from %s, because a wildcard does not answer for a name with record sets at or beneath it",
				problem.Name(name), problem.Name(wildcard))
			found = append(found, p.WithFix("if that name is in use, give it an address of its own").RelatedTo(normalize.Key{Name: name}, normalize.Key{Name: wildcard}))
		}
	}
	return found
}

// needsAddress reports whether a name may be a host's. One at or beneath a label that starts
// with an underscore, such as key._domainkey, only holds data.
func needsAddress(name, apex normalize.Name) bool {
	relative := strings.TrimSuffix(name.Bare(), apex.Bare())
	return !name.IsWildcard() && !strings.HasPrefix(relative, "_") && !strings.Contains(relative, "._")
}

// losesAddress reports whether a name loses its address although its wildcard keeps one.
func losesAddress(v *zone.View, n, wildcard zone.Node) bool {
	if v.Types(zone.After, n).Has(zone.AddressTypes | zone.CNAMEType) {
		return false
	}
	_, delegated := v.Delegation(zone.Before, n)
	return !delegated && hasAddress(v, zone.Before, n) && hasAddress(v, zone.After, wildcard) && !hasAddress(v, zone.After, n)
}

func hasAddress(v *zone.View, side zone.Side, n zone.Node) bool {
	return v.Answers(side, n).Has(zone.AddressTypes)
}
