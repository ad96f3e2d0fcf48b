package route53test_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

func (f fixture) createCheck(reference string, config types.HealthCheckConfig) (*types.HealthCheck, error) {
	out, err := f.client.CreateHealthCheck(f.t.Context(), &route53.CreateHealthCheckInput{CallerReference: &reference, HealthCheckConfig: &config})
	if err != nil {
		return nil, err
	}
	same(f.t, *out.Location, f.URL+"/2013-04-01/healthcheck/"+*out.HealthCheck.Id)
	return out.HealthCheck, nil
}

func TestHealthCheckLifecycle(t *testing.T) {
	f := newFixture(t)
	config := types.HealthCheckConfig{Type: "HTTP", IPAddress: aws.String("192.0.2.1"), Port: aws.Int32(80)}
	created, err := f.createCheck("ref", config)
	check(t, err)
	again, err := f.createCheck("ref", config)
	check(t, err)
	same(t, again, created)
	_, err = f.createCheck("ref", types.HealthCheckConfig{Type: "TCP"})
	wantError(t, err, "HealthCheckAlreadyExists", "")
	_, err = f.createCheck("other", types.HealthCheckConfig{Type: "PING"})
	wantError(t, err, "InvalidInput", "type")

	set := weighted(host("www"), "blue")
	set.HealthCheckId = created.Id
	check(t, f.send(create(set)))
	_, err = f.client.DeleteHealthCheck(t.Context(), &route53.DeleteHealthCheckInput{HealthCheckId: created.Id})
	check(t, err)
	_, err = f.client.GetHealthCheck(t.Context(), &route53.GetHealthCheckInput{HealthCheckId: created.Id})
	for _, err := range []error{err, f.send(upsert(set))} {
		wantError(t, err, "NoSuchHealthCheck", "A health check with id "+*created.Id+" does not exist.")
		same(t, status(err), 404)
	}
	check(t, f.send(remove(set)))
	_, err = f.createCheck("ref", config)
	wantError(t, err, "HealthCheckAlreadyExists", "")
}

func TestUpdateHealthCheck(t *testing.T) {
	f := newFixture(t)
	config := types.HealthCheckConfig{
		Type: "HTTPS", FullyQualifiedDomainName: aws.String("example.com"), ResourcePath: aws.String("/?a&b"), Port: aws.Int32(443),
		Regions: []types.HealthCheckRegion{"us-east-1", "eu-west-1"}, ChildHealthChecks: []string{"a", "b"},
		InsufficientDataHealthStatus: "Healthy", Inverted: aws.Bool(true), EndpointType: "PRIVATE",
	}
	created, err := f.createCheck("ref", config)
	check(t, err)
	same(t, created.HealthCheckConfig, &config)

	in := &route53.UpdateHealthCheckInput{
		HealthCheckId: created.Id, HealthCheckVersion: created.HealthCheckVersion,
		Inverted: aws.Bool(false), Regions: []types.HealthCheckRegion{"sa-east-1"}, InsufficientDataHealthStatus: "Unhealthy",
		ResetElements: []types.ResettableElementName{"ResourcePath", "ChildHealthChecks"},
	}
	_, err = f.client.UpdateHealthCheck(t.Context(), in)
	check(t, err)
	_, err = f.client.UpdateHealthCheck(t.Context(), in)
	wantError(t, err, "HealthCheckVersionMismatch", "version 2")

	config.Inverted, config.Regions, config.InsufficientDataHealthStatus = in.Inverted, in.Regions, "Unhealthy"
	config.ResourcePath, config.ChildHealthChecks = nil, nil
	got, err := f.client.GetHealthCheck(t.Context(), &route53.GetHealthCheckInput{HealthCheckId: created.Id})
	check(t, err)
	same(t, got.HealthCheck.HealthCheckConfig, &config)
}

func TestListAndTagHealthChecks(t *testing.T) {
	f := newFixture(t)
	var created, listed []types.HealthCheck
	for _, reference := range []string{"c", "b", "a"} {
		one, err := f.createCheck(reference, types.HealthCheckConfig{Type: "TCP"})
		check(t, err)
		created = append(created, *one)
	}
	pages := route53.NewListHealthChecksPaginator(f.client, &route53.ListHealthChecksInput{MaxItems: aws.Int32(2)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(t.Context())
		check(t, err)
		listed = append(listed, page.HealthChecks...)
	}
	same(t, listed, created)

	want := types.ResourceTagSet{ResourceType: types.TagResourceTypeHealthcheck, ResourceId: created[1].Id, Tags: tags("web", "Name")}
	_, err := f.client.ChangeTagsForResource(t.Context(), &route53.ChangeTagsForResourceInput{ResourceType: want.ResourceType, ResourceId: want.ResourceId, AddTags: want.Tags})
	check(t, err)
	one, err := f.client.ListTagsForResource(t.Context(), &route53.ListTagsForResourceInput{ResourceType: want.ResourceType, ResourceId: want.ResourceId})
	check(t, err)
	same(t, one.ResourceTagSet, &want)
	many, err := f.client.ListTagsForResources(t.Context(), &route53.ListTagsForResourcesInput{ResourceType: want.ResourceType, ResourceIds: []string{*want.ResourceId}})
	check(t, err)
	same(t, many.ResourceTagSets, []types.ResourceTagSet{want})
}
