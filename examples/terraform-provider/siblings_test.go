package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// Loopback is so quick that it hides races between resources.
const latency = 50 * time.Millisecond

const createFirst = "lifecycle { create_before_destroy = true }"

// named returns one resource with a name of its own, so that Terraform sees no update.
func named(name, record string) string {
	return strings.Replace(oneEach(record), `"r0"`, fmt.Sprintf("%q", name), 1)
}

func TestTwoWeightedResourcesAreReplacedByASimpleOne(t *testing.T) {
	w := newWorkspace(t)
	w.setUp(named("blue", www(routed("blue", "weight = 1"))), named("green", www(routed("green", "weight = 1"))))
	w.server.SetLatency(latency)
	gaps := w.watchGaps([]string{"www"}, zt.ID)

	output, sent := w.apply(named("simple", www()))
	w.wantText(output, "1 added, 0 changed, 2 destroyed")
	w.wantNoGap(gaps())
	w.wantNoWarning(output)
	w.wantZone(balancer)
	t.Logf("%d change requests", len(sent))
}

// counted returns a resource for each label, by its position.
func counted(labels []string) string {
	list := fmt.Sprintf(`locals { labels = ["%s"] }`, strings.Join(labels, `", "`))
	return list + "\n" + oneEach("count = length(local.labels)\n"+host("${local.labels[count.index]}"))
}

// Each resource moves to the name that the next one holds, and the last is destroyed.
func TestShiftedCountListLosesNoName(t *testing.T) {
	t.Parallel()
	var labels []string
	for i := range 25 {
		labels = append(labels, fmt.Sprint("h", i))
	}
	for _, parallelism := range []string{"-parallelism=10", "-parallelism=30"} {
		t.Run(parallelism, func(t *testing.T) {
			w := newWorkspace(t)
			w.settings = "patience = 2"
			w.configure(counted(labels))
			w.tofu(0, "apply", "-auto-approve", "-parallelism=30")
			w.server.SetLatency(latency)
			gaps := w.watchGaps(labels[1:], zt.ID)

			w.configure(counted(labels[1:]))
			output, status := w.run("apply", "-auto-approve", parallelism)
			t.Logf("status %d, with %d errors", status, strings.Count(output, "Error:"))
			w.wantNoGap(gaps())
			if status == 0 {
				w.wantZone(zt.Hosts("h%d", len(labels), 1)[1:]...)
			} else {
				w.wantText(output, "use for_each with moved blocks")
			}
		})
	}
}

func TestRepointedAliasNeedsCreateBeforeDestroy(t *testing.T) {
	w := newWorkspace(t)
	w.settings = "patience = 0"
	aliasTo := func(target string) string {
		return named("www", rec("www", "A", fmt.Sprintf("alias = { name = r53plan_record.%s.name }", target)))
	}
	repointed := named("green", host("green")) + aliasTo("green")
	w.setUp(named("blue", host("blue")), aliasTo("blue"))
	w.configure(repointed)
	w.wantFailure("apply", "without its target", "create_before_destroy")

	// This is what the error says to do.
	w.setUp(named("blue", host("blue")+"\n"+createFirst), aliasTo("blue"))
	w.apply(repointed)
	w.wantZone(zt.A("green", 1), zt.Alias("www", "A", "green"))
}

func TestPlanWarnsOnlyOfTheRecordItself(t *testing.T) {
	w := newWorkspace(t)
	multivalue := func(id string, ttl int) string {
		return rec("pool", "A", fmt.Sprint("ttl = ", ttl), `values = ["192.0.2.1"]`, routed(id, "multivalue = true"))
	}
	w.setUp(oneEach(multivalue("a", 60), multivalue("b", 60), host("*")))
	w.configure(oneEach(multivalue("a", 30), multivalue("b", 30), host("*"),
		www(routed("europe", `geolocation = { continent = "EU" }`)), www(routed("rest", `geolocation = { country = "*" }`)),
		rec("shop", "A", `alias = { name = "origin.example.com" }`), host("origin"),
	))
	w.wantNoWarning(w.tofu(0, "plan"))

	w.configure(oneEach(host("www.example.com")))
	w.wantText(w.tofu(0, "plan"), "has the zone's name twice")
}
