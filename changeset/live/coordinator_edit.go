package live

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// An edit is one call of Submit.
type edit struct {
	before, after []types.ResourceRecordSet
	holds         []normalize.Key // by index in before
	wants         []normalize.Key // of the sets in after that have valid names
	gains         []normalize.Key // wanted, and not held
	givesUp       bool            // some key is held, and not wanted
	arrived       time.Time

	stage      stage
	cancelled  error     // why the caller no longer wants it
	blocked    error     // why it last had to wait
	deadline   time.Time // of its patience, once it has been blocked
	lastChance bool      // an edit that it depends on has run out of patience
	attempts   int

	done     chan struct{}
	warnings changeset.Problems
	err      error
}

// A stage is how far an edit has got.
type stage uint8

const (
	waiting  stage = iota
	sending        // its batch is under way
	applied        // it waits only for INSYNC
	finished       // done is closed
)

// newEdit returns an edit even with an error, which is for a name in before.
func newEdit(before, after []types.ResourceRecordSet) (*edit, error) {
	holds, err := validKeys(before)
	e := &edit{
		before: rrset.CloneAll(before), after: rrset.CloneAll(after), holds: holds, wants: normalize.Keys(after),
		arrived: time.Now(), done: make(chan struct{}),
	}
	e.gains = without(e.wants, e.holds)
	e.givesUp = len(without(e.holds, e.wants)) > 0
	return e, err
}

func (e *edit) keys() []normalize.Key { return slices.Concat(e.holds, e.wants) }

// mayBreakAlias reports whether the edit could leave an alias without its target. Any other
// that depends on an edit does so only for the order, and can go without it.
func (e *edit) mayBreakAlias() bool {
	return e.givesUp || slices.ContainsFunc(e.after, func(s types.ResourceRecordSet) bool { return s.AliasTarget != nil })
}

func keySet(keys []normalize.Key) map[normalize.Key]bool {
	set := make(map[normalize.Key]bool, len(keys))
	for _, k := range keys {
		set[k] = true
	}
	return set
}

func without(keys, unwanted []normalize.Key) []normalize.Key {
	drop := keySet(unwanted)
	return slices.DeleteFunc(slices.Clone(keys), func(k normalize.Key) bool { return drop[k] })
}

func anyIn(keys []normalize.Key, set map[normalize.Key]bool) bool {
	return slices.ContainsFunc(keys, func(k normalize.Key) bool { return set[k] })
}
