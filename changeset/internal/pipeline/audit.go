package pipeline

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/check"
	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Audit returns all that a plan would say of record sets if it created them in an empty
// zone, sorted. Of the options it uses the default TTL and the limits. A finding that stops
// the plan means that the record sets were not judged.
func Audit(details zone.Details, sets []zone.Set, given *option.Config) problem.List {
	// Protections and guardrails limit changes, and say nothing about the record sets.
	empty := zone.NewListing(zone.Details{Apex: details.Apex, ID: details.ID, Private: details.Private}, nil)
	cfg := &option.Config{Allowed: problem.ApexChange, DefaultTTL: given.DefaultTTL, Limits: given.Limits}

	wanted := match.Desired(empty, sets, cfg)
	view := zone.NewView(empty, wanted.Changes)
	found := slices.Concat(Judge(view, wanted, cfg), check.MissingDefaults(view))
	found = found.Where(func(p *problem.Problem) bool { return !isExpected(p, sets, empty) })
	for i := range found {
		if found[i].Rule == rule.AliasTargetExists {
			found[i].Rule = rule.DanglingAlias // an alias that exists has lost its target
		}
		found[i].Blocked = false
	}
	return found.Sorted()
}

// isExpected reports whether a problem only comes from pretending that a record set is new.
func isExpected(p *problem.Problem, sets []zone.Set, empty *zone.Listing) bool {
	if p.Index == problem.NoIndex {
		return false
	}
	s := &sets[p.Index]
	switch p.Rule {
	case rule.CNAMEExclusive: // the CNAME has a finding of its own, and the apex NS and SOA are not at fault
		return p.Key.Name == empty.Apex
	case rule.TrafficPolicy: // the instance creates it
		return s.TrafficPolicyInstanceId != nil
	case rule.AliasZoneID: // a plan for the real zone fills in that zone's ID
		target := zone.AliasName(s)
		return empty.ID == "" && target != normalize.Name{} && zone.AliasZone(s) == "" && empty.HoldsTarget(target, s)
	}
	return false
}
