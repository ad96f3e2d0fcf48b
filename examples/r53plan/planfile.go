package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/r53plan/r53plan/changeset"
)

// loadPlan reads a saved plan, which must be for the given zone.
func loadPlan(path string, zone changeset.Zone, stdin io.Reader) (*changeset.Plan, error) {
	const limit = 1 << 30
	r := stdin
	if path != stdinName {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		r = f
	}
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(r, limit), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	plan := new(changeset.Plan)
	if err := json.Unmarshal(data, plan); err != nil {
		return nil, fmt.Errorf("%s: %w; -plan takes what -save or -undo wrote", path, err)
	}
	if err := checkZone(plan.Zone(), zone); err != nil {
		return nil, fmt.Errorf("%s: the plan %w", path, err)
	}
	return plan, nil
}

// checkOutputs refuses a -save or -undo file whose replacement would lose something.
func checkOutputs(s *settings) error {
	if s.save != "" && s.undo != "" && resolve(s.save) == resolve(s.undo) {
		return errors.New("-save and -undo name the same file")
	}
	for _, path := range []string{s.save, s.undo} {
		info, err := os.Stat(path)
		if path == "" || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("will not write to %s: it is not a regular file", path)
		}
		if isFile(info, s.desired) || isFile(info, s.current) || isFile(info, s.saved) {
			return fmt.Errorf("will not overwrite %s: it is an input", path)
		}
		// This covers the inputs that only an $INCLUDE names.
		if info.Size() > 0 && !startsAsPlan(path) {
			return fmt.Errorf("will not overwrite %s: it is not a saved plan", path)
		}
	}
	return nil
}

// startsAsPlan looks only at the first field: loading a large plan would take as
// long as making the new one.
func startsAsPlan(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	dec := json.NewDecoder(f)
	brace, _ := dec.Token() // nil after an error
	field, _ := dec.Token()
	return brace == json.Delim('{') && field == "format"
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

// stage writes a plan to a new file beside path, and returns that file's name.
// Renaming it then replaces path whole or not at all.
func stage(path string, plan *changeset.Plan) (string, error) {
	data, err := json.MarshalIndent(plan, "", "  ")
	if err != nil {
		return "", err
	}
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".pending*")
	if err != nil {
		return "", err
	}
	_, err = f.Write(append(data, '\n'))
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}

func savePlan(path string, plan *changeset.Plan) error {
	path = resolve(path)
	staged, err := stage(path, plan)
	if err != nil {
		return err
	}
	if err := os.Rename(staged, path); err != nil {
		return errors.Join(err, os.Remove(staged))
	}
	return nil
}
