package proof

import (
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// layered returns a zone whose sets point only at earlier names, so that nothing keeps
// each host from being in place before what points at it.
func (d dice) layered() (zone []zt.Set) {
	for _, name := range shuffled(d, []string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"}) {
		t := pick[types.RRType](d, "A", "CNAME", "MX", "SRV", "NS", "HTTPS", "SVCB", "NAPTR")
		if len(zone) == 0 || t == "A" {
			zone = append(zone, zt.A(name, 1, 2))
			continue
		}
		zone = append(zone, zt.Plain(name, t, hostValue(t, *pick(d, zone...).Name)))
		if t != "CNAME" && t != "NS" {
			zone = append(zone, zt.A(name, 1))
		}
	}
	return zone
}

// TestPromises covers the hosts of answers that last. These are of sets that come or go.
func TestNoSetPointsAtAMissingHostBetweenBatches(t *testing.T) {
	eachWay(t, shares{"in several batches": 60}, func(tr *trial) {
		tr.current, tr.target = zt.Apex(), slices.Concat(tr.layered(), zt.Apex())
		if tr.oneIn(2) {
			tr.current, tr.target = tr.target, tr.current
		}
		for sent, state := range tr.states(tr.current, tr.plan(tr.ask(tr.target))) {
			r := newResolver(state)
			for _, s := range state {
				if slices.ContainsFunc(hosts(s), func(host string) bool { return !r.HasAddress(host) }) {
					tr.Fatalf("after %d batches, %s points at a missing host", sent, keyText(&s))
				}
			}
		}
	})
}
