package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/text"
)

// A console is the command's standard streams. Plans go to out and all else to err.
type console struct {
	in          io.Reader
	out, err    io.Writer
	interactive bool // someone can answer on in
	colour      bool
}

func newConsole() *console {
	return &console{
		in: os.Stdin, out: os.Stdout, err: os.Stderr,
		interactive: term.IsTerminal(int(os.Stdin.Fd())),
		colour:      term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// notef prints one line. It escapes it, since files and the service write part of it.
func (c *console) notef(format string, args ...any) {
	fmt.Fprintln(c.err, text.Escape(fmt.Sprintf(format, args...)))
}

// fail prints a line for each error that err joins.
func (c *console) fail(err error) {
	switch e := err.(type) { //nolint:errorlint // a wrapped error is printed with its context
	case interface{ Unwrap() []error }:
		for _, part := range e.Unwrap() {
			c.fail(part)
		}
	case *changeset.Problem:
		c.notef("r53plan: %s", advise(e))
	default:
		c.notef("r53plan: %v", err)
	}
}

var colours = map[byte]string{'+': "\x1b[32m", '-': "\x1b[31m", '~': "\x1b[33m"}

// showPlan prints the library's text, which is already escaped, with flags and colour added.
func (c *console) showPlan(plan *changeset.Plan) error {
	advice := map[string]string{}
	for _, p := range slices.Concat(plan.Skipped(), plan.Warnings()) {
		advice[p.Error()] = advise(p)
	}
	w := bufio.NewWriter(c.out)
	for line := range strings.Lines(plan.String()) {
		line = strings.TrimSuffix(line, "\n")
		if label, problem, _ := strings.Cut(line, ": "); advice[problem] != "" {
			line = label + ": " + advice[problem]
		} else if sign := strings.TrimLeft(line, " "); c.colour && len(sign) > 1 && sign[1] == ' ' && colours[sign[0]] != "" {
			line = colours[sign[0]] + line + "\x1b[0m"
		}
		_, _ = w.WriteString(line + "\n") // Flush returns the error
	}
	return w.Flush()
}

// showJSON keeps standard output for the array alone.
func (c *console) showJSON(plan *changeset.Plan) error {
	for _, p := range plan.Skipped() {
		c.notef("Skipped: %s", advise(p))
	}
	for _, p := range plan.Warnings() {
		c.notef("Warning: %s", advise(p))
	}
	data, err := plan.BatchesJSON()
	if err != nil {
		return err
	}
	_, err = c.out.Write(append(data, '\n'))
	return err
}

// confirm returns nil only if someone answers yes.
func (c *console) confirm(ctx context.Context, question string) error {
	if !c.interactive {
		return errors.New("nothing was applied: there is no terminal to ask on; use -yes")
	}
	fmt.Fprint(c.err, text.Escape(question), " [y/N] ")
	answers := make(chan string, 1)
	go func() { // a read from a terminal cannot be cancelled
		line, _ := bufio.NewReader(c.in).ReadString('\n') // a line cut short is no answer
		answers <- line
	}()
	var answer string
	select {
	case answer = <-answers:
	case <-ctx.Done():
	}
	if !strings.HasSuffix(answer, "\n") {
		fmt.Fprintln(c.err)
	} else if slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return nil
	}
	return errors.New("cancelled; nothing was applied")
}
