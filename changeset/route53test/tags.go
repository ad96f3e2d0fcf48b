package route53test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
)

const (
	tagsPerRequest      = 10
	tagsPerResource     = 50
	resourcesPerRequest = 10
	maxTagKey           = 128
	maxTagValue         = 256
)

var tagText = regexp.MustCompile(`^[\p{L}\p{N}\p{Z}_.:/=+\-@]*$`)

// tagged is a resource that has tags.
type tagged struct {
	kind types.TagResourceType
	id   string
	tags map[string]string
}

func (c *call) resource() *tagged {
	if c.check != nil {
		return &c.check.tagged
	}
	return &c.zone.tagged
}

func (s *Server) changeTags(c *call) (reply, smithy.APIError) {
	tags := maps.Clone(c.resource().tags)
	if remove := c.body.RemoveTagKeys; remove != nil {
		if err := checkCount("RemoveTagKeys", len(remove.Key), tagsPerRequest); err != nil {
			return reply{}, err
		}
		for _, key := range remove.Key {
			if err := checkTagKey(key); err != nil {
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
	if len(tags) > tagsPerResource {
		return reply{}, invalidInput(fmt.Sprintf("A resource cannot have more than %d tags", tagsPerResource))
	}
	c.resource().tags = tags
	return reply{}, nil
}

func checkTagKey(key string) smithy.APIError {
	switch {
	case key == "" || utf8.RuneCountInString(key) > maxTagKey:
		return invalidInput(fmt.Sprintf("Tag key %q must have 1 to %d characters", key, maxTagKey))
	case strings.HasPrefix(key, "aws:"):
		return invalidInput(fmt.Sprintf("Tag key %q has the reserved prefix aws:", key))
	}
	return nil
}

func checkTag(key, value string) smithy.APIError {
	switch {
	case utf8.RuneCountInString(value) > maxTagValue:
		return invalidInput(fmt.Sprintf("The value of tag %q has more than %d characters", key, maxTagValue))
	case !tagText.MatchString(key + value):
		return invalidInput("Tags can only contain letters, numbers, spaces, and the following special characters: _ . : / = + - @")
	}
	return checkTagKey(key)
}

func (t *tagged) tagSet() tagSet {
	set := tagSet{ResourceType: t.kind, ResourceID: t.id}
	for _, key := range slices.Sorted(maps.Keys(t.tags)) {
		set.Tags = append(set.Tags, types.Tag{Key: &key, Value: new(t.tags[key])})
	}
	return set
}

func (s *Server) listTags(c *call) (reply, smithy.APIError) {
	return reply{TagSet: new(c.resource().tagSet())}, nil
}

func (s *Server) listTagsOfZones(c *call) (reply, smithy.APIError) {
	return listTagsOf(c.body.ResourceIDs, s.zone)
}

func (s *Server) listTagsOfHealthChecks(c *call) (reply, smithy.APIError) {
	return listTagsOf(c.body.ResourceIDs, s.healthChecks.find)
}

func listTagsOf[R interface{ tagSet() tagSet }](ids []string, find func(id string) (R, smithy.APIError)) (reply, smithy.APIError) {
	if err := checkCount("ResourceIds", len(ids), resourcesPerRequest); err != nil {
		return reply{}, err
	}
	var sets []tagSet
	for _, id := range ids {
		resource, err := find(id)
		if err != nil {
			return reply{}, err
		}
		sets = append(sets, resource.tagSet())
	}
	return reply{TagSets: &sets}, nil
}
