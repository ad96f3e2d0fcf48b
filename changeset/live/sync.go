package live

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

const (
	defaultAttempts = 5
	editAttempts    = 100
)

// A Scope says which sets a [Zone.Sync] manages, and so may delete. The zero Scope
// is an error.
type Scope struct {
	valid  bool
	byKeys bool
	keys   []normalize.Key
	option changeset.Option
}

// WholeZone is the scope of a caller that manages every set.
func WholeZone() Scope { return Scope{valid: true} }

// Owned is the scope of a caller that held these keys before; see [changeset.Own].
// Only their names and the desired ones are read.
func Owned(keys ...normalize.Key) Scope {
	keys = slices.Clone(keys)
	return Scope{valid: true, byKeys: true, keys: keys, option: changeset.Own(keys...)}
}

// Managed is the scope of the keys for which managed returns true; see
// [changeset.Manage].
func Managed(managed func(normalize.Key) bool) Scope {
	return Scope{valid: true, option: changeset.Manage(managed)}
}

// names returns what to read: nil for the whole zone.
func (s Scope) names(desired []types.ResourceRecordSet) (names nameSet, err error) {
	if !s.valid {
		return nil, errors.New("the scope is missing: use WholeZone, Owned or Managed")
	}
	if s.byKeys {
		names = namesOf(s.keys, normalize.Keys(desired))
	}
	return names, nil
}

// Sync makes the sets in scope equal to desired. It reads, plans and applies, and
// starts again if the plan turns out stale; see [Attempts].
func (z *Zone) Sync(ctx context.Context, scope Scope, desired []types.ResourceRecordSet, opts ...changeset.Option) (*Result, error) {
	names, err := scope.names(desired)
	if err != nil {
		return &Result{}, err
	}
	return z.converge(ctx, names, defaultAttempts, func(s *Snapshot, sofar *Result) (*changeset.Plan, error) {
		opts := append(slices.Clip(opts), scope.option)
		if scope.byKeys { // what an earlier attempt created is the caller's too
			opts = append(opts, changeset.Own(sofar.created()...))
		}
		return s.Plan(ctx, desired, opts...)
	})
}

// Change writes the sets in put, replacing any that exist, and deletes the keys in
// remove that exist. A key in both is put. It reads only those names, but see
// [SkipAliasScan].
func (z *Zone) Change(ctx context.Context, put []types.ResourceRecordSet, remove []normalize.Key, opts ...changeset.Option) (*Result, error) {
	return z.Sync(ctx, Owned(append(normalize.Keys(put), remove...)...), put, opts...)
}

// converge reads names, or the whole zone for nil, until a plan for them is not stale.
func (z *Zone) converge(ctx context.Context, names nameSet, attempts int, makePlan func(*Snapshot, *Result) (*changeset.Plan, error)) (*Result, error) {
	res := &Result{}
	var zone *changeset.Zone
	for attempt := 1; ; attempt++ {
		snapshot, err := z.read(ctx, names, zone)
		if err != nil {
			return res, err
		}
		zone = &snapshot.zone
		plan, err := makePlan(snapshot, res)
		if err != nil {
			return res, err
		}
		latest, err := z.applier(plan).run(ctx)
		if res = res.then(latest); err == nil {
			return res, z.wait(ctx, res)
		}
		if _, stale := errors.AsType[*StaleError](err); !stale || attempt >= cmp.Or(z.attempts, attempts) {
			return res, err
		}
		if err := backOff(ctx, attempt); err != nil {
			return res, err
		}
	}
}

// backOff spreads out callers that keep making each other's plans stale.
func backOff(ctx context.Context, attempt int) error {
	return sleep(ctx, rand.N(10*time.Millisecond<<min(attempt, 7)))
}
