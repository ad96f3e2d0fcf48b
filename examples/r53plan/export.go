package main

import (
	"context"
	"errors"
	"flag"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/recordfile"
)

func defineExport(s *settings, flags *flag.FlagSet) {
	s.defineZone(flags)
	s.format = recordfile.YAML
	flags.Func("format", "write this `format`: yaml, json or zone (default yaml)", func(value string) error {
		s.format = recordfile.Format(strings.ToLower(value))
		if !slices.Contains([]recordfile.Format{recordfile.YAML, recordfile.JSON, recordfile.ZoneFile}, s.format) {
			return errors.New("want yaml, json or zone")
		}
		return nil
	})
}

func checkExport(s *settings) error { return errors.Join(checkNoArguments(s), s.checkLiveZone()) }

func runExport(ctx context.Context, s *settings, c *console) (status, error) {
	snapshot, err := readZone(ctx, s, c)
	if err != nil {
		return statusFailed, err
	}
	return statusDone, recordfile.Write(c.out, s.format, snapshot.Zone(), snapshot.Sets())
}
