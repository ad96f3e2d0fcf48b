package changeset_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	"github.com/r53plan/r53plan/normalize"
)

// A controller publishes addresses for several teams, and marks each name as its own
// with a TXT record. One team's address is not assigned yet.
func Example_reconcile() {
	server, err := route53test.NewServer()
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	zoneID, _ := server.CreateZone("example.com", record("manual.example.com", "A", "192.0.2.9"))
	zone := live.Open(server.Client(), zoneID)

	for _, services := range []map[string]string{
		{"shop.example.com": "192.0.2.1", "blog.example.com": ""},
		{"shop.example.com": "", "blog.example.com": "192.0.2.2"},
		{"blog.example.com": "192.0.2.2"},
	} {
		if err := reconcile(context.Background(), zone, services); err != nil {
			fmt.Println(err)
		}
		fmt.Println()
	}
	// Output:
	// added _owner.shop.example.com. TXT
	// added shop.example.com. A
	// skipped blog.example.com. A: value-empty
	// skipped _owner.blog.example.com. TXT: skip-dependency
	//
	// added _owner.blog.example.com. TXT
	// added blog.example.com. A
	// skipped shop.example.com. A: value-empty
	//
	// removed _owner.shop.example.com. TXT
	// removed shop.example.com. A
}

func reconcile(ctx context.Context, zone *live.Zone, services map[string]string) error {
	const prefix, mark = "_owner.", `"controller-1"`
	snapshot, err := zone.Read(ctx)
	if err != nil {
		return err
	}
	opts := []changeset.Option{changeset.SkipInvalid(), changeset.Own()}
	for _, set := range snapshot.Sets() {
		if name, ok := strings.CutPrefix(*set.Name, prefix); ok && normalize.Equal(set, record(*set.Name, "TXT", mark)) {
			keys := normalize.Keys([]types.ResourceRecordSet{set, record(name, "A")})
			opts = append(opts, changeset.Own(keys...), changeset.Tie(name, prefix+name))
		}
	}
	var desired []types.ResourceRecordSet
	for name, address := range services {
		desired = append(desired, record(name, "A", address), record(prefix+name, "TXT", mark))
		opts = append(opts, changeset.Tie(name, prefix+name))
	}

	plan, err := snapshot.Plan(ctx, desired, opts...)
	if err != nil {
		return err
	}
	if _, err := zone.Apply(ctx, plan); err != nil {
		return err
	}
	for _, step := range plan.Steps() {
		fmt.Println(step.Reason, step.Key)
	}
	for _, problem := range plan.Skipped() {
		fmt.Printf("skipped %s: %s\n", problem.Key, problem.Rule)
	}
	return nil
}
