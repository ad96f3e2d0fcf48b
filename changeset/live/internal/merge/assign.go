package merge

import (
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// An assignment gives each problem of a combined plan to the edit that caused it. The
// indexes of its problems count in that edit's own list.
type assignment struct {
	invalid   problemsByEdit
	blocked   problemsByEdit // Another edit may lift these.
	dependent problemsByEdit // These only follow from another edit's problem.
	// conflicts maps an edit that cannot be sent with an earlier one to that one, or to
	// nil if they are too big together.
	conflicts map[*edit]*edit
}

type problemsByEdit map[*edit]changeset.Problems

// sizeRules are the rules whose problems may be due to the number of edits.
var sizeRules = []normalize.Rule{rule.LimitElements, rule.LimitChars, rule.LimitChanges, rule.WildcardGap}

func (c *combined) assign(problems changeset.Problems) assignment {
	a := assignment{problemsByEdit{}, problemsByEdit{}, problemsByEdit{}, map[*edit]*edit{}}
	oversized := problemsByEdit{}
	for _, p := range problems {
		for _, e := range c.causesOf(p) {
			own := *p
			own.InChanges = false
			if p.Index >= 0 {
				own.Index = c.origins[p.Index].index
			}
			switch other := c.conflicting(p, e); {
			case p.Rule == rule.Dependency:
				a.dependent[e] = append(a.dependent[e], &own)
			case p.Blocked:
				a.blocked[e] = append(a.blocked[e], &own)
			case slices.Contains(sizeRules, p.Rule):
				oversized[e] = append(oversized[e], &own)
			case other == nil:
				a.invalid[e] = append(a.invalid[e], &own)
			case c.position[other] > c.position[e]:
				a.conflicts[other] = e
			default:
				a.conflicts[e] = other
			}
		}
	}
	return c.assignOversized(a, oversized)
}

// assignOversized counts an edit that is too big by itself as invalid. Of several that are
// too big together, the later half conflicts with the earlier.
func (c *combined) assignOversized(a assignment, oversized problemsByEdit) assignment {
	dependents := map[*cluster][]*edit{} // The edits of other clusters that need each cluster.
	for e, problems := range a.dependent {
		for name := range (nameSet{}).add(problems[0].Related) {
			if needed := c.byName[name]; needed != c.byEdit[e] {
				dependents[needed] = append(dependents[needed], e)
			}
		}
	}
	for e, problems := range oversized {
		together := slices.Concat(c.byEdit[e].edits, dependents[c.byEdit[e]])
		if len(together) == 1 {
			a.invalid[e] = append(a.invalid[e], problems...)
			continue
		}
		slices.SortFunc(together, func(x, y *edit) int { return c.position[x] - c.position[y] })
		for _, later := range together[(len(together)+1)/2:] {
			a.conflicts[later] = nil
		}
	}
	return a
}

// causesOf returns the edits that a problem is about: all of them, if it names none.
func (c *combined) causesOf(p *changeset.Problem) []*edit {
	switch {
	case p.Index >= 0:
		return []*edit{c.origins[p.Index].edit}
	case len(c.editsOf(p.Key)) > 0:
		return c.editsOf(p.Key)
	case c.byName[p.Key.Name] != nil:
		return c.byName[p.Key.Name].edits
	}
	return c.edits
}

// conflicting returns the other edit that a problem of e involves, or nil.
func (c *combined) conflicting(p *changeset.Problem, e *edit) *edit {
	if len(p.Related) == 0 {
		return nil
	}
	others := c.editsOf(p.Related[0])
	if len(others) == 0 || slices.Contains(others, e) {
		return nil
	}
	return others[0]
}

// assignWarnings gives each warning to the edits of its key, or else to those that change
// what it points at.
func (c *combined) assignWarnings(warnings changeset.Problems) problemsByEdit {
	byEdit := problemsByEdit{}
	for _, w := range warnings {
		edits := c.editsOf(w.Key)
		if len(edits) == 0 {
			edits = c.editsAt(nameSet{}.add(w.Related))
		}
		for _, e := range edits {
			byEdit[e] = append(byEdit[e], new(*w))
		}
	}
	return byEdit
}

// sharedProblem returns the problem of an edit whose cluster has another with a problem.
func sharedProblem(cause *changeset.Problem) changeset.Problems {
	other := *cause
	other.Index = problem.NoIndex
	return changeset.Problems{{
		Rule: rule.Dependency, Index: problem.NoIndex, Related: []normalize.Key{cause.Key}, Blocked: cause.Blocked,
		Cause: "edits at one name succeed or fail together, and another has a problem: " + other.Error(),
	}}
}
