package main

import (
	"context"
	"fmt"
	"io"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
)

// changesSource is a change batch, as the AWS CLI takes it.
var changesSource = source{
	name:  "-changes",
	given: func(s *settings) bool { return s.changes != "" },
	load:  loadChanges,
}

func loadChanges(s *settings, zone changeset.Zone, c *console) (request, error) {
	batch, err := readInput(s.changes, c.in, func(r io.Reader, name string) (*recordfile.Batch, error) {
		return recordfile.LoadChanges(r, name, recordfile.Origin(zone.Name))
	})
	if err != nil {
		return nil, err
	}
	if err := checkZone(changeset.Zone{ID: batch.ZoneID}, zone); err != nil {
		return nil, fmt.Errorf("%s: the file %w", s.changes, err)
	}
	var comment changeset.Option
	if !s.options.has("comment") {
		comment = changeset.Comment(batch.Comment)
	}
	sets := batch.Sets()
	word := inFiles(sets, batch.Positions)
	return func(ctx context.Context, t target) (*proposal, error) {
		current, err := t.readAround(ctx, sets)
		if err != nil {
			return nil, err
		}
		plan, err := current.Patch(ctx, batch.Changes, comment)
		if err != nil {
			return nil, word.explain(err)
		}
		return &proposal{plan: plan, word: word}, nil
	}, nil
}
