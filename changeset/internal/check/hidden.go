package check

import (
	"iter"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// hiding finds the record sets that a delegation hides.
type hiding struct {
	view *zone.View
	// servers has, by side and delegation, the names of its servers within the zone.
	servers [2]map[zone.Node]map[zone.Node]bool
}

func newHiding(v *zone.View) *hiding {
	return &hiding{v, [2]map[zone.Node]map[zone.Node]bool{{}, {}}}
}

// hides reports whether a delegation at or above n hides its record sets of a type. It does not
// hide its own NS, a DS at its name, or glue: the addresses of its servers.
func (h *hiding) hides(side zone.Side, delegation, n zone.Node, t types.RRType) bool {
	if zone.AddressTypes.Has(zone.TypeOf(t)) {
		return !h.serversOf(side, delegation)[n]
	}
	return delegation != n || t != types.RRTypeNs && t != types.RRTypeDs
}

// find returns the delegation that hides the record sets of a type at n. It is the highest
// one, because resolvers never get past that.
func (h *hiding) find(side zone.Side, n zone.Node, t types.RRType) (zone.Node, bool) {
	delegation, delegated := h.view.Delegation(side, n)
	return delegation, delegated && h.hides(side, delegation, n, t)
}

// findAny is find for NS_OCCLUSION_CHECK, which also counts a delegation that is itself
// hidden.
func (h *hiding) findAny(side zone.Side, n zone.Node, t types.RRType) (zone.Node, bool) {
	v := h.view
	highest, delegated := v.Delegation(side, n)
	if !delegated || h.hides(side, highest, n, t) {
		return highest, delegated
	}
	for name := range v.Upward(v.Name(n)) {
		above := v.Node(name)
		if v.IsDelegation(side, above) && h.hides(side, above, n, t) {
			return above, true
		}
	}
	return zone.None, false
}

func (h *hiding) serversOf(side zone.Side, delegation zone.Node) map[zone.Node]bool {
	if known, ok := h.servers[side][delegation]; ok {
		return known
	}
	servers := map[zone.Node]bool{}
	for _, p := range h.view.Hosts(side, delegation) {
		if p.Type == types.RRTypeNs {
			servers[p.Target] = true
		}
	}
	h.servers[side][delegation] = servers
	return servers
}

// keptBeneath yields the record sets with no change at or under a changed delegation that are
// hidden afterwards, each with the delegation that hides it.
func (h *hiding) keptBeneath(delegation zone.Node) iter.Seq2[normalize.Key, zone.Node] {
	return func(yield func(normalize.Key, zone.Node) bool) {
		for _, n := range h.view.Beneath(delegation) {
			for m := range h.view.Members(zone.After, n) {
				by, hidden := h.find(zone.After, n, m.Key.Type)
				if m.Change == nil && hidden && !yield(m.Key, by) {
					return
				}
			}
		}
	}
}

func hiddenBy(v *zone.View, key normalize.Key, delegation zone.Node) problem.Problem {
	name := v.Name(delegation)
	return problem.Warn(rule.AnswerHidden, key, "the delegation %s hides this record set, so it never resolves", problem.Name(name)).
		WithFix("put it in the delegated zone").RelatedTo(normalize.Key{Name: name, Type: types.RRTypeNs})
}

// newlyHidden finds the record sets that the changes put under a delegation, whichever comes
// second.
func newlyHidden(v *zone.View) problem.List {
	if !v.Delegates() {
		return nil
	}
	var found problem.List
	hiding := newHiding(v)
	report := func(n zone.Node, key normalize.Key, isNew bool) {
		delegation, hidden := hiding.find(zone.After, n, key.Type)
		if !hidden {
			return
		}
		if _, wasHidden := hiding.find(zone.Before, n, key.Type); isNew || !wasHidden {
			found = append(found, hiddenBy(v, key, delegation))
		}
	}
	for n := range v.Changed() {
		for _, c := range v.ChangesAt(n) {
			isNew := c.Listed == zone.None
			if c.Has(zone.After) && (isNew || changesDelegationOver(v, c.Key.Name)) {
				report(n, c.Key, isNew)
			}
		}
		if v.DelegationChange(n) == nil || !mayHideMore(v, hiding, n) {
			continue
		}
		for key := range hiding.keptBeneath(n) {
			report(v.Node(key.Name), key, false)
		}
	}
	return found
}

// changesDelegationOver reports whether an NS record set at or above a name changes. Only
// that can hide a record set that exists already.
func changesDelegationOver(v *zone.View, name normalize.Name) bool {
	for above := range v.Upward(name) {
		if n, changed := v.FindChanged(above); changed && v.DelegationChange(n) != nil {
			return true
		}
	}
	return false
}

// mayHideMore reports whether a delegation is new, or had glue that may now be none.
func mayHideMore(v *zone.View, h *hiding, delegation zone.Node) bool {
	return !v.IsDelegation(zone.Before, delegation) || len(h.serversOf(zone.Before, delegation)) > 0
}

// notHidden leaves out the warnings about record sets that a delegation hides anyway.
func notHidden(v *zone.View, warnings problem.List) problem.List {
	if len(warnings) == 0 || !v.Delegates() {
		return warnings
	}
	hiding := newHiding(v)
	return warnings.Where(func(w *problem.Problem) bool {
		_, hidden := hiding.find(zone.After, v.Node(w.Key.Name), w.Key.Type)
		return !hidden
	})
}
