package pipeline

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
	"github.com/r53plan/r53plan/normalize/rule"
)

// Checked is how a plan that was made earlier stands in the zone.
type Checked struct {
	// Applied says of each batch whether it is already applied.
	Applied []bool
	// Problems are the reasons not to send the other batches.
	Problems problem.List
	// Stale has the keys whose change since planning has caused any of the problems.
	Stale []normalize.Key
	// Warnings are those that would make any plan but an undo stale. They stop nothing.
	Warnings problem.List
}

// Check compares a plan with the zone that it is for. The batches that are not yet applied
// are judged as a Patch, with the plan's allowances as well as those of cfg.
func Check(p *plan.Plan, listing *zone.Listing, cfg *option.Config) Checked {
	comparison := p.Compare(listing)
	found := comparison.Stale
	if len(found) == 0 {
		found = judgePending(p.Header(), comparison, listing, cfg)
	}
	checked := conclude(p, found.Rejections(), unreviewed(p, comparison, listing, found))
	checked.Applied = comparison.Applied
	return checked
}

// CheckWarnings is the part of Check that holds a plan to the warnings that were reviewed.
func CheckWarnings(p *plan.Plan, warnings, reviewed problem.List) Checked {
	return conclude(p, nil, notAmong(warnings.Where(plan.MustBeReviewed), reviewed))
}

// conclude adds to a plan's problems the warnings that nobody has reviewed.
func conclude(p *plan.Plan, problems, unseen problem.List) Checked {
	checked := Checked{Problems: problems}
	for _, w := range unseen {
		// An undo may be putting back what was there, and a plan of format 1 may be an undo.
		if p.Header().Undoes != plan.Nothing {
			checked.Warnings = append(checked.Warnings, w)
			continue
		}
		w.Severity, w.Blocked, w.Fix = problem.StopsName, true, "the plan has no such warning, so make it again and review it"
		checked.Problems = append(checked.Problems, w)
	}
	for i := range checked.Problems {
		checked.Problems[i].Index = problem.NoIndex
	}
	checked.Problems, checked.Stale = checked.Problems.Sorted(), staleKeys(checked.Problems)
	return checked
}

// pendingConfig returns the options with which a plan's pending batches are judged.
func pendingConfig(header plan.Header, given *option.Config) *option.Config {
	cfg := new(given.Clone())
	cfg.Allowed |= header.Allowed
	cfg.NoRemovals = cfg.NoRemovals && !header.IsUndo()
	cfg.Comment, cfg.DefaultTTL, cfg.Ties = header.Comment, nil, nil
	cfg.Conditional, cfg.Unbatched = true, true
	return cfg
}

// judgePending returns the problems and warnings of a fresh plan of the pending batches.
func judgePending(header plan.Header, comparison plan.Comparison, listing *zone.Listing, given *option.Config) problem.List {
	cfg := pendingConfig(header, given)
	wanted := match.Fold(listing, comparison.Changes, cfg)
	view := zone.NewView(listing, wanted.Changes)
	found := Judge(view, wanted, cfg)
	// A plan's own first batches can shrink the zone, and that must not block the rest.
	if header.Source == plan.Edited || !slices.Contains(comparison.Applied, true) {
		// A saved plan does not say which record sets were managed, so all count as managed.
		found = append(found, check.Removals(view, make([]zone.Claim, listing.Len()), false, cfg)...)
	}
	if header.Source == plan.Edited {
		found = append(found, schedule.Verify(view, func(k normalize.Key) int { return comparison.Batch[k] }, cfg)...)
	}
	return found
}

// unreviewed returns the warnings of missing targets that the plan does not have.
func unreviewed(p *plan.Plan, comparison plan.Comparison, listing *zone.Listing, found problem.List) problem.List {
	missing := notAmong(found.Where(plan.IsMissingTarget), p.Warnings())
	if len(missing) == 0 || !slices.Contains(comparison.Applied, true) {
		return missing
	}
	// The applied batches can give a target that the later ones take away again. It was
	// missing before the plan, which therefore had nothing to warn of.
	undo, irreversible := p.Select(func(batch int) bool { return comparison.Applied[batch] }).Undo()
	if len(irreversible) > 0 {
		return missing
	}
	cfg := pendingConfig(undo.Header(), option.Collect[option.Option](nil))
	undone := match.Fold(listing, undo.Compare(listing).Changes, cfg)
	return notAmong(missing, check.BadHosts(zone.NewView(listing, undone.Changes)))
}

// notAmong drops the warnings that others has too: of one rule, record set and any target.
func notAmong(warnings, others problem.List) problem.List {
	type subject struct {
		rule        normalize.Rule
		key, target normalize.Key
	}
	known := map[subject]bool{}
	for _, w := range others {
		known[subject{rule: w.Rule, key: w.Key}] = true
		for _, target := range w.Related {
			known[subject{w.Rule, w.Key, target}] = true
		}
	}
	return warnings.Where(func(w *problem.Problem) bool {
		s := subject{rule: w.Rule, key: w.Key}
		if len(w.Related) > 0 {
			s.target = w.Related[0]
		}
		return !known[s]
	})
}

func staleKeys(problems problem.List) []normalize.Key {
	var keys []normalize.Key
	for _, p := range problems {
		switch {
		case p.Rule == rule.DeleteExact, p.Rule == rule.CreateExists, plan.MustBeReviewed(&p):
			keys = append(keys, p.Key)
		case p.Blocked:
			keys = append(keys, p.Related...)
		}
	}
	slices.SortFunc(keys, normalize.Key.Compare)
	return slices.Compact(keys)
}
