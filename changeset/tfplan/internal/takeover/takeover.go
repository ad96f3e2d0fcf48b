// Package takeover works out how to get past a plan's risks: the edits that avoid them, and
// the changes to take out of Terraform's hands and send together.
package takeover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/risk"
)

// A Takeover is what to send and to change in the state, and what is left to Terraform.
type Takeover struct {
	Patches []Patch
	// Remove has the objects to take out of the state, and Import the changes whose values
	// after are then to be imported.
	Remove, Import []*planjson.Change
	// Left says why a finding that is at risk is not in the patches. It quotes only addresses.
	Left map[*risk.Finding]string
	// Targets has the addresses to apply first, so that the unknown values in the way become known.
	Targets []string
	// Untouched has the changed names that are not sent, and of which nothing bad is known.
	Untouched []*model.NameState
}

// Plan takes over each name at risk with all that it needs, unless some of that has an obstacle.
func Plan(m *model.Model, findings []*risk.Finding) *Takeover {
	atRisk := model.Filter(findings, func(f *risk.Finding) bool { return f.Verdict == risk.AtRisk })
	g := newGraph()
	if len(atRisk) > 0 {
		g.addAll(m)
	}
	blocked := g.spread(findObstacles(m, findings))

	t := &Takeover{Left: map[*risk.Finding]string{}}
	advice := newTargeting(m, atRisk)
	var free []item
	for _, f := range atRisk {
		o := obstacleOf(f)
		if o.isNone() {
			o = blocked[item{name: f.At}]
		}
		switch {
		case o.isNone():
			free = append(free, item{name: f.At})
		case o.unknown != nil:
			t.Left[f] = advice.add(o.unknown)
			advice.addNeeded(g, f.At)
		default:
			t.Left[f] = o.why
		}
	}
	t.Targets = advice.addresses()

	sent := map[item]bool{}
	g.reach(sent, free...)
	for _, z := range m.Zones {
		names := model.Filter(z.Changed, func(n *model.NameState) bool { return sent[item{name: n}] })
		if len(names) > 0 {
			t.Patches = append(t.Patches, patchOf(z, names))
		}
		for _, n := range z.Changed {
			if !sent[item{name: n}] && blocked[item{name: n}].isNone() {
				t.Untouched = append(t.Untouched, n)
			}
		}
	}
	depth := func(p Patch) int { return strings.Count(m.ZoneByID(p.Zone.ID).Apex.Bare(), ".") }
	// A child zone has its record sets before its parent delegates to it.
	slices.SortStableFunc(t.Patches, func(a, b Patch) int { return cmp.Compare(depth(b), depth(a)) })
	t.Remove, t.Import = stateChanges(m, sent)
	return t
}
