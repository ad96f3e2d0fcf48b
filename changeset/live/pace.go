package live

import (
	"context"

	"github.com/r53plan/r53plan/changeset/live/internal/service"
)

// A Limiter paces requests. It must be safe for concurrent use.
type Limiter interface {
	// Wait blocks until one request may be sent that makes the given number of
	// changes, with an UPSERT counted twice.
	Wait(ctx context.Context, changes int) error
}

// NewLimiter returns a Limiter at the rates of one account: 10 requests a second
// after a burst of 50, and 100 changes a second after a burst of 1,500.
func NewLimiter() Limiter { return service.NewLimiter() }

// Unlimited returns a Limiter that never waits, for endpoints other than AWS.
func Unlimited() Limiter { return service.Unlimited() }
