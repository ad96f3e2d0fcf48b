package main

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	tf "github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
)

// A setsResource is a resource that holds record sets, in either shape.
type setsResource struct {
	account
	shape resourceShape
}

// A resourceShape is all that r53plan_record and r53plan_records do differently.
type resourceShape interface {
	typeSuffix() string
	attributes() map[string]schema.Attribute
	decode(ctx context.Context, object tf.Object) (model, diag.Diagnostics)
	encode(ctx context.Context, state *tfsdk.State, m model) diag.Diagnostics
	// drafts returns the planned records, with the unknowns of the attributes that they came from.
	drafts(planned []record, attrs map[string]attr.Value) []changeset.Draft
	// splitKeys splits what follows the zone in an import ID.
	splitKeys(keys string) []string
	write(ctx context.Context, c *live.Coordinator, e edit) outcome
}

// A model is a resource's state or plan. The zero model is no resource.
type model struct {
	ZoneID    tf.String `tfsdk:"zone_id"`
	Records   []record  `tfsdk:"records"`
	Leftovers tf.List   `tfsdk:"leftovers"`
}

// An edit is a resource's change in one zone.
type edit struct {
	zoneID        string
	before, after []record
	// owned has the record sets that the edit may change. They are those of before, except at
	// the apex; see [account.newEdit].
	owned []types.ResourceRecordSet
}

// An outcome is what became of an edit.
type outcome struct {
	held     []record // What the resource holds afterwards, even if the edit failed.
	warnings changeset.Problems
	err      error
}

// unknownAsZero lets a plan be decoded. Its attributes still say what is unknown.
var unknownAsZero = basetypes.ObjectAsOptions{UnhandledNullAsEmpty: true, UnhandledUnknownAsEmpty: true}

// decode reads a state. Convert a plan to one first.
func (r *setsResource) decode(ctx context.Context, diags *diag.Diagnostics, state tfsdk.State) (model, map[string]attr.Value) {
	if state.Raw.IsNull() {
		return model{}, nil
	}
	var object tf.Object
	diags.Append(state.Get(ctx, &object)...)
	m, more := r.shape.decode(ctx, object)
	diags.Append(more...)
	return m, object.Attributes()
}

func (r *setsResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + r.shape.typeSuffix()
}

func (r *setsResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attrs := r.shape.attributes()
	attrs["zone_id"] = schema.StringAttribute{Required: true, Description: "The hosted zone. When it changes, the new zone gets the record sets before the old one loses them."}
	attrs["leftovers"] = schema.ListAttribute{
		Computed: true, ElementType: tf.StringType,
		Description: "The import IDs of record sets that an unfinished move has left in another zone. The next apply deals with them.",
	}
	resp.Schema.Attributes = attrs
}

func (r *setsResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	prior, _ := r.decode(ctx, diags, req.State)
	planned, attrs := r.decode(ctx, diags, tfsdk.State(req.Plan))
	if diags.HasError() || !planned.exists() {
		return
	}
	diags.Append(resp.Plan.SetAttribute(ctx, path.Root("leftovers"), plannedLeftovers(prior, planned))...)
	if !resp.Plan.Raw.Equal(req.State.Raw) {
		r.preview(ctx, diags, prior, planned, r.shape.drafts(planned.Records, attrs))
	}
}

func (r *setsResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.apply(ctx, &resp.Diagnostics, req.Plan, &resp.State)
}

func (r *setsResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.apply(ctx, &resp.Diagnostics, req.Plan, &resp.State)
}

// apply takes state to plan, or as far towards it as it gets. The planned zone comes
// first, so that a move leaves no moment at which neither zone has the record sets.
func (r *setsResource) apply(ctx context.Context, diags *diag.Diagnostics, plan tfsdk.Plan, state *tfsdk.State) {
	prior, _ := r.decode(ctx, diags, *state)
	planned, _ := r.decode(ctx, diags, tfsdk.State(plan))
	if diags.HasError() {
		return
	}
	held, home := prior.holdings(), planned.zone()
	written := r.write(ctx, diags, home, held[home], planned.Records)
	held[home] = written.held
	report(diags, "Cannot change the record sets", written.err)

	switch {
	case written.err == nil:
		held = r.clearOtherZones(ctx, diags, held, home)
		diags.Append(r.shape.encode(ctx, state, held.model(planned.ZoneID))...)
	case prior.exists():
		diags.Append(r.shape.encode(ctx, state, held.model(prior.ZoneID))...)
	case len(written.held) > 0: // A create that applied nothing leaves no resource.
		diags.Append(r.shape.encode(ctx, state, held.model(planned.ZoneID))...)
	}
}

func (r *setsResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	diags := &resp.Diagnostics
	prior, _ := r.decode(ctx, diags, req.State)
	if diags.HasError() {
		return
	}
	held := prior.holdings()
	// The resource's own zone comes last, because a state cannot hold leftovers alone.
	for _, zoneID := range append(held.otherZones(prior.zone()), prior.zone()) {
		removed := r.write(ctx, diags, zoneID, held[zoneID], nil)
		held[zoneID] = removed.held
		if removed.err != nil {
			report(diags, "Cannot remove the record sets", removed.err)
			diags.Append(r.shape.encode(ctx, &resp.State, held.model(prior.ZoneID))...)
			return
		}
	}
}

// write makes the change in one zone, and adds its warnings to diags.
func (r *setsResource) write(ctx context.Context, diags *diag.Diagnostics, zoneID string, before, after []record) outcome {
	e, apex, err := r.newEdit(ctx, zoneID, before, after)
	o := outcome{held: before, err: err}
	if err == nil {
		o = r.shape.write(ctx, r.coordinator, e)
	}
	if isGone(o.err) && len(after) == 0 {
		return outcome{}
	}
	warn(diags, o.warnings)
	if o.err == nil {
		warnForgotten(diags, apex.forgotten)
	}
	return o
}

func (r *setsResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	diags := &resp.Diagnostics
	prior, _ := r.decode(ctx, diags, req.State)
	if diags.HasError() {
		return
	}
	held := holdings{}
	for zoneID, records := range prior.holdings() {
		sets, err := r.coordinator.Zone(zoneID).Refresh(ctx, setsOf(records...))
		if err != nil {
			report(diags, "Cannot read the record sets", err)
			return
		}
		held[zoneID] = recordsOf(sets, records...)
	}
	diags.Append(r.shape.encode(ctx, &resp.State, held.model(prior.ZoneID))...)
}
