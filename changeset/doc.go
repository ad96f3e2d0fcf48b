// Package changeset turns the record sets that you want in a Route 53 zone into change
// batches that Route 53 accepts. It does no I/O. Most programs need only [Diff]:
//
//	plan, err := changeset.Diff(changeset.Zone{Name: "example.com", ID: zoneID}, current, desired)
//	if err != nil {
//		return err // It lists every problem, and nothing is planned.
//	}
//	fmt.Print(plan)
//	for _, batch := range plan.Batches() {
//		// Send batch with ChangeResourceRecordSets, and stop at the first error.
//	}
//
// Current and desired are the SDK's []types.ResourceRecordSet, with full names. To have the
// zone read and the batches sent for you, with retries, use package
// [github.com/r53plan/r53plan/changeset/live], which takes the same options.
//
// # Which call
//
//   - [Diff], when you know the record sets that the zone should have.
//   - [Patch], when you already build a list of CREATE, DELETE and UPSERT changes.
//   - [DiffZones], when several zones change together, such as a parent and its child.
//   - [Audit], [AuditDesired] and [AuditZones], to find faults without changing anything.
//   - [NewPreview], only in a Terraform provider, to plan before all values are known. Nothing
//     else needs [Draft], [DraftZone], [Field], [Effect], [Outcome], [Drift] or [ExpectOthers].
//
// # Which record sets are yours
//
// With no option, Diff deletes every record set that desired lacks. In a shared zone, use:
//
//   - [Own], when you keep a list of the record sets that you wrote.
//   - [Only], to apply the part of desired that matches a pattern.
//   - [Ignore], to leave alone the names that match a pattern.
//   - [Manage], when only a function can tell what is yours.
//   - [KeepOtherTools], to leave alone the records of ACM and external-dns.
//   - [NoRemovals], to add and update only.
//
// A plan that looks like an accident, such as one that deletes most of the zone, is rejected
// unless you [Allow] it.
//
// # What a plan promises
//
//   - Valid: Route 53 accepts each batch, in order, as far as current and the [Zone]
//     reveal. IAM, quotas and missing health checks can still make it reject one.
//   - Idempotent: equivalent forms of a name or a value make no change.
//   - Atomic: a plan that fits one batch is one batch. In a longer plan, the changes at one
//     name share a batch, and whatever resolves both before and after the plan resolves
//     after every batch.
//   - Conditional: an update deletes the current record set and creates the new one, so a
//     stale batch fails instead of overwriting someone's edit. The exceptions are the apex
//     NS and SOA, [PreferUpsert], and an UPSERT that you give to Patch.
//   - Small: it touches only record sets that differ, in close to the fewest batches.
//   - Deterministic: the order of the input does not matter. Inputs are never modified, and
//     a plan shares no memory with them.
//   - Reversible: see [Plan.Inverse].
package changeset
