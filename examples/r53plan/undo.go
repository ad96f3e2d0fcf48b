package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
)

// An undoFile is the -undo file while a plan is applied.
type undoFile struct {
	path string
	// pending holds the whole plan's inverse. Writing it first proves that the undo
	// plan can be made and saved, and leaves one behind if the process is killed.
	pending string
	keep    bool // pending is the only undo plan there is
}

func stageUndo(path string, plan *changeset.Plan) (*undoFile, error) {
	inverse, err := plan.Inverse()
	if err != nil {
		return nil, errors.Join(err, errors.New("nothing was applied: this plan can only be applied without -undo"))
	}
	pending, err := stage(resolve(path), inverse)
	if err != nil {
		return nil, fmt.Errorf("nothing was applied: cannot write the -undo file: %w", err)
	}
	return &undoFile{path: path, pending: pending}, nil
}

func (u *undoFile) close() {
	if !u.keep {
		_ = os.Remove(u.pending) // a leftover does no harm
	}
}

// finish saves the plan that undoes the applied batches, if there are any.
func (u *undoFile) finish(result *live.Result, c *console) error {
	if slices.Contains(result.Batches, live.Unknown) {
		u.keep = true
		c.notef("If the unknown batches were applied, this undoes them and the rest: -plan %s", u.pending)
	}
	if !slices.Contains(result.Batches, live.Applied) {
		c.notef("No batch is known to be applied, so %s was not written.", u.path)
		return nil
	}
	if err := u.save(result, c); err != nil {
		u.keep = true
		return fmt.Errorf("saving the undo plan: %w; the whole plan's inverse is in %s", err, u.pending)
	}
	c.notef("To undo the applied batches, run apply with: -plan %s", u.path)
	return nil
}

func (u *undoFile) save(result *live.Result, c *console) error {
	undo, err := result.Undo()
	if err != nil {
		return err
	}
	// An earlier undo plan may be for batches that this run knows nothing of.
	path := resolve(u.path)
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		backup := freeName(path)
		if err := os.Rename(path, backup); err != nil {
			return err
		}
		c.notef("The earlier undo plan is now %s.", backup)
	}
	return savePlan(path, undo)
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
