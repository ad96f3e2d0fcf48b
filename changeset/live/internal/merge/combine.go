package merge

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
)

// A combined is several edits, written as the changes of one Patch. It does not change
// once it is made.
type combined struct {
	edits    []*edit // In the order of their arrival.
	clusters []*cluster
	changes  []types.Change
	origins  []origin // One for each change.

	position map[*edit]int // The index in edits.
	wanted   keySet
	byKey    map[normalize.Key][]*edit
	byGroup  map[normalize.Key][]*edit // By name and type.
	byName   map[normalize.Name]*cluster
	byEdit   map[*edit]*cluster
}

// A cluster is edits that are linked by the names that they share. They succeed or fail
// together, because one may be taking over what another releases.
type cluster struct {
	edits []*edit
	names []string // As changeset.Tie takes them.
}

// An origin is the edit that a change comes from.
type origin struct {
	edit  *edit
	index int // The index in the edit's after, or NoIndex for a DELETE.
}

// A finder returns the zone's record set at a key, or nil.
type finder func(normalize.Key) *types.ResourceRecordSet

// combine leaves out an edit that holds a key which an earlier one holds, or wants a key
// which an earlier one wants. That edit gets a later round.
func combine(edits []*edit, find finder) *combined {
	c := &combined{
		position: map[*edit]int{}, wanted: keySet{}, byKey: map[normalize.Key][]*edit{}, byGroup: map[normalize.Key][]*edit{},
		byName: map[normalize.Name]*cluster{}, byEdit: map[*edit]*cluster{},
	}
	held := keySet{}
	for _, e := range edits {
		if held.hasAny(e.holds) || c.wanted.hasAny(e.wants) {
			continue
		}
		held.add(e.holds)
		c.wanted.add(e.wants)
		for _, k := range e.keys() {
			c.byKey[k] = slices.Compact(append(c.byKey[k], e))
			c.byGroup[zone.GroupOf(k)] = slices.Compact(append(c.byGroup[zone.GroupOf(k)], e))
		}
		c.position[e] = len(c.edits)
		c.edits = append(c.edits, e)
	}
	c.findClusters()
	for _, e := range c.edits {
		c.addChanges(e, find)
	}
	return c
}

func (c *combined) findClusters() {
	var edges []graph.Edge
	firstAt := map[normalize.Name]int32{}
	for i := range int32(len(c.edits)) {
		for _, k := range c.edits[i].keys() {
			first, seen := firstAt[k.Name]
			if !seen {
				firstAt[k.Name] = i
			} else if first != i {
				edges = append(edges, graph.Edge{From: i, To: first}, graph.Edge{From: first, To: i})
			}
		}
	}
	component, count := graph.New(len(c.edits), edges).Components()
	for range count {
		c.clusters = append(c.clusters, &cluster{})
	}
	for i, e := range c.edits {
		c.byEdit[e] = c.clusters[component[i]]
		c.byEdit[e].edits = append(c.byEdit[e].edits, e)
	}
	for name, first := range firstAt {
		c.byName[name] = c.clusters[component[first]]
		c.byName[name].names = append(c.byName[name].names, name.String())
	}
}

// addChanges adds the UPSERTs of what an edit wants, and the DELETEs of what it holds.
func (c *combined) addChanges(e *edit, find finder) {
	add := func(action types.ChangeAction, set *types.ResourceRecordSet, index int) {
		c.changes = append(c.changes, types.Change{Action: action, ResourceRecordSet: set})
		c.origins = append(c.origins, origin{e, index})
	}
	for i := range e.after {
		add(types.ChangeActionUpsert, &e.after[i], i)
	}
	rewritten := keySet{}.add(e.wants)
	for i, key := range e.holds {
		before := &e.before[i]
		isCondition := len(before.ResourceRecords) > 0 || before.AliasTarget != nil
		switch {
		case find(key) == nil && !rewritten[key]: // It is already gone, and another edit may create it.
		case isCondition:
			add(types.ChangeActionDelete, before, problem.NoIndex)
		case !c.wanted[key]:
			add(types.ChangeActionDelete, find(key), problem.NoIndex)
		}
	}
}

// config returns the options of the Patch, given those of the coordinator.
func (c *combined) config(base option.Config) *option.Config {
	cfg := base.Clone()
	cfg.ByKeys, cfg.Conditional = true, true
	cfg.SkipInvalid = true // One plan then shows the problems of every edit.
	for _, e := range c.edits {
		cfg.Keys = append(cfg.Keys, e.holds...)
	}
	for _, cl := range c.clusters {
		if len(cl.names) > 1 {
			cfg.Ties = append(cfg.Ties, cl.names)
		}
	}
	return &cfg
}

// editsOf returns the edits of a key, or else those of its name and type.
func (c *combined) editsOf(k normalize.Key) []*edit {
	if edits := c.byKey[k]; len(edits) > 0 {
		return edits
	}
	return c.byGroup[k]
}

// editsAt returns all the edits of the clusters that have any of the names.
func (c *combined) editsAt(names nameSet) []*edit {
	var edits []*edit
	seen := map[*cluster]bool{}
	for name := range names {
		if cl := c.byName[name]; cl != nil && !seen[cl] {
			seen[cl] = true
			edits = append(edits, cl.edits...)
		}
	}
	return edits
}

// unchanged returns the edits of the clusters that have none of the changed names.
func (c *combined) unchanged(changed nameSet) []*edit {
	isChanged := func(e *edit) bool { return changed.hasAny(e.keys()) }
	var edits []*edit
	for _, cl := range c.clusters {
		if !slices.ContainsFunc(cl.edits, isChanged) {
			edits = append(edits, cl.edits...)
		}
	}
	return edits
}

// growing returns the edits of the clusters that add to the number of record sets, or all
// the edits if none does.
func (c *combined) growing() []*edit {
	growth := map[*cluster]int{}
	for _, e := range c.edits {
		growth[c.byEdit[e]] += len(e.wants) - len(e.holds)
	}
	if growing := slices.DeleteFunc(slices.Clone(c.edits), func(e *edit) bool { return growth[c.byEdit[e]] <= 0 }); len(growing) > 0 {
		return growing
	}
	return c.edits
}
