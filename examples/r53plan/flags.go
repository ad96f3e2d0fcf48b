package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
)

// zoneFlags choose an account and a hosted zone. Every command but version has them.
type zoneFlags struct {
	name, profile   string
	ids             []string // Only -terraform takes more than one.
	private, noPace bool
}

func (z *zoneFlags) define(flags *flag.FlagSet) {
	nonEmpty(flags, &z.name, "zone", "the zone's `name`")
	flags.Func("zone-id", "the hosted zone's `ID`; repeatable with -terraform", func(id string) error {
		if id == "" {
			return errEmpty
		}
		if !slices.Contains(z.ids, id) {
			z.ids = append(z.ids, id)
		}
		return nil
	})
	flags.BoolVar(&z.private, "private", false, "with -zone: the zone is private")
	nonEmpty(flags, &z.profile, "profile", "the AWS `profile` to use")
	flags.BoolVar(&z.noPace, "no-pace", false, "do not keep to Route 53's request rates, for other endpoints")
}

// given reports whether any flag chooses a zone.
func (z *zoneFlags) given() bool { return z.name != "" || len(z.ids) > 0 || z.private }

// validateLive checks the flags of a command that reads one hosted zone.
func (z *zoneFlags) validateLive(command string) error {
	switch {
	case z.name == "" && len(z.ids) == 0:
		return fmt.Errorf("%s needs -zone-id or -zone", command)
	case z.private && len(z.ids) > 0:
		return errors.New("-private chooses among the zones that -zone names, and cannot go with -zone-id")
	}
	return z.validateOneID()
}

// validateNone checks the flags of a command that another flag has given all its zones.
func (z *zoneFlags) validateNone(other string) error {
	if z.given() {
		return fmt.Errorf("%s takes the place of -zone, -zone-id and -private", other)
	}
	return nil
}

func (z *zoneFlags) validateOneID() error {
	if len(z.ids) > 1 {
		return errors.New("-zone-id can be repeated only with -terraform")
	}
	return nil
}

// env returns what a source needs of the console and these flags.
func (z *zoneFlags) env(c *console, planning planFlags) *source.Env {
	limiter := live.NewLimiter()
	if z.noPace {
		limiter = live.Unlimited()
	}
	occasionally := &rate.Sometimes{First: 1, Interval: 10 * time.Second}
	throttled := func(time.Duration) {
		occasionally.Do(func() { c.notef("Route 53 is throttling this account. Waiting, for up to two minutes a request.") })
	}
	account := &source.Account{
		Profile: z.profile, Notef: c.notef,
		Options: []live.Option{live.Pace(limiter), live.Throttled(throttled), live.PlanWith(planning.options()...)},
	}
	if planning.has("upsert") {
		account.Options = append(account.Options, live.AllowUnguarded())
	}

	env := &source.Env{
		Account: account, Zone: changeset.Zone{Name: z.name, Private: z.private}, Options: planning.options(),
		Stdin: c.in, Stdout: c.out, Notef: c.notef,
	}
	if len(z.ids) > 0 {
		env.Zone.ID = z.ids[0]
	}
	if c.colour {
		env.Format = changeset.ColouredText
	}
	return env
}

var errEmpty = errors.New("it is empty")

// nonEmpty defines a flag for which an unset shell variable must not silently mean "no undo
// file" or "use the live zone".
func nonEmpty(flags *flag.FlagSet, p *string, name, usage string) {
	flags.Func(name, usage, func(value string) error {
		if value == "" {
			return errEmpty
		}
		*p = value
		return nil
	})
}

// outputFile defines a flag that names a file to write.
func outputFile(flags *flag.FlagSet, p *string, name, usage string) {
	flags.Func(name, usage, func(value string) error {
		if value == "" || value == source.Stdin {
			return errors.New("want a file name")
		}
		*p = value
		return nil
	})
}

func defineUndotted(flags *flag.FlagSet, p *recordfile.Reading) {
	readings := map[string]recordfile.Reading{"absolute": recordfile.Absolute, "relative": recordfile.Relative}
	flags.Func("undotted", "the `reading` of a name that is ambiguous without a trailing dot: absolute or relative", func(value string) error {
		*p = readings[strings.ToLower(value)]
		if *p == 0 {
			return errors.New("want absolute or relative")
		}
		return nil
	})
}

func validateInputs(paths []string) error {
	first := slices.Index(paths, source.Stdin)
	if first >= 0 && slices.Contains(paths[first+1:], source.Stdin) {
		return errors.New("only one file can be standard input")
	}
	return nil
}

func noArguments(command string, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes only flags, not %q", command, args[0])
	}
	return nil
}
