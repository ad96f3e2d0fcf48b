// Package live finds, reads and changes hosted zones through the SDK's client.
//
// [Zone.Patch], [Zone.Sync] and [Zone.Edit] read, plan and apply in one call. To
// review a plan first, use [Zone.Read], [Snapshot.Plan] and [Zone.Apply]. A
// [Coordinator] merges the edits of many resources into shared batches, and
// [ListZones] finds the zone of a name.
//
// Only listing and changing records must be permitted. Without GetHostedZone and
// ListResourceRecordSetProtections, guardrails and protections are found when a
// batch is refused and not when it is planned.
package live

import (
	"context"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/service/route53"

	"github.com/r53plan/r53plan/normalize"
)

// Client is the part of [*route53.Client] that every use of a Zone needs. A Zone also
// calls GetHostedZone and ListResourceRecordSetProtections if the client has them.
// [WaitInSync] needs GetChange, and tags need a [TagClient].
type Client interface {
	route53.ListResourceRecordSetsAPIClient
	ChangeResourceRecordSets(context.Context, *route53.ChangeResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ChangeResourceRecordSetsOutput, error)
}

// A Zone is a handle on a hosted zone. It is safe for concurrent use. Keep it: what it
// learns of the zone saves requests and round trips, though never a check.
type Zone struct {
	*config
	client Client
	id     string

	details detailsCache
	layout  atomic.Pointer[layout]  // nil until something is known of it
	refused atomic.Pointer[nameSet] // the names that the service last refused
	queue   *queue                  // nil unless the handle is a coordinator's
}

// Open returns a handle on the zone with the given ID, with or without
// "/hostedzone/". It makes no request.
func Open(client Client, zoneID string, opts ...Option) *Zone {
	return newConfig(opts).open(client, zoneID)
}

func (c *config) open(client Client, zoneID string) *Zone {
	return &Zone{config: c, client: client, id: normalize.ZoneID(zoneID), details: newDetailsCache()}
}
