package route53test_test

import (
	"context"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset/route53test"
)

// deploy stands for the code that the manual's reader wants to test.
func deploy(ctx context.Context, client *route53.Client, zoneID string) error {
	_, err := client.ChangeResourceRecordSets(ctx, &route53.ChangeResourceRecordSetsInput{
		HostedZoneId: &zoneID,
		ChangeBatch:  &types.ChangeBatch{Changes: []types.Change{{Action: types.ChangeActionCreate, ResourceRecordSet: new(host("www"))}}},
	})
	return err
}

func TestDeploy(t *testing.T) {
	server := route53test.Start(t)
	zoneID, err := server.CreateZone("example.com")
	if err != nil {
		t.Fatal(err)
	}
	want := append(server.Sets(zoneID), host("www")) // with the SOA and the apex NS

	if err := deploy(t.Context(), server.Client(), zoneID); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, server.Sets(zoneID), route53test.CmpOptions()); diff != "" {
		t.Errorf("zone (-want +got):\n%s", diff)
	}
}
