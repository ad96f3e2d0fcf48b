package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

type checkOptions struct {
	zone             zoneFlags
	files            []string
	dir              string
	all, json        bool
	undotted         recordfile.Reading
	planning, ignore planFlags
}

func (o *checkOptions) define(flags *flag.FlagSet) {
	o.zone.define(flags)
	defineUndotted(flags, &o.undotted)
	o.planning.defineDefaultTTL(flags)
	o.ignore.text(flags, "ignore", "leave out the findings about record sets that match `pattern[:TYPE,...]`; repeatable", withTypes(changeset.Ignore))
	nonEmpty(flags, &o.dir, "dir", "check the zones of the files in `folder` together, offline")
	flags.BoolVar(&o.all, "all", false, "check all the account's zones together")
	flags.BoolVar(&o.json, "json", false, "print the findings as JSON")
}

func (o *checkOptions) validate(args []string) error {
	o.files = args
	switch {
	case o.dir != "" && o.all:
		return errors.New("choose one of -dir and -all")
	case o.dir != "":
		return errors.Join(noArguments("check -dir", args), o.zone.validateNone("-dir"))
	case o.all:
		return errors.Join(noArguments("check -all", args), o.zone.validateNone("-all"))
	case len(args) == 0:
		return o.zone.validateLive("check")
	case o.zone.name == "":
		return errors.New("to check a file, give the zone's name with -zone")
	}
	return errors.Join(o.zone.validateOneID(), validateInputs(args))
}

// A checkReport is the output of check. Its JSON fields are stable.
type checkReport struct {
	Zones      int       `json:"zones"`
	RecordSets int       `json:"recordSets"`
	Ignored    int       `json:"ignored"`
	Findings   []finding `json:"findings"`
}

type finding struct {
	Zone    string `json:"zone"`
	ZoneID  string `json:"zoneId,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"` // the line that is printed without -json

	Rule    normalize.Rule  `json:"rule"`
	Key     normalize.Key   `json:"key,omitzero"`
	Related []normalize.Key `json:"related,omitempty"`
	Cause   string          `json:"cause"`
	Fix     string          `json:"fix,omitempty"`
}

// A checkedZone is a zone to audit. The other fields are zero for a live one.
type checkedZone struct {
	changeset.ZoneInput
	positions []recordfile.Position
	path      string // the zone's file in a folder
}

// findingMaker returns a function that places the zone's problems in its files.
func (z checkedZone) findingMaker() func(*changeset.Problem) finding {
	locate := recordfile.Locate(z.Desired, z.positions)
	withoutPlace := recordfile.Describe(nil, nil)
	return func(p *changeset.Problem) finding {
		at := cmp.Or(locate(p), recordfile.Position{File: z.path})
		f := finding{
			Zone: z.Zone.Name, ZoneID: z.Zone.ID, File: at.File, Line: at.Line, Message: withoutPlace(p),
			Rule: p.Rule, Key: p.Key, Related: p.Related, Cause: p.Cause, Fix: p.Fix,
		}
		if at.File != "" {
			f.Message = at.String() + ": " + f.Message
		}
		return f
	}
}

// run reports on the zones that could be read, even if it fails because of others.
func (o *checkOptions) run(ctx context.Context, c *console) (status, error) {
	env := o.zone.env(c, nil)
	env.Undotted, env.AllowPartial = o.undotted, true
	zones, readErr := o.read(ctx, env)
	if len(zones) == 0 && readErr != nil {
		return statusFailed, readErr
	}
	report, auditErr := o.audit(zones)
	if report.Zones == 0 && auditErr != nil {
		return statusFailed, errors.Join(readErr, auditErr)
	}
	_, writeErr := c.out.Write(o.render(report))
	if len(report.Findings) > 0 {
		return statusFound, errors.Join(readErr, auditErr, writeErr)
	}
	return statusDone, errors.Join(readErr, auditErr, writeErr)
}

func (o *checkOptions) read(ctx context.Context, env *source.Env) ([]checkedZone, error) {
	var zones []checkedZone
	addLive := func(zone changeset.Zone, snapshot *live.Snapshot) error {
		zones = append(zones, checkedZone{ZoneInput: changeset.ZoneInput{Zone: zone, Current: snapshot.Sets()}})
		return nil
	}
	addFile := func(zone changeset.Zone, file *recordfile.File, path string) {
		env.NoteWarnings(file)
		zones = append(zones, checkedZone{changeset.ZoneInput{Zone: zone, Desired: file.Sets, Options: o.planning.options()}, file.Positions, path})
	}

	switch {
	case o.all:
		if err := env.Account.ListAll(ctx); err != nil {
			return nil, err
		}
		err := env.Account.Directory.Read(ctx, addLive)
		slices.SortFunc(zones, func(a, b checkedZone) int { return strings.Compare(a.Zone.Name+a.Zone.ID, b.Zone.Name+b.Zone.ID) })
		return zones, err
	case o.dir != "":
		folder, err := env.ReadDir(o.dir)
		errs := []error{err}
		for _, entry := range folder.Offline() {
			file, err := entry.Load()
			if err != nil {
				errs = append(errs, err)
				continue
			}
			addFile(entry.Zone, file, entry.Path)
		}
		return zones, errors.Join(errs...)
	case len(o.files) > 0:
		file, err := env.ReadFiles(o.zone.name, o.files...)
		if err != nil {
			return nil, err
		}
		addFile(env.Zone, &file, "")
		return zones, nil
	}
	snapshot, err := env.Account.Read(ctx, env.Zone)
	if err != nil {
		return nil, err
	}
	err = addLive(snapshot.Zone(), snapshot)
	return zones, err
}

func (o *checkOptions) audit(zones []checkedZone) (checkReport, error) {
	inputs := make([]changeset.ZoneInput, len(zones))
	for i, zone := range zones {
		inputs[i] = zone.ZoneInput
	}
	report := checkReport{Findings: []finding{}}
	var errs []error
	for i, audit := range changeset.AuditZones(inputs) {
		zone := zones[i]
		isReported, err := changeset.Filter(zone.Zone, o.ignore.options()...)
		if err != nil {
			return checkReport{}, err
		}
		toFinding := zone.findingMaker()
		if audit.Err != nil {
			errs = append(errs, source.Wording(func(p *changeset.Problem) string { return toFinding(p).Message }).Explain(audit.Err))
			continue
		}
		report.Zones++
		report.RecordSets += len(zone.Current) + len(zone.Desired)
		for _, problem := range audit.Findings {
			if !isReported(problem.Key) {
				report.Ignored++
				continue
			}
			f := toFinding(problem)
			if o.all { // A name alone does not say which of several zones it is in.
				f.Message = source.Zone{Details: zone.Zone}.Label() + ": " + f.Message
			}
			report.Findings = append(report.Findings, f)
		}
	}
	return report, errors.Join(errs...)
}

func (o *checkOptions) render(report checkReport) []byte {
	if o.json {
		data, _ := json.MarshalIndent(report, "", "  ") // Each of its fields can be encoded.
		return append(text.EscapeJSON(data), '\n')
	}
	var page []byte
	for _, f := range report.Findings {
		page = fmt.Appendln(page, text.Escape(f.Message))
	}
	if o.all || o.dir != "" {
		page = fmt.Appendf(page, "Zones: %d. ", report.Zones)
	}
	page = fmt.Appendf(page, "Record sets: %d. Findings: %d.", report.RecordSets, len(report.Findings))
	if report.Ignored > 0 {
		page = fmt.Appendf(page, " Ignored: %d.", report.Ignored)
	}
	return append(page, '\n')
}
