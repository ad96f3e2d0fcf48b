package live

import (
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// noteRemovedDelegations sets the Wait of each public zone that has batches after the given stage, and
// whose delegation an undo has removed in this call. Undoing a split folds the child back, and
// resolvers go on asking the child until that delegation's TTL ends. Other plans need no such
// care, because [changeset.DiffZones] has skipped their removals.
func noteRemovedDelegations(runs []*zoneRun, stage int) {
	removed := removedDelegations(runs)
	for _, r := range runs {
		if r.zone.Private || r.batchesBefore(stage+1) == r.plan.Plan.Len() {
			continue
		}
		for name := apexOf(r.zone); name != (normalize.Name{}); name = name.Parent() {
			r.plan.Wait = max(r.plan.Wait, removed[name])
		}
	}
}

func delegationCachedError(wait time.Duration) error {
	return fmt.Errorf("%w, because resolvers can follow the old delegation to this zone for %d seconds; apply the undo again after that",
		ErrHeldBack, wait/time.Second)
}

// removedDelegations returns the TTL of each delegation that undo plans have removed in this
// call, or have pointed at other name servers.
func removedDelegations(runs []*zoneRun) map[normalize.Name]time.Duration {
	ttls := map[normalize.Name]time.Duration{}
	for _, r := range runs {
		if r.run == nil || r.zone.Private || r.plan.Plan.Direction() != changeset.Undo {
			continue
		}
		result := resultOf(r.run)
		for step := range inner(result.Plan).Select(result.wasSent).Steps {
			if step.Key.Name != apexOf(r.zone) && dropsAllServers(step) {
				ttls[step.Key.Name] = time.Duration(rrset.Get(step.Sets[zone.Before].TTL)) * time.Second
			}
		}
	}
	return ttls
}

func dropsAllServers(step plan.Step) bool {
	before, after := step.Sets[zone.Before], step.Sets[zone.After]
	if step.Key.Type != types.RRTypeNs || before == nil {
		return false
	}
	if after == nil {
		return true
	}
	kept := zone.HostsOf(types.RRTypeNs, after)
	return !slices.ContainsFunc(zone.HostsOf(types.RRTypeNs, before), func(server normalize.Name) bool { return slices.Contains(kept, server) })
}
