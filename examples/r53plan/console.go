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
	"sync"

	"golang.org/x/term"

	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
	"github.com/r53plan/r53plan/internal/text"
)

// A console is the command's standard streams. What was asked for goes to out, and
// everything else to err.
type console struct {
	in          io.Reader
	out, err    io.Writer
	interactive bool // Someone can answer on in.
	colour      bool

	noting sync.Mutex // Concurrent requests print their notes one at a time.
}

func newConsole() *console {
	return &console{
		in: os.Stdin, out: os.Stdout, err: os.Stderr,
		interactive: term.IsTerminal(int(os.Stdin.Fd())),
		colour:      term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// notef prints one line. The line is escaped, since parts of it come from files and from Route 53.
func (c *console) notef(format string, args ...any) {
	c.noting.Lock()
	defer c.noting.Unlock()
	fmt.Fprintln(c.err, text.Escape(fmt.Sprintf(format, args...)))
}

// note prints each line after a prefix.
func (c *console) note(prefix string, lines []string) {
	for _, line := range lines {
		c.notef("%s%s", prefix, line)
	}
}

// fail prints err, and then a flag that would help.
func (c *console) fail(err error) {
	c.note("r53plan: ", source.ErrorLines(err))
	switch {
	case errors.Is(err, recordfile.ErrAmbiguousName):
		c.notef("To resolve all such names at once, use -undotted absolute, or -undotted relative as BIND reads them.")
	case errors.Is(err, live.ErrUnguarded):
		c.notef("To accept that, use -upsert.")
	}
}

// confirm returns nil only if someone answers yes.
func (c *console) confirm(ctx context.Context, question string) error {
	if !c.interactive {
		return errors.New("there is no terminal to ask on; use -yes")
	}
	fmt.Fprint(c.err, text.Escape(question), " [y/N] ")
	answers := make(chan string, 1)
	go func() { // A read from a terminal cannot be cancelled.
		line, _ := bufio.NewReader(c.in).ReadString('\n') // A line that is cut short is no answer.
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
	return errors.New("cancelled")
}
