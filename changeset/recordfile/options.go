package recordfile

import (
	"fmt"
	"strings"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/zonefile"
	"github.com/r53plan/r53plan/normalize"
)

// An Option changes how record sets are read.
type Option func(*options)

// options has the options of a zone file, of which those of JSON and YAML are a subset.
type options zonefile.Options

// A Reading is one of the two meanings of a name with no trailing dot. The zero Reading is
// neither, and rejects a name that could have both.
type Reading uint8

// The readings of "mx.example.net" in the zone example.com.
const (
	Relative Reading = Reading(names.Relative) // mx.example.net.example.com., as BIND reads it
	Absolute Reading = Reading(names.Absolute) // mx.example.net., as some DNS hosts mean it
)

// Origin names the zone that the file is meant for. A file whose Origin field,
// $ORIGIN or SOA shows that it is for another zone is rejected, as is one whose
// names are all full names outside the zone.
//
// It also completes a zone file's relative names until the file gives an
// $ORIGIN. Without either, a relative name is an error.
func Origin(zone string) Option {
	return func(o *options) { o.Origin = strings.TrimSpace(zone) }
}

// Undotted chooses the reading of every name that would be rejected with [ErrAmbiguousName].
func Undotted(r Reading) Option {
	return func(o *options) { o.Undotted = names.Reading(r) }
}

// AllowInclude lets a zone file's $INCLUDE read other files, relative to the
// including file. Use it only for trusted input: any path can be named, and
// errors quote what they find there.
func AllowInclude() Option {
	return func(o *options) { o.AllowInclude = true }
}

func collect(opts []Option) (options, error) {
	var o options
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	if o.Undotted > names.Absolute {
		return o, fmt.Errorf("the reading %d is neither Relative nor Absolute", o.Undotted)
	}
	if o.Origin == "" || o.Origin == names.Root {
		return o, nil
	}
	zone, err := normalize.ParseName(o.Origin)
	if err != nil {
		return o, fmt.Errorf("the origin %.80q is not a domain name", o.Origin)
	}
	o.Zone = zone
	o.Origin = strings.TrimSuffix(o.Origin, ".") + "."
	return o, nil
}
