package account

import (
	"slices"
	"time"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A skipper leaves out names, and with each all that must come no earlier.
type skipper struct {
	names     changedNames
	graph     graph.Graph
	skipped   []bool // by vertex
	schedules []Schedule
}

// skip records in schedules the names that cannot be sent in this run, and returns their vertices.
func (a *Account) skip(o *order, names changedNames, components []int32, schedules []Schedule) []bool {
	soft := slices.Concat(o.soft...)
	s := skipper{names, graph.New(int(o.vertices), o.needed, soft), make([]bool, o.vertices), schedules}
	s.skipConflicts(components)
	for _, b := range o.blocked {
		s.skipFrom(b.vertex, b.cause)
	}

	ttls := map[*member]time.Duration{}
	var delegations []vertex
	for _, m := range a.zones {
		for _, d := range a.lostDelegations(m) {
			delegations = o.changed(delegations, d.zone, d.name)
			ttls[m] = max(ttls[m], d.delegationTTL())
		}
	}
	// What waits for an old delegation to expire must not hold up the removal of that delegation.
	leadsThere := o.predecessors(delegations)
	s.graph = graph.New(int(o.vertices), o.needed, slices.DeleteFunc(soft, func(e graph.Edge) bool { return leadsThere[e.To] }))
	for _, m := range a.zones {
		if ttls[m] > 0 {
			s.skipRemovals(m, o.first[m.index], ttls[m])
		}
	}
	return s.skipped
}

// predecessors returns some vertices, and all that must come no later than they do.
func (o *order) predecessors(vertices []vertex) map[vertex]bool {
	reversed := slices.Concat(o.needed, slices.Concat(o.soft...))
	for i, e := range reversed {
		reversed[i] = graph.Edge{From: e.To, To: e.From}
	}
	return reach(vertices, graph.New(int(o.vertices), reversed).Next)
}

func (s *skipper) report(v vertex, p problem.Problem) {
	s.skipped[v] = true
	schedule := &s.schedules[s.names[v].zone.index]
	schedule.Skipped = append(schedule.Skipped, p)
}

// skipFrom skips a vertex and all that follows it, because of a place that stays as it is.
func (s *skipper) skipFrom(start vertex, cause place) {
	for queue := []vertex{start}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if s.skipped[v] {
			continue
		}
		s.skipped[v] = true
		if n := s.names[v]; n.zone != nil {
			p := problem.Reject(rule.Dependency, n.key, problem.NoIndex, "the name is left as it is, because it depends on %s in the zone %s, which is not changed in this run",
				problem.Name(cause.name), problem.Name(cause.zone.apex()))
			s.report(v, p.RelatedTo(normalize.Key{Name: cause.name}))
		}
		queue = append(queue, s.graph.Next(v)...)
	}
}

// skipFollowers skips all that follows some names that are skipped.
func (s *skipper) skipFollowers(vertices []vertex) {
	for _, v := range vertices {
		for _, next := range s.graph.Next(v) {
			s.skipFrom(next, place{s.names[v].zone, s.names[v].key.Name})
		}
	}
}

// skipConflicts skips the names that would each have to be changed before the other.
func (s *skipper) skipConflicts(components []int32) {
	conflicts := s.names.conflicts(components)
	var vertices []vertex
	members := map[int32][]changedName{}
	for v, n := range s.names {
		if n.zone != nil && conflicts[components[v]] {
			vertices = append(vertices, vertex(v))
			members[components[v]] = append(members[components[v]], n)
		}
	}
	for _, v := range vertices {
		n, cycle := s.names[v], members[components[v]]
		other := cycle[slices.IndexFunc(cycle, func(other changedName) bool { return other.zone != n.zone || other.batch != n.batch })]
		p := problem.Reject(rule.ZoneOrder, n.key, problem.NoIndex, "there is no safe order: this name and %s in the zone %s each have to wait for the other",
			problem.Name(other.key.Name), problem.Name(other.zone.apex()))
		s.report(v, p.WithFix("add the new targets in one run, move what points at them in a second, and remove the old ones in a third").RelatedTo(other.key))
	}
	s.skipFollowers(vertices)
}

// lostDelegations returns the changed delegations that led to a zone, if the plans leave
// none that does.
func (a *Account) lostDelegations(child *member) []place {
	path := a.path(zone.Before, child.apex())
	if len(path) == 0 || path[len(path)-1] != child || slices.Contains(a.path(zone.After, child.apex()), child) {
		return nil
	}
	var lost []place
	for _, parent := range path[:len(path)-1] {
		name := a.step(zone.Before, place{parent, child.apex()}).source
		if parent.view.DelegationChange(parent.view.Node(name)) != nil {
			lost = append(lost, place{parent, name})
		}
	}
	return lost
}

// delegationTTL returns the TTL that a changed delegation has now.
func (p place) delegationTTL() time.Duration {
	listed := p.zone.view.DelegationChange(p.zone.view.Node(p.name)).Set(zone.Before)
	return time.Duration(rrset.Get(listed.TTL)) * time.Second
}

// skipRemovals keeps a zone's record sets for the resolvers that have cached its delegation.
func (s *skipper) skipRemovals(m *member, first vertex, ttl time.Duration) {
	var vertices []vertex
	for n := range m.view.Changed() {
		v := first + vertex(n)
		if s.skipped[v] || m.view.Types(zone.Before, n)&^m.view.Types(zone.After, n) == 0 {
			continue
		}
		p := problem.Reject(rule.DelegationCached, s.names[v].key, problem.NoIndex,
			"the name is left as it is, because resolvers can follow the old delegation to this zone for %d seconds after it is removed", ttl/time.Second)
		s.report(v, p.WithFix("apply again when that time has passed"))
		s.schedules[m.index].Wait = ttl
		vertices = append(vertices, v)
	}
	s.skipFollowers(vertices)
}
