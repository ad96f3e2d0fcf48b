package main

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/changeset"
)

const everyField = changeset.FieldName | changeset.FieldType | changeset.FieldSetID | changeset.FieldHealthCheck |
	changeset.FieldTTL | changeset.FieldRouting | changeset.FieldValues | changeset.FieldAlias

var (
	recordFields = map[string]changeset.Field{
		"name": changeset.FieldName, "type": changeset.FieldType, "set_identifier": changeset.FieldSetID,
		"health_check_id": changeset.FieldHealthCheck, "ttl": changeset.FieldTTL, "routing": changeset.FieldRouting,
	}
	aliasFields = map[string]changeset.Field{
		"name": changeset.FieldAliasName, "zone_id": changeset.FieldAliasZone, "evaluate_target_health": changeset.FieldAliasHealth,
	}
)

// draft returns r with the unknowns of attrs, from which it was decoded.
func (r record) draft(attrs map[string]attr.Value) changeset.Draft {
	d := changeset.Draft{Set: r.set(), Unknown: mask(attrs, recordFields)}
	target, _ := attrs["alias"].(tf.Object)
	d.Unknown |= mask(target.Attributes(), aliasFields)
	if target.IsUnknown() {
		d.Unknown |= changeset.FieldAlias
	}
	values, _ := attrs["values"].(tf.List)
	if values.IsUnknown() {
		d.Unknown |= changeset.FieldValues
	}
	for i, v := range slices.Backward(values.Elements()) {
		if v.IsUnknown() {
			d.Set.ResourceRecords = slices.Delete(d.Set.ResourceRecords, i, i+1)
			d.UnknownValues++
		}
	}
	return d
}

func mask(attrs map[string]attr.Value, fields map[string]changeset.Field) (unknown changeset.Field) {
	for name, v := range attrs {
		if hasUnknown(v) {
			unknown |= fields[name]
		}
	}
	return unknown
}

func hasUnknown(v attr.Value) bool {
	object, _ := v.(tf.Object)
	for _, inner := range object.Attributes() {
		if hasUnknown(inner) {
			return true
		}
	}
	return v.IsUnknown()
}
