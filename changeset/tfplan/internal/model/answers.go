package model

import "github.com/r53plan/r53plan/changeset/internal/zone"

// Answers has the types of query that a name is good for, by three measures.
type Answers struct {
	Own      zone.Types // it has such a record set
	Offered  zone.Types // it, a wildcard or a delegation has an answer
	Resolved zone.Types // and that answer's aliases and CNAMEs lead somewhere
}

// only is the side to ask of a view with no changes, which shows one state of a zone.
const only = zone.Before

func (z *Zone) resolver(sets []zone.Set) *zone.Resolver {
	return zone.NewResolver(zone.NewView(z.index(sets), nil), only)
}

func answersAt(v *zone.Resolver, n zone.Node) Answers {
	return Answers{Own: v.Types(only, n), Offered: v.Offers(only, n), Resolved: v.Resolves(n, zone.AllTypes)}
}

// beyond returns the types that a has by some measure and other lacks by the same.
func (a Answers) beyond(other Answers) zone.Types {
	return a.Own&^other.Own | a.Offered&^other.Offered | a.Resolved&^other.Resolved
}

// ResolvesThroughout reports whether the name has an answer both before and after the plan.
func (n *NameState) ResolvesThroughout() bool {
	return n.Answers[zone.Before].Offered != 0 && n.Answers[zone.After].Offered != 0
}

// MissingIn returns what the name lacks, in a zone of some record sets, of the answers that
// it has both before and after: some types or, if it has no answer at all, every type.
func (n *NameState) MissingIn(sets []zone.Set) zone.Types {
	lacks := func(now, before, after zone.Types) zone.Types {
		if now == 0 && before != 0 && after != 0 {
			return zone.AllTypes
		}
		return before & after &^ now
	}
	v := n.Zone.resolver(sets)
	now, before, after := answersAt(v, v.Node(n.Name)), n.Answers[zone.Before], n.Answers[zone.After]
	return lacks(now.Own, before.Own, after.Own) | lacks(now.Offered, before.Offered, after.Offered) | lacks(now.Resolved, before.Resolved, after.Resolved)
}
