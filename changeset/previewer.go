package changeset

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

// A previewer runs the planner on the filling that is closest to the listing, and
// keeps the conclusions that hold for every filling.
type previewer struct {
	*Preview
	planner     *planner
	zoneMask    Field
	anyUnknown  Field
	origin      []int                   // by index in planner.desired, the draft
	unknown     map[normalize.Key]Field // of the drafts with known keys that have unknowns
	matched     map[looseKey][]int32    // the listed sets that a loose draft could turn out to be
	looseGroups map[looseKey]bool       // the groups that a loose draft could answer for
	problems    Problems
}

func (pv *previewer) run() Problems {
	p := pv.planner
	if pv.zone.UnknownName {
		p.checkOptions()
	} else {
		p.checkSetup()
	}
	if len(p.problems) > 0 {
		return p.problems
	}
	pv.fill()
	p.match()
	p.check()
	if len(pv.loose) == 0 {
		p.checkRemovals()
		if len(pv.unknown) == 0 && pv.zoneMask == 0 {
			p.split()
		}
	}
	pv.foresee()
	for _, problem := range p.problems {
		if pv.holds(problem) {
			if problem.Index >= 0 {
				problem.Index = pv.origin[problem.Index]
			}
			pv.report(problem)
		}
	}
	for _, w := range append(p.warnings, p.setNotes...) {
		if pv.holds(w) {
			pv.warnings = append(pv.warnings, w)
		}
	}
	pv.checkLoose()
	pv.warnings = pv.warnings.sorted()
	return pv.problems
}

func (pv *previewer) report(problem *Problem) {
	if problem.Blocked && pv.planner.expectOthers {
		problem.Index, pv.warnings = -1, append(pv.warnings, problem)
	} else {
		pv.problems = append(pv.problems, problem)
	}
}

// fill gives the planner the drafts whose keys are known.
func (pv *previewer) fill() {
	p := pv.planner
	pv.loose, pv.looseGroups, pv.unknown = looseKeys{}, map[looseKey]bool{}, map[normalize.Key]Field{}
	p.desired, pv.origin = make([]types.ResourceRecordSet, 0, len(pv.drafts)), make([]int, 0, len(pv.drafts))
	for i := range pv.drafts {
		d := &pv.drafts[i]
		s := d.Set
		if pv.anyUnknown |= d.mask(); d.mask() != 0 {
			key, _ := normalize.KeyOf(s) // the checks report an invalid name
			if d.Unknown&keyFields != 0 {
				lk := loosen(key, d.Unknown)
				pv.loose[lk] = append(pv.loose[lk], i)
				if key.Name.IsWildcard() {
					lk.unknown |= FieldName
				}
				pv.looseGroups[loosen(key, lk.unknown|FieldSetID)] = true
				continue
			}
			pv.unknown[key] |= d.mask()
			like := &types.ResourceRecordSet{}
			if j := p.current.findKey(key); j >= 0 {
				like = &p.current.sets[j]
			}
			s = d.filled(like)
		}
		p.desired, pv.origin = append(p.desired, s), append(pv.origin, i)
	}
}

// holds reports whether a problem is there for every filling.
func (pv *previewer) holds(problem *Problem) bool {
	unknown := pv.zoneMask | pv.unknown[problem.Key]
	if problem.Index >= 0 {
		unknown |= pv.drafts[pv.origin[problem.Index]].mask()
	}
	for _, k := range problem.Related {
		unknown |= pv.unknown[k]
	}
	if unknown&dependsOn(problem.Rule) != 0 {
		return false
	}
	switch problem.Rule {
	case rule.KeyTwice: // one of two aliases may be waiting for the zone's ID
		return pv.zoneMask == 0 || problem.Index >= 0 && pv.planner.desired[problem.Index].AliasTarget == nil
	case rule.AliasLoop, rule.OpenLoops:
		// Any record on the way may turn out to lead elsewhere.
		return pv.anyUnknown&dependsOn(problem.Rule) == 0 || slices.Equal(problem.Related, []normalize.Key{{Name: problem.Key.Name}})
	case rule.AliasTargetExists, rule.DanglingAlias, rule.Guardrail:
		target := problem.Key // a loose draft may turn out to be it
		if problem.Rule == rule.AliasTargetExists {
			target = problem.Related[0]
		}
		for _, unknown := range [...]Field{0, FieldName, FieldType, FieldName | FieldType} {
			if pv.looseGroups[loosen(target, unknown|FieldSetID)] {
				return false
			}
		}
	}
	// A loose draft may replace the set that is in the way, or keep one that is to go.
	if problem.Blocked && slices.ContainsFunc(problem.Related, pv.loose.match) {
		return false
	}
	return problem.Index >= 0 || !pv.loose.match(problem.Key)
}

// foresee lists the outcomes.
func (pv *previewer) foresee() {
	p := pv.planner
	// Whether the apex NS and SOA are written depends on their values and on the listing.
	mayBeApex := func(k normalize.Key) bool {
		return (k.Type == types.RRTypeNs || k.Type == types.RRTypeSoa) && (pv.zone.UnknownName || k.Name == p.apex)
	}
	add := func(key normalize.Key, index int, effect Effect) {
		o := Outcome{Key: key, Index: -1, Effect: effect}
		if index >= 0 {
			o.Index = pv.origin[index]
			o.Unknown = pv.drafts[o.Index].exported()
		}
		pv.outcomes = append(pv.outcomes, o)
	}
	for _, c := range p.wanted {
		if c.listed < 0 && !mayBeApex(c.key) { // the others follow
			add(c.key, c.index, Create)
		}
	}
	for i, s := range p.desired {
		if t := normalize.Type(s.Type); t == types.RRTypeNs || t == types.RRTypeSoa {
			if key, _ := normalize.KeyOf(s); mayBeApex(key) && p.current.findKey(key) < 0 {
				add(key, i, Keep|Create|Update)
			}
		}
	}
	pv.matched = map[looseKey][]int32{}
	for i := range int32(len(p.current.entries)) {
		e := &p.current.entries[i]
		if e.void || e.change < 0 && len(pv.unknown)+len(pv.loose) == 0 {
			continue
		}
		m, effect := p.listedMember(i), Keep
		switch {
		case m.change == nil || m.change.rewired || m.change.set[after] == m.set:
		case m.change.set[after] == nil:
			if effect = Delete; mayBeApex(m.key) {
				effect |= Keep
			}
		default:
			effect = Update
		}
		if pv.unknown[m.key] != 0 && (effect == Keep || mayBeApex(m.key)) {
			effect = Keep | Update
		}
		for lk := range pv.loose.matching(m.key) {
			pv.matched[lk] = append(pv.matched[lk], i)
			if e.desired < 0 && (!e.unowned || p.allows(Adoption)) {
				effect |= Keep | Update
			}
		}
		if effect != Keep {
			add(m.key, int(e.desired), effect)
		}
	}
	for lk, drafts := range pv.loose {
		effect := Create
		if len(pv.matched[lk]) > 0 || lk.unknown&FieldType != 0 || lk.known.Type == types.RRTypeNs || lk.known.Type == types.RRTypeSoa {
			effect |= Keep | Update
		}
		for _, i := range drafts {
			pv.outcomes = append(pv.outcomes, Outcome{lk.known, i, effect, pv.drafts[i].exported()})
		}
	}
	slices.SortFunc(pv.outcomes, func(a, b Outcome) int { return cmp.Or(a.Key.Compare(b.Key), a.Index-b.Index) })
	pv.outcomes = slices.CompactFunc(pv.outcomes, func(a, b Outcome) bool { return a.Key == b.Key && (a.Unknown|b.Unknown)&keyFields == 0 })
}

// exported is the mask as callers see it.
func (d *Draft) exported() Field {
	if d.UnknownValues > 0 {
		return d.Unknown | FieldValues
	}
	return d.Unknown
}

// checkLoose checks each draft whose key is partly unknown, by itself.
func (pv *previewer) checkLoose() {
	p := pv.planner
	for lk, drafts := range pv.loose {
		for _, i := range drafts {
			d := &pv.drafts[i]
			s := d.filled(&types.ResourceRecordSet{})
			found := slices.DeleteFunc(p.mendAndCheck(&s), func(v policy.Violation) bool {
				return v.Doubtful || dependsOn(v.Rule)&(d.mask()|pv.zoneMask) != 0
			})
			// A set that is as listed needs no check.
			if len(found) == 0 || slices.ContainsFunc(pv.matched[lk], func(j int32) bool {
				return normalize.Equal(d.filled(&p.current.sets[j]), p.current.sets[j])
			}) {
				continue
			}
			for _, v := range found {
				pv.problems.add(v.Rule, lk.known, i, "%s", v.Cause).Fix = v.Fix
			}
		}
	}
}
