package live

import (
	"context"
	"slices"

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
	groups  map[normalize.Key][]*edit // owners, by groupOf
	// units stand or fall together. If the edit that takes a key succeeded alone, the
	// one that gives it up would delete it on its next try.
	units [][]*edit
}

type origin struct {
	edit  *edit
	index int
}

// join leaves out an edit that holds or wants a key that an earlier one does: it
// gets the next round. One edit may still take a key that another gives up.
func join(edits []*edit) *joint {
	j := &joint{owners: map[normalize.Key][]*edit{}, groups: map[normalize.Key][]*edit{}}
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
		for _, k := range e.keys() {
			j.owners[k], j.groups[groupOf(k)] = appendOnce(j.owners[k], e), appendOnce(j.groups[groupOf(k)], e)
		}
		for i := range e.after {
			j.origins = append(j.origins, origin{e, i})
		}
		j.edits, j.desired = append(j.edits, e), append(j.desired, e.after...)
	}
	j.units = clusters(j.edits, func(k normalize.Key) normalize.Key { return k })
	return j
}

func appendOnce(edits []*edit, e *edit) []*edit {
	if len(edits) > 0 && edits[len(edits)-1] == e {
		return edits
	}
	return append(edits, e)
}

func (j *joint) plan(ctx context.Context, s *Snapshot) (*changeset.Plan, error) {
	var opts []changeset.Option
	for _, unit := range j.units {
		var names []string
		for _, e := range unit {
			opts = append(opts, changeset.Own(e.before...))
			for _, k := range e.keys() {
				names = append(names, k.Name.Bare())
			}
		}
		opts = append(opts, changeset.Tie(names...))
	}
	return s.strictPlan(ctx, j.desired, opts...)
}

// batches returns the edits in each of a plan's batches, and those that need no change.
func (j *joint) batches(plan *changeset.Plan) (byBatch [][]*edit, settled []*edit) {
	batchOf := map[*edit]int{}
	for _, step := range plan.Steps() {
		for _, e := range j.owners[step.Key] {
			batchOf[e] = step.Batch + 1
		}
	}
	lists := make([][]*edit, plan.Len()+1)
	for _, unit := range j.units {
		last := 0
		for _, e := range unit {
			last = max(last, batchOf[e])
		}
		lists[last] = append(lists[last], unit...)
	}
	return lists[1:], lists[0]
}

// clusters gathers the edits that are linked by keys for which by returns the same.
func clusters[T comparable](edits []*edit, by func(normalize.Key) T) [][]*edit {
	var edges []graph.Edge
	first := map[T]int32{}
	for i := range int32(len(edits)) {
		for _, k := range edits[i].keys() {
			if other, ok := first[by(k)]; !ok {
				first[by(k)] = i
			} else if other != i {
				edges = append(edges, graph.Edge{From: i, To: other}, graph.Edge{From: other, To: i})
			}
		}
	}
	cluster, count := graph.New(len(edits), edges).Components()
	out := make([][]*edit, count)
	for i, e := range edits {
		out[cluster[i]] = append(out[cluster[i]], e)
	}
	return out
}

// halve splits two or more edits. Those that share a name may need each other, so
// they part only when there is no other way.
func halve(edits []*edit) [2][]*edit {
	all := clusters(edits, func(k normalize.Key) normalize.Name { return k.Name })
	if len(all) == 1 {
		return [2][]*edit{edits[:len(edits)/2], edits[len(edits)/2:]}
	}
	return [2][]*edit{slices.Concat(all[:len(all)/2]...), slices.Concat(all[len(all)/2:]...)}
}
