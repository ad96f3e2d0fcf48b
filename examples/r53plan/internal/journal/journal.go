// Package journal keeps the files of -undo. At every moment either the pending file or the
// undo file reverses all that has been sent, so the process can be killed at any time.
package journal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/outfile"
)

// A Journal is an undo file that this process has locked. A run calls Resume, Prepare, Begin,
// Record for each batch, Finish and Close. The methods of a nil Journal do nothing.
type Journal struct {
	name    string // the undo file as the user named it
	notef   func(format string, args ...any)
	unlock  func()
	pending pendingFile

	zoneIDs map[string]bool               // the zones that this run is about
	plans   map[string]changeset.ZonePlan // what it is to send, by zone ID
	staged  bool                          // whether those have several stages
	earlier changeset.ZonePlans           // undoes what earlier runs of the same job applied
	resumed bool                          // whether earlier comes from a pending file

	// These decide what Close says.
	finished, written bool // Finish has been called; it has written the undo file.
	offerEarlier      bool // The undo file is that of an earlier run of the same job.
	offerPending      bool // The pending file is the only way to undo all that was sent.
}

// Open locks an undo file, and waits for that if another run has it. With no name, it
// returns nil.
func Open(name string, notef func(format string, args ...any)) (*Journal, error) {
	if name == "" {
		return nil, nil
	}
	path := outfile.Resolve(name)
	unlock, err := lock(path+".lock", func() { notef("Waiting for another run that uses %s.", name) })
	if err != nil {
		return nil, err
	}
	pending, err := findPending(path)
	if err != nil {
		unlock()
		return nil, err
	}
	return &Journal{name: name, notef: notef, unlock: unlock, pending: pendingFile{undo: path, path: pending}, offerPending: true}, nil
}

// Pending returns the path of the pending file, or "" if there is none.
func (j *Journal) Pending() string {
	if j == nil {
		return ""
	}
	return j.pending.path
}

// Prepare takes the plans to send and, if they were saved, their state in the zones. It returns
// an error if they could not be undone, or the undo file would be too large to read again.
func (j *Journal) Prepare(plans changeset.ZonePlans, state live.Results) error {
	if j == nil {
		return nil
	}
	if saved := j.saved(); !j.resumed && undoesPartOf(saved, state) {
		j.earlier = saved
	}
	j.plans, j.staged = map[string]changeset.ZonePlan{}, plans.StageCount() > 1
	for _, zone := range plans {
		j.plans[zone.Plan.Zone().ID] = zone
	}
	undo, err := plans.Inverse()
	if err != nil {
		return err
	}
	return recordfile.WritePlans(io.Discard, join(undo, j.earlier))
}

// Begin creates the pending file.
func (j *Journal) Begin() error {
	if j == nil {
		return nil
	}
	return j.pending.reset(j.earlier)
}

// Record notes that a batch is about to be sent. It is safe for concurrent use.
func (j *Journal) Record(plan *changeset.Plan, batch int) error {
	if j == nil {
		return nil
	}
	sent := sentBatch{Stage: j.plans[plan.Zone().ID].StageOf(batch), Plan: plan.Select(func(i int) bool { return i == batch })}
	if err := j.pending.append(sent); err != nil {
		return fmt.Errorf("recording the batch in the -undo file: %w", err)
	}
	return nil
}

// Finish saves the undo of the batches that this run and the earlier ones have applied, or
// may have. It keeps the pending file if that is still needed.
func (j *Journal) Finish(results live.Results) error {
	if j == nil {
		return nil
	}
	anyBatch := func(status live.Status) bool {
		return slices.ContainsFunc(results, func(r live.ZoneResult) bool { return slices.Contains(r.Result.Batches, status) })
	}
	own, err := results.Undo()
	if err != nil {
		return err
	}
	undo := join(own, j.earlier)
	if len(undo) > 0 {
		if err := j.save(undo); err != nil {
			return fmt.Errorf("saving the undo plan: %w", err)
		}
		j.written = true
	} else if !anyBatch(live.NotApplied) && !anyBatch(live.Unknown) {
		// The run before may have been killed with nothing left to do but to name the file.
		saved := j.saved()
		j.offerEarlier = saved != nil && j.isAbout(saved)
	}

	j.finished = true
	j.offerPending = anyBatch(live.Unknown)
	switch {
	case j.offerPending:
		return nil
	case anyBatch(live.NotApplied) && (j.resumed || j.staged && len(undo) > 0):
		// The run that completes the job is to undo all of it, and so keep its stages in order.
		return j.pending.reset(undo)
	}
	return j.pending.remove()
}

// Close says which file to apply for an undo, and lets the next run have the undo file.
// Flags returns the flags that apply a file.
func (j *Journal) Close(flags func(path string) string) {
	if j == nil {
		return
	}
	switch {
	case j.written:
		j.notef("To undo the applied batches, run apply with: %s", flags(j.name))
	case j.offerEarlier:
		j.notef("To undo the earlier run that wrote %s, run apply with: %s", j.name, flags(j.name))
	case j.finished:
		j.notef("This run is not known to have applied any batch, so %s was not written.", j.name)
	}
	if j.offerPending && j.pending.path != "" {
		j.notef("To undo all that the unfinished run may have applied, run apply with: %s", flags(j.pending.path))
	}
	j.unlock()
}

// saved returns the plans of the undo file, or nil if it holds no undo.
func (j *Journal) saved() changeset.ZonePlans {
	plans, _ := loadFile(j.pending.undo) // A missing or empty file holds none.
	if len(plans) == 0 || plans[0].Plan.Direction() != changeset.Undo {
		return nil
	}
	return plans
}

// save replaces the undo file. An earlier one may undo batches that this run knows nothing
// about, so it is kept, under a number above all others.
func (j *Journal) save(undo changeset.ZonePlans) error {
	var data bytes.Buffer
	if err := recordfile.WritePlans(&data, undo); err != nil {
		return err
	}
	path := j.pending.undo
	old, err := outfile.Read(path)
	if err != nil {
		return err
	}
	if len(old) > 0 && !bytes.Equal(old, data.Bytes()) {
		taken, err := numbersAfter(path + ".")
		if err != nil {
			return err
		}
		backup := path + "." + strconv.Itoa(slices.Max(append(taken, 0))+1)
		if err := outfile.Rename(path, backup); err != nil {
			return err
		}
		j.notef("The earlier undo plan is now %s.", backup)
	}
	return outfile.Replace(path, data.Bytes(), outfile.OwnerOnly)
}

// numbersAfter returns each N for which there is a file named prefix followed by N.
func numbersAfter(prefix string) ([]int, error) {
	entries, err := os.ReadDir(filepath.Dir(prefix))
	var numbers []int
	for _, entry := range entries {
		suffix, hasPrefix := strings.CutPrefix(entry.Name(), filepath.Base(prefix))
		if n, err := strconv.Atoi(suffix); hasPrefix && err == nil && suffix == strconv.Itoa(n) {
			numbers = append(numbers, n)
		}
	}
	return numbers, err
}

// join returns the undo of a run and then of the runs before it. One zone needs no stages,
// which would only make the undo wait for INSYNC.
func join(later, earlier changeset.ZonePlans) changeset.ZonePlans {
	joined := changed(later).Then(earlier)
	if len(joined) == 1 {
		joined[0].Stages = nil
	}
	return joined
}

// changed returns the plans that have batches.
func changed(plans changeset.ZonePlans) changeset.ZonePlans {
	return slices.DeleteFunc(slices.Clone(plans), func(zone changeset.ZonePlan) bool { return zone.Plan.Len() == 0 })
}
