package live

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/normalize"
)

// ErrUnguarded is the error of an edit that needs an UPSERT, as at the apex NS or
// under [changeset.PreferUpsert]. See [AllowUnguarded].
var ErrUnguarded = errors.New("the edit needs an UPSERT, which could overwrite a concurrent edit")

type editFunc = func(current []types.ResourceRecordSet) ([]types.ResourceRecordSet, error)

// Edit changes one name. It calls edit with all the sets there, of every type, and
// makes the name hold those that edit returns, or fails.
//
// If someone else changes the same sets meanwhile, Edit reads them again and calls
// edit again. After a lost reply those may already include its own change, so edit
// should be idempotent.
func (z *Zone) Edit(ctx context.Context, name string, edit func(current []types.ResourceRecordSet) ([]types.ResourceRecordSet, error), opts ...changeset.Option) (*Result, error) {
	return z.EditNames(ctx, []string{name}, edit, opts...)
}

// EditNames is [Zone.Edit] for the sets at several names. The change is atomic, so it
// must fit one batch.
func (z *Zone) EditNames(ctx context.Context, names []string, edit func(current []types.ResourceRecordSet) ([]types.ResourceRecordSet, error), opts ...changeset.Option) (*Result, error) {
	scope, err := parseNames(names)
	if err != nil {
		return &Result{}, err
	}
	if edit == nil {
		return &Result{}, errors.New("the edit function is nil")
	}
	return z.converge(ctx, job{
		names: scope, cfg: z.settingsOfEdit(opts), attempts: editAttempts,
		plan: func(s *Snapshot, cfg option.Config) (*changeset.Plan, error) { return s.edit(ctx, scope, edit, cfg) },
	})
}

// settingsOfEdit does not skip: an edit happens whole or not at all.
func (c *config) settingsOfEdit(call []changeset.Option) option.Config {
	cfg := c.settingsOfKeys(call)
	cfg.SkipInvalid = false
	return cfg
}

func (s *Snapshot) edit(ctx context.Context, names nameSet, edit editFunc, cfg option.Config) (*changeset.Plan, error) {
	for name := range names {
		if !s.isInZone(name) {
			return nil, fmt.Errorf("%s is outside the zone %s", name, s.apex)
		}
		if s.scope != nil && !s.scope[name] {
			return nil, changeset.Problems{notRead(normalize.Key{Name: name}, -1)}
		}
	}
	current := s.copiesAt(names)
	held := normalize.Keys(current)
	desired, err := edit(current)
	if err != nil {
		return nil, err
	}

	cfg.Ties = append(cfg.Ties, names.texts())
	p, err := s.replace(ctx, desired, held, cfg)
	if err != nil {
		return nil, err
	}
	steps := p.Steps()
	if i := slices.IndexFunc(steps, func(step changeset.Step) bool { return step.Unguarded }); i >= 0 && !s.z.allowUnguarded {
		return nil, fmt.Errorf("%s: %w", steps[i].Key, ErrUnguarded)
	}
	return p, nil
}
