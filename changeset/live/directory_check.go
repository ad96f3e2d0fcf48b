package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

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
// host without its target, and had no such warning. That lists the plans' zones and those that
// they were planned together with, unless they only update values that name no host.
func (d Directory) Check(ctx context.Context, plans changeset.ZonePlans) (Results, error) {
	runs := d.begin(ctx, plans)
	d.check(ctx, slices.DeleteFunc(slices.Clone(runs), (*zoneRun).isSettled))
	results, err := resultsOf(runs)
	for _, r := range runs {
		if err == nil && r.run != nil {
			r.handle.rememberPassed(r.plan.Plan, r.run)
		}
	}
	return results, err
}

// check gives each run the outcome of its plan's check.
func (d Directory) check(ctx context.Context, runs []*zoneRun) {
	involved := d.involvedIn(runs)
	if len(involved.zones) < 2 || !slices.ContainsFunc(runs, (*zoneRun).needsOtherZones) {
		forEachPending(runs, func(r *zoneRun) error { return r.run.Check(ctx) })
		return
	}

	c := jointCheck{newSurvey(involved), map[int]*zoneRun{}}
	for _, r := range runs {
		c.runs[involved.byID[normalize.ZoneID(r.zone.ID)]] = r
	}
	failures := make([]error, len(involved.zones))
	sideBySide(involved.zones, func(index int, _ changeset.Zone) { failures[index] = c.checkAlone(ctx, index) })
	for index, err := range failures {
		c.failUnread(index, err)
	}
	if slices.ContainsFunc(runs, (*zoneRun).hasFailed) {
		return
	}
	for _, group := range c.survey.groups(func(index int) bool { return c.plan(index).Len() > 0 }) {
		c.checkTogether(ctx, group)
	}
}

func (r *zoneRun) needsOtherZones() bool {
	return r.handle.config.sending.Aliases == read.ScanAliases && account.MayLoseTarget(inner(r.plan.Plan))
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

// A jointCheck checks plans across their zones. Its indexes are those of the survey.
type jointCheck struct {
	survey *survey
	runs   map[int]*zoneRun // A zone that does not change has none.
}

// plan returns a zone's plan, which is empty if the zone does not change.
func (c jointCheck) plan(index int) *plan.Plan {
	if r := c.runs[index]; r != nil {
		return inner(r.plan.Plan)
	}
	return &plan.Plan{}
}

// beforePlan returns a zone without the batches that it has already had. They can give a target
// that later ones take away again, and of which the plan therefore had nothing to warn.
func (c jointCheck) beforePlan(index int, s *Snapshot) *read.Snapshot {
	before := s.read.Clone()
	if r := c.runs[index]; r != nil {
		before.Revert(slices.Collect(inner(resultOf(r.run).Applied()).Steps))
	}
	return before
}

// checkAlone checks a zone's own plan, and adds the zone to the survey. It returns an error
// if the zone cannot be read.
func (c jointCheck) checkAlone(ctx context.Context, index int) error {
	r := c.runs[index]
	s, err := c.survey.read(ctx, index, read.Mode{ForReview: r != nil, PageByPage: r == nil})
	if err != nil {
		return err
	}
	if r != nil {
		r.err = r.run.CheckOn(ctx, s.read)
	}
	before := c.beforePlan(index, s)
	after := before.Clone()
	after.Advance(slices.Collect(c.plan(index).Steps))
	c.survey.add(index, s, before.Sets(), after.Sets(), c.plan(index).Len() > 0)
	return nil
}

// checkTogether holds the plans of a group of zones to the warnings that they have.
func (c jointCheck) checkTogether(ctx context.Context, group []int) {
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
		if r := c.runs[group[i]]; r != nil && r.err == nil {
			r.err = r.run.HoldToReview(warnings, reviewed)
		}
	}
}

func (c jointCheck) member(ctx context.Context, index int) (account.Zone, error) {
	s, err := c.survey.read(ctx, index, read.Mode{})
	if err != nil {
		return account.Zone{}, err
	}
	listing := zone.NewListing(identityOf(c.survey.directory.zones[index]), c.beforePlan(index, s).Sets())
	return account.Zone{Listing: listing, Plan: c.plan(index)}, nil
}

// failUnread takes the error, if any, of reading a zone. If that zone has no plan to fail, all
// the plans do.
func (c jointCheck) failUnread(index int, err error) {
	if err == nil {
		return
	}
	if r := c.runs[index]; r != nil {
		r.err = r.run.CheckFailed(err)
		return
	}
	err = fmt.Errorf("the plan was made together with the zone %s, which cannot be read: %w", apexOf(c.survey.directory.zones[index]), err)
	for _, r := range c.runs {
		r.err = cmp.Or(r.err, err)
	}
}
