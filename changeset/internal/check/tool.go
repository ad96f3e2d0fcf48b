package check

import (
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize/rule"
)

// removalsOfOtherTools warns of each removal of a record set that another tool relies on.
func removalsOfOtherTools(v *zone.View, cfg *option.Config) problem.List {
	var found problem.List
	tools := zone.NewTools(v.Listing)
	for n := range v.Changed() {
		for _, c := range v.ChangesAt(n) {
			if c.Has(zone.After) || !c.Has(zone.Before) {
				continue
			}
			switch toolOf(v, tools, n, c, cfg) {
			case zone.ACM:
				p := problem.Warn(rule.ACMValidation, c.Key, "the plan removes an ACM validation record, without which its certificates are not renewed")
				found = append(found, p.WithFix("keep it while a certificate for that name is in use"))
			case zone.ExternalDNS:
				p := problem.Warn(rule.OwnerMark, c.Key, "the plan removes a record set that has external-dns's ownership mark")
				found = append(found, p.WithFix("if external-dns still runs, leave its names out of the scope"))
			case zone.NoTool:
			}
		}
	}
	return found
}

// toolOf looks for a mark with any prefix or suffix only in a plan that needs the whole zone
// anyway. That does not depend on what was read, so neither does the warning.
func toolOf(v *zone.View, tools *zone.Tools, n zone.Node, removal *zone.Change, cfg *option.Config) zone.Tool {
	diffsWholeZone := removal.Index == zone.None && cfg.Within == nil && !cfg.ByKeys
	switch {
	case v.IsPartial() && v.SkipAliasScan:
		return tools.OfKnown(removal.Listed)
	case diffsWholeZone, !v.HasGroup(zone.After, n, removal.Key.Type):
		return tools.Of(removal.Listed)
	}
	return tools.OfByDefaultMark(removal.Listed)
}
