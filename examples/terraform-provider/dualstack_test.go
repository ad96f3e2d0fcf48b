package main

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	zt "github.com/r53plan/r53plan/internal/zonetest"
)

const dualstack = "dualstack." + zt.Balancer

func ipv6(label, target string, more ...string) string {
	return rec(label, "AAAA", append(more, fmt.Sprintf("alias = { name = %q }", target))...)
}

func TestDualstackGoesOnlyWhenThePlanShowsIt(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		w := newWorkspace(t)
		w.setUp(resources(ipv6("shown", dualstack), ipv6("unseen", zt.Balancer, routed("a", "weight = 1"))))
		unseen := zt.Alias("unseen", "AAAA", dualstack)
		w.meddle(types.ChangeActionUpsert, zt.Weighted(unseen, "a", 1))

		config := resources(ipv6("shown", zt.Balancer), ipv6("unseen", zt.Balancer, routed("a", "weight = 2")))
		w.configure(config)
		w.wantNoWarning(w.tofu(0, "plan"))
		w.apply(config)
		w.wantZone(zt.Alias("shown", "AAAA", zt.Balancer), zt.Weighted(unseen, "a", 2))
	})
}

func TestDualstackIsNotDroppedAlongWithTheKey(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		w := newWorkspace(t)
		w.setUp(resources(ipv6("www", dualstack, routed("a", "weight = 1"))))
		w.configure(resources(ipv6("www", zt.Balancer)))
		w.wantFailure("plan", "drop it in an apply of its own")
	})
}
