package problem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/internal/text"
)

// An Allowance lifts safe defaults. Saved plans hold the numbers, so they never change.
type Allowance uint16

// The allowances, which package changeset documents.
const (
	EmptyDesired Allowance = 1 << iota
	MassRemoval
	ApexChange
	DanglingAlias
	DualstackRemoval
	WildcardGap
	Adoption
	ChangedValues

	AllAllowances = ChangedValues<<1 - 1
)

// allowanceNames are by bit. Saved plans hold them too.
var allowanceNames = []string{
	"empty desired", "mass removal", "apex change", "dangling alias", "dualstack removal", "wildcard gap", "adoption", "changed values",
}

// Words returns the names of the allowances, joined by commas, or "none".
func (a Allowance) Words() string {
	var names []string
	for bit, name := range allowanceNames {
		if a&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

// ParseAllowance undoes Words.
func ParseAllowance(words string) (Allowance, error) {
	var a Allowance
	for name := range strings.SplitSeq(words, ",") {
		name = strings.TrimSpace(name)
		if bit := slices.Index(allowanceNames, name); bit >= 0 {
			a |= 1 << bit
		} else if name != "none" && name != "" {
			return 0, fmt.Errorf("there is no allowance %s", text.Quote(name))
		}
	}
	return a, nil
}
