package live_test

import (
	"context"
	"fmt"
	"log"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	"github.com/r53plan/r53plan/normalize"
)

// sandbox starts a Route 53 in memory. With AWS, use route53.NewFromConfig for the client.
func sandbox(sets ...types.ResourceRecordSet) (server *route53test.Server, zoneID string) {
	server, err := route53test.NewServer()
	if err != nil {
		log.Fatal(err)
	}
	if zoneID, err = server.CreateZone("example.com", sets...); err != nil {
		log.Fatal(err)
	}
	return server, zoneID
}

func address(name, ip string) types.ResourceRecordSet {
	return types.ResourceRecordSet{Name: &name, Type: types.RRTypeA, TTL: new(int64(60)), ResourceRecords: []types.ResourceRecord{{Value: &ip}}}
}

func printZone(server *route53test.Server, zoneID string) {
	for _, set := range server.Sets(zoneID)[2:] { // after the NS and SOA
		for _, r := range set.ResourceRecords {
			fmt.Println(*set.Name, set.Type, *r.Value)
		}
	}
}

func ExampleZone_Sync() {
	server, zoneID := sandbox(address("old.team.example.com", "192.0.2.1"), address("www.example.com", "192.0.2.2"))
	defer server.Close()
	zone := live.Open(server.Client(), zoneID)

	// Only the record sets under team.example.com are ours to delete.
	team, _ := normalize.ParseName("team.example.com")
	scope := live.Managed(func(k normalize.Key) bool { return k.Name.In(team) })
	desired := []types.ResourceRecordSet{address("new.team.example.com", "192.0.2.3")}
	if _, err := zone.Sync(context.Background(), scope, desired); err != nil {
		fmt.Println(err)
	}
	printZone(server, zoneID)
	// Output:
	// new.team.example.com. A 192.0.2.3
	// www.example.com. A 192.0.2.2
}

func ExampleZone_Apply() {
	server, zoneID := sandbox(address("a.example.com", "192.0.2.1"), address("b.example.com", "192.0.2.1"))
	defer server.Close()
	ctx, zone := context.Background(), live.Open(server.Client(), zoneID)

	snapshot, err := zone.Read(ctx)
	if err != nil {
		fmt.Println(err)
		return
	}
	desired := []types.ResourceRecordSet{address("a.example.com", "192.0.2.2"), address("b.example.com", "192.0.2.2")}
	plan, err := snapshot.Plan(ctx, desired, changeset.Limit(changeset.Limits{Elements: 2})) // two batches
	if err != nil {
		fmt.Println(err)
		return
	}

	// Someone else changes b while the plan is being reviewed.
	if _, err := zone.Change(ctx, []types.ResourceRecordSet{address("b.example.com", "192.0.2.9")}, nil); err != nil {
		fmt.Println(err)
	}

	result, err := zone.Apply(ctx, plan)
	fmt.Println(err)
	for i, status := range result.Batches {
		fmt.Println("batch", i+1, "is", status)
	}

	undo, err := result.Undo()
	if err == nil {
		_, err = zone.Apply(ctx, undo)
	}
	fmt.Println("undo:", err)
	printZone(server, zoneID)
	// Output:
	// batch 2 of 2: the plan is stale, as the zone has changed at: b.example.com. A
	// batch 1 is applied
	// batch 2 is not applied
	// undo: <nil>
	// a.example.com. A 192.0.2.1
	// b.example.com. A 192.0.2.9
}

func ExampleZone_Change() {
	server, zoneID := sandbox(address("old.example.com", "192.0.2.1"), address("www.example.com", "192.0.2.2"))
	defer server.Close()
	zone := live.Open(server.Client(), zoneID)

	put := []types.ResourceRecordSet{address("api.example.com", "192.0.2.3")}
	old, _ := normalize.ParseName("old.example.com")
	if _, err := zone.Change(context.Background(), put, []normalize.Key{{Name: old, Type: types.RRTypeA}}); err != nil {
		fmt.Println(err)
	}
	printZone(server, zoneID)
	// Output:
	// api.example.com. A 192.0.2.3
	// www.example.com. A 192.0.2.2
}

func ExampleZone_AddValue() {
	server, zoneID := sandbox()
	defer server.Close()
	zone := live.Open(server.Client(), zoneID)

	for _, token := range []string{"token-1", "token-2"} {
		if _, err := zone.AddValue(context.Background(), "_acme-challenge.example.com", types.RRTypeTxt, 60, token); err != nil {
			fmt.Println(err)
		}
	}
	printZone(server, zoneID)
	// Output:
	// _acme-challenge.example.com. TXT "token-1"
	// _acme-challenge.example.com. TXT "token-2"
}

// Two resources turn a weighted pair into a latency pair. Route 53 would reject either
// change alone.
func ExampleCoordinator() {
	var before, after []types.ResourceRecordSet
	for i, region := range []types.ResourceRecordSetRegion{"eu-west-1", "us-east-1"} {
		weighted := address("www.example.com", fmt.Sprint("192.0.2.", i+1))
		weighted.SetIdentifier = new(string(region))
		latency := weighted
		weighted.Weight, latency.Region = new(int64(1)), region
		before, after = append(before, weighted), append(after, latency)
	}
	server, zoneID := sandbox(before...)
	defer server.Close()

	coordinator := live.NewCoordinator(server.Client())
	defer coordinator.Close()
	var resources sync.WaitGroup
	for i := range 2 {
		resources.Go(func() {
			if _, err := coordinator.Submit(context.Background(), zoneID, before[i:i+1], after[i:i+1]); err != nil {
				fmt.Println(err)
			}
		})
	}
	resources.Wait()

	for _, request := range server.Requests() {
		if request.Committed {
			fmt.Println("one batch of", len(request.Batch.Changes), "changes")
		}
	}
	// Output:
	// one batch of 4 changes
}

func ExampleZone_SetTags() {
	server, zoneID := sandbox()
	defer server.Close()
	ctx, zone := context.Background(), live.Open(server.Client(), zoneID)

	if err := zone.SetTags(ctx, map[string]string{"env": "prod", "team": "web"}); err != nil {
		fmt.Println(err)
	}
	fmt.Println(zone.Tags(ctx))
	// Output:
	// map[env:prod team:web] <nil>
}

// A tool that has built a list of changes hands it over, in any order and of any size.
func ExampleZone_Patch() {
	old := address("www.example.com", "192.0.2.1")
	server, zoneID := sandbox(old)
	defer server.Close()
	zone := live.Open(server.Client(), zoneID)

	changes := []types.Change{
		{Action: types.ChangeActionCreate, ResourceRecordSet: new(address("www.example.com", "192.0.2.2"))},
		{Action: types.ChangeActionDelete, ResourceRecordSet: &old},
	}
	for range 2 {
		result, err := zone.Patch(context.Background(), changes)
		fmt.Printf("%v %v\n", result.Batches, err)
	}
	printZone(server, zoneID)
	// Output:
	// [applied] <nil>
	// [] <nil>
	// www.example.com. A 192.0.2.2
}

func ExampleDirectory_Find() {
	zones := live.NewDirectory(
		changeset.Zone{Name: "example.com.", ID: "Z1"},
		changeset.Zone{Name: "example.com.", ID: "Z2", Private: true},
	)
	_, err := zones.Find("www.example.com")
	fmt.Println(err)
	zone, err := zones.Where(func(z changeset.Zone) bool { return !z.Private }).Find("www.example.com")
	fmt.Println(zone.ID, err)
	// Output:
	// 2 hosted zones have the name example.com.: Z1 (public), Z2 (private)
	// Z1 <nil>
}

// An ACME client knows only the name that has to hold its token.
func ExampleListZones() {
	server, _ := sandbox()
	defer server.Close()
	ctx, client := context.Background(), server.Client()
	name, token := "_acme-challenge.www.example.com", "gfj9Xq"

	zones, err := live.ListZones(ctx, client, live.WaitInSync(5*time.Minute))
	if err != nil {
		panic(err)
	}
	public := zones.Where(func(z changeset.Zone) bool { return !z.Private })
	found, err := public.Find(name)
	if err != nil {
		panic(err)
	}
	result, err := public.Open(found.ID).AddValue(ctx, name, types.RRTypeTxt, 60, token)
	fmt.Println(found.Name, result.InSync, err)
	// Output: example.com. true <nil>
}

func ExampleZone_AddValues() {
	server, zoneID := sandbox()
	defer server.Close()
	zone := live.Open(server.Client(), zoneID)

	result, err := zone.AddValues(context.Background(),
		live.Value{Name: "_acme-challenge.example.com", Type: types.RRTypeTxt, TTL: 60, Data: "token-1"},
		live.Value{Name: "_acme-challenge.www.example.com", Type: types.RRTypeTxt, TTL: 60, Data: "token-2"},
	)
	fmt.Printf("%v %v\n", result.Batches, err)
	// Output:
	// [applied] <nil>
}

func ExampleZone_Check() {
	server, zoneID := sandbox()
	defer server.Close()
	ctx, zone := context.Background(), live.Open(server.Client(), zoneID)
	plan, err := changeset.Diff(changeset.Zone{Name: "example.com"}, nil, []types.ResourceRecordSet{address("www.example.com", "192.0.2.1")})
	if err != nil {
		fmt.Println(err)
		return
	}

	for _, ip := range []string{"", "192.0.2.1", "192.0.2.9"} {
		if ip != "" {
			if _, err := zone.Change(ctx, []types.ResourceRecordSet{address("www.example.com", ip)}, nil); err != nil {
				fmt.Println(err)
				return
			}
		}
		result, err := zone.Check(ctx, plan)
		fmt.Printf("%v %v\n", result.Batches, err)
	}
	// Output:
	// [not applied] <nil>
	// [applied] <nil>
	// [not applied] the plan is stale, as the zone has changed at: www.example.com. A
}

func Example() {
	server, zoneID := sandbox(address("www.example.com", "192.0.2.1"))
	defer server.Close()
	ctx, client := context.Background(), server.Client()
	changes := []types.Change{{Action: types.ChangeActionUpsert, ResourceRecordSet: new(address("www.example.com", "192.0.2.2"))}}

	zone := live.Open(client, zoneID)
	result, err := zone.Patch(ctx, changes) // the []types.Change that you were going to send
	if err != nil {
		panic(err)
	}
	fmt.Printf("%v\n", result.Batches)
	// Output:
	// [applied]
}

// A controller reads the zone, works out its changes, and sends them with no second read.
func ExampleZone_PatchFrom() {
	server, zoneID := sandbox(address("old.example.com", "192.0.2.1"), address("www.example.com", "192.0.2.2"))
	defer server.Close()
	ctx, client := context.Background(), server.Client()
	changesFor := func(sets []types.ResourceRecordSet) []types.Change {
		return []types.Change{{Action: types.ChangeActionDelete, ResourceRecordSet: &sets[2]}}
	}

	zone := live.OpenZone(client, changeset.Zone{ID: zoneID, Name: "example.com"})
	snapshot, err := zone.Read(ctx)
	if err != nil {
		panic(err)
	}
	result, err := zone.PatchFrom(ctx, snapshot, changesFor(snapshot.Sets()))
	fmt.Printf("%v %v in %d requests\n", result.Batches, err, len(server.Requests()))
	// Output:
	// [applied] <nil> in 2 requests
}

func ExampleSnapshot_Plan() {
	server, zoneID := sandbox()
	defer server.Close()
	ctx, zone := context.Background(), live.Open(server.Client(), zoneID)
	desired := []types.ResourceRecordSet{address("www.example.com", "192.0.2.1")}

	snapshot, err := zone.Read(ctx)
	if err != nil {
		panic(err)
	}
	plan, err := snapshot.Plan(ctx, desired)
	if err != nil {
		panic(err)
	}
	fmt.Print(plan) // or save it with json.Marshal
	result, err := zone.Apply(ctx, plan)
	fmt.Printf("%v %v\n", result.Batches, err)
	// Output:
	// Zone example.com. (Z00000000000000000001, public)
	//
	// Additions: 1 A
	// + www.example.com. A  TTL 60: 192.0.2.1
	//
	// 1 to create, 0 to update, 0 to delete, in 1 batch.
	// [applied] <nil>
}

func ExamplePace() {
	server, zoneA := sandbox()
	defer server.Close()
	zoneB, err := server.CreateZone("example.net")
	if err != nil {
		panic(err)
	}
	client := server.Client()

	limiter := live.NewLimiter()
	a := live.Open(client, zoneA, live.Pace(limiter))
	b := live.Open(client, zoneB, live.Pace(limiter))
	for _, zone := range []*live.Zone{a, b} {
		snapshot, err := zone.Read(context.Background())
		if err != nil {
			panic(err)
		}
		fmt.Println(snapshot.Zone().Name)
	}
	// Output:
	// example.com.
	// example.net.
}
