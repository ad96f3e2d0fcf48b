package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
	"github.com/r53plan/r53plan/examples/r53plan/internal/zones"
	"github.com/r53plan/r53plan/internal/text"
)

// An applier is one run of apply, add or remove. It sends only plans that it has shown.
type applier struct {
	flags   sendFlags
	files   files
	source  source.Source
	env     *source.Env
	console *console
	// replans means that the source asks for the same whatever else the zone holds, so a
	// stale plan of it is made again.
	replans bool
	// resumeFrom is the saved plan that would resume the run, or empty.
	resumeFrom string

	undo     *undoFile        // nil without -undo
	proposal *source.Proposal // the latest
}

func (a *applier) run(ctx context.Context) (status, error) {
	if err := a.files.check(); err != nil {
		return statusFailed, err
	}
	undo, err := openUndo(a.files, a.console)
	if err != nil {
		return statusFailed, fmt.Errorf("nothing was applied: cannot write the -undo file: %w", err)
	}
	defer undo.close()
	a.undo = undo
	source.Sending.Before = undo.record
	a.env.Account.Options = append(a.env.Account.Options, live.WaitInSync(a.flags.wait), live.Progress(a.showProgress))

	if err := retryStale(func() error { return a.attempt(ctx) }); err != nil {
		return statusFailed, err
	}
	a.console.note("", a.proposal.AfterSuccess)
	return statusOf(a.proposal), nil
}

func retryStale(f func() error) error {
	for attempt := 1; ; attempt++ {
		if err := f(); !isStale(err) || attempt == 100 {
			return err
		}
		time.Sleep(rand.N(10 * time.Millisecond << min(attempt, 7)))
	}
}

// attempt plans, shows, asks and sends. It returns a [*live.StaleError] only if it is to be
// called again.
func (a *applier) attempt(ctx context.Context) error {
	p, err := a.source.Propose(ctx, a.env)
	if err != nil {
		return err
	}
	a.proposal = p
	if err := (view{format: a.env.Format, save: a.files.save}).present(p, a.console); err != nil {
		return err
	}

	ctx, stop := catchSignals(ctx)
	defer stop()
	if err := a.undo.resume(ctx, p, a.env.Account); err != nil {
		return fmt.Errorf("nothing was applied: %w", err)
	}
	results, err := a.apply(ctx)
	if err != nil {
		return err
	}
	failure := explain(p, results)
	switch {
	case a.replans && isStale(results[0].Err) && ctx.Err() == nil:
		a.console.notef("Someone else has changed the zone meanwhile. Planning again.")
		return errors.Join(results[0].Err, a.undo.finishSilently(results))
	case failure != nil:
		a.reportFailure(results)
	}
	return errors.Join(failure, a.undo.finish(results))
}

// apply returns an error if it stops before sending, and otherwise what became of each zone.
// Nobody is asked about saved plans that are stale or already applied.
func (a *applier) apply(ctx context.Context) (zones.Results, error) {
	p := a.proposal
	results, err := checkSaved(ctx, p, a.env, a.console)
	if err != nil || anyFailed(results) {
		return results, err
	}
	if countBatches(results, live.Applied) > 0 {
		a.console.notef("%s", describeState(results))
	}
	if allApplied(results) {
		return results, a.beforeSend()
	}

	if err := a.undo.check(results); err != nil {
		return nil, err
	}
	if err := a.confirm(ctx); err != nil {
		return nil, err
	}
	if err := a.beforeSend(); err != nil {
		return nil, err
	}
	if err := a.undo.begin(); err != nil {
		return nil, err
	}
	results = a.send(ctx)
	if !anyFailed(results) {
		a.reportSuccess(results)
	}
	return results, nil
}

func (a *applier) confirm(ctx context.Context) error {
	if a.flags.yes {
		return nil
	}
	changing := changingZones(a.proposal)
	where := text.Count(len(changing), "zone", "zones")
	if len(changing) == 1 {
		where = changing[0].Label()
	}
	return a.console.confirm(ctx, "Apply this plan to "+where+"?")
}

func (a *applier) beforeSend() error {
	if a.proposal.BeforeSend == nil {
		return nil
	}
	if err := a.proposal.BeforeSend(); err != nil {
		return fmt.Errorf("nothing was applied: %w", err)
	}
	return nil
}

func (a *applier) send(ctx context.Context) zones.Results {
	told := make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		a.console.notef("Stopping once the request under way has ended.")
		close(told)
	})
	results := a.env.Account.Apply(ctx, a.proposal.Plans())
	if !unwatch() {
		<-told // The notice has to come before the report.
	}
	return results
}

func (a *applier) showProgress(done, total int) {
	source.Sending.Done = done
	if total > 1 {
		a.console.notef("Batch %d of %d is applied.", done, total)
	}
	if done == total && a.flags.wait > 0 {
		a.console.notef("Waiting up to %v for INSYNC.", a.flags.wait)
	}
}

// catchSignals keeps the process alive to report and to save the undo plan. Before it is
// called there is nothing to tidy, and a signal may simply end the process.
func catchSignals(ctx context.Context) (context.Context, context.CancelFunc) {
	signal.Ignore(syscall.SIGPIPE) // Ctrl-C ends a "| tee" too.
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // It is ignored under nohup.
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}
