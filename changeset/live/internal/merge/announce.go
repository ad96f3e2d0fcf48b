package merge

import (
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

// Announce tells the queue of the keys that a preview would add, and returns the function
// to call with the preview's error. Call it before making the preview, because an edit that
// releases one of the names may be waiting already. On a nil Queue it does nothing.
func (q *Queue) Announce(drafts []changeset.Draft, held []normalize.Key) (done func(error)) {
	if q == nil {
		return func(error) {}
	}
	coming := without(draftKeys(drafts), held)
	q.updateDemand(func(d *demand, now time.Time) { d.announce(coming, now) })
	return func(err error) {
		if err == nil {
			return
		}
		q.updateDemand(func(d *demand, now time.Time) {
			d.withdraw(coming)
			if !isOnlyBlocked(err) { // A caller that is only blocked may well remove what is in its way next.
				d.fail(coming, held, err, now)
			}
		})
		q.nudge()
	}
}

func isOnlyBlocked(err error) bool {
	problems, ok := errors.AsType[changeset.Problems](err)
	return ok && !slices.ContainsFunc(problems, func(p *changeset.Problem) bool { return !p.Blocked })
}

// draftKeys returns a key for each draft whose name is known.
func draftKeys(drafts []changeset.Draft) []normalize.Key {
	var keys []normalize.Key
	for _, d := range drafts {
		key, err := normalize.KeyOf(d.Set)
		switch {
		case err != nil || d.Unknown&changeset.FieldName != 0:
		case d.Unknown&(changeset.FieldType|changeset.FieldSetID) != 0:
			keys = append(keys, normalize.Key{Name: key.Name})
		default:
			keys = append(keys, key)
		}
	}
	return keys
}

// Watch tells the queue of a call that writes record sets without it, as Sync does. It
// returns the function to call with those that the call has applied, and its error. On a nil
// Queue it does nothing.
func (q *Queue) Watch(written []types.ResourceRecordSet) (done func(applied []types.ResourceRecordSet, err error)) {
	if q == nil {
		return func([]types.ResourceRecordSet, error) {}
	}
	var announced []normalize.Key
	q.updateDemand(func(d *demand, _ time.Time) {
		announced = slices.DeleteFunc(normalize.Keys(written), func(key normalize.Key) bool { return !d.isAnnounced(key) })
	})
	return func(applied []types.ResourceRecordSet, err error) {
		granted := normalize.Keys(applied)
		q.updateDemand(func(d *demand, now time.Time) {
			d.withdraw(announced)
			if err != nil {
				d.fail(without(announced, granted), nil, err, now)
			}
			d.grant(granted)
		})
		if len(announced) > 0 {
			q.nudge()
		}
	}
}

// updateDemand calls update under the lock. It then sweeps, since previews may be all that
// the queue ever gets.
func (q *Queue) updateDemand(update func(d *demand, now time.Time)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	now := time.Now()
	update(q.demand, now)
	q.demand.sweep(q.demand.idleUntil, now, q.group.settings.Patience)
}
