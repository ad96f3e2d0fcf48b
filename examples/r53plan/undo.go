package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/examples/r53plan/internal/journal"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
	"github.com/r53plan/r53plan/examples/r53plan/internal/zones"
)

// An undoFile drives the journal of -undo, and tells the user which file to apply. Its
// methods are in the order of their calls. Without -undo it is nil, and they do nothing.
type undoFile struct {
	path     string // as it was given
	journal  *journal.Journal
	console  *console
	proposal *source.Proposal // nil until resume is called
	// showPending means that the pending file is the only way to undo all that was sent.
	showPending bool
}

func openUndo(f files, c *console) (*undoFile, error) {
	if f.undo == "" {
		return nil, nil
	}
	j, err := journal.Open(f.undo, func() { c.notef("Waiting for another run that uses %s.", f.undo) })
	if err != nil {
		return nil, err
	}
	if err := f.checkNotInput(j.Pending()); err != nil {
		j.Close()
		return nil, err
	}
	return &undoFile{path: f.undo, journal: j, console: c, showPending: true}, nil
}

// resume takes over the pending file of an unfinished run.
func (u *undoFile) resume(ctx context.Context, p *source.Proposal, account *source.Account) error {
	if u == nil {
		return nil
	}
	u.proposal = p
	unfinished, err := u.journal.Unfinished()
	if err == nil && !u.coversZonesOf(unfinished) {
		err = fmt.Errorf("%s, which is for another zone", u.journal.Pending())
	}
	if err != nil {
		u.showPending = false
		return fmt.Errorf("an unfinished run has left %w; give -undo another name", err)
	}
	if len(unfinished) == 0 {
		return nil
	}
	found, err := u.journal.Resume(unfinished, account.Check(ctx, unfinished))
	if found {
		u.console.notef("An unfinished run has applied some changes. The undo plan will cover those too.")
	}
	return err
}

// coversZonesOf reports whether this run is about every zone of some plans.
func (u *undoFile) coversZonesOf(plans changeset.ZonePlans) bool {
	ids := map[string]bool{}
	for _, zone := range u.proposal.Zones {
		ids[zone.Details.ID] = true
	}
	return !slices.ContainsFunc(plans, func(zone changeset.ZonePlan) bool { return !ids[zone.Plan.Zone().ID] })
}

// check returns an error if the proposal could not be undone.
func (u *undoFile) check(checked zones.Results) error {
	if u == nil {
		return nil
	}
	u.journal.Continue(checked)
	err := u.journal.Check(u.proposal.Plans())
	if err == nil {
		return nil
	}
	if u.proposal.Conceal != nil {
		err = u.proposal.Conceal(err)
	}
	return errors.Join(source.Wording(source.InNoFile).Explain(err), errors.New("nothing was applied: this plan can only be applied without -undo"))
}

func (u *undoFile) begin() error {
	if u == nil {
		return nil
	}
	if err := u.journal.Begin(u.proposal.Plans()); err != nil {
		return fmt.Errorf("nothing was applied: cannot write the -undo file: %w", err)
	}
	return nil
}

func (u *undoFile) record(plan *changeset.Plan, batch int) error {
	if u == nil {
		return nil
	}
	return u.journal.Record(plan, batch)
}

// finishSilently is finish for an attempt that another will follow.
func (u *undoFile) finishSilently(results zones.Results) error {
	if u == nil {
		return nil
	}
	_, err := u.journal.Finish(results)
	return err
}

// finish saves the plan that undoes the applied batches, and names it.
func (u *undoFile) finish(results zones.Results) error {
	if u == nil {
		return nil
	}
	written, err := u.journal.Finish(results)
	if err != nil {
		return err
	}
	u.showPending = countBatches(results, live.Unknown) > 0
	if written.Backup != "" {
		u.console.notef("The earlier undo plan is now %s.", written.Backup)
	}
	flags := applyFlags(u.proposal, u.path)
	if written.Undo != nil {
		u.console.notef("To undo the applied batches, run apply with: %s", flags)
		return nil
	}
	u.console.notef("This run is not known to have applied any batch, so %s was not written.", u.path)
	// The run before may have been killed with nothing left to do but to say this.
	if saved := u.journal.Saved(); allApplied(results) && saved != nil && u.coversZonesOf(saved) {
		u.console.notef("To undo the earlier run that wrote it, run apply with: %s", flags)
	}
	return nil
}

func (u *undoFile) close() {
	if u == nil {
		return
	}
	if pending := u.journal.Pending(); pending != "" && u.showPending {
		u.console.notef("To undo all that the unfinished run may have applied, run apply with: %s", applyFlags(u.proposal, pending))
	}
	u.journal.Close()
}
