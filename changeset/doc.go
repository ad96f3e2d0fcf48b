// Package changeset turns what should become of a Route 53 zone into change batches
// that the service accepts.
//
// [Diff] takes the record sets that the zone should have, and [Patch] the changes that
// a tool was going to send. Each returns a [Plan], or every [Problem] at once. A plan is:
//
//   - Valid: Route 53 accepts each batch, in order, as far as the listing and
//     the [Zone] reveal. IAM, quotas and missing health checks can still refuse.
//   - Quiet: two spellings of one meaning make no change.
//   - Atomic: a plan that fits one batch is one batch. In a longer plan, the
//     changes at one name share a batch, and whatever resolves both before and
//     after the plan resolves after every batch.
//   - Guarded: an update deletes the set exactly as listed and creates the new
//     one, so a stale batch fails instead of overwriting someone's edit.
//   - Small: it touches only sets that differ, in close to the fewest batches.
//   - Deterministic: the order of the input does not matter. Inputs are never
//     modified, and a plan shares no memory with them.
//   - Reversible: see [Plan.Inverse].
//
// [NewPreview] plans before all values are known, and [Audit] finds what does not
// resolve in a zone as it stands. The package does no I/O; package live reads zones and
// applies plans.
package changeset
