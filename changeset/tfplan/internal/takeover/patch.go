package takeover

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/internal/rrset"
)

// A Patch is the changes to send to one zone.
type Patch struct {
	Zone    changeset.Zone
	Changes []types.Change
	// Sources has the resource of each change.
	Sources []*planjson.Change
}

// patchOf returns the changes at some names. All are conditional: each old record set is
// deleted as the state has it, so that Patch rejects a stale plan.
func patchOf(z *model.Zone, names []*model.NameState) Patch {
	patch := Patch{Zone: z.Zone}
	add := func(action types.ChangeAction, set *zone.Set, source *planjson.Change) {
		if set != nil {
			patch.Changes = append(patch.Changes, types.Change{Action: action, ResourceRecordSet: rrset.Clone(set)})
			patch.Sources = append(patch.Sources, source)
		}
	}
	for _, n := range names {
		for _, k := range n.Keys {
			var writer *planjson.Change
			if len(k.Writes) > 0 {
				writer = k.Writes[0].Change
			} else if len(k.Keepers) > 0 {
				writer = k.Keepers[0]
			}
			if k.Overwrites() {
				add(types.ChangeActionDelete, k.Start, writer)
			}
			add(types.ChangeActionDelete, k.Expected, k.ExpectedBy)
			add(types.ChangeActionCreate, k.End(), writer)
		}
	}
	return patch
}

// stateChanges returns the objects to remove from the state, and the changes to import.
func stateChanges(m *model.Model, sent map[item]bool) (remove, imports []*planjson.Change) {
	written := map[*planjson.Change]bool{}
	for _, z := range m.Zones {
		for _, n := range z.Changed {
			for _, r := range n.Requests {
				written[r.Change] = written[r.Change] || r.IsWrite() && sent[item{name: n}]
			}
		}
	}
	for _, c := range m.Plan.Changes {
		if !sent[item{address: c.Address}] {
			continue
		}
		if c.InState {
			remove = append(remove, c)
		}
		if written[c] || c.Action == planjson.Keep {
			imports = append(imports, c)
		}
	}
	slices.SortStableFunc(remove, func(a, b *planjson.Change) int { return strings.Compare(a.Address, b.Address) })
	return remove, imports
}
