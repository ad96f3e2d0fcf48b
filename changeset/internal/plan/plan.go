// Package plan holds the immutable plan behind changeset.Plan. It builds a plan from the
// planner's schedule, derives plans from it, saves and loads it, and compares it with a zone.
package plan

import (
	"cmp"
	"iter"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Plan is an ordered list of batches. No method changes it, so plans share memory freely.
type Plan struct {
	header            Header
	steps             []step // Sorted by batch, then by key.
	warnings, skipped problem.List

	// These are saved only among the plans of several zones. See [Plan.Moves] and [Plan.Unchanged].
	moves     map[normalize.Key]normalize.Name
	unchanged []OtherZone
}

// An OtherZone identifies a hosted zone besides a plan's own.
type OtherZone struct {
	Name    normalize.Name `json:"zone"`
	ID      string         `json:"zoneId"`
	Private bool           `json:"private,omitzero"`
}

// A Header is what a plan was made for, and how.
type Header struct {
	Zone       normalize.Name
	ZoneID     string
	Visibility Visibility
	Comment    string
	Limits     option.Limits
	Allowed    problem.Allowance
	Undoes     Undoes
	Source     Source
}

// A Visibility says whether a plan's zone is private.
type Visibility uint8

// The visibilities. Unrecorded means that it could not be read, or that the plan is of format 1.
const (
	Unrecorded Visibility = iota
	Public
	Private
)

// Undoes says whether a plan is another's inverse.
type Undoes uint8

// The kinds of undo.
const (
	Nothing     Undoes = iota
	SentBatches        // It undoes the batches that a call has sent.
	WholePlan          // It undoes a plan that may have been cut short.
	Unstated           // It comes from format 1, which does not say.
)

// IsUndo reports whether the plan is known to undo another.
func (h Header) IsUndo() bool { return h.Undoes == SentBatches || h.Undoes == WholePlan }

// A Source says how far a plan's steps can be trusted.
type Source uint8

// The sources, from the most trusted to the least.
const (
	Planned Source = iota // The planner made them, in this process.
	Derived               // The planner made them, and they have been saved or inverted since.
	Edited                // Someone has changed the saved file.
)

// A Reason has the values that changeset.Reason documents.
type Reason uint8

// The reasons.
const (
	Added Reason = iota + 1
	Removed
	Updated
	PolicyChanged
	TypeChanged
	Rewired
)

// ReasonNames are the words of the saved form, by Reason.
var ReasonNames = [...]string{"", "added", "removed", "edited", "policy changed", "type changed", "rewired"}

// A step is the change of one key, with what it takes to send it and its inverse.
type step struct {
	sets         [2]rrset.Frozen // The record set before and after; empty for none.
	rank         [2]int64        // The order of the DELETE, and of the write, in their batch.
	batch, unit  int32
	aliasTTL     [2]int32 // By side, the TTL that an alias within the zone has from its target, or 0.
	reason       Reason
	method       zone.Method
	free         bool    // Its unit depends on no other.
	irreversible *string // Why the old record set cannot be written again, or nil.
}

func (s *step) has(side zone.Side) bool { return s.sets[side] != "" }

func (s *step) key() normalize.Key {
	written, t, id := cmp.Or(s.sets[zone.After], s.sets[zone.Before]).Key()
	name, _ := normalize.ParseName(written) // A step's name is always valid.
	return normalize.Key{Name: name, Type: normalize.Type(t), SetID: id}
}

// A Step is a copy of a step, whose record sets the caller may change.
type Step struct {
	Key    normalize.Key
	Sets   [2]*zone.Set // The record set before and after; nil for none.
	Reason Reason
	Upsert bool // It is sent as an UPSERT with no DELETE, and so is unconditional.
	Batch  int
	// OldAliasTTL is the TTL that the old record set had from its target, if it was an alias
	// within the zone. It is 0 if the plan does not record it.
	OldAliasTTL int32
}

// Is reports whether the zone's record set, or nil for none, matches one side of the step.
func (s *Step) Is(side zone.Side, listed *zone.Set) bool {
	want, other := s.Sets[side], s.Sets[side.Other()]
	if !zone.SameSet(want, listed) {
		return false
	}
	// Equivalent sides can still differ in "dualstack.".
	return !zone.SameSet(want, other) || zone.AliasName(want) == zone.AliasName(other) || zone.AliasName(want) == zone.AliasName(listed)
}

// Header returns what the plan was made for.
func (p *Plan) Header() Header { return p.header }

// Warnings returns the plan's own list, which must not be changed.
func (p *Plan) Warnings() problem.List { return p.warnings }

// Skipped returns the plan's own list, which must not be changed.
func (p *Plan) Skipped() problem.List { return p.skipped }

// Moves returns the other zone of each record set that moves between zones. The caller must not change the map.
func (p *Plan) Moves() map[normalize.Key]normalize.Name { return p.moves }

// Unchanged returns the zones that were planned together with p's, and that do not change. The
// caller must not change the list.
func (p *Plan) Unchanged() []OtherZone { return p.unchanged }

// Len returns the number of batches.
func (p *Plan) Len() int {
	if len(p.steps) == 0 {
		return 0
	}
	return int(p.steps[len(p.steps)-1].batch) + 1
}

// Size returns the number of steps.
func (p *Plan) Size() int { return len(p.steps) }

// Steps yields copies of the steps, by batch and then by key.
func (p *Plan) Steps(yield func(Step) bool) {
	var thawer rrset.Thawer
	for i := range p.steps {
		s := &p.steps[i]
		sets := [2]*zone.Set{thawer.Thaw(s.sets[zone.Before]), thawer.Thaw(s.sets[zone.After])}
		if !yield(Step{Key: s.key(), Sets: sets, Reason: s.reason, Upsert: s.method == zone.Upsert, Batch: int(s.batch), OldAliasTTL: s.aliasTTL[zone.Before]}) {
			return
		}
	}
}

// StepsByBatch returns copies of the steps of each batch.
func (p *Plan) StepsByBatch() [][]Step {
	batches := make([][]Step, p.Len())
	for s := range p.Steps {
		batches[s.Batch] = append(batches[s.Batch], s)
	}
	return batches
}

// Batches returns the batches in the order to send.
func (p *Plan) Batches() []types.ChangeBatch {
	if p.Len() == 0 {
		return nil
	}
	var thawer rrset.Thawer
	batches := make([]types.ChangeBatch, 0, p.Len())
	for steps := range runs(p.steps, sameBatch) {
		batch := types.ChangeBatch{Changes: changesOf(steps, &thawer)}
		if p.header.Comment != "" {
			batch.Comment = new(p.header.Comment)
		}
		batches = append(batches, batch)
	}
	return batches
}

// changesOf returns a batch's DELETEs by falling rank, and then its writes by rising
// rank. Most steps have the rank 0, and stay in the order of their keys.
func changesOf(steps []step, thawer *rrset.Thawer) []types.Change {
	var ranked [2][]*step
	count := 0
	for i := range steps {
		for _, side := range zone.Sides {
			if s := &steps[i]; s.sends(side) {
				count++
				thawer.Expect(s.sets[side])
				if s.rank[side] != 0 {
					ranked[side] = append(ranked[side], s)
				}
			}
		}
	}
	slices.SortStableFunc(ranked[zone.Before], func(a, b *step) int { return cmp.Compare(b.rank[zone.Before], a.rank[zone.Before]) })
	slices.SortStableFunc(ranked[zone.After], func(a, b *step) int { return cmp.Compare(a.rank[zone.After], b.rank[zone.After]) })

	changes := make([]types.Change, 0, count)
	for _, s := range ranked[zone.Before] {
		changes = append(changes, s.change(zone.Before, thawer))
	}
	for _, side := range zone.Sides {
		for i := range steps {
			if s := &steps[i]; s.sends(side) && s.rank[side] == 0 {
				changes = append(changes, s.change(side, thawer))
			}
		}
	}
	for _, s := range ranked[zone.After] {
		changes = append(changes, s.change(zone.After, thawer))
	}
	return changes
}

// sends reports whether a step needs a change for a side: a DELETE before, or a write after.
func (s *step) sends(side zone.Side) bool {
	return s.has(side) && (side == zone.After || s.method != zone.Upsert)
}

func (s *step) change(side zone.Side, thawer *rrset.Thawer) types.Change {
	action := types.ChangeActionCreate
	switch {
	case side == zone.Before:
		action = types.ChangeActionDelete
	case s.method != zone.DeleteAndCreate:
		action = types.ChangeActionUpsert
	}
	return types.Change{Action: action, ResourceRecordSet: thawer.Thaw(s.sets[side])}
}

// runs yields the longest runs of steps for which same holds between neighbours.
func runs(steps []step, same func(a, b *step) bool) iter.Seq[[]step] {
	return func(yield func([]step) bool) {
		start := 0
		for i := 1; i <= len(steps); i++ {
			if i < len(steps) && same(&steps[i-1], &steps[i]) {
				continue
			}
			if !yield(steps[start:i]) {
				return
			}
			start = i
		}
	}
}

func sameBatch(a, b *step) bool { return a.batch == b.batch }
func sameUnit(a, b *step) bool  { return a.unit == b.unit }

func sameBatchAndName(a, b *step) bool { return a.batch == b.batch && a.key().Name == b.key().Name }
