package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
)

// runApply sends the plan that it showed, and never plans again.
func runApply(ctx context.Context, s *settings, c *console) (*changeset.Plan, error) {
	plan, zone, err := present(ctx, s, c)
	if err != nil || plan.Len() == 0 {
		return plan, err
	}
	ctx, stop := catchSignals(ctx)
	defer stop()

	var undo *undoFile
	if s.undo != "" {
		if undo, err = stageUndo(s.undo, plan); err != nil {
			return nil, err
		}
		defer undo.close()
	}
	if !s.yes {
		if err := c.confirm(ctx, fmt.Sprintf("Apply this plan to %s (%s)?", plan.Zone().Name, s.zoneID)); err != nil {
			return nil, err
		}
	}

	told := make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		c.notef("Stopping once the request under way has ended.")
		close(told)
	})
	result, err := zone.Apply(ctx, plan)
	if !unwatch() {
		<-told // so that the notice comes before the report
	}
	err = report(s, c, result, err)
	if undo != nil {
		err = errors.Join(err, undo.finish(result, c))
	}
	return plan, err
}

// catchSignals keeps the process alive to report and to save the undo plan. Before
// this point there is nothing to tidy, and a signal may simply end it.
func catchSignals(ctx context.Context) (context.Context, context.CancelFunc) {
	signal.Ignore(syscall.SIGPIPE) // Ctrl-C ends a "| tee" too
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

// report says what became of the batches, and returns err in the form to print.
func report(s *settings, c *console, result *live.Result, err error) error {
	switch {
	case err == nil && result.InSync:
		c.notef("The plan is applied and INSYNC.")
		return nil
	case err == nil && s.wait > 0:
		c.notef("The plan is applied. INSYNC is not confirmed: the last batch was found in place, with no change ID to ask about.")
		return nil
	case err == nil:
		c.notef("The plan is applied.")
		return nil
	}

	for _, status := range []live.Status{live.Applied, live.NotApplied, live.Unknown} {
		c.notef("Batches %s: %s", status, batchList(result.Batches, status))
	}
	_, stale := errors.AsType[*live.StaleError](err)
	switch saved := cmp.Or(s.save, s.saved); {
	case !slices.Contains(result.Batches, live.NotApplied) && !slices.Contains(result.Batches, live.Unknown):
	case stale:
		c.notef("To go on, make a new plan from the zone as it is now.")
	case saved != "":
		c.notef("To resume, run apply again with: -zone-id %s -plan %s", s.zoneID, saved)
	default:
		c.notef("To resume, run the same command again: it plans what is left.")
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
