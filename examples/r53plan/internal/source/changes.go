package source

import (
	"context"
	"fmt"
	"io"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/normalize"
)

// Changes is a file with a change batch, as the AWS CLI takes it.
type Changes struct {
	Path string
	// HasComment means that the command line has a comment, which replaces the file's.
	HasComment bool
}

// Propose checks, orders and splits the batch's changes.
func (s Changes) Propose(ctx context.Context, env *Env) (*Proposal, error) {
	var batch *recordfile.Batch
	current, details, err := env.readTarget(ctx, func(zone changeset.Zone) (_ []string, err error) {
		batch, err = s.read(env, zone)
		if err != nil {
			return nil, err
		}
		names := []string{}
		for _, key := range normalize.Keys(batch.Sets()) {
			names = append(names, key.Name.String())
		}
		return names, nil
	})
	if err != nil {
		return nil, err
	}
	var comment changeset.Option
	if !s.HasComment {
		comment = changeset.Comment(batch.Comment)
	}
	wording := inFiles(batch.Sets(), batch.Positions)
	plan, err := current.Patch(ctx, batch.Changes, comment)
	if err != nil {
		return nil, wording.Explain(err)
	}
	return &Proposal{Zones: []Zone{newZone(details, plan, wording)}, Warnings: env.lostValues(plan)}, nil
}

func (s Changes) read(env *Env, zone changeset.Zone) (*recordfile.Batch, error) {
	batch, err := readInput(env, s.Path, func(r io.Reader, name string) (*recordfile.Batch, error) {
		return recordfile.LoadChanges(r, name, recordfile.Origin(zone.Name))
	})
	if err != nil {
		return nil, err
	}
	fileID, zoneID := normalize.ZoneID(batch.ZoneID), normalize.ZoneID(zone.ID)
	if fileID != "" && zoneID != "" && fileID != zoneID {
		return nil, fmt.Errorf("%s: the file is for the hosted zone %s, not %s", s.Path, fileID, zoneID)
	}
	return batch, nil
}
