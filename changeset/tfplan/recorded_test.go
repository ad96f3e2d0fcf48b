package tfplan_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// The plans in testdata are the real provider's. TestTerraform in internal/endtoend
// records them, and shows that each ends as its directory says.

var update = flag.Bool("update", false, "write each case's want.txt again")

func readFile(t tb, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return data
}

// recorded returns a case's plan, and the zones as they were when it was made.
func recorded(t tb, name string) (*tfplan.Plan, []tfplan.Listing) {
	t.Helper()
	var zones map[string][]rrset.JSON
	must(t, json.Unmarshal(readFile(t, "testdata", name, "zones.json"), &zones))
	var listings []tfplan.Listing
	for _, id := range slices.Sorted(maps.Keys(zones)) {
		l := tfplan.Listing{Zone: changeset.Zone{ID: id, Name: *zones[id][0].Set().Name}}
		for _, s := range zones[id] {
			l.Sets = append(l.Sets, *s.Set())
		}
		listings = append(listings, l)
	}
	slices.SortStableFunc(listings, func(a, b tfplan.Listing) int { return len(a.Zone.ID) - len(b.Zone.ID) }) // the test zone first
	return read(t, readFile(t, "testdata", name, "plan.json")), listings
}

func eachCase(t *testing.T, kind string, test func(t *testing.T, name string, report *tfplan.Report)) int {
	cases, err := os.ReadDir(filepath.Join("testdata", kind))
	must(t, err)
	for _, c := range cases {
		name := kind + "/" + c.Name()
		t.Run(name, func(t *testing.T) {
			plan, listings := recorded(t, name)
			report, err := plan.Check(listings)
			must(t, err)
			test(t, name, report)
		})
	}
	return len(cases)
}

func TestOrdinaryPlansRaiseNothing(t *testing.T) {
	count := eachCase(t, "ordinary", func(t *testing.T, name string, report *tfplan.Report) {
		want := tfplan.Ordinary
		if strings.Contains(name, "unknown") || strings.HasSuffix(name, "fqdn") || strings.HasSuffix(name, "local") {
			want = tfplan.Unjudged
		}
		saysNoRisk := strings.HasSuffix(report.String(), "No risk found.\n") && strings.Count(report.String(), "\n") == 1
		if report.Verdict() != want || saysNoRisk != (want == tfplan.Ordinary) || report.Patches != nil || report.Script != "" || report.Incomplete {
			t.Errorf("want %v, and nothing to do; got:\n%v%v%s", want, report, report.Patches, report.Script)
		}
	})
	if count < 20 {
		t.Errorf("only %d cases", count)
	}
}

func TestUnknownValuesRaiseNoFalseAlarm(t *testing.T) {
	ordinary, err := filepath.Glob("testdata/ordinary/*unknown*")
	must(t, err)
	count := eachCase(t, "unknown", func(t *testing.T, _ string, report *tfplan.Report) {
		if report.Verdict() > tfplan.Unjudged || report.Incomplete {
			t.Error(report)
		}
	})
	if count+len(ordinary) < 20 {
		t.Errorf("only %d cases", count+len(ordinary))
	}
}

func TestTheStateAloneGivesTheSameFindings(t *testing.T) {
	// These hide a record set that Terraform does not manage.
	needZone := []string{"left/exclusive", "left/overwritten-policy", "left/zone-renamed-in-module", "refused/conflicts"}
	faults := func(report *tfplan.Report) []string {
		var found []string
		for _, f := range report.Findings {
			if f.Verdict > tfplan.Warning {
				found = append(found, fmt.Sprint(f.Verdict, f.Harm, f.Addresses, f.Rule))
			}
		}
		return found
	}
	for _, kind := range []string{"ordinary", "unknown", "risky", "left", "refused", "spelling"} {
		eachCase(t, kind, func(t *testing.T, name string, listed *tfplan.Report) {
			plan, _ := recorded(t, name)
			offline, err := plan.Check(nil)
			must(t, err)
			if diff := cmp.Diff(faults(listed), faults(offline)); (diff != "") != slices.Contains(needZone, name) {
				t.Errorf("-listed +offline:\n%s\n%v", diff, offline)
			}
			saysUnseen := strings.Contains(offline.String(), "unmanaged records were not seen") && !strings.Contains(offline.String(), "No risk found")
			if offline.Patches != nil || offline.Script != "" || saysUnseen != (len(plan.ZoneIDs()) > 0) {
				t.Error(everything(offline))
			}
		})
	}
}

// everything returns all the text that a report offers.
func everything(report *tfplan.Report) string {
	text := report.String()
	for _, patch := range report.Patches {
		text += fmt.Sprintf("\n-- patch --\n%v", patch)
	}
	if _, commands, ok := strings.Cut(report.Script, "\nimports="); ok {
		text += "\n-- script, less its preamble --\nimports=" + commands
	}
	return text
}

func TestFaultyPlans(t *testing.T) {
	for kind, verdict := range map[string]tfplan.Verdict{"risky": tfplan.AtRisk, "left": tfplan.AtRisk, "refused": tfplan.Refused, "spelling": tfplan.Spelling} {
		eachCase(t, kind, func(t *testing.T, name string, report *tfplan.Report) {
			if report.Verdict() != verdict || (report.Patches != nil) != (kind == "risky") || (report.Script != "") != (kind == "risky") {
				t.Errorf("the verdict is %v, with %d patches", report.Verdict(), len(report.Patches))
			}
			golden := filepath.Join("testdata", name, "want.txt")
			if *update {
				must(t, os.WriteFile(golden, []byte(everything(report)), 0o644))
			}
			if diff := cmp.Diff(string(readFile(t, golden)), everything(report)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestSendingTwiceChangesNothingAndGivesTheSameScript(t *testing.T) {
	eachCase(t, "risky", func(t *testing.T, name string, first *tfplan.Report) {
		plan, listings := recorded(t, name)
		for _, patch := range first.Patches {
			l := &listings[slices.IndexFunc(listings, func(l tfplan.Listing) bool { return l.Zone.ID == patch.Zone.ID })]
			l.Sets = apply(t, patch, l.Sets)
			again, err := changeset.Patch(patch.Zone, l.Sets, patch.Changes)
			if err != nil || again.Len() != 0 {
				t.Errorf("the second Patch gave %v, %v", again, err)
			}
			second, err := plan.Check(listings)
			must(t, err)
			if diff := cmp.Diff(everything(first), everything(second)); diff != "" {
				t.Errorf("-first +second:\n%s", diff)
			}
		}
	})
}

func TestAStalePlanFailsInPatch(t *testing.T) {
	eachCase(t, "risky", func(t *testing.T, name string, first *tfplan.Report) {
		plan, listings := recorded(t, name)
		edited := zt.Key(*first.Patches[0].Changes[0].ResourceRecordSet)
		sets := slices.Clone(listings[0].Sets)
		i := slices.IndexFunc(sets, func(s zt.Set) bool { return zt.Key(s) == edited })
		if i < 0 {
			i, sets = len(sets), append(sets, *first.Patches[0].Changes[0].ResourceRecordSet)
		}
		sets[i].HealthCheckId = new("someone's edit")
		if _, err := changeset.Patch(testZone, sets, first.Patches[0].Changes); err == nil {
			t.Error("an edit after the check is overwritten")
		}

		listings[0].Sets = sets
		second, err := plan.Check(listings)
		must(t, err)
		if second.Verdict() == tfplan.Refused {
			return
		}
		if _, err := changeset.Patch(testZone, sets, second.Patches[0].Changes); err == nil {
			t.Error("an edit before the check is overwritten")
		}
	})
}

func TestChanges(t *testing.T) {
	plan, listings := recorded(t, "ordinary/change-every-policy")
	changes, err := plan.Changes(testZone)
	must(t, err)
	before := slices.DeleteFunc(listings[0].Sets, func(s zt.Set) bool { return s.Type != "A" })
	var gotBefore, gotAfter, wantAfter []zt.Set
	for _, c := range changes {
		gotBefore, gotAfter = append(gotBefore, *c.Before), append(gotAfter, c.After.Set)
	}
	for _, s := range before {
		s.ResourceRecords = zt.Records("192.0.2.2")
		wantAfter = append(wantAfter, s)
	}
	if diff := slices.Concat(zt.Differences(gotBefore, before), zt.Differences(gotAfter, wantAfter)); len(changes) != 9 || diff != nil {
		t.Errorf("%d changes: %q", len(changes), diff)
	}

	plan, _ = recorded(t, "ordinary/unknown-zone")
	var got []string
	for _, zone := range []changeset.Zone{testZone, {Name: "lab.example.com"}} {
		changes, err := plan.Changes(zone)
		must(t, err)
		for _, c := range changes {
			got = append(got, fmt.Sprint(c.Address, " ", zt.Key(c.After.Set), " unknown: ", c.After.Unknown))
		}
	}
	want := []string{"aws_route53_record.lab lab.example.com. NS unknown: values", "aws_route53_record.www www.lab.example.com. A unknown: "}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestListingWithNoID(t *testing.T) {
	for _, c := range []struct{ why, plan, zone, wantID, wantError string }{
		{why: "the only zone", plan: "risky/alias-without-reference", zone: "example.com", wantID: zt.ID},
		{why: "the records' fqdn tells the zones apart", plan: "risky/two-zones", zone: "example.org", wantID: "Z0000001EXAMPLE"},
		{why: "no zone has this name", plan: "risky/two-zones", zone: "example.net", wantError: "other names"},
		{why: "no name at all", plan: "risky/two-zones", wantError: "the zone's name"},
	} {
		t.Run(c.why, func(t *testing.T) {
			plan, listings := recorded(t, c.plan)
			listing := tfplan.Listing{Zone: changeset.Zone{Name: c.zone}, Sets: listings[0].Sets}
			if c.zone == "example.org" {
				listing.Sets = listings[1].Sets
			}
			report, err := plan.Check([]tfplan.Listing{listing})
			if c.wantError != "" {
				wantError(t, err, c.wantError)
				return
			}
			must(t, err)
			if len(report.Patches) != 1 || report.Patches[0].Zone.ID != c.wantID {
				t.Errorf("got %v", everything(report))
			}
		})
	}
}

func TestZonesOfOneName(t *testing.T) {
	listing := []tfplan.Listing{{Zone: changeset.Zone{Name: zt.Name}, Sets: append(zt.Apex(), zt.A("www", 1))}}
	plan := read(t, planJSON(t, []resource{destroyed("public", zt.A("www", 1)), destroyed("private", zt.A("www", 2)).inZone("ZPRIVATE")}))
	report, err := plan.Check(listing)
	must(t, err)
	if len(report.Unread) != 1 || report.Unread[0].ID != "ZPRIVATE" {
		t.Errorf("the listed values should tell the zones apart; got %v", report)
	}

	plan = read(t, planJSON(t, []resource{created("public", zt.A("api", 1)), created("private", zt.A("api", 2)).inZone("ZPRIVATE")}))
	_, err = plan.Check(listing)
	wantError(t, err, "give the zone's ID")
}

func TestADataSourceShowsThatAListingIsOfAnotherZone(t *testing.T) {
	plan := edited(t, planJSON(t, []resource{created("new", www)}), func(plan object) {
		source := object{"address": "data.aws_route53_zone.main", "mode": "data", "type": "aws_route53_zone", "values": object{"zone_id": zt.ID, "name": zt.Name}}
		plan["prior_state"] = object{"values": object{"root_module": object{"resources": []object{source}}}}
	})
	_, err := plan.Check([]tfplan.Listing{{Zone: changeset.Zone{Name: "example.org"}}})
	wantError(t, err, "other names")
}

func TestWrongListings(t *testing.T) {
	plan, listings := recorded(t, "risky/tainted")
	_, err := plan.Check([]tfplan.Listing{{Zone: changeset.Zone{Name: "example.org", ID: zt.ID}}})
	wantError(t, err, "aws_route53_record.www shows that the zone with this ID has another name")
	_, err = plan.Check([]tfplan.Listing{{Zone: testZone, Sets: listings[1].Sets}})
	wantError(t, err, "those of the zone example.org.")
	_, err = plan.Check([]tfplan.Listing{listings[0], listings[0]})
	wantError(t, err, "two listings")
}
