package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"

	"github.com/r53plan/r53plan/internal/rrset"
)

// A delivery is what is known of one ChangeResourceRecordSets call, with all the
// SDK's retries.
type delivery struct {
	err       error
	changeID  string
	sent      bool
	ambiguous bool // some attempt may have committed
	inFlight  bool // the last attempt got no reply, so it may commit yet
}

// send waits its turn on ctx, but sends on calm: a request cut short has no known outcome.
func (z *Zone) send(ctx, calm context.Context, batch types.ChangeBatch) (d delivery) {
	changes := len(batch.Changes)
	for _, c := range batch.Changes {
		if c.Action == types.ChangeActionUpsert {
			changes++
		}
	}
	if d.err = cmp.Or(ctx.Err(), z.limiter.Wait(ctx, changes)); d.err != nil {
		return d
	}
	// The SDK returns only the last attempt's error, so watch each one.
	watched := false
	watch := middleware.FinalizeMiddlewareFunc("r53plan.watch",
		func(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (middleware.FinalizeOutput, middleware.Metadata, error) {
			out, meta, err := next.HandleFinalize(ctx, in)
			watched = true
			d.note(err)
			return out, meta, err
		})
	in := &route53.ChangeResourceRecordSetsInput{HostedZoneId: new(z.id), ChangeBatch: &batch}
	out, err := z.client.ChangeResourceRecordSets(calm, in, func(o *route53.Options) {
		o.APIOptions = append(o.APIOptions, func(s *middleware.Stack) error { return s.Finalize.Add(watch, middleware.After) })
	})
	if _, fromSDK := errors.AsType[*smithy.OperationError](err); !watched && !fromSDK {
		d.note(err) // the client is not the SDK's
	}
	if d.err, d.sent = err, true; err == nil {
		d.changeID = rrset.Get(rrset.Get(out.ChangeInfo).Id)
	}
	return d
}

func (d *delivery) note(err error) {
	status := httpStatus(err)
	api, isAPI := errors.AsType[smithy.APIError](err)
	dial, isNet := errors.AsType[*net.OpError](err)
	switch {
	case isNet && dial.Op == "dial":
	case err == nil, status/100 == 4, status == 0 && isAPI && api.ErrorFault() == smithy.FaultClient:
		d.inFlight = false
	default:
		d.ambiguous, d.inFlight = true, status == 0 && !isAPI
	}
}

// refused reports whether the service found fault with a batch's content.
func refused(err error) bool {
	api, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains([]string{"InvalidChangeBatch", "InvalidInput", "NoSuchHealthCheck"}, api.ErrorCode())
}

// explained adds the faults that the SDK's error text leaves out.
func explained(err error) error {
	if invalid, ok := errors.AsType[*types.InvalidChangeBatch](err); ok && len(invalid.Messages) > 0 {
		return fmt.Errorf("%w: %s", err, strings.Join(invalid.Messages, "; "))
	}
	return err
}

// outliving returns a context that ends a while after ctx does.
func outliving(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	calm, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		_ = sleep(calm, grace) // either way it is time to end
		cancel()
	})
	return calm, func() {
		stop()
		cancel()
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
