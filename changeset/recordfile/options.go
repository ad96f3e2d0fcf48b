package recordfile

import (
	"fmt"
	"strings"

	"github.com/r53plan/r53plan/normalize"
)

// An Option changes how record sets are read.
type Option func(*options)

type options struct {
	origin       string         // with its final dot, or empty
	zone         normalize.Name // the origin, parsed; zero if there is none
	undotted     Reading
	allowInclude bool
}

// Origin names the zone that the file is meant for. A file whose Origin field,
// $ORIGIN or SOA shows that it is for another zone is refused, as is one whose
// names are all full names outside the zone.
//
// It also completes a zone file's relative names until the file gives an
// $ORIGIN. Without either, a relative name is an error.
func Origin(zone string) Option {
	return func(o *options) { o.origin = strings.TrimSpace(zone) }
}

// Undotted settles every name that would be refused with [ErrAmbiguousName].
func Undotted(r Reading) Option {
	return func(o *options) { o.undotted = r }
}

// AllowInclude lets a zone file's $INCLUDE read other files, relative to the
// including file. Use it only for trusted input: any path can be named, and
// errors quote what they find there.
func AllowInclude() Option {
	return func(o *options) { o.allowInclude = true }
}

func collect(opts []Option) (options, error) {
	var o options
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	if o.undotted > Absolute {
		return o, fmt.Errorf("the reading %d is neither Relative nor Absolute", o.undotted)
	}
	if o.origin == "" || o.origin == root {
		return o, nil
	}
	zone, err := normalize.ParseName(o.origin)
	if err != nil {
		return o, fmt.Errorf("the origin %.80q is not a domain name", o.origin)
	}
	o.zone = zone
	o.origin = strings.TrimSuffix(o.origin, ".") + "."
	return o, nil
}
