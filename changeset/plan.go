package changeset

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Plan is an ordered list of change batches. Each batch is atomic; a plan of
// several is not. A Plan is immutable and safe for concurrent use: its methods
// return copies. A nil Plan is empty.
type Plan struct {
	zone              normalize.Name
	zoneID, comment   string
	limits            Limits
	steps             []step // by batch, then by key
	warnings, skipped Problems
}

func (p *Plan) orEmpty() *Plan {
	if p == nil {
		return &Plan{}
	}
	return p
}

// Zone returns the name and ID of the zone that the plan was made for.
func (p *Plan) Zone() Zone {
	p = p.orEmpty()
	return Zone{Name: p.zone.String(), ID: p.zoneID}
}

// Len returns the number of batches: 0 when nothing changes.
func (p *Plan) Len() int {
	if steps := p.orEmpty().steps; len(steps) > 0 {
		return steps[len(steps)-1].Batch + 1
	}
	return 0
}

// Steps returns the changes by batch, and within a batch by key.
func (p *Plan) Steps() []Step {
	var cloner rrset.Cloner
	p = p.orEmpty()
	steps := make([]Step, len(p.steps))
	for i := range p.steps {
		s := p.steps[i].Step
		s.Before, s.After = cloner.Clone(s.Before), cloner.Clone(s.After)
		steps[i] = s
	}
	return steps
}

// Warnings returns what is doubtful about the plan, and what it leaves undone for
// safety's sake.
func (p *Plan) Warnings() Problems { return p.orEmpty().warnings.clone() }

// Skipped returns, under [SkipInvalid], why names were left as they are. Each such
// name is in the Key of at least one problem.
func (p *Plan) Skipped() Problems { return p.orEmpty().skipped.clone() }

// Batches returns the batches in the order to send, and none when nothing changes.
// In each, the DELETEs come first, aliases before their targets; then the writes,
// targets before what points at them.
func (p *Plan) Batches() []types.ChangeBatch {
	if p.Len() == 0 {
		return nil
	}
	var cloner rrset.Cloner
	var deletes, writes []*step
	batches := make([]types.ChangeBatch, 0, p.Len())
	for steps := range runs(p.steps, sameBatch) {
		deletes, writes = deletes[:0], writes[:0]
		for i := range steps {
			if s := &steps[i]; s.Before != nil && !s.Unguarded {
				deletes = append(deletes, s)
			}
			if s := &steps[i]; s.After != nil {
				writes = append(writes, s)
			}
		}
		sortByRank(deletes, func(s *step) int64 { return -s.rank[before] })
		sortByRank(writes, func(s *step) int64 { return s.rank[after] })

		batch := types.ChangeBatch{Changes: make([]types.Change, 0, len(deletes)+len(writes))}
		if p.comment != "" {
			batch.Comment = new(p.comment)
		}
		for _, s := range deletes {
			batch.Changes = append(batch.Changes, types.Change{Action: types.ChangeActionDelete, ResourceRecordSet: cloner.Clone(s.Before)})
		}
		for _, s := range writes {
			action := types.ChangeActionCreate
			if s.Unguarded {
				action = types.ChangeActionUpsert
			}
			batch.Changes = append(batch.Changes, types.Change{Action: action, ResourceRecordSet: cloner.Clone(s.After)})
		}
		batches = append(batches, batch)
	}
	return batches
}

func sortByRank(steps []*step, rank func(*step) int64) {
	slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(rank(a), rank(b)) })
}

// derive returns a plan for the same zone with no steps.
func (p *Plan) derive() *Plan {
	return &Plan{zone: p.zone, zoneID: p.zoneID, comment: p.comment, limits: p.limits}
}

// appendBatch adds copies of steps as the next batch. The sets are shared, which
// is safe because no Plan modifies or exposes them.
func (p *Plan) appendBatch(steps []step) {
	batch := p.Len()
	for _, s := range steps {
		s.Batch = batch
		p.steps = append(p.steps, s)
	}
}

// Select returns the plan of the batches for which keep returns true, such as
// those that have been applied. Later batches may need earlier ones.
func (p *Plan) Select(keep func(batch int) bool) *Plan {
	p = p.orEmpty()
	out := p.derive()
	for steps := range runs(p.steps, sameBatch) {
		if keep(steps[0].Batch) {
			out.appendBatch(steps)
		}
	}
	return out
}

// Then returns the plan that sends p's batches and then those of next, which must
// have been made for the zone as p leaves it. All else is taken from next.
func (p *Plan) Then(next *Plan) *Plan {
	if next == nil {
		return p
	}
	out := next.derive()
	out.steps, out.warnings, out.skipped = slices.Clone(p.orEmpty().steps), next.warnings, next.skipped
	for steps := range runs(next.steps, sameBatch) {
		out.appendBatch(steps)
	}
	return out
}
