package changeset

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/normalize"
)

// A Step is the change of one key.
type Step struct {
	Key normalize.Key
	// Before is the set exactly as listed, and After the set as it is sent. Before
	// is nil for a new set, and After for a removed one.
	Before, After *types.ResourceRecordSet
	Reason        Reason
	// Unguarded marks an UPSERT, which would overwrite an edit made since the listing.
	Unguarded bool
	// Batch is the step's index in [Plan.Batches].
	Batch int
}

func (s *Step) effect() Effect {
	switch {
	case s.Before == nil:
		return Create
	case s.After == nil:
		return Delete
	}
	return Update
}

// A Reason says what a step is part of.
type Reason uint8

// The reasons. The zero Reason is none of them.
const (
	Added         = Reason(plan.Added)         // the set is new
	Removed       = Reason(plan.Removed)       // the set is no longer desired
	Edited        = Reason(plan.Updated)       // its values, TTL, target or routing details change
	PolicyChanged = Reason(plan.PolicyChanged) // its group changes routing policy
	TypeChanged   = Reason(plan.TypeChanged)   // its name trades one type for another
	Rewired       = Reason(plan.Rewired)       // an unchanged alias is created again; only in saved plans of format 1
)

func (r Reason) String() string {
	if r == 0 || int(r) >= len(plan.ReasonNames) {
		return fmt.Sprintf("Reason(%d)", r)
	}
	return plan.ReasonNames[r]
}

// MarshalText returns the word of String, and none for the zero Reason.
func (r Reason) MarshalText() ([]byte, error) {
	if int(r) >= len(plan.ReasonNames) {
		return nil, fmt.Errorf("there is no reason %d", r)
	}
	return []byte(plan.ReasonNames[r]), nil
}

// UnmarshalText undoes MarshalText.
func (r *Reason) UnmarshalText(word []byte) error {
	i := slices.Index(plan.ReasonNames[:], string(word))
	if i < 0 {
		return fmt.Errorf("there is no reason %q", word)
	}
	*r = Reason(i)
	return nil
}
