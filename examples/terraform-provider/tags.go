package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/changeset/zonetags"
)

// tagDraft reads and checks configured tags. Known is nil for a null map.
func tagDraft(m tf.Map) (zonetags.Draft, error) {
	d := zonetags.Draft{Unknown: m.IsUnknown()}
	if !m.IsNull() {
		d.Known = map[string]string{}
	}
	elements := m.Elements()
	for _, key := range slices.Sorted(maps.Keys(elements)) {
		switch value, _ := elements[key].(tf.String); {
		case value.IsNull():
			return d, fmt.Errorf("tag %q: the value is null", key)
		case value.IsUnknown():
			d.UnknownValues = append(d.UnknownValues, key)
		default:
			d.Known[key] = value.ValueString()
		}
	}
	// Such a tag would never be written, so every plan would show it.
	if len(withoutAWS(d.Known)) < len(d.Known) {
		return d, errors.New(`keys that start with "aws:" belong to AWS`)
	}
	_, err := zonetags.Diff(nil, d.Known)
	return d, err
}

func withoutAWS(tags map[string]string) map[string]string {
	return zonetags.Own(tags, nil, map[string]string{})
}

// tagMap undoes tagDraft.
func tagMap(d zonetags.Draft) tf.Map {
	if d.Unknown {
		return tf.MapUnknown(tf.StringType)
	}
	if d.Known == nil && d.UnknownValues == nil {
		return tf.MapNull(tf.StringType)
	}
	elements := map[string]attr.Value{}
	for key, value := range d.Known {
		elements[key] = tf.StringValue(value)
	}
	for _, key := range d.UnknownValues {
		elements[key] = tf.StringUnknown()
	}
	return tf.MapValueMust(tf.StringType, elements) // Every element is a string.
}
