package live

import (
	"fmt"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/normalize"
)

// A Status says what became of a batch.
type Status uint8

// The statuses.
const (
	// NotApplied is a batch that was rejected or never sent.
	NotApplied Status = iota
	// Applied is a batch that this call applied, or found already applied.
	Applied
	// Unknown is a batch whose outcome could not be found out. Applying the plan again is safe.
	Unknown
)

var statusWords = []string{"not applied", "applied", "unknown"}

// String returns "not applied", "applied" or "unknown".
func (s Status) String() string { return statusWords[min(s, Unknown)] }

// MarshalText returns the words of String.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the words of String.
func (s *Status) UnmarshalText(words []byte) error {
	i := slices.Index(statusWords, string(words))
	if i < 0 {
		return fmt.Errorf("there is no status %q", words)
	}
	*s = Status(i)
	return nil
}

// A Result says what a call did to the zone. A call returns one even with an error.
type Result struct {
	// Plan is what was to be sent, with its warnings and skipped names. It is nil if there was
	// no plan; its methods accept that. If the call had to plan again, Plan starts with the
	// batches that were sent before then, so that it covers the whole call.
	Plan *changeset.Plan
	// Batches has the status of each of the plan's batches.
	Batches []Status
	// AlreadyApplied has the indexes of the batches that this call did not send, and that an
	// earlier call or someone else has applied or, if they are [Unknown], may have.
	AlreadyApplied []int
	// ChangeID is Route 53's ID for the last change that this call committed. It is empty if
	// there is none, or if its reply was lost and the call had no [WaitInSync].
	ChangeID string
	// InSync reports that [WaitInSync] saw ChangeID reach every name server. It is false if the
	// call had nothing to send, as it then has no change to wait for.
	InSync bool

	// foreign has the keys that were seen to hold someone else's record set.
	foreign []normalize.Key
}

func resultOf(run *apply.Run) *Result {
	record := run.Record()
	result := &Result{
		Plan: (*changeset.Plan)(record.Plan), AlreadyApplied: record.AlreadyApplied,
		ChangeID: record.ChangeID, InSync: record.InSync, foreign: record.Foreign,
	}
	for _, status := range record.Statuses {
		result.Batches = append(result.Batches, Status(status))
	}
	return result
}

// Applied returns the part of the plan that is [Applied], to print or to list its steps.
// After an error, what is left is in the plan's other batches and in its skipped names. To
// send that, make the same call again.
func (r *Result) Applied() *changeset.Plan {
	return (*changeset.Plan)(inner(r.Plan).Select(func(batch int) bool { return r.status(batch) == Applied }))
}

// Undo returns the plan that restores what this call overwrote; give it to [Zone.Apply]. It
// reverses the batches that the call sent and that are [Applied] or [Unknown], and no others.
// It is empty if there are none. Apply passes over a batch that proves not to be committed.
//
// To undo a plan that took several calls to apply, use [changeset.Plan.Inverse].
func (r *Result) Undo() (*changeset.Plan, error) {
	return r.undo(func(int) bool { return true })
}

// undo is Undo for some of the batches.
func (r *Result) undo(include func(batch int) bool) (*changeset.Plan, error) {
	undo, problems := inner(r.Plan).Select(func(batch int) bool { return include(batch) && r.wasSent(batch) }).Undo()
	if len(problems) > 0 {
		return nil, apply.Publish(problems.Sorted())
	}
	return (*changeset.Plan)(undo), nil
}

// wasSent reports whether the call has committed a batch, or may have.
func (r *Result) wasSent(batch int) bool {
	return r.status(batch) != NotApplied && !slices.Contains(r.AlreadyApplied, batch)
}

func (r *Result) status(batch int) Status {
	if batch >= len(r.Batches) {
		return Unknown
	}
	return r.Batches[batch]
}
