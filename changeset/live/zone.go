// Package live reads and changes a hosted zone through the SDK's client.
//
// [Zone.Sync], [Zone.Change] and [Zone.Edit] read, plan and apply in one call. To
// review a plan first, use [Zone.Read], [Snapshot.Plan] and [Zone.Apply]. A
// [Coordinator] merges the edits of many resources into shared batches.
//
// Only listing and changing records must be permitted. Without GetHostedZone and
// ListResourceRecordSetProtections, guardrails and protections are found when a
// batch is refused and not when it is planned.
package live

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// Client is the part of [*route53.Client] that a Zone uses.
type Client interface {
	route53.ListResourceRecordSetsAPIClient
	route53.ListResourceRecordSetProtectionsAPIClient
	route53.GetChangeAPIClient
	GetHostedZone(context.Context, *route53.GetHostedZoneInput, ...func(*route53.Options)) (*route53.GetHostedZoneOutput, error)
	ChangeResourceRecordSets(context.Context, *route53.ChangeResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ChangeResourceRecordSetsOutput, error)
}

// A Zone is a handle on a hosted zone. It is safe for concurrent use.
type Zone struct {
	config
	client pacedClient
	id     string

	name                     atomic.Pointer[string] // once a listing has shown it
	size                     atomic.Int64           // how many sets it last had; 0 if not known
	noDetails, noProtections atomic.Bool            // the operation is denied or missing
}

// Open returns a handle on the zone with the given ID, with or without
// "/hostedzone/". It makes no request.
func Open(client Client, zoneID string, opts ...Option) *Zone {
	return newConfig(opts).open(client, zoneID)
}

func (c config) open(client Client, zoneID string) *Zone {
	return &Zone{config: c, client: pacedClient{client, c.limiter}, id: normalize.ZoneID(zoneID)}
}

// describe returns what the planner should know of the zone. The name may stay
// empty if it may not ask.
func (z *Zone) describe(ctx context.Context) (changeset.Zone, error) {
	zone := changeset.Zone{ID: z.id, Name: rrset.Get(z.name.Load())}
	if z.id == "" {
		return zone, errors.New("the hosted zone ID is empty")
	}
	err := optional(ctx, &z.noDetails, func() error {
		out, err := z.client.GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: &z.id})
		if err != nil {
			return err
		}
		hz := rrset.Get(out.HostedZone)
		zone.Name, zone.Private = rrset.Get(hz.Name), rrset.Get(hz.Config).PrivateZone
		zone.SetCount = int(rrset.Get(hz.ResourceRecordSetCount))
		z.size.Store(int64(zone.SetCount))
		for _, g := range rrset.Get(hz.Features).ChangeGuardrails {
			if g.Status == types.ChangeGuardrailStatusEnabled {
				zone.Guardrails = append(zone.Guardrails, g.Name)
			}
		}
		return nil
	})
	if err != nil {
		return zone, err
	}
	err = optional(ctx, &z.noProtections, func() error {
		pages := route53.NewListResourceRecordSetProtectionsPaginator(z.client, &route53.ListResourceRecordSetProtectionsInput{HostedZoneId: &z.id})
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return err
			}
			zone.Protections = append(zone.Protections, page.ResourceRecordSetProtections...)
		}
		return nil
	})
	return zone, err
}

// optional makes a call that the caller may be denied or the endpoint may lack.
// Going without is safe: the service enforces what the call would have shown.
func optional(ctx context.Context, unavailable *atomic.Bool, call func() error) error {
	if unavailable.Load() {
		return nil
	}
	err := call()
	switch status, code := httpStatus(err), errorCode(err); {
	case err == nil, ctx.Err() != nil, code == "NoSuchHostedZone", isThrottle(err), status == 0 && code == "":
		return err
	case denied(err), status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status == http.StatusNotImplemented:
		// Other failures pass, as an expired token does, so the next read asks again.
		unavailable.Store(true)
	}
	return nil
}
