// Package endtoend runs the planner's cases against a Route 53 endpoint.
//
// TestScratchZone is off unless R53PLAN_SCRATCH_ZONE_ID names a hosted zone that it
// may write to. The endpoint and credentials come from the SDK's usual configuration:
//
//	R53PLAN_SCRATCH_ZONE_ID=Z0000000EXAMPLE go test -count=1 -v -run TestScratchZone ./internal/endtoend
//
// Each case runs under a random subdomain, r53plan-XXXX, changes nothing outside it,
// and empties it afterwards, even after a failure or Ctrl-C.
package endtoend
