package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/changeset/zonetags"
	"github.com/r53plan/r53plan/normalize"
)

// zoneResource is r53plan_zone: a public hosted zone and its tags.
type zoneResource struct{ account }

type zoneModel struct {
	ID      tf.String `tfsdk:"id"`
	Name    tf.String `tfsdk:"name"`
	Tags    tf.Map    `tfsdk:"tags"`
	TagsAll tf.Map    `tfsdk:"tags_all"`
}

func (*zoneResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_zone"
}

func (*zoneResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	const replaces = "Another name replaces the zone; an equivalent form of the name does not."
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":       schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"name":     schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplaceIf(isRenamed, replaces, replaces)}},
		"tags":     schema.MapAttribute{Optional: true, ElementType: tf.StringType},
		"tags_all": schema.MapAttribute{Computed: true, ElementType: tf.StringType, Description: "The tags over the provider's defaults."},
	}
}

func isRenamed(_ context.Context, req planmodifier.StringRequest, resp *stringplanmodifier.RequiresReplaceIfFuncResponse) {
	prior, _ := normalize.ParseName(req.StateValue.ValueString())
	planned, _ := normalize.ParseName(req.PlanValue.ValueString()) // ModifyPlan reports an invalid name.
	resp.RequiresReplace = planned != prior
}

func (r *zoneResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	var m zoneModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	if !m.Name.IsUnknown() {
		_, err := normalize.ParseName(m.Name.ValueString())
		report(&resp.Diagnostics, "Invalid zone name", err)
	}
	own, err := tagDraft(m.Tags)
	report(&resp.Diagnostics, "Invalid tags", err)
	if resp.Diagnostics.HasError() {
		return
	}
	m.TagsAll = tagMap(zonetags.MergeDrafts(r.defaultTags, own))
	resp.Diagnostics.Append(resp.Plan.Set(ctx, m)...)
}

func (r *zoneResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m zoneModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	name, _ := normalize.ParseName(m.Name.ValueString()) // ModifyPlan has checked the name.
	out, err := r.client.CreateHostedZone(ctx, &route53.CreateHostedZoneInput{Name: new(name.String()), CallerReference: new(rand.Text())})
	if err != nil {
		report(&resp.Diagnostics, "Cannot create the zone", err)
		return
	}
	m.ID = tf.StringValue(normalize.ZoneID(aws.ToString(out.HostedZone.Id)))
	// The zone exists now, whatever becomes of its tags.
	resp.Diagnostics.Append(resp.State.Set(ctx, r.tagged(m, nil))...)
	r.setTags(ctx, &resp.Diagnostics, m, &resp.State)
}

func (r *zoneResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m zoneModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	if !resp.Diagnostics.HasError() {
		r.setTags(ctx, &resp.Diagnostics, m, &resp.State)
	}
}

func (r *zoneResource) setTags(ctx context.Context, diags *diag.Diagnostics, m zoneModel, state *tfsdk.State) {
	zone := r.coordinator.Zone(m.ID.ValueString())
	all, _ := tagDraft(m.TagsAll) // ModifyPlan has checked the tags.
	if err := zone.SetTags(ctx, all.Known); err != nil {
		report(diags, "Cannot change the tags", err)
		// Some of the requests may have gone through.
		current, err := zone.Tags(ctx)
		if err != nil {
			report(diags, "Cannot read the tags", err)
			return
		}
		m = r.tagged(m, current)
	}
	diags.Append(state.Set(ctx, m)...)
}

// tagged returns m for a zone that has the given tags.
func (r *zoneResource) tagged(m zoneModel, current map[string]string) zoneModel {
	configured, _ := tagDraft(m.Tags) // Only the keys are used.
	m.Tags = tagMap(zonetags.Draft{Known: zonetags.Own(current, r.defaultTags.Known, configured.Known)})
	m.TagsAll = tagMap(zonetags.Draft{Known: withoutAWS(current)})
	return m
}

func (r *zoneResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m zoneModel
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	current, err := r.coordinator.Zone(m.ID.ValueString()).Tags(ctx)
	switch {
	case isGone(err):
		resp.State.RemoveResource(ctx)
	case err != nil:
		report(&resp.Diagnostics, "Cannot read the tags", err)
	default:
		resp.Diagnostics.Append(resp.State.Set(ctx, r.tagged(m, current))...)
	}
}

// Delete never empties the zone: Route 53 rejects the call while anyone's records are in it.
func (r *zoneResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m zoneModel
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	_, err := r.client.DeleteHostedZone(ctx, &route53.DeleteHostedZoneInput{Id: m.ID.ValueStringPointer()})
	if _, notEmpty := errors.AsType[*types.HostedZoneNotEmpty](err); notEmpty {
		err = fmt.Errorf("%w\n\nTo replace a zone, give it lifecycle { create_before_destroy = true }, so that its records move to the new one first", err)
	}
	report(&resp.Diagnostics, "Cannot delete the zone", err)
}
