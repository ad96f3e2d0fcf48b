package match

import (
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// wouldBeRejected reports whether Route 53 would reject a request that is already applied.
// It would accept an UPSERT, and the replacement of a record set by itself.
func (f *folder) wouldBeRejected(q request) bool {
	if q.remove == zone.None {
		return q.create
	}
	return !f.Describes(f.parsed[q.remove], q.listed)
}

// pendingChanges knows at which names, and in which ties, a change is still to be applied.
type pendingChanges struct {
	ties  tiedNames
	first map[normalize.Name]normalize.Key // by the leader of each tie
}

func findPending(changes []zone.Change, ties tiedNames) pendingChanges {
	pending := pendingChanges{ties, map[normalize.Name]normalize.Key{}}
	for i := range changes {
		c := &changes[i]
		if _, seen := pending.beside(c.Key.Name); !seen && !c.Invalid {
			pending.first[ties.leader(c.Key.Name)] = c.Key
		}
	}
	return pending
}

// beside returns the first pending change that must share a batch with a name.
func (p pendingChanges) beside(name normalize.Name) (normalize.Key, bool) {
	key, found := p.first[p.ties.leader(name)]
	return key, found
}

// guardsToSend returns a change for each record set that the caller replaces with itself, if
// other changes share its batch. Route 53 then rejects them all if that record set has been
// edited since the zone was read.
func (f *folder) guardsToSend(guards []request, pending pendingChanges) []zone.Change {
	var changes []zone.Change
	for _, q := range guards {
		_, guardsAny := pending.beside(q.key.Name)
		// A lone UPSERT has no condition, and would overwrite the edit instead.
		wouldBeUpsert := f.cfg.PreferUpsert || f.listing.IsApexSet(q.key)
		if guardsAny && !wouldBeUpsert {
			old := f.recorder.Listed(q.listed)
			again := old
			again.Set = new(*old.Set) // A change with one pointer on both sides is not sent.
			changes = append(changes, zone.Change{Key: q.key, Records: [2]zone.Record{old, again}, Listed: q.listed, Index: q.write, Asked: f.method(q)})
		}
	}
	return changes
}

// checkAppliedTogether rejects each CREATE or DELETE that is already applied while another
// change at its name, or in its tie, is not. They share a batch, so an earlier call cannot
// have applied only some of them: someone else has changed the zone.
func checkAppliedTogether(applied []request, pending pendingChanges) problem.List {
	var found problem.List
	for _, q := range applied {
		other, mixed := pending.beside(q.key.Name)
		if !mixed {
			continue
		}
		var p problem.Problem
		switch {
		case q.remove == zone.None:
			p = problem.Reject(rule.CreateExists, q.key, int(q.write), "the record set to create already exists")
		case q.write == zone.None:
			p = problem.Reject(rule.DeleteExact, q.key, int(q.remove), "the record set to delete does not exist")
		default:
			p = problem.Reject(rule.DeleteExact, q.key, int(q.remove), "the record set to replace already has its new value")
		}
		p.Cause += ", but the change of " + other.String() + " that goes with it is not applied, so someone else has changed the zone"
		found = append(found, p.WithFix("read the zone again").RelatedTo(other))
	}
	return found
}

// tiedNames leads from each tied name towards the one that stands for all that are tied to
// it, directly or through others.
type tiedNames map[normalize.Name]normalize.Name

func joinTies(ties [][]string, apex normalize.Name) tiedNames {
	tied := tiedNames{}
	for _, tie := range ties {
		var first normalize.Name
		for _, s := range tie {
			name, err := normalize.Qualify(s, apex)
			if err != nil {
				continue // checkTies reports it.
			}
			switch leader := tied.leader(name); {
			case first == normalize.Name{}:
				first = leader
			case leader != first:
				tied[leader] = first
			}
		}
	}
	return tied
}

// leader returns the name that stands for a name's ties, and shortens the path to it.
func (t tiedNames) leader(name normalize.Name) normalize.Name {
	next, ok := t[name]
	if !ok {
		return name
	}
	t[name] = t.leader(next)
	return t[name]
}
