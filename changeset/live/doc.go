// Package live reads and changes Route 53 hosted zones through the SDK's client.
//
// Most programs need one call. Give [Zone.Patch] the changes that you would have sent to
// ChangeResourceRecordSets, in any order and of any number:
//
//	zone := live.Open(route53.NewFromConfig(cfg), "Z0123456789ABC")
//	result, err := zone.Patch(ctx, changes)
//
// It checks them against the zone, orders them, splits them into batches and sends them.
// One invalid change fails the call, unless you pass [changeset.SkipInvalid].
//
// # Ways to write
//
// Each of these methods of a [Zone] reads, plans and sends. Choose by what you have:
//
//	You have                                   Call
//	a list of CREATEs, UPSERTs and DELETEs     Patch, or PatchFrom if you have just read the zone
//	all the record sets that should exist      Sync, which deletes the others in its Scope
//	record sets to write, and keys to delete   Change
//	a value to add, such as an ACME token      AddValue; later RemoveValue
//	a function from old record sets to new     Edit
//
// # Reviewing a plan first
//
// The methods of a [Snapshot] only plan, and never change the zone. Get one from [Zone.Read],
// call [Snapshot.Plan] or [Snapshot.Patch], show or save the plan, and give it to
// [Zone.Apply]. Every call that sends returns a [Result], which can be undone.
//
// # Several zones
//
// [ListZones] returns a [Directory], which finds the zone of a name, and reads, plans and
// changes many zones in one call.
//
// # An ACME token
//
// Find the public zone that holds the name, add the token, and remove it after validation:
//
//	zones, err := live.ListZones(ctx, client, live.WaitInSync(5*time.Minute))
//	public := zones.Where(func(z changeset.Zone) bool { return !z.Private })
//	found, err := public.Find(name) // such as "_acme-challenge.www.example.com"
//	zone := public.Open(found.ID)
//	result, err := zone.AddValue(ctx, name, types.RRTypeTxt, 60, token)
//	result, err = zone.RemoveValue(ctx, name, types.RRTypeTxt, token)
//
// # Only for Terraform providers
//
// Other programs can ignore [Coordinator], [Gather], [Patience], [Zone.Preview],
// [Snapshot.Preview], [Snapshot.Resolve], [Zone.Refresh] and [Result.Held].
//
// # Permissions
//
// Only ListResourceRecordSets and ChangeResourceRecordSets must be permitted. Without
// GetHostedZone and ListResourceRecordSetProtections, a guardrail or a protection shows
// only when Route 53 rejects a batch.
package live
