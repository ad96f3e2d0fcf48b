// R53plan plans and applies changes to a Route 53 hosted zone, and exports and audits it.
//
// Usage:
//
//	r53plan plan       -zone NAME [-zone-id ID] -current FILE DESIRED...
//	r53plan plan|apply -zone-id ID DESIRED...
//	r53plan plan|apply -zone-id ID -changes FILE
//	r53plan plan|apply -zone-id ID -plan FILE
//	r53plan plan|apply [-zone-id ID] -terraform FILE [-state-script FILE]
//	r53plan add|remove -zone-id ID NAME TYPE VALUE
//	r53plan export     -zone-id ID
//	r53plan check      -zone-id ID
//
// The first form is offline. docs/command.md has recipes, and every flag and exit status.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
)

// A status is the process's exit status.
type status int

const (
	statusDone    status = 0
	statusFailed  status = 1
	statusUsage   status = 2
	statusFound   status = 3
	statusSkipped status = 4
)

// A command is what the first argument names.
type command struct {
	define func(*settings, *flag.FlagSet)
	check  func(*settings) error // its error is wrong usage
	run    func(context.Context, *settings, *console) (status, error)
}

var commands = map[string]command{
	"plan":    {definePlan, checkPlan, runPlan},
	"apply":   {defineApply, checkApply, runApply},
	"add":     {defineAdd, checkValue, runApply},
	"remove":  {defineRemove, checkValue, runApply},
	"export":  {defineExport, checkExport, runExport},
	"check":   {defineAudit, checkAudit, runAudit},
	"version": {func(*settings, *flag.FlagSet) {}, checkNoArguments, runVersion},
}

func main() {
	os.Exit(int(run(context.Background(), os.Args[1:], newConsole())))
}

func run(ctx context.Context, args []string, c *console) status {
	s, err := parse(args, c.out)
	if errors.Is(err, flag.ErrHelp) {
		return statusDone
	}
	if err != nil {
		c.fail(err)
		c.notef("For the commands and their flags, run: r53plan -h")
		return statusUsage
	}
	outcome, err := s.command.run(ctx, s, c)
	if err != nil {
		c.fail(err)
		return statusFailed
	}
	return outcome
}

func runVersion(_ context.Context, _ *settings, c *console) (status, error) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return statusFailed, errors.New("this binary was built without its version")
	}
	_, err := fmt.Fprintln(c.out, "r53plan", info.Main.Version, info.GoVersion)
	return statusDone, err
}
