package changeset

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/normalize"
)

// A Step is the change of one record set.
type Step struct {
	Key normalize.Key
	// Before is the record set exactly as the zone had it, and After the record set as it
	// is sent. Before is nil for a new record set, and After for a removed one.
	Before, After *types.ResourceRecordSet
	Reason        Reason
	// Unguarded marks an UPSERT, which would overwrite an edit made since the zone was read.
	Unguarded bool
	// Batch is the step's index in [Plan.Batches].
	Batch int
}

// A Reason says what kind of change a step is part of.
type Reason uint8

// The reasons. The zero Reason is none of them.
const (
	Added         Reason = Reason(plan.Added)         // The record set is new.
	Removed       Reason = Reason(plan.Removed)       // The record set is no longer desired.
	Edited        Reason = Reason(plan.Updated)       // Its values, TTL, target or routing details change.
	PolicyChanged Reason = Reason(plan.PolicyChanged) // The routing policy of its name and type changes.
	TypeChanged   Reason = Reason(plan.TypeChanged)   // Its name loses one type and gains another.
	Rewired       Reason = Reason(plan.Rewired)       // An unchanged record set is deleted and created again, as Patch was asked to.
)

// String returns the words that a saved plan has for r, such as "policy changed".
func (r Reason) String() string {
	if r == 0 || int(r) >= len(plan.ReasonNames) {
		return fmt.Sprintf("Reason(%d)", r)
	}
	return plan.ReasonNames[r]
}

// MarshalText returns the words of String, and no text for the zero Reason.
func (r Reason) MarshalText() ([]byte, error) {
	if int(r) >= len(plan.ReasonNames) {
		return nil, fmt.Errorf("there is no reason %d", r)
	}
	return []byte(plan.ReasonNames[r]), nil
}

// UnmarshalText reads what MarshalText returns.
func (r *Reason) UnmarshalText(word []byte) error {
	i := slices.Index(plan.ReasonNames[:], string(word))
	if i < 0 {
		return fmt.Errorf("there is no reason %q", word)
	}
	*r = Reason(i)
	return nil
}
