package live

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A verdict lays the problems of a joint plan at the door of at least one edit.
type verdict struct {
	invalid, blocked map[*edit]changeset.Problems
	// clashes has the edits that do not go with another of the joint, and that other
	// if it is known.
	clashes map[*edit]*edit
}

// jointRules are those whose problems may be due to the other edits, or quote an
// index among them.
var jointRules = []normalize.Rule{rule.LimitElements, rule.LimitChars, rule.WildcardGap, rule.KeyTwice}

func (j *joint) blame(ctx context.Context, s *Snapshot, problems changeset.Problems) verdict {
	v := verdict{map[*edit]changeset.Problems{}, map[*edit]changeset.Problems{}, map[*edit]*edit{}}
	arrival := make(map[*edit]int, len(j.edits))
	for i, e := range j.edits {
		arrival[e] = i
	}
	doubted := map[*edit]bool{}
	for _, p := range problems {
		for _, e := range j.culprits(p) {
			own := *p
			if p.Index >= 0 {
				own.Index = j.origins[p.Index].index
			}
			switch rival := j.rival(p, e); {
			case p.Blocked:
				v.blocked[e] = append(v.blocked[e], &own)
			case len(j.edits) > 1 && slices.Contains(jointRules, p.Rule):
				doubted[e] = true
			case rival == nil:
				v.invalid[e] = append(v.invalid[e], &own)
			case arrival[rival] > arrival[e]: // the later one yields
				v.clashes[rival] = e
			default:
				v.clashes[e] = rival
			}
		}
	}
	v.tryAlone(ctx, s, doubted)
	j.cascade(s, v.blocked)
	if len(v.clashes) == len(j.edits) {
		delete(v.clashes, j.edits[0])
	}
	return v
}

// tryAlone tells an edit's own problems under jointRules from a clash. It plans each on
// the sets at its own names, so that the cost does not grow with the zone.
func (v verdict) tryAlone(ctx context.Context, s *Snapshot, edits map[*edit]bool) {
	if len(edits) == 0 {
		return
	}
	byName := map[normalize.Name][]types.ResourceRecordSet{}
	for _, set := range s.sets {
		name := nameOf(&set)
		byName[name] = append(byName[name], set)
	}
	for e := range edits {
		narrow := &Snapshot{z: s.z, zone: s.zone, apex: s.apex, whole: true}
		for name := range namesOf(e.keys()) {
			narrow.sets = append(narrow.sets, byName[name]...)
		}
		_, err := join([]*edit{e}).plan(ctx, narrow)
		alone, _ := errors.AsType[changeset.Problems](err)
		alone = slices.DeleteFunc(alone, func(p *changeset.Problem) bool { return !slices.Contains(jointRules, p.Rule) })
		if len(alone) > 0 {
			v.invalid[e] = append(v.invalid[e], alone...)
		} else {
			v.clashes[e] = nil
		}
	}
}

// culprits returns the edits that a problem is about: all, if it names none.
func (j *joint) culprits(p *changeset.Problem) []*edit {
	if p.Index >= 0 {
		return []*edit{j.origins[p.Index].edit}
	}
	if edits := j.touching(p.Key); len(edits) > 0 {
		return edits
	}
	atName := slices.DeleteFunc(slices.Clone(j.edits), func(e *edit) bool {
		return !slices.ContainsFunc(e.keys(), func(k normalize.Key) bool { return k.Name == p.Key.Name })
	})
	if len(atName) > 0 {
		return atName
	}
	return j.edits
}

// touching returns the edits of a key, or else of the group that it stands for.
func (j *joint) touching(k normalize.Key) []*edit {
	if edits := j.owners[k]; len(edits) > 0 {
		return edits
	}
	return j.groups[k]
}

// rival returns the other edit that e's problem is with, if there is one.
func (j *joint) rival(p *changeset.Problem, e *edit) *edit {
	if len(p.Related) > 0 {
		if others := j.touching(p.Related[0]); len(others) > 0 && !slices.Contains(others, e) {
			return others[0]
		}
	}
	return nil
}
