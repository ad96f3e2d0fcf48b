package strictzone

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// Apply makes all of the batch's changes, or none and returns an *Error.
//
// AWS does not document in which order it checks a batch, so the batch must pass
// three readings. It is run in order with each UPSERT as one replacement, and then
// the result is checked. The third reading moves each UPSERT's removal to the start.
// That can only lift conflicts and remove alias targets, so it comes down to
// alias-after-upsert, which is checked on the way.
func (z *Zone) Apply(batch types.ChangeBatch) error {
	if err := z.checkRequest(batch); err != nil {
		return err
	}
	changes, faults := z.readChanges(batch)
	faults = append(z.sizeFaults(changes), faults...)
	if len(faults) == 0 {
		faults = z.transact(changes)
	}
	if len(faults) > 0 {
		return rejection(CodeInvalidChangeBatch, faults...)
	}
	return nil
}

// A transaction changes the zone in place and remembers how to undo that.
type transaction struct {
	*Zone
	added []*record
	// removed holds only records from before the batch, because key-twice is enforced.
	removed map[key]*record
	// upsertsAhead counts each group's UPSERTs that have not yet run.
	upsertsAhead map[Group]int
	// hasNewLink is set once an alias points where it did not before the batch.
	hasNewLink bool
}

func (z *Zone) transact(changes []change) (faults faultList) {
	tx := transaction{Zone: z, removed: map[key]*record{}, upsertsAhead: map[Group]int{}}
	for _, c := range changes {
		if c.action == types.ChangeActionUpsert {
			tx.upsertsAhead[c.Group]++
		}
	}
	for _, c := range changes {
		if c.action == types.ChangeActionDelete {
			faults.add(tx.delete(c))
		} else {
			faults.add(tx.write(c))
		}
	}
	if len(faults) == 0 {
		faults = tx.resultFaults(changes)
	}
	if len(faults) > 0 {
		for _, r := range tx.added {
			z.remove(r)
		}
		for _, r := range tx.removed {
			z.add(r)
		}
	}
	return faults
}

func (tx *transaction) take(r *record) {
	tx.remove(r)
	tx.removed[r.key] = r
}

func (tx *transaction) delete(c change) string {
	old, tried := tx.find(c.key), "Tried to delete resource record set "
	switch {
	case old == nil:
		return tried + c.String() + " but it was not found"
	case !tx.restates(c.record, old):
		return tried + c.String() + " but the values provided do not match the current values"
	}
	tx.take(old)
	return ""
}

func (tx *transaction) write(c change) string {
	r, old := c.record, tx.find(c.key)
	if c.action == types.ChangeActionUpsert {
		tx.upsertsAhead[r.Group]--
	} else if old != nil {
		return "Tried to create resource record set " + r.String() + " but it already exists"
	}
	if fault := tx.trafficPolicyFault(r); fault != "" {
		return fault
	}
	if old != nil {
		tx.take(old)
	}
	if fault := cmp.Or(tx.neighborFault(r), tx.linkFault(r, old)); fault != "" {
		return fault
	}
	if old := tx.removed[r.key]; old != nil && r.isEquivalent(old) {
		r = old
	}
	tx.add(r)
	tx.added = append(tx.added, r)
	return ""
}

// linkFault enforces alias-loop, alias-target-exists and alias-after-upsert.
// The alias that closes a cycle is written last, so checking each as it is
// written covers the result too. upserted is the record that r replaces, if any.
func (tx *transaction) linkFault(r, upserted *record) string {
	if !r.isInZoneAlias() {
		return ""
	}
	if old := tx.removed[r.key]; old == nil || old.target != r.target {
		tx.hasNewLink = true
	}
	// Only a link that was not there a moment ago can close a cycle.
	kept := upserted != nil && upserted.target == r.target
	if tx.hasNewLink && !kept && tx.leadsTo(r.target, r.Group) {
		return r.loopFault()
	}
	if !tx.reachable(r.target) || tx.upsertsAhead[r.target] > 0 {
		return r.targetFault(targetNotFound)
	}
	return ""
}

// resultFaults judges the final state, but only where the batch touched it:
// what was already wrong with the zone blocks nothing. The optional guardrails
// see no other state.
func (tx *transaction) resultFaults(changes []change) (faults faultList) {
	for _, c := range changes {
		if c.action == types.ChangeActionDelete {
			faults.add(tx.deletionFault(c.record))
		} else if c.isInZoneAlias() && !tx.reachable(c.target) {
			faults.add(c.targetFault(targetNotFound))
		}
	}
	for _, r := range tx.added {
		faults.add(tx.occlusionFault(r))
	}
	touched := func(g Group) bool {
		return slices.ContainsFunc(changes, func(c change) bool { return c.Group == g })
	}
	if soa := (Group{tx.name, types.RRTypeSoa}); touched(soa) && len(tx.members(soa)) != 1 {
		faults.add("A HostedZone must contain exactly one SOA record.")
	}
	if ns := (Group{tx.name, types.RRTypeNs}); touched(ns) && !tx.has(ns) {
		faults.add("A HostedZone must contain at least one NS record for the zone itself.")
	}
	if tx.count > tx.MaxSets && len(tx.added) > len(tx.removed) {
		faults.add("Exceeded limit MAX_RRSETS_BY_ZONE for zone: " + tx.id)
	}
	return faults
}
