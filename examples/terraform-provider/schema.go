package main

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	tf "github.com/hashicorp/terraform-plugin-framework/types"
)

// recordAttributes describes a [record]. No attribute forces a replacement, which
// would stop the name from resolving between the delete and the create. None is
// computed or has a validator either: the library infers and checks. That goes for
// missing attributes too, since a required one makes Terraform reject valid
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
