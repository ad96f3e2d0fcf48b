package changeset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Problem is a reason to reject a record set or a plan. Warnings and the findings of [Audit]
// are Problems too. Its JSON fields are stable.
type Problem struct {
	// Rule is one of the constants of package [github.com/r53plan/r53plan/normalize/rule].
	Rule normalize.Rule `json:"rule"`

	// Key is the record set at fault. It is zero for a problem of the whole plan, and
	// has no Name if the name itself is invalid.
	Key normalize.Key `json:"key,omitzero"`
	// Index locates the record set in desired or, if InChanges, in the changes given to
	// [Patch]. It is -1 for a record set that is not there, and in warnings, which do not
	// depend on the order of the input.
	Index     int  `json:"index"`
	InChanges bool `json:"inChanges,omitzero"`
	// Related lists the other record sets involved.
	Related []normalize.Key `json:"related,omitempty"`

	Cause string `json:"cause"`
	Fix   string `json:"fix,omitempty"` // empty when none is known

	// Allowance, if not zero, is what [Allow] needs to let the plan go ahead.
	Allowance Allowance `json:"allowance,omitzero"`
	// Blocked reports that the record set is valid in itself, but that another one, which the
	// caller did not give, conflicts with it or is missing. A change by that one's owner may solve
	// the problem.
	Blocked bool `json:"blocked,omitzero"`
	// Drift is set if a value differs from its preview.
	Drift *Drift `json:"-"`
}

// Error returns one line that is safe to print. Its wording is not stable.
func (p *Problem) Error() string {
	var where []string
	switch {
	case p.Index >= 0 && p.InChanges:
		where = append(where, fmt.Sprintf("changes[%d]", p.Index))
	case p.Index >= 0:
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

// Problems is the error that [Diff], [Patch] and the other planning calls return. [errors.As]
// finds either the whole list or its first [*Problem].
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

// publish returns problems that share no memory with the list.
func publish(list problem.List) Problems {
	var out Problems
	for _, p := range list {
		published := &Problem{
			Rule: p.Rule, Key: p.Key, Index: p.Index, InChanges: p.InChanges, Related: slices.Clone(p.Related),
			Cause: p.Cause, Fix: p.Fix, Allowance: Allowance(p.Allowance), Blocked: p.Blocked,
		}
		if p.Drift != nil {
			published.Drift = &Drift{Field(p.Drift.Field), p.Drift.Was, p.Drift.Now}
		}
		out = append(out, published)
	}
	return out
}
