package live

import (
	"context"
	"errors"

	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/normalize"
)

// ErrNotInSync marks the error of a call whose changes are all applied, but that [WaitInSync]
// has not seen reach the name servers.
var ErrNotInSync = apply.ErrNotInSync

// A StaleError says that the zone has been edited since the plan was made. Read the zone and
// plan again; see [RetryStale].
type StaleError struct {
	// Keys are the record sets that differ, or that are now in the way.
	Keys []normalize.Key
	// Err is Route 53's rejection, or the [changeset.Problems] of a check. It is nil if the
	// batch was held back because a record set that it would overwrite had changed.
	Err error
}

func (e *StaleError) Error() string { return (*apply.StaleError)(e).Error() }

// Unwrap returns Err.
func (e *StaleError) Unwrap() error { return e.Err }

// RetryStale calls try again, after a short random pause, for as long as it returns a
// [*StaleError], at most 100 times in all. Use this when you read, plan and apply by hand
// and expect concurrent edits. [Zone.Patch] and the other calls that plan do it themselves.
func RetryStale(ctx context.Context, try func() error) error {
	return apply.RetryOn[*StaleError](ctx, editAttempts, try)
}

// publish returns an error of the executor with any stale plan in it as a [*StaleError].
func publish(err error) error {
	stale, ok := errors.AsType[*apply.StaleError](err)
	switch {
	case !ok:
		return err
	case err == error(stale): //nolint:errorlint // Only an error that wraps it has more to say.
		return (*StaleError)(stale)
	}
	return &wrappedStaleError{err, (*StaleError)(stale)}
}

// A wrappedStaleError has the text and the causes of err, and its stale plan in the public type.
type wrappedStaleError struct {
	err   error
	stale *StaleError
}

func (e *wrappedStaleError) Error() string   { return e.err.Error() }
func (e *wrappedStaleError) Unwrap() []error { return []error{e.stale, e.err} }
