package live

import (
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A verdict lays the problems of a joint plan at the doors of its edits. Their indexes
// count in each edit's own list.
type verdict struct {
	invalid   problemsByEdit
	blocked   problemsByEdit
	dependent problemsByEdit // held up only by another edit's problem
	// clashes has the edits that do not go with an earlier one, and that one if it is known.
	clashes map[*edit]*edit
}

type problemsByEdit map[*edit]changeset.Problems

// sizeRules are those whose problems may be due to the number of edits.
var sizeRules = []normalize.Rule{rule.LimitElements, rule.LimitChars, rule.LimitChanges, rule.WildcardGap}

func (j *joint) judge(problems changeset.Problems) verdict {
	v := verdict{problemsByEdit{}, problemsByEdit{}, problemsByEdit{}, map[*edit]*edit{}}
	oversized := problemsByEdit{}
	for _, p := range problems {
		for _, e := range j.culprits(p) {
			own := j.localised(p)
			switch rival := j.rival(p, e); {
			case p.Rule == rule.Dependency:
				v.dependent[e] = append(v.dependent[e], own)
			case p.Blocked:
				v.blocked[e] = append(v.blocked[e], own)
			case slices.Contains(sizeRules, p.Rule):
				oversized[e] = append(oversized[e], own)
			case rival == nil:
				v.invalid[e] = append(v.invalid[e], own)
			case j.arrival[rival] > j.arrival[e]:
				v.clashes[rival] = e
			default:
				v.clashes[e] = rival
			}
		}
	}
	return j.judgeSizes(v, oversized)
}

// judgeSizes takes an edit that is too big by itself for invalid. Of several that are too big
// together, the later half yields.
func (j *joint) judgeSizes(v verdict, oversized problemsByEdit) verdict {
	if len(oversized) == 0 {
		return v
	}
	bound := map[*cluster][]*edit{} // the edits of other clusters that each holds up
	for e, problems := range v.dependent {
		for name := range namesOf(problems[0].Related) {
			if cause := j.byName[name]; cause != j.byEdit[e] {
				bound[cause] = append(bound[cause], e)
			}
		}
	}
	for e, problems := range oversized {
		together := slices.Concat(j.byEdit[e].edits, bound[j.byEdit[e]])
		if len(together) == 1 {
			v.invalid[e] = append(v.invalid[e], problems...)
			continue
		}
		slices.SortFunc(together, func(a, b *edit) int { return j.arrival[a] - j.arrival[b] })
		for _, later := range together[(len(together)+1)/2:] {
			v.clashes[later] = nil
		}
	}
	return v
}

func (j *joint) localised(p *changeset.Problem) *changeset.Problem {
	own := *p
	own.InChanges = false
	if p.Index >= 0 {
		own.Index = j.origins[p.Index].index
	}
	return &own
}

// culprits returns the edits that a problem is about: all, if it names none.
func (j *joint) culprits(p *changeset.Problem) []*edit {
	switch {
	case p.Index >= 0:
		return []*edit{j.origins[p.Index].edit}
	case len(j.touching(p.Key)) > 0:
		return j.touching(p.Key)
	case j.byName[p.Key.Name] != nil:
		return j.byName[p.Key.Name].edits
	}
	return j.edits
}

// rival returns the other edit that e's problem is with, if there is one.
func (j *joint) rival(p *changeset.Problem, e *edit) *edit {
	if len(p.Related) == 0 {
		return nil
	}
	others := j.touching(p.Related[0])
	if len(others) == 0 || slices.Contains(others, e) {
		return nil
	}
	return others[0]
}

// fellWith is the problem of an edit that shares a name with one that has a problem.
func fellWith(cause *changeset.Problem) changeset.Problems {
	other := *cause
	other.Index = -1
	return changeset.Problems{{
		Rule: rule.Dependency, Index: -1, Related: []normalize.Key{cause.Key}, Blocked: cause.Blocked,
		Cause: "edits at one name stand or fall together, and another has a problem: " + other.Error(),
	}}
}
