package peerbench

import (
	"context"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/sirupsen/logrus"
	"sigs.k8s.io/external-dns/endpoint"
	"sigs.k8s.io/external-dns/plan"
	"sigs.k8s.io/external-dns/provider/aws"

	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func init() { logrus.SetLevel(logrus.FatalLevel) }

// newProvider is external-dns's own constructor. The exported one takes no client, and
// loads credentials from the environment.
//
//go:linkname newProvider sigs.k8s.io/external-dns/provider/aws.newProvider
func newProvider(aws.AWSConfig, map[string]aws.Route53API) *aws.AWSProvider

// awsProvider returns external-dns's AWS provider with its default limits, and no pause
// between batches.
func awsProvider(client aws.Route53API) *aws.AWSProvider {
	cfg := aws.AWSConfig{
		DomainFilter: &endpoint.DomainFilter{}, ZoneCacheDuration: time.Hour,
		BatchChangeSize: 1000, BatchChangeSizeBytes: 32000, BatchChangeSizeValues: 1000,
	}
	return newProvider(cfg, map[string]aws.Route53API{"default": client})
}

func calculate(owner string, current, desired []*endpoint.Endpoint) *plan.Changes {
	p := &plan.Plan{
		Current: current, Desired: desired, OwnerID: owner, Policies: []plan.Policy{&plan.SyncPolicy{}},
		ManagedRecords: []string{"A", "AAAA", "CNAME", "TXT", "MX"},
	}
	return p.Calculate().Changes
}

// A stubClient lists fixed record sets in one page, and only counts the changes that it is sent.
type stubClient struct {
	aws.Route53API
	sets []zt.Set
	sent tally
}

func (*stubClient) ListHostedZones(context.Context, *route53.ListHostedZonesInput, ...func(*route53.Options)) (*route53.ListHostedZonesOutput, error) {
	return &route53.ListHostedZonesOutput{HostedZones: []types.HostedZone{{Id: new("/hostedzone/" + zt.ID), Name: new(zt.Full("@"))}}}, nil
}

func (c *stubClient) ListResourceRecordSets(context.Context, *route53.ListResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	return &route53.ListResourceRecordSetsOutput{ResourceRecordSets: c.sets}, nil
}

func (c *stubClient) ChangeResourceRecordSets(_ context.Context, in *route53.ChangeResourceRecordSetsInput, _ ...func(*route53.Options)) (*route53.ChangeResourceRecordSetsOutput, error) {
	c.sent.add(*in.ChangeBatch)
	return &route53.ChangeResourceRecordSetsOutput{}, nil
}

// externalDNS returns two contestants that plan, convert the plan to Route 53's changes,
// sort those and batch them. The second also converts the current record sets to endpoints,
// as each of external-dns's runs does. The desired endpoints are ready for both.
func externalDNS(current, desired []zt.Set) (fromEndpoints, fromRecordSets contestant) {
	ctx := context.Background()
	client := &stubClient{sets: current}
	provider := awsProvider(client)
	have, want := must(provider.Records(ctx)), must(awsProvider(&stubClient{sets: desired}).Records(ctx))
	run := func(have []*endpoint.Endpoint) int {
		client.sent = tally{}
		if err := provider.ApplyChanges(ctx, calculate("", have, want)); err != nil {
			panic(err)
		}
		return client.sent.recordSets()
	}
	return func() int { return run(have) }, func() int { return run(must(provider.Records(ctx))) }
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
