package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// desiredSource is files that say what the zone, or a part of it, should hold.
var desiredSource = source{
	name:  "DESIRED",
	given: func(s *settings) bool { return len(s.args) > 0 },
	load:  loadDesired,
}

func loadDesired(s *settings, zone changeset.Zone, c *console) (request, error) {
	desired, err := readSets(s.args, zone.Name, s, c)
	if err != nil {
		return nil, err
	}
	word := inFiles(desired.Sets, desired.Positions)
	return func(ctx context.Context, t target) (*proposal, error) {
		current, err := t.readAll(ctx)
		if err != nil {
			return nil, err
		}
		plan, err := current.Plan(ctx, desired.Sets)
		if err != nil {
			return nil, word.explain(err)
		}
		return &proposal{plan: plan, word: word, apexDiffers: apexDiffers(plan, current)}, nil
	}, nil
}

// apexDiffers reports whether the plan leaves name servers other than those desired.
func apexDiffers(plan *changeset.Plan, current planner) bool {
	for _, w := range plan.Warnings() {
		if w.Rule == rule.ApexValues && w.Key.Type == types.RRTypeNs {
			return slices.Contains(normalize.Keys(current.Sets()), w.Key) // -current may lack them
		}
	}
	return false
}

// replacedValues warns of what a plan takes out of the sets that stay, which the name of
// -no-delete seems to rule out.
func replacedValues(plan *changeset.Plan) []string {
	var warnings []string
	for _, step := range plan.Steps() {
		if step.Before == nil || step.After == nil {
			continue
		}
		kept := answers(step.After)
		lost := slices.DeleteFunc(answers(step.Before), func(value string) bool { return slices.Contains(kept, value) })
		if len(lost) > 0 {
			warnings = append(warnings, fmt.Sprintf("-no-delete keeps sets, not their values: %s loses %s (to add a value to a set, use r53plan add)",
				step.Key, text.Short(strings.Join(lost, ", "))))
		}
	}
	return warnings
}

// answers returns a set's values in one spelling, or its alias target.
func answers(set *types.ResourceRecordSet) []string {
	canonical := normalize.Canonical(*set)
	if canonical.AliasTarget != nil {
		return []string{"its alias to " + rrset.Get(canonical.AliasTarget.DNSName)}
	}
	return rrset.Values(&canonical)
}
