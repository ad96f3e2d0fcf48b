// Package match is the planner's first stage. It turns the caller's input into one change
// for each key: [Desired] from a list of record sets, and [Fold] from a list of changes. It
// also finds what is wrong with each record set by itself, and with the options.
package match

import (
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
)

// A Result is what the caller asks for, key by key.
type Result struct {
	Changes []zone.Change // sorted by key
	Claims  []zone.Claim  // by index in the listing
	Found   problem.List
	// ByName says that each removal was asked for by its key. Many removals are then not a
	// sign that the source of the desired record sets has failed.
	ByName bool
	// OfChanges says that the caller's list is one of changes, and not of record sets.
	OfChanges bool
	// Empty says that the caller wants no record set, the apex NS and SOA aside.
	Empty bool
}

// cutKey splits sorted changes after those that share the first key.
func cutKey(sorted []zone.Change) (same, rest []zone.Change) {
	n := 1
	for n < len(sorted) && sorted[n].Key == sorted[0].Key {
		n++
	}
	return sorted[:n], sorted[n:]
}

// mergeSorted joins two sorted lists with no key in common.
func mergeSorted(a, b []zone.Change) []zone.Change {
	switch {
	case len(b) == 0:
		return a
	case len(a) == 0:
		return b
	}
	merged := make([]zone.Change, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0].Key.Compare(a[0].Key) < 0 {
			a, b = b, a
		}
		merged, a = append(merged, a[0]), a[1:]
	}
	return append(append(merged, a...), b...)
}
