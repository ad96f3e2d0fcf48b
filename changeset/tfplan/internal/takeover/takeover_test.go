package takeover

import (
	"fmt"
	"os"
	"testing"

	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/risk"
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

func TestPlan(t *testing.T) {
	for name, want := range map[string]string{
		"ordinary/add-txt":              "patches 0, remove 0, import 0, left 0, moves 0, targets []",
		"risky/changed-type":            "patches 1, remove 1, import 1, left 0, moves 0, targets []",
		"risky/sensitive-value":         "patches 1, remove 1, import 1, left 0, moves 1, targets []",
		"left/alias-by-fqdn":            "patches 0, remove 0, import 0, left 1, moves 0, targets [aws_route53_record.green]",
		"left/alias-by-fqdn-of-renamed": "patches 0, remove 0, import 0, left 1, moves 0, targets []",
		"left/module-depends-on":        "patches 0, remove 0, import 0, left 1, moves 0, targets [terraform_data.setup]",
	} {
		m := load(t, name)
		findings, err := risk.Judge(m, 0)
		if err != nil {
			t.Fatal(err)
		}
		p := Plan(m, findings)
		got := fmt.Sprintf("patches %d, remove %d, import %d, left %d, moves %d, targets %v", len(p.Patches), len(p.Remove), len(p.Import), len(p.Left), len(Moves(m)), p.Targets)
		if got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
