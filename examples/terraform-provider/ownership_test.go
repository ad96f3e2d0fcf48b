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

func TestDestroyLeavesOtherOwnersAlone(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		theirs := []zt.Set{zt.Weighted(balancer, "theirs", 1), zt.Plain("api", "TXT", `"theirs"`), zt.A("other", 9)}
		w := newWorkspace(t, theirs...)
		w.setUp(resources(www(routed("ours", "weight = 1")), host("api")))
		w.wantZone(append(theirs, zt.Weighted(balancer, "ours", 1), zt.A("api", 1))...)
		w.tofu(0, "destroy", "-auto-approve")
		w.wantZone(theirs...)
		w.wantEmptyPlan("-destroy")
	})
}

func TestAnotherOwnersSetIsNotTakenOver(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		w := newWorkspace(t, zt.A("theirs", 1))
		w.settings = "patience = 0"
		w.configure(resources(host("theirs")))
		w.wantFailure("apply", "belongs to someone else", "import it")
		if n := len(w.state("r53plan_record")) + len(w.state("r53plan_records")); n > 0 {
			t.Errorf("the failed create left %d resources", n)
		}

		w.setUp(resources(host("ours")))
		w.configure(resources(host("theirs")))
		w.wantFailure("apply", "belongs to someone else")
		w.tofu(0, "destroy", "-auto-approve")
		w.wantZone(zt.A("theirs", 1))
	})
}

func TestDriftIsShownAndMended(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		w := newWorkspace(t)
		config := resources(host("edited"), host("deleted"))
		w.setUp(config)
		w.meddle(types.ChangeActionUpsert, zt.A("edited", 2))
		w.meddle(types.ChangeActionDelete, zt.A("deleted", 1))
		output, _ := w.apply(config)
		w.wantText(output, `- "192.0.2.2", + "192.0.2.1"`, `+ name = "deleted.example.com"`)
		w.wantZone(zt.A("edited", 1), zt.A("deleted", 1))
	})
}

// big returns a record of which no two fit one batch.
func big(label string) string {
	return rec(label, "TXT", "ttl = 60", fmt.Sprintf(`values = [for i in range(90) : "${i}%s"]`, strings.Repeat("x", 200)))
}

func TestStateAfterSomeBatchesFail(t *testing.T) {
	w := newWorkspace(t)
	// wantHeld checks that the state names exactly the record sets that the zone has.
	wantHeld := func(n int) {
		t.Helper()
		listed := map[string]bool{}
		for _, set := range w.server.Sets(zt.ID)[len(zt.Apex()):] {
			listed[*set.Name] = true
		}
		held := w.state("r53plan_records")[0].Records
		for _, r := range held {
			if !listed[r.Name+"."] {
				t.Errorf("the state has %s, and the zone does not", r.Name)
			}
		}
		if len(held) != n || len(listed) != n {
			t.Errorf("the state has %d sets and the zone %d, want %d", len(held), len(listed), n)
		}
	}
	for step, config := range []string{allInOne(big("a"), big("b")), allInOne(big("a"), big("b"), big("c"), big("d"))} {
		w.denyAfter(1, route53test.OpChangeResourceRecordSets)
		w.configure(config)
		w.wantFailure("apply", "batch 2 of 2", "AccessDenied")
		wantHeld(2*step + 1)

		w.server.Inject(nil)
		if step == 0 { // Terraform would otherwise replace what it failed to create
			w.tofu(0, "untaint", "r53plan_records.all")
		}
		_, sent := w.apply(config)
		w.wantRequests(sent, 1)
		wantHeld(2*step + 2)
	}

	w.denyAfter(1, route53test.OpChangeResourceRecordSets)
	w.wantFailure("destroy", "AccessDenied")
	wantHeld(3)
}

func TestUncertainCreateIsKeptInState(t *testing.T) {
	w := newWorkspace(t)
	var sent atomic.Bool
	w.server.Inject(func(r route53test.Request) route53test.Fault {
		if r.Operation == route53test.OpChangeResourceRecordSets && !sent.Swap(true) {
			return route53test.LostReply
		}
		if sent.Load() {
			return route53test.AccessDenied
		}
		return route53test.NoFault
	})
	w.configure(oneEach(host("a")))
	w.wantFailure("apply", "may have been applied")
	if held := w.state("r53plan_record"); len(held) != 1 {
		t.Errorf("the state has %d records, and the zone one", len(held))
	}
}

// Terraform plans the new half of a replacement as if the old one were someone else's.
func TestReplacementIsNotBlockedByItself(t *testing.T) {
	w := newWorkspace(t)
	w.setUp(allInOne(host("www")))
	output := w.tofu(0, "apply", "-auto-approve", "-replace=r53plan_records.all")
	w.wantText(output, "1 added, 0 changed, 1 destroyed")
	w.wantNoWarning(output)
	w.wantZone(zt.A("www", 1))
}

func TestSiblingsThatTerraformOrdersChangeNothing(t *testing.T) {
	w := newWorkspace(t)
	w.settings = "patience = 0"
	w.setUp(oneEach(evaluating(routed("a", `failover = "PRIMARY"`)), evaluating(routed("b", `failover = "SECONDARY"`))))
	w.configure(oneEach(evaluating(routed("a", `region = "us-east-1"`)), evaluating(routed("b", `region = "eu-west-1"`), "depends_on = [r53plan_record.r0]")))
	earlier := len(w.batches())
	w.wantFailure("apply", "Error: Cannot change the record sets", "www.example.com. A 'b' is not among the record sets that this plan may change")
	w.wantRequests(w.batches()[earlier:], 0)
}

func TestAliasAndTargetNeedNoDependency(t *testing.T) {
	w := newWorkspace(t)
	output, _ := w.apply(oneEach(rec("www", "A", `alias = { name = "origin.example.com" }`), host("origin")))
	w.wantNoWarning(output)
	w.wantZone(zt.Alias("www", "A", "origin"), zt.A("origin", 1))
	w.tofu(0, "destroy", "-auto-approve")
	w.wantZone()
}

func TestImportTakesOnlyTheSetsThatItNames(t *testing.T) {
	theirs, ours := zt.A("theirs", 1), zt.Weighted(balancer, "a;b", 1)
	w := newWorkspace(t, theirs, ours, zt.A("api", 1))
	w.configure(allInOne(www(routed("a;b", "weight = 1")), host("api")))
	for id, cause := range map[string]string{
		zt.ID:                      "add ;NAME,TYPE",
		zt.ID + ",api.example.com": "ZONE_ID,NAME,TYPE",
		zt.ID + ",api,A":           "outside the zone",
		zt.ID + ",api.example.com,A;typo.example.com,A": "there is no record set typo.example.com. A",
	} {
		w.wantText(w.tofu(1, "import", "r53plan_records.all", id), cause)
	}

	w.tofu(0, "import", "r53plan_records.all", zt.ID+",api.example.com,A\nwww.example.com,A,a;b\n")
	w.tofu(0, "apply", "-auto-approve")
	w.wantRequests(w.batches(), 0)
	w.tofu(0, "destroy", "-auto-approve")
	w.wantZone(theirs)
}

func TestStaleStateOverwritesNothing(t *testing.T) {
	w := newWorkspace(t)
	w.setUp(oneEach(host("www")))
	w.meddle(types.ChangeActionUpsert, zt.A("www", 2))
	w.wantText(w.tofu(1, "destroy", "-auto-approve", "-refresh=false"), "192.0.2.2", "Plan again")
	w.wantZone(zt.A("www", 2))
}
