package recordfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/r53plan/r53plan/internal/tld"
	"github.com/r53plan/r53plan/normalize"
)

// In a zone file a name with no final dot is relative, but many DNS hosts
// export absolute names without one, as Route 53 itself takes them. The names
// in this file are all in Route 53's notation, where a dot is never escaped.

// A Reading is one of the two meanings of a name with no final dot. The zero
// Reading is neither, and refuses the names that could have both.
type Reading uint8

// The readings of "mx.example.net" in the zone example.com.
const (
	Relative Reading = iota + 1 // mx.example.net.example.com., as BIND reads it
	Absolute                    // mx.example.net., as some DNS hosts mean it
)

// ErrAmbiguousName is the cause of refusing a name that has no final dot and
// may be [Relative] or [Absolute]. [Undotted] settles it.
var ErrAmbiguousName = errors.New("no final dot")

var errNoOrigin = finalf("there is no origin; add $ORIGIN or give the zone's name")

const root = "."

var noName normalize.Name

// choose returns the name that r makes of an undotted one. With its error comes
// the likelier name, so that the caller can go on to look for other faults.
func (r Reading) choose(name, origin string) (string, error) {
	switch r {
	case Relative:
		return complete(name, origin)
	case Absolute:
		return name + ".", nil
	}
	return name + ".", fmt.Errorf("%.300s has %w, so it may mean %.300s. or %.300s.%s; write the one that you mean",
		name, ErrAmbiguousName, name, name, origin)
}

// complete returns the absolute form of a name that is known to be relative
// unless it has a final dot. A last label of @ stands for the origin.
func complete(name, origin string) (string, error) {
	if strings.HasSuffix(name, ".") {
		return name, nil
	}
	if origin == "" {
		return "", fmt.Errorf("the name %.80q is relative and %w", name, errNoOrigin)
	}
	if name == "@" {
		return origin, nil
	}
	return strings.TrimSuffix(name, ".@") + "." + strings.TrimPrefix(origin, root), nil
}

// isUndotted reports whether name ends in neither a dot nor the label @.
func isUndotted(name string) bool {
	return name != "@" && !strings.HasSuffix(name, ".") && !strings.HasSuffix(name, ".@")
}

// isUndottedPath reports whether name is undotted and has several labels. A
// single label is never meant as a top-level domain.
func isUndottedPath(name string) bool {
	return isUndotted(name) && strings.Contains(name, ".")
}

// parsed returns the zero Name for an invalid one.
func parsed(name string) normalize.Name {
	n, _ := normalize.ParseName(name)
	return n
}

// endsInZone reports whether name is undotted and ends in the zone's name.
func endsInZone(name string, zone normalize.Name) bool {
	return zone != noName && isUndotted(name) && parsed(name).In(zone)
}

// endsInTLD reports whether name has several labels, of which the last is a
// top-level domain of the Internet, and no final dot.
func endsInTLD(name string) bool { return isUndotted(name) && tld.EndsIn(parsed(name)) }

// owners are the names at which a file has records.
type owners map[normalize.Name]bool

// hasRelative reports whether an undotted name is among them when read as relative.
func (o owners) hasRelative(name, origin string) bool {
	n := parsed(name + "." + origin)
	return n != noName && o[n]
}
