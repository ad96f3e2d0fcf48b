package apply

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// A Status says what became of a batch.
type Status uint8

// The statuses, in the order of live.Status, which documents them.
const (
	NotApplied Status = iota
	Applied
	Unknown
)

// A batch is one batch of a run, and what is known of it.
type batch struct {
	// plan has this batch alone.
	plan *plan.Plan
	// source is the plan that the batch was taken from, and index is its place there.
	source *plan.Plan
	index  int

	status Status
	// sent says that this run committed the batch, or may have.
	sent bool
	// foreign has the keys that were seen to hold someone else's record set.
	foreign []normalize.Key
}

func (b *batch) steps() []plan.Step { return slices.Collect(b.plan.Steps) }

// A Record is what a run has done so far.
type Record struct {
	// Plan has the batches that earlier plans may have applied, and then those of the latest
	// plan. It is nil if there has been no plan.
	Plan *plan.Plan
	// Statuses has the status of each of those batches.
	Statuses []Status
	// AlreadyApplied has the indexes of the applied or unknown batches that the run did not send.
	AlreadyApplied []int
	// Foreign has the keys that were seen to hold someone else's record set.
	Foreign []normalize.Key
	// ChangeID is Route 53's ID for the last batch that was sent, if that is known.
	ChangeID string
	// InSync says that this change has reached every name server.
	InSync bool
}

// Record returns what the run has done so far.
func (r *Run) Record() Record {
	record := Record{Plan: r.plan, ChangeID: r.changeID, InSync: r.inSync}
	var parts []*plan.Plan
	for i, b := range r.batches {
		parts = append(parts, b.plan)
		record.Statuses = append(record.Statuses, b.status)
		record.Foreign = append(record.Foreign, b.foreign...)
		if b.status != NotApplied && !b.sent {
			record.AlreadyApplied = append(record.AlreadyApplied, i)
		}
	}
	if r.regrouped {
		record.Plan = r.plan.OfParts(parts)
	}
	if len(r.warnings) > 0 {
		record.Plan = record.Plan.WithWarnings(r.warnings)
	}
	return record
}

// adopt makes p the run's latest plan. It replaces the batches that are not applied.
func (r *Run) adopt(p *plan.Plan) {
	r.dropUnsent()
	r.plan, r.regrouped = p, len(r.batches) > 0
	r.appendBatches(p)
}

// dropUnsent forgets the batches that are not applied, and moves on past the others.
func (r *Run) dropUnsent() {
	if r.next < len(r.batches) && r.batches[r.next].status == Unknown {
		r.next++
	}
	r.batches, r.regrouped = r.batches[:r.next], true
}

func (r *Run) appendBatches(p *plan.Plan) {
	for i, part := range p.Split() {
		r.batches = append(r.batches, &batch{plan: part, source: p, index: i})
	}
}

func appliedSteps(batches []*batch) []plan.Step {
	var steps []plan.Step
	for _, b := range batches {
		if b.status == Applied {
			steps = slices.AppendSeq(steps, b.plan.Steps)
		}
	}
	return steps
}

// createdKeys returns the keys of the new record sets that the run has applied.
func (r *Run) createdKeys() []normalize.Key {
	var keys []normalize.Key
	for _, step := range appliedSteps(r.batches) {
		if step.Sets[zone.Before] == nil {
			keys = append(keys, step.Key)
		}
	}
	return keys
}
