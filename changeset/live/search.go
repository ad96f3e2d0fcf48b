package live

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// hopeless is how many names the service may refuse, with none accepted, before a search
// takes it that no write is permitted.
const hopeless = 24

// A search finds the names that the service refuses without saying which. It sends a
// refused batch in pieces, each of them the start of a safe order, and what is accepted
// stays applied.
type search struct {
	refusals problem.List
	causes   map[normalize.Name]error

	suspects nameSet // refused in an earlier call; true until tried alone in this one
	active   bool    // some refusal has named nothing
	accepted bool    // some batch has been applied
	strikes  int     // names that have been found by trying, and were no suspects

	// These count units from the start of what is still to be sent.
	guilty int // so many hold a refused one; 0 if that is not known
	stride int // so many are tried next; 0 for a whole batch
	tried  int // so many were in the last piece; 0 if it was one taken out of turn
	clean  int // so many have been accepted since the last refused one
}

func newSearch(remembered *nameSet) *search {
	return &search{causes: map[normalize.Name]error{}, suspects: maps.Clone(rrset.Get(remembered))}
}

// next returns the plan, perhaps with its first batch cut in two, and how many of its
// batches to send.
func (s *search) next(p *plan.Plan) (cut *plan.Plan, count int) {
	if !s.active || p.Len() == 0 {
		return p, p.Len()
	}
	if name, ok := s.outOfTurn(p); ok {
		s.tried, s.guilty = 0, 0
		if s.suspects[name] {
			s.suspects[name] = false
		}
		return p.Hoist(name), 1
	}
	switch {
	case s.guilty > 0:
		s.tried = max(s.guilty/2, 1)
	case s.stride > 0:
		s.tried = min(s.stride, len(p.Units()))
	default:
		s.tried = 0
		return p, p.Len()
	}
	return p.Cut(func(unit int) int { return min(unit/s.tried, 1) }), 1
}

// outOfTurn chooses a name to try by itself: a suspect, or while it seems that nothing may
// be written, any one, since refused names are often neighbours.
func (s *search) outOfTurn(p *plan.Plan) (normalize.Name, bool) {
	if s.accepted && len(s.suspects) == 0 {
		return normalize.Name{}, false
	}
	free := p.FreeNames()
	if i := slices.IndexFunc(free, func(name normalize.Name) bool { return s.suspects[name] }); i >= 0 {
		return free[i], true
	}
	switch {
	case s.accepted || s.strikes == 0 || len(free) == 0:
		return normalize.Name{}, false
	case s.strikes == 1: // that was the first, so the last is furthest from it
		return free[len(free)-1], true
	}
	return free[rand.N(len(free))], true
}

// passed notes that what was sent has been applied.
func (s *search) passed() {
	s.accepted = true
	s.clean += s.tried
	s.guilty = max(s.guilty-s.tried, 0)
	s.stride *= 2
}

// narrow notes that a batch of so many units has been refused.
func (s *search) narrow(units int) { s.active, s.guilty = true, units }

// found notes the keys that a refusal blames, or else those of the one unit that was sent.
// It returns an error if the search is hopeless.
func (s *search) found(blamed []culprit, sent plan.Unit, refusal error) error {
	if len(blamed) == 0 {
		s.blameUnit(sent, refusal)
	}
	for _, c := range blamed {
		s.add(c.key, refusal, "the service refuses it: %s", said(refusal, c.message))
	}
	s.guilty = 0
	if !s.accepted && s.strikes >= hopeless {
		return fmt.Errorf("the service has refused each of %d names by itself, and accepted none: %w", s.strikes, refusal)
	}
	return nil
}

func (s *search) blameUnit(sent plan.Unit, refusal error) {
	names := namesOf(sent.Keys)
	why := said(refusal, messages(refusal)...)
	for _, key := range sent.Keys {
		switch {
		case s.causes[key.Name] != nil:
		case len(names) == 1:
			s.add(key, refusal, "the service refuses it: %s", why)
		default:
			s.add(key, refusal, "the service refuses it or one of the %d other names that must go with it: %s", len(names)-1, why)
		}
	}
	if s.wasSuspect(sent) {
		return
	}
	// One refused name says little. With more, the gap between them is the best guess.
	s.strikes++
	if s.strikes > 1 {
		s.stride = max(s.clean, 1)
	}
	s.clean = 0
}

func (s *search) wasSuspect(u plan.Unit) bool {
	return slices.ContainsFunc(u.Keys, func(k normalize.Key) bool {
		_, tried := s.suspects[k.Name]
		return tried
	})
}

func (s *search) add(key normalize.Key, cause error, format string, args ...any) {
	s.refusals = append(s.refusals, problem.Reject(rule.ServiceRefused, key, problem.NoIndex, format, args...))
	s.causes[key.Name] = cause
}

// toRemember returns the suspects of the next call: the names that were refused, and the
// earlier ones that this call has not tried.
func (s *search) toRemember() *nameSet {
	names := nameSet{}
	for name, untried := range s.suspects {
		if untried {
			names[name] = true
		}
	}
	for name := range s.causes {
		names[name] = true
	}
	return &names
}
