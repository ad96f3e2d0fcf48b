package service

import (
	"context"
	"errors"
	"net"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"

	"github.com/r53plan/r53plan/internal/rrset"
)

// A Delivery is what is known after all the attempts to send one batch, the SDK's own
// retries included.
type Delivery struct {
	Err       error  // nil if Route 53 accepted the last attempt
	ChangeID  string // set if Err is nil
	Sent      bool   // at least one attempt was made
	Ambiguous bool   // an attempt that failed may have been committed
	InFlight  bool   // an attempt got no reply, so it may still be committed
}

// Hooks let the caller of [Zone.Send] act between attempts. Each may be nil. An error from
// one ends the delivery. Their argument is [Delivery.Ambiguous] so far.
type Hooks struct {
	// Before is called before each call of the SDK, after all waiting for it is over.
	Before func(ambiguous bool) error
	// BeforeRetry is called before each of the SDK's own retries.
	BeforeRetry func(ambiguous bool) error
	// Throttled is called before a pause, if no attempt can have been committed.
	Throttled func(err error)
}

// Send sends a batch, again and again while it is throttled. Waiting ends with ctx, but a
// request that is under way runs until graceCtx ends; see [WithGrace].
func (z *Zone) Send(ctx, graceCtx context.Context, batch types.ChangeBatch, hooks Hooks) Delivery {
	var d Delivery
	throttling := throttleWait{pacer: z.pacer}
	// A throttled attempt changes nothing, so the batch's changes are paced only once.
	for changes := countChanges(batch); ; changes = 0 {
		d.Err = z.awaitTurn(ctx, changes, hooks, d.Ambiguous)
		if d.Err != nil {
			return d
		}
		d = z.sendOnce(graceCtx, batch, hooks, d)
		if KindOf(d.Err) != Throttled {
			return d
		}
		if hooks.Throttled != nil && !d.Ambiguous {
			hooks.Throttled(d.Err)
		}
		d.Err = throttling.pause(ctx, d.Err)
		if d.Err != nil {
			return d
		}
	}
}

// countChanges counts as Route 53's rate limit does, with an UPSERT as two.
func countChanges(batch types.ChangeBatch) int {
	changes := len(batch.Changes)
	for _, c := range batch.Changes {
		if c.Action == types.ChangeActionUpsert {
			changes++
		}
	}
	return changes
}

// awaitTurn returns nil once a batch may be sent.
func (z *Zone) awaitTurn(ctx context.Context, changes int, hooks Hooks, ambiguous bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := z.pacer.Limiter.Wait(ctx, changes); err != nil {
		return err
	}
	if hooks.Before != nil {
		if err := hooks.Before(ambiguous); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// sendOnce calls the SDK once, and adds its attempts to d. The SDK returns only the last
// attempt's error, so a middleware observes each.
func (z *Zone) sendOnce(ctx context.Context, batch types.ChangeBatch, hooks Hooks, d Delivery) Delivery {
	observing := false
	attempts := 0
	observe := middleware.FinalizeMiddlewareFunc("r53plan.observe",
		func(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (out middleware.FinalizeOutput, meta middleware.Metadata, err error) {
			attempts++
			if attempts > 1 && hooks.BeforeRetry != nil {
				if err := hooks.BeforeRetry(d.Ambiguous); err != nil {
					return out, meta, err
				}
			}
			out, meta, err = next.HandleFinalize(ctx, in)
			d = d.withAttempt(err)
			return out, meta, err
		})
	addObserver := func(o *route53.Options) {
		o.APIOptions = append(o.APIOptions, func(stack *middleware.Stack) error {
			observing = true
			return stack.Finalize.Add(observe, middleware.After)
		})
	}

	in := &route53.ChangeResourceRecordSetsInput{HostedZoneId: new(z.id), ChangeBatch: &batch}
	out, err := z.client.ChangeResourceRecordSets(ctx, in, leaveThrottlingToCaller, addObserver)
	if !observing {
		// A client that drops options may have retried unobserved. The retry of a batch that
		// was committed is a conflict; any other rejection holds for every attempt.
		kind := KindOf(err)
		d = d.withAttempt(err)
		d.Ambiguous = d.Ambiguous || kind == Conflict || err != nil && !kind.IsRejection()
	}
	d.Err = withMessages(err)
	if err == nil {
		d.ChangeID = rrset.Get(rrset.Get(rrset.Get(out).ChangeInfo).Id)
	}
	return d
}

// withAttempt returns d after one more attempt, which ended in err.
func (d Delivery) withAttempt(err error) Delivery {
	d.Sent = true
	kind := KindOf(err)
	switch {
	case err == nil, kind.IsInvalidBatch():
		// Route 53 has judged this attempt, so an earlier one is over or would be rejected too.
		d.InFlight = false
	case !wasNotProcessed(err):
		d.Ambiguous = true
		d.InFlight = d.InFlight || kind == LostReply || httpStatus(err) == http.StatusGatewayTimeout
	}
	return d
}

// wasNotProcessed reports whether an error shows that its request changed nothing.
func wasNotProcessed(err error) bool {
	if netErr, ok := errors.AsType[*net.OpError](err); ok && netErr.Op == "dial" {
		return true
	}
	if kind := KindOf(err); kind == Denied || kind == Throttled {
		return true
	}
	if status := httpStatus(err); status != 0 {
		return status/100 == 4
	}
	api, ok := errors.AsType[smithy.APIError](err)
	return ok && api.ErrorFault() == smithy.FaultClient
}
