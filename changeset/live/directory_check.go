package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/account"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/normalize"
)

// Check is [Zone.Check] for each of the plans, and sends nothing. It finds their zones, and
// returns results and an error, as [Directory.Apply] does.
//
// The plans are also checked across zones: one is stale if it would now leave a CNAME or a
// host without its target, leave a record set behind in a move, or delegate to other servers than
// the child's, and had no such warning. If one stops a name from resolving, or points into
// another zone, that lists the plans' zones and those that they were planned together with.
func (d Directory) Check(ctx context.Context, plans changeset.ZonePlans) (Results, error) {
	runs := d.begin(ctx, plans)
	d.check(ctx, slices.DeleteFunc(slices.Clone(runs), (*zoneRun).isSettled))
	results, err := resultsOf(runs)
	if err != nil {
		return results, err
	}
	for _, r := range runs {
		if r.run != nil {
			r.handle.rememberPassed(r.plan.Plan, r.run)
		}
	}
	return results, nil
}

// check gives each run the outcome of its plan's check.
func (d Directory) check(ctx context.Context, runs []*zoneRun) {
	involved := d.involvedIn(runs)
	c := &jointCheck{survey: newSurvey(involved), runs: make([]*zoneRun, len(involved.zones))}
	for _, r := range runs {
		c.runs[involved.byID[normalize.ZoneID(r.zone.ID)]] = r
	}
	hasFailed := func() bool { return slices.ContainsFunc(runs, (*zoneRun).hasFailed) }

	sideBySide(c.runs, func(index int, _ *zoneRun) { c.checkAlone(ctx, index) })
	if hasFailed() || !c.needed.Load() {
		return
	}
	failures := make([]error, len(c.runs))
	sideBySide(c.runs, func(index int, _ *zoneRun) { failures[index] = c.readWhole(ctx, index) })
	for index, err := range failures {
		c.failUnread(index, err)
	}
	if hasFailed() {
		return
	}
	for _, group := range c.survey.groups(func(index int) bool { return c.runs[index] != nil }) {
		c.checkTogether(ctx, group)
	}
}

// involvedIn returns the directory of the runs' zones, and of those that they were planned with.
func (d Directory) involvedIn(runs []*zoneRun) Directory {
	byID := map[string]changeset.Zone{}
	for _, r := range runs {
		for _, z := range inner(r.plan.Plan).Unchanged() {
			byID[z.ID] = changeset.Zone{ID: z.ID, Name: z.Name.String(), Private: z.Private}
		}
	}
	for _, r := range runs {
		byID[normalize.ZoneID(r.zone.ID)] = r.zone
	}
	return Directory{handles: d.handles}.with(slices.Collect(maps.Values(byID)))
}

// A jointCheck checks plans, each by itself and then across their zones.
type jointCheck struct {
	survey *survey
	runs   []*zoneRun // by the survey's indexes; nil for a zone that does not change
	// needed says that some plan has to be checked across zones.
	needed atomic.Bool
}

// plan returns a zone's plan, which is empty if the zone does not change.
func (c *jointCheck) plan(index int) *plan.Plan {
	if r := c.runs[index]; r != nil {
		return inner(r.plan.Plan)
	}
	return &plan.Plan{}
}

// beforePlan returns a zone without the batches that it has already had. They can give a target
// that later ones take away again, and of which the plan therefore had nothing to warn.
func (c *jointCheck) beforePlan(index int, s *read.Snapshot) *read.Snapshot {
	before := s.Clone()
	if r := c.runs[index]; r != nil {
		before.Revert(slices.Collect(inner(resultOf(r.run).Applied()).Steps))
	}
	return before
}

func (c *jointCheck) checkAlone(ctx context.Context, index int) {
	r := c.runs[index]
	if r == nil {
		return
	}
	s, err := r.run.Check(ctx)
	r.err = err
	if err != nil || len(c.runs) == 1 || r.handle.config.sending.Aliases == read.SkipAliasScan {
		return
	}
	before := c.beforePlan(index, s)
	if r.run.IsPending() && c.survey.mayLoseTarget(index, account.Zone{Listing: before.Listing(), Plan: c.plan(index)}) {
		c.needed.Store(true)
	}
	if !before.Listing().IsPartial() {
		c.add(index, &Snapshot{z: r.handle, read: s}, before)
	}
}

// readWhole adds a zone to the survey, unless its own check has.
func (c *jointCheck) readWhole(ctx context.Context, index int) error {
	if c.survey.has(index) {
		return nil
	}
	s, err := c.survey.read(ctx, index, read.Mode{PageByPage: c.runs[index] == nil})
	if err != nil {
		return err
	}
	c.add(index, s, c.beforePlan(index, s.read))
	return nil
}

func (c *jointCheck) add(index int, now *Snapshot, before *read.Snapshot) {
	after := before.Clone()
	after.Advance(slices.Collect(c.plan(index).Steps))
	c.survey.add(index, now, before.Sets(), after.Sets(), c.runs[index] != nil)
}

// checkTogether holds the plans of a group of zones to the warnings that they have.
func (c *jointCheck) checkTogether(ctx context.Context, group []int) {
	members, failures := make([]account.Zone, len(group)), make([]error, len(group))
	sideBySide(group, func(i, index int) { members[i], failures[i] = c.member(ctx, index) })
	var reviewed problem.List
	for i, index := range group {
		c.failUnread(index, failures[i])
		reviewed = append(reviewed, c.plan(index).Warnings()...)
	}
	if errors.Join(failures...) != nil {
		return
	}
	for i, warnings := range account.New(members).Warnings() {
		if r := c.runs[group[i]]; r != nil && r.err == nil && r.run.IsPending() {
			r.err = r.run.HoldToReview(warnings, reviewed)
		}
	}
}

func (c *jointCheck) member(ctx context.Context, index int) (account.Zone, error) {
	s, err := c.survey.read(ctx, index, read.Mode{})
	if err != nil {
		return account.Zone{}, err
	}
	listing := zone.NewListing(identityOf(c.survey.directory.zones[index]), c.beforePlan(index, s.read).Sets())
	return account.Zone{Listing: listing, Plan: c.plan(index)}, nil
}

// failUnread takes the error, if any, of listing a zone. Any plan may depend on that zone.
func (c *jointCheck) failUnread(index int, err error) {
	if err == nil {
		return
	}
	err = fmt.Errorf("the plan cannot be checked across zones, as %s cannot be read: %w", apexOf(c.survey.directory.zones[index]), err)
	for _, r := range c.runs {
		if r != nil {
			r.err = cmp.Or(r.err, err)
		}
	}
}
