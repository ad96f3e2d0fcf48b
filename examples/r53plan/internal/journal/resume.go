package journal

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Resume takes over the pending file of an unfinished run, which must be about this run's
// zones. It checks the file's undo against them, since that run's last batch may have failed
// and others may have been undone since.
func (j *Journal) Resume(zoneIDs map[string]bool, check func(changeset.ZonePlans) live.Results) error {
	if j == nil {
		return nil
	}
	j.zoneIDs, j.earlier, j.resumed = zoneIDs, nil, false
	if j.pending.path == "" {
		return nil
	}
	undo, err := loadFile(j.pending.path)
	if err == nil && !j.isAbout(changed(undo)) {
		err = fmt.Errorf("%s, which is for another zone", j.pending.path)
	}
	if err != nil {
		j.offerPending = false
		return fmt.Errorf("an unfinished run has left %w; give -undo another name", err)
	}

	for i, checked := range check(undo) {
		statuses := checked.Result.Batches
		if slices.Contains(statuses, live.Unknown) {
			return fmt.Errorf("finding what an unfinished run has applied: %w", checked.Err)
		}
		left := selectBatches(undo[i], func(batch int) bool { return statuses[batch] != live.Applied })
		if left.Plan.Len() > 0 && !isOverwritten(left.Plan, checked.Err) {
			j.earlier, j.resumed = append(j.earlier, left), true
		}
	}
	if !j.resumed {
		return j.pending.remove()
	}
	j.notef("An unfinished run has applied some changes. The undo plan will cover those too.")
	return nil
}

// isAbout reports whether this run is about every zone of some plans.
func (j *Journal) isAbout(plans changeset.ZonePlans) bool {
	return !slices.ContainsFunc(plans, func(zone changeset.ZonePlan) bool { return !j.zoneIDs[zone.Plan.Zone().ID] })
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
// change. There is then nothing left to undo, and keeping it would make the whole undo stale.
func isOverwritten(undo *changeset.Plan, checkErr error) bool {
	problems, _ := errors.AsType[changeset.Problems](checkErr)
	edited := map[normalize.Key]bool{}
	for _, p := range problems {
		edited[p.Key] = edited[p.Key] || p.Rule == rule.DeleteExact || p.Rule == rule.CreateExists
	}
	return !slices.ContainsFunc(undo.Steps(), func(step changeset.Step) bool { return !edited[step.Key] })
}

// undoesPartOf reports whether each step of an undo reverses a step of the batches that are
// already applied. The undo is then the record of an earlier run of the same saved plan.
func undoesPartOf(undo changeset.ZonePlans, state live.Results) bool {
	applied := map[string]map[normalize.Key]changeset.Step{}
	for _, zone := range state {
		steps := map[normalize.Key]changeset.Step{}
		for _, step := range zone.Result.Plan.Select(func(batch int) bool { return zone.Result.Batches[batch] == live.Applied }).Steps() {
			steps[step.Key] = step
		}
		applied[zone.Result.Plan.Zone().ID] = steps
	}
	for _, zone := range undo {
		steps := applied[zone.Plan.Zone().ID]
		for _, back := range zone.Plan.Steps() {
			forth := steps[back.Key]
			if !reflect.DeepEqual(back.Before, forth.After) || !reflect.DeepEqual(back.After, forth.Before) {
				return false
			}
		}
	}
	return true
}
