package route53test

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go/document"
	"github.com/aws/smithy-go/middleware"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/r53plan/r53plan/normalize"
)

// Transformers return types of their own so that they do not apply again.
type (
	canonicalSet types.ResourceRecordSet
	sortedSets   []types.ResourceRecordSet
)

// CmpOptions makes go-cmp compare record sets by meaning, as normalize.Equal
// does, and slices of them in any order, with nil equal to empty. Record
// sets that differ are shown in canonical form, so a diff has no noise from case or
// dots. The changes in a batch keep their order.
//
// The SDK's unexported fields and response metadata are ignored in all types.
func CmpOptions() cmp.Options {
	differ := func(a, b types.ResourceRecordSet) bool { return !normalize.Equal(a, b) }
	return cmp.Options{
		cmpopts.IgnoreTypes(document.NoSerde{}, middleware.Metadata{}),
		cmp.FilterValues(normalize.Equal, cmp.Comparer(normalize.Equal)),
		cmp.FilterValues(differ, cmp.Transformer("Canonical", func(set types.ResourceRecordSet) canonicalSet {
			return canonicalSet(normalize.Canonical(set))
		})),
		cmp.Transformer("Sorted", sortSets),
	}
}

// sortSets orders by key, so that a diff pairs each record set with its counterpart,
// and then by content, so that the order of repeated keys does not matter.
func sortSets(sets []types.ResourceRecordSet) sortedSets {
	type entry struct {
		order string
		set   types.ResourceRecordSet
	}
	entries := make([]entry, len(sets))
	for i, set := range sets {
		c := normalize.Canonical(set)
		content, _ := json.Marshal(c) // strings, numbers and booleans always encode
		entries[i] = entry{strings.Join([]string{aws.ToString(c.Name), string(c.Type), aws.ToString(c.SetIdentifier), string(content)}, "\x00"), set}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.order, b.order) })
	sorted := make(sortedSets, len(entries))
	for i, e := range entries {
		sorted[i] = e.set
	}
	return sorted
}
