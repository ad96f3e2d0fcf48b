package live_test

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
)

// The three calls that most programs need, against a Route 53 in memory.
func Example_threeCalls() {
	server, err := route53test.NewServer()
	if err != nil {
		panic(err)
	}
	defer server.Close()
	zoneID, err := server.CreateZone("example.com")
	if err != nil {
		panic(err)
	}
	ctx, client := context.Background(), server.Client()
	desired := []types.ResourceRecordSet{address("www.example.com", "192.0.2.1")}
	changes := []types.Change{{Action: types.ChangeActionCreate, ResourceRecordSet: new(address("www.example.com", "192.0.2.1"))}}
	token := "gfj9Xq"
	show := func(result *live.Result, err error) { fmt.Printf("%v %v\n", result.Batches, err) }

	zone := live.Open(client, zoneID)
	result, err := zone.Patch(ctx, changes)
	show(result, err)
	result, err = zone.Sync(ctx, live.WholeZone(), desired)
	show(result, err)
	result, err = zone.AddValue(ctx, "_acme-challenge.example.com", types.RRTypeTxt, 60, token)
	show(result, err)
	// Output:
	// [applied] <nil>
	// [] <nil>
	// [applied] <nil>
}
