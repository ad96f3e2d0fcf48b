// Package check is the second stage. It judges the zone that the changes would leave: what
// Route 53 would reject, what a safe default covers, and what stops resolving. What the zone
// already holds is never rejected, and a warning is given only for what the changes cause.
//
// A check asks the view only what can alter its result, because on a partial listing each
// question about an unread name costs a request.
package check

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// Changes returns the problems and warnings of a view's changes. No check depends on
// another.
func Changes(v *zone.View, claims []zone.Claim, cfg *option.Config) problem.List {
	if len(v.Changes) == 0 {
		return nil
	}
	lost := findLosses(v)
	return slices.Concat(
		coexistence(v, claims),
		missingAliasTargets(v),
		danglingAliases(v, lost, claims, cfg),
		linkedService(v),
		protections(v),
		activeRecords(v),
		occlusion(v),
		newlyHidden(v),
		notHidden(v, slices.Concat(
			newlyBadHosts(v, lost),
			newlyDoubled(v),
			newlyBadValues(v),
			newlyWithoutTXTPolicy(v),
			lostDefaults(v),
		)),
		lostWildcardAddresses(v), // A hidden record set still makes the names above it exist.
		removalsOfOtherTools(v, cfg),
	)
}

func reject(c *zone.Change, r normalize.Rule, format string, args ...any) problem.Problem {
	return problem.Reject(r, c.Key, int(c.Index), format, args...)
}
