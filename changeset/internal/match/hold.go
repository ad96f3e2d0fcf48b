package match

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// This file finds the valid names that must stay as they are because of a name that
// cannot be placed in the zone.

// holdForStrays serves the desired sets that have no usable name. Each may have been
// meant to keep or replace a set that now looks unwanted.
func holdForStrays(changes []zone.Change, strays []*zone.Set) problem.List {
	if len(strays) == 0 {
		return nil
	}
	strayTypes := map[types.RRType]bool{}
	for _, s := range strays {
		strayTypes[s.Type] = true
	}
	var found problem.List
	for len(changes) > 0 {
		atName := changesAt(changes, changes[0].Key.Name)
		changes = changes[len(atName):]
		writes := slices.ContainsFunc(atName, func(c zone.Change) bool { return c.Has(zone.After) })
		losesStrayType := slices.ContainsFunc(atName, func(c zone.Change) bool { return !c.Has(zone.After) && strayTypes[c.Key.Type] })
		if !writes || losesStrayType {
			found = append(found, hold(atName, "a record with no usable name may have been meant for it")...)
		}
	}
	return found
}

// changesAt returns those of the sorted changes that are at a name.
func changesAt(sorted []zone.Change, name normalize.Name) []zone.Change {
	from, _ := slices.BinarySearchFunc(sorted, name, func(c zone.Change, n normalize.Name) int { return c.Key.Name.Compare(n) })
	to := from
	for to < len(sorted) && sorted[to].Key.Name == name {
		to++
	}
	return sorted[from:to]
}

// hold returns why a name's changes are skipped, unless they have a problem of their own.
func hold(atName []zone.Change, because string) problem.List {
	if len(atName) == 0 || slices.ContainsFunc(atName, func(c zone.Change) bool { return c.Invalid }) {
		return nil
	}
	first := atName[0]
	return problem.List{problem.Refuse(rule.Dependency, first.Key, int(first.Index), "the name is left as it is, because %s", because)}
}

// checkTies refuses a tie with a name that no record of the zone can have, as it would
// tie nothing. Under SkipInvalid its other names are held instead.
func checkTies(l *zone.Listing, changes []zone.Change, strays []*zone.Set, cfg *option.Config) problem.List {
	if len(cfg.Ties) == 0 || l.Apex == (normalize.Name{}) {
		return nil
	}
	strayNames := map[string]bool{}
	for _, s := range strays {
		strayNames[looseName(rrset.Get(s.Name))] = true
	}
	var found problem.List
	for _, tie := range cfg.Ties {
		var usable []normalize.Name
		for _, s := range tie {
			name, err := normalize.Qualify(s, l.Apex)
			switch known := l.Has(name) || len(changesAt(changes, name)) > 0; {
			case strayNames[looseName(s)]: // its record has the problem
			case err != nil:
				found = append(found, problem.Refuse(rule.Option, normalize.Key{}, problem.NoIndex, "a tied %v", err))
			case !name.In(l.Apex), !known && looksForeign(s, l.Apex):
				found = append(found, problem.Refuse(rule.Option, normalize.Key{}, problem.NoIndex, "the tied name %s is outside the zone %s", text.Quote(s), l.Apex))
			default:
				usable = append(usable, name)
			}
		}
		if len(usable) == len(tie) || !cfg.SkipInvalid {
			continue
		}
		for _, name := range usable {
			found = append(found, hold(changesAt(changes, name), "it is tied to a name that the zone cannot have")...)
		}
	}
	return found
}

// looksForeign reports whether a name that could be relative is more likely another
// zone's, without its final dot: www.example.net in example.com.
func looksForeign(s string, apex normalize.Name) bool {
	name, _ := normalize.ParseName(s) // "@" and "" give names with no parent
	if name.In(apex) || name.Parent() == (normalize.Name{}) {
		return false
	}
	top := lastLabel(name)
	return top == lastLabel(apex) || top == "com" || top == "net" || top == "org"
}

func lastLabel(n normalize.Name) string { return n.Bare()[strings.LastIndexByte(n.Bare(), '.')+1:] }

// looseName gives the usual spellings of a name that may not parse one text.
func looseName(s string) string { return strings.ToLower(dnsname.Trim(s)) }
