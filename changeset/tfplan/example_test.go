package tfplan_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan"
)

func readPlan(path string) *tfplan.Plan {
	file, err := os.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	plan, err := tfplan.Read(file)
	file.Close()
	if err != nil {
		log.Fatal(err)
	}
	return plan
}

func listed(name string, t types.RRType, value string) []types.ResourceRecordSet {
	return []types.ResourceRecordSet{{Name: &name, Type: t, TTL: new(int64(300)), ResourceRecords: []types.ResourceRecord{{Value: &value}}}}
}

// The plan turns a CNAME into an alias, which the provider does in two requests.
func Example() {
	plan := readPlan("testdata/risky/changed-type/plan.json")
	current := listed("www.example.com.", types.RRTypeCname, "shop-42.us-east-1.elb.amazonaws.com")

	report, err := plan.Check([]tfplan.Listing{{Zone: changeset.Zone{Name: "example.com"}, Sets: current}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(report)
	for _, patch := range report.Patches {
		planned, err := changeset.Patch(patch.Zone, current, patch.Changes)
		if err != nil {
			log.Fatal(plan.Conceal(err))
		}
		fmt.Println(len(patch.Changes), "changes in", planned.Len(), "batch")
	}
	// Output:
	// Record resources to change: 1. Findings: 1 at risk.
	//
	// At risk of gap: www.example.com.
	//     aws_route53_record.www
	//     it resolves before and after, but can stop resolving in between
	// 2 changes in 1 batch
}

// With no listings, a plan is judged from its own state. Here a resource has been renamed.
func ExamplePlan_Check() {
	file, err := os.Open("testdata/risky/sensitive-value/plan.json")
	if err != nil {
		log.Fatal(err)
	}
	plan, err := tfplan.Read(file)
	file.Close()
	if err != nil {
		log.Fatal(err)
	}
	report, err := plan.Check(nil) // or a Listing for each of plan.ZoneIDs()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict(), report.Moves)
	// Output: at risk [{aws_route53_record.old aws_route53_record.new}]
}

func ExampleRead() {
	_, err := tfplan.Read(strings.NewReader(`{"version": 4, "lineage": "1", "resources": []}`))
	fmt.Println(err)
	// Output:
	// this is a state, not a plan; run "terraform plan -out=plan.bin" and then "terraform show -json plan.bin > plan.json"
}

func ExamplePlan_ZoneIDs() {
	fmt.Println(readPlan("testdata/risky/two-zones/plan.json").ZoneIDs())
	// Output: [Z0000000EXAMPLE Z0000001EXAMPLE]
}

func ExamplePlan_Changes() {
	plan := readPlan("testdata/ordinary/unknown-address/plan.json")
	changes, err := plan.Changes(changeset.Zone{Name: "example.com", ID: "Z0000000EXAMPLE"})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range changes {
		fmt.Printf("%s: %s, new: %t, unknown: %s\n", c.Address, *c.After.Set.Name, c.Before == nil, c.After.Unknown)
	}
	// Output:
	// aws_route53_record.api: api.example.com, new: true, unknown: values
	// aws_route53_record.www: www.example.com, new: false, unknown: values
}

// The plan has a sensitive value, and someone has edited the record since it was made.
func ExamplePlan_Conceal() {
	plan := readPlan("testdata/risky/sensitive-value/plan.json")
	current := listed("proof.example.com.", types.RRTypeTxt, `"edited"`)
	report, err := plan.Check([]tfplan.Listing{{Zone: changeset.Zone{Name: "example.com"}, Sets: current}})
	if err != nil {
		log.Fatal(err)
	}
	patch := report.Patches[0]
	fmt.Print(patch)
	_, err = changeset.Patch(patch.Zone, current, patch.Changes)
	fmt.Println(plan.Conceal(err))
	// Output:
	// DELETE aws_route53_record.old: (sensitive)
	// CREATE aws_route53_record.new: (sensitive)
	// the changes are rejected [delete-exact]; the details are withheld, because values are marked sensitive
}
