package risk

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
)

// An item is something that is taken out of Terraform's hands as a whole.
type item interface{ isItem() }

// An address is an item for all the objects that "state rm" removes with it.
type address string

func (*place) isItem()  {}
func (*branch) isItem() {}
func (address) isItem() {}

// A choice is the items that are sent, and why others cannot be.
type choice struct {
	sent map[item]bool
	bars map[item]string
}

// ties is the graph of what cannot be sent without what.
type ties struct{ needs, neededBy map[item][]item }

func (t ties) add(one, needed item) {
	t.needs[one] = append(t.needs[one], needed)
	t.neededBy[needed] = append(t.neededBy[needed], one)
}

// choose sends each name at risk with all that it needs, unless some of that is barred.
func choose(m *model, findings []*Finding) *choice {
	t := ties{map[item][]item{}, map[item][]item{}}
	atRisk := where(findings, func(f *Finding) bool { return f.Verdict == AtRisk })
	if len(atRisk) > 0 {
		t.addAll(m)
	}

	c := &choice{bars: t.spreadBars(m.allBars(findings))}
	var free []item
	for _, f := range atRisk {
		if c.bars[f.place] == "" {
			free = append(free, f.place)
		}
	}
	c.sent = t.withNeeds(free)
	return c
}

// spreadBars returns why each item is barred, or needs one that is.
func (t ties) spreadBars(queue []bar) map[item]string {
	bars := map[item]string{}
	for ; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		if bars[b.item] != "" {
			continue
		}
		bars[b.item] = b.why
		for _, next := range t.neededBy[b.item] {
			queue = append(queue, bar{next, b.why})
		}
	}
	return bars
}

// withNeeds returns some items and all that they need.
func (t ties) withNeeds(queue []item) map[item]bool {
	all := map[item]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !all[queue[0]] {
			all[queue[0]] = true
			queue = append(queue, t.needs[queue[0]]...)
		}
	}
	return all
}

func (t ties) addAll(m *model) {
	for _, z := range m.zones {
		for _, p := range z.all {
			t.addLinks(p)
		}
		for _, p := range z.changed {
			t.addAddresses(p)
		}
	}
	// An address without an index stands for all of its resource's instances.
	inState := map[string]bool{}
	for _, c := range m.plan.Changes {
		inState[c.Address] = inState[c.Address] || c.InState
	}
	for _, c := range m.plan.Changes {
		if c.InState && inState[c.Resource()] {
			t.add(address(c.Resource()), address(c.Address))
		}
	}
}

// addLinks has a name bring what it will rely on, and what has relied on it.
func (t ties) addLinks(p *place) {
	for _, l := range p.links[zone.After] {
		if p.needs(zone.After, l) {
			t.add(p, l.to)
		}
	}
	for _, l := range p.links[zone.Before] {
		if p.needs(zone.Before, l) {
			t.add(l.to, p)
		}
	}
	for _, b := range p.branch {
		if b != nil {
			t.add(p, b)
			t.add(b, p)
		}
	}
}

// addAddresses has the old sets of a resource go with it, since Terraform will forget
// them. A new set at another name can be left for Terraform to create.
func (t ties) addAddresses(p *place) {
	for _, r := range p.requests {
		t.add(p, address(r.Change.Address))
		if r.Destroy || r.Change.Action == planjson.Update {
			t.add(address(r.Change.Address), p)
		}
	}
}

// A bar is why an item cannot be sent.
type bar struct {
	item item
	why  string
}

func (m *model) allBars(findings []*Finding) []bar {
	var bars []bar
	for _, f := range findings {
		if why := f.bar(); why != "" {
			bars = append(bars, bar{f.place, why})
		}
	}
	for _, z := range m.zones {
		for _, p := range z.changed {
			for _, r := range p.requests {
				if !r.isKnown() {
					bars = append(bars, bar{p, notKnown(r.Change)})
				}
			}
		}
	}
	for _, c := range m.plan.Changes {
		switch {
		case c.Before == nil || c.Action == planjson.Keep:
		case c.Triggered:
			bars = append(bars, bar{address(c.Address), "replace_triggered_by would replace " + c.Address + " again"})
		case m.zoneOf(c.Before) == nil:
			bars = append(bars, bar{address(c.Address), "the zone that " + c.Address + " is leaving was not listed"})
		}
	}
	return bars
}

func notKnown(c *planjson.Change) string {
	return c.Address + " has values that are not known yet; apply what they come from with -target, and plan again"
}

// bar returns why a finding keeps its place from being sent, or "".
func (f *Finding) bar() string {
	switch {
	case f.place == nil:
		return ""
	case f.Verdict == Refused:
		return "the change of " + f.Changes[0].Address + " is refused"
	case f.Verdict == Unjudged && f.Rule != "":
		return "the change of " + f.Changes[0].Address + " may need a record that is not known yet"
	}
	return f.Left
}

func barsOf(findings []*Finding) map[*place]string {
	bars := map[*place]string{}
	for _, f := range findings {
		if f.Verdict != Unjudged && f.bar() != "" {
			bars[f.place] = f.bar()
		}
	}
	return bars
}

// annotate returns the findings, with the reason on each name at risk that is left.
func (c *choice) annotate(findings []*Finding) []*Finding {
	annotated := slices.Clone(findings)
	for i, f := range findings {
		if f.Verdict == AtRisk && f.Left == "" {
			annotated[i] = new(*f)
			annotated[i].Left = c.bars[f.place]
		}
	}
	return annotated
}
