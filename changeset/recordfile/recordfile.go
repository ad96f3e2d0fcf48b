// Package recordfile reads and writes record sets in the files that people have: the JSON or
// YAML that "aws route53 list-resource-record-sets" prints, a bare list of record sets in
// either, and zone files as DNS hosts export them.
//
// Most programs need only [ReadFile]:
//
//	desired, err := recordfile.ReadFile("example.com.yaml", recordfile.Origin("example.com"))
//
// The other calls are for these jobs:
//
//   - [Read] reads from an [io.Reader].
//   - [Load] also returns each record set's line, and the file's warnings. With [Describe],
//     the planner's problems then name "file:line".
//   - [Write] exports a zone.
//   - [ReadDir] and [FileNames] handle a folder with a file for each zone.
//   - [LoadChanges] reads the AWS CLI's change batches, for [changeset.Patch].
//   - [LoadPlan] and [WritePlan] read and write a saved plan.
//
// The planner deletes a record set that is missing from the desired ones. So whatever could
// lose or alter a record is rejected, with an [*Error] that gives the file, the line and the
// cause. That includes a misspelt or repeated field, one page of a longer list, an export that
// was cut short, an empty file, a file for another zone, and text that has two readings. An
// explicit empty list is valid.
//
// The readers keep the file's text and order, and leave missing fields nil; the planner
// normalizes names and values and checks Route 53's rules. Text changes only as far as
// Route 53's notation demands: relative names become absolute, a zone file's decimal escapes
// become octal, and its records of one name and type become one record set.
//
// Files are UTF-8, or UTF-16 with a byte-order mark. They hold at most 128 MiB, 250,000 record
// sets and 500,000 values; docs/files.md has the other limits.
package recordfile

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/awscli"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/zonefile"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A File is the record sets of a file, with their positions and the reader's warnings.
type File struct {
	Sets      []types.ResourceRecordSet
	Positions []Position // where each of Sets starts
	Warnings  []*Error   // where the reader had to interpret the file, as with mixed TTLs
	// Partial is true for a file that was written as [Partial]. Planning the whole zone from it
	// would delete the record sets that were left out.
	Partial bool
}

// ReadFile returns all the record sets in the file at path, or none. Use this when the record
// sets are all that you need. The format and the errors are as for [Load].
func ReadFile(path string, opts ...Option) ([]types.ResourceRecordSet, error) {
	f, _, err := loadPath(path, opts)
	if err != nil {
		return nil, err
	}
	return f.Sets, nil
}

// Read is [ReadFile] for a reader. Use this when the text is not in a file, such as a request's
// body or standard input. The name is as for [Load].
func Read(r io.Reader, name string, opts ...Option) ([]types.ResourceRecordSet, error) {
	f, err := Load(r, name, opts...)
	if err != nil {
		return nil, err
	}
	return f.Sets, nil
}

// Load is [Read] with each record set's position and the file's warnings. Use this when a
// person wrote the file and will read the result.
//
// The name appears in positions and is the base of $INCLUDE paths. If it ends in .json, .yaml
// or .yml it gives the format; otherwise the content does.
//
// A single error is an [*Error]. Several, up to 50, are joined as by [errors.Join], and each
// is an *Error.
func Load(r io.Reader, name string, opts ...Option) (*File, error) {
	f, _, err := load(r, name, opts)
	return f, err
}

// load is Load that also returns what the file says of its zone, even with an error.
func load(r io.Reader, name string, opts []Option) (*File, identity, error) {
	o, err := collect(opts)
	if err != nil {
		return nil, identity{}, inFile(name, err)
	}
	body, err := content.ReadText(r, limit.Bytes)
	if err != nil {
		return nil, identity{}, inFile(name, err)
	}
	notes, err := content.ReadNotes(body)
	if err != nil {
		return nil, identity{notes: notes}, inFile(name, err)
	}
	format := formatOf(name, body)
	records := readRecords(format, body, name, o)
	found := identity{zone: records.Zone, notes: notes, fromSOA: visibilityFromSOA(records.Sets)}
	found.isExport = format != ZoneFile && content.FindSOA(records.Sets) != nil
	if len(records.Errors) > 0 {
		return nil, found, joinErrors(records.Errors)
	}
	if err := checkZone(records.Sets, records.Positions, o.Zone); err != nil {
		return nil, found, err
	}
	f := &File{Sets: records.Sets, Positions: publicPositions(records.Positions), Partial: notes.Partial || records.Partial}
	for _, w := range records.Warnings {
		f.Warnings = append(f.Warnings, (*Error)(w))
	}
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

func readRecords(format Format, body, name string, o options) content.Records {
	if format == ZoneFile {
		return zonefile.Read(body, name, zonefile.Options(o))
	}
	c, err := newCursor(format, body)
	if err != nil {
		return content.Records{Errors: []*diag.Error{diag.InFile(name, err)}}
	}
	return awscli.ReadSets(c, name, o.Zone, o.Undotted)
}

// checkZone rejects record sets that are all plainly another zone's. Where a name may be meant
// as relative, it leaves the error to the planner, whose message says more.
func checkZone(sets []types.ResourceRecordSet, positions []diag.Position, zone normalize.Name) error {
	mayBelong := func(s types.ResourceRecordSet) bool {
		written := strings.TrimSpace(rrset.Get(s.Name))
		name := names.Parse(written)
		isFull := name.Parent() != names.None && (!names.IsUndotted(written) || names.EndsInTLD(written))
		return !isFull || name.In(zone)
	}
	if len(sets) == 0 || slices.ContainsFunc(sets, mayBelong) {
		return nil
	}
	first := names.Parse(*sets[0].Name)
	return (*Error)(positions[0].Errorf("the file is for another zone: neither %s nor any other name in it is in %s", first, zone))
}
