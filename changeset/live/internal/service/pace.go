package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"golang.org/x/time/rate"
)

// A Limiter paces requests. It is the same interface as live.Limiter.
type Limiter interface {
	Wait(ctx context.Context, changes int) error
}

// NewLimiter returns a Limiter at the rates that Route 53 allows one account.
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

// limitError names the cause when package rate gives up early on a deadline that it would miss.
func limitError(ctx context.Context, err error) error {
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("pacing requests: %w", context.DeadlineExceeded)
	}
	return err
}

// Unlimited returns a Limiter that never waits.
func Unlimited() Limiter { return unlimited{} }

type unlimited struct{}

func (unlimited) Wait(ctx context.Context, _ int) error { return ctx.Err() }

// DefaultThrottleLimit is long enough for an account whose rate another process has used up.
const DefaultThrottleLimit = 2 * time.Minute

// A Pacer says how requests are spaced, and what happens when Route 53 throttles one anyway.
type Pacer struct {
	// Limiter is asked before each request. It must not be nil.
	Limiter Limiter
	// ThrottleLimit is how long one request is sent again while it is throttled. If it is
	// not positive, the first throttling error is returned.
	ThrottleLimit time.Duration
	// Throttled, if not nil, is called before each pause.
	Throttled func(pause time.Duration)
}

// call makes a request that is safe to repeat, as [repeat] does.
func call[In, Out any](ctx context.Context, p Pacer, operation func(context.Context, *In, ...func(*route53.Options)) (*Out, error), in *In) (*Out, error) {
	return repeat(ctx, p, func(ctx context.Context, opts ...func(*route53.Options)) (*Out, error) {
		return operation(ctx, in, opts...)
	})
}

// repeat waits for the limiter and makes a request, again and again while it is throttled.
// It returns an output or an error, even if a mock returns neither.
func repeat[Out any](ctx context.Context, p Pacer, request func(context.Context, ...func(*route53.Options)) (*Out, error)) (*Out, error) {
	throttling := throttleWait{pacer: p}
	for {
		if err := p.Limiter.Wait(ctx, 0); err != nil {
			return nil, err
		}
		out, err := request(ctx, leaveThrottlingToCaller)
		if KindOf(err) != Throttled {
			return cmp.Or(out, new(Out)), err
		}
		if err := throttling.pause(ctx, err); err != nil {
			return nil, err
		}
	}
}

// leaveThrottlingToCaller stops the SDK from retrying a throttled request. Its retries
// bypass the limiter, and use up the client's retry quota, which other errors then lack.
func leaveThrottlingToCaller(o *route53.Options) {
	if o.Retryer != nil {
		o.Retryer = noThrottleRetryer{o.Retryer}
	}
}

type noThrottleRetryer struct{ aws.Retryer }

func (r noThrottleRetryer) IsErrorRetryable(err error) bool {
	return KindOf(err) != Throttled && r.Retryer.IsErrorRetryable(err)
}

// GetAttemptToken keeps the rate limiting of the SDK's adaptive mode.
func (r noThrottleRetryer) GetAttemptToken(ctx context.Context) (func(error) error, error) {
	if v2, ok := r.Retryer.(aws.RetryerV2); ok {
		return v2.GetAttemptToken(ctx)
	}
	return r.GetInitialToken(), nil
}

// A throttleWait is the time that one request has spent being throttled.
type throttleWait struct {
	pacer    Pacer
	deadline time.Time // set by the first pause
	pauses   int
}

// pause returns nil when it is time to send again, and otherwise the reason to give up.
func (w *throttleWait) pause(ctx context.Context, throttled error) error {
	limit := w.pacer.ThrottleLimit
	if w.pauses == 0 {
		w.deadline = time.Now().Add(limit)
	}
	left := time.Until(w.deadline)
	if left <= 0 {
		return fmt.Errorf("still throttled after %v: %w", max(limit, 0), throttled)
	}
	backoff := Backoff{First: 50 * time.Millisecond, Longest: min(limit/20+1, 6*time.Second)}
	pause := min(backoff.Pause(w.pauses), left)
	w.pauses++
	if w.pacer.Throttled != nil {
		w.pacer.Throttled(pause)
	}
	if err := Sleep(ctx, pause); err != nil {
		return errors.Join(err, throttled)
	}
	return nil
}

// A Backoff gives pauses that double from First up to Longest.
type Backoff struct{ First, Longest time.Duration }

// Pause returns the pause after n earlier ones. It is shortened by up to half at random,
// so that callers that have collided once do not collide again.
func (b Backoff) Pause(n int) time.Duration {
	full := b.First
	for ; n > 0 && full < b.Longest; n-- {
		full *= 2
	}
	full = min(full, b.Longest)
	return full - rand.N(full/2+1)
}

// Sleep waits for d, or returns the context's error if that ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// WithGrace returns a context that ends when ctx has been over for the grace period.
// A change request runs on it, because one that is cut short has no known outcome.
func WithGrace(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	graceCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		_ = Sleep(graceCtx, grace) // An error means that it has ended already.
		cancel()
	})
	return graceCtx, func() {
		stop()
		cancel()
	}
}
