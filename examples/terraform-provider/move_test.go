package main

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

const twinID = "Z0000000TWIN"

// newTwins returns a workspace with a second zone of the same name.
func newTwins(t *testing.T) *workspace {
	t.Helper()
	w := newWorkspace(t)
	w.check(w.server.CreateZoneWithID(twinID, zt.Name, zt.Apex()...))
	return w
}

func inTwin(resources string) string { return inZone(fmt.Sprintf("%q", twinID), resources) }

func (w *workspace) wantTwin(sets ...zt.Set) {
	w.Helper()
	w.wantSets(twinID, append(zt.Apex(), sets...)...)
}

// denyWrites lets n more changes of one zone through, and denies the rest.
func (w *workspace) denyWrites(zoneID string, n int32) {
	var seen atomic.Int32
	w.server.Inject(func(r route53test.Request) route53test.Fault {
		if r.Operation == route53test.OpChangeResourceRecordSets && r.ZoneID == zoneID && seen.Add(1) > n {
			return route53test.AccessDenied
		}
		return route53test.NoFault
	})
}

func TestUnknownZoneIDLeavesNoGap(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		w := newTwins(t)
		config := inZone("terraform_data.zone.output.id", resources(host("www")))
		zone := func(id string, n int) string { return later("zone", fmt.Sprintf("{ id = %q, n = %d }", id, n)) }
		w.setUp(zone(zt.ID, 1), config)
		gaps := w.watchGaps([]string{"www"}, zt.ID, twinID)

		output, sent := w.apply(zone(zt.ID, 2), config)
		w.wantText(output, fmt.Sprintf("zone_id = %q -> (known after apply)", zt.ID), "0 to add, 2 to change, 0 to destroy")
		w.wantRequests(sent, 0)

		_, sent = w.apply(zone(twinID, 3), config)
		w.wantRequests(sent, 2)
		w.wantZone()
		w.wantTwin(zt.A("www", 1))
		w.wantNoGap(gaps())
	})
}

func TestMoveThatFailsIsResumed(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		w := newTwins(t)
		config, set := resources(www(routed("a,b", "weight = 1"))), zt.Weighted(balancer, "a,b", 1)
		w.setUp(config)
		w.configure(inTwin(config))

		w.denyWrites(twinID, 0)
		w.wantFailure("apply", "Cannot change the record sets", "AccessDenied")
		w.wantZone(set)
		w.wantTwin()

		w.denyWrites(zt.ID, 0)
		w.wantFailure("apply", "Cannot remove the record sets from zone "+zt.ID)
		w.wantZone(set)
		w.wantTwin(set)

		// Nor is the leftover forgotten when the record set itself goes.
		w.check(w.server.Change(twinID, types.ChangeBatch{Changes: zt.Deletes(set)}))
		w.server.Inject(nil)
		output, _ := w.apply(inTwin(config))
		w.wantText(output, zt.ID+",www.example.com.,A,a,b")
		w.wantZone()
		w.wantTwin(set)
	})
}

func TestHalfWrittenMoveIsNotOrphaned(t *testing.T) {
	t.Parallel()
	config := allInOne(big("a"), big("b"))
	for name, c := range map[string]struct {
		next         string
		inOld, inNew int
	}{
		"resumed":   {inTwin(config), 0, 2},
		"reverted":  {config, 2, 0},
		"destroyed": {"", 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := newTwins(t)
			wantCounts := func(inOld, inNew int) {
				t.Helper()
				count := func(id string) int { return len(w.server.Sets(id)) - len(zt.Apex()) }
				if count(zt.ID) != inOld || count(twinID) != inNew {
					t.Errorf("the zones have %d and %d sets, want %d and %d", count(zt.ID), count(twinID), inOld, inNew)
				}
			}
			w.setUp(config)
			w.denyWrites(twinID, 1)
			w.configure(inTwin(config))
			w.wantFailure("apply", "batch 2 of 2")
			wantCounts(2, 1)

			w.server.Inject(nil)
			w.apply(c.next)
			wantCounts(c.inOld, c.inNew)
		})
	}
}

// The target moves first, while its alias in the old zone still needs it.
func TestAliasMovesAfterItsTarget(t *testing.T) {
	w := newTwins(t)
	w.settings = "patience = 0"
	config := oneEach(host("origin"), rec("www", "A", "alias = { name = r53plan_record.r0.name }"))
	w.setUp(config)
	w.wantText(w.setUp(inTwin(config)), "The next apply removes the record sets from zone "+zt.ID)
	w.wantZone(zt.A("origin", 1))
	w.apply(inTwin(config))
	w.wantZone()
	w.wantTwin(zt.A("origin", 1), zt.With(zt.Alias("www", "A", "origin"), func(s *zt.Set) { s.AliasTarget.HostedZoneId = new(twinID) }))
}

func TestReplacedZoneNeedsCreateBeforeDestroy(t *testing.T) {
	w := newWorkspace(t)
	record := inZone("r53plan_zone.z.id", strings.Replace(oneEach(host("www")), "example.com", "${r53plan_zone.z.name}", 1))
	w.setUp(zoneBlock(`"example.org"`, "null"), record)
	old := w.state("r53plan_zone")[0].ID
	w.configure(zoneBlock(`"example.net"`, "null"), record)
	w.wantFailure("apply", "HostedZoneNotEmpty", "create_before_destroy")

	w.apply(zoneBlock(`"example.net"`, "null\n"+createFirst), record)
	sets := w.server.Sets(w.state("r53plan_zone")[0].ID)
	if len(sets) != 3 || zt.Show(sets[2]) != zt.Show(zt.A("www.example.net.", 1)) || w.server.Sets(old) != nil {
		t.Errorf("the new zone holds:\n%s\nand the old one:\n%s", zt.Show(sets...), zt.Show(w.server.Sets(old)...))
	}
}
