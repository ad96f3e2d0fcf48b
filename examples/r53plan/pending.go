package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/r53plan/r53plan/changeset"
)

// A pendingFile holds the inverse of a whole plan while that is applied. It is named
// UNDO.pendingN, where N is how many of its last batches undo something that may have
// been sent. So a rename records each batch, at once and at no cost in a large plan.
type pendingFile struct {
	undo   string // the path of the -undo file
	needed int    // N, or noFile
}

const noFile = -1

func (p *pendingFile) exists() bool { return p.needed != noFile }

func (p *pendingFile) name() string { return p.undo + ".pending" + strconv.Itoa(p.needed) }

var pendingName = regexp.MustCompile(`^(.+)\.pending(0|[1-9]\d{0,8})$`)

// asPending returns the pending file at a path, or nil if it is another kind of file. The
// number of a format 1 file means nothing.
func asPending(path string) *pendingFile {
	parts := pendingName.FindStringSubmatch(path)
	if parts == nil || readHeader(path).Undoes != "whole plan" {
		return nil
	}
	needed, _ := strconv.Atoi(parts[2]) // at most nine digits
	return &pendingFile{parts[1], needed}
}

// findPending returns the pending file of an -undo file, which may not exist yet.
func findPending(undo string) (*pendingFile, error) {
	dir := filepath.Dir(undo)
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if p := asPending(filepath.Join(dir, entry.Name())); p != nil && p.undo == undo {
			return p, nil
		}
	}
	return &pendingFile{undo, noFile}, err
}

// withoutUnsent leaves out of a pending file's plan what undoes batches that were never sent.
func withoutUnsent(plan *changeset.Plan, path string) *changeset.Plan {
	p := asPending(path)
	if p == nil {
		return plan
	}
	unsent := plan.Len() - p.needed
	return plan.Select(func(batch int) bool { return batch >= unsent })
}

// write replaces the file. Its old number stays until the plan is in, since too high a
// number only leaves more batches to be looked up in the zone.
func (p *pendingFile) write(inverse *changeset.Plan, needed int) error {
	next := pendingFile{p.undo, p.needed}
	if !p.exists() {
		next.needed = needed
	}
	if err := savePlan(next.name(), inverse); err != nil {
		return err
	}
	*p = next
	return p.need(needed)
}

func (p *pendingFile) need(batches int) error {
	next := pendingFile{p.undo, batches}
	if next == *p {
		return nil
	}
	if err := rename(p.name(), next.name()); err != nil {
		return err
	}
	*p = next
	return nil
}

func (p *pendingFile) remove() error {
	if !p.exists() {
		return nil
	}
	name := p.name()
	p.needed = noFile
	return os.Remove(name)
}

// lock makes runs with one -undo file take turns, so that none takes another's pending
// file for that of a run that was killed. It calls waiting if that takes long.
func lock(path string, waiting func()) (unlock func(), err error) {
	notice := time.AfterFunc(time.Second, waiting)
	defer notice.Stop()
	for {
		f, err := lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return nil, err
		}
		info, err := f.Stat()
		if err == nil && isFile(info, path) { // and not one that its holder has removed
			return func() {
				_ = os.Remove(path) // a leftover does no harm
				f.Close()
			}, nil
		}
		f.Close()
		if err != nil {
			return nil, err
		}
	}
}
