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

// checkAppliedTogether rejects each CREATE or DELETE that is already applied while another
// change at its name, or in its tie, is not. They share a batch, so an earlier call cannot
// have applied only some of them: someone else has changed the zone.
func (f *folder) checkAppliedTogether(applied []request, changes []zone.Change) problem.List {
	if len(applied) == 0 || f.cfg.Conditional {
		return nil
	}
	ties := joinTies(f.cfg.Ties, f.listing.Apex)
	pending := map[normalize.Name]normalize.Key{}
	for i := range changes {
		c := &changes[i]
		leader := ties.leader(c.Key.Name)
		if _, seen := pending[leader]; !seen && !c.Invalid {
			pending[leader] = c.Key
		}
	}
	var found problem.List
	for _, q := range applied {
		other, mixed := pending[ties.leader(q.key.Name)]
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
