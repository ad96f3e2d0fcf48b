package merge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// An edit is what one call of Submit asks for. It does not change once it is queued.
type edit struct {
	before, after []types.ResourceRecordSet
	holds         []normalize.Key // The keys of before, in its order.
	wants         []normalize.Key // The keys of after that have valid names.
	gains         []normalize.Key // The keys that are wanted and not held.
	releases      bool            // Some key is held and not wanted.
	isRetry       bool            // The same resource has already failed to gain these keys.
	arrived       time.Time

	// awaited ends when the edit is finished, or is cancelled with the caller's error.
	awaited      context.Context
	stopAwaiting context.CancelCauseFunc
}

// newEdit returns an error if a name in before is invalid. It returns the edit even then,
// because a failed edit still counts as having wanted its names.
func newEdit(before, after []types.ResourceRecordSet, now time.Time) (*edit, error) {
	e := &edit{before: rrset.CloneAll(before), after: rrset.CloneAll(after), holds: normalize.Keys(before), wants: normalize.Keys(after), arrived: now}
	e.awaited, e.stopAwaiting = context.WithCancelCause(context.Background())
	e.gains = without(e.wants, e.holds)
	e.releases = len(without(e.holds, e.wants)) > 0
	for i, set := range before {
		if _, err := normalize.KeyOf(set); err != nil {
			return e, fmt.Errorf("before[%d]: %w", i, err)
		}
	}
	return e, nil
}

func (e *edit) keys() []normalize.Key { return slices.Concat(e.holds, e.wants) }

// mayBreakAlias reports whether the edit could leave an alias without its target. Any other
// edit depends on others only for the order of the batches, and can be sent without them.
func (e *edit) mayBreakAlias() bool {
	return e.releases || slices.ContainsFunc(e.after, func(s types.ResourceRecordSet) bool { return s.AliasTarget != nil })
}

type (
	keySet  map[normalize.Key]bool
	nameSet map[normalize.Name]bool
)

func (set keySet) add(keys []normalize.Key) keySet {
	for _, k := range keys {
		set[k] = true
	}
	return set
}

func (set keySet) hasAny(keys []normalize.Key) bool {
	return slices.ContainsFunc(keys, func(k normalize.Key) bool { return set[k] })
}

// add adds the names of keys.
func (set nameSet) add(keys []normalize.Key) nameSet {
	for _, k := range keys {
		set[k.Name] = true
	}
	return set
}

// hasAny reports whether the set has the name of any of the keys.
func (set nameSet) hasAny(keys []normalize.Key) bool {
	return slices.ContainsFunc(keys, func(k normalize.Key) bool { return set[k.Name] })
}

func without(keys, unwanted []normalize.Key) []normalize.Key {
	drop := keySet{}.add(unwanted)
	return slices.DeleteFunc(slices.Clone(keys), func(k normalize.Key) bool { return drop[k] })
}
