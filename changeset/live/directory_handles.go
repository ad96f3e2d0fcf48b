package live

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/normalize"
)

// ListZones returns the directory of an account's hosted zones, in one request for each
// hundred. The options are those of the zones' handles.
func ListZones(ctx context.Context, client route53.ListHostedZonesAPIClient, opts ...Option) (Directory, error) {
	h := listedHandles(client, opts)
	h.config.longLived = true
	h.list = func(ctx context.Context) ([]changeset.Zone, error) {
		return service.ListZones(ctx, client, h.config.pacer)
	}
	return Directory{handles: h}.Refresh(ctx)
}

// FindZones returns the directory of the hosted zones with an exact zone name, such as
// "example.com"; there may be none. Use this when you know that name: it takes one request
// however many zones the account has. To find the zone that holds a name such as
// "www.example.com", use [ListZones] and [Directory.Find].
//
// Where ListHostedZonesByName is not permitted, it lists all the zones instead.
func FindZones(ctx context.Context, client route53.ListHostedZonesAPIClient, name string, opts ...Option) (Directory, error) {
	apex, err := normalize.ParseName(name)
	if err != nil {
		return Directory{}, err
	}
	h := listedHandles(client, opts)
	h.list = func(ctx context.Context) ([]changeset.Zone, error) {
		return service.FindZones(ctx, client, h.config.pacer, apex)
	}
	return Directory{handles: h}.Refresh(ctx)
}

// GetZone returns the directory of the hosted zone with an ID. Use this when you need to know
// that zone's name and visibility before you read it. If GetHostedZone is not permitted or
// fails, the zone has no Name, and its visibility is unknown.
func GetZone(ctx context.Context, client Client, zoneID string, opts ...Option) (Directory, error) {
	d := NewDirectory().Connect(client, opts...)
	if err := d.handles.config.err; err != nil {
		return Directory{}, err
	}
	described, err := d.Open(zoneID).reader.Describe(ctx)
	if err != nil {
		return Directory{}, err
	}
	return d.with([]changeset.Zone{described}), nil
}

// Connect returns the same zones with new handles, which use the given client and options.
// It makes no request.
func (d Directory) Connect(client Client, opts ...Option) Directory {
	d.handles = &handles{config: newConfig(opts, forZone), client: client, byID: map[string]*Zone{}, delegatedUntil: map[string]time.Time{}}
	return d
}

// Refresh lists the zones again as [ListZones] or [FindZones] did, and applies the same
// [Directory.Where] filters. The new directory keeps d's handles. With an error, or for a
// directory that was not listed, it is d.
func (d Directory) Refresh(ctx context.Context) (Directory, error) {
	if d.handles == nil || d.handles.list == nil {
		return d, nil
	}
	if err := d.handles.config.err; err != nil {
		return d, err
	}
	zones, err := d.handles.list(ctx)
	if err != nil {
		return d, err
	}
	d.handles.update(zones)
	return d.with(zones), nil
}

// Open returns the directory's handle on the zone with an ID, and makes no request. If the
// directory has that zone, the handle knows it as with [OpenZone].
func (d Directory) Open(zoneID string) *Zone {
	if d.handles == nil {
		return Open(noClient{}, zoneID)
	}
	return d.handles.open(d.zoneWithID(zoneID))
}

// zoneWithID returns a zone with no name if the directory lacks the ID.
func (d Directory) zoneWithID(id string) changeset.Zone {
	index, err := d.indexOf(id)
	if err != nil {
		return changeset.Zone{ID: id}
	}
	return d.zones[index]
}

// handles keeps one handle for each zone of an account.
type handles struct {
	config *config
	client Client
	list   func(context.Context) ([]changeset.Zone, error) // nil unless the zones were listed

	mu   sync.Mutex
	byID map[string]*Zone
	// delegatedUntil has, for each zone whose delegation a Sync has removed, when resolvers
	// will have forgotten it.
	delegatedUntil map[string]time.Time
}

func listedHandles(lister route53.ListHostedZonesAPIClient, opts []Option) *handles {
	client, ok := lister.(Client)
	if !ok {
		client = noClient{}
	}
	h := Directory{}.Connect(client, opts...).handles
	h.config.listed = true
	return h
}

func (h *handles) open(z changeset.Zone) *Zone {
	h.mu.Lock()
	defer h.mu.Unlock()
	id := normalize.ZoneID(z.ID)
	if h.byID[id] == nil {
		h.byID[id] = h.config.open(h.client, z)
	}
	return h.byID[id]
}

// update tells the handles their zones' current details, and drops those whose zones are gone.
func (h *handles) update(zones []changeset.Zone) {
	h.mu.Lock()
	defer h.mu.Unlock()
	kept := make(map[string]*Zone, len(h.byID))
	for _, z := range zones {
		if handle := h.byID[z.ID]; handle != nil {
			handle.reader.Tell(z)
			kept[z.ID] = handle
		}
	}
	h.byID = kept
}

// noteUndelegated records that resolvers may follow a zone's old delegation for a while yet.
func (h *handles) noteUndelegated(zoneID string, ttl time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.delegatedUntil[zoneID] = time.Now().Add(ttl)
}

// delegationLeft returns how much longer resolvers may follow a zone's old delegation, or 0.
func (h *handles) delegationLeft(zoneID string) time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return max(time.Until(h.delegatedUntil[zoneID]), 0)
}

// noClient is the client of a directory that has none.
type noClient struct{}

var errNoClient = errors.New("the directory has no client that can read and change record sets; call Directory.Connect")

func (noClient) ListResourceRecordSets(context.Context, *route53.ListResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	return nil, errNoClient
}

func (noClient) ChangeResourceRecordSets(context.Context, *route53.ChangeResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ChangeResourceRecordSetsOutput, error) {
	return nil, errNoClient
}
