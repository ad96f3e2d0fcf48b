// Package journal keeps the files of -undo. At every moment either the pending file or the
// undo file reverses all that has been sent, so the process can be killed at any time.
//
// A run calls Open and Resume, then Check, Begin, Record for each batch and Finish, and Close.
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
	"sync"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/outfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/zones"
)

// ownerOnly is the mode of the files, since a plan can hold sensitive values.
const ownerOnly = 0o600

// A Journal is an undo file that this process has locked.
type Journal struct {
	path   string
	unlock func()

	earlier changeset.ZonePlans // undoes what earlier runs of the same job applied
	resumed bool                // earlier comes from a pending file
	stages  map[string][]int    // the stage of each batch of this run, by zone ID

	recording sync.Mutex // Zones are sent side by side, and Record appends for all of them.
	pending   pendingFile
}

// Open locks the undo file at path. It calls waiting if another run holds the lock for long.
func Open(path string, waiting func()) (*Journal, error) {
	path = outfile.Resolve(path)
	unlock, err := lock(path+".lock", waiting)
	if err != nil {
		return nil, err
	}
	pending, err := findPending(path)
	if err != nil {
		unlock()
		return nil, err
	}
	return &Journal{path: path, unlock: unlock, pending: pendingFile{undo: path, path: pending}}, nil
}

// findPending returns the path of an undo file's pending file, or "". It passes over one of
// format 1, which does not say what was sent.
func findPending(undo string) (string, error) {
	numbers, err := numbersAfter(undo + ".pending")
	for _, n := range numbers {
		path := undo + ".pending" + strconv.Itoa(n)
		plans, _ := loadFile(path) // Resume reports a file that cannot be read.
		if len(plans) == 0 || plans[0].Plan.Direction() != changeset.UnknownDirection {
			return path, nil
		}
	}
	return "", err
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

// Close lets the next run have the undo file.
func (j *Journal) Close() { j.unlock() }

// Pending returns the path of the pending file, or "" if there is none.
func (j *Journal) Pending() string { return j.pending.path }

// Saved returns the plans that the undo file holds now, or nil if it holds no undo.
func (j *Journal) Saved() changeset.ZonePlans {
	plans, _ := loadFile(j.path) // A missing or empty file holds none.
	if len(plans) == 0 || plans[0].Plan.Direction() != changeset.Undo {
		return nil
	}
	return plans
}

// Begin creates the pending file for plans that are about to be sent.
func (j *Journal) Begin(plans changeset.ZonePlans) error {
	j.stages = map[string][]int{}
	for _, zone := range plans {
		j.stages[zone.Plan.Zone().ID] = zone.Stages
	}
	return j.pending.reset(j.earlier)
}

// Check returns an error if the undo file of plans could not be made, or would be too large
// to read again.
func (j *Journal) Check(plans changeset.ZonePlans) error {
	undo, err := plans.Inverse()
	if err != nil {
		return err
	}
	return recordfile.WritePlans(io.Discard, undo.Then(j.earlier))
}

// Record notes that a batch of one of Begin's plans is about to be sent. It is safe for
// concurrent use.
func (j *Journal) Record(plan *changeset.Plan, batch int) error {
	sent := sentBatch{Plan: plan.Select(func(i int) bool { return i == batch })}
	if stages := j.stages[plan.Zone().ID]; stages != nil {
		sent.Stage = stages[batch]
	}
	j.recording.Lock()
	defer j.recording.Unlock()
	if err := j.pending.append(sent); err != nil {
		return fmt.Errorf("recording the batch in the -undo file: %w", err)
	}
	return nil
}

// Written says what Finish did with the undo file.
type Written struct {
	Undo   changeset.ZonePlans // what the file now holds; nil if it was left as it was
	Backup string              // where its previous content is now, if it had any
}

// Finish writes the undo of the batches that this run and the earlier ones are known to have
// applied. It keeps the pending file if that is still needed.
func (j *Journal) Finish(results zones.Results) (Written, error) {
	own, err := results.Undo()
	if err != nil {
		return Written{}, err
	}
	var written Written
	if undo := changed(own).Then(j.earlier); len(undo) > 0 {
		backup, err := j.save(undo)
		if err != nil {
			return Written{}, fmt.Errorf("saving the undo plan: %w", err)
		}
		written = Written{undo, backup}
	}

	anyBatch := func(status live.Status) bool {
		return slices.ContainsFunc(results, func(r zones.Result) bool { return slices.Contains(r.Batches, status) })
	}
	switch {
	case anyBatch(live.Unknown):
		return written, nil
	case anyBatch(live.NotApplied) && j.resumed:
		return written, j.pending.reset(written.Undo) // The run that completes the job is to undo all of it.
	}
	return written, j.pending.remove()
}

// save replaces the undo file. An earlier one may undo batches that this run knows nothing
// about, so it is kept under a number above all others.
func (j *Journal) save(undo changeset.ZonePlans) (backup string, err error) {
	var data bytes.Buffer
	if err := recordfile.WritePlans(&data, undo); err != nil {
		return "", err
	}
	old, err := outfile.Read(j.path)
	if err != nil {
		return "", err
	}
	if len(old) > 0 && !bytes.Equal(old, data.Bytes()) {
		taken, err := numbersAfter(j.path + ".")
		if err != nil {
			return "", err
		}
		backup = j.path + "." + strconv.Itoa(slices.Max(append(taken, 0))+1)
		if err := outfile.Rename(j.path, backup); err != nil {
			return "", err
		}
	}
	return backup, outfile.Replace(j.path, data.Bytes(), ownerOnly)
}

// changed returns the plans that have batches.
func changed(plans changeset.ZonePlans) changeset.ZonePlans {
	return slices.DeleteFunc(slices.Clone(plans), func(zone changeset.ZonePlan) bool { return zone.Plan.Len() == 0 })
}
