package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
	"github.com/r53plan/r53plan/internal/text"
)

// stateOf compares saved plans with their zones, and prints any new warnings.
func stateOf(ctx context.Context, p *source.Proposal, env *source.Env) live.Results {
	state, _ := env.Account.Directory.Check(ctx, p.Plans()) // Each result has its own error.
	for i, zone := range p.Zones {
		shown := map[string]bool{}
		for _, w := range zone.Plan.Warnings() {
			shown[w.Error()] = true
		}
		for _, w := range state[i].Result.Plan.Warnings() {
			if !shown[w.Error()] {
				env.Notef("Warning: %s", zone.Wording(w))
			}
		}
	}
	return state
}

// describeState says in a line how much is left of saved plans that passed their check.
func describeState(state live.Results) string {
	applied, left := countBatches(state, live.Applied), countBatches(state, live.NotApplied)
	switch {
	case left == 0:
		return "The plan is already applied: there is nothing to send."
	case applied == 0:
		return "The plan is pending: it can be applied."
	case len(state) == 1:
		return fmt.Sprintf("The plan is partly pending. Batches left to send: %s of %d.", batchList(state[0].Result.Batches, live.NotApplied), applied+left)
	}
	return fmt.Sprintf("The plan is partly pending, with %d of its %d batches left to send.", left, applied+left)
}

func (a *applier) reportSuccess(results live.Results) {
	if a.flags.wait > 0 && slices.ContainsFunc(results, func(r live.ZoneResult) bool { return r.Result.InSync }) {
		a.console.notef("The plan is applied and INSYNC.")
	} else {
		a.console.notef("The plan is applied.")
	}
}

// reportWaits says from when it is safe to empty the zones that have lost their delegation.
// It is needed after a failure too, since a new plan would no longer hold the removals back.
func (a *applier) reportWaits(results live.Results) {
	const toInSync = time.Minute // Route 53 generally needs less.
	for i, zone := range a.proposal.Zones {
		if wait := results[i].Wait; wait > 0 {
			safe := time.Now().Add(toInSync + wait + time.Minute).UTC().Truncate(time.Minute) // rounded up
			a.console.notef("Resolvers may still follow the old delegation to %s, so its removals were left. They are safe from %s; apply nothing to that zone before then.",
				zone.Label(), safe.Format("2006-01-02 15:04 MST"))
		}
	}
}

// reportFailure says what became of the batches, and how to go on.
func (a *applier) reportFailure(results live.Results) {
	if a.proposal.Several {
		a.reportZones(results)
	} else {
		for _, status := range []live.Status{live.Applied, live.NotApplied, live.Unknown} {
			a.console.notef("Batches %s: %s", status, batchList(results[0].Result.Batches, status))
		}
	}

	switch {
	case anyError(results, isStale):
		a.console.notef("To go on, make a new plan from the zone as it is now.")
	case anyError(results, isRejected), allApplied(results): // Sending it again would not help.
	case a.resumeFrom != "":
		a.console.notef("To resume, run apply again with: %s", applyFlags(a.proposal, a.resumeFrom))
	default:
		a.console.notef("To resume, run the same command again: it plans what is left.")
	}
	a.console.note("", a.proposal.AfterFailure)
}

// reportZones lists the changing zones by how far they got.
func (a *applier) reportZones(results live.Results) {
	var done, untouched, partial []string
	for i, zone := range a.proposal.Zones {
		batches := results[i].Result.Batches
		applied, unknown := batchList(batches, live.Applied), batchList(batches, live.Unknown)
		switch {
		case len(batches) == 0:
		case allApplied(results[i : i+1]):
			done = append(done, zone.Label())
		case countBatches(results[i:i+1], live.NotApplied) == len(batches):
			untouched = append(untouched, zone.Label())
		default:
			partial = append(partial, fmt.Sprintf("%s; of %d batches, applied: %s; unknown: %s", zone.Label(), len(batches), applied, unknown))
		}
	}
	a.console.notef("Zones done: %s", cmp.Or(strings.Join(done, ", "), "none"))
	a.console.note("Zone partly done: ", partial)
	a.console.notef("Zones not changed: %s", cmp.Or(strings.Join(untouched, ", "), "none"))
}

// explain returns the zones' errors in the form to print, or nil if there are none.
func explain(p *source.Proposal, results live.Results) error {
	oneLine := strings.NewReplacer("\n", "; ", context.Canceled.Error(), "interrupted")
	var errs []error
	for i, result := range results {
		zone, err := p.Zones[i], result.Err
		if zone.Redacted != "" {
			err = p.Conceal(err)
		}
		switch {
		case err == nil, errors.Is(err, live.ErrHeldBack): // Another zone's error, or reportWaits, gives the cause.
		case isRejected(err):
			errs = append(errs, source.Wording(source.InNoFile).Explain(err))
		case p.Several:
			errs = append(errs, errors.New(zone.Label()+": "+oneLine.Replace(err.Error())))
		default:
			errs = append(errs, errors.New(oneLine.Replace(err.Error())))
		}
	}
	return errors.Join(errs...)
}

func anyError(results live.Results, is func(error) bool) bool {
	return slices.ContainsFunc(results, func(r live.ZoneResult) bool { return is(r.Err) })
}

func isFailure(err error) bool  { return err != nil }
func isStale(err error) bool    { return errors.As(err, new(*live.StaleError)) }
func isRejected(err error) bool { return errors.As(err, new(changeset.Problems)) }

func countBatches(results live.Results, status live.Status) int {
	count := 0
	for _, zone := range results {
		for _, s := range zone.Result.Batches {
			if s == status {
				count++
			}
		}
	}
	return count
}

func allApplied(results live.Results) bool {
	return countBatches(results, live.NotApplied)+countBatches(results, live.Unknown) == 0
}

// applyFlags returns the flags that apply a saved plan of a proposal's zones, fit to paste
// into a POSIX shell.
func applyFlags(p *source.Proposal, path string) string {
	flags := "-plan " + text.ShellWord(path)
	if p == nil || len(p.Zones) != 1 || p.Zones[0].Redacted != "" {
		return flags
	}
	return "-zone-id " + text.ShellWord(p.Zones[0].Details.ID) + " " + flags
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
