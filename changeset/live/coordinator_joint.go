package live

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
)

// A joint is edits put together for one plan.
type joint struct {
	edits   []*edit
	arrival map[*edit]int // the index in edits
	byKey   map[normalize.Key][]*edit
	byGroup map[normalize.Key][]*edit
	wanted  map[normalize.Key]bool

	clusters []*cluster
	byName   map[normalize.Name]*cluster
	byEdit   map[*edit]*cluster

	origins []origin // by index in the changes of the last plan
}

// A cluster is edits that are linked by names. They stand or fall together: one may be
// taking over what another gives up.
type cluster struct {
	edits []*edit
	names nameSet
}

// An origin is where a change comes from. Its index counts in after, and is -1 for a DELETE.
type origin struct {
	edit  *edit
	index int
}

// join leaves out an edit that holds or wants a key that an earlier one does: it
// gets a later round. One edit may still take a key that another gives up.
func join(edits []*edit) *joint {
	j := &joint{arrival: map[*edit]int{}, byKey: map[normalize.Key][]*edit{}, byGroup: map[normalize.Key][]*edit{}, wanted: map[normalize.Key]bool{}}
	held := map[normalize.Key]bool{}
	for _, e := range edits {
		if anyIn(e.holds, held) || anyIn(e.wants, j.wanted) {
			continue
		}
		for _, k := range e.holds {
			held[k] = true
		}
		for _, k := range e.wants {
			j.wanted[k] = true
		}
		for _, k := range e.keys() {
			j.byKey[k] = appendOnce(j.byKey[k], e)
			j.byGroup[zone.GroupOf(k)] = appendOnce(j.byGroup[zone.GroupOf(k)], e)
		}
		j.arrival[e] = len(j.edits)
		j.edits = append(j.edits, e)
	}

	j.clusters = clustersOf(j.edits)
	j.byName, j.byEdit = map[normalize.Name]*cluster{}, map[*edit]*cluster{}
	for _, c := range j.clusters {
		for name := range c.names {
			j.byName[name] = c
		}
		for _, e := range c.edits {
			j.byEdit[e] = c
		}
	}
	return j
}

func appendOnce(edits []*edit, e *edit) []*edit {
	if len(edits) > 0 && edits[len(edits)-1] == e {
		return edits
	}
	return append(edits, e)
}

func clustersOf(edits []*edit) []*cluster {
	var edges []graph.Edge
	firstAt := map[normalize.Name]int32{}
	for i := range int32(len(edits)) {
		for _, k := range edits[i].keys() {
			first, seen := firstAt[k.Name]
			if !seen {
				firstAt[k.Name] = i
			} else if first != i {
				edges = append(edges, graph.Edge{From: i, To: first}, graph.Edge{From: first, To: i})
			}
		}
	}
	component, count := graph.New(len(edits), edges).Components()
	clusters := make([]*cluster, count)
	for i := range clusters {
		clusters[i] = &cluster{names: nameSet{}}
	}
	for i, e := range edits {
		clusters[component[i]].edits = append(clusters[component[i]].edits, e)
	}
	for name, first := range firstAt {
		clusters[component[first]].names[name] = true
	}
	return clusters
}

// plan makes one Patch of all the edits, in which each cluster is tied.
func (j *joint) plan(ctx context.Context, s *Snapshot, cfg option.Config) (*changeset.Plan, error) {
	cfg.ByKeys, cfg.Conditional = true, true
	var changes []types.Change
	j.origins = nil
	for _, e := range j.edits {
		cfg.Keys = append(cfg.Keys, e.holds...)
		for i := range e.after {
			changes = append(changes, types.Change{Action: types.ChangeActionUpsert, ResourceRecordSet: &e.after[i]})
			j.origins = append(j.origins, origin{e, i})
		}
		for _, deletion := range j.deletions(s, e) {
			changes = append(changes, deletion)
			j.origins = append(j.origins, origin{e, -1})
		}
	}
	for _, c := range j.clusters {
		if len(c.names) > 1 {
			cfg.Ties = append(cfg.Ties, c.names.texts())
		}
	}
	return s.patch(ctx, changes, cfg)
}

// deletions returns the DELETEs of what an edit holds.
func (j *joint) deletions(s *Snapshot, e *edit) []types.Change {
	rewritten := keySet(e.wants)
	var changes []types.Change
	for i, key := range e.holds {
		before := &e.before[i]
		isGuard := len(before.ResourceRecords) > 0 || before.AliasTarget != nil
		switch {
		case s.find(key) == nil && !rewritten[key]: // gone, as is asked; another edit may create it
		case isGuard:
			changes = append(changes, types.Change{Action: types.ChangeActionDelete, ResourceRecordSet: before})
		case !j.wanted[key]:
			changes = append(changes, s.deletion(key))
		}
	}
	return changes
}

// touching returns the edits of a key, or else of the group that it stands for.
func (j *joint) touching(k normalize.Key) []*edit {
	if edits := j.byKey[k]; len(edits) > 0 {
		return edits
	}
	return j.byGroup[k]
}

// editsAt returns the edits of the clusters that have some names.
func (j *joint) editsAt(names nameSet) []*edit {
	var edits []*edit
	seen := map[*cluster]bool{}
	for name := range names {
		if c := j.byName[name]; c != nil && !seen[c] {
			seen[c] = true
			edits = append(edits, c.edits...)
		}
	}
	return edits
}

// unchanged returns the edits of the clusters that have no steps.
func (j *joint) unchanged(steps []plan.Step) []*edit {
	changed := map[*cluster]bool{}
	for _, step := range steps {
		changed[j.byName[step.Key.Name]] = true
	}
	return slices.DeleteFunc(slices.Clone(j.edits), func(e *edit) bool { return changed[j.byEdit[e]] })
}

// concerned returns the edits that a warning is about: those of its key, or else those
// that change what it points at.
func (j *joint) concerned(w *changeset.Problem) []*edit {
	if edits := j.touching(w.Key); len(edits) > 0 {
		return edits
	}
	return j.editsAt(namesOf(w.Related))
}
