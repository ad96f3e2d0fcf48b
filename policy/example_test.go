package policy_test

import (
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

func ExampleClassify() {
	fmt.Println(policy.Classify(types.ResourceRecordSet{SetIdentifier: new("off"), Weight: new(int64(0))}))
	// Output: weighted
}

func ExampleCheckSet() {
	zone, _ := normalize.ParseName("example.com")
	_, found := policy.CheckSet(zone, types.ResourceRecordSet{
		Name: new("www"), Type: "A", TTL: new(int64(60)), ResourceRecords: []types.ResourceRecord{{Value: new("192.0.2.1")}},
	})
	fmt.Printf("%s: %s; %s\n", found[0].Rule, found[0].Cause, found[0].Fix)
	// Output: name-in-zone: the name is outside the zone example.com.; names are absolute: did you mean www.example.com.?
}

func ExampleCheckName() {
	found := policy.CheckName([]types.ResourceRecordSet{
		{Type: "A", SetIdentifier: new("us"), Failover: "PRIMARY"},
		{Type: "A", SetIdentifier: new("eu"), Region: "eu-west-1"},
	})
	fmt.Println(found[0].Index, found[0].Cause)
	// Output: 1 a latency record set cannot share its name and type with the failover record set 'us'
}

func ExampleSlot() {
	fmt.Println(policy.Slot(types.ResourceRecordSet{GeoLocation: &types.GeoLocation{CountryCode: new("us"), SubdivisionCode: new("ca")}}))
	// Output: country US, subdivision CA
}
