package risk

import (
	"os"
	"reflect"
	"testing"

	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
)

func load(t *testing.T, name string) *model.Model {
	t.Helper()
	file, err := os.Open("../../testdata/" + name + "/plan.json")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	plan, err := planjson.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	listing := model.ListFromState(plan, "Z0000000EXAMPLE", plan.Changes)
	listing.Basis = model.Listed // these cases have no unmanaged record sets
	return model.New(plan, []model.Listing{listing})
}

func TestJudgeFindsEachHarmAndLeavesTheModelAlone(t *testing.T) {
	for name, want := range map[string]Harm{
		"risky/weighted-to-simple": Failure, "risky/changed-type": Gap, "risky/sensitive-value": Loss,
		"left/alias-by-fqdn": Gap, "left/certificate-created-first": Loss, "left/exclusive": Loss,
	} {
		m := load(t, name)
		findings, err := Judge(m, 0)
		if err != nil || len(findings) != 1 || findings[0].Verdict != AtRisk || findings[0].Harm != want {
			t.Errorf("%s: %+v, %v", name, findings, err)
		}
		for i, z := range load(t, name).Zones {
			if !reflect.DeepEqual(z.Sides, m.Zones[i].Sides) || len(z.Names) != len(m.Zones[i].Names) {
				t.Errorf("%s: the model has changed", name)
			}
		}
	}
}

func TestAWarningDoesNotHideThatAChangeWasNotJudged(t *testing.T) {
	m := load(t, "unknown/balancer-replaces-another")
	for verdict, want := range map[Verdict]int{Warning: 1, AtRisk: 0} {
		if got := NotJudged(m, []*Finding{{Verdict: verdict, Changes: m.Plan.Changes}}); len(got) != want {
			t.Errorf("beside verdict %d: %+v", verdict, got)
		}
	}
}
