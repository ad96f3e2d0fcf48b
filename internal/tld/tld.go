// Package tld tells whether a name that was written without a trailing dot looks like a
// full name. The planner cannot use it, because it links the public suffix list.
package tld

import (
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/r53plan/r53plan/normalize"
)

// EndsIn reports whether name has several labels, of which the last is a top-level domain
// of the Internet. A single label is never meant as one.
func EndsIn(name normalize.Name) bool {
	if !strings.Contains(name.Bare(), ".") {
		return false
	}
	// An unlisted last label is returned as a suffix too, but alone and not as ICANN's.
	suffix, icann := publicsuffix.PublicSuffix(name.Bare())
	return icann || strings.Contains(suffix, ".")
}
