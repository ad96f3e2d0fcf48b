package route53dns

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/libdns/libdns"
	"golang.org/x/sync/semaphore"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
)

// Client is the part of *route53.Client that a [Provider] needs.
type Client interface {
	live.Client
	route53.ListHostedZonesAPIClient
}

// A Provider implements libdns's interfaces for the hosted zones of one account. It is safe
// for concurrent use. Keep it: only its first call for a zone looks that zone up.
type Provider struct {
	client Client
	use    func(changeset.Zone) bool
	opts   []live.Option

	zones  sync.Map            // each zone that has been used, by its normalize.Name
	lookUp *semaphore.Weighted // lets concurrent calls share one look-up
}

// New returns a provider for the zones for which use returns true, or for all if it is nil.
// If several of those have one name, as a public and a private zone can, a call for
// that name fails with a [*live.AmbiguousError].
func New(client Client, use func(changeset.Zone) bool, opts ...live.Option) *Provider {
	if use == nil {
		use = func(changeset.Zone) bool { return true }
	}
	// Route 53's rates are per account, so all zones share one limiter.
	opts = append([]live.Option{live.Pace(live.NewLimiter())}, opts...)
	return &Provider{client: client, use: use, opts: opts, lookUp: semaphore.NewWeighted(1)}
}

// ListZones returns the name of each zone, once.
func (p *Provider) ListZones(ctx context.Context) ([]libdns.Zone, error) {
	directory, err := live.ListZones(ctx, p.client, p.opts...)
	if err != nil {
		return nil, err
	}
	var zones []libdns.Zone
	for _, z := range directory.Where(p.use).Zones() {
		zones = append(zones, libdns.Zone{Name: apexOf(z).ASCII()})
	}
	return slices.Compact(zones), nil
}

type zone struct {
	*live.Zone
	apex normalize.Name
}

// open returns the one handle on the zone that has exactly the given name.
func (p *Provider) open(ctx context.Context, name string) (zone, error) {
	apex, err := normalize.ParseName(name)
	if err != nil {
		return zone{}, err
	}
	if kept, ok := p.zones.Load(apex); ok {
		return kept.(zone), nil
	}
	if err := p.lookUp.Acquire(ctx, 1); err != nil {
		return zone{}, err
	}
	defer p.lookUp.Release(1)
	if kept, ok := p.zones.Load(apex); ok {
		return kept.(zone), nil
	}

	directory, err := live.FindZones(ctx, p.client, name, p.opts...)
	if err != nil {
		return zone{}, err
	}
	found, err := directory.Where(p.use).Find(name)
	if err != nil {
		return zone{}, err
	}
	z := zone{directory.Open(found.ID), apex}
	p.zones.Store(apex, z)
	return z, nil
}

// forgetIfGone has the next call look for another zone of the same name.
func (p *Provider) forgetIfGone(z zone, err error) {
	if _, gone := errors.AsType[*types.NoSuchHostedZone](err); gone {
		p.zones.CompareAndDelete(z.apex, z)
	}
}

func apexOf(z changeset.Zone) normalize.Name {
	apex, _ := normalize.ParseName(z.Name) // Route 53 has listed it, so it is valid.
	return apex
}
