package live

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/route53"

	"github.com/r53plan/r53plan/changeset/zonetags"
)

// TagClient is the part of [*route53.Client] that a zone's tags need. The [Client] given to
// [Open] must have it for [Zone.Tags], [Zone.SetTags] and [Zone.ChangeTags].
type TagClient interface {
	ListTagsForResource(context.Context, *route53.ListTagsForResourceInput, ...func(*route53.Options)) (*route53.ListTagsForResourceOutput, error)
	ChangeTagsForResource(context.Context, *route53.ChangeTagsForResourceInput, ...func(*route53.Options)) (*route53.ChangeTagsForResourceOutput, error)
}

// Tags returns the zone's tags.
func (z *Zone) Tags(ctx context.Context) (map[string]string, error) {
	if z.config.err != nil {
		return nil, z.config.err
	}
	return z.reader.API().Tags(ctx)
}

// SetTags makes the zone's tags equal to desired, except for the "aws:" keys. Use this when
// all of its tags are yours. It may take several requests, which are not atomic; after a
// failure, call it again.
func (z *Zone) SetTags(ctx context.Context, desired map[string]string) error {
	return z.editTags(ctx, func(current map[string]string) ([]zonetags.Request, error) { return zonetags.Diff(current, desired) })
}

// ChangeTags writes the tags in put and removes the keys in remove, as [zonetags.Patch] does.
// Use this when others tag the zone too. It is no more atomic than [Zone.SetTags].
func (z *Zone) ChangeTags(ctx context.Context, put map[string]string, remove []string) error {
	return z.editTags(ctx, func(current map[string]string) ([]zonetags.Request, error) {
		return zonetags.Patch(current, put, remove)
	})
}

func (z *Zone) editTags(ctx context.Context, requestsFor func(current map[string]string) ([]zonetags.Request, error)) error {
	current, err := z.Tags(ctx)
	if err != nil {
		return err
	}
	requests, err := requestsFor(current)
	if err != nil {
		return err
	}
	for _, request := range requests {
		if err := z.reader.API().ChangeTags(ctx, request); err != nil {
			return err
		}
	}
	return nil
}
