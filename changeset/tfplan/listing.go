package tfplan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Listing is a hosted zone with all its current record sets.
type Listing struct {
	// Zone needs its name. Without an ID, it is taken for the one zone in the plan that
	// fits it, and it is an error if several do or none.
	Zone changeset.Zone
	Sets []types.ResourceRecordSet
	// Err, if not nil, is why the zone could not be read, for the report to say. Zone then
	// needs only its ID, and is judged as if it had no Listing.
	Err error
}

// bind gives each listing the ID of the plan's zone that it is, and adds the plan's other
// zones as its state shows them.
func (p *Plan) bind(listings []Listing) ([]model.Listing, error) {
	var bound []model.Listing
	listed := map[string]bool{}
	for _, given := range model.Filter(listings, func(l Listing) bool { return l.Err == nil }) {
		apex, err := normalize.ParseName(given.Zone.Name)
		if err != nil {
			return nil, fmt.Errorf("the zone's %w", err)
		}
		l := model.Listing{Zone: given.Zone, Apex: apex, Sets: given.Sets}
		l.Zone.ID, err = p.identify(l)
		switch {
		case err != nil:
			return nil, err
		case listed[l.Zone.ID]:
			return nil, errors.New("two listings are of one zone")
		case l.Zone.ID != "":
			bound = append(bound, l)
			listed[l.Zone.ID] = true
		}
	}
	for _, id := range p.zoneIDs {
		if !listed[id] {
			bound = append(bound, model.ListFromState(p.source, id, p.byZone[id]))
		}
	}
	return bound, nil
}

// identify returns a listing's bare ID, or "" if it has none and the plan changes no known zone.
func (p *Plan) identify(l model.Listing) (string, error) {
	if id := normalize.ZoneID(l.Zone.ID); id != "" {
		if address := p.contradiction(id, l.Apex); address != "" {
			return "", fmt.Errorf("%s shows that the zone with this ID has another name", text.Short(address))
		}
		return id, nil
	}
	if len(p.zoneIDs) == 0 {
		return "", nil
	}

	ids := model.Filter(p.zoneIDs, func(id string) bool { return p.contradiction(id, l.Apex) == "" })
	switch len(ids) {
	case 0:
		return "", fmt.Errorf("the plan changes records only in zones with other names than %s", text.Short(l.Apex.String()))
	case 1:
		return ids[0], nil
	}
	current := zone.NewListing(zone.Details{Apex: l.Apex}, l.Sets)
	isListed := func(c *planjson.Change) bool {
		if c.Before == nil {
			return false
		}
		set := provider.Draft(c.Before, l.Apex).Set
		return zone.SameSet(current.Set(current.FindLike(&set)), &set)
	}
	ids = model.Filter(ids, func(id string) bool { return slices.ContainsFunc(p.byZone[id], isListed) })
	if len(ids) != 1 {
		return "", errors.New("the plan changes several zones that these record sets could be from; give the zone's ID")
	}
	return ids[0], nil
}

// contradiction returns the address of an object in the state which shows that a zone has
// another name, or "".
func (p *Plan) contradiction(id string, apex normalize.Name) string {
	for _, z := range p.source.Zones {
		if z.ID == id && z.Name != (normalize.Name{}) && z.Name != apex {
			return z.Address
		}
	}
	for _, c := range p.byZone[id] {
		if c.Before != nil && provider.ZoneID(c.Before) == id && !fitsZone(c.Before, apex) {
			return c.Address
		}
	}
	return ""
}

// fitsZone reports whether a record in the state can be in a zone of some name.
func fitsZone(a *planjson.Attributes, apex normalize.Name) bool {
	fqdn, err := normalize.ParseName(a.FQDN)
	if err != nil {
		return true
	}
	name, err := normalize.ParseName(provider.FullName(a.Name, apex))
	return err == nil && name == fqdn
}
