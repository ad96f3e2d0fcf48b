package check

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// removedMarks finds the removals of what external-dns has marked as its own. It would
// create the sets again, or, without their marks, never touch them again.
func removedMarks(v *zone.View) problem.List {
	var found problem.List
	for i := range v.Changes {
		c := &v.Changes[i]
		if c.Has(zone.After) || !c.Has(zone.Before) || !isMarked(v, c.Key, c.Set(zone.Before)) {
			continue
		}
		p := problem.Warn(rule.OwnerMark, c.Key, "the plan removes a set that carries external-dns's ownership mark")
		found = append(found, p.WithFix("if external-dns still runs, leave its names out of the scope"))
	}
	return found
}

// isMarked looks for the mark in the set itself, in a TXT set at its name, and in one
// at its name with the type in front: a-www for the A set of www, and cname-www for
// its alias.
func isMarked(v *zone.View, key normalize.Key, s *zone.Set) bool {
	if key.Type == types.RRTypeTxt {
		return holdsMark(s)
	}
	if !slices.Contains([]types.RRType{types.RRTypeA, types.RRTypeAaaa, types.RRTypeCname, types.RRTypeMx, types.RRTypeSrv, types.RRTypeNs}, key.Type) {
		return false
	}
	prefixes := []string{"", strings.ToLower(string(key.Type)) + "-"}
	if s.AliasTarget != nil {
		prefixes = append(prefixes, "cname-")
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		mark := zone.Set{Name: new(prefix + key.Name.Bare()), Type: types.RRTypeTxt, SetIdentifier: &key.SetID}
		return holdsMark(v.Set(v.FindLike(&mark)))
	})
}

func holdsMark(txt *zone.Set) bool {
	return txt != nil && slices.ContainsFunc(txt.ResourceRecords, func(r types.ResourceRecord) bool {
		return strings.HasPrefix(strings.TrimPrefix(rrset.Get(r.Value), `"`), "heritage=external-dns")
	})
}
