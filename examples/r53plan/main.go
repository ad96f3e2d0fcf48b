// R53plan plans and applies changes to Route 53 hosted zones, and exports and checks them.
//
// To see what it does without an AWS account, run this in the repository:
//
//	r53plan plan -zone example.com -current examples/zone/current.json examples/zone/desired.yaml
//
// "r53plan -h" lists the commands. docs/command.md has recipes, and every flag and exit status.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
)

const synopsis = `Usage:
  r53plan plan    ZONE DESIRED...         show what would make the zone equal to the files
  r53plan apply   ZONE DESIRED...         plan, ask and apply
  r53plan add     ZONE NAME TYPE VALUE    add one value, and keep the others
  r53plan remove  ZONE NAME TYPE [VALUE]  remove one value, or the whole record set
  r53plan export  ZONE                    print the zone's record sets
  r53plan check   ZONE                    find what does not work in the zone
  r53plan version

Offline:
  r53plan plan    -zone NAME -current FILE DESIRED...
  r53plan check   -zone NAME FILE...

Many zones, with a file for each:
  r53plan export | plan | apply | check -dir DIR
  r53plan check   -all                    check every zone of the account

ZONE is -zone-id ID, or -zone NAME [-private].
DESIRED is a JSON, YAML or zone file; - is standard input. A record set that it
lacks is deleted, unless -only, -ignore, -keep-others or -no-delete keeps it.
In its place, you can give:
  -changes FILE     a change batch, as the AWS CLI takes it
  -plan FILE        a plan that -save or -undo wrote; it needs no ZONE
  -terraform FILE   the output of "terraform show -json"; it needs no ZONE

Exit status: 0 done, 1 rejected or failed, 2 wrong usage,
3 found by -drift, check or -terraform, 4 done except for what was skipped.
`

// A status is the process's exit status.
type status int

const (
	statusDone    status = 0
	statusFailed  status = 1
	statusUsage   status = 2
	statusFound   status = 3
	statusSkipped status = 4
)

// A command is the options of one subcommand, and what it does with them.
type command interface {
	define(*flag.FlagSet)
	// validate takes the arguments that are not flags. Its error is wrong usage.
	validate(args []string) error
	// run's status counts only if there is no error.
	run(context.Context, *console) (status, error)
}

func newCommand(name string) (command, error) {
	switch name {
	case "plan":
		return new(planOptions), nil
	case "apply":
		return new(applyOptions), nil
	case "add":
		return new(addOptions), nil
	case "remove":
		return new(removeOptions), nil
	case "export":
		return new(exportOptions), nil
	case "check":
		return new(checkOptions), nil
	case "version", "-version", "--version":
		return versionOptions{}, nil
	}
	return nil, fmt.Errorf("unknown command %q; the first argument is %s", name, commandNames)
}

const commandNames = "plan, apply, add, remove, export, check or version"

func main() {
	os.Exit(int(run(context.Background(), os.Args[1:], newConsole())))
}

func run(ctx context.Context, args []string, c *console) status {
	cmd, err := parse(args, c.out)
	if errors.Is(err, flag.ErrHelp) {
		return statusDone
	}
	if err != nil {
		c.fail(err)
		c.notef("For the commands and their flags, run: r53plan -h")
		return statusUsage
	}
	outcome, err := cmd.run(ctx, c)
	if err != nil {
		c.fail(err)
		return statusFailed
	}
	return outcome
}

// parse returns flag.ErrHelp once it has written the help that args ask for.
func parse(args []string, help io.Writer) (command, error) {
	if len(args) == 0 {
		return nil, errors.New("give a command: " + commandNames)
	}
	if slices.Contains([]string{"-h", "-help", "--help", "help"}, args[0]) {
		fmt.Fprint(help, synopsis, "\nFor a command's flags, add -h to it.\n")
		return nil, flag.ErrHelp
	}
	cmd, err := newCommand(args[0])
	if err != nil {
		return nil, err
	}

	flags := flag.NewFlagSet("r53plan", flag.ContinueOnError)
	flags.SetOutput(io.Discard) // Its messages would quote arguments unescaped.
	cmd.define(flags)
	rest, err := parseInterspersed(flags, args[1:])
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(help, "%s\nFlags of %s:\n", synopsis, args[0])
		flags.SetOutput(help)
		flags.PrintDefaults()
	}
	if err != nil {
		return nil, err
	}
	if slices.Contains(rest, "") {
		return nil, errors.New("an argument is empty")
	}
	return cmd, cmd.validate(rest)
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

type versionOptions struct{}

func (versionOptions) define(*flag.FlagSet) {}

func (versionOptions) validate(args []string) error { return noArguments("version", args) }

func (versionOptions) run(_ context.Context, c *console) (status, error) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return statusFailed, errors.New("this binary was built without its version")
	}
	_, err := fmt.Fprintln(c.out, "r53plan", info.Main.Version, info.GoVersion)
	return statusDone, err
}
