package main

import (
	"context"
	"errors"
	"flag"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/recordfile"
)

type exportOptions struct {
	zone   zoneFlags
	format recordfile.Format
}

func (o *exportOptions) define(flags *flag.FlagSet) {
	o.zone.define(flags)
	o.format = recordfile.YAML
	flags.Func("format", "write this `format`: yaml, json or zone (default yaml)", func(value string) error {
		o.format = recordfile.Format(strings.ToLower(value))
		if !slices.Contains([]recordfile.Format{recordfile.YAML, recordfile.JSON, recordfile.ZoneFile}, o.format) {
			return errors.New("want yaml, json or zone")
		}
		return nil
	})
}

func (o *exportOptions) validate(args []string) error {
	return errors.Join(noArguments("export", args), o.zone.validateLive("export"))
}

func (o *exportOptions) run(ctx context.Context, c *console) (status, error) {
	env := o.zone.env(c, nil)
	snapshot, err := env.Account.Read(ctx, env.Zone)
	if err != nil {
		return statusFailed, err
	}
	return statusDone, recordfile.Write(c.out, o.format, snapshot.Zone(), snapshot.Sets())
}
