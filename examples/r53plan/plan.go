package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"sync"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
)

func definePlan(s *settings, flags *flag.FlagSet) {
	s.defineSources(flags)
	nonEmpty(flags, &s.current, "current", "plan offline, from the zone's listing in `file`")
	flags.BoolVar(&s.json, "json", false, "print the batches as a JSON array, for the AWS CLI")
	flags.BoolVar(&s.drift, "drift", false, "exit with status 3 if there are changes, or the apex NS differs")
}

func checkPlan(s *settings) error {
	if err := s.chooseSource(); err != nil {
		return err
	}
	switch {
	case s.json && s.markdown:
		return errors.New("choose one of -json and -markdown")
	case s.private && s.zone == "":
		return errors.New("-private needs -zone")
	case s.current != "" && s.zone == "":
		return errors.New("-current needs -zone")
	case s.current == "" && s.namesZone():
		return s.checkLiveZone()
	case s.current == "" && s.saved == "" && s.terraform == "":
		return errors.New("give -zone-id or -zone to read the live zone, or -zone and -current to plan offline")
	}
	return nil
}

func runPlan(ctx context.Context, s *settings, c *console) (status, error) {
	if err := checkOutputs(s); err != nil {
		return statusFailed, err
	}
	if s.terraform != "" {
		return runTerraformPlan(ctx, s, c)
	}
	prepare := prepareLive
	if s.current != "" || !s.namesZone() {
		prepare = prepareOffline
	}
	t, propose, err := prepare(ctx, s, c)
	if err != nil {
		return statusFailed, err
	}
	p, err := propose(ctx, t)
	if err != nil {
		return statusFailed, err
	}
	if err := present(p, s, c); err != nil {
		return statusFailed, err
	}

	drifted := p.plan.Len() > 0 || p.apexDiffers
	if s.saved != "" && t.live != nil {
		drifted, err = showStanding(ctx, p.plan, t.live, s, c)
	}
	if s.drift && drifted && len(p.plan.Skipped()) == 0 {
		return statusFound, err
	}
	return statusOf(p.plan), err
}

func statusOf(plan *changeset.Plan) status {
	if len(plan.Skipped()) > 0 {
		return statusSkipped
	}
	return statusDone
}

func prepareLive(ctx context.Context, s *settings, c *console) (target, request, error) {
	zone, err := connect(ctx, s, c)
	if err != nil {
		return target{}, nil, err
	}
	propose, err := s.source.load(s, zone.details, c)
	return target{live: zone}, propose, err
}

// prepareOffline reads -current, if it is given, while it loads the source.
func prepareOffline(_ context.Context, s *settings, c *console) (target, request, error) {
	zone := s.offlineZone()
	var current recordfile.File
	var currentErr error
	var reading sync.WaitGroup
	if s.current != "" {
		reading.Go(func() { current, currentErr = readSets([]string{s.current}, zone.Name, s, c) })
	}
	propose, err := s.source.load(s, zone, c)
	reading.Wait()
	return target{offline: listing{zone, current.Sets, s.options.values()}}, propose, errors.Join(currentErr, err)
}

// present saves a plan on request, and shows it.
func present(p *proposal, s *settings, c *console) error {
	if s.save != "" {
		if err := savePlan(s.save, p.plan); err != nil {
			return fmt.Errorf("-save: %w", err)
		}
	}
	if err := show(p, s, c); err != nil {
		return err
	}
	warnings := p.warnings
	if s.options.has("no-delete") {
		warnings = append(warnings, replacedValues(p.plan)...)
	}
	c.noteSome("Warning", len(warnings), func(i int) string { return warnings[i] })
	return nil
}

func show(p *proposal, s *settings, c *console) error {
	format := changeset.PlainText
	switch {
	case s.json:
		return showJSON(p, c)
	case s.markdown:
		format = changeset.Markdown
	case c.colour:
		format = changeset.ColouredText
	}
	_, err := io.WriteString(c.out, p.plan.Render(format, p.word))
	return err
}

// showJSON keeps standard output for the array alone.
func showJSON(p *proposal, c *console) error {
	skipped, warnings := p.plan.Skipped(), p.plan.Warnings()
	c.noteSome("Skipped", len(skipped), func(i int) string { return p.word(skipped[i]) })
	c.noteSome("Warning", len(warnings), func(i int) string { return p.word(warnings[i]) })
	data, err := p.plan.BatchesJSON()
	if err != nil {
		return err
	}
	_, err = c.out.Write(append(data, '\n'))
	return err
}

// showStanding says whether a saved plan is pending or in place. A stale one is an error.
func showStanding(ctx context.Context, plan *changeset.Plan, zone *connection, s *settings, c *console) (pending bool, err error) {
	checked, err := zone.Check(ctx, plan)
	if err != nil {
		return false, wording(inNoFile).explain(err)
	}
	out := c.out
	if s.json {
		out = c.err
	}
	_, err = fmt.Fprintln(out, standing(checked))
	return !isInPlace(checked), err
}
