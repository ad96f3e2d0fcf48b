package service_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

var quickPacer = service.Pacer{Limiter: service.Unlimited(), ThrottleLimit: 10 * time.Second}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, sets ...zt.Set) *route53test.Server {
	server := route53test.Start(t)
	ok(t, server.CreateZoneWithID(zt.ID, zt.Name, sets...))
	return server
}

// inject gives the next requests one fault each.
func inject(server *route53test.Server, faults ...route53test.Fault) {
	var n atomic.Int32
	server.Inject(func(route53test.Request) route53test.Fault {
		if i := int(n.Add(1)) - 1; i < len(faults) {
			return faults[i]
		}
		return route53test.NoFault
	})
}

func batchOf(action types.ChangeAction, sets ...zt.Set) types.ChangeBatch {
	var batch types.ChangeBatch
	for i := range sets {
		batch.Changes = append(batch.Changes, types.Change{Action: action, ResourceRecordSet: &sets[i]})
	}
	return batch
}

func TestWhatADeliveryKnows(t *testing.T) {
	type faults = []route53test.Fault
	const lost, broken = route53test.LostReply, route53test.InternalError
	for why, c := range map[string]struct {
		faults    faults
		set       zt.Set
		kind      service.Kind
		ambiguous bool
	}{
		"the record set exists":             {nil, zt.A("www", 1), service.Conflict, false},
		"a CNAME is beside an address":      {nil, zt.CNAME("www", "example.net."), service.Invalid, false},
		"IAM denies it":                     {faults{route53test.AccessDenied}, zt.A("a", 1), service.Denied, false},
		"the SDK's retry meets the first":   {faults{lost}, zt.A("a", 1), service.Conflict, true},
		"every attempt gets HTTP 500":       {faults{broken, broken, broken}, zt.A("a", 1), service.Other, true},
		"a denial follows a lost reply":     {faults{lost, route53test.AccessDenied}, zt.A("a", 1), service.Denied, true},
		"throttling follows a lost reply":   {faults{lost, route53test.Throttling}, zt.A("a", 1), service.Conflict, true},
		"throttling ends in a real problem": {faults{route53test.Throttling}, zt.A("www", 1), service.Conflict, false},
	} {
		server := serve(t, zt.A("www", 1))
		inject(server, c.faults...)
		d := service.NewZone(server.Client(), zt.ID, quickPacer).Send(t.Context(), t.Context(), batchOf("CREATE", c.set), service.Hooks{})
		if d.Err == nil || !d.Sent || service.KindOf(d.Err) != c.kind || d.Ambiguous != c.ambiguous {
			t.Errorf("%s: kind %d, %+v", why, service.KindOf(d.Err), d)
		}
	}
}

func TestKindsOfAFullAndOfAMissingZone(t *testing.T) {
	server := serve(t)
	ok(t, server.SetQuota(zt.ID, 2))
	for id, want := range map[string]service.Kind{zt.ID: service.Quota, "ZMISSING": service.NoZone} {
		d := service.NewZone(server.Client(), id, quickPacer).Send(t.Context(), t.Context(), batchOf("CREATE", zt.A("a", 1)), service.Hooks{})
		if got := service.KindOf(d.Err); got != want {
			t.Errorf("kind %d, want %d: %v", got, want, d.Err)
		}
	}
}

func TestHooksRunAroundEachAttempt(t *testing.T) {
	server := serve(t)
	inject(server, route53test.Throttling, route53test.InternalError)
	var calls []string
	stop := errors.New("stop")
	d := service.NewZone(server.Client(), zt.ID, quickPacer).Send(t.Context(), t.Context(), batchOf("CREATE", zt.A("a", 1)), service.Hooks{
		Before: func(ambiguous bool) error {
			calls = append(calls, fmt.Sprint("before ", ambiguous))
			return nil
		},
		Throttled: func(error) { calls = append(calls, "throttled") },
		BeforeRetry: func(ambiguous bool) error {
			calls = append(calls, fmt.Sprint("retry ", ambiguous))
			return stop
		},
	})
	if want := []string{"before false", "throttled", "before false", "retry true"}; !slices.Equal(calls, want) || !errors.Is(d.Err, stop) {
		t.Errorf("%q, %v", calls, d.Err)
	}
	if n := len(server.Requests()); n != 2 {
		t.Errorf("%d requests", n)
	}
}

func TestThrottlingLeavesTheRetryQuota(t *testing.T) {
	server := serve(t)
	for name, request := range map[string]func(*service.Zone) error{
		"a read": func(z *service.Zone) error {
			_, err := z.List(t.Context(), service.Position{}, 1)
			return err
		},
		"a write": func(z *service.Zone) error {
			return z.Send(t.Context(), t.Context(), batchOf("UPSERT", zt.A("a", 1)), service.Hooks{}).Err
		},
	} {
		client := server.Client(func(o *route53.Options) {
			o.Retryer = retry.NewStandard(func(o *retry.StandardOptions) {
				o.Backoff = retry.BackoffDelayerFunc(func(int, error) (time.Duration, error) { return 0, nil })
				o.RateLimiter = ratelimit.NewTokenRateLimit(o.RetryCost) // enough for one retry
			})
		})
		inject(server, route53test.Throttling, route53test.PriorRequestNotComplete, route53test.Throttling, route53test.InternalError)
		if err := request(service.NewZone(client, zt.ID, quickPacer)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

type throttledClient struct{ service.Client }

func (throttledClient) ListResourceRecordSets(context.Context, *route53.ListResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	return nil, &smithy.GenericAPIError{Code: "Throttling"}
}

func TestThrottlingIsWaitedOutForExactlyTheLimit(t *testing.T) {
	for _, limit := range []time.Duration{0, time.Nanosecond, time.Second, time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			var reported time.Duration
			pacer := service.Pacer{Limiter: service.Unlimited(), ThrottleLimit: limit, Throttled: func(pause time.Duration) { reported += pause }}
			start := time.Now()
			_, err := service.NewZone(throttledClient{}, zt.ID, pacer).List(t.Context(), service.Position{}, 1)
			if service.KindOf(err) != service.Throttled || time.Since(start) != limit || reported != limit {
				t.Errorf("a limit of %v gives %v after %v, of which %v was reported", limit, err, time.Since(start), reported)
			}
		})
	}
}

func TestBackoffDoublesUpToItsLongest(t *testing.T) {
	backoff := service.Backoff{First: time.Second, Longest: 5 * time.Second}
	for n, full := range map[int]time.Duration{0: time.Second, 2: 4 * time.Second, 3: 5 * time.Second, 1000: 5 * time.Second} {
		if pause := backoff.Pause(n); pause < full/2 || pause > full {
			t.Errorf("pause %d is %v, want about %v", n, pause, full)
		}
	}
}

func TestFindZones(t *testing.T) {
	server := serve(t)
	for i := range 350 {
		name := fmt.Sprintf("z%d.example.com", i)
		if i < 120 {
			name = "many.example.com"
		}
		ok(t, server.CreateZoneWithID(fmt.Sprintf("Z%03d", i), name))
	}
	ok(t, server.CreateZoneWithID("ZSLASH", "0/25.2.0.192.in-addr.arpa"))
	for _, c := range []struct {
		name            string
		byName          route53test.Fault
		zones, requests int
	}{
		{"example.com", route53test.NoFault, 1, 1},
		{"Z349.example.com.", route53test.NoFault, 1, 1},
		{"0/25.2.0.192.in-addr.arpa", route53test.NoFault, 1, 1},
		{"absent.example.com", route53test.NoFault, 0, 1},
		{"many.example.com", route53test.NoFault, 120, 2},
		{"z349.example.com", route53test.AccessDenied, 1, 5},
		{"z349.example.com", route53test.Unsupported, 1, 5},
	} {
		inject(server, c.byName)
		name, err := normalize.ParseName(c.name)
		ok(t, err)
		had := len(server.Requests())
		zones, err := service.FindZones(t.Context(), server.Client(), quickPacer, name)
		if requests := len(server.Requests()) - had; err != nil || len(zones) != c.zones || requests != c.requests {
			t.Errorf("%+v: %d zones in %d requests: %v", c, len(zones), requests, err)
		}
	}
}
