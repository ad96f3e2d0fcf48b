package risk

import (
	"slices"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/normalize"
)

// harmToZone returns a finding of harm to some keys, or none if there are no keys.
func harmToZone(z *model.Zone, changes []*planjson.Change, harm Harm, keys []normalize.Key, cause, fix string) []*Finding {
	if len(keys) == 0 {
		return nil
	}
	slices.SortFunc(keys, normalize.Key.Compare)
	return []*Finding{{
		Verdict: AtRisk, Harm: harm, Changes: changes, Key: normalize.Key{Name: z.Apex}, Related: keys,
		Cause: cause + ": " + listSome(keys), Fix: fix, Quotes: true, InAnyOrder: true,
	}}
}

// checkDestroyedZones finds the zones that are created again, and the record sets that a
// zone still has when it is destroyed.
func checkDestroyedZones(m *model.Model) []*Finding {
	unnamed := model.Filter(m.Plan.Changes, func(c *planjson.Change) bool { return c.CreatesZone() && c.ZoneAfter.Name == normalize.Name{} })
	var found []*Finding
	for _, z := range model.Filter(m.Zones, func(z *model.Zone) bool { return z.Destroyer != nil }) {
		const harmOfRecreating = "the hosted zone is destroyed and created again, empty and with a new ID; " +
			"a public one gets new name servers, and does not resolve until it is delegated to them"
		recreated := func(creator *planjson.Change, cause string) *Finding {
			return &Finding{Verdict: AtRisk, Harm: Loss, Changes: []*planjson.Change{z.Destroyer, creator}, Key: normalize.Key{Name: z.Apex}, Cause: cause, InAnyOrder: true}
		}
		if again := m.Recreated(z); again != nil {
			found = append(found, recreated(again.Creator, harmOfRecreating))
		} else if len(unnamed) > 0 {
			found = append(found, recreated(unnamed[0], "the new zone's name is unknown or sensitive; if it is the same, "+harmOfRecreating))
		}
		var remaining []normalize.Key
		for i := range z.Sides[zone.After] {
			if key := model.KeyOf(&z.Sides[zone.After][i]); !z.Current.IsApexSet(key) {
				remaining = append(remaining, key)
			}
		}
		harm, cause := Failure, "Route 53 rejects the deletion of the hosted zone, because it has record sets that the plan does not destroy"
		if z.Destroyer.ZoneBefore.ForceDestroy {
			harm, cause = Loss, "force_destroy deletes, with the hosted zone, record sets that the plan does not show"
		}
		found = append(found, harmToZone(z, []*planjson.Change{z.Destroyer}, harm, remaining, cause, "keep the zone, or move or delete them first")...)
	}
	return found
}

func whyZoneNotJudged(z *model.Zone) string {
	switch {
	case z == nil:
		return zoneLeftOut
	case z.Basis == model.FromState:
		return "the hosted zone is destroyed, and was not read, so it may have record sets that the plan does not show"
	}
	return ""
}

// checkExclusives judges each aws_route53_records_exclusive, which makes a zone's record
// sets what it lists, in one batch.
func checkExclusives(z *model.Zone) []*Finding {
	var found []*Finding
	if len(z.Exclusives) > 1 && slices.ContainsFunc(z.Exclusives, (*planjson.Change).ChangesRecordSets) {
		found = append(found, &Finding{
			Verdict: AtRisk, Harm: Loss, Changes: z.Exclusives, Key: normalize.Key{Name: z.Apex}, InAnyOrder: true,
			Cause: "several resources hold this whole zone, and each deletes what only another lists", Fix: "list all the record sets in one",
		})
	}
	for _, c := range z.Exclusives {
		wanted := indexDrafts(z, c.Exclusive.After)
		found = append(found, checkExclusiveLosses(z, c, wanted)...)
		found = append(found, checkExclusiveRivals(z, c, wanted)...)
		if c.Action.Writes() {
			found = append(found, checkExclusiveBatch(z, c)...)
		}
	}
	return found
}

func indexDrafts(z *model.Zone, drafts []changeset.Draft) *zone.Listing {
	sets := make([]zone.Set, len(drafts))
	for i := range drafts {
		sets[i] = drafts[i].Set
	}
	return zone.NewListing(zone.Details{Apex: z.Apex}, sets)
}

// unknownTypes returns the types of the drafts whose keys are unknown.
func unknownTypes(drafts []changeset.Draft) (unknown zone.Types) {
	for _, d := range drafts {
		if d.Unknown&changeset.FieldType != 0 {
			return zone.AllTypes
		}
		if d.Unknown&model.KeyFields != 0 {
			unknown |= zone.TypeOf(d.Set.Type)
		}
	}
	return unknown
}

// checkExclusiveLosses finds what the resource deletes or overwrites, and Terraform's output
// does not show. That is everything when the resource is new.
func checkExclusiveLosses(z *model.Zone, c *planjson.Change, wanted *zone.Listing) []*Finding {
	if !c.Action.Writes() {
		return nil
	}
	shown := indexDrafts(z, c.Exclusive.Before)
	var lost []normalize.Key
	for i := range z.Current.All {
		key, set := z.Current.Key(i), z.Current.Set(i)
		isShown := shown.Find(key) != zone.None || z.Keys[key] != nil || z.Keepers[key] != nil
		if isShown || z.Current.IsApexSet(key) {
			continue
		}
		if kept := wanted.Set(wanted.Find(key)); kept == nil || len(valuesLost(set, kept)) > 0 {
			lost = append(lost, key)
		}
	}
	cause := "the resource deletes or overwrites record sets that the plan does not show"
	if hasUnknown(c.Exclusive.After) {
		cause += ", unless its unknown values turn out to be theirs"
	}
	return harmToZone(z, []*planjson.Change{c}, Loss, lost, cause, "list them in the resource, or import it to see them in the plan")
}

// checkExclusiveRivals finds the record resources that disagree with the resource: each
// undoes what the other does.
func checkExclusiveRivals(z *model.Zone, c *planjson.Change, wanted *zone.Listing) []*Finding {
	unknown := unknownTypes(c.Exclusive.After)
	rivals := []*planjson.Change{c}
	var keys []normalize.Key
	compare := func(key normalize.Key, end *zone.Set, holders []*planjson.Change) {
		i := wanted.Find(key)
		agrees := end == nil && i == zone.None || z.Current.IsApexSet(key) || unknown.Has(zone.TypeOf(key.Type))
		if end != nil && i != zone.None {
			agrees = c.Exclusive.After[i].Unknown != 0 || len(valuesLost(end, wanted.Set(i))) == 0
		}
		if !agrees {
			keys, rivals = append(keys, key), append(rivals, holders...)
		}
	}
	for key, k := range z.Keys {
		compare(key, k.End(), holders(k))
	}
	for key, keepers := range z.Keepers {
		if z.Keys[key] == nil && c.Action.Writes() {
			compare(key, z.Current.Set(z.Current.Find(key)), keepers)
		}
	}
	return harmToZone(z, rivals, Loss, keys, "aws_route53_records_exclusive and the record resources disagree, so one deletes or overwrites what the other holds",
		"give each record set the same values in both; to hand one over, forget its record resource with a removed block")
}

// checkExclusiveBatch asks the planner about the resource's change of the whole zone.
func checkExclusiveBatch(z *model.Zone, c *planjson.Change) []*Finding {
	var keys []normalize.Key
	for i := range z.Current.All {
		if key := z.Current.Key(i); !z.Current.IsApexSet(key) {
			keys = append(keys, key)
		}
	}
	problems, warnings := preview(draftZone(z.Zone), z.Sets, keys, c.Exclusive.After, changeset.MassRemoval|changeset.EmptyDesired|changeset.DanglingAlias)
	var found []*Finding
	for _, problem := range problems {
		if !z.ApexGuessed { // against a wrong name, the problem may be none
			found = append(found, fromProblem(problem, Rejected, []*planjson.Change{c}, nil))
		}
	}
	for _, warning := range warnings {
		found = append(found, fromProblem(warning, Warning, []*planjson.Change{c}, nil))
	}
	return found
}

func hasUnknown(drafts []changeset.Draft) bool {
	return slices.ContainsFunc(drafts, func(d changeset.Draft) bool { return d.Unknown != 0 })
}

func whyExclusiveNotJudged(m *model.Model, c *planjson.Change) string {
	switch z := m.ZoneAfter(c); {
	case z == nil && c.Exclusive.ZoneID == "", m.ZoneGuessed[c]:
		return "it deletes every record set that it does not list, and its zone is not known until the apply"
	case z == nil:
		return zoneLeftOut
	case z.Basis == model.FromState && c.Action.Creates():
		return "it deletes every record set that it does not list, and the zone was not read"
	case z.ApexGuessed:
		return "the plan does not give the zone's name, and the zone was not read"
	case hasUnknown(c.Exclusive.After):
		return "some of its record sets are not known until the apply"
	}
	return ""
}
