package changeset

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/check"
	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/schedule"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// judge checks and schedules the changes that package match has found. Diff, Patch,
// previews and the check of a saved plan all come here.
func judge(view *zone.View, wanted match.Result, cfg *option.Config) (schedule.Schedule, problem.List) {
	if wanted.Found.StopsPlan() {
		return schedule.Schedule{}, wanted.Found
	}
	unsound := check.Changes(view, wanted.Claims, cfg)
	sched, unsendable := schedule.Make(view, cfg)
	found := slices.Concat(wanted.Found, unsound, unsendable)
	// What is about to be skipped is not removed.
	willSkip := cfg.SkipInvalid && found.Refuses()
	if !wanted.ByName && !willSkip {
		found = append(found, check.Removals(view, wanted.Claims, wanted.Empty, cfg)...)
	}
	return sched, found
}

// mostSkips keeps planning linear. One skip nearly always does, but a name that stays can
// leave a branch under a wildcard too wide for a batch, and skipping that another.
const mostSkips = 8

// makePlan judges the wanted changes. If it may, it skips the names with problems and
// judges the rest again.
func makePlan(listing *zone.Listing, wanted match.Result, cfg *option.Config) (*Plan, error) {
	wanted.Found = append(wanted.Found, cfg.Refused...)
	var skipped problem.List
	for skips := 1; ; skips++ {
		view := zone.NewView(listing, wanted.Changes)
		sched, found := judge(view, wanted, cfg)
		if !found.Refuses() {
			return (*Plan)(plan.Build(view, sched, headerOf(listing, wanted, cfg), found, skipped)), nil
		}
		refusals := found.Refusals()
		if !cfg.SkipInvalid || found.StopsPlan() {
			return nil, publish(append(skipped, locate(refusals, wanted)...).Sorted())
		}
		kept, held := schedule.Skip(view, refusals, cfg)
		if skips == mostSkips {
			kept, held = nil, append(held, schedule.GiveUp(kept)...)
		}
		skipped = append(skipped, locate(append(refusals, held...), wanted)...)
		wanted.Changes, wanted.Found = kept, notAbout(wanted.Found.Warnings(), skipped)
	}
}

func headerOf(listing *zone.Listing, wanted match.Result, cfg *option.Config) plan.Header {
	h := plan.Header{
		Zone: listing.Apex, ZoneID: listing.ID, Visibility: plan.VisibilityOf(listing.Private),
		Comment: cfg.Comment, Limits: cfg.Limits, Allowed: cfg.Allowed & problem.AllAllowances,
	}
	h.Limits.Sets = 0 // the quota is the zone's, not the plan's
	if wanted.ByName || wanted.Empty {
		h.Allowed |= problem.MassRemoval
	}
	return h
}

// locate says which list the indexes of problems count in.
func locate(problems problem.List, wanted match.Result) problem.List {
	for i := range problems {
		problems[i].InChanges = wanted.OfChanges && problems[i].Index != problem.NoIndex
	}
	return problems
}

// notAbout returns the warnings that concern none of the skipped names.
func notAbout(warnings, skipped problem.List) problem.List {
	names := map[normalize.Name]bool{}
	for _, p := range skipped {
		names[p.Key.Name] = true
	}
	delete(names, normalize.Name{}) // a warning with no name is about the whole plan
	return warnings.Where(func(w *problem.Problem) bool { return !names[w.Key.Name] })
}
