package main

import (
	"context"
	"crypto/rand"
	"errors"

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
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id": schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"name": identity(func(s string) normalize.Name {
			name, _ := normalize.ParseName(s) // ModifyPlan reports it
			return name
		}),
		"tags":     schema.MapAttribute{Optional: true, ElementType: tf.StringType},
		"tags_all": schema.MapAttribute{Computed: true, ElementType: tf.StringType, Description: "The tags over the provider's defaults."},
	}
}

func (r *zoneResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var m zoneModel
	if req.Plan.Raw.IsNull() || failed(&resp.Diagnostics, req.Plan.Get(ctx, &m)) {
		return
	}
	if _, err := normalize.ParseName(m.Name.ValueString()); !m.Name.IsUnknown() {
		report(&resp.Diagnostics, "Invalid zone name", err)
	}
	if own, err := tagDraft(m.Tags); !report(&resp.Diagnostics, "Invalid tags", err) {
		m.TagsAll = tagMap(zonetags.MergeDrafts(r.defaultTags, own))
		resp.Diagnostics.Append(resp.Plan.Set(ctx, m)...)
	}
}

func (r *zoneResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m zoneModel
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &m)) {
		return
	}
	name, _ := normalize.ParseName(m.Name.ValueString()) // ModifyPlan has checked it
	out, err := r.client.CreateHostedZone(ctx, &route53.CreateHostedZoneInput{Name: new(name.String()), CallerReference: new(rand.Text())})
	if report(&resp.Diagnostics, "Cannot create the zone", err) {
		return
	}
	m.ID = tf.StringValue(normalize.ZoneID(aws.ToString(out.HostedZone.Id)))
	// The zone exists now, whatever becomes of its tags.
	resp.Diagnostics.Append(resp.State.Set(ctx, r.tagged(m, nil))...)
	r.setTags(ctx, &resp.Diagnostics, m, &resp.State)
}

func (r *zoneResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m zoneModel
	if !failed(&resp.Diagnostics, req.Plan.Get(ctx, &m)) {
		r.setTags(ctx, &resp.Diagnostics, m, &resp.State)
	}
}

func (r *zoneResource) setTags(ctx context.Context, diags *diag.Diagnostics, m zoneModel, state *tfsdk.State) {
	zone := r.coordinator.Zone(m.ID.ValueString())
	all, _ := tagDraft(m.TagsAll) // ModifyPlan has checked them
	if report(diags, "Cannot change the tags", zone.SetTags(ctx, all.Known)) {
		// Some of the requests may have gone through.
		current, err := zone.Tags(ctx)
		if report(diags, "Cannot read the tags", err) {
			return
		}
		m = r.tagged(m, current)
	}
	diags.Append(state.Set(ctx, m)...)
}

// tagged returns m for a zone that has the given tags.
func (r *zoneResource) tagged(m zoneModel, current map[string]string) zoneModel {
	configured, _ := tagDraft(m.Tags) // only the keys count
	m.Tags = tagMap(zonetags.Draft{Known: zonetags.Own(current, r.defaultTags.Known, configured.Known)})
	m.TagsAll = tagMap(zonetags.Draft{Known: withoutAWS(current)})
	return m
}

func (r *zoneResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m zoneModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		return
	}
	current, err := r.coordinator.Zone(m.ID.ValueString()).Tags(ctx)
	if _, gone := errors.AsType[*types.NoSuchHostedZone](err); gone {
		resp.State.RemoveResource(ctx)
	} else if !report(&resp.Diagnostics, "Cannot read the tags", err) {
		resp.Diagnostics.Append(resp.State.Set(ctx, r.tagged(m, current))...)
	}
}

// Delete never empties the zone: Route 53 refuses while anyone's records are in it.
func (r *zoneResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m zoneModel
	if !failed(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		_, err := r.client.DeleteHostedZone(ctx, &route53.DeleteHostedZoneInput{Id: m.ID.ValueStringPointer()})
		report(&resp.Diagnostics, "Cannot delete the zone", err)
	}
}
