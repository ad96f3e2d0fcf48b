// Package account relates several hosted zones to each other. It follows delegations,
// CNAMEs and hosts from one zone into another, orders the zones' plans in stages, and finds
// what does not resolve across them. docs/design.md has the model.
package account

import (
	"iter"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// A Zone is one hosted zone, with all its current record sets and what is to become of them.
type Zone struct {
	Listing *zone.Listing
	// Plan is never nil. It is empty for a zone that does not change.
	Plan *plan.Plan
	// Config is needed only by [Account.Schedule].
	Config *option.Config
	// Failed says that the zone was to change and has no plan, so nothing may rely on its changes.
	Failed bool
	// Unread says that the zone's record sets are not known. Any of its names may resolve.
	Unread bool
}

// An Account answers how names resolve across its zones, before and after their plans. It
// works its answers out on first use, so it is not safe for concurrent use.
type Account struct {
	zones  []*member
	byApex map[normalize.Name][]*member
	// children has, for each zone, the public zones whose names lie beneath its own.
	children map[*member][]*member

	steps   map[sidedPlace]*step
	served  map[question]bool
	leaving map[place]bool
}

// A member is a zone of an Account.
type member struct {
	Zone
	index int
	view  *zone.View
}

// New returns the Account of some zones. Its results are by the same indexes.
func New(zones []Zone) *Account {
	a := &Account{
		byApex: map[normalize.Name][]*member{}, children: map[*member][]*member{},
		steps: map[sidedPlace]*step{}, served: map[question]bool{}, leaving: map[place]bool{},
	}
	for i, z := range zones {
		m := &member{Zone: z, index: i, view: viewOf(z)}
		a.zones = append(a.zones, m)
		a.byApex[m.apex()] = append(a.byApex[m.apex()], m)
	}
	for _, child := range a.zones {
		for name := range upward(child.apex().Parent()) {
			for _, parent := range a.public(name) {
				if !child.Listing.Private {
					a.children[parent] = append(a.children[parent], child)
				}
			}
		}
	}
	return a
}

// viewOf returns a zone before and after its plan.
func viewOf(z Zone) *zone.View {
	recorder := zone.NewRecorder(z.Listing)
	last := map[normalize.Key]zone.Change{} // Plans that were joined can change a key twice.
	for s := range z.Plan.Steps {
		c := zone.Change{Key: s.Key, Listed: z.Listing.Find(s.Key), Index: zone.None}
		c.Records[zone.Before] = recorder.Listed(c.Listed)
		if written := s.Sets[zone.After]; written != nil {
			c.Records[zone.After] = recorder.Written(s.Key, written)
		}
		last[s.Key] = c
		if c.Listed == zone.None && s.Sets[zone.After] == nil {
			delete(last, s.Key)
		}
	}
	changes := slices.SortedFunc(maps.Values(last), func(a, b zone.Change) int { return a.Key.Compare(b.Key) })
	return zone.NewView(z.Listing, changes)
}

func (m *member) apex() normalize.Name { return m.Listing.Apex }

// names returns the names that have record sets on either side, in order.
func (m *member) names() []normalize.Name {
	return slices.SortedFunc(m.view.Names, normalize.Name.Compare)
}

// servers returns the name servers of the NS record set at a name, in order.
func (m *member) servers(side zone.Side, name normalize.Name) []normalize.Name {
	var servers []normalize.Name
	for _, p := range m.pointers(side, name) {
		if p.typ == types.RRTypeNs {
			servers = append(servers, p.target)
		}
	}
	return servers
}

// upward yields a name and each name above it.
func upward(name normalize.Name) iter.Seq[normalize.Name] {
	return func(yield func(normalize.Name) bool) {
		for n := name; n.Bare() != ""; n = n.Parent() {
			if !yield(n) {
				return
			}
		}
	}
}

// public returns the public zones of exactly this name.
func (a *Account) public(apex normalize.Name) []*member {
	return slices.DeleteFunc(slices.Clone(a.byApex[apex]), func(m *member) bool { return m.Listing.Private })
}

// highestBelow returns the highest public zones that hold a name and lie beneath top.
func (a *Account) highestBelow(top, name normalize.Name) []*member {
	var highest []*member
	for n := range upward(name) {
		if n == top {
			break
		}
		if zones := a.public(n); len(zones) > 0 {
			highest = zones
		}
	}
	return highest
}

// roots returns the zones at which a public resolver enters the account for a name.
func (a *Account) roots(name normalize.Name) []*member { return a.highestBelow(normalize.Name{}, name) }

// entries returns the zones that may be asked for a name that one zone points at. A private
// zone's clients may see another private zone or the public ones, which depends on their VPC.
func (a *Account) entries(from *member, name normalize.Name) []*member {
	if !from.Listing.Private && name.In(from.apex()) {
		return []*member{from}
	}
	if !from.Listing.Private {
		return a.roots(name)
	}
	var private []*member
	for n := range upward(name) {
		if n == from.apex() {
			return append(private, from)
		}
		for _, m := range a.byApex[n] {
			if m.Listing.Private {
				private = append(private, m)
			}
		}
	}
	return append(private, a.roots(name)...)
}

// referrals returns the zones that a delegation leads to for a name. Past a delegation to
// someone else's servers, a zone further down is taken to be delegated by them.
func (a *Account) referrals(side zone.Side, parent *member, delegation, name normalize.Name) []*member {
	if parent.Listing.Private {
		return nil
	}
	listed := parent.servers(side, delegation)
	children := slices.DeleteFunc(a.public(delegation), func(child *member) bool {
		own := child.servers(side, delegation) // A file need not have its zone's name servers.
		return len(own) > 0 && !slices.ContainsFunc(own, func(server normalize.Name) bool { return slices.Contains(listed, server) })
	})
	if len(children) > 0 {
		return children
	}
	return a.highestBelow(delegation, name)
}
