package changeset

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/normalize"
)

// skip gives up the names that have problems, and all that must be sent no earlier
// than they are. What remains is a prefix of a safe order, so it is safe too.
func (p *planner) skip() {
	var queue []int32
	cause := map[int32]normalize.Name{} // by node, the broken name that holds it up
	start := func(v int32) {
		if !p.sites[v].broken {
			p.sites[v].broken, cause[v], queue = true, p.sites[v].name, append(queue, v)
		}
	}
	var strays Problems
	for _, problem := range p.problems.sorted() {
		p.skipped = append(p.skipped, problem)
		if v := p.siteAt(problem.Key.Name); v >= 0 {
			start(v)
		} else {
			strays = append(strays, problem)
		}
	}
	p.problems = nil
	p.holdForStrays(strays, start)

	o := p.newOrder()
	o.together = nil
	if p.allows(WildcardGap) {
		o.branches = nil
	}
	for g := o.graph(); len(queue) > 0; queue = queue[1:] {
		for _, w := range g.Next(queue[0]) {
			if _, seen := cause[w]; seen {
				continue
			}
			cause[w], queue = cause[queue[0]], append(queue, w)
			if int(w) < len(p.sites) {
				p.hold(w, "the name is left as it is, because it depends on or is tied to %s, which is skipped", display(cause[w])).
					Related = []normalize.Key{{Name: cause[w]}}
			}
		}
	}
	skipped := func(name normalize.Name) bool {
		_, ok := cause[p.siteAt(name)]
		return ok
	}
	p.wanted = slices.DeleteFunc(slices.Clone(p.wanted), func(c *change) bool { return skipped(c.key.Name) })
	p.setNotes = slices.DeleteFunc(p.setNotes, func(note *Problem) bool { return skipped(note.Key.Name) })
}

func (p *planner) hold(v int32, format string, args ...any) *noted {
	c := p.sites[v].changes[0]
	return p.skipped.add(rule.Dependency, c.key, c.index, format, args...)
}

// holdForStrays serves the records that have no usable name. Each may have been
// meant to keep or replace a set that now looks unwanted, or may be tied to others.
func (p *planner) holdForStrays(strays Problems, start func(int32)) {
	if len(strays) == 0 {
		return
	}
	strayTypes, strayNames := map[types.RRType]bool{}, map[string]bool{}
	for _, s := range strays {
		strayTypes[s.Key.Type] = true
		if s.Index >= 0 {
			strayNames[looseName(rrset.Get(p.desired[s.Index].Name))] = true
		}
	}
	hold := func(v int32, why string) {
		if v >= 0 && !p.sites[v].broken {
			p.hold(v, "the name is left as it is, because %s", why)
			start(v)
		}
	}
	for v := range int32(len(p.sites)) {
		changes := p.sites[v].changes
		if !slices.ContainsFunc(changes, func(c *change) bool { return c.set[after] != nil }) ||
			slices.ContainsFunc(changes, func(c *change) bool { return c.set[after] == nil && strayTypes[c.key.Type] }) {
			hold(v, "a record with no usable name may have been meant for it")
		}
	}
	for _, names := range p.ties {
		if slices.ContainsFunc(names, func(s string) bool { return strayNames[looseName(s)] }) {
			for _, s := range names {
				name, _ := normalize.Qualify(s, p.apex) // an invalid name has no site
				hold(p.siteAt(name), "it is tied to a record with no usable name")
			}
		}
	}
}

// looseName gives the usual spellings of a name that may not parse one text.
func looseName(s string) string { return strings.ToLower(dnsname.Trim(s)) }
