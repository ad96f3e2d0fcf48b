package main

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/zonetags"
)

type r53Provider struct{}

type providerModel struct {
	Endpoint        tf.String `tfsdk:"endpoint"`
	DefaultTTL      tf.Int64  `tfsdk:"default_ttl"`
	Patience        tf.Int32  `tfsdk:"patience"`
	DefaultTags     tf.Map    `tfsdk:"default_tags"`
	AllowApexChange tf.Bool   `tfsdk:"allow_apex_change"`
}

// An account is what the resources of one provider block share. Each embeds it.
type account struct {
	client          *route53.Client
	coordinator     *live.Coordinator
	planOptions     []changeset.Option
	defaultTags     zonetags.Draft
	allowApexChange bool
}

func (a *account) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	if shared, ok := req.ProviderData.(account); ok {
		*a = shared
	}
}

func (r53Provider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "r53plan"
}

func (r53Provider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"endpoint":          schema.StringAttribute{Optional: true, Description: "A URL to use in place of Route 53's."},
		"default_ttl":       schema.Int64Attribute{Optional: true, Description: "The TTL of records that have none."},
		"patience":          schema.Int32Attribute{Optional: true, Description: "The seconds that a record waits for another resource that blocks it or replaces it."},
		"default_tags":      schema.MapAttribute{Optional: true, ElementType: tf.StringType, Description: "Tags for every zone."},
		"allow_apex_change": schema.BoolAttribute{Optional: true, Description: "Lets resources take over and write the apex NS and SOA."},
	}
}

func (r53Provider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var m providerModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	if m.Endpoint.IsUnknown() || m.DefaultTTL.IsUnknown() || m.Patience.IsUnknown() || m.AllowApexChange.IsUnknown() {
		resp.Diagnostics.AddError("Unknown provider setting", "Only default_tags may depend on values that are known after apply.")
		return
	}
	cfg, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"))
	report(&resp.Diagnostics, "Cannot load the AWS configuration", err)
	defaultTags, err := tagDraft(m.DefaultTags)
	report(&resp.Diagnostics, "Invalid default tags", err)
	if resp.Diagnostics.HasError() {
		return
	}

	a := account{defaultTags: defaultTags, allowApexChange: m.AllowApexChange.ValueBool()}
	a.client = route53.NewFromConfig(cfg, func(o *route53.Options) {
		if !m.Endpoint.IsNull() {
			o.BaseEndpoint = m.Endpoint.ValueStringPointer()
		}
	})
	if !m.DefaultTTL.IsNull() {
		a.planOptions = append(a.planOptions, changeset.DefaultTTL(m.DefaultTTL.ValueInt64()))
	}
	if a.allowApexChange {
		a.planOptions = append(a.planOptions, changeset.Allow(changeset.ApexChange))
	}
	opts := []live.Option{live.PlanWith(a.planOptions...)}
	if !m.Patience.IsNull() {
		opts = append(opts, live.Patience(time.Duration(m.Patience.ValueInt32())*time.Second))
	}
	a.coordinator = live.NewCoordinator(a.client, opts...)
	resp.ResourceData = a
}

func (r53Provider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return &setsResource{shape: oneSet{}} },
		func() resource.Resource { return &setsResource{shape: manySets{}} },
		func() resource.Resource { return &zoneResource{} },
	}
}

func (r53Provider) DataSources(context.Context) []func() datasource.DataSource { return nil }
