package tfplan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/risk"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Listing is a hosted zone with all its record sets.
type Listing struct {
	// Zone needs its name. Without an ID, it is taken for the one zone in the plan that
	// fits it, and it is an error if several do or none.
	Zone changeset.Zone
	Sets []types.ResourceRecordSet
}

// bind gives each listing the ID of the plan's zone that it is.
func (p *Plan) bind(listings []Listing) ([]risk.Listing, error) {
	byZone := map[string][]*planjson.Change{}
	for _, c := range p.records {
		if c.Before != nil {
			id := provider.ZoneID(c.Before)
			byZone[id] = append(byZone[id], c)
		}
	}
	var bound []risk.Listing
	taken := map[string]bool{}
	for _, given := range listings {
		apex, err := parseApex(given.Zone)
		if err != nil {
			return nil, err
		}
		l := risk.Listing{Zone: given.Zone, Apex: apex, Sets: given.Sets}
		l.Zone.ID, err = p.identify(l, byZone)
		switch {
		case err != nil:
			return nil, err
		case taken[l.Zone.ID]:
			return nil, errors.New("two listings are of one zone")
		case l.Zone.ID != "":
			bound = append(bound, l)
			taken[l.Zone.ID] = true
		}
	}
	return bound, nil
}

// identify returns a listing's bare ID, or "" if it has none and the plan changes no known
// zone. It takes the records that are in the state, by zone.
func (p *Plan) identify(l risk.Listing, byZone map[string][]*planjson.Change) (string, error) {
	isForeign := func(c *planjson.Change) bool { return !fitsName(c.Before, l.Apex) }
	if id := normalize.ZoneID(l.Zone.ID); id != "" {
		if i := slices.IndexFunc(byZone[id], isForeign); i >= 0 {
			return "", fmt.Errorf("%s shows that the zone with this ID has another name", text.Short(byZone[id][i].Address))
		}
		return id, nil
	}

	ids := p.ZoneIDs()
	if len(ids) == 0 {
		return "", nil
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return slices.ContainsFunc(byZone[id], isForeign) })
	switch len(ids) {
	case 0:
		return "", errors.New("the plan changes records only in zones with other names than the listing's")
	case 1:
		return ids[0], nil
	}
	listed := zone.NewListing(zone.Details{Apex: l.Apex}, l.Sets)
	isListed := func(c *planjson.Change) bool {
		set := provider.Draft(c.Before, l.Apex).Set
		i := listed.FindLike(&set)
		return i != zone.None && normalize.EqualData(listed.Set(i), &set)
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !slices.ContainsFunc(byZone[id], isListed) })
	if len(ids) != 1 {
		return "", errors.New("the plan changes several zones that the listing could be of; give the zone's ID")
	}
	return ids[0], nil
}

// fitsName reports whether a record in the state can be in a zone of some name.
func fitsName(a *planjson.Attributes, apex normalize.Name) bool {
	fqdn, err := normalize.ParseName(a.FQDN)
	if err != nil {
		return true
	}
	name, err := normalize.ParseName(provider.FullName(a.Name, apex))
	return err == nil && name == fqdn
}
