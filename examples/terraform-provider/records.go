package main

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
)

// manySets is the shape of r53plan_records: many record sets, changed by one plan.
type manySets struct{}

func (manySets) typeSuffix() string { return "_records" }

func (manySets) attributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		// This is a list so that the index in a problem is the one in the configuration.
		"records": schema.ListNestedAttribute{Required: true, NestedObject: schema.NestedAttributeObject{Attributes: recordAttributes()}},
	}
}

// splitKeys takes lines as well, for set identifiers that hold a semicolon.
func (manySets) splitKeys(keys string) []string {
	separators := ";"
	if strings.Contains(keys, "\n") {
		separators = "\r\n"
	}
	return strings.FieldsFunc(keys, func(c rune) bool { return strings.ContainsRune(separators, c) })
}

func (manySets) decode(ctx context.Context, object tf.Object) (model, diag.Diagnostics) {
	var m model
	diags := object.As(ctx, &m, unknownAsZero)
	return m, diags
}

func (manySets) encode(ctx context.Context, state *tfsdk.State, m model) diag.Diagnostics {
	return state.Set(ctx, m)
}

func (manySets) drafts(planned []record, attrs map[string]attr.Value) []changeset.Draft {
	list, _ := attrs["records"].(tf.List)
	if list.IsUnknown() {
		return []changeset.Draft{{Unknown: everyField}}
	}
	drafts := make([]changeset.Draft, len(planned))
	for i, element := range list.Elements() {
		object, _ := element.(tf.Object)
		drafts[i] = planned[i].draft(object.Attributes())
		if object.IsUnknown() {
			drafts[i].Unknown = everyField
		}
	}
	return drafts
}

// write can fail between batches. The outcome then holds what was applied.
func (manySets) write(ctx context.Context, c *live.Coordinator, e edit) outcome {
	zone, after := c.Zone(e.zoneID), setsOf(e.after...)
	desired, err := keepUnseenDualstack(ctx, zone, e.owned, after)
	if err != nil {
		return outcome{held: e.before, err: err}
	}
	result, err := zone.Sync(ctx, e.scope(), desired, allowDualstackRemoval())
	apex, warnings := splitApexWarnings(result.Plan.Warnings())
	if err == nil && len(apex) > 0 {
		err = apex
	}
	if err == nil {
		return outcome{held: e.after, warnings: warnings}
	}
	held := result.Held(setsOf(e.before...), after)
	return outcome{recordsOf(held, slices.Concat(e.after, e.before)...), warnings, err}
}
