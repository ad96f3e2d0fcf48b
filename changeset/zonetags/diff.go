package zonetags

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

const (
	perRequest  = 10  // additions, and separately removals
	maxKeyLen   = 128 // characters
	maxValueLen = 256
)

// A Request is one call of ChangeTagsForResource. A part with nothing to do is
// nil, so that the SDK sends no empty list.
type Request struct {
	Add    []types.Tag // for AddTags: new tags and changed values
	Remove []string    // for RemoveTagKeys
}

// Diff returns the fewest requests that turn the current tags into the desired
// ones, in the order to send them and sorted by key; none if nothing changes.
// Use this when you own all of the zone's tags.
//
// A request holds at most ten additions and ten removals. No addition is in an
// earlier request than a removal, so between requests the zone never has more
// tags than at the start or the end. How many it may have in all is left to
// the service. Keys that start with "aws:" are ignored on both sides.
//
// If a tag to be added is invalid, Diff returns no requests and one error that
// names every such tag. A key has 1 to 128 characters and a value at most 256,
// which are letters, numbers, spaces and _ . : / = + - @.
// Tags that the zone already has are not checked.
func Diff(current, desired map[string]string) ([]Request, error) {
	var remove []string
	for _, key := range slices.Sorted(maps.Keys(current)) {
		if _, stays := desired[key]; !stays && !reserved(key) {
			remove = append(remove, key)
		}
	}
	var add []types.Tag
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(desired)) {
		if value := desired[key]; !reserved(key) && !holds(current, key, value) {
			add = append(add, types.Tag{Key: &key, Value: &value})
			faults = append(faults, check(key, value)...)
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return pack(add, remove), nil
}

// Patch returns the requests that write the tags in put and remove the keys in remove.
// Use this when the zone's other tags belong to others: it leaves them alone. A key in
// both is written. The requests and the errors are as for [Diff].
func Patch(current, put map[string]string, remove []string) ([]Request, error) {
	kept := maps.Clone(current)
	for _, key := range remove {
		delete(kept, key)
	}
	return Diff(current, Merge(kept, put))
}

// pack lets the first additions share the request of the last removals.
func pack(add []types.Tag, remove []string) []Request {
	var requests []Request
	for keys := range slices.Chunk(remove, perRequest) {
		requests = append(requests, Request{Remove: keys})
	}
	for tags := range slices.Chunk(add, perRequest) {
		if len(requests) == 0 || requests[len(requests)-1].Add != nil {
			requests = append(requests, Request{})
		}
		requests[len(requests)-1].Add = tags
	}
	return requests
}

func check(key, value string) []error {
	var faults []error
	if key == "" {
		faults = append(faults, errors.New(`tag "": the key is empty`))
	}
	if fault := textFault(key, maxKeyLen); fault != "" {
		faults = append(faults, fmt.Errorf("tag %q: the key %s", key, fault))
	}
	if fault := textFault(value, maxValueLen); fault != "" {
		faults = append(faults, fmt.Errorf("tag %q: the value %s", key, fault))
	}
	return faults
}

func textFault(s string, limit int) string {
	switch n := utf8.RuneCountInString(s); {
	case !utf8.ValidString(s):
		return "is not valid UTF-8"
	case strings.ContainsFunc(s, isForbidden):
		return "has a character other than letters, numbers, spaces and _ . : / = + - @"
	case n > limit:
		return fmt.Sprintf("has %d characters, and the limit is %d", n, limit)
	}
	return ""
}

func isForbidden(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Z) && !strings.ContainsRune("_.:/=+-@", r)
}
