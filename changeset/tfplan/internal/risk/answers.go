package risk

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// answers has the types of query that a name is good for, by three measures.
type answers struct {
	own      zone.Types // it has such a set
	offered  zone.Types // it, a wildcard or a delegation has an answer
	resolved zone.Types // and that answer's aliases and CNAMEs lead somewhere
}

// beyond returns the types that a has by some measure and other lacks by the same.
func (a answers) beyond(other answers) zone.Types {
	return a.own&^other.own | a.offered&^other.offered | a.resolved&^other.resolved
}

// missing returns what a name lacks of the answers that it has both before and after: some
// types or, if it has no answer and only the types change, all of them.
func (a answers) missing(before, after answers) zone.Types {
	lacks := func(now, before, after zone.Types) zone.Types {
		if now == 0 && before != 0 && after != 0 {
			return zone.AllTypes
		}
		return before & after &^ now
	}
	return lacks(a.own, before.own, after.own) | lacks(a.offered, before.offered, after.offered) | lacks(a.resolved, before.resolved, after.resolved)
}

// A resolver answers for one state of a zone. That is the side Before of a view with no changes.
type resolver struct {
	*zone.View
	known map[query]zone.Types
}

type query struct {
	name  zone.Node
	types zone.Types
}

func (z *hostedZone) resolver(sets []zone.Set) *resolver {
	return &resolver{View: zone.NewView(z.list(sets), nil), known: map[query]zone.Types{}}
}

func (r *resolver) answers(name normalize.Name) answers {
	n := r.Node(name)
	return answers{own: r.Types(zone.Before, n), offered: r.offered(n), resolved: r.resolved(query{n, zone.AllTypes})}
}

func (r *resolver) isDelegated(n zone.Node) bool {
	_, delegated := r.Delegation(zone.Before, n)
	return delegated
}

func (r *resolver) offered(n zone.Node) zone.Types {
	source, ok := r.Source(zone.Before, n)
	switch {
	case r.isDelegated(n), ok && r.Types(zone.Before, source).Has(zone.CNAMEType):
		return zone.AllTypes
	case ok:
		return r.Types(zone.Before, source)
	}
	return 0
}

// resolved is View.Answers, but follows aliases too: a plan never leaves one dangling
// between its batches, and Terraform can.
func (r *resolver) resolved(q query) zone.Types {
	found := r.offered(q.name) & q.types
	if found == 0 || r.isDelegated(q.name) {
		return found
	}
	source, _ := r.Source(zone.Before, q.name)
	pointers := r.Followed(zone.Before, source)
	if len(pointers) == 0 {
		return found
	}
	if known, ok := r.known[q]; ok {
		return known
	}
	r.known[q] = 0 // which is what a loop answers
	for _, p := range pointers {
		asked := typesThrough(p) & q.types
		var given zone.Types
		if p.Kind != zone.Alias || r.HasTarget(zone.Before, p) {
			given = r.resolved(query{p.Target, asked})
		}
		found &^= asked &^ given
	}
	r.known[q] = found
	return found
}

// typesThrough returns the types of query that follow an alias or a CNAME.
func typesThrough(p zone.Pointer) zone.Types {
	if p.Type == types.RRTypeCname {
		return zone.AllTypes
	}
	return zone.TypeOf(p.Type)
}
