package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
)

// A view is how a command presents a proposal.
type view struct {
	format changeset.Format
	json   bool
	save   string // the file of -save, or empty
}

// present saves a proposal's plans on request, and shows them.
func (v view) present(p *source.Proposal, c *console) error {
	if v.save != "" {
		if err := savePlans(v.save, p.Plans()); err != nil {
			return fmt.Errorf("-save: %w", err)
		}
	}
	defer c.note("Warning: ", p.Warnings) // A terminal is read from its end.
	if v.json {
		return showJSON(p, c)
	}
	_, err := io.WriteString(c.out, v.render(p))
	return err
}

func (v view) render(p *source.Proposal) string {
	var page strings.Builder
	page.WriteString(p.Summary)
	for _, zone := range p.Zones {
		if p.Several && zone.IsUnchanged() {
			continue
		}
		if p.Several {
			page.WriteString("\n")
		}
		page.WriteString(cmp.Or(zone.Redacted, zone.Plan.Render(v.format, zone.Wording)))
	}
	// Nobody who reads a pull request sees standard error.
	if v.format == changeset.Markdown && len(p.Warnings) > 0 {
		page.WriteString("\n**Warnings about the input**\n" + source.Block(p.Warnings, v.format))
	}
	return page.String()
}

// showJSON keeps standard output for the array of batches alone.
func showJSON(p *source.Proposal, c *console) error {
	if p.Several {
		return errors.New("-json prints the batches of one zone, and the plan is for several")
	}
	for _, zone := range p.Zones {
		c.note("Skipped: ", zone.Wording.Lines(zone.Plan.Skipped()))
		c.note("Warning: ", zone.Wording.Lines(zone.Plan.Warnings()))
		data, err := zone.Plan.BatchesJSON()
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(c.out, "%s\n", data); err != nil {
			return err
		}
	}
	return nil
}

// statusOf returns the exit status of a proposal that has been shown or applied.
func statusOf(p *source.Proposal) status {
	skips := slices.ContainsFunc(p.Zones, func(zone source.Zone) bool { return len(zone.Plan.Skipped()) > 0 })
	switch {
	case skips || p.Incomplete:
		return statusSkipped
	case p.AtRisk:
		return statusFound
	}
	return statusDone
}
