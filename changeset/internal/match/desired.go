package match

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Desired finds the changes that make the caller's part of the zone equal to desired.
func Desired(l *zone.Listing, desired []zone.Set, cfg *option.Config) Result {
	s, badScope := newScope(l.Apex, cfg)
	r := NewReader(l, cfg)
	result := Result{Claims: s.claims(l), ByName: cfg.ByKeys, Empty: wantsNothing(l, desired)}

	changes, strays, badSets := r.join(desired, s, result.Claims)
	if other, ok := ofAnotherZone(l, desired, badSets); ok {
		result.Found = problem.List{other}
		return result
	}
	sortChanges(changes)
	changes, badKeys := r.mergeRepeats(changes, result.Claims)
	removals, oddities := r.findRemovals(result.Claims)
	sortChanges(removals)
	changes = mergeSorted(changes, removals)

	result.Changes = changes
	result.Found = slices.Concat(checkSetup(l, cfg), badScope, badSets, oddities, badKeys, checkTies(l, changes, strays, cfg))
	if cfg.SkipInvalid {
		result.Found = append(result.Found, holdForUnusableNames(l, changes, strays)...)
	}
	if !cfg.ByKeys && cfg.Within == nil { // otherwise the listing may be of a few names
		result.Found = append(result.Found, s.checkUnused(l, result.Claims, removals)...)
	}
	return result
}

func wantsNothing(l *zone.Listing, desired []zone.Set) bool {
	return !slices.ContainsFunc(desired, func(s zone.Set) bool {
		key, _ := normalize.KeyOf(s) // an invalid name is not the apex
		return !l.IsApexSet(key)
	})
}

// join claims the listed sets that are plainly as desired, which is all that most sets
// cost, and returns a change for each of the others. Strays are the sets with no usable name.
func (r *Reader) join(desired []zone.Set, s scope, claims []zone.Claim) (changes []zone.Change, strays []*zone.Set, found problem.List) {
	l := r.listing
	unnamed := spellings(l, l.Unnamed())
	for i := range int32(len(desired)) {
		listed := l.FindLike(&desired[i])
		equal := listed != zone.None && normalize.EqualData(l.Set(listed), &desired[i])
		if equal && !claims[listed].Foreign {
			claims[listed].Index = i
			continue
		}

		p := r.Read(&desired[i], listed)
		if p.Key.Name == (normalize.Name{}) && len(unnamed) > 0 && unnamed[spelling(p.Set)] {
			continue // the zone lists it all the same
		}
		c := zone.Change{Key: p.Key, Listed: listed, Index: i}
		var own problem.List
		c.Records, own = r.desire(p, listed, int(i), equal || p.Set != &desired[i])
		if r.isInZone(c.Key) {
			// With Only, desired may be the whole zone.
			if !s.isBeyondOnly(c.Key) || r.sends(&c) {
				own = append(own, s.checkOwner(&c, claims)...)
			}
			c.Invalid = own.Refuses()
			changes = append(withRoom(changes, int(i), len(desired)), c)
		} else if own.Refuses() {
			strays = append(strays, p.Set)
		}
		found = append(found, own...)
	}
	return changes, strays, found
}

// withRoom grows a full list to what it will need at the rate so far. Growing it step
// by step would copy a big change five times over.
func withRoom(changes []zone.Change, done, total int) []zone.Change {
	const sample = 32
	if len(changes) < cap(changes) || len(changes) < sample {
		return changes
	}
	expected := len(changes) * total / done
	return slices.Grow(changes, min(max(expected+expected/16, 2*len(changes)), total)-len(changes))
}

// desire returns the records of the change that writes p, and checks p. If it turns out
// to be as listed, which the caller may have ruled out, both are the listed set's.
func (r *Reader) desire(p normalize.Parsed, listed int32, index int, mayBeListed bool) ([2]zone.Record, problem.List) {
	var found problem.List
	old := r.recorder.Listed(listed)
	asListed := old.Set != nil && mayBeListed && normalize.EqualData(old.Set, p.Set)
	if !asListed && r.lacksDualstack(p) {
		p.Set, found = withDualstack(p), problem.List{keepsDualstack(p.Key)}
		asListed = old.Set != nil && normalize.EqualData(old.Set, p.Set)
	}
	if asListed {
		return [2]zone.Record{old, old}, found
	}
	return [2]zone.Record{old, r.recorder.Written(p.Key, p.Set)}, append(found, r.Check(p, listed, index)...)
}

// spelling is one text for the equal sets whose names may not parse.
func spelling(s *zone.Set) string {
	canonical := normalize.Canonical(*s)
	canonical.Name = new(looseName(rrset.Get(s.Name)))
	return rrset.Text(&canonical)
}

func spellings(l *zone.Listing, indexes []int32) map[string]bool {
	if len(indexes) == 0 {
		return nil
	}
	all := make(map[string]bool, len(indexes))
	for _, i := range indexes {
		all[spelling(l.Set(i))] = true
	}
	return all
}

// ofAnotherZone returns the one problem of a list whose only SOA is at another name.
// Its other problems follow from that.
func ofAnotherZone(l *zone.Listing, desired []zone.Set, found problem.List) (problem.Problem, bool) {
	i := slices.IndexFunc(found, func(p problem.Problem) bool {
		return p.Key.Type == types.RRTypeSoa && (p.Rule == rule.SOABelowApex || p.Rule == rule.NameInZone) && p.Key.Name.Parent() != normalize.Name{}
	})
	if i < 0 || slices.Contains(normalize.Keys(desired), normalize.Key{Name: l.Apex, Type: types.RRTypeSoa}) {
		return problem.Problem{}, false
	}
	soa := found[i]
	p := problem.Refuse(rule.ZoneName, soa.Key, soa.Index, "this SOA shows that the sets are those of the zone %s, not %s", problem.Name(soa.Key.Name), problem.Name(l.Apex))
	p.Severity = problem.StopsPlan
	return p.WithFix("check the zone and the source; if the sets do belong here, leave the SOA out"), true
}

// findRemovals returns a removal for each of the caller's sets that desired lacks.
func (r *Reader) findRemovals(claims []zone.Claim) (changes []zone.Change, found problem.List) {
	l := r.listing
	for _, i := range l.Unnamed() {
		found = append(found, problem.Warn(rule.ListedOddly, l.Key(i), "the listed set %s has no valid name, and is left alone", text.Quote(rrset.Get(l.Set(i).Name))))
	}
	if r.cfg.NoRemovals {
		return nil, found
	}
	needScope(l, r.cfg)
	for i := range l.Known {
		if claims[i].Mentioned() || claims[i].Foreign || !l.Removable(i) {
			continue
		}
		if key := l.Key(i); key.Name.In(l.Apex) {
			changes = append(changes, zone.Change{Key: key, Records: [2]zone.Record{zone.Before: r.recorder.Listed(i)}, Listed: i, Index: zone.None})
		} else {
			found = append(found, problem.Warn(rule.ListedOddly, key, "the listed set is outside the zone, and is left alone"))
		}
	}
	return changes, found
}

// needScope records a need for every name at which a record set may be the caller's.
func needScope(l *zone.Listing, cfg *option.Config) {
	switch {
	case cfg.Within != nil:
		for name := range cfg.Within {
			l.NeedName(name)
		}
	case cfg.ByKeys:
		for _, key := range cfg.Keys {
			l.NeedName(key.Name)
		}
	default:
		l.NeedWholeNow()
	}
}

// mergeRepeats leaves one change for each key, and none for a set that is to stay as
// it is listed. It completes the claims.
func (r *Reader) mergeRepeats(sorted []zone.Change, claims []zone.Claim) ([]zone.Change, problem.List) {
	var found problem.List
	kept := 0
	for rest := sorted; len(rest) > 0; {
		var same []zone.Change
		same, rest = cutKey(rest)
		c := &same[0]
		if len(same) > 1 || c.Listed != zone.None && claims[c.Listed].Mentioned() {
			var repeats problem.List
			*c, repeats = mergeKey(same, claims)
			found = append(found, repeats...)
		}
		if c.Listed != zone.None {
			claims[c.Listed].Index = c.Index
		}

		why := r.whyNotApex(c)
		if why != "" && !c.Invalid {
			found = append(found, problem.Warn(rule.ApexValues, c.Key, "%s, so it is not written", why).LiftedBy(problem.ApexChange))
		}
		if !c.Invalid && !r.sends(c) {
			continue
		}
		if c != &sorted[kept] { // most are in place, and a Change is dear to copy
			sorted[kept] = *c
		}
		kept++
	}
	return sorted[:kept], found
}

// sends reports whether a change makes a difference that Diff may write.
func (r *Reader) sends(c *zone.Change) bool {
	return !c.IsIdle() && r.whyNotApex(c) == ""
}

// mergeKey returns the one change of a key that is desired more than once, perhaps once
// as it is listed.
func mergeKey(same []zone.Change, claims []zone.Claim) (zone.Change, problem.List) {
	if first := same[0]; first.Listed != zone.None && claims[first.Listed].Mentioned() {
		old := first.Records[zone.Before]
		asListed := zone.Change{Key: first.Key, Records: [2]zone.Record{old, old}, Listed: first.Listed, Index: claims[first.Listed].Index}
		same = append(slices.Clone(same), asListed)
	}
	c, agree := choose(same, zone.After)
	if agree {
		return c, nil
	}
	c.Invalid = true
	var found problem.List
	for _, twin := range same {
		found = append(found, givenTwice(c.Key, twin.Index))
	}
	return c, found
}
