package merge

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A situation is all that a decision rests on. The functions of this file only read it.
type situation struct {
	settings Settings
	now      time.Time

	combined *combined          // The edits that were planned.
	problems changeset.Problems // Why the planner skipped names.
	losses   []normalize.Key    // The names and types that the plan stops from resolving.

	waits    map[*edit]wait  // The edits that are out of this round.
	deferred map[*edit]*edit // The edits that are out while another is in, as in assignment.conflicts.
	history  map[*edit]*history

	unsent []*edit // The queue's waiting edits, of which some may have come since the round began.
	demand *demand
}

// A history is what earlier rounds found out about an edit.
type history struct {
	blockedSince time.Time // Its patience starts here. It is zero if the edit was never blocked.
	lastChance   bool      // An edit that it depends on has run out of patience.
	stalePlans   int
	blockers     []normalize.Key // Those of its last wait. Reading them shows whether it is still blocked.
	scanned      bool            // It has been planned with a look at all the zone's aliases.
}

// A decision says which edits to take out of a plan. If it is empty, the plan is sent.
type decision struct {
	fail     map[*edit]error
	wait     map[*edit]wait
	deferred map[*edit]*edit
}

func newDecision() decision { return decision{fail: map[*edit]error{}, wait: map[*edit]wait{}} }

func (d decision) sends() bool { return len(d.fail)+len(d.wait)+len(d.deferred) == 0 }

// A wait says why an edit is out of a round.
type wait struct {
	kind     waitKind
	cause    error
	until    time.Time       // It is zero if only another edit can end the wait.
	blockers []normalize.Key // The record sets that are in the way, or missing.
}

type waitKind uint8

const (
	forUnblocking  waitKind = iota // The edit is blocked, and fails when the time runs out.
	forRelease                     // The same, for an edit that moves to a key which another resource holds.
	forDependency                  // It needs an edit that is blocked.
	forReplacement                 // It would stop a name from resolving, and is sent when the time runs out.
)

// decide acts on one kind of trouble at a time. Once those edits are out, the plan is made
// again, and the edits that they were in the way of may be fine.
func decide(s situation) decision {
	if len(s.problems) == 0 {
		return s.protectNames()
	}
	a := s.combined.assign(s.problems)
	switch {
	case len(a.invalid) > 0:
		return s.failClusters(a.invalid)
	case len(a.conflicts) > 0:
		return decision{deferred: a.conflicts}
	case len(a.blocked) > 0:
		return s.waitForUnblocking(a)
	}
	return s.failClusters(a.dependent)
}

func (s situation) failClusters(own problemsByEdit) decision {
	d := newDecision()
	for _, cl := range s.combined.clusters {
		first := own.firstIn(cl)
		if first == nil {
			continue
		}
		for _, e := range cl.edits {
			d.fail[e] = sharedProblem(own[first][0])
			if own[e] != nil {
				d.fail[e] = own[e]
			}
		}
	}
	return d
}

// firstIn returns the first of a cluster's edits that has a problem, or nil.
func (own problemsByEdit) firstIn(cl *cluster) *edit {
	if i := slices.IndexFunc(cl.edits, func(e *edit) bool { return own[e] != nil }); i >= 0 {
		return cl.edits[i]
	}
	return nil
}

// waitForUnblocking takes out the blocked edits, with their clusters and what depends on them.
func (s situation) waitForUnblocking(a assignment) decision {
	d := newDecision()
	// An edit that others were deferred for, and that is blocked itself, must not keep them out.
	for _, earlier := range s.deferred {
		if problems := a.blocked[earlier]; problems != nil {
			d.wait[earlier] = s.waitOf(earlier, problems)
		}
	}
	if len(d.wait) > 0 {
		return d
	}
	for _, problems := range a.dependent {
		for _, p := range problems {
			p.Blocked = true // The assignment has copies of the problems.
		}
	}
	for _, cl := range s.combined.clusters {
		own := a.blocked
		if own.firstIn(cl) == nil {
			own = a.dependent
		}
		first := own.firstIn(cl)
		if first == nil {
			continue
		}
		shared := s.waitOf(first, own[first])
		if slices.ContainsFunc(cl.edits, func(e *edit) bool { return isBlockedMove(e, own[e]) }) {
			shared.kind = forRelease
		}
		for _, e := range cl.edits {
			shared.cause = sharedProblem(own[first][0])
			if own[e] != nil {
				shared.cause = own[e]
			}
			d.wait[e] = shared
		}
	}
	return d
}

func (s situation) waitOf(e *edit, problems changeset.Problems) wait {
	w := wait{kind: forUnblocking, cause: problems, until: cmp.Or(s.history[e].blockedSince, s.now).Add(s.settings.Patience)}
	for _, p := range problems {
		w.blockers = append(w.blockers, p.Related...)
	}
	switch {
	case isBlockedMove(e, problems):
		w.kind = forRelease
	case problems[0].Rule == rule.Dependency:
		w.kind = forDependency
	}
	return w
}

// isBlockedMove reports whether an edit leaves its key for one that another resource holds.
// That is the sign of a list whose items have shifted, in which each name has a replacement
// that may not have been started yet. A retry is no such sign, as it could go on for ever.
func isBlockedMove(e *edit, problems changeset.Problems) bool {
	return e.releases && !e.isRetry && slices.ContainsFunc(problems, func(p *changeset.Problem) bool { return p.Rule == rule.NotOwned })
}

var errAwaitsReplacement = errors.New("the edit stops a name from resolving, and was waiting for an edit that replaces it")

// protectNames takes out the clusters that would stop a name from resolving while another
// edit wants that name, or may be about to.
func (s situation) protectNames() decision {
	d := newDecision()
	if len(s.losses) == 0 {
		return d
	}
	lost := map[*cluster][]normalize.Key{}
	for _, group := range s.losses {
		cl := s.combined.byName[group.Name]
		lost[cl] = append(lost[cl], group)
	}
	wanted, moving := s.wantedElsewhere()
	for cl, groups := range lost {
		rejection := s.demand.rejection(cl, groups, s.settings.Patience)
		due := s.demand.due(cl, groups, s.settings)
		for _, e := range cl.edits {
			switch {
			case rejection != nil:
				d.fail[e] = rejection
			case moving || wanted.hasAny(groups):
				d.wait[e] = wait{kind: forReplacement, cause: errAwaitsReplacement}
			case s.now.Before(due):
				d.wait[e] = wait{kind: forReplacement, cause: errAwaitsReplacement, until: due}
			}
		}
	}
	return d
}

// wantedElsewhere returns the names that unsent edits outside the plan want, unless they
// wait for a replacement themselves. It also reports whether any of them is a blocked move.
func (s situation) wantedElsewhere() (wanted nameSet, moving bool) {
	wanted = nameSet{}
	for _, e := range s.unsent {
		kind := s.waits[e].kind
		if s.combined.byEdit[e] == nil && kind != forReplacement {
			wanted.add(e.wants)
		}
		moving = moving || kind == forRelease
	}
	return wanted, moving
}

// An expiry is what the end of a round means for the edits that waited through it.
type expiry struct {
	fail       []*edit // Each fails with the cause of its wait.
	lastChance []*edit
	next       time.Time // When the next round is due, if no edit comes or goes before.
}

// expire fails the blocked edits that have had a whole round since their patience ended.
func expire(s situation, roundStarted time.Time) expiry {
	x := expiry{next: s.now.Add(max(s.settings.Patience, s.settings.BriefWait))}
	if len(s.unsent) == 0 {
		x.next = s.now // The worker ends.
	}
	soonFree := nameSet{} // The names of the edits that will be sent when their time runs out.
	for e, w := range s.waits {
		if w.kind == forReplacement && !w.until.IsZero() {
			soonFree.add(e.keys())
		}
	}
	var dependents []*edit
	for _, e := range s.unsent {
		w, waits := s.waits[e]
		switch {
		case !waits: // It is new, or was deferred, or its plan was stale.
			x.next = s.now
		case w.until.After(roundStarted):
			if w.kind != forDependency && w.until.Before(x.next) {
				x.next = w.until
			}
		case w.kind == forDependency:
			dependents = append(dependents, e)
		case w.kind == forRelease, w.kind == forUnblocking && !soonFree.hasAny(w.blockers):
			x.fail = append(x.fail, e)
		}
	}
	if len(x.fail) == 0 {
		return x
	}
	// An edit that needed a failed one gets a round without it, but only one. A long chain
	// of aliases would otherwise take a round for each link.
	for _, e := range dependents {
		if s.history[e].lastChance && e.mayBreakAlias() {
			x.fail = append(x.fail, e)
		}
	}
	x.lastChance = dependents
	return x
}
