package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan"
)

// A takeover is the part of a Terraform plan that is sent to one zone.
type takeover struct {
	tfplan.Patch
	zone     *connection
	plan     *changeset.Plan
	settings settings // with this zone's -undo file, and consent given
}

// runTerraformApply plans for every zone before it sends to any.
func runTerraformApply(ctx context.Context, s *settings, c *console) (status, error) {
	r, err := reviewTerraform(ctx, s, c)
	if err != nil {
		return statusFailed, err
	}
	if r.report.Verdict() == tfplan.Refused {
		return statusFailed, errors.New("nothing was applied: mend what is refused, and make the Terraform plan again")
	}
	var takeovers []takeover
	for i, patch := range r.report.Patches {
		t, err := planTakeover(ctx, r, patch, forNthZone(*s, i))
		if err != nil {
			return statusFailed, errors.Join(wording(inNoFile).explain(err), errors.New("nothing was applied; if the zone has changed, make the Terraform plan again"))
		}
		takeovers = append(takeovers, t)
	}

	if err := agreeOn(ctx, takeovers, s, c); err != nil {
		return statusFailed, err
	}
	if err := writeScript(r.report.Script, s, c); err != nil {
		return statusFailed, fmt.Errorf("nothing was applied: %w", err)
	}
	for _, t := range takeovers {
		if err := t.send(ctx, r.plan, c); err != nil {
			c.notef("Do not run the script, or Terraform, until this command has succeeded or has been undone.")
			return statusFailed, err
		}
	}
	return tellNextSteps(r.report, s, c), nil
}

// forNthZone gives each zone after the first an undo file of its own.
func forNthZone(s settings, i int) settings {
	s.yes = true
	if s.undo != "" && i > 0 {
		s.undo = fmt.Sprintf("%s.zone%d", s.undo, i+1)
	}
	return s
}

func planTakeover(ctx context.Context, r review, patch tfplan.Patch, s settings) (takeover, error) {
	if _, err := checkOutput(s.undo, &s); err != nil {
		return takeover{}, err
	}
	zone := r.zones[patch.Zone.ID]
	plan, err := zone.snapshot.Patch(ctx, patch.Changes)
	if err == nil && s.undo != "" {
		_, err = plan.Inverse()
	}
	if patch.Sensitive {
		zone.shownID = "ZONE_ID"
	}
	return takeover{patch, zone.connection, plan, s}, r.plan.Conceal(err)
}

// agreeOn shows what is to be sent, and asks once.
func agreeOn(ctx context.Context, takeovers []takeover, s *settings, c *console) error {
	sends := false
	for _, t := range takeovers {
		if t.plan.Len() == 0 {
			continue
		}
		sends = true
		fmt.Fprintln(c.out)
		if err := t.show(c); err != nil {
			return err
		}
	}
	if !sends || s.yes {
		return nil
	}
	return c.confirm(ctx, "Send these changes?")
}

func (t takeover) show(c *console) error {
	if t.Sensitive {
		_, err := io.WriteString(c.out, t.String())
		return err
	}
	return show(&proposal{plan: t.plan, word: inNoFile}, &t.settings, c)
}

func (t takeover) send(ctx context.Context, source *tfplan.Plan, c *console) error {
	undo, err := openUndo(&t.settings, t.zone, c)
	if err != nil {
		return fmt.Errorf("cannot write the -undo file: %w", err)
	}
	defer undo.close()
	err = applier{&t.settings, c, t.zone, undo}.apply(ctx, t.plan, false)
	if t.Sensitive {
		return source.Conceal(err)
	}
	return err
}

func tellNextSteps(report *tfplan.Report, s *settings, c *console) status {
	leftSome := slices.ContainsFunc(report.Findings, func(f tfplan.Finding) bool { return f.Left != "" })
	switch {
	case report.Script != "":
		c.notef("Now run %s in the configuration's directory, and then let Terraform apply the rest.", cmp.Or(s.stateScript, "the script above"))
		c.notef("The saved Terraform plan is now stale: do not apply it, but make it again.")
	case !leftSome:
		c.notef("Nothing is at risk, so all is left to Terraform.")
	}
	if !leftSome {
		return statusDone
	}
	c.notef("Some names are still at risk, and are left to Terraform. The report says why.")
	return statusSkipped
}
