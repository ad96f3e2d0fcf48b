package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// An undoer keeps a way back while plans are applied. Its methods are in the order of
// their calls.
type undoer interface {
	// resume takes in what an unfinished run has applied.
	resume(context.Context) error
	// inverse returns what stage needs, or why the plan cannot be undone.
	inverse(*changeset.Plan) (*changeset.Plan, error)
	// stage saves the inverse of a plan of so many batches, before any is sent.
	stage(inverse *changeset.Plan, batches int) error
	// cover records that a batch is about to be sent.
	cover(batch int) error
	// finish saves the plan that undoes the applied batches, and names it.
	finish(*live.Result) error
	close()
}

// noUndo is the undoer without -undo.
type noUndo struct{}

func (noUndo) resume(context.Context) error                     { return nil }
func (noUndo) inverse(*changeset.Plan) (*changeset.Plan, error) { return nil, nil }
func (noUndo) stage(*changeset.Plan, int) error                 { return nil }
func (noUndo) cover(int) error                                  { return nil }
func (noUndo) finish(*live.Result) error                        { return nil }
func (noUndo) close()                                           {}

// An undoFile is the undoer of -undo. At every moment either its pending file or the file
// itself undoes all that has been sent, so the process may be killed at any.
type undoFile struct {
	path    string // as it was given
	zone    *connection
	console *console
	unlock  func()
	pending *pendingFile

	earlier *changeset.Plan // what unfinished runs have applied; nil if nothing
	spare   int             // the staged inverse's batches beyond one for each of the plan's
	named   bool            // the user has been told which file to apply
}

func openUndo(s *settings, zone *connection, c *console) (undoer, error) {
	if s.undo == "" {
		return noUndo{}, nil
	}
	path := resolve(s.undo)
	unlock, err := lock(path+".lock", func() { c.notef("Waiting for another run that uses %s.", s.undo) })
	if err != nil {
		return nil, err
	}
	pending, err := findPending(path)
	if err == nil && pending.exists() {
		_, err = checkOutput(pending.name(), s)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return &undoFile{path: s.undo, zone: zone, console: c, unlock: unlock, pending: pending}, nil
}

// resume looks at the zone, since the last batch that was sent may not have been applied,
// and some may have been undone since.
func (u *undoFile) resume(ctx context.Context) error {
	u.earlier = nil
	if !u.pending.exists() {
		return nil
	}
	undo, err := loadPlan(u.pending.name(), u.zone.details, nil)
	if err != nil {
		u.named = true // it is of no use for this zone
		return fmt.Errorf("an unfinished run has left %w; give -undo another name", err)
	}
	checked, checkErr := u.zone.Check(ctx, undo)
	if slices.Contains(checked.Batches, live.Unknown) { // a stale undo plan is kept all the same
		return fmt.Errorf("finding what an unfinished run has applied: %w", checkErr)
	}
	needed := undo.Select(func(batch int) bool { return checked.Batches[batch] != live.Applied })
	if needed.Len() == 0 || isOverwritten(needed, checkErr) {
		return u.pending.remove()
	}
	u.console.notef("An unfinished run has changed the zone. The undo plan will cover that too.")
	u.earlier, err = needed.Inverse()
	return err
}

// isOverwritten reports whether an undo plan's check has found someone else's edit at each
// of its keys. Nothing then shows that its batches were applied, and an undo that covered
// them would take those edits back.
func isOverwritten(undo *changeset.Plan, checkErr error) bool {
	problems, _ := errors.AsType[changeset.Problems](checkErr)
	edited := map[normalize.Key]bool{}
	for _, p := range problems {
		edited[p.Key] = edited[p.Key] || p.Rule == rule.DeleteExact || p.Rule == rule.CreateExists
	}
	return !slices.ContainsFunc(undo.Steps(), func(step changeset.Step) bool { return !edited[step.Key] })
}

// inverse undoes the plan, and then the unfinished runs.
func (u *undoFile) inverse(plan *changeset.Plan) (*changeset.Plan, error) {
	own, err := plan.Inverse()
	if err != nil || u.earlier == nil {
		return own, err
	}
	earlier, err := u.earlier.Inverse()
	return own.Then(earlier), err
}

func (u *undoFile) stage(inverse *changeset.Plan, batches int) error {
	u.spare = inverse.Len() - batches
	return u.pending.write(inverse, u.spare)
}

func (u *undoFile) cover(batch int) error {
	if err := u.pending.need(u.spare + batch + 1); err != nil {
		return fmt.Errorf("recording it in the -undo file: %w", err)
	}
	return nil
}

func (u *undoFile) finish(result *live.Result) error {
	applied := result.Plan.Select(func(batch int) bool { return result.Batches[batch] == live.Applied })
	switch {
	case applied.Len() > 0:
		applied = u.earlier.Then(applied)
	case u.earlier != nil:
		applied = u.earlier
	}
	if applied.Len() > 0 {
		if err := u.save(applied); err != nil {
			return fmt.Errorf("saving the undo plan: %w", err)
		}
	}
	u.tell(applied.Len() > 0, isInPlace(result))

	if u.pending.exists() && slices.Contains(result.Batches, live.Unknown) {
		return nil // close names it
	}
	u.named = true
	if !isInPlace(result) && u.earlier != nil {
		return nil // the run that does finish is to cover all
	}
	return u.pending.remove()
}

func (u *undoFile) tell(written, finished bool) {
	flags := applyFlags(u.zone.shownID, u.path)
	if written {
		u.console.notef("To undo the applied batches, run apply with: %s", flags)
		return
	}
	u.console.notef("No batch is known to be applied, so %s was not written.", u.path)
	// The run before may have been killed with nothing left to do but to say this.
	if h := readHeader(u.path); finished && h.Undoes != "" && h.ZoneID == u.zone.details.ID {
		u.console.notef("To undo the earlier run that wrote it, run apply with: %s", flags)
	}
}

func (u *undoFile) save(applied *changeset.Plan) error {
	whole := live.Result{Plan: applied, Batches: slices.Repeat([]live.Status{live.Applied}, applied.Len())}
	undo, err := whole.Undo()
	if err != nil {
		return err
	}
	data, err := encodePlan(undo)
	if err != nil {
		return err
	}
	// An earlier undo plan may be for batches that this run knows nothing of.
	path := resolve(u.path)
	old, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		return err
	}
	if len(old) > 0 && !bytes.Equal(old, data) {
		backup := freeName(path)
		if err := rename(path, backup); err != nil {
			return err
		}
		u.console.notef("The earlier undo plan is now %s.", backup)
	}
	return replaceFile(path, data)
}

// close names the pending file, if that is the only way back from all that was sent.
func (u *undoFile) close() {
	if u.pending.exists() && !u.named {
		u.console.notef("To undo all that the unfinished run may have applied, run apply with: %s", applyFlags(u.zone.shownID, u.pending.name()))
	}
	u.unlock()
}

// freeName returns the first of path.1, path.2 and so on that is not taken.
func freeName(path string) string {
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.%d", path, n)
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}
