package live

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// wishes are what a coordinator knows of who wants a zone's names, beyond the edits that
// wait. Its methods need the coordinator's lock.
type wishes struct {
	// announced has the keys that previews would add. One with no type stands for any.
	announced map[normalize.Name][]normalize.Key
	failed    map[normalize.Name][]failedWish

	lastMove   time.Time  // when a move to another's key was last seen waiting
	failedMove failedWish // the last such move that has failed, if it has a cause
}

type failedWish struct {
	group normalize.Key
	cause error
	held  []normalize.Key // by the resource that had the wish
	at    time.Time
}

// isMetBy reports whether a set at a key gives the answer that was wished for, or rules it out.
func (f failedWish) isMetBy(key normalize.Key) bool {
	return key.Name == f.group.Name && (key.Type == f.group.Type || key.Type == types.RRTypeCname || f.group.Type == types.RRTypeCname)
}

func (w *wishes) announce(keys []normalize.Key) {
	for _, key := range keys {
		if !slices.Contains(w.announced[key.Name], key) {
			w.announced[key.Name] = append(w.announced[key.Name], key)
		}
	}
}

// withdraw ends the announcements of keys, and returns the keys that had one.
func (w *wishes) withdraw(keys []normalize.Key) (announced []normalize.Key) {
	for _, key := range keys {
		had := w.announced[key.Name]
		count := len(had)
		left := slices.DeleteFunc(had, func(k normalize.Key) bool { return k == key || k.Type == "" })
		if len(left) < count {
			announced = append(announced, key)
		}
		if len(left) == 0 {
			delete(w.announced, key.Name)
		} else {
			w.announced[key.Name] = left
		}
	}
	return announced
}

// giveUpOn ends the announcements that have been waited for in vain.
func (w *wishes) giveUpOn(lost losses) {
	for _, groups := range lost {
		for _, group := range groups {
			delete(w.announced, group.Name)
		}
	}
}

// fail keeps the last failure of each group.
func (w *wishes) fail(wanted, held []normalize.Key, cause error) {
	for _, key := range wanted {
		group := zone.GroupOf(key)
		w.forget(key.Name, func(wish failedWish) bool { return wish.group == group })
		w.failed[key.Name] = append(w.failed[key.Name], failedWish{group, cause, held, time.Now()})
	}
}

func (w *wishes) granted(wanted []normalize.Key) {
	for _, key := range wanted {
		w.forget(key.Name, func(wish failedWish) bool { return wish.isMetBy(key) })
	}
}

func (w *wishes) forget(name normalize.Name, drop func(failedWish) bool) {
	w.failed[name] = slices.DeleteFunc(w.failed[name], drop)
	if len(w.failed[name]) == 0 {
		delete(w.failed, name)
	}
}

// forgetOldFailures is called when an idle coordinator gets an edit. It needs the lock.
func (c *Coordinator) forgetOldFailures() {
	if time.Since(c.lastBusy) < c.patience {
		return
	}
	isOld := func(wish failedWish) bool { return time.Since(wish.at) >= c.patience }
	for _, q := range c.queues {
		for name := range q.wishes.failed {
			q.wishes.forget(name, isOld)
		}
		if isOld(q.wishes.failedMove) {
			q.wishes.failedMove = failedWish{}
		}
	}
}

// announcing makes a preview, and tells the handle's coordinator of the keys that it would
// add. It does so first, since an edit that gives up one of the names may be waiting already.
func (z *Zone) announcing(drafts []changeset.Draft, held []normalize.Key, makePreview func() (*changeset.Preview, error)) (*changeset.Preview, error) {
	q := z.queue
	if q == nil {
		return makePreview()
	}
	coming := without(draftKeys(drafts), held)
	q.mu.Lock()
	q.wishes.announce(coming)
	q.mu.Unlock()

	preview, err := makePreview()
	if err == nil {
		return preview, nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.wishes.withdraw(coming)
	// Whoever is only blocked may well remove what is in the way next.
	problems := problemsOf(err)
	if len(problems) == 0 || slices.ContainsFunc(problems, func(p *changeset.Problem) bool { return !p.Blocked }) {
		q.wishes.fail(coming, held, err)
	}
	q.nudge()
	return nil, err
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

// settleWishes tells the handle's coordinator what a call has made of announced sets.
func (z *Zone) settleWishes(desired []types.ResourceRecordSet, res *Result, err error) {
	q := z.queue
	if q == nil {
		return
	}
	wanted, inPlace := normalize.Keys(desired), normalize.Keys(res.Held(nil, desired))
	q.mu.Lock()
	defer q.mu.Unlock()
	announced := q.wishes.withdraw(wanted)
	if err != nil {
		q.wishes.fail(without(announced, inPlace), nil, err)
	}
	q.wishes.granted(inPlace)
	if len(announced) > 0 {
		q.nudge()
	}
}
