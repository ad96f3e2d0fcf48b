package live

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/zonetags"
	"github.com/r53plan/r53plan/internal/rrset"
)

// TagClient is the part of [*route53.Client] that a zone's tags need. The [Client]
// given to [Open] must have it for [Zone.Tags] and [Zone.SetTags].
type TagClient interface {
	ListTagsForResource(context.Context, *route53.ListTagsForResourceInput, ...func(*route53.Options)) (*route53.ListTagsForResourceOutput, error)
	ChangeTagsForResource(context.Context, *route53.ChangeTagsForResourceInput, ...func(*route53.Options)) (*route53.ChangeTagsForResourceOutput, error)
}

// Tags returns the zone's tags.
func (z *Zone) Tags(ctx context.Context) (map[string]string, error) {
	client, ok := z.client.Client.(TagClient)
	if !ok {
		return nil, errors.New("the client is not a TagClient")
	}
	out, err := paced(ctx, z.limiter, client.ListTagsForResource,
		&route53.ListTagsForResourceInput{ResourceType: types.TagResourceTypeHostedzone, ResourceId: new(z.id)})
	if err != nil {
		return nil, err
	}
	tags := map[string]string{}
	for _, t := range rrset.Get(out.ResourceTagSet).Tags {
		tags[rrset.Get(t.Key)] = rrset.Get(t.Value)
	}
	return tags, nil
}

// SetTags makes the zone's tags equal to desired, but for the "aws:" keys. It may
// take several requests, which are not atomic; after a failure, call it again.
func (z *Zone) SetTags(ctx context.Context, desired map[string]string) error {
	current, err := z.Tags(ctx)
	if err != nil {
		return err
	}
	requests, err := zonetags.Diff(current, desired)
	if err != nil {
		return err
	}
	for _, r := range requests {
		_, err := paced(ctx, z.limiter, z.client.Client.(TagClient).ChangeTagsForResource, &route53.ChangeTagsForResourceInput{
			ResourceType: types.TagResourceTypeHostedzone, ResourceId: new(z.id), AddTags: r.Add, RemoveTagKeys: r.Remove,
		})
		if err != nil {
			return err
		}
	}
	return nil
}
