// Quickstart plans the change from two weighted record sets to one simple record set.
// Route 53 rejects a name that has both kinds, so the plan swaps them in one batch.
package main

import (
	"fmt"
	"log"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
)

func main() {
	blue, green := www("192.0.2.1"), www("192.0.2.2")
	blue.SetIdentifier, blue.Weight = new("blue"), new(int64(10))
	green.SetIdentifier, green.Weight = new("green"), new(int64(90))
	current := []types.ResourceRecordSet{blue, green}
	desired := []types.ResourceRecordSet{www("192.0.2.2")}

	plan, err := changeset.Diff(changeset.Zone{Name: "example.com"}, current, desired)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(plan) // plan.Batches() is what ChangeResourceRecordSets takes
}

func www(address string) types.ResourceRecordSet {
	return types.ResourceRecordSet{
		Name: new("www.example.com."), Type: types.RRTypeA, TTL: new(int64(60)),
		ResourceRecords: []types.ResourceRecord{{Value: &address}},
	}
}
