package recordfile_test

import (
	"strings"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestPlanRoundTrip(t *testing.T) {
	plan, err := changeset.Diff(testZone, []set{zt.Weighted(zt.A("old", 1), "\ufffd [\"", 1)}, []set{zt.A("new", 1, 2)})
	if err != nil {
		t.Fatal(err)
	}
	var file strings.Builder
	if err := recordfile.WritePlan(&file, plan); err != nil {
		t.Fatal(err)
	}
	fromWindows := "\ufeff" + strings.ReplaceAll(file.String(), "\n", "\r\n")
	for _, text := range []string{file.String(), fromWindows} {
		loaded, err := recordfile.LoadPlan(strings.NewReader(text), "plan.json")
		if err != nil || loaded.String() != plan.String() {
			t.Errorf("got %v, %v", loaded, err)
		}
	}
}

func TestRejectsWhatIsNoPlanOrTooLong(t *testing.T) {
	items := func(n int) string { return "[" + strings.Repeat("{},", n) + "{}]" }
	for text, cause := range map[string]string{
		``:                 "unexpected end",
		`null`:             "not a saved plan",
		`[]`:               "not a saved plan",
		`{"format": 2} {}`: "after top-level value",
		`{"format": 2, "steps": [], "warnings": ` + items(500_000) + `}`:                 "limit of 500000 steps",
		`{"format": 2, "steps": [], "skipped": [{"related": ` + items(2_000_000) + `}]}`: "2000000 list items",
	} {
		_, err := recordfile.LoadPlan(strings.NewReader(text), "plan.json")
		wantError(t, err, "plan.json", 0, cause)
	}
	escapes := `{"format": 2, "steps": [], "comment": "` + strings.Repeat("\x7f", 32<<20) + `"}`
	_, err := recordfile.LoadPlan(strings.NewReader(escapes), "plan.json")
	wantError(t, err, "plan.json", 0, "128 MiB")
	_, err = recordfile.LoadPlan(endlessSpaces{}, "stdin")
	wantError(t, err, "stdin", 0, "128 MiB")
}

func TestPlansOfSeveralZones(t *testing.T) {
	plan, err := changeset.Diff(testZone, nil, []set{zt.A("new", 1)})
	if err != nil {
		t.Fatal(err)
	}
	for _, plans := range []changeset.ZonePlans{{{Plan: plan}}, {{Plan: plan}, {Plan: plan, Stages: []int{1}}}} {
		var file strings.Builder
		if err := recordfile.WritePlans(&file, plans); err != nil {
			t.Fatal(err)
		}
		loaded, err := recordfile.LoadPlans(strings.NewReader(file.String()), "plan.json")
		if err != nil || len(loaded) != len(plans) || loaded.StageCount() != len(plans) || loaded[0].Plan.String() != plan.String() {
			t.Errorf("got %v, %v", loaded, err)
		}
		if _, err := recordfile.LoadPlan(strings.NewReader(file.String()), "plan.json"); (err == nil) != (len(plans) == 1) {
			t.Errorf("LoadPlan of %d zones: %v", len(plans), err)
		}
	}
	zone := `{"plan": {"warnings": [` + strings.Repeat("{},", 250_000) + `{}]}}`
	_, err = recordfile.LoadPlans(strings.NewReader(`{"zonesFormat": 1, "zones": [`+zone+","+zone+`]}`), "plan.json")
	wantError(t, err, "plan.json", 0, "limit of 500000 steps")
}
