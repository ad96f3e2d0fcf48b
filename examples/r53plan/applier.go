package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/examples/r53plan/internal/journal"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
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

	journal  *journal.Journal // nil without -undo
	proposal *source.Proposal // the latest
}

func (a *applier) run(ctx context.Context) (status, error) {
	if err := a.files.check(); err != nil {
		return statusFailed, err
	}
	var err error
	a.journal, err = journal.Open(a.files.undo, a.console.notef)
	if err != nil {
		return statusFailed, fmt.Errorf("nothing was applied: cannot write the -undo file: %w", err)
	}
	defer a.journal.Close(func(path string) string { return applyFlags(a.proposal, path) })
	if err := a.files.checkNotInput(a.journal.Pending()); err != nil {
		return statusFailed, err
	}

	account := a.env.Account
	account.Options = append(account.Options, live.BeforeBatch(a.journal.Record), live.Progress(a.showProgress), live.WaitInSync(a.flags.wait))
	if a.flags.yes { // With no question to answer, the zone is as the plan or its check has just seen it.
		account.Options = append(account.Options, live.SkipRecheck())
	}
	if err := live.RetryStale(ctx, func() error { return a.attempt(ctx) }); err != nil {
		return statusFailed, err
	}
	a.console.note("", a.proposal.AfterSuccess)
	return statusOf(a.proposal), nil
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
	results, err := a.apply(ctx)
	if err != nil {
		return errors.Join(err, errors.New("nothing was applied"))
	}
	failure := explain(p, results)
	switch {
	case a.replans && anyError(results, isStale) && ctx.Err() == nil:
		a.console.notef("Someone else has changed the zone meanwhile. Planning again.")
		failure = results[0].Err
	case anyError(results, isFailure):
		a.reportFailure(results)
		p.Incomplete = true // Even with no failure to explain, a zone may have been held back.
	}
	return errors.Join(failure, a.journal.Finish(results))
}

// apply returns an error if it stops before sending, and otherwise what became of each zone,
// or nil if new plans have no changes. Nobody is asked about saved plans that are stale or
// already applied.
func (a *applier) apply(ctx context.Context) (live.Results, error) {
	p := a.proposal
	if err := a.resumeJournal(ctx); err != nil {
		return nil, err
	}
	var state live.Results
	pending := p.Plans().StageCount() > 0
	if p.NeedsCheck {
		state = stateOf(ctx, p, a.env)
		pending = !allApplied(state)
	}
	if anyError(state, isFailure) {
		return state, nil
	}
	if countBatches(state, live.Applied) > 0 {
		a.console.notef("%s", describeState(state))
	}
	if !pending {
		return state, a.beforeSend()
	}

	if err := a.journal.Prepare(p.Plans(), state); err != nil {
		if p.Conceal != nil {
			err = p.Conceal(err)
		}
		return nil, errors.Join(source.Wording(source.InNoFile).Explain(err), errors.New("this plan can only be applied without -undo"))
	}
	if err := a.confirm(ctx); err != nil {
		return nil, err
	}
	if err := a.beforeSend(); err != nil {
		return nil, err
	}
	if err := a.journal.Begin(); err != nil {
		return nil, fmt.Errorf("cannot write the -undo file: %w", err)
	}
	results := a.send(ctx)
	if !anyError(results, isFailure) {
		a.reportSuccess(results)
	}
	if countBatches(results, live.Applied)+countBatches(results, live.Unknown) > 0 {
		a.reportWaits(results)
	}
	return results, nil
}

func (a *applier) resumeJournal(ctx context.Context) error {
	zoneIDs := map[string]bool{}
	for _, zone := range a.proposal.Zones {
		zoneIDs[zone.Details.ID] = true
	}
	return a.journal.Resume(zoneIDs, func(undo changeset.ZonePlans) live.Results {
		checked, _ := a.env.Account.Directory.Check(ctx, undo) // Each result has its own error.
		return checked
	})
}

func (a *applier) confirm(ctx context.Context) error {
	if a.flags.yes {
		return nil
	}
	changing := slices.DeleteFunc(slices.Clone(a.proposal.Zones), func(zone source.Zone) bool { return zone.Plan.Len() == 0 })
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
	return a.proposal.BeforeSend()
}

func (a *applier) send(ctx context.Context) live.Results {
	told := make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		a.console.notef("Stopping once the request under way has ended.")
		close(told)
	})
	results, _ := a.env.Account.Directory.Apply(ctx, a.proposal.Plans()) // Each result has its own error.
	if !unwatch() {
		<-told // The notice has to come before the report.
	}
	return results
}

func (a *applier) showProgress(done, total int) {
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
