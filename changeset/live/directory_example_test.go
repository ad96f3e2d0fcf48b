package live_test

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
)

type controller struct {
	zones live.Directory // from live.ListZones(ctx, client), once
	scope live.Scope     // such as live.Managed(isOurs)
}

func (c *controller) pass(ctx context.Context, wanted []types.ResourceRecordSet) (err error) {
	c.zones, err = c.zones.Refresh(ctx)
	if err != nil {
		return err
	}
	byZone, unplaced, _ := c.zones.Share(wanted)
	for _, set := range unplaced {
		fmt.Println("no zone:", *set.Name)
	}
	results, err := c.zones.Sync(ctx, c.scope, byZone, changeset.SkipInvalid())
	for _, r := range results {
		for _, p := range r.Result.Plan.Skipped() {
			fmt.Println("skipped:", p.Key, p.Rule)
		}
	}
	return err
}

// One pass of a controller. A name that is invalid, or that Route 53 rejects, blocks no other.
func ExampleDirectory_Sync() {
	server, zoneID := sandbox()
	defer server.Close()
	const deadCheck = "11111111-1111-4111-8111-111111111111"
	server.RemoveHealthCheck(deadCheck)
	ctx := context.Background()

	zones, err := live.ListZones(ctx, server.Client())
	if err != nil {
		fmt.Println(err)
		return
	}
	apps, _ := normalize.ParseName("apps.example.com")
	c := &controller{zones, live.Managed(func(k normalize.Key) bool { return k.Name.In(apps) })}

	primary := address("api.apps.example.com", "192.0.2.2")
	primary.SetIdentifier, primary.Failover, primary.HealthCheckId = new("a"), "PRIMARY", new(deadCheck)
	wanted := []types.ResourceRecordSet{address("web.apps.example.com", "192.0.2.1"), primary, address("web.example.net", "192.0.2.3")}
	if err := c.pass(ctx, wanted); err != nil {
		fmt.Println(err)
		return
	}
	printZone(server, zoneID)
	// Output:
	// no zone: web.example.net
	// skipped: api.apps.example.com. A 'a' service-refused
	// web.apps.example.com. A 192.0.2.1
}

func ExampleDirectory_Plan() {
	server, zoneID := sandbox()
	defer server.Close()
	ctx := context.Background()
	zones, err := live.ListZones(ctx, server.Client())
	if err != nil {
		fmt.Println(err)
		return
	}
	load := func() ([]types.ResourceRecordSet, error) {
		return []types.ResourceRecordSet{address("www.example.com", "192.0.2.1")}, nil
	}

	plans := zones.Plan(ctx, []live.DesiredZone{{ID: zoneID, Sets: load}})
	// Show each plan, or its Err, and ask.
	results, err := zones.Apply(ctx, plans)

	fmt.Printf("%s %v %v\n", results[0].Zone.Name, results[0].Result.Batches, err)
	// Output: example.com. [applied] <nil>
}

// Patch takes the place of a loop over ChangeResourceRecordSets.
func Example_replaceAChangeLoop() {
	server, zoneID := sandbox()
	defer server.Close()
	ctx, client := context.Background(), server.Client()
	www := address("www.example.com", "192.0.2.1")
	owner := types.ResourceRecordSet{
		Name: new("a-www.example.com"), Type: types.RRTypeTxt, TTL: new(int64(60)),
		ResourceRecords: []types.ResourceRecord{{Value: new(`"owner=me"`)}},
	}
	changes := []types.Change{{Action: "CREATE", ResourceRecordSet: &www}, {Action: "CREATE", ResourceRecordSet: &owner}}

	// Before: sort the changes, cut them into batches, and for each batch:
	_, err := client.ChangeResourceRecordSets(ctx, &route53.ChangeResourceRecordSetsInput{
		HostedZoneId: &zoneID, ChangeBatch: &types.ChangeBatch{Changes: changes},
	})
	fmt.Println(err)

	// After: keep one handle, and give it all the changes.
	zone := live.Open(client, zoneID)
	result, err := zone.Patch(ctx, changes,
		changeset.Tie("www.example.com", "a-www.example.com"), // both or neither
		changeset.Allow(changeset.ApexChange|changeset.DanglingAlias|changeset.DualstackRemoval|changeset.WildcardGap),
	)
	fmt.Printf("%v %v\n", result.Batches, err) // The changes are already applied, so nothing is sent.
	// Output:
	// <nil>
	// [] <nil>
}

// A provider previews a record set before all its values are known.
func Example_previewADraft() {
	www := address("www.example.com", "192.0.2.1")
	server, zoneID := sandbox(www)
	defer server.Close()
	ctx, zone := context.Background(), live.Open(server.Client(), zoneID)
	held := normalize.Keys([]types.ResourceRecordSet{www})

	draft := changeset.Draft{Set: www, UnknownValues: 1} // an address is still to come
	preview, err := zone.Preview(ctx, live.Owned(held...), []changeset.Draft{draft})

	fmt.Println(preview.Outcomes()[0].Effect&changeset.Update != 0, err)
	// Output: true <nil>
}
