// Package normalize compares Route 53 record sets by meaning, so that two forms of one name or
// value cause no perpetual diff. Most programs need only [Equal]:
//
//	if !normalize.Equal(listed, desired) {
//		// Route 53 would serve something else.
//	}
//
// Use [ParseName] and [KeyOf] for names and keys that can be compared with == and used in
// maps. Use [Mend] before sending a record set yourself: it changes only what Route 53 would
// reject, such as an unquoted TXT value. Use [Canonical] for display and hashing, as it gives
// all equal record sets one form. Use [QuoteTXT] and [UnquoteTXT] to convert between text and
// a TXT value.
//
// The package does no I/O, and no input makes it panic.
package normalize
