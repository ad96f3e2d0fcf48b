package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Desired is files that say what one zone, or a part of it, should hold.
type Desired struct{ Paths []string }

// Propose plans the changes that make the zone equal to the files.
func (s Desired) Propose(ctx context.Context, env *Env) (*Proposal, error) {
	var desired recordfile.File
	current, details, err := env.readTarget(ctx, func(zone changeset.Zone) (_ []string, err error) {
		desired, err = env.ReadFiles(zone.Name, s.Paths...)
		return nil, err
	})
	if err != nil {
		return nil, err
	}
	wording := inDesired(&desired)
	plan, err := current.Plan(ctx, desired.Sets)
	if err != nil {
		return nil, wording.Explain(err)
	}
	zone := newZone(details, plan, wording)
	if key, differs := otherNameServers(plan); differs {
		zone.ApexDiffers = slices.Contains(normalize.Keys(current.Sets()), key) // The file of -current may have no NS.
	}
	return &Proposal{Zones: []Zone{zone}, Warnings: append(fileWarnings(&desired), env.lostValues(plan)...)}, nil
}

// otherNameServers returns the key of the apex NS, if the plan warns that it leaves other
// name servers there than those desired.
func otherNameServers(plan *changeset.Plan) (normalize.Key, bool) {
	for _, w := range plan.Warnings() {
		if w.Rule == rule.ApexValues && w.Key.Type == types.RRTypeNs {
			return w.Key, true
		}
	}
	return normalize.Key{}, false
}

// lostValues warns, under -no-delete, of the values that a plan takes out of the record sets
// that stay. The flag's name seems to rule that out.
func (e *Env) lostValues(plan *changeset.Plan) []string {
	if !e.NoDelete {
		return nil
	}
	var warnings []string
	for _, step := range plan.Steps() {
		if step.Before == nil || step.After == nil {
			continue
		}
		kept := valuesOf(step.After)
		lost := slices.DeleteFunc(valuesOf(step.Before), func(value string) bool { return slices.Contains(kept, value) })
		if len(lost) > 0 {
			warnings = append(warnings, fmt.Sprintf("-no-delete keeps record sets, not their values: %s loses %s (to add a value, use r53plan add)",
				step.Key, text.Short(strings.Join(lost, ", "))))
		}
	}
	return warnings
}

// valuesOf returns a record set's values in canonical form, or its alias target.
func valuesOf(set *types.ResourceRecordSet) []string {
	canonical := normalize.Canonical(*set)
	if canonical.AliasTarget != nil {
		return []string{"its alias to " + rrset.Get(canonical.AliasTarget.DNSName)}
	}
	return rrset.Values(&canonical)
}
