package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
)

type checkOptions struct {
	zone     zoneFlags
	undotted recordfile.Reading
	files    []string
}

func (o *checkOptions) define(flags *flag.FlagSet) {
	o.zone.define(flags)
	defineUndotted(flags, &o.undotted)
}

func (o *checkOptions) validate(args []string) error {
	o.files = args
	switch {
	case len(args) == 0:
		return o.zone.validateLive("check")
	case o.zone.name == "":
		return errors.New("to check a file, give the zone's name with -zone")
	}
	return errors.Join(o.zone.validateOneID(), validateInputs(args))
}

func (o *checkOptions) run(ctx context.Context, c *console) (status, error) {
	env := o.zone.env(c, nil)
	env.Undotted = o.undotted
	zone, file, err := o.read(ctx, env)
	if err != nil {
		return statusFailed, err
	}
	findings, err := changeset.Audit(zone, file.Sets)
	if err != nil {
		return statusFailed, source.Wording(source.InNoFile).Explain(err)
	}
	word := recordfile.Describe(file.Sets, file.Positions)
	out := bufio.NewWriter(c.out) // Flush returns its first error.
	for _, finding := range findings {
		fmt.Fprintln(out, word(finding))
	}
	fmt.Fprintf(out, "Record sets: %d. Findings: %d.\n", len(file.Sets), len(findings))
	if len(findings) > 0 {
		return statusFound, out.Flush()
	}
	return statusDone, out.Flush()
}

// read returns the record sets of the files, or else those of the live zone.
func (o *checkOptions) read(ctx context.Context, env *source.Env) (changeset.Zone, recordfile.File, error) {
	if len(o.files) > 0 {
		file, err := env.ReadFiles(o.zone.name, o.files...)
		for _, warning := range file.Warnings {
			env.Notef("Warning: %v", warning)
		}
		return env.Zone, file, err
	}
	snapshot, err := env.Account.Read(ctx, env.Zone)
	if err != nil {
		return changeset.Zone{}, recordfile.File{}, err
	}
	return snapshot.Zone(), recordfile.File{Sets: snapshot.Sets()}, nil
}
