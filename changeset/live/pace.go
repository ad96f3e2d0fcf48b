package live

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"golang.org/x/time/rate"
)

// A Limiter paces requests. It must be safe for concurrent use.
type Limiter interface {
	// Wait blocks until one request may be sent that makes the given number of
	// changes, with an UPSERT counted twice.
	Wait(ctx context.Context, changes int) error
}

// NewLimiter returns a Limiter at the rates of one account: 10 requests a second
// after a burst of 50, and 100 changes a second after a burst of 1,500.
func NewLimiter() Limiter {
	return accountLimiter{requests: rate.NewLimiter(10, 50), changes: rate.NewLimiter(100, 1500)}
}

type accountLimiter struct{ requests, changes *rate.Limiter }

func (l accountLimiter) Wait(ctx context.Context, changes int) error {
	if changes > 0 {
		if err := l.changes.WaitN(ctx, min(changes, l.changes.Burst())); err != nil {
			return limitError(ctx, err)
		}
	}
	return limitError(ctx, l.requests.Wait(ctx))
}

// limitError names the cause when rate gives up early on a deadline it would miss.
func limitError(ctx context.Context, err error) error {
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("pacing requests: %w", context.DeadlineExceeded)
	}
	return err
}

// Unlimited returns a Limiter that never waits, for endpoints other than AWS.
func Unlimited() Limiter { return unlimited{} }

type unlimited struct{}

func (unlimited) Wait(ctx context.Context, _ int) error { return ctx.Err() }

// A pacedClient waits before each read. A change waits by itself, because a failure
// to wait must not be taken for a failure to send.
type pacedClient struct {
	Client
	limiter Limiter
}

func paced[In, Out any](
	ctx context.Context, l Limiter, call func(context.Context, In, ...func(*route53.Options)) (*Out, error), in In, opts ...func(*route53.Options),
) (*Out, error) {
	if err := l.Wait(ctx, 0); err != nil {
		return nil, err
	}
	return call(ctx, in, opts...)
}

func (c pacedClient) ListResourceRecordSets(ctx context.Context, in *route53.ListResourceRecordSetsInput, opts ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	return paced(ctx, c.limiter, c.Client.ListResourceRecordSets, in, opts...)
}

func (c pacedClient) ListResourceRecordSetProtections(ctx context.Context, in *route53.ListResourceRecordSetProtectionsInput, opts ...func(*route53.Options)) (*route53.ListResourceRecordSetProtectionsOutput, error) {
	return paced(ctx, c.limiter, c.Client.ListResourceRecordSetProtections, in, opts...)
}

func (c pacedClient) GetHostedZone(ctx context.Context, in *route53.GetHostedZoneInput, opts ...func(*route53.Options)) (*route53.GetHostedZoneOutput, error) {
	return paced(ctx, c.limiter, c.Client.GetHostedZone, in, opts...)
}

func (c pacedClient) GetChange(ctx context.Context, in *route53.GetChangeInput, opts ...func(*route53.Options)) (*route53.GetChangeOutput, error) {
	return paced(ctx, c.limiter, c.Client.GetChange, in, opts...)
}
