package live

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/normalize"
)

// A Scope says which record sets a [Zone.Sync] manages, and so may change or delete. The zero
// Scope is an error.
type Scope struct {
	valid  bool
	byKeys bool
	keys   []normalize.Key
	filter changeset.Option
}

// WholeZone is the scope of every record set. Use this when the zone is yours. To spare a few
// record sets in it, such as another team's, also pass [changeset.Ignore] to Sync.
func WholeZone() Scope { return Scope{valid: true} }

// Owned is the scope of the given keys, and of desired record sets that are new. Use this when
// you store which record sets you wrote last time; Sync then need not list the zone. The keys
// replace those of any [changeset.Own].
func Owned(keys ...normalize.Key) Scope {
	return Scope{valid: true, byKeys: true, keys: slices.Clone(keys)}
}

// Managed is the scope of the keys for which managed returns true. Use this when a rule tells
// your record sets from others', such as a subdomain; see [changeset.Manage].
func Managed(managed func(normalize.Key) bool) Scope {
	return Scope{valid: true, filter: changeset.Manage(managed)}
}

var errNoScope = errors.New("the scope is missing: use WholeZone, Owned or Managed")

// names returns the names to read, or nil for the whole zone.
func (s Scope) names(desired []types.ResourceRecordSet) read.Names {
	if !s.byKeys {
		return nil
	}
	return read.NamesOf(s.keys, normalize.Keys(desired))
}

func (s Scope) narrow(cfg option.Config) option.Config {
	option.Apply(&cfg, []changeset.Option{s.filter})
	if s.byKeys {
		cfg.ByKeys, cfg.Keys = true, slices.Clip(s.keys)
	}
	return cfg
}

// Sync makes the record sets in a scope equal to desired. Use this when you have all that
// should exist there: whatever else is in the scope is deleted, except the apex NS and SOA.
//
//	Zone:     www A 192.0.2.1     old A 192.0.2.2
//	Desired:  www A 192.0.2.9     new A 192.0.2.3
//	Result:   www A 192.0.2.9     new A 192.0.2.3
//
// It reads, plans and sends, and starts again if someone else's edit makes the plan stale;
// see [Attempts]. If the input is invalid, the error is [changeset.Problems].
//
// Under [changeset.SkipInvalid] it leaves out invalid names, and those that Route 53 rejects,
// and lists them in the result's [changeset.Plan.Skipped]. It still fails if Route 53 rejects
// every write, as that option describes, or says that the zone is at its quota.
func (z *Zone) Sync(ctx context.Context, scope Scope, desired []types.ResourceRecordSet, opts ...changeset.Option) (*Result, error) {
	if !scope.valid {
		return &Result{}, errNoScope
	}
	return z.run(ctx, z.syncCall(scope, desired, opts))
}

func (z *Zone) syncCall(scope Scope, desired []types.ResourceRecordSet, opts []changeset.Option) call {
	names := scope.names(desired)
	var intent read.Intent
	if scope.byKeys {
		intent.Created = namesOf(desired)
		intent.ListsZone = z.mayListZone(scope.keys, intent.Created)
		for _, key := range scope.keys {
			delete(intent.Created, key.Name)
		}
	}
	return call{
		job:     apply.Job{Read: z.reading(names, intent)},
		scope:   names,
		cfg:     scope.narrow(z.config.settings(opts)),
		written: desired,
		plan: func(ctx context.Context, s *Snapshot, cfg option.Config, sending pipeline.Sending) (*changeset.Plan, error) {
			return s.diff(ctx, desired, cfg, sending)
		},
	}
}
