// Package fullname tells a fully qualified name that lacks its trailing dot from a relative
// one. It is apart from package dnsname so that the planner does not link the public suffix list.
package fullname

import (
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/r53plan/r53plan/normalize"
)

// Likely reports whether a name has several labels and ends in a top-level domain of the
// Internet, as mx.example.net does and mx.internal does not.
func Likely(name normalize.Name) bool {
	if name.Parent() == (normalize.Name{}) {
		return false
	}
	// An unlisted last label is returned as a suffix too, but alone and not as ICANN's.
	suffix, icann := publicsuffix.PublicSuffix(name.Bare())
	return icann || strings.Contains(suffix, ".")
}
