package live

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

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

// ask makes a request that is safe to repeat. It waits for the limiter, and waits out
// throttling.
func ask[Out any](ctx context.Context, c *config, request func() (*Out, error)) (*Out, error) {
	var pauses throttlePauses
	for {
		if err := c.limiter.Wait(ctx, 0); err != nil {
			return nil, err
		}
		out, err := request()
		if !isThrottle(err) {
			return out, err
		}
		if err := pauses.wait(ctx, c, err); err != nil {
			return nil, err
		}
	}
}

// throttlePauses are the pauses of one request. The limiter sees only this process, and
// the SDK's retries end long before an account that another has drained recovers.
type throttlePauses struct {
	since time.Time
	count int
}

// wait returns nil when it is time to send again, and otherwise why that has ended.
func (p *throttlePauses) wait(ctx context.Context, c *config, throttled error) error {
	if p.count == 0 {
		p.since = time.Now()
	}
	if time.Since(p.since) > c.throttleLimit {
		return fmt.Errorf("still throttled after %v: %w", c.throttleLimit, throttled)
	}
	longest := c.throttleLimit / 20 >> max(7-p.count, 0)
	pause := longest/2 + rand.N(longest/2+1)
	p.count++
	if c.throttled != nil {
		c.throttled(pause)
	}
	if err := sleep(ctx, pause); err != nil {
		return errors.Join(err, throttled)
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
