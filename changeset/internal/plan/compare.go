package plan

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Comparison says which of a plan's batches a zone has had, and whether it is ready for the rest.
type Comparison struct {
	// Applied says of each batch whether it is already applied.
	Applied []bool
	// Stale has a problem for each key of the other batches that is not as they expect.
	Stale problem.List
	// Changes is what those batches come to, and Batch has the first of them for each key.
	Changes []types.Change
	Batch   map[normalize.Key]int
}

// Compare compares the plan with the zone. A batch that is neither as the plan finds it nor
// as it leaves it is stale, also in an undo: nothing in the zone shows that it was never sent.
func (p *Plan) Compare(l *zone.Listing) Comparison {
	batches := p.StepsByBatch()
	c := comparer{listing: l, written: map[normalize.Key]*zone.Set{}, steps: make(map[normalize.Key][]*Step, len(p.steps))}
	for _, steps := range batches {
		for i := range steps {
			c.steps[steps[i].Key] = append(c.steps[steps[i].Key], &steps[i])
		}
	}

	result := Comparison{Applied: make([]bool, len(batches)), Batch: map[normalize.Key]int{}}
	var pending []normalize.Key
	for batch, steps := range batches {
		if all(steps, c.isAfter) && !all(steps, c.isBefore) {
			result.Applied[batch] = true
			continue
		}
		for i := range steps {
			s := &steps[i]
			if !c.isBefore(s) {
				result.Stale = append(result.Stale, changedSince(s, c.now(s.Key)))
			}
			if _, seen := result.Batch[s.Key]; !seen {
				result.Batch[s.Key] = batch
				pending = append(pending, s.Key)
			}
			c.written[s.Key] = s.Sets[zone.After]
		}
	}
	result.Changes = c.changes(pending)
	return result
}

// A comparer follows a zone through the batches that are still to be sent.
type comparer struct {
	listing *zone.Listing
	written map[normalize.Key]*zone.Set // What those batches have written so far; nil for a removal.
	steps   map[normalize.Key][]*Step   // A key has several steps in a plan that Then has joined.
}

func (c *comparer) now(key normalize.Key) *zone.Set {
	if set, ok := c.written[key]; ok {
		return set
	}
	return c.listing.Set(c.listing.Find(key))
}

func all(steps []Step, test func(*Step) bool) bool {
	return !slices.ContainsFunc(steps, func(s Step) bool { return !test(&s) })
}

func (c *comparer) isBefore(s *Step) bool {
	now := c.now(s.Key)
	if s.Sets[zone.Before] == nil && c.listing.IsApexSet(s.Key) { // The record sets that the plan was made from lacked it.
		return !s.Is(zone.After, now)
	}
	return s.Is(zone.Before, now)
}

// isAfter reports whether a key is as the step leaves it, or as a later one does.
func (c *comparer) isAfter(s *Step) bool {
	now := c.now(s.Key)
	return slices.ContainsFunc(c.steps[s.Key], func(later *Step) bool { return later.Batch >= s.Batch && later.Is(zone.After, now) })
}

func changedSince(s *Step, now *zone.Set) problem.Problem {
	broken := rule.DeleteExact
	if s.Sets[zone.Before] == nil {
		broken = rule.CreateExists
	}
	return problem.Reject(broken, s.Key, problem.NoIndex, "the plan expects %s, but the zone has %s", problem.Set(s.Sets[zone.Before]), problem.Set(now))
}

// changes returns what takes keys from the zone's state to the end of the plan.
func (c *comparer) changes(keys []normalize.Key) []types.Change {
	var changes []types.Change
	for _, key := range keys {
		old, next := c.listing.Set(c.listing.Find(key)), c.written[key]
		if isIdentical(old, next) {
			continue
		}
		if old != nil {
			changes = append(changes, types.Change{Action: types.ChangeActionDelete, ResourceRecordSet: old})
		}
		if next != nil {
			changes = append(changes, types.Change{Action: types.ChangeActionCreate, ResourceRecordSet: next})
		}
	}
	return changes
}

// CheckZone rejects a zone other than the plan's. Route 53 would not: a parent zone accepts
// its child's records, and a private zone those of the public zone of the same name.
// What is not known of the zone is passed as the zero value.
func (h Header) CheckZone(apex normalize.Name, id string, visibility Visibility) problem.List {
	reject := func(fix, format string, args ...any) problem.List {
		return problem.List{problem.RejectPlan(rule.ZoneName, format, args...).WithFix(fix)}
	}
	switch {
	case h.ZoneID != "" && id != "" && h.ZoneID != id:
		return reject("", "the plan is for the hosted zone %s, not %s", text.Short(h.ZoneID), text.Short(id))
	case apex != normalize.Name{} && apex != h.Zone:
		return reject("", "the plan is for the zone %s, not %s", h.Zone, apex)
	case h.ZoneID != "" && h.ZoneID == id:
		return nil
	case visibility == Unrecorded:
		return reject("allow GetHostedZone, or make the plan with the zone's ID",
			"the plan has no zone ID, and it is not known whether the hosted zone %s is public or private", text.Short(id))
	case h.Visibility == Private && visibility == Public:
		return reject("", "the plan is for a private zone, and this %s is public", apex)
	case h.Visibility == Public && visibility == Private:
		return reject("make the plan for a private zone, or with the zone's ID", "the plan is for a public zone, and this %s is private", apex)
	}
	return nil
}
