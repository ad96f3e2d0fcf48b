package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"time"
)

const synopsis = `Usage:
  r53plan plan  -zone NAME [-zone-id ID] -current FILE [flags] DESIRED   plan offline
  r53plan plan  -zone-id ID [flags] DESIRED       plan against the live zone
  r53plan plan  -plan FILE [flags]                show a saved plan
  r53plan apply -zone-id ID [flags] DESIRED       plan, ask and apply
  r53plan apply -zone-id ID -plan FILE [flags]    apply or resume a saved plan

DESIRED and -current are JSON, YAML or zone files; - is standard input.
A record set that DESIRED lacks is deleted.

Exit status: 0 done, 1 refused or failed, 2 wrong usage,
3 changes found with -drift, 4 names skipped with -skip-invalid.
`

// stdinName stands for standard input where a file is read.
const stdinName = "-"

type verb string

const (
	verbPlan  verb = "plan"
	verbApply verb = "apply"
)

// settings is a command line that makes sense.
type settings struct {
	verb                    verb
	zone, zoneID, profile   string
	desired, current, saved string // files to read
	save, undo              string // files to write
	private, json, drift    bool
	yes, noPace             bool
	wait                    time.Duration
	diff                    diffFlags
}

// parse returns flag.ErrHelp once it has written the help that args ask for.
func parse(args []string, help io.Writer) (*settings, error) {
	if len(args) == 0 {
		return nil, errors.New("give a command: plan or apply")
	}
	s := &settings{verb: verb(args[0])}
	switch s.verb {
	case verbPlan, verbApply:
	case "-h", "-help", "--help", "help":
		fmt.Fprint(help, synopsis, "\nFor the flags, add -h to plan or apply.\n")
		return nil, flag.ErrHelp
	default:
		return nil, fmt.Errorf("unknown command %q; the first argument is plan or apply", args[0])
	}

	flags := flag.NewFlagSet("r53plan", flag.ContinueOnError)
	flags.SetOutput(io.Discard) // its messages would quote arguments unescaped
	s.define(flags)
	files, err := parseInterspersed(flags, args[1:])
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(help, "%s\nFlags of %s:\n", synopsis, s.verb)
		flags.SetOutput(help)
		flags.PrintDefaults()
	}
	if err != nil {
		return nil, err
	}
	if len(files) > 1 {
		return nil, fmt.Errorf("give one DESIRED file, not %q", files)
	}
	if len(files) == 1 {
		s.desired = files[0]
	}
	return s, s.check()
}

func (s *settings) define(flags *flag.FlagSet) {
	// An unset shell variable must not quietly mean "no undo file" or "go live".
	nonEmpty := func(p *string, name, usage string) {
		flags.Func(name, usage, func(value string) error {
			if *p = value; value == "" {
				return errors.New("it is empty")
			}
			return nil
		})
	}
	nonEmpty(&s.zone, "zone", "the zone's `name`; a live zone or a saved plan must have this name")
	nonEmpty(&s.zoneID, "zone-id", "the hosted zone's `ID`")
	nonEmpty(&s.profile, "profile", "the AWS `profile` to use")
	nonEmpty(&s.saved, "plan", "use the plan saved in `file`, in place of DESIRED")
	nonEmpty(&s.save, "save", "save the plan to `file`")
	flags.BoolVar(&s.noPace, "no-pace", false, "do not keep to Route 53's request rates, for other endpoints")
	if s.verb == verbPlan {
		nonEmpty(&s.current, "current", "plan offline, from the zone's listing in `file`")
		flags.BoolVar(&s.private, "private", false, "with -current: the zone is private")
		flags.BoolVar(&s.json, "json", false, "print the batches as a JSON array, for the AWS CLI")
		flags.BoolVar(&s.drift, "drift", false, "exit with status 3 if there are changes")
	} else {
		nonEmpty(&s.undo, "undo", "save the plan that undoes what gets applied to `file`")
		flags.BoolVar(&s.yes, "yes", false, "apply without asking")
		flags.DurationVar(&s.wait, "wait", 0, "wait up to this `duration`, such as 5m, for INSYNC")
	}
	s.diff.define(flags)
}

// parseInterspersed lets flags follow file names, up to a "--".
func parseInterspersed(flags *flag.FlagSet, args []string) (files []string, err error) {
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		rest := flags.Args()
		if used := len(args) - len(rest); len(rest) == 0 || used > 0 && args[used-1] == "--" {
			return append(files, rest...), nil
		}
		files, args = append(files, rest[0]), rest[1:]
	}
}

func (s *settings) check() error {
	switch {
	case s.saved == "" && s.desired == "":
		return errors.New("give the DESIRED file, or a saved plan with -plan")
	case s.saved != "" && (s.desired != "" || s.current != ""):
		return errors.New("-plan takes the place of DESIRED and -current")
	case s.saved != "" && len(s.diff.given) > 0:
		return fmt.Errorf("-%s cannot change a saved plan; give it when you make the plan", s.diff.given[0])
	case s.verb == verbApply && s.zoneID == "":
		return errors.New("apply needs -zone-id")
	case s.current != "" && s.zone == "":
		return errors.New("-current needs -zone")
	case s.current == "" && s.saved == "" && s.zoneID == "":
		return errors.New("give -zone-id to read the live zone, or -zone and -current to plan offline")
	case s.private && s.current == "":
		return errors.New("-private needs -current")
	case s.current == stdinName && s.desired == stdinName:
		return errors.New("only one file can be standard input")
	case slices.Contains([]string{s.save, s.undo}, stdinName):
		return errors.New("-save and -undo need a file name, not -")
	case s.wait < 0:
		return errors.New("-wait cannot be negative")
	}
	return nil
}
