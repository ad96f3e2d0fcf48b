package route53test_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

func (f fixture) retag(add []types.Tag, remove []string) error {
	_, err := f.client.ChangeTagsForResource(f.t.Context(), &route53.ChangeTagsForResourceInput{
		ResourceType: types.TagResourceTypeHostedzone, ResourceId: &f.id, AddTags: add, RemoveTagKeys: remove,
	})
	return err
}

func tags(value string, keys ...string) (list []types.Tag) {
	for _, key := range keys {
		list = append(list, types.Tag{Key: &key, Value: &value})
	}
	return list
}

func TestTags(t *testing.T) {
	f := newFixture(t)
	check(t, f.retag(tags("old", "a", "b"), nil))
	check(t, f.retag(tags("", "b", "Ü 9_.:/=+-@"), []string{"a", "absent"}))
	same(t, f.Tags(f.id), map[string]string{"b": "", "Ü 9_.:/=+-@": ""})

	want := types.ResourceTagSet{ResourceType: types.TagResourceTypeHostedzone, ResourceId: &f.id, Tags: tags("", "b", "Ü 9_.:/=+-@")}
	one, err := f.client.ListTagsForResource(t.Context(), &route53.ListTagsForResourceInput{ResourceType: want.ResourceType, ResourceId: &f.id})
	check(t, err)
	same(t, one.ResourceTagSet, &want)
	many, err := f.client.ListTagsForResources(t.Context(), &route53.ListTagsForResourcesInput{ResourceType: want.ResourceType, ResourceIds: []string{f.id}})
	check(t, err)
	same(t, many.ResourceTagSets, []types.ResourceTagSet{want})
	same(t, f.committed(), []bool{true, true, false, false})
}

func TestTagLimits(t *testing.T) {
	f := newFixture(t)
	keys := make([]string, 51)
	for i := range keys {
		keys[i] = strconv.Itoa(i)
	}
	for i := 0; i < 50; i += 10 {
		check(t, f.retag(tags("v", keys[i:i+10]...), nil))
	}
	before := f.Tags(f.id)
	for want, err := range map[string]error{
		"'AddTags' must have 1 to 10 members, not 11":       f.retag(tags("v", keys[:11]...), nil),
		"'AddTags' must have 1 to 10 members, not 0":        f.retag([]types.Tag{}, keys[:1]),
		"'RemoveTagKeys' must have 1 to 10 members, not 11": f.retag(nil, keys[:11]),
		"more than 50 tags":                                 f.retag(tags("v", keys[50]), nil),
		"1 to 128 characters":                               f.retag(tags("v", ""), nil),
		"more than 256 characters":                          f.retag(tags(strings.Repeat("v", 257), "1"), nil),
		"Tags can only contain letters":                     f.retag(tags("v", "a,b"), nil),
		"and the following special characters":              f.retag(tags("(v)", "1"), nil),
		"reserved prefix":                                   f.retag(nil, []string{"1", "aws:x"}),
	} {
		wantError(t, err, "InvalidInput", want)
	}
	same(t, f.Tags(f.id), before)

	// The SDK strips the prefix for other operations, but not for these.
	f.id = "/hostedzone/" + f.id
	wantError(t, f.retag(nil, keys[:1]), "NoSuchHostedZone", f.id)
}
