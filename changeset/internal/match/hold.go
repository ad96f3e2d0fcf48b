package match

import (
	"slices"
	"strings"
	"unicode"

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

// holdForUnusableNames serves the desired record sets that have no usable name. One whose
// meaning is plain holds the removals at that name. Any other may have been meant to keep
// or replace any record set that now looks unwanted.
func holdForUnusableNames(l *zone.Listing, changes []zone.Change, unusable []*zone.Set) problem.List {
	found := holdMeantRemovals(l.Apex, changes, unusable)
	unclearTypes := map[types.RRType]bool{}
	for _, s := range unusable {
		meant, plain := MeantName(rrset.Get(s.Name), l.Apex)
		// The apex always exists, so that is no sign that an empty name means it.
		if !plain && (meant == l.Apex || !l.Has(meant)) {
			unclearTypes[s.Type] = true
		}
	}
	if len(unclearTypes) == 0 {
		return found
	}
	held := map[normalize.Name]bool{}
	for _, p := range found {
		held[p.Key.Name] = true
	}
	for len(changes) > 0 {
		name := changes[0].Key.Name
		atName := changesAt(changes, name)
		changes = changes[len(atName):]
		writes := slices.ContainsFunc(atName, func(c zone.Change) bool { return c.Has(zone.After) })
		losesUnclearType := slices.ContainsFunc(atName, func(c zone.Change) bool { return !c.Has(zone.After) && unclearTypes[c.Key.Type] })
		if !held[name] && (!writes || losesUnclearType) {
			found = append(found, hold(atName, "a record set with no usable name may have been meant for it")...)
		}
	}
	return found
}

// holdMeantRemovals holds each name that loses a record set, and that one of the record sets
// with no usable name plainly means.
func holdMeantRemovals(apex normalize.Name, changes []zone.Change, unusable []*zone.Set) problem.List {
	var found problem.List
	for _, s := range unusable {
		meant, _ := MeantName(rrset.Get(s.Name), apex)
		atName := changesAt(changes, meant)
		if slices.ContainsFunc(atName, func(c zone.Change) bool { return !c.Has(zone.After) }) {
			found = append(found, hold(atName, "the unusable name "+text.Quote(rrset.Get(s.Name))+" appears to mean it")...)
		}
	}
	return found
}

// MeantName returns the name in the zone that an unusable name would be without its empty
// labels and stray punctuation, and with the zone's name or the dot before it added. Plain
// reports that it can mean nothing else, as "www", "api.eu" and "www..example.com" cannot.
func MeantName(unusable string, apex normalize.Name) (meant normalize.Name, plain bool) {
	labels := strings.FieldsFunc(unusable, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`.,;"'`, r) })
	joined := strings.Join(labels, ".")
	name, err := normalize.ParseName(joined)
	if err == nil && name.In(apex) {
		return name, true
	}
	if front, glued := strings.CutSuffix(name.Bare(), apex.Bare()); glued {
		joined = front
	}
	meant, err = normalize.Qualify(joined, apex)
	looksFull := strings.HasSuffix(unusable, ".") || looksForeign(joined, apex)
	return meant, err == nil && (len(labels) == 1 || len(labels) > 1 && !looksFull)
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
	return problem.List{problem.Reject(rule.Dependency, first.Key, int(first.Index), "the name is left as it is, because %s", because)}
}

// checkTies rejects a tie with a name that no record of the zone can have, as it would
// tie nothing. Under SkipInvalid its other names are held instead.
func checkTies(l *zone.Listing, changes []zone.Change, unusable []*zone.Set, cfg *option.Config) problem.List {
	if len(cfg.Ties) == 0 || l.Apex == (normalize.Name{}) {
		return nil
	}
	unusableNames := map[string]bool{}
	for _, s := range unusable {
		unusableNames[looseName(rrset.Get(s.Name))] = true
	}
	var found problem.List
	for _, tie := range cfg.Ties {
		var usable []normalize.Name
		for _, s := range tie {
			name, err := normalize.Qualify(s, l.Apex)
			switch {
			case unusableNames[looseName(s)]: // The record set with that name already has a problem.
			case err != nil:
				found = append(found, problem.Reject(rule.Option, normalize.Key{}, problem.NoIndex, "an argument of Tie is invalid: the %v", err))
			case !name.In(l.Apex), looksForeign(s, l.Apex) && len(changesAt(changes, name)) == 0 && !l.Has(name):
				found = append(found, problem.Reject(rule.Option, normalize.Key{}, problem.NoIndex, "the tied name %s is outside the zone %s", text.Quote(s), l.Apex))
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

// looksForeign reports whether a name that could be relative is more likely a full name
// outside the zone.
func looksForeign(s string, apex normalize.Name) bool {
	name, _ := normalize.ParseName(s) // An invalid name is the zero Name, which is not foreign.
	return !name.In(apex) && dnsname.LooksFull(name.Bare(), apex.Bare())
}

// looseName returns a name that may be invalid in lower case, without its trailing dot.
func looseName(s string) string { return strings.ToLower(dnsname.Trim(s)) }
