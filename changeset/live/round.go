package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
)

// A joint is edits put together for one plan.
type joint struct {
	edits   []*edit
	desired []types.ResourceRecordSet
	origins []origin // by index in desired
	owners  map[normalize.Key][]*edit
	options []changeset.Option
}

type origin struct {
	edit  *edit
	index int
}

// join leaves out an edit that holds or wants a key that an earlier one does: it
// gets the next round. One edit may still take a key that another gives up.
func join(edits []*edit) *joint {
	j := &joint{owners: map[normalize.Key][]*edit{}, options: []changeset.Option{changeset.Own()}}
	held, wanted := map[normalize.Key]bool{}, map[normalize.Key]bool{}
	for _, e := range edits {
		if slices.ContainsFunc(e.before, func(k normalize.Key) bool { return held[k] }) ||
			slices.ContainsFunc(e.afterKeys, func(k normalize.Key) bool { return wanted[k] }) {
			continue
		}
		for _, k := range e.before {
			held[k] = true
		}
		for _, k := range e.afterKeys {
			wanted[k] = true
		}
		var names []string
		for _, k := range slices.Concat(e.before, e.afterKeys) {
			if !slices.Contains(j.owners[k], e) {
				j.owners[k], names = append(j.owners[k], e), append(names, k.Name.Bare())
			}
		}
		for i := range e.after {
			j.origins = append(j.origins, origin{e, i})
		}
		j.edits, j.desired = append(j.edits, e), append(j.desired, e.after...)
		j.options = append(j.options, changeset.Own(e.before...), changeset.Tie(names...))
	}
	return j
}

// attempt sends as many of the edits as can go together, and fails or parks the rest.
func (q *queue) attempt(ctx context.Context, edits []*edit) {
	var keys [][]normalize.Key
	for _, e := range edits {
		keys = append(keys, e.before, e.afterKeys)
	}
	snapshot, err := q.zone.read(ctx, namesOf(keys...), nil)
	if err != nil {
		q.finish(err, edits...)
		return
	}
	for {
		if edits = q.waiting(edits); len(edits) == 0 {
			return
		}
		j := join(edits)
		plan, err := snapshot.Plan(ctx, j.desired, j.options...)
		if problems, ok := errors.AsType[changeset.Problems](err); ok {
			q.blame(j, problems)
		} else if err != nil {
			q.finish(err, edits...)
		} else if q.claim(j.edits) {
			q.commit(ctx, j, plan)
			return
		}
	}
}

func (q *queue) waiting(edits []*edit) []*edit {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(edits), func(e *edit) bool { return e.finished || e.sending || e.blocked != nil })
}

// claim marks the edits as being sent, unless one has been cancelled meanwhile.
func (q *queue) claim(edits []*edit) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if slices.ContainsFunc(edits, func(e *edit) bool { return e.finished }) {
		return false
	}
	for _, e := range edits {
		e.sending = true
	}
	return true
}

// The kinds of trouble that an edit can have, in the order in which they are acted on:
// once an invalid edit is gone, those that it was in the way of may be fine.
const (
	invalid = iota
	blocked
	clashing // with another edit of the round
)

// blame fails or parks at least one edit.
func (q *queue) blame(j *joint, problems changeset.Problems) {
	arrival := make(map[*edit]int, len(j.edits))
	for i, e := range j.edits {
		arrival[e] = i
	}
	found, trouble, worst := map[*edit]changeset.Problems{}, map[*edit]int{}, clashing
	for _, p := range problems {
		culprits := j.owners[p.Key]
		if p.Index >= 0 {
			culprits, p.Index = []*edit{j.origins[p.Index].edit}, j.origins[p.Index].index
		} else if len(culprits) == 0 {
			culprits = j.at(p.Key.Name)
		}
		kind := invalid
		if p.Blocked {
			kind = blocked
		} else if len(p.Related) > 0 && len(j.owners[p.Related[0]]) > 0 && !slices.Contains(j.owners[p.Related[0]], culprits[0]) {
			kind = clashing
			if other := j.owners[p.Related[0]][0]; arrival[other] > arrival[culprits[0]] {
				culprits, p.Index = []*edit{other}, -1 // the later one yields
			}
		}
		for _, e := range culprits {
			if len(found[e]) == 0 || kind < trouble[e] {
				trouble[e] = kind
			}
			found[e], worst = append(found[e], p), min(worst, kind)
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for e, own := range found {
		switch {
		case trouble[e] != worst:
		case worst == invalid:
			e.finish(own)
		default:
			if e.blocked = own; e.deadline.IsZero() {
				e.deadline = time.Now().Add(q.patience)
			}
		}
	}
}

// at returns the edits that touch name, or all of them if none does.
func (j *joint) at(name normalize.Name) []*edit {
	var edits []*edit
	for _, e := range j.edits {
		if namesOf(e.before, e.afterKeys)[name] {
			edits = append(edits, e)
		}
	}
	if len(edits) == 0 {
		return j.edits
	}
	return edits
}

// commit applies the plan, and gives each edit the outcome of its own batch.
func (q *queue) commit(ctx context.Context, j *joint, plan *changeset.Plan) {
	res, err := q.zone.apply(ctx, plan, false)
	status := map[*edit]Status{}
	for _, step := range plan.Steps() {
		for _, e := range j.owners[step.Key] {
			status[e] = res.Batches[step.Batch]
		}
	}
	var applied, unsent []*edit
	for _, e := range j.edits {
		switch s, changes := status[e]; {
		case !changes || s == Applied:
			applied = append(applied, e)
		case s == Unknown:
			q.finish(fmt.Errorf("the edit may have been applied: %w", err), e)
		default:
			unsent = append(unsent, e)
		}
	}
	q.mu.Lock()
	for _, w := range plan.Warnings() {
		for _, e := range j.owners[w.Key] {
			if e.sending && !e.finished && !slices.Contains(unsent, e) {
				e.warnings = append(e.warnings, w)
			}
		}
	}
	q.mu.Unlock()
	// The next round need not wait for the name servers.
	q.workers.Go(func() { q.finish(q.zone.wait(q.ctx, res), applied...) })
	if len(unsent) > 0 {
		q.recover(ctx, unsent, err)
	}
}

// recover deals with the edits of a batch that failed with nothing changed.
func (q *queue) recover(ctx context.Context, edits []*edit, err error) {
	_, stale := errors.AsType[*StaleError](err)
	q.mu.Lock()
	for _, e := range edits {
		e.sending = false
		if stale {
			e.attempts++
		}
		if e.cancelled != nil {
			e.finish(e.cancelled)
		} else if e.attempts >= cmp.Or(q.attempts, defaultAttempts) {
			e.finish(err)
		}
	}
	q.mu.Unlock()
	switch {
	case stale: // the next round plans them again
	case !refused(err) || len(edits) == 1:
		q.finish(err, edits...)
	default:
		q.bisect(ctx, edits, err)
	}
}

// bisect finds the edit that the service refuses for a reason that no plan can see,
// such as a missing health check.
func (q *queue) bisect(ctx context.Context, edits []*edit, refusal error) {
	halves := halve(edits)
	q.attempt(ctx, halves[0])
	q.attempt(ctx, halves[1])
	q.mu.Lock()
	stuck := !slices.ContainsFunc(edits, func(e *edit) bool { return e.blocked == nil })
	q.mu.Unlock()
	if stuck { // each needs another, and together they are refused
		q.finish(refusal, edits...)
		return
	}
	q.nudge()
}

// halve splits edits in two. Those that share a name may need each other, so they
// part only when there is no other way.
func halve(edits []*edit) [2][]*edit {
	var edges []graph.Edge
	first := map[normalize.Name]int32{}
	for i, e := range edits {
		for name := range namesOf(e.before, e.afterKeys) {
			if other, ok := first[name]; ok {
				edges = append(edges, graph.Edge{From: int32(i), To: other}, graph.Edge{From: other, To: int32(i)})
			} else {
				first[name] = int32(i)
			}
		}
	}
	cluster, count := graph.New(len(edits), edges).Components()
	if count == 1 {
		return [2][]*edit{edits[:len(edits)/2], edits[len(edits)/2:]}
	}
	var halves [2][]*edit
	for i, e := range edits {
		half := 2 * int(cluster[i]) / count
		halves[half] = append(halves[half], e)
	}
	return halves
}
