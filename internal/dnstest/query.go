package dnstest

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// A Query is something that a client relies on.
type Query struct {
	Name      string // in the form of [Listed]
	Type      types.RRType
	WithHosts bool // the client goes on to look up the hosts in the answer
}

// Serves reports whether a query resolves and, if it is with hosts, whether each of them
// leads to an address. The hosts of an NS query are a delegation's own servers.
func (r Resolver) Serves(q Query) bool { return r.serves(q, r.LeadsToAddress) }

func (r Resolver) serves(q Query, reachable func(host string) bool) bool {
	sets, ok := r.answers(q.Name, q.Type, nil)
	z := r.Authority(q.Name)
	if !ok || !q.WithHosts || z == nil {
		return ok
	}
	if ns := z.Delegation(q.Name); q.Type == types.RRTypeNs && ns != nil {
		sets = []Set{*ns}
	}
	for _, s := range sets {
		for _, host := range Hosts(s) {
			if z.NeedsGlue(s, host) {
				ok = ok && z.HasGlue(host)
			} else {
				ok = ok && reachable(host)
			}
		}
	}
	return ok
}

// Lasting returns the queries that are served both before and after a change. It tries
// each type in use at every name that exists, and at a name beneath each for the wildcards.
func Lasting(before, after Resolver) (queries []Query) {
	zones := slices.Concat(before.zones, after.zones)
	var names []string
	for _, z := range zones {
		for _, name := range z.Names() {
			names = append(names, name, "zz."+name)
		}
	}
	slices.Sort(names)
	kinds := kindsOfQuery(zones)
	for _, name := range slices.Compact(names) {
		for _, q := range kinds {
			q.Name = name
			if before.serves(q, before.HasAddress) && after.serves(q, after.HasAddress) {
				queries = append(queries, q)
			}
		}
	}
	return queries
}

// kindsOfQuery returns queries without names for the types that the zones have.
func kindsOfQuery(zones []*Zone) (kinds []Query) {
	var inUse []types.RRType
	for _, z := range zones {
		for _, sets := range z.sets {
			for _, s := range sets {
				inUse = append(inUse, s.Type)
			}
		}
	}
	slices.Sort(inUse)
	for _, t := range slices.Compact(inUse) {
		if t == types.RRTypeCname || t == types.RRTypeSoa {
			continue
		}
		kinds = append(kinds, Query{Type: t})
		if _, hasHost := hostFields[t]; hasHost {
			kinds = append(kinds, Query{Type: t, WithHosts: true})
		}
	}
	return kinds
}
