package main

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/changeset"
)

// recordsResource is r53plan_records: many record sets, changed by one plan.
type recordsResource struct{ account }

type recordsModel struct {
	ZoneID  tf.String `tfsdk:"zone_id"`
	Records []record  `tfsdk:"records"`
}

func (*recordsResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_records"
}

func (*recordsResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"zone_id": zoneIDAttribute(),
		// A list, so that the index in a problem is the one in the configuration.
		"records": schema.ListNestedAttribute{Required: true, NestedObject: schema.NestedAttributeObject{Attributes: recordAttributes()}},
	}
}

func (r *recordsResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior, planned, attrs := decodePlan[recordsModel](ctx, req, &resp.Diagnostics)
	list, ok := attrs["records"].(tf.List)
	if !ok || list.IsUnknown() {
		return
	}
	drafts := make([]changeset.Draft, len(planned.Records))
	for i, element := range list.Elements() {
		object, _ := element.(tf.Object)
		if drafts[i] = planned.Records[i].draft(object.Attributes()); object.IsUnknown() {
			drafts[i].Unknown = everyField
		}
	}
	r.preview(ctx, &resp.Diagnostics, planned.ZoneID, prior.Records, drafts...)
}

func (r *recordsResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.sync(ctx, &resp.Diagnostics, req.Plan, &resp.State)
}

func (r *recordsResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.sync(ctx, &resp.Diagnostics, req.Plan, &resp.State)
}

func (r *recordsResource) Delete(ctx context.Context, _ resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.sync(ctx, &resp.Diagnostics, tfsdk.Plan{}, &resp.State)
}

// sync takes state to plan, or as far towards it as the batches get.
func (r *recordsResource) sync(ctx context.Context, diags *diag.Diagnostics, plan tfsdk.Plan, state *tfsdk.State) {
	prior, planned, zoneID := decodeChange[recordsModel](ctx, diags, plan, state)
	if diags.HasError() {
		return
	}
	desired := setsOf(planned.Records...)
	result, err := r.coordinator.Zone(zoneID).Sync(ctx, owned(prior.Records), desired)
	if warn(diags, result.Plan.Warnings()); report(diags, "Cannot change the record sets", err) {
		held := recordsOf(result.Held(setsOf(prior.Records...), desired), slices.Concat(planned.Records, prior.Records)...)
		// A create that got nowhere leaves no resource.
		if len(held) > 0 || !state.Raw.IsNull() {
			diags.Append(state.Set(ctx, recordsModel{tf.StringValue(zoneID), held})...)
		}
	} else if !plan.Raw.IsNull() {
		state.Raw = plan.Raw
	}
}

func (r *recordsResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m recordsModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		return
	}
	sets, err := r.coordinator.Zone(m.ZoneID.ValueString()).Refresh(ctx, setsOf(m.Records...))
	if !report(&resp.Diagnostics, "Cannot read the record sets", err) {
		m.Records = recordsOf(sets, m.Records...)
		resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
	}
}
