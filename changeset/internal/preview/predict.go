package preview

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/field"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// predict lists what will or may happen to each key, given the view of the filling.
func (f *filling) predict(v *zone.View, claims []zone.Claim, couldBe map[looseKey][]zone.SetIndex, cfg *option.Config) []Outcome {
	outcomes := slices.Concat(f.predictNew(v), f.predictCurrent(v, claims, cfg), f.predictLoose(couldBe, cfg))
	slices.SortFunc(outcomes, func(a, b Outcome) int { return cmp.Or(a.Key.Compare(b.Key), a.Index-b.Index) })
	return slices.CompactFunc(outcomes, func(a, b Outcome) bool { return a.Key == b.Key && (a.Unknown|b.Unknown)&field.Key == 0 })
}

// outcome takes an index in desired, or None.
func (f *filling) outcome(key normalize.Key, index zone.InputIndex, effect Effect) Outcome {
	if index == zone.None {
		return Outcome{Key: key, Index: -1, Effect: effect}
	}
	draft := f.origin[index]
	return Outcome{Key: key, Index: draft, Effect: effect, Unknown: f.drafts[draft].exported()}
}

func isApexType(t types.RRType) bool { return t == types.RRTypeNs || t == types.RRTypeSoa }

// mayBeApexSet reports whether a key can be the apex NS or SOA. Whether those are written
// depends on their final values, so their effect is never certain.
func (f *filling) mayBeApexSet(v *zone.View, k normalize.Key) bool {
	return isApexType(k.Type) && (f.zoneMask&zoneName != 0 || k.Name == v.Apex)
}

func (f *filling) predictNew(v *zone.View) []Outcome {
	var outcomes []Outcome
	for _, c := range v.Changes {
		if c.Listed == zone.None && !f.mayBeApexSet(v, c.Key) {
			outcomes = append(outcomes, f.outcome(c.Key, c.Index, Create))
		}
	}
	for i := range f.desired {
		if !isApexType(normalize.Type(f.desired[i].Type)) {
			continue
		}
		key, _ := normalize.KeyOf(f.desired[i]) // The checks report an invalid name.
		if f.mayBeApexSet(v, key) && v.Find(key) == zone.None {
			outcomes = append(outcomes, f.outcome(key, zone.InputIndex(i), Keep|Create|Update))
		}
	}
	return outcomes
}

func (f *filling) predictCurrent(v *zone.View, claims []zone.Claim, cfg *option.Config) []Outcome {
	planned := map[zone.SetIndex]Effect{}
	for _, c := range v.Changes {
		switch {
		case c.Listed == zone.None || c.IsIdle():
		case c.Has(zone.After):
			planned[c.Listed] = Update
		case f.mayBeApexSet(v, c.Key):
			planned[c.Listed] = Keep | Delete
		default:
			planned[c.Listed] = Delete
		}
	}
	var outcomes []Outcome
	for i := range v.Known {
		if !v.Touched(i) && f.anyUnknown == 0 {
			continue
		}
		key, effect := v.Key(i), cmp.Or(planned[i], Keep)
		if f.unknown[key] != 0 && (effect == Keep || f.mayBeApexSet(v, key)) {
			effect = Keep | Update
		}
		mayTake := !claims[i].Mentioned() && (!claims[i].Foreign || cfg.Allows(problem.Adoption))
		if mayTake && f.loose.match(key) {
			effect |= Keep | Update
		}
		if effect != Keep {
			outcomes = append(outcomes, f.outcome(key, claims[i].Index, effect))
		}
	}
	return outcomes
}

func (f *filling) predictLoose(couldBe map[looseKey][]zone.SetIndex, cfg *option.Config) []Outcome {
	var outcomes []Outcome
	for loose, drafts := range f.loose {
		effect := Create
		if len(couldBe[loose]) > 0 || loose.unknown&field.Type != 0 || isApexType(loose.known.Type) {
			effect |= Keep | Update
		}
		if len(cfg.Only) > 0 {
			effect |= Keep
		}
		for _, i := range drafts {
			outcomes = append(outcomes, Outcome{Key: loose.known, Index: i, Effect: effect, Unknown: f.drafts[i].exported()})
		}
	}
	return outcomes
}
