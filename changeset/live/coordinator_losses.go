package live

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// This file keeps a round from giving up a name that another edit wants.

// losses has, by cluster, the groups whose answers a plan takes away.
type losses map[*cluster][]normalize.Key

// lossesOf leaves out a name that gets a CNAME, which answers for every type.
func lossesOf(s *Snapshot, j *joint, steps []plan.Step) losses {
	getsCNAME := nameSet{}
	for key := range j.wanted {
		if key.Type == types.RRTypeCname {
			getsCNAME[key.Name] = true
		}
	}
	lost := losses{}
	for _, group := range s.emptiedGroups(steps) {
		if c := j.byName[group.Name]; !getsCNAME[group.Name] {
			lost[c] = append(lost[c], group)
		}
	}
	return lost
}

// at returns the losses of the clusters that lose any of some names.
func (l losses) at(names nameSet) losses {
	some := maps.Clone(l)
	maps.DeleteFunc(some, func(_ *cluster, groups []normalize.Key) bool { return !names[groups[0].Name] })
	return some
}

// An objection is why a cluster may not give up its names, yet or at all.
type objection struct {
	refusal error     // nil if it is only to wait
	until   time.Time // zero if only another edit can end the wait
}

var errAwaitsSuccessor = errors.New("the edit takes away a name's answer, and was waiting for a successor")

// holdBack takes out the clusters that there is an objection to, and reports whether it took any.
func (r *round) holdBack() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	objections := r.objections(r.losses)
	for c, o := range objections {
		for _, e := range c.edits {
			if o.refusal != nil {
				r.finish(e, o.refusal)
			} else {
				r.waits[e], e.blocked = wait{kind: forSuccessor, until: o.until}, errAwaitsSuccessor
			}
		}
	}
	if len(objections) > 0 {
		clear(r.yielded)
	}
	return len(objections) > 0
}

// objections needs the lock.
func (r *round) objections(lost losses) map[*cluster]objection {
	if len(lost) == 0 {
		return nil
	}
	wanted, moving := r.wantedElsewhere(), r.hasBlockedMove()
	objections := map[*cluster]objection{}
	for c, groups := range lost {
		refusal := r.wishes.refusal(c, groups)
		due := r.due(c, groups)
		switch {
		case refusal != nil:
			objections[c] = objection{refusal: refusal}
		case moving, overlap(namesOf(groups), wanted):
			objections[c] = objection{}
		case time.Now().Before(due):
			objections[c] = objection{until: due}
		}
	}
	return objections
}

// wantedElsewhere returns the names wanted by edits that are not in the plan, and that are
// not held back themselves. They may have come since the round began.
func (r *round) wantedElsewhere() nameSet {
	wanted := nameSet{}
	for _, e := range r.queue.edits {
		w, waits := r.waits[e]
		heldBack := waits && w.kind == forSuccessor
		if e.stage == waiting && r.joint.byEdit[e] == nil && !heldBack {
			maps.Copy(wanted, namesOf(e.wants))
		}
	}
	return wanted
}

// hasBlockedMove reports whether an edit waits to move to a key that another holds. That is
// the sign of a list whose items have shifted, in which each name has a successor that may
// not have been started yet.
func (r *round) hasBlockedMove() bool {
	for e, w := range r.waits {
		if w.kind == forOwner && e.stage == waiting {
			return true
		}
	}
	return false
}

// due returns when a cluster has waited long enough for a successor.
func (r *round) due(c *cluster, lost []normalize.Key) time.Time {
	arrived := slices.MaxFunc(c.edits, func(a, b *edit) int { return a.arrived.Compare(b.arrived) }).arrived
	brief := min(r.briefWait, r.patience)
	due := arrived.Add(brief)
	if slices.ContainsFunc(lost, func(group normalize.Key) bool { return len(r.wishes.announced[group.Name]) > 0 }) {
		due = arrived.Add(r.patience)
	}
	if afterMoves := r.wishes.lastMove.Add(brief); afterMoves.After(due) {
		return afterMoves
	}
	return due
}

// refusal returns why a cluster may not give up some groups, or nil.
func (w *wishes) refusal(c *cluster, lost []normalize.Key) error {
	var holds, wants []normalize.Key
	for _, e := range c.edits {
		holds, wants = append(holds, e.holds...), append(wants, e.wants...)
	}
	held := keySet(holds)
	for _, group := range lost {
		for _, wish := range w.failed[group.Name] {
			// A resource may give up its own name, whatever it has tried before.
			if !anyIn(wish.held, held) && !slices.ContainsFunc(wants, wish.isMetBy) {
				return nameWanted(group, "another edit wanted this name, and failed", wish.cause, "mend that edit, or drop it, and apply again")
			}
		}
	}
	if w.failedMove.cause != nil {
		return nameWanted(lost[0], "an edit that was to take over another's set has failed, so one may be coming for this name too", w.failedMove.cause,
			"if the items of a list have shifted, key the resources by name or move them in the state, and apply again")
	}
	return nil
}

func nameWanted(group normalize.Key, why string, cause error, fix string) error {
	if earlier := problemsOf(cause); isNameWanted(cause) {
		fix = earlier[0].Fix
	} else {
		why += " (" + firstLine(cause) + ")"
	}
	return changeset.Problems{{Rule: rule.NameWanted, Key: group, Index: -1, Cause: "the name keeps its answer, because " + why, Fix: fix}}
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func isNameWanted(err error) bool {
	problems := problemsOf(err)
	return len(problems) > 0 && problems[0].Rule == rule.NameWanted
}
