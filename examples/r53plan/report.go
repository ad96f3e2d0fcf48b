package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
)

// reportFailure says what became of the batches and how to go on, and returns err in the
// form to print.
func (a applier) reportFailure(result *live.Result, err error) error {
	for _, status := range []live.Status{live.Applied, live.NotApplied, live.Unknown} {
		a.console.notef("Batches %s: %s", status, batchList(result.Batches, status))
	}
	_, refused := errors.AsType[changeset.Problems](err)
	saved := cmp.Or(a.settings.save, a.settings.saved)
	switch {
	case isStale(err):
		a.console.notef("To go on, make a new plan from the zone as it is now.")
	case refused, isInPlace(result): // sending it again would not help
	case saved != "":
		a.console.notef("To resume, run apply again with: %s", applyFlags(a.zone.shownID, saved))
	default:
		a.console.notef("To resume, run the same command again: it plans what is left.")
	}
	if refused {
		return wording(inNoFile).explain(err)
	}
	// Joined errors come on several lines.
	return errors.New(strings.NewReplacer("\n", "; ", context.Canceled.Error(), "interrupted").Replace(err.Error()))
}

// batchList numbers the batches with a status as the plan's text does: "1-3, 5".
func batchList(batches []live.Status, status live.Status) string {
	var runs []string
	for first, end := 0, 0; first < len(batches); first = end {
		for end < len(batches) && batches[end] == batches[first] {
			end++
		}
		switch {
		case batches[first] != status:
		case end == first+1:
			runs = append(runs, strconv.Itoa(end))
		default:
			runs = append(runs, fmt.Sprintf("%d-%d", first+1, end))
		}
	}
	return cmp.Or(strings.Join(runs, ", "), "none")
}
