package route53test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
)

const (
	tagsPerRequest     = 10
	tagsPerZone        = 50
	zonesPerTagListing = 10
	maxTagKey          = 128
	maxTagValue        = 256
)

func (s *Server) changeTags(c *call) (reply, smithy.APIError) {
	tags := maps.Clone(c.zone.tags)
	if remove := c.body.RemoveTagKeys; remove != nil {
		if err := checkCount("RemoveTagKeys", len(remove.Key), tagsPerRequest); err != nil {
			return reply{}, err
		}
		for _, key := range remove.Key {
			if err := checkTag(key, ""); err != nil {
				return reply{}, err
			}
			delete(tags, key)
		}
	}
	if add := c.body.AddTags; add != nil {
		if err := checkCount("AddTags", len(add.Tag), tagsPerRequest); err != nil {
			return reply{}, err
		}
		for _, tag := range add.Tag {
			key, value := aws.ToString(tag.Key), aws.ToString(tag.Value)
			if err := checkTag(key, value); err != nil {
				return reply{}, err
			}
			tags[key] = value
		}
	}
	if len(tags) > tagsPerZone {
		return reply{}, invalidInput(fmt.Sprintf("A hosted zone cannot have more than %d tags", tagsPerZone))
	}
	c.zone.tags = tags
	return reply{}, nil
}

func checkTag(key, value string) smithy.APIError {
	switch {
	case key == "" || utf8.RuneCountInString(key) > maxTagKey:
		return invalidInput(fmt.Sprintf("Tag key %q must have 1 to %d characters", key, maxTagKey))
	case strings.HasPrefix(key, "aws:"):
		return invalidInput(fmt.Sprintf("Tag key %q has the reserved prefix aws:", key))
	case utf8.RuneCountInString(value) > maxTagValue:
		return invalidInput(fmt.Sprintf("The value of tag %q has more than %d characters", key, maxTagValue))
	}
	return nil
}

func (z *zone) tagSet() tagSet {
	set := tagSet{ResourceType: types.TagResourceTypeHostedzone, ResourceID: z.id}
	for _, key := range slices.Sorted(maps.Keys(z.tags)) {
		set.Tags = append(set.Tags, types.Tag{Key: &key, Value: new(z.tags[key])})
	}
	return set
}

func (s *Server) listTags(c *call) (reply, smithy.APIError) {
	return reply{TagSet: new(c.zone.tagSet())}, nil
}

func (s *Server) listTagsOfZones(c *call) (reply, smithy.APIError) {
	if err := checkCount("ResourceIds", len(c.body.ResourceIDs), zonesPerTagListing); err != nil {
		return reply{}, err
	}
	var sets []tagSet
	for _, id := range c.body.ResourceIDs {
		z, err := s.zone(id)
		if err != nil {
			return reply{}, err
		}
		sets = append(sets, z.tagSet())
	}
	return reply{TagSets: &sets}, nil
}
