package route53test_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53"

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

func TestConcurrentClients(t *testing.T) {
	f, sets := newFixture(t), hosts(20)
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
		{"/2013-04-01/healthcheck", "", "<Code>UnknownOperationException</Code>"},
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
