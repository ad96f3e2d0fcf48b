package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
	"github.com/r53plan/r53plan/examples/r53plan/internal/zones"
)

// checkSaved compares saved plans with their zones, and prints any new warnings. Plans that
// were just made need no check, and none of their batches is applied.
func checkSaved(ctx context.Context, p *source.Proposal, env *source.Env, c *console) (zones.Results, error) {
	if !p.Saved {
		results := make(zones.Results, len(p.Zones))
		for i, zone := range p.Zones {
			results[i].Result = &live.Result{Plan: zone.Plan, Batches: make([]live.Status, zone.Plan.Len())}
		}
		return results, nil
	}
	if slices.ContainsFunc(p.Zones, func(zone source.Zone) bool { return zone.Details.ID == "" }) {
		return nil, errors.New("the plan was made with no zone ID, so give -zone-id or -zone")
	}
	results := env.Account.Check(ctx, p.Plans())
	for i, zone := range p.Zones {
		shown := map[string]bool{}
		for _, w := range zone.Plan.Warnings() {
			shown[w.Error()] = true
		}
		added := slices.DeleteFunc(results[i].Plan.Warnings(), func(w *changeset.Problem) bool { return shown[w.Error()] })
		c.note("Warning: ", zone.Wording.Lines(added))
	}
	return results, nil
}

func countBatches(results zones.Results, status live.Status) int {
	count := 0
	for _, result := range results {
		for _, s := range result.Batches {
			if s == status {
				count++
			}
		}
	}
	return count
}

func allApplied(results zones.Results) bool {
	return countBatches(results, live.NotApplied)+countBatches(results, live.Unknown) == 0
}

func anyFailed(results zones.Results) bool {
	return slices.ContainsFunc(results, func(r zones.Result) bool { return r.Err != nil })
}

func isStale(err error) bool { return errors.As(err, new(*live.StaleError)) }

func isRejected(err error) bool { return errors.As(err, new(changeset.Problems)) }

func changingZones(p *source.Proposal) []source.Zone {
	return slices.DeleteFunc(slices.Clone(p.Zones), func(zone source.Zone) bool { return zone.Plan.Len() == 0 })
}

// describeState says in a line how much is left of saved plans that passed their check.
func describeState(checked zones.Results) string {
	applied, left := countBatches(checked, live.Applied), countBatches(checked, live.NotApplied)
	switch {
	case left == 0:
		return "The plan is already applied: there is nothing to send."
	case applied == 0:
		return "The plan is pending: it can be applied."
	case len(checked) == 1:
		return fmt.Sprintf("The plan is partly pending. Batches left to send: %s of %d.", batchList(checked[0].Batches, live.NotApplied), applied+left)
	}
	return fmt.Sprintf("The plan is partly pending. Batches left to send: %d in all, of %d.", left, applied+left)
}

// explain returns the zones' errors in the form to print, or nil if there are none.
func explain(p *source.Proposal, results zones.Results) error {
	oneLine := strings.NewReplacer("\n", "; ", context.Canceled.Error(), "interrupted")
	var errs []error
	for i, zone := range p.Zones {
		err := results[i].Err
		if zone.Redacted != "" {
			err = p.Conceal(err)
		}
		switch {
		case err == nil:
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
