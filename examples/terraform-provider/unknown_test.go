package main

import (
	"fmt"
	"strings"
	"testing"

	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

func TestAddressKnownOnlyAtApply(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		w := newWorkspace(t)
		config := resources(rec("www", "A", "ttl = 60", `values = [terraform_data.ip.output, "192.0.2.100"]`))
		for n := 1; n <= 3; n++ {
			output, sent := w.apply(later("ip", fmt.Sprintf(`"192.0.2.%d"`, n)), config)
			w.wantText(output, `(known after apply),`)
			w.wantRequests(sent, 1)
			w.wantZone(zt.A("www", n, 100))
		}
	})
}

func TestAliasWithUnknownTargetAndTTL(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		w := newWorkspace(t)
		text := strings.Repeat("0123456789", 60)
		output, _ := w.apply(later("lb", fmt.Sprintf("{ name = %q, zone = %q }", zt.Balancer, zt.BalancerZone)), resources(
			rec("www", "A", `ttl = terraform_data.lb.output.name == "" ? 60 : null`,
				"alias = { name = terraform_data.lb.output.name, zone_id = terraform_data.lb.output.zone }"),
			rec("shop", "CNAME", "ttl = 60", `values = ["www.example.com"]`),
			rec("blog", "CNAME", "ttl = 60", `values = ["www.example.com"]`),
			rec("key", "TXT", "ttl = 60", fmt.Sprintf("values = [%q]", text)),
		))
		w.wantText(output, "ttl = (known after apply)", "name = (known after apply)")
		w.wantZone(balancer, zt.CNAME("shop", "www"), zt.CNAME("blog", "www"), zt.Plain("key", "TXT", normalize.QuoteTXT(text)))
	})
}

func TestAnyPartMayBeUnknown(t *testing.T) {
	w := newWorkspace(t)
	w.settings = "default_ttl = 60"
	const x = "terraform_data.x.output"
	w.apply(later("x", fmt.Sprintf(`{
		name = "a.example.com", type = "A", id = "blue", weight = 1, values = ["192.0.2.1"], alias = { name = %q }
		record = { name = "d.example.com", type = "A", values = ["192.0.2.1"] }
		records = [{ name = "e.example.com", type = "A", values = ["192.0.2.1"] }]
	}`, zt.Balancer)), oneEach(
		"name = "+x+".name\ntype = "+x+".type\nvalues = "+x+".values",
		rec("b", "A", "values = "+x+".values", "set_identifier = "+x+".id", "routing = { weight = "+x+".weight }"),
		rec("www", "A", "alias = "+x+".alias"),
	), `
	resource "r53plan_records" "element" {
		zone_id = local.zone
		records = [terraform_data.x.output.record]
	}
	resource "r53plan_records" "list" {
		zone_id = local.zone
		records = terraform_data.x.output.records
	}`)
	w.wantZone(zt.A("a", 1), zt.Weighted(zt.A("b", 1), "blue", 1), balancer, zt.A("d", 1), zt.A("e", 1))
}

func TestInvalidRecordFailsAtPlan(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		w := newWorkspace(t)
		config := resources(
			rec("a", "A", "ttl = 60", `values = ["192.0.2.300", terraform_data.ip.output]`),
			rec("b", "A", "ttl = 60", `values = [null]`),
			www(routed("blue", "weight = 256")),
			`values = ["192.0.2.1"]`,
		)
		// The second zone does not exist yet.
		for _, zone := range []string{"local.zone", "r53plan_zone.z.id"} {
			w.configure(later("ip", `"192.0.2.1"`), zoneBlock(`"example.com"`, "null"), inZone(zone, config))
			w.wantFailure("plan", "192.0.2.300", "[type-a]", "[value-empty]", "[name-empty]", "weight 256 is not from 0 to 255")
		}
	})
}

func TestEmptyAddressAtApplyIsNotSent(t *testing.T) {
	w := newWorkspace(t)
	config := oneEach(rec("www", "A", "ttl = 60", `values = [terraform_data.ip.output]`))
	w.setUp(later("ip", `"192.0.2.1"`), config)
	w.configure(later("ip", `""`), config)
	w.wantFailure("apply", "www.example.com. A", "[value-empty]")
	w.wantRequests(w.batches(), 1)
	w.wantZone(zt.A("www", 1))
}
