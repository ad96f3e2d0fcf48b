package zone

// This file extends View.Answers to states that the planner never produces but Terraform
// can, in which an alias has no target.

// Offers returns the types of query for which a name, a wildcard or a delegation has an
// answer. It follows no alias or CNAME.
func (v *View) Offers(side Side, n Node) Types {
	_, delegated := v.Delegation(side, n)
	source, ok := v.Source(side, n)
	switch {
	case delegated, ok && v.Types(side, source).Has(CNAMEType):
		return AllTypes
	case ok:
		return v.Types(side, source)
	}
	return 0
}

// A Resolver follows the aliases and CNAMEs of one side of a view, and remembers where they lead.
type Resolver struct {
	*View
	side  Side
	known map[query]Types
}

type query struct {
	name  Node
	types Types
}

// NewResolver returns a Resolver for one side of a view.
func NewResolver(v *View, side Side) *Resolver { return &Resolver{v, side, map[query]Types{}} }

// Resolves returns those of some types of query that a name offers, and whose aliases and
// CNAMEs all lead to an answer.
func (r *Resolver) Resolves(n Node, asked Types) Types {
	found := r.Offers(r.side, n) & asked
	if _, delegated := r.Delegation(r.side, n); found == 0 || delegated {
		return found
	}
	source, _ := r.Source(r.side, n)
	pointers := r.Followed(r.side, source)
	if len(pointers) == 0 {
		return found
	}
	q := query{n, asked}
	if known, ok := r.known[q]; ok {
		return known
	}
	r.known[q] = 0 // which is what a loop answers
	for _, p := range pointers {
		carried := p.Carries() & asked
		var given Types
		if p.Kind != Alias || r.HasTarget(r.side, p) {
			given = r.Resolves(p.Target, carried)
		}
		found &^= carried &^ given
	}
	r.known[q] = found
	return found
}
