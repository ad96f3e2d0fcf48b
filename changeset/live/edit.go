package live

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/normalize"
)

// ErrUnguarded is the error of an edit that needs an UPSERT, as at the apex NS or under
// [changeset.PreferUpsert]. An UPSERT is not conditional; see [AllowUnguarded].
var ErrUnguarded = errors.New("the edit needs an UPSERT, which could overwrite a concurrent edit")

// editAttempts is high because concurrent edits of one name are common.
const editAttempts = 100

type editFunc = func(current []types.ResourceRecordSet) ([]types.ResourceRecordSet, error)

// Edit changes the record sets at one name, atomically. Use this when the new ones depend on
// the old. It calls edit with all of them, of every type, and makes the name hold exactly
// those that edit returns, or fails.
//
//	Zone:    www A 192.0.2.1 TTL 300     www TXT "x" TTL 300
//	Edit:    returns both, with the A's TTL halved
//	Result:  www A 192.0.2.1 TTL 150     www TXT "x" TTL 300
//
// If someone else changes those record sets meanwhile, Edit reads them again and calls edit
// again. After a lost reply they may already include its own change, so edit should be
// idempotent.
func (z *Zone) Edit(ctx context.Context, name string, edit func(current []types.ResourceRecordSet) ([]types.ResourceRecordSet, error), opts ...changeset.Option) (*Result, error) {
	return z.EditNames(ctx, []string{name}, edit, opts...)
}

// EditNames is [Zone.Edit] for several names. Use this when they must change together. The
// change is atomic, so it must fit one batch.
func (z *Zone) EditNames(ctx context.Context, names []string, edit func(current []types.ResourceRecordSet) ([]types.ResourceRecordSet, error), opts ...changeset.Option) (*Result, error) {
	scope, err := read.ParseNames(names)
	if err != nil {
		return &Result{}, err
	}
	if edit == nil {
		return &Result{}, errors.New("the edit function is nil")
	}
	return z.run(ctx, call{
		job:      apply.Job{Read: z.reading(scope, read.Intent{Upserted: scope})},
		scope:    scope,
		cfg:      z.config.settingsOfEdit(opts),
		attempts: editAttempts,
		plan: func(ctx context.Context, s *Snapshot, cfg option.Config, _ pipeline.Sending) (*changeset.Plan, error) {
			return s.edit(ctx, scope, edit, cfg)
		},
	})
}

// settingsOfEdit is settings for an edit, which is applied whole or not at all.
func (c *config) settingsOfEdit(call []changeset.Option) option.Config {
	cfg := c.settingsOfKeys(call)
	cfg.SkipInvalid = false
	return cfg
}

func (s *Snapshot) edit(ctx context.Context, names read.Names, edit editFunc, cfg option.Config) (*changeset.Plan, error) {
	var tie []string
	for name := range names {
		if !s.isInZone(name) {
			return nil, fmt.Errorf("%s is outside the zone %s", name, s.read.Apex())
		}
		if s.scope != nil && !s.scope[name] {
			return nil, changeset.Problems{notRead(normalize.Key{Name: name}, -1)}
		}
		tie = append(tie, name.String())
	}
	current := s.copiesAt(names)
	held := normalize.Keys(current)
	desired, err := edit(current)
	if err != nil {
		return nil, err
	}

	cfg.Ties = append(cfg.Ties, tie)
	p, err := s.replace(ctx, desired, held, cfg, pipeline.Sending{})
	if err != nil || s.z.config.allowUnguarded {
		return p, err
	}
	upserts := slices.DeleteFunc(p.Steps(), func(step changeset.Step) bool { return !step.Unguarded })
	if len(upserts) == 0 {
		return p, nil
	}
	overwrite := slices.IndexFunc(upserts, func(step changeset.Step) bool { return step.Before != nil })
	if overwrite < 0 && cfg.PreferUpsert {
		cfg.PreferUpsert = false // New record sets need no DELETE, so they can stay conditional.
		return s.edit(ctx, names, func([]types.ResourceRecordSet) ([]types.ResourceRecordSet, error) { return desired, nil }, cfg)
	}
	return nil, fmt.Errorf("%s: %w", upserts[max(overwrite, 0)].Key, ErrUnguarded)
}
