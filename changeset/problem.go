package changeset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Problem is a reason to refuse a record or a plan. Warnings are Problems too.
type Problem struct {
	Rule normalize.Rule `json:"rule"`

	// Key is the record at fault. It is zero for a problem of the whole plan, and
	// has no Name if the name itself is invalid.
	Key normalize.Key `json:"key,omitzero"`
	// Index locates the record in desired. It is -1 for a record that is not
	// there, and in warnings, which do not depend on the order of the input.
	Index int `json:"index"`
	// Related lists the other records involved.
	Related []normalize.Key `json:"related,omitempty"`

	Cause string `json:"cause"`
	Fix   string `json:"fix,omitempty"` // empty when none is known

	// Allowance, if not zero, is what [Allow] needs to let the plan go ahead.
	Allowance Allowance `json:"allowance,omitzero"`
	// Blocked reports that the record is valid, but that a set which desired does
	// not hold is in its way or is missing. Another owner's change may lift it.
	Blocked bool `json:"blocked,omitzero"`
	// Drift is set if a value differs from its preview.
	Drift *Drift `json:"-"`
}

// Error returns one line that is safe to print. Its wording is not stable.
func (p *Problem) Error() string {
	var where []string
	if p.Index >= 0 {
		where = append(where, fmt.Sprintf("desired[%d]", p.Index))
	}
	if p.Key != (normalize.Key{}) {
		where = append(where, p.Key.String())
	}
	s := p.Cause
	if len(where) > 0 {
		s = strings.Join(where, " ") + ": " + s
	}
	if p.Fix != "" {
		s += "; " + p.Fix
	}
	return text.Escape(s + " [" + string(p.Rule) + "]")
}

// Problems is the error of [Diff] and its kin. [errors.As] finds either the whole
// list or its first [*Problem].
type Problems []*Problem

// Error returns one line for each problem.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the problems as errors.
func (ps Problems) Unwrap() []error {
	errs := make([]error, len(ps))
	for i, p := range ps {
		errs[i] = p
	}
	return errs
}

// sorted sorts ps in place and drops repeats.
func (ps Problems) sorted() Problems {
	compare := func(a, b *Problem) int {
		return cmp.Or(a.Key.Compare(b.Key), a.Index-b.Index, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Cause, b.Cause))
	}
	slices.SortStableFunc(ps, compare)
	return slices.CompactFunc(ps, func(a, b *Problem) bool { return compare(a, b) == 0 })
}

func (ps Problems) clone() Problems {
	var out Problems
	for _, p := range ps {
		c := *p
		c.Related = slices.Clone(p.Related)
		out = append(out, &c)
	}
	return out
}

// A noted problem is already on its list. It can be filled in, and is no error to handle.
type noted Problem

func (ps *Problems) add(r normalize.Rule, key normalize.Key, index int, format string, args ...any) *noted {
	p := &Problem{Rule: r, Key: key, Index: index, Cause: fmt.Sprintf(format, args...)}
	*ps = append(*ps, p)
	return (*noted)(p)
}

func (p *planner) refuse(c *change, r normalize.Rule, format string, args ...any) *noted {
	return p.problems.add(r, c.key, c.index, format, args...)
}

func (p *planner) refusePlan(r normalize.Rule, format string, args ...any) *noted {
	p.fatal = true
	return p.problems.add(r, normalize.Key{}, -1, format, args...)
}

func (p *planner) warn(key normalize.Key, r normalize.Rule, format string, args ...any) *noted {
	return p.warnings.add(r, key, -1, format, args...)
}

// display spells a name as Key.String does.
func display(n normalize.Name) string { return normalize.Key{Name: n}.String() }
