package policy

import (
	"fmt"

	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Violation is a rule that a record set breaks.
type Violation struct {
	Rule  normalize.Rule
	Cause string
	Fix   string // empty when none is known

	// Doubtful marks a rule that AWS states or implies but has not been seen to
	// enforce. Warn of it; do not reject the record set.
	Doubtful bool

	// Index locates the record set in the checked slice, and Other the earlier record set that
	// it conflicts with. For a single record set they are 0 and -1.
	Index, Other int
}

type violations []Violation

func (vs *violations) add(r normalize.Rule, format string, args ...any) *Violation {
	*vs = append(*vs, Violation{Rule: r, Cause: fmt.Sprintf(format, args...), Other: -1})
	return &(*vs)[len(*vs)-1]
}

func (vs *violations) doubt(format string, args ...any) {
	vs.add(rule.OpenSoftRules, format, args...).Doubtful = true
}
