// Package recordfile reads and writes record sets in the files that people
// have: the JSON or YAML that "aws route53 list-resource-record-sets" prints, a
// bare list of sets in either, and zone files as DNS hosts export them. It also
// reads change batches and saved plans.
//
// A set that a reader drops is a set that the planner deletes, so whatever
// could lose or alter a record is refused with an [*Error] that gives the
// file, the line and the cause. That includes a misspelt or repeated field,
// one page of a longer listing, an empty file, a file for another zone and
// text that has two readings. An explicit empty list is valid.
//
// The readers keep the file's text and order, and leave missing fields nil.
// Normalising names and values and checking Route 53's rules is left to the
// planner. Text changes only as far as Route 53's notation demands: relative
// names become absolute, a zone file's decimal escapes become octal, and its
// records of one name and type become one set.
//
// Files are UTF-8, or UTF-16 with a byte-order mark. They hold at most 128 MiB,
// 250,000 sets and 500,000 values; docs/files.md has the other limits.
package recordfile

import (
	"io"
	"os"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Position is a place in a file.
type Position struct {
	File string // the name given to the reader, or the path of an included file
	Line int    // from 1; 0 for the whole file
}

// String returns "file:line", with unprintable characters escaped.
func (p Position) String() string {
	if p.Line == 0 {
		return text.Escape(p.File)
	}
	return text.Escape(p.File) + ":" + strconv.Itoa(p.Line)
}

// A File is the record sets of a file, and what the reader has to say of them.
type File struct {
	Sets      []types.ResourceRecordSet
	Positions []Position // where each of Sets starts
	Warnings  []*Error   // where the sets differ from the letter of the file
	// Partial is true for a file from [WritePartial]. Planning the whole zone from it would
	// delete the record sets that were left out.
	Partial bool
}

// Load reads all the record sets in r, or none.
//
// The name appears in positions and is the base of $INCLUDE paths. If it ends
// in .json, .yaml or .yml it gives the format; otherwise the content does.
//
// One fault is returned as an [*Error]. Several, up to 50, are joined as by
// [errors.Join], and each is an *Error.
func Load(r io.Reader, name string, opts ...Option) (*File, error) {
	f, _, err := load(r, name, opts)
	return f, err
}

// load also returns what the file says of its zone, even with an error.
func load(r io.Reader, name string, opts []Option) (*File, identity, error) {
	o, err := collect(opts)
	if err != nil {
		return nil, identity{}, inFile(name, err)
	}
	content, err := readText(r, maxBytes)
	if err != nil {
		return nil, identity{}, inFile(name, err)
	}
	notes, cutShort := readExportNotes(content)
	f, zone, err := readFormat(content, name, o)
	found := identity{zone: zone, notes: notes}
	switch {
	case cutShort != nil:
		return nil, identity{notes: notes}, inFile(name, cutShort) // its origin may be cut too
	case err != nil:
		return nil, found, err
	}
	if err := checkNames(f.Sets, f.Positions, o.zone); err != nil {
		return nil, found, err
	}
	f.Partial = notes.partial
	found.fromSOA = visibilityFromSOA(f.Sets)
	return f, found, nil
}

func loadPath(path string, opts []Option) (*File, identity, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, identity{}, inFile(path, err)
	}
	defer f.Close()
	return load(f, path, opts)
}

func readFormat(content, name string, o options) (*File, normalize.Name, error) {
	format := formatOf(name, content)
	if format == ZoneFile {
		z := &zoneReader{options: o, names: zoneNames{o.zone, o.undotted}, owners: owners{}}
		f, err := z.read(content, name)
		return f, z.claim, err
	}
	d, err := newDecoder(format, content, name)
	if err != nil {
		return nil, noName, inFile(name, err)
	}
	var l listing
	f, err := l.read(d, o)
	return f, l.zone(), err
}

// Read is [Load] without the positions and the warnings.
func Read(r io.Reader, name string, opts ...Option) ([]types.ResourceRecordSet, error) {
	f, err := Load(r, name, opts...)
	if err != nil {
		return nil, err
	}
	return f.Sets, nil
}

// ReadFile reads the record sets in the file at path, as [Read] does.
func ReadFile(path string, opts ...Option) ([]types.ResourceRecordSet, error) {
	f, _, err := loadPath(path, opts)
	if err != nil {
		return nil, err
	}
	return f.Sets, nil
}
