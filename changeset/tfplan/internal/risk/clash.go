package risk

import (
	"github.com/r53plan/r53plan/changeset/tfplan/internal/order"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/normalize/rule"
)

// checkClashes finds the harm of several objects that stand for one set. Terraform takes
// them to be different things, and the provider destroys whatever it finds at a key.
func (p *place) checkClashes(steps *order.Order) *Finding {
	for _, s := range p.slots {
		if f := s.checkRemovals(steps); f != nil {
			return f
		}
		if f := s.checkCreator(steps); f != nil {
			return f
		}
	}
	return nil
}

func (s *slot) risk(harm Harm, cause string) *Finding {
	f := s.finding(AtRisk, "", cause, "")
	f.Harm = harm
	return f
}

func (s *slot) checkRemovals(steps *order.Order) *Finding {
	switch {
	case len(s.removals) == 0:
		return nil
	case len(s.keepers) > 0:
		return s.risk(Loss, "destroying the old object deletes the set, which is also that of a resource that stays")
	case len(s.writes) == 0:
		return s.checkUnknownZone(steps)
	}
	for _, removal := range s.removals {
		for _, write := range s.writes {
			if steps.Proves(removal.Step, write.Step) {
				continue
			}
			if write.isCreate && steps.Proves(write.Step, removal.Step) {
				return s.createsTooSoon("the set is created again before it is deleted, which fails")
			}
			return s.risk(Loss, "the set can be written before the old object is destroyed, which then deletes it")
		}
	}
	return s.risk(Gap, "the set is deleted, and only then created again")
}

func (s *slot) createsTooSoon(cause string) *Finding {
	f := s.risk(Failure, cause)
	f.Rule = rule.CreateExists
	return f
}

// checkUnknownZone finds a record that is replaced because its zone's ID is unknown,
// though no new zone is in sight. That happens when a data source is read late.
func (s *slot) checkUnknownZone(steps *order.Order) *Finding {
	for _, r := range s.removals {
		c := r.Change
		if !c.Action.Replaces() || provider.ZoneID(c.After) != "" || steps.AwaitsNewZone(c) {
			continue
		}
		if c.After.Unknown.Name == planjson.None && keyOf(new(provider.Draft(c.After, s.place.zone.Apex).Set)) == s.key {
			f := s.risk(Gap, "its zone_id is unknown, so the set is deleted and created again even if the zone is the same")
			f.Left = notKnown(c)
			return f
		}
	}
	return nil
}

// checkCreator finds a CREATE that another resource's UPSERT of the same set may precede.
func (s *slot) checkCreator(steps *order.Order) *Finding {
	for _, creator := range s.creators() {
		for _, other := range s.writes {
			if other != creator && !steps.Proves(creator.Step, other.Step) {
				return s.createsTooSoon("the set is created by one resource, which fails if another has written it first")
			}
		}
	}
	return nil
}
