package main

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/changeset/live"
)

// recordResource is r53plan_record: one record set, changed through the coordinator.
type recordResource struct{ account }

type recordModel struct {
	ZoneID tf.String `tfsdk:"zone_id"`
	record
}

// held is empty for the zero model, which stands for no resource.
func (m recordModel) held() []record {
	if m.ZoneID.IsNull() {
		return nil
	}
	return []record{m.record}
}

func (*recordResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_record"
}

func (*recordResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = recordAttributes()
	resp.Schema.Attributes["zone_id"] = zoneIDAttribute()
}

func (r *recordResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if prior, planned, attrs := decodePlan[recordModel](ctx, req, &resp.Diagnostics); attrs != nil {
		r.preview(ctx, &resp.Diagnostics, planned.ZoneID, prior.held(), planned.draft(attrs))
	}
}

func (r *recordResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.apply(ctx, &resp.Diagnostics, req.Plan, &resp.State)
}

func (r *recordResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.apply(ctx, &resp.Diagnostics, req.Plan, &resp.State)
}

func (r *recordResource) Delete(ctx context.Context, _ resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.apply(ctx, &resp.Diagnostics, tfsdk.Plan{}, &resp.State)
}

// apply takes state to plan. An edit is atomic, so after a plain failure state stays.
func (r *recordResource) apply(ctx context.Context, diags *diag.Diagnostics, plan tfsdk.Plan, state *tfsdk.State) {
	prior, planned, zoneID := decodeChange[recordModel](ctx, diags, plan, state)
	if diags.HasError() {
		return
	}
	warnings, err := r.coordinator.Submit(ctx, zoneID, setsOf(prior.held()...), setsOf(planned.held()...))
	warn(diags, warnings)
	report(diags, "Cannot change the record set", err)
	// A set that may have been created is kept, so that it is not orphaned.
	if !plan.Raw.IsNull() && (err == nil || errors.Is(err, live.ErrNotInSync) || errors.Is(err, live.ErrUncertain) && state.Raw.IsNull()) {
		state.Raw = plan.Raw
	}
}

func (r *recordResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m recordModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		return
	}
	sets, err := r.coordinator.Zone(m.ZoneID.ValueString()).Refresh(ctx, setsOf(m.record))
	switch {
	case report(&resp.Diagnostics, "Cannot read the record set", err):
	case len(sets) == 0:
		resp.State.RemoveResource(ctx)
	default:
		m.record = recordsOf(sets, m.record)[0]
		resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
	}
}

// ImportState stores only the key. Terraform calls Read for the rest.
func (*recordResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	// Commas, since a classless reverse name has a slash and a service's an underscore.
	parts := strings.SplitN(req.ID, ",", 4)
	if len(parts) < 3 {
		resp.Diagnostics.AddError("Invalid import ID", "Use ZONE_ID,NAME,TYPE or ZONE_ID,NAME,TYPE,SET_IDENTIFIER.")
		return
	}
	m := recordModel{ZoneID: tf.StringValue(parts[0]), record: record{Name: &parts[1], Type: &parts[2]}}
	if len(parts) == 4 {
		m.SetIdentifier = &parts[3]
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}
