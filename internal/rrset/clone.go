// Package rrset copies, encodes and describes the SDK's record sets, field by
// field. A test fails when the SDK gains a field that is not covered.
package rrset

import "github.com/aws/aws-sdk-go-v2/service/route53/types"

// Get returns what p points at, or the zero value.
func Get[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// Present returns a pointer to v, or nil for the zero value.
func Present[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return new(v)
}

// Clone returns a copy of s that shares no mutable memory with it, or nil for nil.
// An empty value list becomes nil, as Route 53 rejects an empty one.
func Clone(s *types.ResourceRecordSet) *types.ResourceRecordSet {
	var freezer Freezer
	return freezer.Freeze(s).Thaw()
}

// CloneAll is Clone for a list.
func CloneAll(sets []types.ResourceRecordSet) []types.ResourceRecordSet {
	if len(sets) == 0 {
		return nil
	}
	var freezer Freezer
	var thawer Thawer
	copies := make([]types.ResourceRecordSet, len(sets))
	for i := range sets {
		thawer.fill(&copies[i], freezer.Freeze(&sets[i]))
	}
	return copies
}
