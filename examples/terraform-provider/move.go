package main

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/normalize"
)

// A change of zone_id is an update. A replacement would leave a gap, even where an ID
// that was unknown in the plan turns out to be the same. No batch spans two zones, so a
// move can stop half way; the attribute "leftovers" then lists the record sets in the other zone.

// holdings are a resource's records, by zone ID. A leftover has only its key.
type holdings map[string][]record

func (m model) exists() bool { return !m.ZoneID.IsNull() }

func (m model) zone() string { return normalize.ZoneID(m.ZoneID.ValueString()) }

func (m model) holdings() holdings {
	held := holdings{}
	if m.exists() {
		// A record with no name is gone, and its resource stays only for the leftovers.
		held[m.zone()] = slices.DeleteFunc(slices.Clone(m.Records), func(r record) bool { return r.Name == nil })
	}
	for _, element := range m.Leftovers.Elements() {
		id, _ := element.(tf.String)
		zoneID, key := cutZone(id.ValueString())
		held[zoneID] = append(held[zoneID], parseKey(key))
	}
	return held
}

// otherZones returns the zones other than home that have any of the records.
func (h holdings) otherZones(home string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h)), func(zoneID string) bool { return zoneID == home || len(h[zoneID]) == 0 })
}

// model undoes [model.holdings], for a resource with the given zone_id.
func (h holdings) model(zoneID tf.String) model {
	m := model{ZoneID: zoneID, Leftovers: tf.ListNull(tf.StringType)}
	m.Records = append([]record{}, h[m.zone()]...) // Terraform would take nil for null.

	var ids []attr.Value
	for _, other := range h.otherZones(m.zone()) {
		for _, r := range h[other] {
			ids = append(ids, tf.StringValue(importID(other, r)))
		}
	}
	if len(ids) > 0 {
		m.Leftovers = tf.ListValueMust(tf.StringType, ids) // Every element is a string.
	}
	return m
}

// plannedLeftovers is unknown if another zone may have to be cleared. That also makes
// Terraform plan an update for as long as there are leftovers.
func plannedLeftovers(prior, planned model) tf.List {
	if len(prior.holdings().otherZones(planned.zone())) > 0 {
		return tf.ListUnknown(tf.StringType)
	}
	return tf.ListNull(tf.StringType)
}

// clearOtherZones removes the record sets from all zones but home, and returns what is still held.
func (r *setsResource) clearOtherZones(ctx context.Context, diags *diag.Diagnostics, held holdings, home string) holdings {
	left := holdings{home: held[home]}
	for _, zoneID := range held.otherZones(home) {
		removed := r.write(ctx, diags, zoneID, held[zoneID], nil)
		left[zoneID] = removed.held
		if isOnlyBlocked(removed.err) {
			// The alias that is in the way may be the next to move, which an error would prevent.
			diags.AddWarning("The next apply removes the record sets from zone "+zoneID, removed.err.Error())
		} else {
			report(diags, "Cannot remove the record sets from zone "+zoneID, removed.err)
		}
	}
	return left
}
