package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/normalize"
)

// recordAttributes describes a [record]. No attribute forces a replacement, which
// would leave the name without an answer between the delete and the create. None is
// computed or has a validator either: the library infers and checks. That goes for
// missing attributes too, since a required one makes Terraform refuse valid
// configurations, such as a list element that is unknown.
func recordAttributes() map[string]schema.Attribute {
	text := schema.StringAttribute{Optional: true}
	return map[string]schema.Attribute{
		"name":            text,
		"type":            text,
		"set_identifier":  text,
		"health_check_id": text,
		"ttl":             schema.Int64Attribute{Optional: true},
		"values":          schema.ListAttribute{Optional: true, ElementType: tf.StringType},
		"alias": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{
			"name":                   text,
			"zone_id":                text,
			"evaluate_target_health": schema.BoolAttribute{Optional: true},
		}},
		"routing": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{
			"weight":     schema.Int64Attribute{Optional: true},
			"region":     text,
			"failover":   text,
			"multivalue": schema.BoolAttribute{Optional: true},
			"geolocation": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{
				"continent": text, "country": text, "subdivision": text,
			}},
			"geoproximity": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{
				"aws_region": text, "local_zone_group": text, "latitude": text, "longitude": text,
				"bias": schema.Int32Attribute{Optional: true},
			}},
			"cidr": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{
				"collection_id": text, "location": text,
			}},
			"az_affinity": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{
				"location_type": text, "location_id": text,
			}},
		}},
	}
}

func zoneIDAttribute() schema.StringAttribute { return identity(normalize.ZoneID) }

// identity is an attribute that forces a replacement, unless only its spelling changes.
func identity[T comparable](meaning func(string) T) schema.StringAttribute {
	const description = "A change of meaning replaces the resource."
	differs := func(_ context.Context, req planmodifier.StringRequest, resp *stringplanmodifier.RequiresReplaceIfFuncResponse) {
		resp.RequiresReplace = meaning(req.PlanValue.ValueString()) != meaning(req.StateValue.ValueString())
	}
	return schema.StringAttribute{
		Required:      true,
		PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplaceIf(differs, description, description)},
	}
}
