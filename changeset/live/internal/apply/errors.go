package apply

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A StaleError says that the zone has been edited since the plan was made. It converts to
// live.StaleError, which documents the fields.
type StaleError struct {
	Keys []normalize.Key
	Err  error
}

func (e *StaleError) Error() string {
	message := "the plan is stale, as the zone has changed at: " + listKeys(e.Keys)
	// Where a record set has come into the way, its key does not say what the harm is.
	problems, _ := errors.AsType[changeset.Problems](e.Err)
	i := slices.IndexFunc(problems, func(p *changeset.Problem) bool { return p.Blocked && p.Rule != rule.CreateExists })
	if i >= 0 {
		message += "\n" + problems[i].Error()
	}
	return message
}

// Unwrap returns Err.
func (e *StaleError) Unwrap() error { return e.Err }

func isStale(err error) bool {
	_, stale := errors.AsType[*StaleError](err)
	return stale
}

// A heldError is why a batch was held back before a request. It may wrap an AWS error of
// something else, such as a hook's own request, that must not be taken for a rejection.
type heldError struct{ err error }

func (e *heldError) Error() string { return e.err.Error() }
func (e *heldError) Unwrap() error { return e.err }

// held marks an error, unless it is nil, as a [*heldError].
func held(err error) error {
	if err == nil {
		return nil
	}
	return &heldError{err}
}

// kindOf returns the kind of Route 53's answer to a batch.
func kindOf(err error) service.Kind {
	if _, wasHeld := errors.AsType[*heldError](err); wasHeld {
		return service.Other
	}
	return service.KindOf(err)
}

// upsertHint is the advice for a policy that limits the actions of a request.
const upsertHint = "the request writes by CREATE, after a DELETE of any old values; " +
	"if the IAM policy allows only UPSERT, changeset.PreferUpsert sends that wherever Route 53 accepts it"

// A deniedError is the denial of a request whose actions the planner chose.
type deniedError struct{ err error }

func (e *deniedError) Error() string { return e.err.Error() + "; " + upsertHint }
func (e *deniedError) Unwrap() error { return e.err }

// Publish returns the planner's problems as callers see them.
func Publish(list problem.List) changeset.Problems {
	return (*changeset.Plan)(new(plan.Plan).WithSkipped(list)).Skipped()
}

// firstProblem returns the first of the problems as an error, or nil if there is none.
func firstProblem(list problem.List) error {
	if len(list) == 0 {
		return nil
	}
	return Publish(list)[0]
}

func listKeys(keys []normalize.Key) string {
	const most = 10
	var names []string
	for _, key := range keys[:min(len(keys), most)] {
		names = append(names, key.String())
	}
	if len(keys) > most {
		names = append(names, fmt.Sprintf("and %d more", len(keys)-most))
	}
	return strings.Join(names, ", ")
}
