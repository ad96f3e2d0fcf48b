package schedule

import (
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/graph"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A group is the record sets of one type at a name or, with no type, all the record sets
// there, as a CNAME reaches them.
type group struct {
	name zone.Node
	typ  zone.Types
}

// chains is the graph of where aliases and CNAMEs lead, on one side.
type chains struct {
	view    *zone.View
	side    zone.Side
	groups  []group
	numbers map[group]int32
	// An alias needs its target to exist; a CNAME only should have one.
	strict, weak []graph.Edge
}

// A link is a changed alias or CNAME.
type link struct {
	change  zone.ChangeIndex
	from    int32 // its own group
	pointer zone.Pointer
}

// rank gives each changed alias and CNAME of one side a higher rank than its target, following
// unchanged record sets too. It leaves out those at the end of a chain, which rank lowest. For
// the side after, it also finds loops.
func rank(v *zone.View, side zone.Side) (map[zone.ChangeIndex]int64, problem.List) {
	if !v.Points() {
		return nil, nil
	}
	c := chains{view: v, side: side, numbers: map[group]int32{}}
	links := c.changedLinks()
	if len(links) == 0 {
		return nil, nil
	}
	for from := int32(0); int(from) < len(c.groups); from++ {
		c.follow(from)
	}

	// In a loop that has a CNAME in it, the aliases must still follow their targets.
	loose, _ := graph.New(len(c.groups), c.strict, c.weak).Components()
	tight, _ := graph.New(len(c.groups), c.strict).Components()
	ranks := make(map[zone.ChangeIndex]int64, len(links))
	var found problem.List
	for _, l := range links {
		ranks[l.change] = int64(loose[l.from]+1)<<32 | int64(tight[l.from])
		target, ok := reaches(v, side, l.pointer)
		if to := c.numbers[target]; side == zone.After && ok && loose[l.from] == loose[to] {
			found = append(found, loop(v, l, tight[l.from] == tight[to]))
		}
	}
	return ranks, found
}

func (c *chains) changedLinks() []link {
	var links []link
	for n := range c.view.Changed() {
		for i := range c.view.ChangesAt(n) {
			own := c.view.PointersOf(c.side, i)
			if len(own) == 0 || own[0].Kind == zone.Host {
				continue
			}
			if target, ok := reaches(c.view, c.side, own[0]); ok && len(c.view.Followed(c.side, target.name)) > 0 {
				links = append(links, link{i, c.number(group{n, zone.TypeOf(own[0].Type)}), own[0]})
			}
		}
	}
	return links
}

func (c *chains) number(g group) int32 {
	number, ok := c.numbers[g]
	if !ok {
		number = int32(len(c.groups))
		c.groups = append(c.groups, g)
		c.numbers[g] = number
	}
	return number
}

// follow adds the edges that leave a group, and so numbers the groups that they reach.
func (c *chains) follow(from int32) {
	g := c.groups[from]
	for _, p := range c.view.Followed(c.side, g.name) {
		own := group{g.name, zone.TypeOf(p.Type)}
		if g.typ == 0 {
			c.weak = append(c.weak, graph.Edge{From: from, To: c.number(own)})
			continue
		}
		target, ok := reaches(c.view, c.side, p)
		switch {
		case own != g || !ok:
		case p.Kind == zone.Alias:
			c.strict = append(c.strict, graph.Edge{From: from, To: c.number(target)})
		default:
			c.weak = append(c.weak, graph.Edge{From: from, To: c.number(target)})
		}
	}
}

// reaches returns the group that an alias or a CNAME leads to.
func reaches(v *zone.View, side zone.Side, p zone.Pointer) (group, bool) {
	source, ok := v.Source(side, p.Target)
	if p.Kind == zone.Alias {
		return group{source, zone.TypeOf(p.Type)}, ok
	}
	return group{name: source}, ok
}

// loop rejects the loops that Route 53 is known to reject: a record set that points at itself,
// and a cycle of aliases, which no order could create. It warns of any other.
func loop(v *zone.View, l link, ofAliases bool) problem.Problem {
	c, target := &v.Changes[l.change], v.Name(l.pointer.Target)
	if target == c.Key.Name || l.pointer.Kind == zone.Alias && ofAliases {
		p := problem.Reject(rule.AliasLoop, c.Key, int(c.Index), "its target %s leads back to it, in a loop", problem.Name(target))
		return p.RelatedTo(normalize.Key{Name: target})
	}
	return problem.Warn(rule.OpenLoops, c.Key, "its target %s leads back to it, in a loop that Route 53 may reject", problem.Name(target))
}
