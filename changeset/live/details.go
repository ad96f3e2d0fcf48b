package live

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
)

// details are the facts about a zone that its listing does not show.
type details struct {
	changeset.Zone
	described bool // GetHostedZone has answered, so Private is true or false for a reason
	cached    bool // they were read for an earlier call
}

// A detailsCache keeps a zone's details until they are in doubt. Old ones do no harm:
// the service enforces what they lack, and what they wrongly hold is read again.
type detailsCache struct {
	turn *semaphore.Weighted // callers that come together share one reading
	kept atomic.Pointer[details]

	name                     atomic.Pointer[string] // as a listing has shown it
	noDetails, noProtections atomic.Bool            // the operation is denied or missing
}

func newDetailsCache() detailsCache { return detailsCache{turn: semaphore.NewWeighted(1)} }

func (c *detailsCache) forget() { c.kept.Store(nil) }

type zoneGetter interface {
	GetHostedZone(context.Context, *route53.GetHostedZoneInput, ...func(*route53.Options)) (*route53.GetHostedZoneOutput, error)
}

// describe returns the zone's details. Their name is empty if nothing has shown it yet.
func (z *Zone) describe(ctx context.Context) (details, error) {
	if err := z.details.turn.Acquire(ctx, 1); err != nil {
		return details{}, err
	}
	defer z.details.turn.Release(1)

	d := rrset.Get(z.details.kept.Load())
	if !d.cached {
		var err error
		d, err = z.readDetails(ctx)
		if err != nil {
			return details{}, err
		}
	}
	if d.Name == "" {
		d.Name = rrset.Get(z.details.name.Load())
	}
	return d, nil
}

// readDetails keeps what it reads, unless a passing failure has left a part out.
func (z *Zone) readDetails(ctx context.Context) (details, error) {
	var d details
	var protections []types.ResourceRecordSetProtection
	var zoneErr, protectionsErr error
	var both errgroup.Group
	both.Go(func() error {
		d, zoneErr = z.getHostedZone(ctx)
		return excuse(ctx, zoneErr, &z.details.noDetails)
	})
	both.Go(func() error {
		protections, protectionsErr = z.listProtections(ctx)
		return excuse(ctx, protectionsErr, &z.details.noProtections)
	})
	if err := both.Wait(); err != nil {
		return details{}, err
	}
	d.ID, d.Protections = z.id, protections
	if (zoneErr == nil || unavailable(zoneErr)) && (protectionsErr == nil || unavailable(protectionsErr)) {
		z.details.kept.Store(&details{Zone: d.Zone, described: d.described, cached: true})
	}
	return d, nil
}

// excuse returns nil for the failure of a call that a plan can do without. It marks one
// that is denied or missing, so that it is not made again.
func excuse(ctx context.Context, err error, giveUp *atomic.Bool) error {
	if unavailable(err) {
		giveUp.Store(true)
		return nil
	}
	noReply := httpStatus(err) == 0 && errorCode(err) == ""
	if ctx.Err() != nil || noReply || isGone(err) || isThrottle(err) {
		return err
	}
	return nil
}

func (z *Zone) getHostedZone(ctx context.Context) (details, error) {
	client, ok := z.client.(zoneGetter)
	if !ok || z.details.noDetails.Load() {
		return details{}, nil
	}
	out, err := ask(ctx, z.config, func() (*route53.GetHostedZoneOutput, error) {
		return client.GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: new(z.id)})
	})
	if err != nil {
		return details{}, err
	}
	zone := zoneFrom(rrset.Get(rrset.Get(out).HostedZone))
	z.learnSize(zone.SetCount)
	return details{Zone: zone, described: true}, nil
}

func zoneFrom(hz types.HostedZone) changeset.Zone {
	zone := changeset.Zone{
		Name:          rrset.Get(hz.Name),
		Private:       rrset.Get(hz.Config).PrivateZone,
		SetCount:      int(rrset.Get(hz.ResourceRecordSetCount)),
		LinkedService: rrset.Get(rrset.Get(hz.LinkedService).ServicePrincipal),
	}
	for _, g := range rrset.Get(hz.Features).ChangeGuardrails {
		if g.Status == types.ChangeGuardrailStatusEnabled {
			zone.Guardrails = append(zone.Guardrails, g.Name)
		}
	}
	return zone
}

func (z *Zone) listProtections(ctx context.Context) ([]types.ResourceRecordSetProtection, error) {
	client, ok := z.client.(route53.ListResourceRecordSetProtectionsAPIClient)
	if !ok || z.details.noProtections.Load() {
		return nil, nil
	}
	var protections []types.ResourceRecordSetProtection
	pages := route53.NewListResourceRecordSetProtectionsPaginator(client, &route53.ListResourceRecordSetProtectionsInput{HostedZoneId: new(z.id)})
	for pages.HasMorePages() {
		page, err := ask(ctx, z.config, func() (*route53.ListResourceRecordSetProtectionsOutput, error) { return pages.NextPage(ctx) })
		if err != nil {
			return nil, err
		}
		protections = append(protections, page.ResourceRecordSetProtections...)
	}
	return protections, nil
}

var errNoZoneID = errors.New("the hosted zone ID is empty")
