package main

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Route 53 creates and deletes the apex NS and SOA with their zone. So creating a resource for
// one takes it over, if allow_apex_change is set, and destroying the resource only forgets it.

// apexSets says what an edit does about the apex NS and SOA, beyond changing them.
type apexSets struct {
	forgotten []normalize.Key    // These are in the state, and no longer desired.
	rejected  changeset.Problems // These are desired, but neither in the state nor allowed.
}

// newEdit returns the edit from before to after. It owns the apex record sets that it
// takes over, and not those that it forgets.
func (a *account) newEdit(ctx context.Context, zoneID string, before, after []record) (edit, apexSets, error) {
	e := edit{zoneID: zoneID, before: before, after: after, owned: setsOf(before...)}
	desired := setsOf(after...)
	keys, err := a.apexKeys(ctx, zoneID, slices.Concat(e.owned, desired))
	if err != nil || len(keys) == 0 {
		return e, apexSets{}, err
	}

	var apex apexSets
	held, wanted := keySet(e.owned), keySet(desired)
	for _, key := range keys {
		switch {
		case held[key] == wanted[key]:
		case held[key]:
			apex.forgotten = append(apex.forgotten, key)
			e.owned = slices.DeleteFunc(e.owned, func(s types.ResourceRecordSet) bool { return keyOf(s) == key })
		case a.allowApexChange:
			e.owned = append(e.owned, types.ResourceRecordSet{Name: new(key.Name.String()), Type: key.Type})
		default:
			apex.rejected = append(apex.rejected, &changeset.Problem{
				Rule: rule.ApexValues, Key: key, Index: -1, Cause: "the record set came with the zone, and this resource has not imported it",
			})
		}
	}
	return e, apex, nil
}

// apexKeys returns the keys of the zone's own NS and SOA, or none if no given record set has either type.
func (a *account) apexKeys(ctx context.Context, zoneID string, sets []types.ResourceRecordSet) ([]normalize.Key, error) {
	apexTypes := []types.RRType{types.RRTypeNs, types.RRTypeSoa}
	if !slices.ContainsFunc(sets, func(s types.ResourceRecordSet) bool { return slices.Contains(apexTypes, normalize.Type(s.Type)) }) {
		return nil, nil
	}
	snapshot, err := a.coordinator.Zone(zoneID).ReadNames(ctx)
	if err != nil {
		return nil, err
	}
	name, err := normalize.ParseName(snapshot.Zone().Name)
	if err != nil {
		return nil, err
	}
	return []normalize.Key{{Name: name, Type: types.RRTypeNs}, {Name: name, Type: types.RRTypeSoa}}, nil
}

// splitApexWarnings splits off the warnings that an apex record set is not written. Terraform
// would report it as changed, so the provider makes them errors.
func splitApexWarnings(all changeset.Problems) (apex, warnings changeset.Problems) {
	for _, w := range all {
		if w.Rule == rule.ApexValues {
			apex = append(apex, w)
		} else {
			warnings = append(warnings, w)
		}
	}
	return apex, warnings
}

func warnForgotten(diags *diag.Diagnostics, keys []normalize.Key) {
	for _, key := range keys {
		diags.AddWarning("Record set forgotten, not deleted", key.String()+" stays in the zone as it is: Route 53 removes the apex NS and SOA only with their zone.")
	}
}
