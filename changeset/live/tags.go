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
// given to [Open] must have it for [Zone.Tags], [Zone.SetTags] and [Zone.ChangeTags].
type TagClient interface {
	ListTagsForResource(context.Context, *route53.ListTagsForResourceInput, ...func(*route53.Options)) (*route53.ListTagsForResourceOutput, error)
	ChangeTagsForResource(context.Context, *route53.ChangeTagsForResourceInput, ...func(*route53.Options)) (*route53.ChangeTagsForResourceOutput, error)
}

var errNoTagClient = errors.New("the client is not a TagClient")

// Tags returns the zone's tags.
func (z *Zone) Tags(ctx context.Context) (map[string]string, error) {
	client, ok := z.client.(TagClient)
	if !ok {
		return nil, errNoTagClient
	}
	in := &route53.ListTagsForResourceInput{ResourceType: types.TagResourceTypeHostedzone, ResourceId: new(z.id)}
	out, err := ask(ctx, z.config, func() (*route53.ListTagsForResourceOutput, error) { return client.ListTagsForResource(ctx, in) })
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
	return z.editTags(ctx, func(current map[string]string) ([]zonetags.Request, error) { return zonetags.Diff(current, desired) })
}

// ChangeTags writes the tags in put and removes the keys in remove, as [zonetags.Patch]
// defines it. It leaves other owners' tags alone, and is no more atomic than SetTags.
func (z *Zone) ChangeTags(ctx context.Context, put map[string]string, remove []string) error {
	return z.editTags(ctx, func(current map[string]string) ([]zonetags.Request, error) {
		return zonetags.Patch(current, put, remove)
	})
}

func (z *Zone) editTags(ctx context.Context, requestsFor func(current map[string]string) ([]zonetags.Request, error)) error {
	client, ok := z.client.(TagClient)
	if !ok {
		return errNoTagClient
	}
	current, err := z.Tags(ctx)
	if err != nil {
		return err
	}
	requests, err := requestsFor(current)
	if err != nil {
		return err
	}
	for _, r := range requests {
		in := &route53.ChangeTagsForResourceInput{ResourceType: types.TagResourceTypeHostedzone, ResourceId: new(z.id), AddTags: r.Add, RemoveTagKeys: r.Remove}
		_, err := ask(ctx, z.config, func() (*route53.ChangeTagsForResourceOutput, error) { return client.ChangeTagsForResource(ctx, in) })
		if err != nil {
			return err
		}
	}
	return nil
}
