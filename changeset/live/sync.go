package live

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/normalize"
)

// A Scope says which sets a [Zone.Sync] manages, and so may delete. The zero Scope
// is an error.
type Scope struct {
	valid  bool
	byKeys bool
	keys   []normalize.Key
	filter changeset.Option
}

// WholeZone is the scope of a caller that manages every set.
func WholeZone() Scope { return Scope{valid: true} }

// Owned is the scope of a caller that held these keys before; see [changeset.Own], whose
// keys it replaces. Only their names and the desired ones are read.
func Owned(keys ...normalize.Key) Scope {
	return Scope{valid: true, byKeys: true, keys: slices.Clone(keys)}
}

// Managed is the scope of the keys for which managed returns true; see
// [changeset.Manage].
func Managed(managed func(normalize.Key) bool) Scope {
	return Scope{valid: true, filter: changeset.Manage(managed)}
}

var errNoScope = errors.New("the scope is missing: use WholeZone, Owned or Managed")

// names returns what to read: nil for the whole zone.
func (s Scope) names(desired []types.ResourceRecordSet) nameSet {
	if !s.byKeys {
		return nil
	}
	return namesOf(s.keys, normalize.Keys(desired))
}

func (s Scope) narrow(cfg option.Config) option.Config {
	option.Apply(&cfg, []changeset.Option{s.filter})
	if s.byKeys {
		cfg.ByKeys, cfg.Keys = true, slices.Clip(s.keys)
	}
	return cfg
}

// Sync makes the sets in scope equal to desired. It reads, plans and applies, and
// starts again if the plan turns out stale; see [Attempts].
//
// Under [changeset.SkipInvalid] it also finds the names that the service refuses, and skips
// them. That can take several batches where one would have done.
func (z *Zone) Sync(ctx context.Context, scope Scope, desired []types.ResourceRecordSet, opts ...changeset.Option) (*Result, error) {
	if !scope.valid {
		return &Result{}, errNoScope
	}
	return z.converge(ctx, job{
		names: scope.names(desired), written: desired, cfg: scope.narrow(z.settings(opts)), attempts: defaultAttempts,
		plan: func(s *Snapshot, cfg option.Config) (*changeset.Plan, error) {
			return s.diff(ctx, desired, cfg)
		},
	})
}
