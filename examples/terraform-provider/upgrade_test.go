package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/r53plan/r53plan/changeset/live"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// newFirstRelease returns a workspace and zones as the first release's provider left them.
func newFirstRelease(t *testing.T) (w *workspace, zoneID string) {
	t.Helper()
	w = newWorkspace(t)
	w.check(os.CopyFS(w.dir, os.DirFS("testdata/first-release")))
	data, err := os.ReadFile("testdata/first-release/zones.json")
	w.check(err)
	var zones map[string][]zt.Set
	w.check(json.Unmarshal(data, &zones))

	zone := w.state("r53plan_zone")[0]
	w.meddle("UPSERT", zones[zt.ID][0])
	w.check(w.server.CreateZoneWithID(zone.ID, "example.org", zones[zone.ID]...))
	w.check(live.Open(w.server.Client(), zone.ID).SetTags(t.Context(), zone.TagsAll))
	return w, zone.ID
}

func TestStateOfTheFirstReleaseOpensWhole(t *testing.T) {
	w, zoneID := newFirstRelease(t)
	w.wantEmptyPlan("-refresh=false")
	w.wantText(w.tofu(0, "plan", "-refresh-only"), "No changes")

	want := strings.ReplaceAll(zt.Show(w.server.Sets(zoneID)...), "192.0.2.1", "192.0.2.9")
	w.wantText(w.tofu(0, "apply", "-auto-approve", "-var=address=192.0.2.9"), "0 added, 2 changed, 0 destroyed")
	if got := zt.Show(w.server.Sets(zoneID)...); got != want {
		t.Errorf("the zone holds:\n%s\nwant:\n%s", got, want)
	}
	// The zone can go only if the state has every record set in it.
	w.wantText(w.tofu(0, "destroy", "-auto-approve"), "8 destroyed", "example.com. NS stays in the zone")
}
