package main

import (
	"fmt"
	"maps"
	"testing"

	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func zoneBlock(name, tags string) string {
	return fmt.Sprintf("resource \"r53plan_zone\" \"z\" {\nname = %s\ntags = %s\n}", name, tags)
}

// wantTags checks the tags of the one zone resource, in the fake and in the state.
func (w *workspace) wantTags(want map[string]string) {
	w.Helper()
	zone := w.state("r53plan_zone")[0]
	if got := w.server.Tags(zone.ID); !maps.Equal(got, want) || !maps.Equal(zone.TagsAll, want) {
		w.Errorf("the zone has %v and the state %v, want %v", got, zone.TagsAll, want)
	}
}

func TestZoneWithUnknownNameAndTags(t *testing.T) {
	w := newWorkspace(t)
	w.settings = `default_tags = { team = "web", stage = "default" }`
	output, _ := w.apply(
		later("x", `{ name = "Example.ORG", tags = { stage = "prod", team = "web" } }`),
		zoneBlock("terraform_data.x.output.name", "terraform_data.x.output.tags"), `
		resource "r53plan_record" "www" {
			zone_id = r53plan_zone.z.id
			name    = "www.${r53plan_zone.z.name}"
			type    = "A"
			ttl     = 60
			values  = ["192.0.2.1"]
		}`)
	w.wantText(output, "name = (known after apply)", "tags = (known after apply)", "tags_all = (known after apply)")
	w.wantTags(map[string]string{"team": "web", "stage": "prod"})
	id := w.state("r53plan_zone")[0].ID
	if sets := w.server.Sets(id); len(sets) != 3 || zt.Show(sets[2]) != zt.Show(zt.A("www.example.org.", 1)) {
		t.Errorf("the new zone holds:\n%s", zt.Show(sets...))
	}

	// One unknown value leaves the other entries known, and an equivalent name stays.
	w.settings = `default_tags = { team = "dns", cost = terraform_data.y.output }`
	output, _ = w.apply(later("y", `"7"`), zoneBlock(`"example.org."`, "{ build = terraform_data.y.output }"))
	w.wantText(output, `"cost" = (known after apply)`, `"team" = "web" -> "dns"`, "r53plan_zone.z will be updated in-place")
	w.wantTags(map[string]string{"team": "dns", "cost": "7", "build": "7"})
}

func TestInvalidZoneFailsAtPlan(t *testing.T) {
	w := newWorkspace(t)
	for tags, cause := range map[string]string{`{ "" = "a" }`: "the key is empty", `{ a = null }`: "is null", `{ "aws:a" = "b" }`: "belong to AWS"} {
		w.configure(zoneBlock(`"a..b"`, tags))
		w.wantFailure("plan", cause, "Invalid zone name")
	}
}

func TestStateAfterSomeTagsFail(t *testing.T) {
	w := newWorkspace(t)
	w.apply(zoneBlock(`"example.org"`, "null"))
	config, want := zoneBlock(`"example.org"`, `{ for i in range(10, 25) : "k${i}" => "v" }`), map[string]string{}
	grow := func(n int) map[string]string {
		for len(want) < n {
			want[fmt.Sprint("k", 10+len(want))] = "v"
		}
		return want
	}
	w.denyAfter(1, route53test.OpChangeTagsForResource)
	w.configure(config)
	w.wantFailure("apply", "AccessDenied")
	w.wantTags(grow(10))

	w.server.Inject(nil)
	w.apply(config)
	w.wantTags(grow(15))
}
