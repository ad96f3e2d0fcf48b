package check

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// This file checks what is turned on for one zone. The guardrails judge the result of
// a request, so a DELETE that a write follows is no deletion.

func linkedService(v *zone.View) problem.List {
	if v.LinkedService == "" {
		return nil
	}
	p := problem.RejectPlan(rule.LinkedService, "the zone belongs to %s, and Route 53 rejects changes from anyone else", text.Short(v.LinkedService))
	return problem.List{p.WithFix("make the change through that service")}
}

func protections(v *zone.View) problem.List {
	if len(v.Protections) == 0 {
		return nil
	}
	comments := map[normalize.Key]string{}
	for _, p := range v.Protections {
		name, _ := normalize.ParseName(rrset.Get(p.RecordName)) // an invalid name protects nothing
		comments[normalize.Key{Name: name, Type: normalize.Type(p.RecordType)}] = rrset.Get(p.Comment)
	}
	var found problem.List
	for _, c := range v.AllChanges {
		if comment, protected := comments[zone.GroupOf(c.Key)]; protected {
			p := reject(c, rule.Protection, "the name and type are protected against changes, with the comment %s", text.Quote(comment))
			found = append(found, p.WithFix("delete the protection first"))
		}
	}
	return found
}

// activeRecords warns of removals that the two ACTIVE guardrails may reject. It cannot be
// sure, because the planner does not know which record sets still get queries.
func activeRecords(v *zone.View) problem.List {
	if !v.Guards(types.ChangeGuardrailNameActiveRecordCheck) && !v.Guards(types.ChangeGuardrailNameActiveDelegationCheck) {
		return nil
	}
	var found problem.List
	for n := range v.Changed() {
		for _, t := range changedTypes(v, n) {
			guard := types.ChangeGuardrailNameActiveRecordCheck
			if t == types.RRTypeNs {
				guard = types.ChangeGuardrailNameActiveDelegationCheck
			}
			group := normalize.Key{Name: v.Name(n), Type: t}
			switch {
			case !v.Guards(guard) || !v.HasGroup(zone.Before, n, t):
			case !v.HasGroup(zone.After, n, t):
				found = append(found, problem.Warn(rule.Guardrail, group, "the plan deletes every record set of this name and type, which %s rejects while they get queries", guard))
			case losesLocation(v, n, t):
				found = append(found, problem.Warn(rule.Guardrail, group, "the plan removes a location that no other record set is sure to cover, which %s rejects while it gets queries", guard))
			}
		}
	}
	return found
}

// changedTypes returns the types that have changes at a name.
func changedTypes(v *zone.View, n zone.Node) []types.RRType {
	var ts []types.RRType
	for _, c := range v.ChangesAt(n) {
		if len(ts) == 0 || ts[len(ts)-1] != c.Key.Type {
			ts = append(ts, c.Key.Type)
		}
	}
	return ts
}

// occlusion rejects whichever comes second: a record set at or under a delegation, or a
// delegation over existing record sets.
func occlusion(v *zone.View) problem.List {
	if !v.Guards(types.ChangeGuardrailNameNsOcclusionCheck) || !v.Delegates() {
		return nil
	}
	var found problem.List
	report := func(c *zone.Change, hidden normalize.Key, delegation zone.Node) {
		p := reject(c, rule.Guardrail, "the delegation %s would hide %s, which NS_OCCLUSION_CHECK forbids", problem.Name(v.Name(delegation)), hidden)
		found = append(found, p.WithFix("put the record set in the delegated zone, and remove it here"))
	}
	hiding := newHiding(v)
	for n := range v.Changed() {
		for _, c := range v.ChangesAt(n) {
			if !c.Has(zone.After) {
				continue
			}
			if delegation, hidden := hiding.findAny(zone.After, n, c.Key.Type); hidden {
				report(c, c.Key, delegation)
			}
		}
		if ns := v.DelegationChange(n); ns != nil && v.IsDelegation(zone.After, n) {
			for key, by := range hiding.keptBeneath(n) {
				if by == n {
					report(ns, key, n)
				}
			}
		}
	}
	return found
}
