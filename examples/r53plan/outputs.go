package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/outfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
)

// files are the files that a command line names. Any path may be empty.
type files struct {
	inputs                  []string
	save, undo, stateScript string
}

// check rejects a -save or -undo file whose replacement would lose something.
func (f files) check() error {
	for flag, other := range map[string]string{"-save": f.save, "-state-script": f.stateScript} {
		if other != "" && f.undo != "" && outfile.Resolve(other) == outfile.Resolve(f.undo) {
			return fmt.Errorf("%s and -undo name the same file", flag)
		}
	}
	if _, err := f.replacedPlans(f.undo); err != nil {
		return err
	}
	replaced, err := f.replacedPlans(f.save)
	for _, zone := range replaced {
		switch zone.Plan.Direction() {
		case changeset.Undo:
			return fmt.Errorf("will not overwrite %s: it is an undo plan", f.save)
		case changeset.UnknownDirection:
			return fmt.Errorf("will not overwrite %s: it may be an undo plan, as format 1 does not say; remove it if it is not needed", f.save)
		}
	}
	return err
}

// replacedPlans returns the plans that writing to path would replace. It rejects any other
// content, which also protects the inputs that only an $INCLUDE names.
func (f files) replacedPlans(path string) (changeset.ZonePlans, error) {
	if err := f.checkNotInput(path); err != nil {
		return nil, err
	}
	old, err := outfile.Read(path)
	if len(old) == 0 {
		return nil, err
	}
	plans, err := recordfile.LoadPlans(bytes.NewReader(old), path)
	if err != nil {
		return nil, fmt.Errorf("will not overwrite %s: it is not a saved plan", path)
	}
	return plans, nil
}

func (f files) checkNotInput(path string) error {
	output, _ := os.Stat(path) // SameFile is false for a missing file.
	isOutput := func(inputPath string) bool {
		input, _ := os.Stat(inputPath)
		if inputPath == source.Stdin {
			input, _ = os.Stdin.Stat()
		}
		return os.SameFile(input, output)
	}
	if slices.ContainsFunc(f.inputs, isOutput) {
		return fmt.Errorf("will not overwrite %s: it is an input", path)
	}
	return nil
}

func savePlans(path string, plans changeset.ZonePlans) error {
	var data bytes.Buffer
	if err := recordfile.WritePlans(&data, plans); err != nil {
		return err
	}
	return outfile.Replace(path, data.Bytes(), outfile.OwnerOnly)
}
