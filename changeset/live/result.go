package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

// A Status says what became of a batch.
type Status uint8

// The statuses.
const (
	NotApplied Status = iota
	Applied           // by this call, or by an earlier one with the same plan
	Unknown           // it could not be found out; applying the plan again is safe
)

func (s Status) String() string {
	switch s {
	case NotApplied:
		return "not applied"
	case Applied:
		return "applied"
	default:
		return "unknown"
	}
}

// A Result is the state of a plan in the zone. The calls that return one do so
// even with an error.
type Result struct {
	// Plan is what was to be sent. If a call planned several times, it is what the
	// earlier plans may have changed followed by the last plan; nil if there was none.
	Plan *changeset.Plan
	// Batches has the status of each of the plan's batches.
	Batches []Status
	// ChangeID is the service's ID for the last batch that was applied. It is empty
	// if that batch's reply was lost, or went to an earlier call.
	ChangeID string
	// InSync reports that [WaitInSync] saw ChangeID reach every name server. With no
	// ChangeID there is nothing to ask about, and it stays false.
	InSync bool
}

// Undo returns the plan that undoes the batches that are [Applied]. It leaves out
// those that are [Unknown].
func (r *Result) Undo() (*changeset.Plan, error) {
	return r.Plan.Select(func(i int) bool { return i < len(r.Batches) && r.Batches[i] == Applied }).Inverse()
}

func (r *Result) created() (keys []normalize.Key) {
	for _, step := range r.Plan.Steps() {
		if step.Before == nil && r.Batches[step.Batch] == Applied {
			keys = append(keys, step.Key)
		}
	}
	return keys
}

// then returns the result of next, following what r may have changed.
func (r *Result) then(next *Result) *Result {
	sent := r.Plan.Select(func(i int) bool { return r.Batches[i] != NotApplied })
	if sent.Len() == 0 {
		return next
	}
	out := *next
	out.Plan = sent.Then(next.Plan)
	out.Batches = append(slices.DeleteFunc(slices.Clone(r.Batches), func(s Status) bool { return s == NotApplied }), next.Batches...)
	if !slices.Contains(next.Batches, Applied) {
		out.ChangeID = r.ChangeID
	}
	return &out
}

// A StaleError says that the zone has been edited since the plan was made. Read the
// zone and plan again.
type StaleError struct {
	Keys []normalize.Key // the records that differ, or that are now in the way
	Err  error           // the service's refusal; nil if the batch was not sent
}

func (e *StaleError) Error() string {
	const most = 10
	var names []string
	for _, k := range e.Keys[:min(len(e.Keys), most)] {
		names = append(names, k.String())
	}
	if len(e.Keys) > most {
		names = append(names, fmt.Sprintf("and %d more", len(e.Keys)-most))
	}
	return "the plan is stale, as the zone has changed at: " + strings.Join(names, ", ")
}

func (e *StaleError) Unwrap() error { return e.Err }
