package main

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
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
	if d.Unknown |= mask(target.Attributes(), aliasFields); target.IsUnknown() {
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

// preview refuses, at plan time, what no apply could make valid.
//
// A clash with a set that the resource does not hold is only a warning. Another
// resource may be about to change that set, and when Terraform replaces a resource
// it does not say that the sets were this one's. The apply checks again.
func (a *account) preview(ctx context.Context, diags *diag.Diagnostics, zoneID tf.String, held []record, drafts ...changeset.Draft) {
	var preview *changeset.Preview
	var err error
	if zoneID.IsUnknown() {
		zone := changeset.DraftZone{UnknownName: true, UnknownID: true}
		preview, err = changeset.NewPreview(zone, nil, drafts, append(slices.Clip(a.planOptions), changeset.ExpectOthers())...)
	} else {
		preview, err = a.coordinator.Zone(zoneID.ValueString()).Preview(ctx, owned(held), drafts, changeset.ExpectOthers())
	}
	if !report(diags, "Cannot plan the record sets", err) {
		warn(diags, preview.Warnings())
	}
}

func owned(held []record) live.Scope { return live.Owned(normalize.Keys(setsOf(held...))...) }
