package zonetags

import "slices"

// A Draft is a map of tags at plan time, when parts of it may be unknown. The
// zero value is known and empty.
type Draft struct {
	// Known holds the tags whose values are known.
	Known map[string]string
	// UnknownValues lists the keys that will be present, with values that are
	// not known yet. It overrides any entry for the same key in Known.
	UnknownValues []string
	// Unknown means that not even the keys are known. It overrides the other
	// fields.
	Unknown bool
}

// MergeDrafts is [Merge] for a Terraform provider's plan. Whatever it reports as known is what
// Merge gives once the unknowns are filled in.
//
// If either map is unknown, so is the result: it is never just the defaults.
// An unknown value makes only its own entry unknown, and a known own value
// beats an unknown default. In the result, UnknownValues is sorted and shares
// no key with Known.
func MergeDrafts(defaults, own Draft) Draft {
	if defaults.Unknown || own.Unknown {
		return Draft{Unknown: true}
	}
	var unknown []string
	for _, key := range defaults.UnknownValues {
		if _, ok := own.Known[key]; !ok {
			unknown = append(unknown, key)
		}
	}
	unknown = append(unknown, own.UnknownValues...)
	slices.Sort(unknown)

	known := Merge(defaults.Known, own.Known)
	for _, key := range unknown {
		delete(known, key)
	}
	return Draft{Known: known, UnknownValues: slices.Compact(unknown)}
}
