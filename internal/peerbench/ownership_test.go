package peerbench

import (
	"context"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"sigs.k8s.io/external-dns/endpoint"
	"sigs.k8s.io/external-dns/pkg/apis/externaldns"
	"sigs.k8s.io/external-dns/provider/aws"
	"sigs.k8s.io/external-dns/registry"
	"sigs.k8s.io/external-dns/registry/mapper"
	"sigs.k8s.io/external-dns/registry/txt"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// A patchingClient sends external-dns's changes through Patch, with each record tied to its
// ownership TXT.
type patchingClient struct {
	aws.Route53API
	zone    *live.Zone
	skipped changeset.Problems
}

func (c *patchingClient) ChangeResourceRecordSets(ctx context.Context, in *route53.ChangeResourceRecordSetsInput, _ ...func(*route53.Options)) (*route53.ChangeResourceRecordSetsOutput, error) {
	opts := []changeset.Option{changeset.SkipInvalid()}
	for _, change := range in.ChangeBatch.Changes {
		if set := change.ResourceRecordSet; set.Type != types.RRTypeTxt {
			opts = append(opts, changeset.Tie(*set.Name, mapper.NewAffixNameMapper("", "", "").ToTXTName(*set.Name, string(set.Type))))
		}
	}
	result, err := c.zone.Patch(ctx, in.ChangeBatch.Changes, opts...)
	c.skipped = result.Plan.Skipped()
	return &route53.ChangeResourceRecordSetsOutput{}, err
}

// A controller is external-dns's planner and TXT registry, on the fake.
type controller struct {
	*testing.T
	server   *route53test.Server
	client   *patchingClient
	registry registry.Registry
}

func startController(t *testing.T) controller {
	server := route53test.Start(t)
	if err := server.CreateZoneWithID(zt.ID, zt.Name); err != nil {
		t.Fatal(err)
	}
	client := &patchingClient{Route53API: server.Client(), zone: live.Open(server.Client(), zt.ID, live.Pace(live.Unlimited()))}
	return controller{t, server, client, must(txt.New(&externaldns.Config{TXTOwnerID: "me"}, awsProvider(client)))}
}

// reconcile makes one pass towards the given names. Someone else makes the changes in
// meanwhile after the pass has read the zone.
func (c controller) reconcile(meanwhile []types.Change, names ...string) {
	c.Helper()
	view := must(c.registry.Records(c.Context()))
	if meanwhile != nil {
		if err := c.server.Change(zt.ID, types.ChangeBatch{Changes: meanwhile}); err != nil {
			c.Fatal(err)
		}
	}
	var desired []*endpoint.Endpoint
	for _, name := range names {
		desired = append(desired, endpoint.NewEndpointWithTTL(zt.Full(name), "A", 60, "192.0.2.1"))
	}
	if err := c.registry.ApplyChanges(c.Context(), calculate("me", view, desired)); err != nil {
		c.Fatal(err)
	}
}

// expect checks all the record sets but the apex's, and whether the last Patch skipped any.
func (c controller) expect(skipped bool, want ...zt.Set) {
	c.Helper()
	if diff := zt.Differences(c.server.Sets(zt.ID)[2:], want); diff != nil || (len(c.client.skipped) > 0) != skipped {
		c.Fatalf("the zone differs by %q, and these were skipped: %v", diff, c.client.skipped)
	}
}

func mark(name, owner string) zt.Set {
	return zt.TTL(zt.Plain("a-"+name, types.RRTypeTxt, `"heritage=external-dns,external-dns/owner=`+owner+`"`), 300)
}

func TestStaleViewClaimsNothing(t *testing.T) {
	www, api := zt.A("www", 1), zt.A("api", 1)
	for why, theirs := range map[string][]zt.Set{"by hand": {www}, "by another controller": {www, mark("www", "them")}} {
		t.Run(why, func(t *testing.T) {
			c := startController(t)
			c.reconcile(zt.Creates(theirs...), "www", "api")
			c.expect(true, append(theirs, api, mark("api", "me"))...)
			c.reconcile(nil) // It would now delete www, had it claimed it.
			c.expect(false, theirs...)
		})
	}
}

func TestStaleViewDeletesNothingOfOthers(t *testing.T) {
	www := zt.A("www", 1)
	for why, takeover := range map[string]struct {
		changes []types.Change
		theirs  []zt.Set
	}{
		"by hand":               {zt.Deletes(mark("www", "me")), []zt.Set{www}},
		"by another controller": {zt.Upserts(mark("www", "them")), []zt.Set{www, mark("www", "them")}},
	} {
		t.Run(why, func(t *testing.T) {
			c := startController(t)
			c.reconcile(nil, "www", "api")
			c.expect(false, www, mark("www", "me"), zt.A("api", 1), mark("api", "me"))
			c.reconcile(takeover.changes)
			c.expect(true, takeover.theirs...)
		})
	}
}
