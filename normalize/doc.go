// Package normalize gives Route 53 names, alias targets and values one
// spelling, and compares record sets by meaning.
//
// A set has three spellings. The caller's may be anything that means the right
// thing. [Mend] changes it only as far as the service needs, and that is what to
// send. [Canonical] is the same for all sets of one meaning, and is for display
// and hashing; [Equal] compares without building it.
//
// The package does no I/O, and no input makes it panic.
package normalize
