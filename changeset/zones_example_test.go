package changeset_test

import (
	"fmt"
	"log"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
)

// The subdomain dev is split off into a hosted zone of its own.
func ExampleDiffZones() {
	record := func(name string, t types.RRType, value string) types.ResourceRecordSet {
		return types.ResourceRecordSet{Name: &name, Type: t, TTL: new(int64(300)), ResourceRecords: []types.ResourceRecord{{Value: &value}}}
	}
	app := record("app.dev.example.com", types.RRTypeA, "192.0.2.1")
	servers := record("dev.example.com", types.RRTypeNs, "ns1.example.net")

	plans := changeset.DiffZones([]changeset.ZoneInput{
		{Zone: changeset.Zone{Name: "example.com"}, Current: []types.ResourceRecordSet{app}, Desired: []types.ResourceRecordSet{servers}},
		{Zone: changeset.Zone{Name: "dev.example.com"}, Current: []types.ResourceRecordSet{servers}, Desired: []types.ResourceRecordSet{app}},
	})
	for _, p := range plans {
		if p.Err != nil {
			log.Fatal(p.Err)
		}
		fmt.Printf("Stages %v. %v\n", p.Stages, p.Plan)
	}
	// Output:
	// Stages [1]. Zone example.com. (public)
	//
	// Moved: 1 A
	// - app.dev.example.com. A  TTL 300: 192.0.2.1  (moved to dev.example.com.)
	//
	// Additions: 1 NS
	// + dev.example.com. NS  TTL 300: ns1.example.net
	//
	// 1 to create, 0 to update, 1 to delete, in 1 batch.
	//
	// Stages [0]. Zone dev.example.com. (public)
	//
	// Moved: 1 A
	// + app.dev.example.com. A  TTL 300: 192.0.2.1  (moved from example.com.)
	//
	// 1 to create, 0 to update, 0 to delete, in 1 batch.
}
