package live

import (
	"context"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/service/route53"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/changeset/live/internal/merge"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
)

// Client is the part of [*route53.Client] that every use of a [Zone] needs. A Zone also
// calls GetHostedZone and ListResourceRecordSetProtections if the client has them.
// [WaitInSync] needs GetChange, and tags need a [TagClient].
type Client interface {
	route53.ListResourceRecordSetsAPIClient
	ChangeResourceRecordSets(context.Context, *route53.ChangeResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ChangeResourceRecordSetsOutput, error)
}

// A Zone is a handle on a hosted zone. Its ways to write send their changes; to plan
// without sending, use a [Snapshot]. It is safe for concurrent use.
//
// Reuse a Zone: it caches the zone's details and page boundaries. Record sets are always
// read afresh.
type Zone struct {
	config   *config
	reader   *read.Zone
	executor *apply.Executor
	queue    *merge.Queue // It is nil unless the handle is a coordinator's.
	// passed is, under [SkipRecheck], the last check that passed and is not used yet.
	passed atomic.Pointer[passedCheck]
}

// Open returns a handle on the zone with the given ID, with or without "/hostedzone/". It
// makes no request. If an option is not for a Zone, every call returns an error.
func Open(client Client, zoneID string, opts ...Option) *Zone {
	return newConfig(opts, forZone).open(client, changeset.Zone{ID: zoneID})
}

// OpenZone is [Open] for a zone whose ID and name you know. Use this when you have them from
// your own ListHostedZones call, as a controller does, or when the client is a mock that lists
// no SOA record. The handle does not ask for what it is told, so give Private, Guardrails and
// LinkedService too where the zone has them.
//
// To save requests, its first read goes page by page, unless SetCount is 6,000 or more.
func OpenZone(client Client, zone changeset.Zone, opts ...Option) *Zone {
	c := newConfig(opts, forZone)
	c.longLived = true
	return c.open(client, zone)
}

// open returns a handle that has been told its zone, unless that has no name.
func (c *config) open(client Client, zone changeset.Zone) *Zone {
	reader := read.NewZone(service.NewZone(client, zone.ID, c.pacer))
	reader.LongLived = c.longLived
	sending := c.sending
	if zone.Name != "" {
		reader.Tell(zone)
		sending.VerifyPublic = !zone.Private && !c.listed
	}
	return &Zone{config: c, reader: reader, executor: apply.New(reader, sending)}
}
