package risk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/schedule"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/order"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

const (
	fixByImport  = "import the record set, and keep in the resource those of its values that are still needed"
	fixByMerging = "keep one resource, or put all the values in one"
)

// checkWrites finds what fails or is lost as the provider sends it, though the planner
// would normalize or merge it.
func checkWrites(k *model.KeyState) []*Finding {
	var found []*Finding
	for _, r := range k.Writes {
		found = append(found, checkVerbatim(r.Change, &r.Draft.Set, k.At)...)
	}
	creators := k.Creators()
	switch {
	case len(creators) > 1:
		return append(found, atKey(k, Rejected, rule.CreateExists, "several resources create this one record set, and only the first can", fixByMerging))
	case len(creators) > 0 && k.Start != nil && len(k.Removals) == 0:
		return append(found, alreadyExists(k))
	case hasRivals(k):
		f := riskAtKey(k, Loss, rule.KeyTwice, "several resources hold this one record set, with values that differ or are not known yet, and each overwrites the others")
		f.Fix, f.InAnyOrder = fixByMerging, true
		return append(found, f)
	case slices.ContainsFunc(k.Writes, isTooLarge):
		return append(found, atKey(k, Rejected, rule.LimitChars, "the provider's request is over Route 53's limits, which count an update twice", "use fewer or shorter values"))
	}
	return append(found, checkOverwrite(k)...)
}

func alreadyExists(k *model.KeyState) *Finding {
	return atKey(k, Rejected, rule.CreateExists, "the record set is to be created, but the zone already has one with its name, type and identifier", fixByImport)
}

func checkVerbatim(c *planjson.Change, set *zone.Set, at *model.NameState) []*Finding {
	fault := provider.CheckVerbatim(set)
	if fault == nil {
		return nil
	}
	problem := &changeset.Problem{Rule: fault.Rule, Cause: fault.Cause, Fix: fault.Fix}
	if at != nil {
		problem.Key = model.KeyOf(set)
	}
	return []*Finding{fromProblem(problem, Rejected, []*planjson.Change{c}, at)}
}

// hasRivals reports whether the resources that are to hold a key disagree. Unknown values are
// taken to differ from known ones, except in a certificate's validation record.
func hasRivals(k *model.KeyState) bool {
	var known []*zone.Set
	for _, r := range model.Filter(k.Writes, (*model.Request).HasKnownSet) {
		known = append(known, &r.Draft.Set)
	}
	hasUnknown := len(known) < len(k.Writes)
	if len(k.Keepers) > 0 {
		known = append(known, k.Expected)
	}
	return slices.ContainsFunc(known, func(set *zone.Set) bool {
		return !zone.SameSet(set, known[0]) || hasUnknown && !isValidation(set)
	})
}

func isTooLarge(r *model.Request) bool {
	size := zone.SizeOf(&r.Draft.Set)
	if !r.IsCreate {
		size = zone.Cost(zone.Size{}, size, zone.Upsert)
	}
	if r.IsRemoval() {
		size = size.Plus(zone.SizeOf(r.Removes.Expected))
	}
	return !schedule.Fits(size, option.Limits{Elements: option.MaxElements, Chars: option.MaxChars})
}

// checkOverwrite finds the values that allow_overwrite replaces though no resource holds
// them, which Terraform shows as a plain create. The apex NS and SOA can be managed in no
// other way, and a certificate's validation record always gets the same value.
func checkOverwrite(k *model.KeyState) []*Finding {
	if !k.Overwrites() || k.Start == nil || k.At == k.At.Zone.ApexSets {
		return nil
	}
	lost := valuesLost(k.Start, k.End())
	isKnown := k.Writes[0].HasKnownSet()
	if len(lost) == 0 || !isKnown && isValidation(k.Start) {
		return nil
	}
	f := riskAtKey(k, Loss, "", "allow_overwrite replaces a record set that no resource in the plan holds, and drops "+listSome(lost))
	if !isKnown {
		f.Cause += ", unless the unknown values turn out to be the same"
	}
	f.Fix, f.Quotes, f.InAnyOrder = fixByImport, true, true
	return []*Finding{f}
}

// valuesLost returns, quoted, the values or the alias target that one record set has and its replacement lacks.
func valuesLost(old, replacement *zone.Set) []string {
	if old.AliasTarget != nil {
		bare := func(s *zone.Set) string { return strings.TrimPrefix(zone.AliasName(s).Bare(), "dualstack.") }
		if bare(old) == bare(replacement) {
			return nil
		}
		return []string{"the alias to " + text.Quote(rrset.Get(old.AliasTarget.DNSName))}
	}
	var lost []string
	alone := func(r types.ResourceRecord) *zone.Set {
		return &zone.Set{Type: old.Type, ResourceRecords: []types.ResourceRecord{r}}
	}
	for _, value := range old.ResourceRecords {
		isSame := func(kept types.ResourceRecord) bool { return normalize.EqualData(alone(value), alone(kept)) }
		if !slices.ContainsFunc(replacement.ResourceRecords, isSame) {
			lost = append(lost, text.Quote(rrset.Get(value.Value)))
		}
	}
	return lost
}

// checkClashes finds the harm of several objects that stand for one record set. Terraform
// takes them to be different things, and the provider destroys whatever it finds at a key.
func checkClashes(m *model.Model, n *model.NameState) *Finding {
	for _, k := range n.Keys {
		if f := cmp.Or(checkRemovals(m, k), checkCreator(k, m.Order)); f != nil {
			return f
		}
	}
	return nil
}

func checkRemovals(m *model.Model, k *model.KeyState) *Finding {
	removals := model.Filter(k.Removals, func(r *model.Request) bool { return !renewsValidation(m, k, r.Change) })
	switch {
	case len(removals) == 0 || k.End() == nil:
		return nil
	case len(k.Keepers) > 0:
		return riskAtKey(k, Loss, "", "destroying the old object deletes the record set, which is also that of a resource that stays")
	}
	for _, removal := range removals {
		for _, write := range k.Writes {
			if m.Order.Proves(removal.Step, write.Step) {
				continue
			}
			if write.IsCreate && m.Order.Proves(write.Step, removal.Step) {
				return riskAtKey(k, Failure, rule.CreateExists, "the record set is created again before it is deleted, which fails")
			}
			return riskAtKey(k, Loss, "", "the record set can be written before the old object is destroyed, which then deletes it")
		}
	}
	if isValidation(k.Expected) {
		return nil
	}
	return riskAtKey(k, Gap, "", "the record set is deleted, and only then created again")
}

// checkCreator finds a CREATE that another resource's UPSERT of the same record set may precede.
func checkCreator(k *model.KeyState, steps *order.Order) *Finding {
	for _, creator := range k.Creators() {
		for _, other := range k.Writes {
			if other != creator && !steps.Proves(creator.Step, other.Step) {
				return riskAtKey(k, Failure, rule.CreateExists, "the record set is created by one resource, which fails if another has written it first")
			}
		}
	}
	return nil
}

// CheckStale finds the requests at a name that fail because the zone is not as the plan
// expects. It is for names that are left to Terraform; for the others, Patch is the judge.
func CheckStale(n *model.NameState) []*Finding {
	var found []*Finding
	for _, k := range n.Keys {
		// Only an update's DELETE repeats the state. A destruction looks the record set up.
		repeatsState := slices.ContainsFunc(k.Removals, func(r *model.Request) bool { return !r.Destroy })
		switch {
		case k.Start == nil && k.Listed != nil && len(k.Creators()) > 0:
			found = append(found, alreadyExists(k))
		case repeatsState && !zone.SameSet(k.Listed, k.Expected):
			found = append(found, atKey(k, Rejected, rule.DeleteExact, "the record set is to be deleted, but the zone does not have it as the plan expects", "plan again"))
		}
	}
	return found
}
