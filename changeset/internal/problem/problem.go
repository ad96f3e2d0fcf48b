// Package problem holds what the planner's stages find: reasons to reject a change, and
// warnings. Package changeset converts them to its own Problem.
package problem

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Severity says what a problem stops.
type Severity uint8

// The severities.
const (
	StopsName Severity = iota // the plan can go on without this name, if it may skip
	StopsPlan                 // skipping cannot help
	Warning                   // it stops nothing
)

// NoIndex is the Index of a problem whose record is not in the caller's list.
const NoIndex = -1

// A Problem has the fields that changeset.Problem documents, and a severity.
// Its JSON is that of a saved plan.
type Problem struct {
	Rule      rule.ID         `json:"rule"`
	Key       normalize.Key   `json:"key,omitzero"`
	Index     int             `json:"index"`
	InChanges bool            `json:"inChanges,omitzero"`
	Related   []normalize.Key `json:"related,omitempty"`
	Cause     string          `json:"cause"`
	Fix       string          `json:"fix,omitempty"`
	Allowance Allowance       `json:"allowance,omitzero"`
	Blocked   bool            `json:"blocked,omitzero"`
	Drift     *Drift          `json:"-"`
	Severity  Severity        `json:"-"`
}

// A Drift is a value that differs from its preview.
type Drift struct {
	Field    uint16
	Was, Now string
}

// Reject returns a problem of one record.
func Reject(r rule.ID, key normalize.Key, index int, format string, args ...any) Problem {
	return Problem{Rule: r, Key: key, Index: index, Cause: fmt.Sprintf(format, args...)}
}

// RejectPlan returns a problem of the whole plan.
func RejectPlan(r rule.ID, format string, args ...any) Problem {
	return Problem{Rule: r, Index: NoIndex, Cause: fmt.Sprintf(format, args...), Severity: StopsPlan}
}

// Warn returns a warning. It has no index, so that a plan does not depend on the
// order of its input.
func Warn(r rule.ID, key normalize.Key, format string, args ...any) Problem {
	return Problem{Rule: r, Key: key, Index: NoIndex, Cause: fmt.Sprintf(format, args...), Severity: Warning}
}

// AsWarning returns p as a warning.
func (p Problem) AsWarning() Problem {
	p.Index, p.InChanges, p.Severity = NoIndex, false, Warning
	return p
}

// WithFix returns p with advice.
func (p Problem) WithFix(fix string) Problem {
	p.Fix = fix
	return p
}

// RelatedTo returns p with the other records that it involves.
func (p Problem) RelatedTo(keys ...normalize.Key) Problem {
	p.Related = keys
	return p
}

// LiftedBy returns p with the allowance that would lift it.
func (p Problem) LiftedBy(a Allowance) Problem {
	p.Allowance = a
	return p
}

// BlockedIf returns p marked as one that another owner's change may solve.
func (p Problem) BlockedIf(blocked bool) Problem {
	p.Blocked = blocked
	return p
}

// A List is what a stage finds, of any severity.
type List []Problem

// Rejections returns the problems that are not warnings.
func (l List) Rejections() List {
	return l.Where(func(p *Problem) bool { return p.Severity != Warning })
}

// Warnings returns the warnings.
func (l List) Warnings() List { return l.Where(func(p *Problem) bool { return p.Severity == Warning }) }

// Where returns the problems for which keep returns true.
func (l List) Where(keep func(*Problem) bool) List {
	var kept List
	for i := range l {
		if keep(&l[i]) {
			kept = append(kept, l[i])
		}
	}
	return kept
}

// Rejects reports whether any problem is more than a warning.
func (l List) Rejects() bool {
	return slices.ContainsFunc(l, func(p Problem) bool { return p.Severity != Warning })
}

// StopsPlan reports whether any problem concerns the whole plan.
func (l List) StopsPlan() bool {
	return slices.ContainsFunc(l, func(p Problem) bool { return p.Severity == StopsPlan })
}

// Sorted returns the problems by key and without repeats. Those that only follow from another
// problem come last.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, compare)
	return slices.CompactFunc(sorted, func(a, b Problem) bool { return compare(a, b) == 0 })
}

func compare(a, b Problem) int {
	if aFollows, bFollows := a.Rule == rule.Dependency, b.Rule == rule.Dependency; aFollows != bFollows {
		if aFollows {
			return 1
		}
		return -1
	}
	return cmp.Or(a.Key.Compare(b.Key), a.Index-b.Index, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Cause, b.Cause))
}

// Name writes a name for a message, as Key.String does.
func Name(n normalize.Name) string { return normalize.Key{Name: n}.String() }

// Set describes a record set, or its absence, for a message.
func Set(s *types.ResourceRecordSet) string {
	if s == nil {
		return "no such record set"
	}
	return "[" + text.Short(rrset.Describe(s)) + "]"
}
