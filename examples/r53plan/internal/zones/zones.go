// Package zones has the results of checking or applying the plans of several zones.
package zones

import (
	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
)

// A Result is the state of one zone's plan.
type Result struct {
	*live.Result
	Err error
}

// Results are by the indexes of the plans.
type Results []Result

// Undo returns the plans that undo the applied batches.
func (rs Results) Undo() (changeset.ZonePlans, error) {
	var plans changeset.ZonePlans
	for _, r := range rs {
		undo, err := r.Undo()
		if err != nil {
			return nil, err
		}
		plans = append(plans, changeset.ZonePlan{Plan: undo})
	}
	return plans, nil
}
