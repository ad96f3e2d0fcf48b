package live

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"

	"github.com/r53plan/r53plan/internal/rrset"
)

// A delivery is what is known of the attempts to send one batch, the SDK's own included.
type delivery struct {
	err       error
	changeID  string
	sent      bool
	ambiguous bool // some attempt may have committed
	inFlight  bool // an attempt got no reply, so it may commit yet
}

// weigh counts a batch's changes as the service's rate does.
func weigh(batch types.ChangeBatch) int {
	changes := len(batch.Changes)
	for _, c := range batch.Changes {
		if c.Action == types.ChangeActionUpsert {
			changes++
		}
	}
	return changes
}

// send makes one call, and adds it to what is known. The SDK returns only the last
// attempt's error, so send watches each one, and asks recheck before each but the first.
func (z *Zone) send(ctx context.Context, batch types.ChangeBatch, d delivery, recheck func(ambiguous bool) error) delivery {
	watching, attempts := false, 0
	watch := middleware.FinalizeMiddlewareFunc("r53plan.watch",
		func(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (out middleware.FinalizeOutput, meta middleware.Metadata, err error) {
			attempts++
			if attempts > 1 {
				if err := recheck(d.ambiguous); err != nil {
					return out, meta, err
				}
			}
			out, meta, err = next.HandleFinalize(ctx, in)
			d = d.after(err)
			return out, meta, err
		})
	in := &route53.ChangeResourceRecordSetsInput{HostedZoneId: new(z.id), ChangeBatch: &batch}
	out, err := z.client.ChangeResourceRecordSets(ctx, in, func(o *route53.Options) {
		o.APIOptions = append(o.APIOptions, func(s *middleware.Stack) error {
			watching = true
			return s.Finalize.Add(watch, middleware.After)
		})
	})
	if !watching {
		// A client that drops options may have retried unseen. A batch that had committed
		// would then be refused as a mismatch, and any other refusal is of every attempt.
		d = d.after(err)
		d.ambiguous = d.ambiguous || mismatched(err) || !turnedDown(err)
	}
	d.err = err
	if err == nil {
		d.changeID = rrset.Get(rrset.Get(rrset.Get(out).ChangeInfo).Id)
	}
	return d
}

// after returns d with one more attempt, which ended in err.
func (d delivery) after(err error) delivery {
	d.sent = true
	status := httpStatus(err)
	api, isAPI := errors.AsType[smithy.APIError](err)
	dial, isNet := errors.AsType[*net.OpError](err)
	switch {
	case err == nil, refused(err): // an earlier attempt has had its turn, or would be refused too
		d.inFlight = false
	case isNet && dial.Op == "dial", status/100 == 4, denied(err), isThrottle(err), status == 0 && isAPI && api.ErrorFault() == smithy.FaultClient:
	default:
		d.ambiguous = true
		d.inFlight = d.inFlight || status == 0 && !isAPI || status == http.StatusGatewayTimeout
	}
	return d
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
