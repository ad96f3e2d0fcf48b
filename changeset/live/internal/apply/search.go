package apply

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

const (
	// maxStrikes is how many names Route 53 may reject without naming them, while it has
	// accepted nothing, before a run takes it that no write is permitted.
	maxStrikes = 24
	// firstProbe is how many rejections in a row make a run test whether any write is still
	// permitted. It tests again each time that their number has doubled.
	firstProbe = 16
	// lookElsewhere is how many rejections of any kind make a run that has had nothing accepted
	// try names at random, and no longer in their order.
	lookElsewhere = 8
	// smallBatch is the most units that are sent whole again however often one is rejected.
	smallBatch = 16
)

// A search finds the names that Route 53 rejects, at little cost. It chooses the pieces in
// which a plan is sent; what is accepted stays applied. It makes no request itself.
type search struct {
	rejections []Rejection
	// rejected has the names of the rejections.
	rejected read.Names
	// suspects has the names that earlier runs found rejected. A name's value is true until
	// this run has tried it alone.
	suspects read.Names
	// splitting says that plans are sent in pieces from now on.
	splitting bool
	// accepted says that a piece has been applied.
	accepted bool
	// strikes counts the units that were found by trying, and were not suspects.
	strikes int
	// streak counts the rejections since the last accepted piece.
	streak int
	// doubt is the error of the last strike, unless a write has been permitted since.
	doubt error
	// probeAt is the streak at which the next probe is due, or 0 before the first.
	probeAt int

	// guilty is how many of the next units are known to include a rejected one, or 0.
	guilty int
	// stride is the size of the next piece if guilty is 0. Zero means a whole batch.
	stride int
	// clean counts the units that have been accepted since the last strike.
	clean int

	// queue has the units of the plan that is being sent in pieces, or is nil.
	queue *queue
}

func newSearch(suspects read.Names) *search {
	return &search{rejected: read.Names{}, suspects: maps.Clone(suspects)}
}

// begin starts on the units of a new plan.
func (s *search) begin(units []plan.Unit) { s.queue = newQueue(units, s.suspects) }

// end forgets the plan's units.
func (s *search) end() { s.queue = nil }

// unsent returns the units that are neither applied nor in the current piece.
func (s *search) unsent() []plan.Unit { return s.queue.unsent() }

// laterBatches returns about how many batches follow the current piece.
func (s *search) laterBatches() int {
	if s.queue == nil {
		return 0
	}
	return s.queue.batchesLeft()
}

// nextPiece returns the units to send next, or none if the rest needs a new plan.
func (s *search) nextPiece() []plan.Unit {
	// Rejected names are often neighbours, so look elsewhere for one that is accepted.
	if !s.accepted && (s.strikes > 0 || s.streak >= lookElsewhere) {
		choose := rand.N[int]
		if s.strikes == 1 {
			choose = func(count int) int { return count - 1 }
		}
		if piece := s.queue.takeFree(choose); piece != nil {
			s.guilty = 0
			return piece
		}
	}
	if piece := s.queue.takeSuspect(); piece != nil {
		s.guilty = 0
		for _, key := range piece[0].Keys {
			if s.suspects[key.Name] {
				s.suspects[key.Name] = false
			}
		}
		return piece
	}
	switch {
	case s.guilty > 0:
		return s.queue.take(max(s.guilty/2, 1))
	case s.stride > 0:
		return s.queue.take(s.stride)
	}
	return s.queue.take(option.MaxElements)
}

// accept notes that the current piece is applied.
func (s *search) accept() {
	size := s.queue.finish()
	s.accepted, s.streak, s.probeAt = true, 0, 0
	s.clean += size
	s.guilty = max(s.guilty-size, 0)
	s.stride = min(2*s.stride, option.MaxElements)
}

// narrow notes that a batch of several units is rejected, with no name given.
func (s *search) narrow(units int) {
	s.splitting, s.guilty = true, units
	s.putBack()
}

// rejectNamed notes the record sets that Route 53 has named in rejecting a batch of some size.
func (s *search) rejectNamed(culprits []service.Culprit, size int, err error) {
	// A reply may name only the first of many faults, such as dead health checks. Sending the
	// whole rest again for each of them would use up the account's rate of changes.
	if len(s.rejections) > 0 && (size > smallBatch || s.stride > 0) {
		s.splitting, s.stride = true, max(size/4, 1)
	}
	for _, c := range culprits {
		s.add(c.Key, err, "Route 53 rejects it: %s: %s", service.Code(err), c.Message)
	}
	s.streak++
	s.guilty = 0
	s.putBack()
}

// rejectUnit notes that a unit is rejected by itself, with no name given.
func (s *search) rejectUnit(unit plan.Unit, err error) {
	s.splitting = s.splitting || len(s.rejections) > 0
	reason := service.Code(err) + ": " + strings.Join(service.Messages(err), "; ")
	subject := "it"
	if len(read.NamesOf(unit.Keys)) > 1 {
		subject = "one of these, which must share a batch (" + listKeys(unit.Keys) + ")"
	}
	// A name is reported even if it was before: a coordinator may have another edit there now.
	wasSuspect, reported := false, read.Names{}
	for _, key := range unit.Keys {
		_, suspected := s.suspects[key.Name]
		wasSuspect = wasSuspect || suspected
		if !reported[key.Name] {
			reported[key.Name] = true
			s.add(key, err, "Route 53 rejects %s: %s", subject, reason)
		}
	}
	s.streak++
	s.guilty = 0
	s.putBack()
	if wasSuspect {
		return
	}
	// One rejected name says little. With more, the gap between them is the best guess.
	s.doubt = err
	s.strikes++
	if s.strikes > 1 {
		s.stride = max(s.clean, 1)
	}
	s.clean = 0
}

func (s *search) add(key normalize.Key, err error, format string, args ...any) {
	p := problem.Reject(rule.ServiceRefused, key, problem.NoIndex, format, args...)
	if _, shaped := errors.AsType[*deniedError](err); shaped {
		p = p.WithFix(upsertHint)
	}
	s.rejections = append(s.rejections, Rejection{Problem: p, Err: err})
	s.rejected[key.Name] = true
}

// putBack notes that the current piece, if there is one, is not applied.
func (s *search) putBack() {
	if s.queue != nil {
		s.queue.putBack(s.rejected)
	}
}

// repeats reports whether an error has the same messages as the last rejection.
func (s *search) repeats(err error) bool {
	return len(s.rejections) > 0 && slices.Equal(service.Messages(err), service.Messages(s.rejections[len(s.rejections)-1].Err))
}

// shouldProbe reports whether it is time to test that writes are still permitted at all.
func (s *search) shouldProbe() bool {
	if s.streak < max(s.probeAt, firstProbe) {
		return false
	}
	s.probeAt = 2 * s.streak
	return true
}

// nextSuspects returns the names that were rejected, and the suspects that were not tried.
func (s *search) nextSuspects() read.Names {
	names := maps.Clone(s.rejected)
	for name, untried := range s.suspects {
		if untried {
			names[name] = true
		}
	}
	return names
}
