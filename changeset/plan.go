package changeset

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
)

// A Plan is an ordered list of change batches. Each batch is atomic; a plan of
// several is not. A Plan is immutable and safe for concurrent use: its methods
// return copies. A nil Plan is empty.
type Plan plan.Plan

func (p *Plan) inner() *plan.Plan {
	if p == nil {
		return &plan.Plan{}
	}
	return (*plan.Plan)(p)
}

// Zone returns the name and ID of the zone that the plan was made for, and whether it
// is private.
func (p *Plan) Zone() Zone {
	h := p.inner().Header()
	return Zone{Name: h.Zone.String(), ID: h.ZoneID, Private: h.Visibility == plan.Private}
}

// A Direction says whether a plan makes a change or undoes one.
type Direction uint8

// The directions.
const (
	Forward          Direction = iota // The plan comes from Diff, Patch or a call like them.
	Undo                              // The plan undoes another, as that of Plan.Inverse does.
	UnknownDirection                  // The plan was saved in format 1, which does not say.
)

// Direction reports whether p is an undo plan. Saving and loading keep it.
func (p *Plan) Direction() Direction {
	switch header := p.inner().Header(); {
	case header.IsUndo():
		return Undo
	case header.Undoes == plan.Unstated:
		return UnknownDirection
	}
	return Forward
}

// Len returns the number of batches: 0 when nothing changes.
func (p *Plan) Len() int { return p.inner().Len() }

// Steps returns the changes by batch, and within a batch by key.
func (p *Plan) Steps() []Step {
	steps := make([]Step, 0, p.inner().Size())
	for s := range p.inner().Steps {
		steps = append(steps, Step{
			Key: s.Key, Before: s.Sets[zone.Before], After: s.Sets[zone.After], Reason: Reason(s.Reason), Unguarded: s.Upsert, Batch: s.Batch,
		})
	}
	return steps
}

// Warnings returns what is doubtful about the plan, what it stops from resolving, and
// what a safe default keeps it from doing.
func (p *Plan) Warnings() Problems { return publish(p.inner().Warnings()) }

// Skipped returns, under [SkipInvalid], why names were left as they are: first the
// causes, then what follows from them. Each record set that you asked to change and that is
// left out has at least one problem with its Key and Index, and may have several. A DELETE
// and a write of one key count as one change.
func (p *Plan) Skipped() Problems { return publish(p.inner().Skipped()) }

// Batches returns the batches in the order to send, and none when nothing changes.
// In each, the DELETEs come first, aliases before their targets; then the writes,
// targets before what points at them.
func (p *Plan) Batches() []types.ChangeBatch { return p.inner().Batches() }

// Select returns the plan of the batches for which keep returns true, such as
// those that have been applied. Later batches may need earlier ones. Of p's warnings it
// keeps those that a saved plan is stale without, such as of a CNAME that loses its target.
func (p *Plan) Select(keep func(batch int) bool) *Plan { return (*Plan)(p.inner().Select(keep)) }

// Then returns the plan that sends p's batches and then those of next, which must
// have been made for the zone as p leaves it. It has the allowances of both, and the
// warnings of p that [Plan.Select] would keep. All else is taken from next.
//
// Two undo plans, the later run's first, join into one. If someone edited a record set
// between the two runs, the joined plan restores that edit and goes back no further.
func (p *Plan) Then(next *Plan) *Plan {
	if next == nil {
		return p
	}
	return (*Plan)(p.inner().Then(next.inner()))
}

// Inverse returns the plan that undoes p, or as much of p as has been applied. It passes
// through the same states in reverse, so it is as safe between batches as p is.
//
// A batch that is neither as p left it nor as p found it makes the inverse stale. If you
// know that some batches were never sent, leave them out first with [Plan.Select], and an
// edit there is then no obstacle. If p writes a record set twice, and someone edited it in
// between, the inverse restores that edit and keeps what it points at.
//
// The error is [Problems]. There is one for each record set that could not be written
// again, such as a deleted alias that had no target.
func (p *Plan) Inverse() (*Plan, error) {
	inverse, problems := p.inner().Inverse()
	if len(problems) > 0 {
		return nil, publish(problems.Sorted())
	}
	return (*Plan)(inverse), nil
}
