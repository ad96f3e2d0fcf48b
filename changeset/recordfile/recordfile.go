// Package recordfile reads record sets from the files that people have: the
// JSON or YAML that "aws route53 list-resource-record-sets" prints, a bare
// list of sets in either, and BIND zone files.
//
// A set that a reader drops is a set that the planner deletes, so whatever
// could lose or alter a record is refused with an [*Error] that gives the
// file, the line and the cause. That includes a misspelt or repeated field,
// one page of a longer listing, an empty file and another tool's format. An
// explicit empty list is valid.
//
// The readers keep the file's text and order, and leave missing fields nil.
// Normalising names and values and checking Route 53's rules is left to the
// planner. Zone files change only as far as Route 53's notation demands:
// names become absolute, decimal escapes become octal, and the records of one
// name and type become one set.
//
// Files are UTF-8, or UTF-16 with a byte-order mark, and at most 256 MiB.
package recordfile

import (
	"io"
	"os"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// An Option changes how zone files are read. JSON and YAML ignore it.
type Option func(*options)

type options struct {
	origin  string
	include bool
}

// Origin sets the name that completes a zone file's relative names until the
// file gives an $ORIGIN. Without either, a relative name is an error.
func Origin(zone string) Option {
	return func(o *options) { o.origin = zone }
}

// AllowInclude lets a zone file's $INCLUDE read other files, relative to the
// including file. Use it only for trusted input: any path can be named, and
// errors quote what they find there.
func AllowInclude() Option {
	return func(o *options) { o.include = true }
}

// ReadFile reads the record sets in the file at path, as [Read] does.
func ReadFile(path string, opts ...Option) ([]types.ResourceRecordSet, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	defer f.Close()
	return Read(f, path, opts...)
}

// Read reads all the record sets in r, or returns none and an [*Error].
//
// The name appears in errors and is the base of $INCLUDE paths. If it ends in
// .json, .yaml or .yml it gives the format; otherwise the content does.
func Read(r io.Reader, name string, opts ...Option) ([]types.ResourceRecordSet, error) {
	var o options
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	text, err := readText(r, maxBytes)
	if err != nil {
		return nil, inFile(name, err)
	}
	var sets []types.ResourceRecordSet
	switch formatOf(name, text) {
	case formatJSON:
		sets, err = readJSON(text)
	case formatYAML:
		sets, err = readYAML(text)
	case formatZone:
		sets, err = readZone(text, name, o)
	}
	if err != nil {
		return nil, inFile(name, err)
	}
	return sets, nil
}
