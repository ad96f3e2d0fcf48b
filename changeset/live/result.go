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
	NotApplied Status = Status(apply.NotApplied)
	// Applied is a batch that this call applied, or found already applied.
	Applied Status = Status(apply.Applied)
	// Unknown is a batch whose outcome could not be found out. Applying the plan again is safe.
	Unknown Status = Status(apply.Unknown)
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
	// Plan is what was to be sent, with its warnings and skipped names. If the call planned
	// several times, it has what the earlier plans may have changed, and then the last plan.
	// It is nil if there was no plan; its methods accept that.
	Plan *changeset.Plan
	// Batches has the status of each of the plan's batches.
	Batches []Status
	// AlreadyApplied has the indexes of the [Applied] batches that this call did not send,
	// because an earlier call or someone else had made those changes.
	AlreadyApplied []int
	// ChangeID is Route 53's ID for the last change that this call committed. It is empty if
	// there is none, or if its reply was lost and the call had no [WaitInSync].
	ChangeID string
	// InSync reports that [WaitInSync] saw ChangeID reach every name server.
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

// Undo returns the plan that restores what this call overwrote; give it to [Zone.Apply]. It
// reverses the batches that the call sent and that are [Applied], and no others. It is empty
// if there are none.
//
// To undo a plan that took several calls to apply, use [changeset.Plan.Inverse].
func (r *Result) Undo() (*changeset.Plan, error) {
	sent := func(batch int) bool { return r.status(batch) == Applied && !slices.Contains(r.AlreadyApplied, batch) }
	undo, problems := inner(r.Plan).Select(sent).Undo()
	if len(problems) > 0 {
		return nil, apply.Publish(problems.Sorted())
	}
	return (*changeset.Plan)(undo), nil
}

func (r *Result) status(batch int) Status {
	if batch >= len(r.Batches) {
		return Unknown
	}
	return r.Batches[batch]
}

// A StaleError says that the zone has been edited since the plan was made. Read the zone and
// plan again. It has these fields:
//
//	Keys []normalize.Key // the record sets that differ, or that are now in the way
//	Err  error           // Route 53's rejection, the changeset.Problems of a check, or nil
type StaleError = apply.StaleError

// ErrNotInSync marks the error of a call whose changes are all applied, but that [WaitInSync]
// has not seen reach the name servers.
var ErrNotInSync = apply.ErrNotInSync
