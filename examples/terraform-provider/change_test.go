package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	zt "github.com/r53plan/r53plan/internal/zonetest"
)

var balancer = zt.Alias("www", "A", zt.Balancer)

// www is the configuration of balancer, with its zone left to be inferred.
func www(more ...string) string {
	return rec("www", "A", append(more, fmt.Sprintf("alias = { name = %q }", zt.Balancer))...)
}

// evaluating is www for a failover pair, whose primary must have some measure of health.
func evaluating(more ...string) string {
	return rec("www", "A", append(more, fmt.Sprintf("alias = { name = %q, evaluate_target_health = true }", zt.Balancer))...)
}

func routed(id, policy string) string {
	return fmt.Sprintf("set_identifier = %q\nrouting = { %s }", id, policy)
}

func TestWeightedPairBecomesSimple(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, one bool) {
		w := newWorkspace(t)
		w.setUp(resources(www(routed("blue", "weight = 1")), www(routed("green", "weight = 0"))))
		w.wantZone(zt.Weighted(balancer, "blue", 1), zt.Weighted(balancer, "green", 0))

		gaps := w.watchGaps([]string{"www"}, zt.ID)
		output, sent := w.apply(resources(www()))
		w.wantZone(balancer)
		w.wantNoGap(gaps())
		w.wantNoWarning(output)
		// The destroy is valid alone, so it need not share the update's request.
		if w.wantText(output, "0 added, 1 changed"); !one {
			w.wantRequests(sent, 1)
		}
	})
}

func TestFailoverPairBecomesLatency(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, _ bool) {
		w := newWorkspace(t)
		w.setUp(resources(evaluating(routed("a", `failover = "PRIMARY"`)), evaluating(routed("b", `failover = "SECONDARY"`))))
		output, sent := w.apply(resources(evaluating(routed("a", `region = "us-east-1"`)), evaluating(routed("b", `region = "eu-west-1"`))))
		w.wantRequests(sent, 1)
		w.wantNoWarning(output)
		set := zt.With(balancer, func(s *zt.Set) { s.AliasTarget.EvaluateTargetHealth = true })
		w.wantZone(zt.Latency(set, "a", "us-east-1"), zt.Latency(set, "b", "eu-west-1"))
	})
}

func TestNameAndTypeChangeInPlace(t *testing.T) {
	w := newWorkspace(t)
	w.setUp(oneEach(host("old")))
	output, sent := w.apply(oneEach(rec("new", "CNAME", "ttl = 60", `values = ["example.net"]`)))
	w.wantText(output, "0 added, 1 changed, 0 destroyed")
	w.wantRequests(sent, 1)
	w.wantZone(zt.CNAME("new", "example.net."))
}

const respelled = `
	name = "WWW.Example.COM"
	type = "A"
	alias = { name = "DualStack.Web-1.US-East-1.elb.amazonaws.com", zone_id = "Z3DZXE0Q79N41H", evaluate_target_health = false }`

func TestSpellingIsNoWrite(t *testing.T) {
	inBothShapes(t, func(t *testing.T, resources shape, one bool) {
		w := newWorkspace(t, balancer)
		_, sent := w.apply(inZone(`"/hostedzone/${local.zone}"`, resources(respelled)), imports(one, "www.example.com,A"))
		w.wantRequests(sent, 0)
		if listed := w.server.Sets(zt.ID); zt.Show(listed[len(listed)-1]) != zt.Show(balancer) {
			t.Errorf("the plain form is gone:\n%s", zt.Show(listed...))
		}
	})
}

// An imported record shows that each policy is read as it is written.
func TestEveryPolicyIsWrittenAndImported(t *testing.T) {
	const collection = "22222222-2222-4222-8222-222222222222"
	policies := []struct {
		config string
		set    func(*zt.Set)
	}{
		{`weight = 0`, func(s *zt.Set) { s.Weight = new(int64(0)) }},
		{`region = "eu-west-1"`, func(s *zt.Set) { s.Region = "eu-west-1" }},
		{`failover = "PRIMARY"`, func(s *zt.Set) { s.Failover = "PRIMARY" }},
		{`multivalue = true`, func(s *zt.Set) { s.MultiValueAnswer = new(true) }},
		{`geolocation = { continent = "EU" }`, func(s *zt.Set) { s.GeoLocation = &types.GeoLocation{ContinentCode: new("EU")} }},
		{`geolocation = { country = "US", subdivision = "WA" }`, func(s *zt.Set) {
			s.GeoLocation = &types.GeoLocation{CountryCode: new("US"), SubdivisionCode: new("WA")}
		}},
		{`geoproximity = { aws_region = "us-east-1", bias = -5 }`, func(s *zt.Set) {
			s.GeoProximityLocation = &types.GeoProximityLocation{AWSRegion: new("us-east-1"), Bias: new(int32(-5))}
		}},
		{`geoproximity = { local_zone_group = "us-west-2-den-1", bias = 1 }`, func(s *zt.Set) {
			s.GeoProximityLocation = &types.GeoProximityLocation{LocalZoneGroup: new("us-west-2-den-1"), Bias: new(int32(1))}
		}},
		{`geoproximity = { latitude = "49.22", longitude = "-74.01", bias = 1 }`, func(s *zt.Set) {
			at := &types.Coordinates{Latitude: new("49.22"), Longitude: new("-74.01")}
			s.GeoProximityLocation = &types.GeoProximityLocation{Coordinates: at, Bias: new(int32(1))}
		}},
		{`cidr = { collection_id = "` + collection + `", location = "office" }`, func(s *zt.Set) {
			s.CidrRoutingConfig = &types.CidrRoutingConfig{CollectionId: new(collection), LocationName: new("office")}
		}},
		{`az_affinity = { location_type = "` + string(types.AZAffinityLocationTypeGlobal) + `", location_id = "global" }`, func(s *zt.Set) {
			s.AZAffinity = &types.AZAffinity{LocationType: types.AZAffinityLocationTypeGlobal, LocationId: new("global")}
		}},
	}
	var records, keys []string
	var want []zt.Set
	for i, p := range policies {
		set := zt.With(zt.A(fmt.Sprint("p", i), 1), p.set)
		set.SetIdentifier, set.HealthCheckId = new("a,b"), new(zt.HealthCheck)
		want = append(want, set)
		records = append(records, fmt.Sprintf("name = %q\ntype = \"A\"\nttl = 60\nvalues = [\"192.0.2.1\"]\nhealth_check_id = %q\n%s",
			*set.Name, zt.HealthCheck, routed("a,b", p.config)))
		keys = append(keys, *set.Name+",A,a,b")
	}
	w := newWorkspace(t)
	w.setUp(oneEach(records...))
	w.wantZone(want...)

	w.check(os.Remove(w.dir + "/terraform.tfstate"))
	output, _ := w.apply(imports(true, keys...), oneEach(records...))
	w.wantText(output, fmt.Sprintf("%d imported, 0 added, 0 changed", len(policies)))

	w.check(os.Remove(w.dir + "/terraform.tfstate"))
	output, _ = w.apply(imports(false, keys...), allInOne(records...))
	w.wantText(output, "1 imported, 0 added, 0 changed")
}

func TestDemo(t *testing.T) {
	w := newWorkspace(t)
	config, err := os.ReadFile("demo/main.tf")
	w.check(err)
	w.write("main.tf", string(config))
	w.wantText(w.tofu(0, "apply", "-auto-approve"), "4 added")
	earlier := len(w.batches())
	output := w.tofu(0, "apply", "-auto-approve", "-var=policy=latency")
	w.wantText(output, "0 added, 2 changed, 0 destroyed")
	w.wantNoWarning(output)
	w.wantRequests(w.batches()[earlier:], 1)
	w.wantEmptyPlan("-var=policy=latency")
	w.wantText(w.tofu(0, "destroy", "-auto-approve"), "4 destroyed")
}
