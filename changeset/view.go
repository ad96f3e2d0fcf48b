package changeset

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A site is a name that has changes. Across batches it is never split.
type site struct {
	name    normalize.Name
	changes []*change
	head    int32 // the first listed set at the name, or -1
	emptied bool  // a guardrail lets no alias point here while its batch runs
	broken  bool  // it has a problem, and is about to be skipped
	unit    int32 // its place in the order of sending
	batch   int32
}

// A view answers what the zone holds on either side of the plan. Its maps are
// built on first use: most plans need none of them.
type view struct {
	sites     []site                            // by name
	wildcards map[normalize.Name]normalize.Name // on either side, by parent
	interior  [2]map[normalize.Name]bool        // by side, the names with sets beneath them
	aliases   map[group][]int32                 // the listed in-zone aliases, by target
}

// A group is the sets of one name and type.
type group struct {
	name normalize.Name
	typ  types.RRType
}

func groupOf(k normalize.Key) group { return group{k.Name, k.Type} }

func (g group) key() normalize.Key { return normalize.Key{Name: g.name, Type: g.typ} }

// A member is a set on one side.
type member struct {
	key    normalize.Key
	set    *types.ResourceRecordSet
	change *change // nil if the plan does not touch it
	listed int32
}

// arrange makes changes, which are sorted, the subject of the view.
func (p *planner) arrange(changes []*change) {
	for _, c := range p.changes {
		if c.listed >= 0 {
			p.current.entries[c.listed].change = -1
		}
	}
	p.changes, p.view = changes, view{sites: make([]site, 0, len(changes)), aliases: p.aliases}
	start := 0
	for i, c := range changes {
		if c.listed >= 0 {
			p.current.entries[c.listed].change = int32(i)
		}
		if i+1 == len(changes) || changes[i+1].key.Name != c.key.Name {
			p.sites = append(p.sites, site{name: c.key.Name, changes: changes[start : i+1], head: p.current.head(c.key.Name.Bare())})
			start = i + 1
		}
	}
}

// siteAt returns the index of the site at name, or -1.
func (p *planner) siteAt(name normalize.Name) int32 {
	low, high := 0, len(p.sites) // slices.BinarySearchFunc would copy each site it visits
	for low < high {
		middle := (low + high) / 2
		switch c := p.sites[middle].name.Compare(name); {
		case c == 0:
			return int32(middle)
		case c < 0:
			low = middle + 1
		default:
			high = middle
		}
	}
	return -1
}

// members yields the sets at name on one side, the listed ones in no fixed order.
func (p *planner) members(sd side, name normalize.Name) iter.Seq[member] {
	return func(yield func(member) bool) {
		for i := p.current.head(name.Bare()); i >= 0; i = p.current.entries[i].next {
			m := p.listedMember(i)
			if (sd == before || m.change == nil) && !yield(m) {
				return
			}
		}
		if sd == before {
			return
		}
		if s := p.siteAt(name); s >= 0 {
			for _, c := range p.sites[s].changes {
				if c.set[after] != nil && !yield(member{c.key, c.set[after], c, c.listed}) {
					return
				}
			}
		}
	}
}

func (p *planner) listedMember(i int32) member {
	m := member{key: p.current.key(i), set: &p.current.sets[i], listed: i}
	if c := p.current.entries[i].change; c >= 0 {
		m.change = p.changes[c]
	}
	return m
}

func (p *planner) hasSets(sd side, name normalize.Name) bool {
	for range p.members(sd, name) {
		return true
	}
	return false
}

func (p *planner) hasGroup(sd side, g group) bool {
	for m := range p.members(sd, g.name) {
		if m.key.Type == g.typ {
			return true
		}
	}
	return false
}

// target returns the name in this zone that an alias or a CNAME points at.
func (p *planner) target(t types.RRType, s *types.ResourceRecordSet) (normalize.Name, bool) {
	var n normalize.Name
	switch {
	case s == nil:
	case s.AliasTarget != nil:
		if n = aliasName(s); n.In(p.apex) && p.isAmazons(n, s) {
			return n, false
		}
	case t == types.RRTypeCname && len(s.ResourceRecords) > 0:
		n, _ = normalize.ParseName(rrset.Get(s.ResourceRecords[0].Value))
	}
	return n, p.apex != normalize.Name{} && n.In(p.apex)
}

// isAmazons reports whether an alias whose target is under this zone's name points into
// an AWS service's zone all the same, as it can from a private zone named after one.
func (p *planner) isAmazons(target normalize.Name, alias *types.ResourceRecordSet) bool {
	if !awsalias.Amazon(target.Bare()) {
		return false
	}
	id := aliasZone(alias)
	if p.zone.ID != "" {
		return id != p.zone.ID
	}
	return awsalias.Known(id) || strings.Contains(target.Bare(), ".vpce.")
}

// A pointer is an alias or a CNAME, less what does not affect where it leads.
type pointer struct {
	typ    types.RRType
	target normalize.Name
	alias  bool
}

func (a pointer) compare(b pointer) int {
	c := cmp.Or(cmp.Compare(a.typ, b.typ), a.target.Compare(b.target))
	switch {
	case c != 0 || a.alias == b.alias:
		return c
	case a.alias:
		return -1
	}
	return 1
}

// pointers returns where the sets at name point within the zone, sorted.
func (p *planner) pointers(sd side, name normalize.Name) []pointer {
	var out []pointer
	for m := range p.members(sd, name) {
		if t, ok := p.target(m.key.Type, m.set); ok {
			out = append(out, pointer{m.key.Type, t, m.set.AliasTarget != nil})
		}
	}
	slices.SortFunc(out, pointer.compare)
	return slices.Compact(out)
}

// aliasesByTarget returns the listed aliases that point within the zone.
func (p *planner) aliasesByTarget() map[group][]int32 {
	if p.aliases == nil {
		p.aliases = map[group][]int32{}
		for i := range p.current.sets {
			s := &p.current.sets[i]
			if s.AliasTarget == nil || p.current.entries[i].void {
				continue
			}
			if t, ok := p.target(s.Type, s); ok {
				g := group{t, normalize.Type(s.Type)}
				p.aliases[g] = append(p.aliases[g], int32(i))
			}
		}
	}
	return p.aliases
}

// names yields every name on either side, in no fixed order and with repeats.
func (p *planner) names(yield func(normalize.Name) bool) {
	for i := range p.current.entries {
		if e := &p.current.entries[i]; !e.void && !yield(e.name) {
			return
		}
	}
	for i := range p.sites {
		if p.sites[i].head < 0 && !yield(p.sites[i].name) {
			return
		}
	}
}
