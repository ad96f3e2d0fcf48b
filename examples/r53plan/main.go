// R53plan plans and applies changes to a Route 53 hosted zone.
//
// Usage:
//
//	r53plan plan  -zone NAME [-zone-id ID] -current FILE [-json] DESIRED
//	r53plan plan  -zone-id ID [-json] DESIRED
//	r53plan apply -zone-id ID [-yes] DESIRED
//
// The first form is offline. docs/command.md has every flag and exit status.
package main

import (
	"context"
	"errors"
	"flag"
	"os"
)

// A status is the process's exit status.
type status int

const (
	statusDone    status = 0
	statusFailed  status = 1
	statusUsage   status = 2
	statusDrift   status = 3
	statusSkipped status = 4
)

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
		c.notef("For the flags, run: r53plan plan -h, or r53plan apply -h")
		return statusUsage
	}

	execute := runPlan
	if s.verb == verbApply {
		execute = runApply
	}
	plan, err := execute(ctx, s, c)
	switch {
	case err != nil:
		c.fail(err)
		return statusFailed
	case len(plan.Skipped()) > 0:
		return statusSkipped
	case s.drift && plan.Len() > 0:
		return statusDrift
	}
	return statusDone
}
