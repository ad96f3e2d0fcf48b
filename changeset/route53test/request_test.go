package route53test_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/changeset/route53test"
)

func (f fixture) failOnce(fault route53test.Fault) {
	var done atomic.Bool
	f.Inject(func(route53test.Request) route53test.Fault {
		if done.Swap(true) {
			return route53test.NoFault
		}
		return fault
	})
}

func (f fixture) committed() (flags []bool) {
	for _, r := range f.Requests() {
		flags = append(flags, r.Committed)
	}
	return flags
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		fault            route53test.Fault
		code             string
		status, attempts int
	}{
		{route53test.Throttling, "Throttling", 400, 3},
		{route53test.PriorRequestNotComplete, "PriorRequestNotComplete", 400, 3},
		{route53test.InternalError, "InternalFailure", 500, 3},
		{route53test.AccessDenied, "AccessDenied", 403, 1},
		{route53test.Unsupported, "UnknownOperationException", 404, 1},
	} {
		t.Run(c.code, func(t *testing.T) {
			f := newFixture(t)
			f.Inject(func(route53test.Request) route53test.Fault { return c.fault })
			err := f.send(create(host("a")))
			wantError(t, err, c.code, "")
			same(t, status(err), c.status)
			same(t, f.committed(), make([]bool, c.attempts))
			f.Inject(nil)
			check(t, f.send(create(host("a"))))
		})
	}
}

func TestRetriesHaveNoQuota(t *testing.T) {
	f := newFixture(t)
	for range 120 {
		f.failOnce(route53test.Throttling)
		check(t, f.send(upsert(host("a"))))
	}
}

func TestLostReply(t *testing.T) { // retry-ambiguous
	f := newFixture(t)
	f.pages(1) // so that the lost reply is on a reused connection
	f.failOnce(route53test.LostReply)
	wantError(t, f.send(create(host("a"))), "InvalidChangeBatch", "already exists")
	same(t, f.committed(), []bool{false, false, true, false})
	same(t, f.Sets(f.id)[2], host("a"))
}

func TestInjectMayEditTheZone(t *testing.T) {
	f := newFixture(t)
	f.Inject(func(r route53test.Request) route53test.Fault {
		if err := f.Change(r.ZoneID, r.Batch); err != nil {
			t.Error(err)
		}
		*r.Batch.Changes[0].ResourceRecordSet.Name = "scribbled"
		return route53test.NoFault
	})
	wantError(t, f.send(create(host("a"))), "InvalidChangeBatch", "already exists")
	*f.Requests()[0].Batch.Changes[0].ResourceRecordSet.TTL = 1
	same(t, f.Requests(), []route53test.Request{{Operation: route53test.OpChangeResourceRecordSets, ZoneID: f.id, Batch: batch(create(host("a")))}})
}

func TestRefuse(t *testing.T) {
	f := newFixture(t)
	refuse := func(err smithy.APIError) error {
		f.Refuse(func(route53test.Request) smithy.APIError { return err })
		return f.send(create(host("a")))
	}
	wantError(t, refuse(&types.InvalidChangeBatch{Message: aws.String("[a <new> rule]")}), "InvalidChangeBatch", "[a <new> rule]")
	same(t, status(refuse(&smithy.GenericAPIError{Code: "AccessDenied"})), 403)
	listed, ok := errors.AsType[*types.InvalidChangeBatch](refuse(&types.InvalidChangeBatch{Messages: []string{"one", "two"}}))
	if !ok {
		t.Fatal("the SDK did not decode a list of faults")
	}
	same(t, listed.Messages, []string{"one", "two"})
	check(t, refuse(nil))
	same(t, f.committed(), []bool{false, false, false, true})
}

// The request cannot arrive within the test's lifetime, so it shows that a wait
// holds up neither other requests nor Close.
func TestLatencyDelaysOnlyItsRequest(t *testing.T) {
	f := newFixture(t)
	f.SetLatency(24 * time.Hour)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := f.client.GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: &f.id})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v, want a timeout", err)
	}
	f.SetLatency(0)
	check(t, f.send(create(host("a"))))
	f.Close()
	same(t, len(f.Sets(f.id)), 3)
}

func TestAbandonedRequestIsHandled(t *testing.T) { // retry-ambiguous
	f := newFixture(t)
	f.SetLatency(20 * time.Millisecond)
	ctx, cancel := context.WithCancel(t.Context())
	f.Inject(func(route53test.Request) route53test.Fault {
		cancel()
		return route53test.NoFault
	})
	_, err := f.client.ChangeResourceRecordSets(ctx, &route53.ChangeResourceRecordSetsInput{HostedZoneId: &f.id, ChangeBatch: new(batch(create(host("a"))))})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want it canceled", err)
	}
	for len(f.Requests()) == 0 {
		time.Sleep(time.Millisecond)
	}
	same(t, f.committed(), []bool{true})
}

func TestDiscardRequests(t *testing.T) {
	server := route53test.Start(t, route53test.DiscardRequests())
	_, err := server.Client().ListHostedZones(t.Context(), nil)
	check(t, err)
	same(t, server.Requests(), nil)
}

func TestConcurrentClients(t *testing.T) {
	f, sets := newFixture(t), hosts(20)
	f.SetLatency(5 * time.Millisecond)
	var clients sync.WaitGroup
	for _, set := range sets {
		clients.Go(func() {
			if err := f.send(create(set)); err != nil {
				t.Error(err)
			}
			if _, err := f.client.ListResourceRecordSets(t.Context(), &route53.ListResourceRecordSetsInput{HostedZoneId: &f.id}); err != nil {
				t.Error(err)
			}
		})
	}
	clients.Wait()
	same(t, f.Sets(f.id)[2:], sets)
}

func TestMalformedRequests(t *testing.T) {
	f := newFixture(t)
	rrset := "/2013-04-01/hostedzone/" + f.id + "/rrset/"
	wrap := func(change string) string {
		return "<ChangeResourceRecordSetsRequest><ChangeBatch><Changes><Change>" + change + "</Change></Changes></ChangeBatch></ChangeResourceRecordSetsRequest>"
	}
	for _, c := range []struct{ path, body, want string }{
		{rrset, "", "<Code>InvalidInput</Code>"},
		{rrset, "<Other/>", "Expected element"},
		{rrset, wrap(""), "is not complete"},
		{rrset, wrap("<ResourceRecordSet><TTL>soon</TTL></ResourceRecordSet>"), "Invalid XML"},
		{"/2013-04-01/trafficpolicy", "", "<Code>UnknownOperationException</Code>"},
	} {
		response, err := http.Post(f.URL+c.path, "text/xml", strings.NewReader(c.body))
		check(t, err)
		body, err := io.ReadAll(response.Body)
		check(t, err)
		check(t, response.Body.Close())
		if response.StatusCode/100 != 4 || !strings.Contains(string(body), c.want) {
			t.Errorf("%q: got %s %s, want %s", c.body, response.Status, body, c.want)
		}
	}
}
