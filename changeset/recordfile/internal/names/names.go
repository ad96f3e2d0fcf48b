// Package names makes the names of a record file absolute.
//
// In a zone file a name with no trailing dot is relative, but many DNS hosts export absolute
// names without one, and Route 53 accepts them so. All names here are in Route 53's notation,
// where a dot within a label is an octal escape. An origin has its trailing dot, or is empty.
package names

import (
	"errors"
	"fmt"
	"strings"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/tld"
	"github.com/r53plan/r53plan/normalize"
)

// A Reading is one of the two meanings of a name with no trailing dot. The zero Reading
// rejects a name that could have both.
type Reading uint8

// The readings.
const (
	Relative Reading = 1
	Absolute Reading = 2
)

// Root is the name of the DNS root, which is a valid origin and not a valid zone.
const Root = "."

var (
	// None is the zero Name, which stands for an unknown or invalid one.
	None normalize.Name

	// ErrAmbiguous is the cause for a name that may be relative or absolute.
	ErrAmbiguous = errors.New("no trailing dot")

	errNoOrigin = diag.Fatalf("there is no origin; add $ORIGIN or give the zone's name")
)

// Choose returns the absolute name that r makes of an undotted one. With its error it returns
// the likelier name, so that the caller can go on to look for other errors.
func (r Reading) Choose(name, origin string) (string, error) {
	switch r {
	case Relative:
		return Complete(name, origin)
	case Absolute:
		return name + ".", nil
	}
	return name + ".", fmt.Errorf("%.300s has %w, so it may mean %.300s. or %.300s.%s; write the one that you mean",
		name, ErrAmbiguous, name, name, origin)
}

// Complete returns the absolute form of a name that is known to be relative unless it has a
// trailing dot. A last label of @ stands for the origin.
func Complete(name, origin string) (string, error) {
	if strings.HasSuffix(name, ".") {
		return name, nil
	}
	if origin == "" {
		return "", fmt.Errorf("the name %.80q is relative and %w", name, errNoOrigin)
	}
	if name == "@" {
		return origin, nil
	}
	return strings.TrimSuffix(name, ".@") + "." + strings.TrimPrefix(origin, Root), nil
}

// IsUndotted reports whether name ends in neither a dot nor the label @.
func IsUndotted(name string) bool {
	return name != "@" && !strings.HasSuffix(name, ".") && !strings.HasSuffix(name, ".@")
}

// IsUndottedMultiLabel reports whether name is undotted and has several labels. A single
// label is never meant as a top-level domain.
func IsUndottedMultiLabel(name string) bool { return IsUndotted(name) && strings.Contains(name, ".") }

// Parse returns [None] for an invalid name.
func Parse(name string) normalize.Name {
	n, _ := normalize.ParseName(name)
	return n
}

// EndsInZone reports whether name is undotted and ends in the zone's name.
func EndsInZone(name string, zone normalize.Name) bool {
	return zone != None && IsUndotted(name) && Parse(name).In(zone)
}

// EndsInTLD reports whether name is undotted and yet looks fully qualified.
func EndsInTLD(name string) bool { return IsUndotted(name) && tld.EndsIn(Parse(name)) }

// WithStar returns a name in Route 53's form with the * that people write for a wildcard.
func WithStar(name string) string { return strings.ReplaceAll(name, dnsname.Star, "*") }

// Owners is the set of names at which a file has records.
type Owners map[normalize.Name]bool

// HasRelative reports whether an undotted name is among the owners when it is read as relative.
func (o Owners) HasRelative(name, origin string) bool {
	n := Parse(name + "." + origin)
	return n != None && o[n]
}
