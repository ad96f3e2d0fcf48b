package live

import (
	"errors"
	"fmt"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/text"
)

// ErrHeldBack marks the error of a zone whose changes, or some of them, were not sent for a
// reason outside it: another zone is not done, or resolvers may still follow an old delegation.
var ErrHeldBack = errors.New("held back")

// A ZoneError is the failure of one zone in a call on a [Directory].
type ZoneError struct {
	Zone changeset.Zone
	Err  error
}

func (e *ZoneError) Error() string {
	return fmt.Sprintf("zone %s (%s): %v", text.Escape(e.Zone.Name), text.Short(e.Zone.ID), e.Err)
}

func (e *ZoneError) Unwrap() error { return e.Err }

// inZone returns nil if err is nil.
func inZone(z changeset.Zone, err error) error {
	if err == nil {
		return nil
	}
	return &ZoneError{z, err}
}

// A ZoneResult is what a call on a [Directory] has done in one zone.
type ZoneResult struct {
	Zone changeset.Zone
	// Result is never nil. Its batches are those of the zone's whole plan, over all stages.
	Result *Result
	// Err is nil if the zone is done.
	Err error
	// Wait is not zero if the zone keeps record sets that it should lose, because resolvers may
	// still follow its old delegation. After this time, plan again, or apply the same undo again.
	Wait time.Duration

	plan changeset.ZonePlan // It gives the stage of each batch.
}

// Results has a result for each zone of a call on a [Directory].
type Results []ZoneResult

// Undo returns the plans that reverse what the call has sent, as [Result.Undo] does for one
// zone, with the stages in reverse order. Pass them to [Directory.Apply]. If the call has
// delegated to a zone, that takes two calls: see [ZoneResult.Wait].
func (rs Results) Undo() (changeset.ZonePlans, error) {
	last := 0
	for _, r := range rs {
		last = max(last, r.plan.StageOf(r.plan.Plan.Len()-1))
	}
	var undo changeset.ZonePlans
	for stage := last; stage >= 0; stage-- {
		plans := make(changeset.ZonePlans, len(rs))
		for i, r := range rs {
			var err error
			plans[i].Plan, err = r.Result.undo(func(batch int) bool { return r.plan.StageOf(batch) == stage })
			if err != nil {
				return nil, inZone(r.Zone, err)
			}
		}
		undo = undo.Then(plans)
	}
	return undo, nil
}
