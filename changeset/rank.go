package changeset

import (
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/normalize"
)

// rank orders one side's changed aliases and CNAMEs after their targets, through
// unchanged records too. Within a batch, writes go up the ranks of the side after,
// and deletes go down those of the side before. It also finds loops.
func (p *planner) rank(sd side) {
	var (
		groups       []group
		index        map[group]int32
		strict, weak []graph.Edge // an alias needs its target to exist; the others only should
	)
	node := func(g group) int32 {
		v, ok := index[g]
		if !ok {
			v, groups = int32(len(groups)), append(groups, g)
			index[g] = v
		}
		return v
	}
	type pointing struct {
		*change
		from int32
		ptr  pointer
	}
	var changed []pointing
	for _, c := range p.changes {
		c.rank[sd] = 0
		if ptr, ok := c.pointer(sd); ok {
			changed = append(changed, pointing{change: c, ptr: ptr})
		}
	}
	if len(changed) == 0 {
		return
	}
	groups, index = make([]group, 0, 2*len(changed)), make(map[group]int32, 2*len(changed))
	for i, c := range changed {
		changed[i].from = node(groupOf(c.key))
	}
	for v := int32(0); int(v) < len(groups); v++ {
		g := groups[v]
		if g.typ == "" { // all the groups at a name, as a CNAME reaches them
			for _, ptr := range p.pointers(sd, g.name) {
				weak = append(weak, graph.Edge{From: v, To: node(group{g.name, ptr.typ})})
			}
			continue
		}
		for _, ptr := range p.pointers(sd, g.name) {
			if ptr.typ != g.typ {
				continue
			}
			if to, ok := p.reaches(sd, ptr); ok && ptr.alias {
				strict = append(strict, graph.Edge{From: v, To: node(to)})
			} else if ok {
				weak = append(weak, graph.Edge{From: v, To: node(to)})
			}
		}
	}

	// In a loop that has a CNAME in it, the aliases must still follow their targets.
	loose, _ := graph.New(len(groups), strict, weak).Components()
	tight, _ := graph.New(len(groups), strict).Components()
	for _, c := range changed {
		c.rank[sd] = int64(loose[c.from]+1)<<32 | int64(tight[c.from])
		if sd == before {
			continue
		}
		to, ok := p.reaches(sd, c.ptr)
		if !ok || loose[c.from] != loose[index[to]] {
			continue
		}
		if c.ptr.target == c.key.Name || c.ptr.alias && tight[c.from] == tight[index[to]] {
			p.refuse(c.change, rule.AliasLoop, "its target %s leads back to it, in a loop", display(c.ptr.target)).Related = []normalize.Key{{Name: c.ptr.target}}
		} else {
			p.warn(c.key, rule.OpenLoops, "its target %s leads back to it, in a loop that Route 53 may refuse", display(c.ptr.target))
		}
	}
}

// reaches returns the group that a pointer leads to, with no type for a CNAME.
func (p *planner) reaches(sd side, ptr pointer) (group, bool) {
	owner, ok := p.answering(sd, ptr.target)
	if ptr.alias {
		return group{owner, ptr.typ}, ok
	}
	return group{name: owner}, ok
}
