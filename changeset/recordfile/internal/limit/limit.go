// Package limit has the limits that every format shares. They bound the memory and the time
// of a reader, and of the planner after it, and leave room for 100,000 ordinary record sets.
package limit

import "github.com/r53plan/r53plan/changeset/recordfile/internal/diag"

// The most that one file, with those that it includes, may hold.
const (
	Bytes  = 128 << 20
	Sets   = 250_000
	Values = 500_000
)

// The causes for a file that is over a limit.
var (
	ErrBytes  = diag.Fatalf("the text is over the limit of %d MiB", Bytes>>20)
	ErrSets   = diag.Fatalf("there are more record sets than the limit of %d", Sets)
	ErrValues = diag.Fatalf("there are more values than the limit of %d", Values)
)

// A Tally counts what a reader has made.
type Tally struct {
	Sets, Values int
	Bytes        int // of names and values, which can be longer than they are in the file
}

// Check returns the error of the first limit that t is over.
func (t Tally) Check() error {
	switch {
	case t.Sets > Sets:
		return ErrSets
	case t.Values > Values:
		return ErrValues
	case t.Bytes > Bytes:
		return ErrBytes
	}
	return nil
}
