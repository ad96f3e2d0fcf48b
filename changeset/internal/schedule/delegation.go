package schedule

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/zone"
)

// addDelegations removes a delegation no earlier than everything beneath it is ready,
// and writes one no later than anything beneath it changes.
func (b *builder) addDelegations() {
	v := b.view
	if !v.Delegates() {
		return
	}
	for n := range v.Changed() {
		if v.DelegationChange(n) == nil {
			continue
		}
		for _, side := range zone.Sides {
			if !v.IsDelegation(side, n) {
				b.addUndelegated(side, n)
			}
		}
		if v.Guards(types.ChangeGuardrailNameNsOcclusionCheck) {
			b.addOcclusion(n)
		}
	}
}

// addUndelegated orders a name that is a delegation only on the other side, and the names
// beneath it.
func (b *builder) addUndelegated(side zone.Side, delegation zone.Node) {
	beneath := b.view.Beneath(delegation)
	for _, n := range beneath {
		b.mustAwait(side, vertex(delegation), n, zone.AllTypes)
		if b.view.IsChanged(n) {
			b.need(side, vertex(n), vertex(delegation))
		}
	}
	changed := slices.DeleteFunc(slices.Clone(beneath), func(n zone.Node) bool { return !b.view.IsChanged(n) })
	b.softEdges = append(b.softEdges, edgeGroup{delegation, ring(changed)})
}

// addOcclusion keeps every batch's result clear of NS_OCCLUSION_CHECK: what is beneath
// a delegation leaves no later than its NS record set is written, and comes no earlier than
// the old one goes.
func (b *builder) addOcclusion(delegation zone.Node) {
	v := b.view
	for _, n := range v.Beneath(delegation) {
		for _, side := range zone.Sides {
			if v.IsChanged(n) && v.IsDelegation(side, delegation) && v.Types(side.Other(), n) != 0 {
				b.need(side, vertex(n), vertex(delegation))
			}
		}
	}
}
