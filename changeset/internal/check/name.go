package check

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/policy"
)

// coexistence checks that the record sets at each changed name can exist together. Only
// written record sets are blamed.
func coexistence(v *zone.View, claims []zone.Claim) problem.List {
	var found problem.List
	var members []zone.Member
	var sets []zone.Set
	for n := range v.Changed() {
		if cannotClash(v, n) {
			continue
		}
		members = slices.AppendSeq(members[:0], v.Members(zone.After, n))
		members = slices.DeleteFunc(members, isMalformed)
		kept := slices.IndexFunc(members, func(m zone.Member) bool { return m.Change != nil })
		if kept < 0 {
			continue
		}
		slices.SortFunc(members[:kept], func(a, b zone.Member) int { return a.Key.Compare(b.Key) })
		sets = sets[:0]
		for _, m := range members {
			sets = append(sets, *m.Set)
		}
		for _, violation := range policy.CheckName(sets) {
			if violation.Index >= kept {
				found = append(found, conflict(violation, members[violation.Index].Change, members[violation.Other], claims))
			}
		}
	}
	return found
}

// cannotClash reports whether each group at a name has one member, and a CNAME is alone.
func cannotClash(v *zone.View, n zone.Node) bool {
	types := v.Types(zone.After, n)
	return v.Count(zone.After, n) == types.Len() && (types == zone.CNAMEType || !types.Has(zone.CNAMEType))
}

// isMalformed reports whether a written record set has a problem of its own that would only be
// reported again as a conflict with others at its name.
func isMalformed(m zone.Member) bool {
	if m.Change == nil || !m.Change.Invalid {
		return false
	}
	kind := policy.Classify(*m.Set)
	return !zone.IsKnown(m.Key.Type) || kind == policy.Unknown || kind == policy.TrafficPolicy || (kind == policy.Simple) != (m.Key.SetID == "")
}

func conflict(v policy.Violation, c *zone.Change, other zone.Member, claims []zone.Claim) problem.Problem {
	p := reject(c, v.Rule, "%s", v.Cause).WithFix(v.Fix).RelatedTo(other.Key)
	if v.Doubtful {
		return p.AsWarning()
	}
	p.Blocked = other.Change == nil && !claims[other.Listed].Mentioned()
	if p.Blocked && claims[other.Listed].Foreign {
		p.Fix = other.Key.String() + " is not among the record sets that this plan may change"
	}
	return p
}
