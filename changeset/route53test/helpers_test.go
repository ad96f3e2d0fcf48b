package route53test_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset/route53test"
)

type recordSet = types.ResourceRecordSet

// A fixture is a server with the zone example.com.
type fixture struct {
	*route53test.Server
	t      testing.TB
	client *route53.Client
	id     string
}

func newFixture(t testing.TB, sets ...recordSet) fixture {
	t.Helper()
	server := route53test.Start(t)
	id, err := server.CreateZone("example.com", sets...)
	check(t, err)
	return fixture{server, t, server.Client(), id}
}

func (f fixture) send(changes ...types.Change) error {
	_, err := f.client.ChangeResourceRecordSets(f.t.Context(), &route53.ChangeResourceRecordSetsInput{
		HostedZoneId: &f.id,
		ChangeBatch:  &types.ChangeBatch{Changes: changes},
	})
	return err
}

// pages lists the whole zone, size sets at a time.
func (f fixture) pages(size int32) (pages [][]recordSet) {
	f.t.Helper()
	paginator := route53.NewListResourceRecordSetsPaginator(f.client, &route53.ListResourceRecordSetsInput{HostedZoneId: &f.id, MaxItems: &size})
	for paginator.HasMorePages() {
		page, err := paginator.NextPage(f.t.Context())
		check(f.t, err)
		pages = append(pages, page.ResourceRecordSets)
	}
	return pages
}

func plain(name string, typ types.RRType, values ...string) recordSet {
	set := recordSet{Name: &name, Type: typ, TTL: aws.Int64(300)}
	for _, value := range values {
		set.ResourceRecords = append(set.ResourceRecords, types.ResourceRecord{Value: &value})
	}
	return set
}

func host(label string) recordSet { return plain(label+".example.com.", types.RRTypeA, "192.0.2.1") }

func hosts(n int) []recordSet {
	sets := make([]recordSet, n)
	for i := range sets {
		sets[i] = host(fmt.Sprintf("h%06d", i))
	}
	return sets
}

func weighted(set recordSet, id string) recordSet {
	set.SetIdentifier, set.Weight = &id, aws.Int64(0)
	return set
}

func alias(name, target, zoneID string) recordSet {
	return recordSet{Name: &name, Type: types.RRTypeA, AliasTarget: &types.AliasTarget{DNSName: &target, HostedZoneId: &zoneID}}
}

func change(action types.ChangeAction, set recordSet) types.Change {
	return types.Change{Action: action, ResourceRecordSet: &set}
}

func create(set recordSet) types.Change { return change(types.ChangeActionCreate, set) }
func upsert(set recordSet) types.Change { return change(types.ChangeActionUpsert, set) }
func remove(set recordSet) types.Change { return change(types.ChangeActionDelete, set) }

func batch(changes ...types.Change) types.ChangeBatch { return types.ChangeBatch{Changes: changes} }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// same compares to the letter, unlike CmpOptions.
func same[T any](t testing.TB, got, want T) {
	t.Helper()
	sdk := cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".noSmithyDocumentSerde" }, cmp.Ignore())
	if diff := cmp.Diff(want, got, sdk); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// wantError checks an error's code, and that its message holds text.
func wantError(t testing.TB, err error, code, text string) {
	t.Helper()
	api, ok := errors.AsType[smithy.APIError](err)
	if !ok || api.ErrorCode() != code || !strings.Contains(api.ErrorMessage(), text) {
		t.Errorf("got %v, want %s with %q", err, code, text)
	}
}

func status(err error) int {
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		return response.HTTPStatusCode()
	}
	return 0
}
