package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/outfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

type exportOptions struct {
	zone   zoneFlags
	dir    string
	only   planFlags
	format recordfile.Format
}

func (o *exportOptions) define(flags *flag.FlagSet) {
	o.zone.define(flags)
	nonEmpty(flags, &o.dir, "dir", "write every zone of the account to a file of its own in `folder`")
	o.only.text(flags, "only", "export only the record sets that match `pattern[:TYPE,...]`; repeatable", withTypes(changeset.Only))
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
	switch {
	case len(args) > 0:
		return noArguments("export", args)
	case o.dir == "":
		return o.zone.validateLive("export")
	case len(o.only) > 0:
		return errors.New("-only cannot go with -dir, whose files each hold a whole zone")
	}
	return o.zone.validateNone("-dir")
}

func (o *exportOptions) run(ctx context.Context, c *console) (status, error) {
	env := o.zone.env(c, nil)
	if o.dir != "" {
		return statusDone, o.exportAll(ctx, env)
	}
	snapshot, err := env.Account.Read(ctx, env.Zone)
	if err != nil {
		return statusFailed, err
	}
	zone, sets := snapshot.Zone(), snapshot.Sets()
	var facts []recordfile.Fact
	if env.Account.KnowsVisibility() {
		facts = append(facts, recordfile.KnownVisibility)
	}
	if len(o.only) > 0 {
		facts = append(facts, recordfile.Partial)
		sets, err = o.filter(zone, sets, c)
	}
	if err != nil {
		return statusFailed, err
	}
	return statusDone, recordfile.Write(c.out, o.format, zone, sets, facts...)
}

// filter returns the record sets that -only matches.
func (o *exportOptions) filter(zone changeset.Zone, sets []types.ResourceRecordSet, c *console) ([]types.ResourceRecordSet, error) {
	matches, err := changeset.Filter(zone, o.only.options()...)
	if err != nil {
		return nil, err
	}
	all := len(sets)
	sets = slices.DeleteFunc(sets, func(set types.ResourceRecordSet) bool {
		key, _ := normalize.KeyOf(set) // Route 53 lists only valid names.
		return !matches(key)
	})
	c.notef("Exporting %d of %d record sets. Give the same -only when you apply the file.", len(sets), all)
	return sets, nil
}

// exportAll writes each zone that it can, and returns the errors of the others.
func (o *exportOptions) exportAll(ctx context.Context, env *source.Env) error {
	if err := env.Account.ListAll(ctx); err != nil {
		return err
	}
	zones := env.Account.Directory.Zones()
	names, err := recordfile.FileNames(zones, o.format)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(o.dir, 0o777); err != nil {
		return err
	}
	paths := map[string]string{}
	for i, zone := range zones {
		paths[zone.ID] = filepath.Join(o.dir, names[i])
	}

	written := 0
	err = env.Account.Directory.Read(ctx, func(zone changeset.Zone, snapshot *live.Snapshot) error {
		if err := o.writeFile(paths[zone.ID], zone, snapshot.Sets()); err != nil {
			return err
		}
		written++
		return nil
	})
	env.Notef("Exported %d of %s to %s.", written, text.Count(len(zones), "zone", "zones"), o.dir)
	folder, _ := env.ReadDir(o.dir) // An error means that there are no files to warn of.
	for _, entry := range folder {
		if !slices.Contains(names, filepath.Base(entry.Path)) {
			env.Notef("Warning: %s is not from this export, and was left as it is", entry.Path)
		}
	}
	return err
}

// writeFile replaces a zone's file only when the new one is complete, and keeps its mode.
func (o *exportOptions) writeFile(path string, zone changeset.Zone, sets []types.ResourceRecordSet) error {
	var data bytes.Buffer
	if err := recordfile.Write(&data, o.format, zone, sets, recordfile.KnownVisibility); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
	}
	return outfile.Replace(path, data.Bytes(), mode)
}
