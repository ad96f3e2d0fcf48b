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

	j := r.join(desired, s, result.Claims)
	changes, unusable, badSets := j.changes, j.unusable, j.found
	if other, ok := ofAnotherZone(l, desired, badSets); ok {
		result.Found = problem.List{other}
		return result
	}
	sortChanges(changes)
	changes, badKeys := r.mergeRepeats(changes, result.Claims)
	removals, oddlyListed := r.findRemovals(result.Claims)
	sortChanges(removals)
	changes = mergeSorted(changes, removals)

	result.Changes = changes
	result.Found = slices.Concat(checkSetup(l, cfg), badScope, badSets, oddlyListed, badKeys, checkTies(l, changes, unusable, cfg))
	result.Found = append(result.Found, r.reportLeftOut(j.beyondOnly, s)...)
	if cfg.SkipInvalid {
		result.Found = append(result.Found, holdForUnusableNames(l, changes, unusable)...)
	}
	if !cfg.ByKeys && cfg.Within == nil { // Otherwise only a few names may have been read.
		result.Found = append(result.Found, s.checkUnused(l, result.Claims, removals)...)
	}
	return result
}

// wantsNothing reports whether desired has nothing for this zone but the apex NS and SOA. An
// unusable name counts only if it means one that the zone has, or if its meaning is unclear.
func wantsNothing(l *zone.Listing, desired []zone.Set) bool {
	return !slices.ContainsFunc(desired, func(s zone.Set) bool {
		key, err := normalize.KeyOf(s)
		if err != nil || !key.Name.In(l.Apex) {
			meant, plain := MeantName(rrset.Get(s.Name), l.Apex)
			return !plain || l.Has(meant)
		}
		return !l.IsApexSet(key)
	})
}

// joined is the result of comparing the desired record sets with the current ones.
type joined struct {
	changes  []zone.Change
	unusable []*zone.Set // those whose names are invalid or outside the zone
	// beyondOnly has the keys that Only filters out, and whether each differs from the zone.
	beyondOnly map[normalize.Key]bool
	found      problem.List
}

// join claims the current record sets that are plainly as desired, which is all that most
// of them cost, and returns a change for each of the others.
func (r *Reader) join(desired []zone.Set, s scope, claims []zone.Claim) joined {
	l := r.listing
	var j joined
	if s.only != nil {
		j.beyondOnly = map[normalize.Key]bool{}
	}
	unnamed := fingerprints(l, l.Unnamed())
	for i := range zone.InputIndex(len(desired)) {
		listed := l.FindLike(&desired[i])
		equal := listed != zone.None && normalize.EqualData(l.Set(listed), &desired[i])
		if equal && !claims[listed].Foreign {
			claims[listed].Index = i
			continue
		}

		p := r.Read(&desired[i], listed)
		if p.Key.Name == (normalize.Name{}) && len(unnamed) > 0 && unnamed[fingerprint(p.Set)] {
			continue // The zone has it despite its name.
		}
		c := zone.Change{Key: p.Key, Listed: listed, Index: i}
		var own problem.List
		c.Records, own = r.desire(p, listed, int(i), equal || p.Set != &desired[i])
		switch {
		case !r.isInZone(c.Key):
			if own.Rejects() {
				j.unusable = append(j.unusable, p.Set)
			}
		case s.isBeyondOnly(c.Key):
			j.beyondOnly[c.Key] = j.beyondOnly[c.Key] || r.sends(&c)
			continue
		default:
			own = slices.Concat(own, s.checkOwner(&c, claims), r.checkKeepsText(&c))
			c.Invalid = own.Rejects()
			j.changes = append(withRoom(j.changes, int(i), len(desired)), c)
		}
		j.found = append(j.found, own...)
	}
	return j
}

// reportLeftOut counts the changes that Only filters out. If desired has nothing outside
// Only, it does not describe the rest of the zone, and so nothing there differs from it.
func (r *Reader) reportLeftOut(beyondOnly map[normalize.Key]bool, s scope) problem.List {
	if len(beyondOnly) == 0 {
		return nil
	}
	var differing []normalize.Key
	for key, differs := range beyondOnly {
		if differs {
			differing = append(differing, key)
		}
	}
	unfiltered := s
	unfiltered.only = nil
	removals, _ := r.findRemovals(unfiltered.claims(r.listing))
	for _, c := range removals {
		if _, desired := beyondOnly[c.Key]; !desired && s.isBeyondOnly(c.Key) {
			differing = append(differing, c.Key)
		}
	}
	if len(differing) == 0 {
		return nil
	}
	first := slices.MinFunc(differing, normalize.Key.Compare)
	p := problem.Warn(rule.LeftOut, normalize.Key{}, "the filter leaves out %s, such as %s", text.Count(len(differing), "record set that differs", "record sets that differ"), first)
	return problem.List{p}
}

// withRoom grows a full list to the size that it will need at the rate so far. Leaving that
// to append would copy a large list five times over.
func withRoom(changes []zone.Change, done, total int) []zone.Change {
	const sample = 32
	if len(changes) < cap(changes) || len(changes) < sample {
		return changes
	}
	expected := len(changes) * total / done
	return slices.Grow(changes, min(max(expected+expected/16, 2*len(changes)), total)-len(changes))
}

// desire returns both sides of the change that writes p, and checks p. If p is equivalent to
// the current record set, both sides are that one. MayBeListed is false if it is known to differ.
func (r *Reader) desire(p normalize.Parsed, listed zone.SetIndex, index int, mayBeListed bool) ([2]zone.Record, problem.List) {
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

// fingerprint returns the same text for equivalent record sets, even if their names are invalid.
func fingerprint(s *zone.Set) string {
	canonical := normalize.Canonical(*s)
	canonical.Name = new(looseName(rrset.Get(s.Name)))
	return rrset.Text(&canonical)
}

func fingerprints(l *zone.Listing, indexes []zone.SetIndex) map[string]bool {
	if len(indexes) == 0 {
		return nil
	}
	all := make(map[string]bool, len(indexes))
	for _, i := range indexes {
		all[fingerprint(l.Set(i))] = true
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
	p := problem.Reject(rule.ZoneName, soa.Key, soa.Index, "this SOA shows that the record sets are those of the zone %s, not %s", problem.Name(soa.Key.Name), problem.Name(l.Apex))
	p.Severity = problem.StopsPlan
	return p.WithFix("check the zone and the source; if the record sets do belong here, leave the SOA out"), true
}

// findRemovals returns a removal for each of the caller's record sets that desired lacks.
// It marks those that KeepOtherTools spares as foreign.
func (r *Reader) findRemovals(claims []zone.Claim) (changes []zone.Change, found problem.List) {
	l := r.listing
	for _, i := range l.Unnamed() {
		found = append(found, problem.Warn(rule.ListedOddly, l.Key(i), "the zone's record set %s has no valid name, and is left alone", text.Quote(rrset.Get(l.Set(i).Name))))
	}
	if r.cfg.NoRemovals {
		return nil, found
	}
	needScope(l, r.cfg)
	tools := zone.NewTools(l)
	for i := range l.Known {
		if claims[i].Mentioned() || claims[i].Foreign || !l.Removable(i) {
			continue
		}
		if r.cfg.KeepOtherTools && tools.Of(i) != zone.NoTool {
			claims[i].Foreign = true
			continue
		}
		if key := l.Key(i); key.Name.In(l.Apex) {
			changes = append(changes, zone.Change{Key: key, Records: [2]zone.Record{zone.Before: r.recorder.Listed(i)}, Listed: i, Index: zone.None})
		} else {
			found = append(found, problem.Warn(rule.ListedOddly, key, "the current record set is outside the zone, and is left alone"))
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

// mergeRepeats leaves one change for each key, and none for a record set that stays as it
// is. It records in claims which desired record set mentions each current one.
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
		if c != &sorted[kept] { // Most need no move, and a Change is costly to copy.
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
// exactly as the zone has it.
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
	for _, other := range same {
		found = append(found, givenTwice(c.Key, other.Index))
	}
	return c, found
}
