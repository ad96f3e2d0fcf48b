package schedule

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A unit is a component of the order: names that must share a batch. One that holds
// only milestones has no names.
type unit struct {
	elements, chars, changes int32
	growth                   int32 // how many record sets the zone gains
	hasNames                 bool
	writes                   bool // it has a write, or one has to wait for it
}

func (u *unit) size() zone.Size {
	return zone.Size{Elements: int(u.elements), Chars: int(u.chars), Changes: int(u.changes)}
}

// units is an order's graph with its components. No edge leads to a higher unit.
type units struct {
	graph graph.Graph
	of    []int32 // by vertex
	all   []unit
}

// findUnits drops the edges that may be dropped until every unit fits a batch, and reports the
// units that still do not.
func (s *Schedule) findUnits(v *zone.View, cfg *option.Config, p purpose) (units, problem.List) {
	o := newOrder(v, cfg, p)
	var found problem.List
	for {
		us := s.measureUnits(v, o.graph())
		sizeAt := func(n zone.Node) zone.Size { return us.all[us.of[n]].size() }
		tooBig := func(b edgeGroup) bool { return !Fits(sizeAt(b.name), cfg.Limits) }
		tooWide := func(b branch) bool { return tooBig(b.edgeGroup) }
		upserts := s.oversizedUpserts(v, us, cfg.Limits)
		switch {
		case slices.ContainsFunc(o.softEdges, tooBig):
			o.softEdges = slices.DeleteFunc(o.softEdges, tooBig)
		case len(upserts) > 0:
			for _, i := range upserts {
				s.methods[i] = zone.DeleteAndCreate
			}
		case slices.ContainsFunc(o.branches, tooWide):
			for _, b := range o.branches {
				if tooWide(b) {
					found = append(found, wideBranch(v, b, sizeAt(b.name), cfg))
				}
			}
			o.branches = slices.DeleteFunc(o.branches, tooWide)
		default:
			return us, append(found, oversized(v, us, cfg.Limits)...)
		}
	}
}

func (s *Schedule) measureUnits(v *zone.View, g graph.Graph) units {
	const ceiling = 1 << 30 // far past any limit, and safe to add to
	of, count := g.Components()
	all := make([]unit, count)
	for n := range v.Changed() {
		u := &all[of[n]]
		u.hasNames = true
		for i, c := range v.ChangesAt(n) {
			size := u.size().Plus(s.cost(v, zone.After, i))
			u.elements, u.chars, u.changes = int32(min(size.Elements, ceiling)), int32(min(size.Chars, ceiling)), int32(size.Changes)
			if c.Has(zone.Before) {
				u.growth--
			}
			if c.Has(zone.After) {
				u.growth++
				u.writes = true
			}
		}
	}
	return units{g, of, all}
}

func wideBranch(v *zone.View, b branch, size zone.Size, cfg *option.Config) problem.Problem {
	_, need := excess(size, cfg.Limits)
	p := problem.Reject(rule.WildcardGap, normalize.Key{Name: v.Name(b.name)}, int(v.FirstChange(b.name).Index),
		"%s stops answering for all of %s while any name exists there, so its names should change in one batch, but they need %s",
		problem.Name(v.Name(b.Wildcard)), problem.Name(b.Branch), need)
	if cfg.Allows(problem.WildcardGap) {
		return p.AsWarning()
	}
	return p.WithFix("give the branch a wildcard of its own, *." + problem.Name(b.Branch) + ", with the same types").LiftedBy(problem.WildcardGap)
}

func oversized(v *zone.View, us units, limits option.Limits) problem.List {
	members := map[int32][]zone.Node{}
	for n := range v.Changed() {
		if u := us.of[n]; !Fits(us.all[u].size(), limits) {
			members[u] = append(members[u], n)
		}
	}
	var found problem.List
	for u, names := range members {
		subject, fix := "the changes at this name", "make the change in smaller steps, or use fewer or shorter values"
		if len(names) > 1 {
			subject = fmt.Sprintf("the changes at this name and %d more that it is tied to, such as %s,", len(names)-1, problem.Name(v.Name(names[1])))
			fix = "add the new targets in one plan, move what points at them in a second, and remove the old ones in a third; or tie fewer names"
		}
		if v.Guards(types.ChangeGuardrailNameNsOcclusionCheck) && slices.ContainsFunc(names, func(n zone.Node) bool {
			return v.IsDelegation(zone.Before, n) != v.IsDelegation(zone.After, n)
		}) {
			fix = "NS_OCCLUSION_CHECK ties a delegation to the record sets beneath it, so turn it off for this plan; two plans would stop those names from resolving in between"
		}
		broken, need := excess(us.all[u].size(), limits)
		first := v.FirstChange(names[0])
		found = append(found, problem.Reject(broken, first.Key, int(first.Index), "%s must share a batch, but need %s", subject, need).WithFix(fix))
	}
	return found
}

func excess(s zone.Size, l option.Limits) (rule.ID, string) {
	switch {
	case s.Elements > l.Elements:
		return rule.LimitElements, fmt.Sprintf("%d values where the limit is %d", s.Elements, l.Elements)
	case s.Chars > l.Chars:
		return rule.LimitChars, fmt.Sprintf("%d characters where the limit is %d", s.Chars, l.Chars)
	}
	return rule.LimitChanges, fmt.Sprintf("%d changes where the limit is %d", s.Changes, l.Changes)
}
