package diag

import (
	"errors"
	"fmt"
	"slices"
)

// MaxErrors is the most errors, and the most warnings of one kind, that are reported.
const MaxErrors = 50

// A fatalError stops a [Collector].
type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

// Fatal marks a cause after which there is no use in reading the rest of the file.
func Fatal(cause error) error { return fatalError{cause} }

// Fatalf returns a new cause that is marked as by [Fatal].
func Fatalf(format string, args ...any) error { return Fatal(fmt.Errorf(format, args...)) }

// A Collector gathers the errors of a file, so that one run shows them all.
type Collector struct {
	errs       []*Error // in the order found, and at most MaxErrors
	stopped    bool     // by a fatal error, or by overflowing
	overflowed bool
}

// Add records an error, unless the collector has stopped.
func (c *Collector) Add(e *Error) {
	switch {
	case c.stopped:
	case len(c.errs) == MaxErrors:
		c.stopped, c.overflowed = true, true
	default:
		c.errs = append(c.errs, e)
		_, c.stopped = errors.AsType[fatalError](e)
	}
}

// Stopped reports whether reading should end, after a fatal error or too many others.
func (c *Collector) Stopped() bool { return c.stopped }

// Len returns the number of errors.
func (c *Collector) Len() int { return len(c.errs) }

// First returns the error that was found first. There must be one.
func (c *Collector) First() *Error { return c.errs[0] }

// Has reports whether any error has the given cause.
func (c *Collector) Has(cause error) bool {
	return slices.ContainsFunc(c.errs, func(e *Error) bool { return errors.Is(e, cause) })
}

// Errors returns the errors by file and line, or nil if there are none.
func (c *Collector) Errors() []*Error {
	sorted := slices.SortedStableFunc(slices.Values(c.errs), Compare)
	if c.overflowed {
		sorted = append(sorted, Position{File: c.First().File}.Errorf("there are more errors than these %d", MaxErrors))
	}
	return sorted
}
