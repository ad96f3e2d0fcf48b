// Package pipeline runs the planner's stages in order: match, check, schedule and build.
//
// Every function takes a listing, which may be partial. The caller of a partial one must
// then call [zone.Listing.TakeNeeds]: the result is that of the whole zone if nothing is
// needed, and must be discarded otherwise.
package pipeline

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/check"
	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/schedule"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Sending is what a caller that sends the plan adds to the options. It is zero for others.
type Sending struct {
	// Rejected is what Route 53 has rejected so far. It counts as found by the checks.
	Rejected problem.List
	// KeepUnits makes even a plan of one batch record where it may be split.
	KeepUnits bool
}

// Diff plans the changes that make the caller's part of the zone equal to desired. It
// returns a plan or problems, never both.
func Diff(listing *zone.Listing, desired []zone.Set, cfg *option.Config, sending Sending) (*plan.Plan, problem.List) {
	return Plan(listing, match.Desired(listing, desired, cfg), cfg, sending)
}

// Patch plans the given changes. It returns a plan or problems, never both.
func Patch(listing *zone.Listing, changes []types.Change, cfg *option.Config, sending Sending) (*plan.Plan, problem.List) {
	return Plan(listing, match.Fold(listing, changes, cfg), cfg, sending)
}

// Judge returns the problems and warnings of the changes that package match has found, and
// builds no plan. It serves previews and the check of a saved plan.
func Judge(view *zone.View, wanted match.Result, cfg *option.Config) problem.List {
	_, found := checkAndSchedule(view, wanted, cfg, false)
	return found
}

func checkAndSchedule(view *zone.View, wanted match.Result, cfg *option.Config, keepUnits bool) (schedule.Schedule, problem.List) {
	if wanted.Found.StopsPlan() {
		return schedule.Schedule{}, wanted.Found
	}
	unsound := check.Changes(view, wanted.Claims, cfg)
	sched, unsendable := schedule.Make(view, cfg, keepUnits)
	found := slices.Concat(wanted.Found, unsound, unsendable)
	// What is about to be skipped is not removed.
	willSkip := cfg.SkipInvalid && found.Rejects()
	if !wanted.ByName && !willSkip {
		found = append(found, check.Removals(view, wanted.Claims, wanted.Empty, cfg)...)
	}
	return sched, found
}

// maxSkipRounds keeps planning linear. One round nearly always does, but a skipped name can
// leave a branch under a wildcard too large for a batch, and skipping that branch another.
const maxSkipRounds = 8

// Plan makes a plan of the changes that package match has found. Under SkipInvalid it
// skips the names that have problems, and checks the rest again.
func Plan(listing *zone.Listing, wanted match.Result, cfg *option.Config, sending Sending) (*plan.Plan, problem.List) {
	wanted.Found = append(wanted.Found, sending.Rejected...)
	var skipped problem.List
	for round := 1; ; round++ {
		view := zone.NewView(listing, wanted.Changes)
		sched, found := checkAndSchedule(view, wanted, cfg, sending.KeepUnits)
		if !found.Rejects() {
			return plan.Build(view, sched, headerOf(listing, wanted, cfg), found, skipped), nil
		}
		rejections := found.Rejections()
		if !cfg.SkipInvalid || found.StopsPlan() {
			return nil, append(skipped, locate(rejections, wanted)...).Sorted()
		}
		kept, held := schedule.Skip(view, rejections, cfg)
		if round == maxSkipRounds {
			kept, held = nil, append(held, schedule.GiveUp(kept)...)
		}
		reasons := slices.Concat(rejections, held)
		reasons = append(reasons, alsoLeftOut(view.Changes, reasons)...)
		skipped = append(skipped, locate(reasons, wanted)...)
		wanted.Changes, wanted.Found = kept, notAbout(wanted.Found.Warnings(), skipped)
	}
}

// alsoLeftOut returns a problem for each change that the caller gave at a skipped name, and that
// has none yet.
func alsoLeftOut(changes []zone.Change, reasons problem.List) problem.List {
	reported, cause := map[normalize.Key]bool{}, map[normalize.Name]normalize.Key{}
	for _, p := range slices.Backward(reasons.Sorted()) {
		reported[p.Key], cause[p.Key.Name] = true, p.Key
	}

	var found problem.List
	for i := range changes {
		c := &changes[i]
		if other, skipped := cause[c.Key.Name]; skipped && c.Index != zone.None && !reported[c.Key] {
			p := problem.Reject(rule.Dependency, c.Key, int(c.Index), "the record set is left as it is, because the changes at one name go together and %s is skipped", other)
			found = append(found, p.RelatedTo(other))
		}
	}
	return found
}

func headerOf(listing *zone.Listing, wanted match.Result, cfg *option.Config) plan.Header {
	h := plan.Header{
		Zone: listing.Apex, ZoneID: listing.ID, Visibility: plan.VisibilityOf(listing.Private),
		Comment: cfg.Comment, Limits: cfg.Limits, Allowed: cfg.Allowed & problem.AllAllowances,
	}
	if listing.Undescribed {
		h.Visibility = plan.Unrecorded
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
