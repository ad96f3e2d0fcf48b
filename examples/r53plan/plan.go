package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/normalize"
)

func runPlan(ctx context.Context, s *settings, c *console) (*changeset.Plan, error) {
	plan, _, err := present(ctx, s, c)
	return plan, err
}

// present makes or loads the plan, saves it on request and shows it. The zone is
// nil if the command is offline.
func present(ctx context.Context, s *settings, c *console) (plan *changeset.Plan, zone *live.Zone, err error) {
	if err := checkOutputs(s); err != nil {
		return nil, nil, err
	}
	want := changeset.Zone{Name: s.zone, ID: s.zoneID, Private: s.private}
	if s.verb == verbApply || s.current == "" && s.saved == "" {
		if zone, want, err = connect(ctx, s, c); err != nil {
			return nil, nil, err
		}
	}
	if err := s.diff.checkTies(want.Name); err != nil {
		return nil, nil, err
	}
	switch {
	case s.saved != "":
		plan, err = loadPlan(s.saved, want, c.in)
	case s.current != "":
		plan, err = planOffline(s, want, c.in)
	default:
		plan, err = planLive(ctx, s, zone, want.Name, c.in)
	}
	if err != nil {
		return nil, nil, err
	}
	if s.save != "" {
		if err := savePlan(s.save, plan); err != nil {
			return nil, nil, fmt.Errorf("-save: %w", err)
		}
	}
	if s.json {
		return plan, zone, c.showJSON(plan)
	}
	return plan, zone, c.showPlan(plan)
}

func planOffline(s *settings, zone changeset.Zone, stdin io.Reader) (*changeset.Plan, error) {
	var current []types.ResourceRecordSet
	var currentErr error
	var reading sync.WaitGroup
	reading.Go(func() { current, currentErr = readSets(s.current, zone.Name, stdin) })
	desired, desiredErr := readSets(s.desired, zone.Name, stdin)
	reading.Wait()
	if err := errors.Join(currentErr, desiredErr); err != nil {
		return nil, err
	}
	return changeset.Diff(zone, current, desired, s.diff.options...)
}

// planLive reads the file first, so that a typo costs no listing of a large zone.
func planLive(ctx context.Context, s *settings, zone *live.Zone, name string, stdin io.Reader) (*changeset.Plan, error) {
	desired, err := readSets(s.desired, name, stdin)
	if err != nil {
		return nil, err
	}
	snapshot, err := zone.Read(ctx)
	if err != nil {
		return nil, err
	}
	return snapshot.Plan(ctx, desired, s.diff.options...)
}

func readSets(path, zone string, stdin io.Reader) ([]types.ResourceRecordSet, error) {
	opts := []recordfile.Option{recordfile.Origin(zone), recordfile.AllowInclude()}
	if path == stdinName {
		return recordfile.Read(stdin, "standard input", opts...)
	}
	return recordfile.ReadFile(path, opts...)
}

// checkZone refuses a zone other than the one meant. What either lacks is not compared.
func checkZone(got, want changeset.Zone) error {
	if a, b := normalize.ZoneID(got.ID), normalize.ZoneID(want.ID); a != "" && b != "" && a != b {
		return fmt.Errorf("is for the hosted zone %s, not %s", a, b)
	}
	if got.Name == "" || want.Name == "" {
		return nil
	}
	a, errA := normalize.ParseName(got.Name)
	b, errB := normalize.ParseName(want.Name)
	if errA != nil || errB != nil || a != b {
		return fmt.Errorf("is for %s, not %s", got.Name, want.Name)
	}
	return nil
}
