package risk

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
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

// patch returns a zone's chosen changes. Each old set is deleted as the state has it, so
// that Patch refuses a stale plan.
func (z *hostedZone) patch(c *choice) Patch {
	patch := Patch{Zone: z.Zone}
	add := func(action types.ChangeAction, set *zone.Set, source *planjson.Change) {
		patch.Changes = append(patch.Changes, types.Change{Action: action, ResourceRecordSet: rrset.Clone(set)})
		patch.Sources = append(patch.Sources, source)
	}
	for _, p := range z.changed {
		if !c.sent[p] {
			continue
		}
		for _, s := range p.slots {
			if s.expected != nil {
				add(types.ChangeActionDelete, s.expected, s.expectedBy)
			}
			switch {
			case len(s.writes) > 0 && s.overwrites():
				add(types.ChangeActionUpsert, s.end(), s.writes[0].Change)
			case len(s.writes) > 0:
				add(types.ChangeActionCreate, s.end(), s.writes[0].Change)
			case len(s.keepers) > 0:
				add(types.ChangeActionCreate, s.end(), s.keepers[0])
			}
		}
	}
	return patch
}

// stateChanges returns the addresses to remove from the state, and the changes to import.
func (c *choice) stateChanges(m *model) (remove []string, imports []*planjson.Change) {
	written := map[*planjson.Change]bool{}
	for _, z := range m.zones {
		for _, p := range z.changed {
			for _, r := range p.requests {
				written[r.Change] = written[r.Change] || r.writes != nil && c.sent[p]
			}
		}
	}
	for _, change := range m.plan.Changes {
		if !c.sent[address(change.Address)] {
			continue
		}
		if change.InState {
			remove = append(remove, change.Address)
		}
		if written[change] || change.Action == planjson.Keep {
			imports = append(imports, change)
		}
	}
	// An address with no index must come after its resource's instances, which it would take along.
	slices.Sort(remove)
	slices.Reverse(remove)
	return slices.Compact(remove), imports
}
