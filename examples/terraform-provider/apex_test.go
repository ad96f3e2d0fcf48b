package main

import (
	"fmt"
	"testing"

	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// apexRecords configures the apex NS and SOA, and returns them as they would be listed.
func apexRecords(server string, ttl int64) (records []string, sets []zt.Set) {
	soa := server + " hostmaster.example.net. 1 7200 900 1209600 86400"
	const format = "name = \"Example.com\"\ntype = %q\nttl = %d\nvalues = [%s]"
	records = []string{
		fmt.Sprintf(format, "NS", ttl, fmt.Sprintf(`%q, "ns2.example.net."`, server)),
		fmt.Sprintf(format, "soa", ttl, fmt.Sprintf("%q", soa)),
	}
	return records, []zt.Set{zt.TTL(zt.Plain("@", "NS", server, "ns2.example.net."), ttl), zt.TTL(zt.Plain("@", "SOA", soa), ttl)}
}

func TestApexEditNeedsItsAttribute(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, one bool) {
		w := newWorkspace(t)
		records, sets := apexRecords("ns1.example.net.", 300)
		w.setUp(resources(records...), imports(one, "example.com,NS", "example.com,SOA"))
		w.wantSets(zt.ID, sets...) // a TTL alone is safe

		records, sets = apexRecords("ns9.example.net.", 300)
		w.configure(resources(records...))
		w.wantFailure("plan", "example.com. NS", "example.com. SOA", "allow_apex_change = true")

		w.settings = "allow_apex_change = true"
		w.apply(resources(records...))
		w.wantSets(zt.ID, sets...)

		w.settings = ""
		w.configure(resources(records...))
		w.wantText(w.tofu(0, "destroy", "-auto-approve"), "forgotten, not deleted", "stays in the zone", "Destroy complete")
		w.wantSets(zt.ID, sets...)
	})
}

func TestApexValueKnownOnlyAtApplyIsRefused(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, one bool) {
		w := newWorkspace(t)
		records, _ := apexRecords("${terraform_data.ns.output}", 60)
		w.configure(later("ns", `"ns9.example.net."`), resources(records[0]), imports(one, "example.com,NS"))
		w.wantFailure("apply", "allow_apex_change = true")
		w.wantZone()
	})
}

func TestApexIsTakenOverAndForgotten(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		w := newWorkspace(t)
		records, sets := apexRecords("ns9.example.net.", 60)
		w.configure(resources(records...))
		w.wantFailure("plan", "has not imported it", "allow_apex_change = true")

		w.settings = "allow_apex_change = true"
		w.setUp(resources(records...))
		w.wantSets(zt.ID, sets...)

		// A delegation is an ordinary record set.
		output := w.setUp(resources(rec("child", "NS", "ttl = 60", `values = ["ns1.example.org."]`), records[1]))
		w.wantText(output, "example.com. NS stays in the zone")
		w.wantSets(zt.ID, append(sets, zt.Plain("child", "NS", "ns1.example.org."))...)
		w.tofu(0, "destroy", "-auto-approve")
		w.wantSets(zt.ID, sets...)
	})
}
