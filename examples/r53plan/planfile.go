package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
)

// loadPlan reads a saved plan, which must be for the given zone.
func loadPlan(path string, zone changeset.Zone, stdin io.Reader) (*changeset.Plan, error) {
	plan, err := readInput(path, stdin, func(r io.Reader, name string) (*changeset.Plan, error) {
		plan, err := recordfile.LoadPlan(r, name)
		if err != nil {
			return nil, fmt.Errorf("%w; -plan takes what -save or -undo wrote", err)
		}
		return plan, nil
	})
	if err != nil {
		return nil, err
	}
	if err := checkZone(plan.Zone(), zone); err != nil {
		return nil, fmt.Errorf("%s: the plan %w", path, err)
	}
	return withoutUnsent(plan, path), nil
}

// A planHeader is the fields that say what kind of plan a file holds. docs/plans.md has them.
type planHeader struct {
	Format int    `json:"format"` // 0 if it is no plan
	ZoneID string `json:"zoneId"`
	Undoes string `json:"undoes"`
}

// readHeader returns the zero header for anything but a saved plan. It decodes no steps.
func readHeader(path string) planHeader {
	const limit = 128 << 20 // that of recordfile.LoadPlan
	f, err := os.Open(path)
	if err != nil {
		return planHeader{}
	}
	defer f.Close()
	var h planHeader
	if json.NewDecoder(io.LimitReader(f, limit)).Decode(&h) != nil {
		return planHeader{}
	}
	return h
}

// checkOutputs refuses a -save or -undo file whose replacement would lose something.
func checkOutputs(s *settings) error {
	if s.save != "" && s.undo != "" && resolve(s.save) == resolve(s.undo) {
		return errors.New("-save and -undo name the same file")
	}
	if _, err := checkOutput(s.undo, s); err != nil {
		return err
	}
	if err := checkScriptFile(s); err != nil {
		return err
	}
	replaced, err := checkOutput(s.save, s)
	switch {
	case replaced.Undoes != "":
		return fmt.Errorf("will not overwrite %s: it is an undo plan", s.save)
	case replaced.Format == 1:
		return fmt.Errorf("will not overwrite %s: it may be an undo plan, as format 1 does not say; remove it if it is not needed", s.save)
	}
	return err
}

// checkOutput returns the header of the plan that is at path, if there is one.
func checkOutput(path string, s *settings) (planHeader, error) {
	info, err := os.Stat(path)
	switch {
	case path == "" || errors.Is(err, fs.ErrNotExist):
		return planHeader{}, nil
	case err != nil:
		return planHeader{}, err
	case !info.Mode().IsRegular():
		return planHeader{}, fmt.Errorf("will not write to %s: it is not a regular file", path)
	case slices.ContainsFunc(s.inputs(), func(input string) bool { return isFile(info, input) }):
		return planHeader{}, fmt.Errorf("will not overwrite %s: it is an input", path)
	}
	// This covers the inputs that only an $INCLUDE names.
	h := readHeader(path)
	if info.Size() > 0 && h.Format == 0 {
		return h, fmt.Errorf("will not overwrite %s: it is not a saved plan", path)
	}
	return h, nil
}

func isFile(info fs.FileInfo, input string) bool {
	other, err := os.Stat(input)
	if input == stdinName {
		other, err = os.Stdin.Stat()
	}
	return err == nil && os.SameFile(info, other)
}

// resolve follows links as far as path exists, so that a rename goes through them.
func resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

func encodePlan(plan *changeset.Plan) ([]byte, error) {
	var file bytes.Buffer
	err := recordfile.WritePlan(&file, plan)
	return file.Bytes(), err
}

func savePlan(path string, plan *changeset.Plan) error {
	data, err := encodePlan(plan)
	if err != nil {
		return err
	}
	return replaceFile(resolve(path), data)
}

// replaceFile replaces path whole or not at all, by a file that only its owner can read.
func replaceFile(path string, data []byte) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".r53plan*")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	err = errors.Join(err, f.Sync(), f.Close())
	if err == nil {
		err = rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // a leftover does no harm
	}
	return err
}

// rename renames a file so that a loss of power does not take that back.
func rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(to)); err == nil {
		_ = dir.Sync() // not every system can
		dir.Close()
	}
	return nil
}
