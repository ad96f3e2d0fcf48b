package normalize

import (
	"fmt"

	"github.com/r53plan/r53plan/normalize/rule"
)

// A Rule is the stable ID of a rule, such as "weighted-ttl". Package [rule] has a
// constant for each.
type Rule = rule.ID

// An Error says why Route 53 would reject a name or a value.
type Error struct {
	Rule  Rule
	Cause string
	Fix   string // empty when none is known
}

func (e *Error) Error() string {
	if e.Fix == "" {
		return e.Cause
	}
	return e.Cause + "; " + e.Fix
}

func errorf(r Rule, format string, args ...any) *Error {
	return &Error{Rule: r, Cause: fmt.Sprintf(format, args...)}
}

// asError keeps a nil *Error from becoming a non-nil error.
func asError(e *Error) error {
	if e == nil {
		return nil
	}
	return e
}
