package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
	"github.com/r53plan/r53plan/internal/text"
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
	fmt.Fprint(c.err, p.Summary)
	for _, zone := range p.Zones {
		if !p.Several || !zone.IsUnchanged() { // The summary has the others' warnings.
			c.note("Skipped: ", zone.Wording.Lines(zone.Plan.Skipped()))
			c.note("Warning: ", zone.Wording.Lines(zone.Plan.Warnings()))
		}
	}
	var data []byte
	var err error
	switch {
	case p.Several:
		data, err = stagesJSON(p)
	case len(p.Zones) == 1:
		data, err = p.Zones[0].Plan.BatchesJSON()
	default: // Terraform has printed its own report.
		return nil
	}
	if err == nil {
		_, err = fmt.Fprintf(c.out, "%s\n", data)
	}
	return err
}

// A zoneStage is the batches that one zone gets in one stage. Its JSON fields are stable.
type zoneStage struct {
	Stage   int             `json:"stage"` // from 1, as the summary counts
	Zone    string          `json:"zone"`
	ZoneID  string          `json:"zoneId"`
	Batches json.RawMessage `json:"batches"`
}

// stagesJSON returns the batches of several zones, in an order in which they can be sent.
func stagesJSON(p *source.Proposal) ([]byte, error) {
	stages := []zoneStage{}
	for stage := range p.Plans().StageCount() {
		for _, zone := range p.Zones {
			part := zone.Stage(stage)
			if part.Len() == 0 {
				continue
			}
			batches, err := part.BatchesJSON()
			if err != nil {
				return nil, err
			}
			stages = append(stages, zoneStage{stage + 1, zone.Details.Name, zone.Details.ID, batches})
		}
	}
	data, err := json.MarshalIndent(stages, "", "  ")
	return text.EscapeJSON(data), err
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
