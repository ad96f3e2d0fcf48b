package preview

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/field"
	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A filling is the drafts with their unknowns filled in from the zone. A preview plans it,
// and keeps the conclusions that would hold for any other filling too.
type filling struct {
	drafts  []Draft
	desired []types.ResourceRecordSet // of the drafts whose keys are known
	origin  []int                     // by index in desired, the draft

	zoneMask    field.Mask
	anyUnknown  field.Mask                   // the masks of all the drafts
	unknown     map[normalize.Key]field.Mask // of the drafts with known keys that have unknowns
	loose       looseKeys
	looseGroups map[looseKey]bool // the groups that a loose draft could answer for
}

func fill(listing *zone.Listing, zoneMask field.Mask, drafts []Draft) *filling {
	f := &filling{
		drafts: drafts, desired: make([]types.ResourceRecordSet, 0, len(drafts)), origin: make([]int, 0, len(drafts)),
		zoneMask: zoneMask, unknown: map[normalize.Key]field.Mask{}, loose: looseKeys{}, looseGroups: map[looseKey]bool{},
	}
	for i := range drafts {
		d := &drafts[i]
		f.anyUnknown |= d.mask()
		if d.Unknown&field.Key != 0 {
			f.addLoose(i)
			continue
		}
		set := d.Set
		if d.mask() != 0 {
			key, _ := normalize.KeyOf(set) // The checks report an invalid name.
			f.unknown[key] |= d.mask()
			like := listing.Set(listing.Find(key))
			if like == nil {
				like = &types.ResourceRecordSet{}
			}
			set = d.filled(like)
		}
		f.desired = append(f.desired, set)
		f.origin = append(f.origin, i)
	}
	return f
}

func (f *filling) addLoose(draft int) {
	key, _ := normalize.KeyOf(f.drafts[draft].Set) // checkLoose reports an invalid name.
	loose := loosen(key, f.drafts[draft].Unknown)
	f.loose[loose] = append(f.loose[loose], draft)
	answersFor := loose.unknown | field.SetID
	if key.Name.IsWildcard() {
		answersFor |= field.Name
	}
	f.looseGroups[loosen(key, answersFor)] = true
}

// candidates returns the current record sets that each loose key could turn out to be.
func (f *filling) candidates(listing *zone.Listing, claims []zone.Claim, cfg *option.Config) map[looseKey][]zone.SetIndex {
	couldBe := map[looseKey][]zone.SetIndex{}
	if len(f.loose) == 0 {
		return couldBe
	}
	for _, d := range f.drafts {
		key, _ := normalize.KeyOf(d.Set) // The checks report an invalid name.
		if d.Unknown&field.Name == 0 {
			listing.NeedName(key.Name)
		} else if cfg.Allows(problem.Adoption) {
			listing.NeedWhole() // Only Adoption lets a draft take a record set outside the scope.
		}
	}
	for i := range listing.Known {
		if claims[i].Foreign && !cfg.Allows(problem.Adoption) {
			continue
		}
		for loose := range f.loose.matching(listing.Key(i)) {
			couldBe[loose] = append(couldBe[loose], i)
		}
	}
	return couldBe
}

// certain returns what was found that holds for every filling, with the drafts' indexes.
func (f *filling) certain(found problem.List, cfg *option.Config) problem.List {
	var kept problem.List
	for _, p := range found {
		// Another resource may be about to create a host.
		if !f.holds(p) || cfg.ExpectOthers && p.Rule == rule.AnswerNoHost {
			continue
		}
		if p.Index != problem.NoIndex {
			p.Index = f.origin[p.Index]
		}
		if p.Blocked && cfg.ExpectOthers {
			p = expectingOthers(p)
		}
		kept = append(kept, p)
	}
	return kept
}

func expectingOthers(p problem.Problem) problem.Problem {
	if p.Rule == rule.NotOwned {
		p.Cause = "the record set already exists, and this resource does not hold it"
	}
	return p.AsWarning().WithFix("this is fine if another resource's change in the same run lifts it")
}

// holds reports whether a problem is there for every filling.
func (f *filling) holds(p problem.Problem) bool {
	if f.unknownAround(p)&dependsOn(p.Rule) != 0 {
		return false
	}
	switch p.Rule {
	case rule.EmptyDesired, rule.MassRemoval, rule.PatternUnused, rule.AnswerNoHost, rule.AnswerNoDefault, rule.AnswerHidden:
		return len(f.loose) == 0
	case rule.LeftOut, rule.LimitElements, rule.LimitChars, rule.LimitChanges, rule.LimitZone, rule.WildcardGap:
		return f.anyUnknown|f.zoneMask == 0
	case rule.KeyTwice: // One of two aliases may be waiting for the zone's ID.
		return f.zoneMask == 0 || f.desired[p.Index].AliasTarget == nil
	case rule.AliasLoop, rule.OpenLoops: // Any record on the way may turn out to lead elsewhere.
		return f.anyUnknown&dependsOn(p.Rule) == 0 || slices.Equal(p.Related, []normalize.Key{{Name: p.Key.Name}})
	case rule.AliasTargetExists:
		if f.mayAnswerFor(p.Related[0]) {
			return false
		}
	case rule.DanglingAlias, rule.Guardrail:
		if f.mayAnswerFor(p.Key) {
			return false
		}
	}
	// A loose draft may replace the record set that is in the way, or keep one that is to go.
	if p.Blocked && slices.ContainsFunc(p.Related, f.loose.match) {
		return false
	}
	return p.Index != problem.NoIndex || p.Severity == problem.StopsPlan || !f.loose.match(p.Key)
}

// unknownAround returns what is unknown of the zone and of a problem's records.
func (f *filling) unknownAround(p problem.Problem) field.Mask {
	unknown := f.zoneMask | f.unknown[p.Key]
	if p.Index != problem.NoIndex {
		unknown |= f.drafts[f.origin[p.Index]].mask()
	}
	for _, k := range p.Related {
		unknown |= f.unknown[k]
	}
	return unknown
}

// mayAnswerFor reports whether a loose draft may turn out to answer for a group.
func (f *filling) mayAnswerFor(group normalize.Key) bool {
	return slices.ContainsFunc([]field.Mask{0, field.Name, field.Type, field.Name | field.Type}, func(unknown field.Mask) bool {
		return f.looseGroups[loosen(group, unknown|field.SetID)]
	})
}

// checkLoose checks each loose draft by itself.
func (f *filling) checkLoose(listing *zone.Listing, couldBe map[looseKey][]zone.SetIndex, cfg *option.Config) problem.List {
	if len(cfg.Only) > 0 {
		return nil // The draft may turn out to be filtered out.
	}
	var found problem.List
	reader := match.NewReader(listing, cfg)
	for loose, drafts := range f.loose {
		var own problem.List
		for _, i := range drafts {
			d := &f.drafts[i]
			parsed := reader.Read(new(d.filled(&types.ResourceRecordSet{})), zone.None)
			for _, p := range reader.Check(parsed, zone.None, i).Rejections() {
				if dependsOn(p.Rule)&(d.mask()|f.zoneMask) == 0 {
					p.Key = loose.known
					own = append(own, p)
				}
			}
		}
		if len(own) == 0 {
			continue
		}
		// An unchanged record set needs no check, and a draft may turn out to be one.
		excused := map[rule.ID]bool{}
		for _, listed := range couldBe[loose] {
			for _, p := range reader.Check(normalize.Parse(listing.Set(listed)), zone.None, problem.NoIndex) {
				excused[p.Rule] = true
			}
		}
		found = append(found, own.Where(func(p *problem.Problem) bool { return !excused[p.Rule] })...)
	}
	return found
}
