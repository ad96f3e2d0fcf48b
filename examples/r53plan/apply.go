package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
)

func defineApply(s *settings, flags *flag.FlagSet) {
	s.defineSources(flags)
	s.defineSending(flags)
}

func (s *settings) defineSending(flags *flag.FlagSet) {
	nonEmpty(flags, &s.undo, "undo", "save the plan that undoes what gets applied to `file`")
	flags.BoolVar(&s.yes, "yes", false, "apply without asking")
	flags.DurationVar(&s.wait, "wait", 0, "wait up to this `duration`, such as 5m, for INSYNC")
}

func checkApply(s *settings) error {
	if err := s.chooseSource(); err != nil {
		return err
	}
	if s.terraform != "" && !s.namesZone() && !s.private { // the plan names its zones
		return s.checkSending()
	}
	return errors.Join(s.checkLiveZone(), s.checkSending())
}

func (s *settings) checkSending() error {
	if s.wait < 0 {
		return errors.New("-wait cannot be negative")
	}
	return nil
}

// An applier is one run of apply, add or remove.
type applier struct {
	settings *settings
	console  *console
	zone     *connection
	undo     undoer
}

// runApply sends only a plan that it has shown.
func runApply(ctx context.Context, s *settings, c *console) (status, error) {
	const attempts = 100 // writers at one name make each other's plans stale, but one always wins
	if err := checkOutputs(s); err != nil {
		return statusFailed, err
	}
	if s.terraform != "" {
		return runTerraformApply(ctx, s, c)
	}
	t, propose, err := prepareLive(ctx, s, c)
	if err != nil {
		return statusFailed, err
	}
	undo, err := openUndo(s, t.live, c)
	if err != nil {
		return statusFailed, fmt.Errorf("nothing was applied: cannot write the -undo file: %w", err)
	}
	defer undo.close()
	a := applier{s, c, t.live, undo}

	for attempt := 1; ; attempt++ {
		p, err := propose(ctx, t)
		if err != nil {
			return statusFailed, err
		}
		if err := present(p, s, c); err != nil {
			return statusFailed, err
		}
		mayReplan := s.source.replans && attempt < attempts
		err = a.apply(ctx, p.plan, mayReplan)
		if !errors.Is(err, errPlanAgain) {
			return statusOf(p.plan), err
		}
		c.notef("Someone else has changed the zone meanwhile. Planning again.")
		time.Sleep(rand.N(10 * time.Millisecond << min(attempt, 7)))
	}
}

var errPlanAgain = errors.New("the plan is stale, and is to be made again")

// apply takes a plan from its check to its undo file.
func (a applier) apply(ctx context.Context, plan *changeset.Plan, mayReplan bool) error {
	ctx, stop := catchSignals(ctx)
	defer stop()
	if err := a.undo.resume(ctx); err != nil {
		return fmt.Errorf("nothing was applied: %w", err)
	}

	result, failure := a.check(ctx, plan)
	sends := failure == nil && !isInPlace(result)
	if sends {
		if err := a.prepare(ctx, result.Plan); err != nil {
			return err
		}
		result, failure = a.send(ctx, result.Plan)
	}
	if mayReplan && isStale(failure) && ctx.Err() == nil {
		return errPlanAgain
	}

	switch {
	case failure != nil:
		failure = a.reportFailure(result, failure)
	case result.InSync:
		a.console.notef("The plan is applied and INSYNC.")
	case sends:
		a.console.notef("The plan is applied.")
	}
	return errors.Join(failure, a.undo.finish(result))
}

// check compares a saved plan with the zone, so that nobody is asked about one that is
// stale or in place. The result's plan has the zone's ID.
func (a applier) check(ctx context.Context, plan *changeset.Plan) (*live.Result, error) {
	if a.settings.saved == "" {
		return &live.Result{Plan: plan, Batches: make([]live.Status, plan.Len())}, nil
	}
	checked, err := a.zone.Check(ctx, plan)
	if err == nil && slices.Contains(checked.Batches, live.Applied) {
		a.console.notef("%s", standing(checked))
	}
	return checked, err
}

// prepare returns nil once a plan has consent, and a way back if one was asked for.
func (a applier) prepare(ctx context.Context, plan *changeset.Plan) error {
	inverse, err := a.undo.inverse(plan)
	if err != nil {
		return errors.Join(wording(inNoFile).explain(err), errors.New("nothing was applied: this plan can only be applied without -undo"))
	}
	if !a.settings.yes {
		if err := a.console.confirm(ctx, fmt.Sprintf("Apply this plan to %s (%s)?", a.zone.details.Name, a.zone.details.ID)); err != nil {
			return err
		}
	}
	if err := a.undo.stage(inverse, plan.Len()); err != nil {
		return fmt.Errorf("nothing was applied: cannot write the -undo file: %w", err)
	}
	return nil
}

func (a applier) send(ctx context.Context, plan *changeset.Plan) (*live.Result, error) {
	told := make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		a.console.notef("Stopping once the request under way has ended.")
		close(told)
	})
	a.zone.progress.start(a.undo.cover)
	result, err := a.zone.Apply(ctx, plan)
	if !unwatch() {
		<-told // so that the notice comes before the report
	}
	return result, err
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
