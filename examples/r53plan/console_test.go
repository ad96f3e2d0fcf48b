package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestConfirm(t *testing.T) {
	for answer, want := range map[string]bool{"y\n": true, " YES\r\n": true, "\n": false, "n\n": false, "yes please\n": false, "y": false, "": false} {
		c := console{in: strings.NewReader(answer), err: io.Discard, interactive: true}
		if err := c.confirm(t.Context(), "Apply?"); (err == nil) != want {
			t.Errorf("answer %q: got %v, want consent %v", answer, err, want)
		}
	}
}

func TestConfirmInterrupted(t *testing.T) {
	silent, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c := console{in: silent, err: io.Discard, interactive: true}
	if c.confirm(ctx, "Apply?") == nil {
		t.Error("an interruption counted as consent")
	}
}

func TestColour(t *testing.T) {
	plan, err := changeset.Diff(changeset.Zone{Name: zt.Name}, []zt.Set{zt.A("www", 1)}, []zt.Set{zt.A("www", 2)})
	if err != nil {
		t.Fatal(err)
	}
	for _, flags := range []planOptions{{}, {sourceFlags: sourceFlags{markdown: true}}, {json: true}} {
		var out strings.Builder
		c := &console{err: io.Discard, out: &out, colour: true}
		p := &source.Proposal{Zones: []source.Zone{{ZonePlan: changeset.ZonePlan{Plan: plan}, Wording: source.InNoFile}}}
		if err := (view{format: flags.env(c).Format, json: flags.json}).present(p, c); err != nil {
			t.Fatal(err)
		}
		if want := !flags.markdown && !flags.json; strings.Contains(out.String(), "\x1b[33m~ www") != want {
			t.Errorf("got %q, want colour %v", out.String(), want)
		}
	}
}

func TestPathsAreSafeToPaste(t *testing.T) {
	p := &source.Proposal{Zones: []source.Zone{{Details: changeset.Zone{ID: "Z1"}}}}
	if got, want := applyFlags(p, "it's $(here)"), `-zone-id Z1 -plan 'it'\''s $(here)'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFailEscapes(t *testing.T) {
	var out strings.Builder
	c := console{err: &out}
	c.fail(errors.Join(errors.New("api error: \x1b[2J\nforged"), errors.New("second")))
	if want := "r53plan: api error: \\x1b[2J\\nforged\nr53plan: second\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestFailGivesEachLineItsContext(t *testing.T) {
	var out strings.Builder
	one, two := errors.New("one"), errors.New("two")
	(&console{err: &out}).fail(errors.Join(fmt.Errorf("zone a: %w", errors.Join(one, two)), fmt.Errorf("%w because %w", one, two)))
	if want := "r53plan: zone a: one\nr53plan: zone a: two\nr53plan: one because two\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestEveryAllowanceHasAFlag(t *testing.T) {
	for a := changeset.EmptyDesired; a < changeset.ChangedValues; a <<= 1 {
		if got := source.InNoFile(&changeset.Problem{Allowance: a}); !strings.Contains(got, "use -") {
			t.Errorf("allowance %d: no flag in %q", a, got)
		}
	}
}

func TestBatchList(t *testing.T) {
	batches := []live.Status{live.Applied, live.Applied, live.NotApplied, live.Applied}
	for status, want := range map[live.Status]string{live.Applied: "1-2, 4", live.NotApplied: "3", live.Unknown: "none"} {
		if got := batchList(batches, status); got != want {
			t.Errorf("%v: got %q, want %q", status, got, want)
		}
	}
}
