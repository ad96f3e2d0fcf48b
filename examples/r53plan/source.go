package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
)

// A source is one way to say what should change. Each has a file of its own.
type source struct {
	name  string // as a usage error calls it
	given func(*settings) bool
	// load reads the source before the zone is listed, so that a typo costs no listing.
	load func(*settings, changeset.Zone, *console) (request, error)
	// replans says that the request means the same whatever else the zone holds, so a
	// stale plan of it can be made again.
	replans bool
}

// fileSources are those of plan and apply.
var fileSources = []source{desiredSource, changesSource, savedSource, terraformSource}

// A request is a loaded source. It reads what it needs of a zone, and plans.
type request func(context.Context, target) (*proposal, error)

// A proposal is a plan, and what its source has to say of it.
type proposal struct {
	plan        *changeset.Plan
	word        wording
	warnings    []string // beside the plan's own
	apexDiffers bool     // the source has other name servers than the zone, which keeps its own
}

// defineSources defines the flags that plan and apply share.
func (s *settings) defineSources(flags *flag.FlagSet) {
	s.defineZone(flags)
	s.defineUndotted(flags)
	s.options.defineForFiles(flags)
	nonEmpty(flags, &s.changes, "changes", "make the changes of the change batch in `file`, in place of DESIRED")
	nonEmpty(flags, &s.saved, "plan", "use the plan saved in `file`, in place of DESIRED")
	nonEmpty(flags, &s.terraform, "terraform", "use the Terraform plan in `file`, from 'terraform show -json', in place of DESIRED")
	nonEmpty(flags, &s.stateScript, "state-script", "with -terraform: write the commands that bring the state into line to `file`")
	nonEmpty(flags, &s.save, "save", "save the plan to `file`")
	flags.BoolVar(&s.markdown, "markdown", false, "print the plan as Markdown, for a pull request")
}

// chooseSource sets the one source that the command line gives.
func (s *settings) chooseSource() error {
	given := slices.DeleteFunc(slices.Clone(fileSources), func(from source) bool { return !from.given(s) })
	switch {
	case len(given) == 0:
		return errors.New("give the DESIRED file, a change batch with -changes, a saved plan with -plan, or a Terraform plan with -terraform")
	case len(given) > 1:
		return fmt.Errorf("%s takes the place of %s", given[1].name, given[0].name)
	}
	s.source = given[0]
	return errors.Join(s.checkFileNames(), checkSaved(s), checkTerraform(s))
}

// readInput calls read with a file or standard input, and with the name for its errors.
func readInput[T any](path string, stdin io.Reader, read func(io.Reader, string) (T, error)) (T, error) {
	if path == stdinName {
		return read(stdin, "standard input")
	}
	f, err := os.Open(path)
	if err != nil {
		var none T
		return none, &recordfile.Error{File: path, Err: errors.Unwrap(err)} // without the path again
	}
	defer f.Close()
	return read(f, path)
}

// readSets reads files as one list, and shows their warnings.
func readSets(paths []string, zone string, s *settings, c *console) (recordfile.File, error) {
	var all recordfile.File
	var errs []error
	for _, path := range paths {
		f, err := readInput(path, c.in, func(r io.Reader, name string) (*recordfile.File, error) {
			return recordfile.Load(r, name, recordfile.Origin(zone), recordfile.Undotted(s.undotted), recordfile.AllowInclude())
		})
		if err != nil {
			errs = append(errs, err)
			continue
		}
		for _, warning := range f.Warnings {
			c.notef("Warning: %v", warning)
		}
		all.Sets = append(all.Sets, f.Sets...)
		all.Positions = append(all.Positions, f.Positions...)
	}
	return all, errors.Join(errs...)
}
