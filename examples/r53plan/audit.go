package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
)

// This file is the command "check".

func defineAudit(s *settings, flags *flag.FlagSet) {
	s.defineZone(flags)
	s.defineUndotted(flags)
}

func checkAudit(s *settings) error {
	switch {
	case len(s.args) == 0:
		return s.checkLiveZone()
	case s.zone == "":
		return errors.New("to check a file, give the zone's name with -zone")
	}
	return s.checkFileNames()
}

func runAudit(ctx context.Context, s *settings, c *console) (status, error) {
	zone, file, err := readAudited(ctx, s, c)
	if err != nil {
		return statusFailed, err
	}
	findings, err := changeset.Audit(zone, file.Sets)
	if err != nil {
		return statusFailed, wording(inNoFile).explain(err)
	}
	word := recordfile.Describe(file.Sets, file.Positions)
	out := bufio.NewWriter(c.out) // Flush returns its first error
	for _, finding := range findings {
		fmt.Fprintln(out, word(finding))
	}
	fmt.Fprintf(out, "Record sets: %d. Findings: %d.\n", len(file.Sets), len(findings))
	if len(findings) > 0 {
		return statusFound, out.Flush()
	}
	return statusDone, out.Flush()
}

// readAudited returns the sets of the files, or else those of the live zone.
func readAudited(ctx context.Context, s *settings, c *console) (changeset.Zone, recordfile.File, error) {
	if len(s.args) > 0 {
		file, err := readSets(s.args, s.zone, s, c)
		return s.offlineZone(), file, err
	}
	snapshot, err := readZone(ctx, s, c)
	if err != nil {
		return changeset.Zone{}, recordfile.File{}, err
	}
	return snapshot.Zone(), recordfile.File{Sets: snapshot.Sets()}, nil
}
