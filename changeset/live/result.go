package live

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Status says what became of a batch.
type Status uint8

// The statuses.
const (
	NotApplied Status = iota
	Applied           // by this call, or by an earlier one with the same plan
	Unknown           // it could not be found out; applying the plan again is safe
)

var statusWords = []string{"not applied", "applied", "unknown"}

func (s Status) String() string { return statusWords[min(s, Unknown)] }

// MarshalText returns String.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText undoes MarshalText.
func (s *Status) UnmarshalText(words []byte) error {
	i := slices.Index(statusWords, string(words))
	if i < 0 {
		return fmt.Errorf("there is no status %q", words)
	}
	*s = Status(i)
	return nil
}

// A Result is the state of a plan in the zone. The calls that return one do so
// even with an error.
type Result struct {
	// Plan is what was to be sent. If a call planned several times, it is what the
	// earlier plans may have changed followed by the last plan; nil if there was none.
	Plan *changeset.Plan
	// Batches has the status of each of the plan's batches.
	Batches []Status
	// ChangeID is the service's ID for the last batch that this call committed. It is
	// empty if there is none, or its reply was lost.
	ChangeID string
	// InSync reports that [WaitInSync] saw ChangeID reach every name server.
	InSync bool

	wrote  bool            // the call has changed the zone, or may have
	others []normalize.Key // those that were seen to hold someone else's set
}

// Undo returns the plan that undoes the batches that are [Applied]. It leaves out
// those that are [Unknown].
func (r *Result) Undo() (*changeset.Plan, error) {
	undo, err := r.Plan.Select(func(i int) bool { return r.status(i) == Applied }).Inverse()
	if err != nil {
		return nil, err
	}
	header := inner(undo).Header()
	header.Undoes = plan.SentBatches
	return (*changeset.Plan)(inner(undo).WithHeader(header)), nil
}

func (r *Result) status(batch int) Status {
	if batch >= len(r.Batches) {
		return Unknown
	}
	return r.Batches[batch]
}

func (r *Result) record(batch int, o outcome) {
	r.Batches[batch] = o.status
	r.others = append(r.others, o.others...)
	if o.wrote {
		r.wrote, r.ChangeID = true, o.changeID
	}
}

// follow replaces the batches that are not applied by those of a new plan, and returns
// the index of its first.
func (r *Result) follow(next *changeset.Plan) int {
	sent := r.Plan.Select(func(i int) bool { return r.Batches[i] != NotApplied })
	r.Plan = next
	if sent.Len() > 0 {
		r.Plan = sent.Then(next)
	}
	r.Batches = slices.DeleteFunc(r.Batches, func(s Status) bool { return s == NotApplied })
	r.Batches = append(r.Batches, make([]Status, next.Len())...)
	return sent.Len()
}

// created returns the keys of the new sets that are in place.
func (r *Result) created() []normalize.Key {
	var keys []normalize.Key
	for step := range inner(r.Plan).Steps {
		if step.Sets[zone.Before] == nil && r.status(step.Batch) == Applied {
			keys = append(keys, step.Key)
		}
	}
	return keys
}

// A StaleError says that the zone has been edited since the plan was made. Read the
// zone and plan again.
type StaleError struct {
	Keys []normalize.Key // the records that differ, or that are now in the way
	// Err is the service's refusal, or the [changeset.Problems] of a check. It is nil if
	// the batch was held back because a set to be overwritten had changed.
	Err error
}

func (e *StaleError) Error() string {
	s := "the plan is stale, as the zone has changed at: " + listKeys(e.Keys)
	problems := problemsOf(e.Err)
	// Where a set has come into the way, its key does not say what the harm is.
	if i := slices.IndexFunc(problems, func(p *changeset.Problem) bool { return p.Blocked && p.Rule != rule.CreateExists }); i >= 0 {
		s += "\n" + problems[i].Error()
	}
	return s
}

func (e *StaleError) Unwrap() error { return e.Err }

func isStale(err error) bool {
	_, stale := errors.AsType[*StaleError](err)
	return stale
}

func listKeys(keys []normalize.Key) string {
	const most = 10
	var names []string
	for _, k := range keys[:min(len(keys), most)] {
		names = append(names, k.String())
	}
	if len(keys) > most {
		names = append(names, fmt.Sprintf("and %d more", len(keys)-most))
	}
	return strings.Join(names, ", ")
}
