// Package service is the lowest layer of package live. It makes the SDK calls, paces
// them, waits out throttling, and sorts Route 53's errors into kinds. It keeps no state
// between calls.
package service

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/zonetags"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// Client has the operations that every use of a [Zone] needs. The others are optional.
type Client interface {
	route53.ListResourceRecordSetsAPIClient
	ChangeResourceRecordSets(context.Context, *route53.ChangeResourceRecordSetsInput, ...func(*route53.Options)) (*route53.ChangeResourceRecordSetsOutput, error)
}

// TagClient has the operations that a zone's tags need.
type TagClient interface {
	ListTagsForResource(context.Context, *route53.ListTagsForResourceInput, ...func(*route53.Options)) (*route53.ListTagsForResourceOutput, error)
	ChangeTagsForResource(context.Context, *route53.ChangeTagsForResourceInput, ...func(*route53.Options)) (*route53.ChangeTagsForResourceOutput, error)
}

// A Zone makes the requests that concern one hosted zone. It is safe for concurrent use.
type Zone struct {
	client Client
	id     string
	pacer  Pacer
}

// NewZone returns the Zone with the given ID, with or without "/hostedzone/".
func NewZone(client Client, id string, pacer Pacer) *Zone {
	return &Zone{client: client, id: normalize.ZoneID(id), pacer: pacer}
}

// ID returns the zone's ID, without "/hostedzone/".
func (z *Zone) ID() string { return z.id }

// PageSize is the most record sets that Route 53 returns for one request.
const PageSize = 300

// A Position is a place in a zone's list of record sets, in the form that Route 53 gave
// it. The zero Position is the start of the zone or, as a page's Next, its end.
type Position struct {
	Name  string
	Type  types.RRType
	SetID string
}

// PositionOf returns the position of a record set that Route 53 has listed.
func PositionOf(set *types.ResourceRecordSet) Position {
	return Position{rrset.Get(set.Name), set.Type, rrset.Get(set.SetIdentifier)}
}

// A Page is the reply to one list request.
type Page struct {
	Sets []types.ResourceRecordSet
	Next Position
}

// IsLast reports whether the page reaches the end of the zone.
func (p *Page) IsLast() bool { return p.Next == Position{} }

// List returns up to size record sets, starting at the first that is not before from.
func (z *Zone) List(ctx context.Context, from Position, size int) (*Page, error) {
	in := &route53.ListResourceRecordSetsInput{HostedZoneId: new(z.id), StartRecordType: from.Type, MaxItems: new(int32(size))}
	if from.Name != "" {
		in.StartRecordName = &from.Name
	}
	if from.SetID != "" {
		in.StartRecordIdentifier = &from.SetID
	}
	out, err := call(ctx, z.pacer, z.client.ListResourceRecordSets, in)
	if err != nil {
		return nil, err
	}
	page := &Page{Sets: out.ResourceRecordSets}
	if !out.IsTruncated {
		return page, nil
	}
	page.Next = Position{rrset.Get(out.NextRecordName), out.NextRecordType, rrset.Get(out.NextRecordIdentifier)}
	if page.Next.Name == "" || page.Next == from {
		return nil, errors.New("the list of record sets is truncated, but does not say where it continues")
	}
	return page, nil
}

type zoneGetter interface {
	GetHostedZone(context.Context, *route53.GetHostedZoneInput, ...func(*route53.Options)) (*route53.GetHostedZoneOutput, error)
}

// Describe returns what GetHostedZone says of the zone, which is all but its protections.
func (z *Zone) Describe(ctx context.Context) (changeset.Zone, error) {
	client, ok := z.client.(zoneGetter)
	if !ok {
		return changeset.Zone{}, errors.ErrUnsupported
	}
	out, err := call(ctx, z.pacer, client.GetHostedZone, &route53.GetHostedZoneInput{Id: new(z.id)})
	if err != nil {
		return changeset.Zone{}, err
	}
	return zoneFrom(rrset.Get(out.HostedZone)), nil
}

// Protections returns the zone's record set protections.
func (z *Zone) Protections(ctx context.Context) ([]types.ResourceRecordSetProtection, error) {
	client, ok := z.client.(route53.ListResourceRecordSetProtectionsAPIClient)
	if !ok {
		return nil, errors.ErrUnsupported
	}
	var protections []types.ResourceRecordSetProtection
	pages := route53.NewListResourceRecordSetProtectionsPaginator(client, &route53.ListResourceRecordSetProtectionsInput{HostedZoneId: new(z.id)})
	for pages.HasMorePages() {
		page, err := repeat(ctx, z.pacer, pages.NextPage)
		if err != nil {
			return nil, err
		}
		protections = append(protections, page.ResourceRecordSetProtections...)
	}
	return protections, nil
}

var errNoGetChange = errors.New("WaitInSync needs a client that has GetChange")

// CanWait returns an error if the client lacks the operation that WaitInSync needs.
func (z *Zone) CanWait() error {
	if _, ok := z.client.(route53.GetChangeAPIClient); !ok {
		return errNoGetChange
	}
	return nil
}

// WaitInSync waits until a change has reached all of Route 53's name servers.
func (z *Zone) WaitInSync(ctx context.Context, changeID string, timeout time.Duration) error {
	client, ok := z.client.(route53.GetChangeAPIClient)
	if !ok {
		return errNoGetChange
	}
	waiter := route53.NewResourceRecordSetsChangedWaiter(pacedChanges{client, z.pacer}, func(o *route53.ResourceRecordSetsChangedWaiterOptions) {
		o.MinDelay = min(500*time.Millisecond, timeout/10+1)
		o.MaxDelay = 5 * time.Second
	})
	return waiter.Wait(ctx, &route53.GetChangeInput{Id: &changeID}, timeout)
}

// pacedChanges sends the SDK waiter's requests through a Pacer.
type pacedChanges struct {
	client route53.GetChangeAPIClient
	pacer  Pacer
}

func (c pacedChanges) GetChange(ctx context.Context, in *route53.GetChangeInput, opts ...func(*route53.Options)) (*route53.GetChangeOutput, error) {
	return repeat(ctx, c.pacer, func(ctx context.Context, more ...func(*route53.Options)) (*route53.GetChangeOutput, error) {
		return c.client.GetChange(ctx, in, append(more, opts...)...)
	})
}

var errNoTagClient = errors.New("the client is not a TagClient")

// Tags returns the zone's tags.
func (z *Zone) Tags(ctx context.Context) (map[string]string, error) {
	client, ok := z.client.(TagClient)
	if !ok {
		return nil, errNoTagClient
	}
	in := &route53.ListTagsForResourceInput{ResourceType: types.TagResourceTypeHostedzone, ResourceId: new(z.id)}
	out, err := call(ctx, z.pacer, client.ListTagsForResource, in)
	if err != nil {
		return nil, err
	}
	tags := map[string]string{}
	for _, tag := range rrset.Get(out.ResourceTagSet).Tags {
		tags[rrset.Get(tag.Key)] = rrset.Get(tag.Value)
	}
	return tags, nil
}

// ChangeTags sends one request that changes the zone's tags.
func (z *Zone) ChangeTags(ctx context.Context, request zonetags.Request) error {
	client, ok := z.client.(TagClient)
	if !ok {
		return errNoTagClient
	}
	_, err := call(ctx, z.pacer, client.ChangeTagsForResource, &route53.ChangeTagsForResourceInput{
		ResourceType: types.TagResourceTypeHostedzone, ResourceId: new(z.id),
		AddTags: request.Add, RemoveTagKeys: request.Remove,
	})
	return err
}
