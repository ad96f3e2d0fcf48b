package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	tf "github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
)

// decodePlan decodes a plan that creates or updates, with zero values for its
// unknowns, and the state before it. It returns the plan's attributes, which say what
// is unknown, or nil if there is nothing to check.
func decodePlan[M any](ctx context.Context, req resource.ModifyPlanRequest, diags *diag.Diagnostics) (prior, planned M, attrs map[string]attr.Value) {
	var plan tf.Object
	if req.Plan.Raw.IsNull() || req.Plan.Raw.Equal(req.State.Raw) || failed(diags, req.Plan.Get(ctx, &plan)) ||
		failed(diags, plan.As(ctx, &planned, basetypes.ObjectAsOptions{UnhandledNullAsEmpty: true, UnhandledUnknownAsEmpty: true})) ||
		!req.State.Raw.IsNull() && failed(diags, req.State.Get(ctx, &prior)) {
		return prior, planned, nil
	}
	return prior, planned, plan.Attributes()
}

// decodeChange decodes both sides of a create, update or delete. The side that does
// not exist is the zero model.
func decodeChange[M any](ctx context.Context, diags *diag.Diagnostics, plan tfsdk.Plan, state *tfsdk.State) (prior, planned M, zoneID string) {
	if !state.Raw.IsNull() {
		diags.Append(state.Get(ctx, &prior)...)
		diags.Append(state.GetAttribute(ctx, path.Root("zone_id"), &zoneID)...)
	}
	if !plan.Raw.IsNull() {
		diags.Append(plan.Get(ctx, &planned)...)
		diags.Append(plan.GetAttribute(ctx, path.Root("zone_id"), &zoneID)...)
	}
	return prior, planned, zoneID
}
