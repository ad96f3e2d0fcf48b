package match

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// This file holds the safe default that keeps "dualstack." on an AAAA alias. A Classic Load
// Balancer may have no IPv6 address without it.

// An ipv6Alias is an AAAA alias, of any identifier, with its target as written.
type ipv6Alias struct {
	owner  normalize.Name
	target string
}

// withDualstackKey returns the alias that p would be with "dualstack.".
func withDualstackKey(p normalize.Parsed) ipv6Alias {
	return ipv6Alias{p.Key.Name, awsalias.Dualstack + p.Target.Bare()}
}

// lacksDualstack reports whether an AAAA alias lacks a "dualstack." that its group is
// listed with, and that may not be dropped.
func (r *Reader) lacksDualstack(p normalize.Parsed) bool {
	if p.Key.Type != types.RRTypeAaaa || !awsalias.Amazon(p.Target.Bare()) || r.cfg.Allows(problem.DualstackRemoval) {
		return false
	}
	r.indexAliases()
	return r.ipv6[withDualstackKey(p)]
}

func withDualstack(p normalize.Parsed) *zone.Set {
	return withAlias(p.Set, func(a *types.AliasTarget) { a.DNSName = new(awsalias.Dualstack + p.Target.String()) })
}

func keepsDualstack(key normalize.Key) problem.Problem {
	return problem.Warn(rule.Dualstack, key, "the alias keeps its current 'dualstack.', as dropping it can stop it from resolving over IPv6").
		LiftedBy(problem.DualstackRemoval)
}

func deletedAliases(l *zone.Listing, asked []zone.Change) (asWritten, asListed map[ipv6Alias]bool) {
	asWritten, asListed = map[ipv6Alias]bool{}, map[ipv6Alias]bool{}
	for _, c := range asked {
		if c.Has(zone.Before) && c.Key.Type == types.RRTypeAaaa {
			asWritten[ipv6Alias{c.Key.Name, zone.AliasName(c.Set(zone.Before)).Bare()}] = true
			asListed[ipv6Alias{c.Key.Name, zone.AliasName(l.Set(c.Listed)).Bare()}] = true
		}
	}
	return asWritten, asListed
}

// changesDualstack reports whether a DELETE and its write differ in "dualstack.".
func (f *folder) changesDualstack(q request) bool {
	if q.remove == zone.None {
		return false
	}
	was, is := f.parsed[q.remove].Target.Bare(), f.parsed[q.write].Target.Bare()
	return was != is && awsalias.Balancer(was) == awsalias.Balancer(is)
}

// protectDualstack handles an AAAA alias that lacks "dualstack." and replaces one
// that has it. A caller who deletes such an alias without the label has
// never seen it, so it is kept.
func (f *folder) protectDualstack(q request) (normalize.Parsed, problem.List) {
	write := f.parsed[q.write]
	if !f.lacksDualstack(write) || f.changesDualstack(q) {
		return write, nil
	}
	other := withDualstackKey(write)
	replaces := f.deletedAsListed[other] || zone.AliasName(f.listing.Set(q.listed)).Bare() == other.target
	switch {
	case !replaces:
		return write, nil
	case f.deletedAsWritten[ipv6Alias{q.key.Name, write.Target.Bare()}]:
		write.Set = withDualstack(write)
		return write, problem.List{keepsDualstack(q.key)}
	}
	p := problem.Reject(rule.Dualstack, q.key, int(q.write), "the alias would lose its current 'dualstack.', which can stop it from resolving over IPv6")
	return write, problem.List{p.WithFix("write its target as " + awsalias.Dualstack + write.Target.String()).LiftedBy(problem.DualstackRemoval)}
}
