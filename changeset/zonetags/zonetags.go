// Package zonetags plans changes to the tags of a hosted zone.
//
// Most programs need only [Diff], which returns the ChangeTagsForResource
// requests that lead from the zone's tags to the desired ones:
//
//	requests, err := zonetags.Diff(current, map[string]string{"team": "dns"})
//
// Use [Patch] when the zone's other tags belong to someone else, and [Merge] to
// add default tags. Only a Terraform provider needs the rest: [MergeDrafts] merges
// before all values are known, and [Own] takes the defaults out after a refresh.
//
// Keys that start with "aws:", in any letter case, belong to AWS and are never
// added or removed. Other keys are case-sensitive. The package does no I/O,
// and never modifies or returns the maps that it is given.
package zonetags

import (
	"maps"
	"strings"
)

// Merge returns the default tags with the zone's own laid over them. An own
// tag wins even if its value is empty. The result is never nil.
func Merge(defaults, own map[string]string) map[string]string {
	merged := make(map[string]string, len(defaults)+len(own))
	maps.Copy(merged, defaults)
	maps.Copy(merged, own)
	return merged
}

// Own returns what a Terraform provider's "tags" attribute should hold after a
// refresh, given the zone's current tags and the attribute as configured.
//
// A configured key is reported with its current value, even where that equals
// the default. Any other tag is left out if it is a default with the default's
// value, or belongs to AWS; the rest stay, so that they show as drift. With
// nothing to report the result is nil if configured is, and empty otherwise,
// because Terraform tells null from empty.
func Own(current, defaults, configured map[string]string) map[string]string {
	own := map[string]string{}
	for key, value := range current {
		if _, ok := configured[key]; ok || !reserved(key) && !holds(defaults, key, value) {
			own[key] = value
		}
	}
	if len(own) == 0 && configured == nil {
		return nil
	}
	return own
}

func reserved(key string) bool {
	const prefix = "aws:"
	return len(key) >= len(prefix) && strings.EqualFold(key[:len(prefix)], prefix)
}

// holds reports whether tags has the key with that value, which may be empty.
func holds(tags map[string]string, key, value string) bool {
	v, ok := tags[key]
	return ok && v == value
}
