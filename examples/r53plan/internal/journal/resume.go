package journal

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/examples/r53plan/internal/zones"
	"github.com/r53plan/r53plan/normalize"
)

// Unfinished returns the plans of the pending file, which undo what unfinished runs may have
// applied. Check them against the zones, and give the results to Resume.
func (j *Journal) Unfinished() (changeset.ZonePlans, error) {
	j.earlier, j.resumed = nil, false
	if j.pending.path == "" {
		return nil, nil
	}
	plans, err := loadFile(j.pending.path)
	return changed(plans), err
}

// Resume makes the undo file cover what the unfinished runs did apply, and reports whether
// there is anything. Their last batch may have failed, and others may have been undone since.
func (j *Journal) Resume(undo changeset.ZonePlans, checked zones.Results) (bool, error) {
	var needed changeset.ZonePlans
	for i, zone := range undo {
		statuses := checked[i].Batches
		if slices.Contains(statuses, live.Unknown) {
			return false, fmt.Errorf("finding what an unfinished run has applied: %w", checked[i].Err)
		}
		left := selectBatches(zone, func(batch int) bool { return statuses[batch] != live.Applied })
		if left.Plan.Len() > 0 && !isOverwritten(left.Plan, checked[i].Err) {
			needed = append(needed, left)
		}
	}
	j.earlier, j.resumed = needed, len(needed) > 0
	return j.resumed, nil
}

func selectBatches(zone changeset.ZonePlan, keep func(batch int) bool) changeset.ZonePlan {
	selected := changeset.ZonePlan{Plan: zone.Plan.Select(keep)}
	for batch, stage := range zone.Stages {
		if keep(batch) {
			selected.Stages = append(selected.Stages, stage)
		}
	}
	return selected
}

// isOverwritten reports whether someone else has edited every record set that an undo would
// change. There is then nothing left to undo, and such an undo would be stale for good.
func isOverwritten(undo *changeset.Plan, checkErr error) bool {
	stale, isStale := errors.AsType[*live.StaleError](checkErr)
	if !isStale {
		return false
	}
	edited := map[normalize.Key]bool{}
	for _, key := range stale.Keys {
		edited[key] = true
	}
	return !slices.ContainsFunc(undo.Steps(), func(step changeset.Step) bool { return !edited[step.Key] })
}

// Continue is for saved plans that are partly applied. If the undo file records that an
// earlier run sent those batches, the next undo file will cover them too.
func (j *Journal) Continue(checked zones.Results) {
	type zoneKey struct {
		zoneID string
		key    normalize.Key
	}
	applied := map[zoneKey]changeset.Step{}
	for _, result := range checked {
		zoneID := result.Plan.Zone().ID
		for _, step := range result.Plan.Steps() {
			if result.Batches[step.Batch] == live.Applied {
				applied[zoneKey{zoneID, step.Key}] = step
			}
		}
	}
	if len(applied) == 0 || len(j.earlier) > 0 {
		return
	}
	saved := j.Saved()
	for _, zone := range saved {
		zoneID := zone.Plan.Zone().ID
		for _, undo := range zone.Plan.Steps() {
			step := applied[zoneKey{zoneID, undo.Key}]
			if !reflect.DeepEqual(undo.Before, step.After) || !reflect.DeepEqual(undo.After, step.Before) {
				return
			}
		}
	}
	j.earlier = saved
}
