package takeover

import (
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/risk"
)

// An item is something that is taken over as a whole. One of its fields is set.
type item struct {
	name   *model.NameState
	branch *model.Branch
	// address stands for all the objects that "state rm" removes with it.
	address string
}

// A graph says which items cannot be taken over without which others.
type graph struct{ needs, neededBy map[item][]item }

func newGraph() graph { return graph{map[item][]item{}, map[item][]item{}} }

func (g graph) add(one, needed item) {
	g.needs[one] = append(g.needs[one], needed)
	g.neededBy[needed] = append(g.neededBy[needed], one)
}

// reach returns some items and all that they need, except those that are seen, and marks them seen.
func (g graph) reach(seen map[item]bool, queue ...item) (found []item) {
	for ; len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			found = append(found, queue[0])
			queue = append(queue, g.needs[queue[0]]...)
		}
	}
	return found
}

func (g graph) addAll(m *model.Model) {
	for _, z := range m.Zones {
		for _, n := range z.Names {
			g.addLinks(n)
		}
		for _, n := range z.Changed {
			g.addAddresses(n)
			g.addChildZones(m, n)
		}
	}
	// An address without an index stands for all of its resource's instances.
	inState := map[string]bool{}
	for _, c := range m.Plan.Changes {
		inState[c.Address] = inState[c.Address] || c.InState
	}
	for _, c := range m.Plan.Changes {
		if c.InState && inState[c.Resource()] {
			g.add(item{address: c.Resource()}, item{address: c.Address})
		}
	}
}

// addLinks has a name bring what it will rely on, and what has relied on it.
func (g graph) addLinks(n *model.NameState) {
	self := item{name: n}
	for _, l := range n.Links[zone.After] {
		if n.Needs(zone.After, l) {
			g.add(self, item{name: l.To})
		}
	}
	for _, l := range n.Links[zone.Before] {
		if n.Needs(zone.Before, l) {
			g.add(item{name: l.To}, self)
		}
	}
	for _, b := range n.Branch {
		if b != nil {
			g.add(self, item{branch: b})
			g.add(item{branch: b}, self)
		}
	}
}

// addChildZones has a name that will be delegated bring its record sets in the plan's child zones.
func (g graph) addChildZones(m *model.Model, n *model.NameState) {
	for _, child := range m.Zones {
		if child.Apex == n.Zone.Apex || !child.Apex.In(n.Zone.Apex) {
			continue
		}
		delegation, moved := n.Zone.At(child.Apex), child.At(n.Name)
		if moved != nil && delegation != nil && delegation.Answers[zone.After].Own.Has(zone.NSType) {
			g.add(item{name: n}, item{name: moved})
			g.add(item{name: delegation}, item{name: moved})
		}
	}
}

// addAddresses has the old record sets of a resource go with it, since Terraform will forget
// them. A new record set at another name can be left for Terraform to create.
func (g graph) addAddresses(n *model.NameState) {
	for _, r := range n.Requests {
		g.add(item{name: n}, item{address: r.Change.Address})
		if r.Destroy || r.Change.Action == planjson.Update {
			g.add(item{address: r.Change.Address}, item{name: n})
		}
	}
}

// An obstacle is why an item cannot be taken over: a change with unknown values, or else a
// reason in words.
type obstacle struct {
	item    item
	unknown *planjson.Change
	why     string
}

func (o obstacle) isNone() bool { return o.unknown == nil && o.why == "" }

// spread returns the obstacle of each item that has one, or needs an item that has one.
func (g graph) spread(queue []obstacle) map[item]obstacle {
	blocked := map[item]obstacle{}
	for ; len(queue) > 0; queue = queue[1:] {
		o := queue[0]
		if !blocked[o.item].isNone() {
			continue
		}
		blocked[o.item] = o
		for _, next := range g.neededBy[o.item] {
			queue = append(queue, obstacle{next, o.unknown, o.why})
		}
	}
	return blocked
}

// findObstacles returns them all, with those first that the user should hear of first.
func findObstacles(m *model.Model, findings []*risk.Finding) []obstacle {
	var found []obstacle
	for _, f := range findings {
		if o := obstacleOf(f); f.At != nil && !o.isNone() {
			found = append(found, o)
		}
	}
	tooOld := provider.TooOld(m.Plan)
	for _, z := range m.Zones {
		for _, n := range z.Changed {
			found = append(found, obstacleAt(n, tooOld))
		}
	}
	for _, c := range m.Plan.Changes {
		switch {
		case c.Before == nil || c.Action == planjson.Keep:
		case c.Triggered:
			found = append(found, obstacle{item: item{address: c.Address}, why: "replace_triggered_by would replace " + c.Address + " again; remove it, and plan again"})
		case m.ZoneByID(c.Before.ZoneID) == nil:
			found = append(found, obstacle{item: item{address: c.Address}, why: "the zone that " + c.Address + " is leaving was left out of this check"})
		}
	}
	return model.Filter(found, func(o obstacle) bool { return !o.isNone() })
}

func obstacleAt(n *model.NameState, tooOld string) obstacle {
	o := obstacle{item: item{name: n}}
	for _, r := range n.Requests {
		if !r.IsKnown() {
			o.unknown = r.Change
			return o
		}
	}
	switch {
	case n.Zone.Basis != model.Listed:
		o.why = "its zone was not read; where it can be, r53plan apply sends the changes together"
	case n.Zone.Destroyer != nil:
		o.why = "its zone is to be destroyed"
	default:
		o.why = tooOld
	}
	return o
}

// obstacleOf returns what a finding puts in the way of its own name.
func obstacleOf(f *risk.Finding) obstacle {
	o := obstacle{item: item{name: f.At}}
	switch {
	case f.Verdict == risk.Rejected && f.At != nil:
		o.why = "the change of " + f.Changes[0].Address + " is rejected"
	case f.Verdict == risk.Unjudged && f.Rule != "":
		o.why = "the change of " + f.Changes[0].Address + " may need a record set that is unknown or was not read"
	case f.InAnyOrder:
		o.why = "no order avoids the harm of " + f.Changes[0].Address + ", so the configuration must change"
	case f.Replacement != nil:
		o.unknown = f.Replacement
	}
	return o
}
