package live

import (
	"maps"
	"slices"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize/rule"
)

// This file takes edits out of a round, and fails those that have waited long enough.

// A wait is why an edit is out of a round.
type wait struct {
	kind  waitKind
	until time.Time // zero if only another edit can end it
	names nameSet   // of the sets that block it
}

type waitKind uint8

const (
	forUnblocking waitKind = iota // it fails if the time runs out
	forOwner                      // the same, for a move to a key that someone else holds
	forDependency                 // it needs an edit that is blocked
	forSuccessor                  // it goes ahead if the time runs out
)

// enforce acts on one kind of trouble only: once those edits are gone, the ones that they
// were in the way of may be fine.
func (r *round) enforce(v verdict) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case len(v.invalid) > 0:
		r.failClusters(v.invalid)
	case len(v.clashes) > 0:
		maps.Copy(r.yielded, v.clashes)
		return
	case len(v.blocked) > 0:
		r.park(v)
	default:
		r.failClusters(v.dependent)
	}
	clear(r.yielded)
}

func (r *round) failClusters(invalid problemsByEdit) {
	causes := map[*cluster]*changeset.Problem{}
	for e, problems := range invalid {
		causes[r.joint.byEdit[e]] = problems[0]
		r.finish(e, problems)
	}
	for c, cause := range causes {
		for _, e := range c.edits {
			r.finish(e, fellWith(cause))
		}
	}
}

// park takes out the blocked edits, with their clusters and what depends on them.
func (r *round) park(v verdict) {
	// An edit that has won a clash and cannot go anyway must not keep the others out.
	blockedWinners := 0
	for _, winner := range r.yielded {
		if problems := v.blocked[winner]; problems != nil {
			r.waits[winner] = r.block(winner, problems)
			blockedWinners++
		}
	}
	if blockedWinners > 0 {
		return
	}
	for _, c := range r.joint.clusters {
		r.parkCluster(c, v)
	}
}

// parkCluster gives a cluster the wait of the first of its edits that has a problem.
func (r *round) parkCluster(c *cluster, v verdict) {
	own := v.blocked
	first := slices.IndexFunc(c.edits, func(e *edit) bool { return own[e] != nil })
	if first < 0 {
		own = v.dependent
		first = slices.IndexFunc(c.edits, func(e *edit) bool { return own[e] != nil })
	}
	if first < 0 {
		return
	}
	shared := r.block(c.edits[first], own[c.edits[first]])
	for _, e := range c.edits {
		if own[e] == nil {
			e.blocked = fellWith(own[c.edits[first]][0])
		} else if r.block(e, own[e]).kind == forOwner {
			shared.kind = forOwner
		}
	}
	for _, e := range c.edits {
		r.waits[e] = shared
	}
}

// block notes why an edit cannot go, and returns its wait.
func (r *round) block(e *edit, problems changeset.Problems) wait {
	if e.deadline.IsZero() {
		e.deadline = time.Now().Add(r.patience)
	}
	e.blocked = problems
	w := wait{kind: forUnblocking, until: e.deadline, names: nameSet{}}
	for _, p := range problems {
		maps.Copy(w.names, namesOf(p.Related))
		switch {
		case p.Rule == rule.Dependency:
			p.Blocked = true
			w.kind, w.until = forDependency, time.Time{}
		case p.Rule == rule.NotOwned && e.givesUp:
			w.kind = forOwner
		}
	}
	return w
}

// expire fails the blocked edits that have had a whole round since their patience ended.
// It needs the lock.
func (r *round) expire() {
	soonFree := nameSet{} // the names of edits that will go by themselves
	for e, w := range r.waits {
		if w.kind == forSuccessor && !w.until.IsZero() {
			maps.Copy(soonFree, namesOf(e.keys()))
		}
	}
	expired := false
	for e, w := range r.waits {
		if w.kind == forOwner {
			r.wishes.lastMove = time.Now()
		}
		due := e.stage == waiting && !r.started.Before(w.until)
		if !due || w.kind != forOwner && (w.kind != forUnblocking || overlap(w.names, soonFree)) {
			continue
		}
		if w.kind == forOwner {
			r.wishes.failedMove = failedWish{cause: e.blocked, at: time.Now()}
		}
		r.finish(e, e.blocked)
		expired = true
	}
	if expired {
		r.expireDependents()
	}
}

// expireDependents gives the edits that needed a failed one a round without it, but only
// one: a long chain of aliases would otherwise take a round for each link.
func (r *round) expireDependents() {
	for e, w := range r.waits {
		if w.kind != forDependency || r.started.Before(e.deadline) {
			continue
		}
		if e.lastChance && e.mayBreakAlias() {
			r.finish(e, e.blocked)
		}
		e.lastChance = true
	}
}

func overlap(a, b nameSet) bool {
	for name := range a {
		if b[name] {
			return true
		}
	}
	return false
}
