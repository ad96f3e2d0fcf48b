// Package risk judges a Terraform plan against the zones that it changes.
//
// The provider sends a request for each resource, or two for a replacement, in any
// order that Terraform allows. The stages are:
//
//   - model.go sorts the requests by name and by key.
//   - joint.go asks the planner about all of them together.
//   - clash.go looks at the keys that several resources meet at.
//   - links.go finds the names that each name's answers rely on.
//   - explore.go asks the planner about the worst states on the way.
//   - choose.go finds what must be taken out of Terraform's hands.
//   - patch.go turns that into changes to the zones and to the state.
package risk

import (
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/order"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/normalize"
)

// A Listing is a zone, whose ID is the plan's, with all its sets.
type Listing struct {
	Zone changeset.Zone
	Apex normalize.Name
	Sets []zone.Set
}

// A Result is what is wrong with a plan, and how to mend it.
type Result struct {
	Findings []*Finding
	Patches  []Patch
	// Remove has the addresses to take out of the state, and Import the changes whose
	// values after are then to be imported.
	Remove []string
	Import []*planjson.Change
}

// Analyze judges a plan. The error is the planner's, about a listing as a whole.
func Analyze(plan *planjson.Plan, listings []Listing, allowed changeset.Allowance) (*Result, error) {
	m := newModel(plan, listings)
	steps := order.New(plan)
	findings := slices.Concat(m.checkUnplaced(), checkSpellings(plan))
	for _, z := range m.zones {
		found, err := z.checkJointly(allowed)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
		findings = append(findings, z.checkOrders(steps, barsOf(found))...)
	}

	chosen := choose(m, findings)
	result := &Result{}
	for _, z := range m.zones {
		findings = append(findings, z.checkLeftovers(chosen)...)
		if patch := z.patch(chosen); len(patch.Changes) > 0 {
			result.Patches = append(result.Patches, patch)
		}
	}
	result.Findings = slices.Concat(chosen.annotate(findings), m.unjudged(findings))
	result.Remove, result.Import = chosen.stateChanges(m)
	return result, nil
}

// checkOrders finds what can go wrong at each name that is not barred already.
func (z *hostedZone) checkOrders(steps *order.Order, bars map[*place]string) []*Finding {
	var found []*Finding
	for _, p := range slices.Concat(z.all, []*place{z.apexSets}) {
		if bars[p] != "" {
			continue
		}
		f := p.checkClashes(steps)
		if f == nil {
			f = p.explore(steps)
		}
		if f != nil {
			found = append(found, f)
		}
	}
	return found
}
