package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/normalize"
)

// An import ID is separated by commas, because a name can hold a slash or an underscore.
var errImportID = errors.New("the ID is ZONE_ID,NAME,TYPE or ZONE_ID,NAME,TYPE,SET_IDENTIFIER; " +
	"for r53plan_records, add ;NAME,TYPE or ;NAME,TYPE,SET_IDENTIFIER for each further record set")

func importID(zoneID string, r record) string {
	parts := []string{zoneID, aws.ToString(r.Name), aws.ToString(r.Type)}
	parts[1] = strings.ReplaceAll(parts[1], ",", `\054`)
	if r.SetIdentifier != nil {
		parts = append(parts, *r.SetIdentifier)
	}
	return strings.Join(parts, ",")
}

func cutZone(id string) (zoneID, keys string) {
	zoneID, keys, _ = strings.Cut(id, ",")
	return zoneID, keys
}

// parseKey returns a record that has only a key. A part that is missing is null.
func parseKey(key string) record {
	name, rest, _ := strings.Cut(key, ",")
	recordType, identifier, _ := strings.Cut(rest, ",")
	return record{Name: nonZero(name), Type: nonZero(recordType), SetIdentifier: nonZero(identifier)}
}

// ImportState takes only the record sets that the ID names. If it took a whole zone, the next
// apply would delete those of every other owner.
func (r *setsResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	zoneID, keys := cutZone(req.ID)
	records, err := r.find(ctx, zoneID, r.shape.splitKeys(keys))
	if err != nil {
		report(&resp.Diagnostics, "Cannot import the record sets", err)
		return
	}
	m := model{ZoneID: tf.StringValue(zoneID), Records: records, Leftovers: tf.ListNull(tf.StringType)}
	resp.Diagnostics.Append(r.shape.encode(ctx, &resp.State, m)...)
}

// find returns the zone's record at each key, in their order.
func (a *account) find(ctx context.Context, zoneID string, keys []string) ([]record, error) {
	if len(keys) == 0 {
		return nil, errImportID
	}
	wanted := make([]record, len(keys))
	for i, key := range keys {
		wanted[i] = parseKey(key)
		if wanted[i].Name == nil || wanted[i].Type == nil {
			return nil, errImportID
		}
	}
	listed, err := a.coordinator.Zone(zoneID).Refresh(ctx, setsOf(wanted...))
	if err != nil {
		return nil, err
	}

	found := keySet(listed)
	var missing []error
	for _, key := range normalize.Keys(setsOf(wanted...)) {
		if !found[key] {
			missing = append(missing, fmt.Errorf("there is no record set %s in zone %q", key, zoneID))
		}
	}
	return recordsOf(listed), errors.Join(missing...)
}
