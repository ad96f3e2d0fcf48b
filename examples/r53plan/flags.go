package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
)

const synopsis = `Usage:
  r53plan plan    -zone NAME -current FILE DESIRED...   plan offline
  r53plan plan    ZONE DESIRED...        plan against the live zone
  r53plan apply   ZONE DESIRED...        plan, ask and apply
  r53plan add     ZONE NAME TYPE VALUE   add one value, and keep the others
  r53plan remove  ZONE NAME TYPE VALUE   remove one value, and keep the others
  r53plan export  ZONE                   print the zone's record sets
  r53plan check   ZONE                   find the sets that do not resolve
  r53plan check   -zone NAME FILE...     the same, offline
  r53plan version

ZONE is -zone-id ID, or -zone NAME [-private].
DESIRED is a JSON, YAML or zone file; - is standard input. A record set that it
lacks is deleted, unless -only or -ignore spares it. In its place can stand:
  -changes FILE     a change batch, as the AWS CLI takes it
  -plan FILE        a saved plan; plan shows it, and with a ZONE checks it
  -terraform FILE   the output of "terraform show -json"; it needs no ZONE

Exit status: 0 done, 1 refused or failed, 2 wrong usage,
3 found by -drift, check or -terraform, 4 done but for names that were left.
`

// stdinName stands for standard input where a file is read.
const stdinName = "-"

// settings is a command line that makes sense.
type settings struct {
	name    string // of the command
	command command
	args    []string // those that are not flags

	zone, zoneID, profile string
	private, noPace       bool

	source                  source
	current, saved, changes string // files to read
	terraform               string
	undotted                recordfile.Reading
	ttl                     *int64
	options                 optionFlags

	save, undo, stateScript string // files to write
	json, markdown, drift   bool
	format                  recordfile.Format
	yes                     bool
	wait                    time.Duration
}

// parse returns flag.ErrHelp once it has written the help that args ask for.
func parse(args []string, help io.Writer) (*settings, error) {
	const names = "plan, apply, add, remove, export, check or version"
	if len(args) == 0 {
		return nil, errors.New("give a command: " + names)
	}
	s := &settings{name: args[0]}
	switch s.name {
	case "-h", "-help", "--help", "help":
		fmt.Fprint(help, synopsis, "\nFor a command's flags, add -h to it.\n")
		return nil, flag.ErrHelp
	case "-version", "--version":
		s.name = "version"
	}
	named, known := commands[s.name]
	if !known {
		return nil, fmt.Errorf("unknown command %q; the first argument is %s", s.name, names)
	}
	s.command = named

	flags := flag.NewFlagSet("r53plan", flag.ContinueOnError)
	flags.SetOutput(io.Discard) // its messages would quote arguments unescaped
	s.command.define(s, flags)
	rest, err := parseInterspersed(flags, args[1:])
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(help, "%s\nFlags of %s:\n", synopsis, s.name)
		flags.SetOutput(help)
		flags.PrintDefaults()
	}
	if err != nil {
		return nil, err
	}
	if slices.Contains(rest, "") {
		return nil, errors.New("an argument is empty")
	}
	s.args = rest
	return s, s.command.check(s)
}

// parseInterspersed lets flags follow the other arguments, up to a "--".
func parseInterspersed(flags *flag.FlagSet, args []string) (others []string, err error) {
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		rest := flags.Args()
		used := len(args) - len(rest)
		if len(rest) == 0 || used > 0 && args[used-1] == "--" {
			return append(others, rest...), nil
		}
		others, args = append(others, rest[0]), rest[1:]
	}
}

// nonEmpty defines a flag for which an unset shell variable must not quietly mean "no
// undo file" or "go live".
func nonEmpty(flags *flag.FlagSet, p *string, name, usage string) {
	flags.Func(name, usage, func(value string) error {
		if value == "" {
			return errors.New("it is empty")
		}
		*p = value
		return nil
	})
}

func (s *settings) defineZone(flags *flag.FlagSet) {
	nonEmpty(flags, &s.zone, "zone", "the zone's `name`")
	nonEmpty(flags, &s.zoneID, "zone-id", "the hosted zone's `ID`")
	flags.BoolVar(&s.private, "private", false, "with -zone: the zone is private")
	nonEmpty(flags, &s.profile, "profile", "the AWS `profile` to use")
	flags.BoolVar(&s.noPace, "no-pace", false, "do not keep to Route 53's request rates, for other endpoints")
}

func (s *settings) defineUndotted(flags *flag.FlagSet) {
	readings := map[string]recordfile.Reading{"absolute": recordfile.Absolute, "relative": recordfile.Relative}
	flags.Func("undotted", "the `reading` of a name that has two for lack of a final dot: absolute or relative", func(value string) error {
		s.undotted = readings[strings.ToLower(value)]
		if s.undotted == 0 {
			return errors.New("want absolute or relative")
		}
		return nil
	})
}

func (s *settings) namesZone() bool { return s.zone != "" || s.zoneID != "" }

// offlineZone is the zone as the flags describe it.
func (s *settings) offlineZone() changeset.Zone {
	return changeset.Zone{Name: s.zone, ID: s.zoneID, Private: s.private}
}

// checkLiveZone is the check of a command that reads a hosted zone.
func (s *settings) checkLiveZone() error {
	switch {
	case !s.namesZone():
		return fmt.Errorf("%s needs -zone-id or -zone", s.name)
	case s.private && s.zoneID != "":
		return errors.New("-private chooses among live zones by -zone, and cannot go with -zone-id")
	}
	return nil
}

// inputs returns the files that the command line names for reading.
func (s *settings) inputs() []string {
	return append([]string{s.current, s.saved, s.changes, s.terraform}, s.args...)
}

func (s *settings) checkFileNames() error {
	fromStdin := slices.DeleteFunc(s.inputs(), func(path string) bool { return path != stdinName })
	switch {
	case len(fromStdin) > 1:
		return errors.New("only one file can be standard input")
	case s.save == stdinName || s.undo == stdinName || s.stateScript == stdinName:
		return errors.New("-save, -undo and -state-script need a file name, not -")
	}
	return nil
}

func checkNoArguments(s *settings) error {
	if len(s.args) > 0 {
		return fmt.Errorf("%s takes only flags, not %q", s.name, s.args[0])
	}
	return nil
}
