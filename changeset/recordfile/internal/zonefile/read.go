// Package zonefile reads and writes record sets as zone files (RFC 1035, section 5), with the
// additions of the DNS hosts that export them.
//
// A file is read in two stages. The first turns its entries into records. The second completes
// their targets and settles their TTLs, because what those mean can depend on a later line.
package zonefile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/normalize"
)

// Options say how to read a zone file.
type Options struct {
	Origin       string         // the origin until the file gives one: with its trailing dot, or empty
	Zone         normalize.Name // the zone that the file must be for, or zero for any
	Undotted     names.Reading
	AllowInclude bool
}

// A record is one line of data. The targets in its value may still be relative.
type record struct {
	source *source
	line   int
	origin string
	owner  owner
	rrType types.RRType
	ttl    *int64 // shared between records; nil if nothing gives one
	value  string
}

func (r *record) position() diag.Position { return diag.Position{File: r.source.name, Line: r.line} }

// An owner is the absolute name of a record.
type owner struct {
	text string // as the file writes it
	name normalize.Name
}

// A reader gathers the records of a zone file and its includes.
type reader struct {
	Options
	resolver resolver
	ttl      defaultTTL

	records []record
	owners  names.Owners
	sources []*source
	errs    diag.Collector
	sawType bool // whether any line had a record type, which shows that this is a zone file

	// The zone that the file says it is for: its first SOA's, or else that of the
	// $ORIGIN before its first record.
	declared      normalize.Name
	declaredAt    diag.Position
	declaredBySOA bool

	made           limit.Tally
	bytesRead      int
	generated      int
	generatedBytes int
}

// A fileState is the part of the state that an included file does not pass back.
type fileState struct {
	*source
	depth  int
	origin string // absolute, or empty if there is none
	owner  *owner // of the previous record
}

const expected = `a zone file, with records such as "www 300 IN A 192.0.2.1", or record sets in JSON or YAML`

// Read reads the text of the named zone file, and the files that it includes.
func Read(text, name string, o Options) content.Records {
	z := &reader{Options: o, resolver: resolver{o.Zone, o.Undotted}, owners: names.Owners{}}
	z.readFile(&fileState{source: &source{name: name}, origin: o.Origin}, text)
	if err := z.checkWholeFile(name); err != nil {
		return content.Records{Zone: z.declared, Errors: []*diag.Error{err}}
	}
	warnings := completeRecords(z.records, z.resolver, z.owners, &z.errs)
	if z.errs.Len() > 0 {
		return content.Records{Zone: z.declared, Errors: z.errs.Errors()}
	}
	warnings = append(warnings, applyCloudflareRules(z.records, z.sources)...)
	result := makeSets(z.records)
	result.Zone = z.declared
	result.Warnings = append(result.Warnings, warnings...)
	slices.SortStableFunc(result.Warnings, diag.Compare)
	return result
}

// checkWholeFile returns the one error for a file in which every line would be wrong, or
// that has no records.
func (z *reader) checkWholeFile(name string) *diag.Error {
	switch {
	case z.isForOtherZone():
		return diag.OtherZone(z.declaredAt, z.declared, z.Zone)
	case !z.sawType && z.errs.Has(errNotAType):
		first := z.errs.First()
		return first.Position().Errorf("expected %s (%w)", expected, first.Err)
	case len(z.records) == 0 && z.errs.Len() == 0:
		return diag.InFile(name, diag.ErrEmpty)
	}
	return nil
}

func (z *reader) isForOtherZone() bool {
	if z.Zone == names.None || z.declared == names.None {
		return false
	}
	if z.declaredBySOA {
		return z.declared != z.Zone
	}
	// An origin may lie below the zone, or above it if the names lead back in.
	outside := func(r record) bool { return !r.owner.name.In(z.Zone) }
	return !z.declared.In(z.Zone) && slices.ContainsFunc(z.records, outside)
}

// declareZone records the zone that the file says it is for. It stands in for the
// caller's, if the caller gave none.
func (z *reader) declareZone(zone normalize.Name, at diag.Position) {
	z.declared, z.declaredAt = zone, at
	z.resolver.zone = cmp.Or(z.Zone, zone)
}

// note records err unless it is nil. A signed zone gets one error for all its signatures.
func (z *reader) note(f *fileState, line int, err error) {
	if err == nil || errors.Is(err, errSigned) && z.errs.Has(errSigned) {
		return
	}
	z.errs.Add(diag.Position{File: f.name, Line: line}.Wrap(err))
}

func (z *reader) readFile(f *fileState, text string) {
	z.bytesRead += len(text)
	z.sources = append(z.sources, f.source)
	s := scanner{rest: text, line: 1}
	var e entry
	empty := true
	for s.rest != "" && !z.errs.Stopped() {
		s.scan(&e)
		for _, comment := range e.comments {
			f.learn(comment, e.line)
			z.note(f, e.line, checkComment(comment))
		}
		empty = empty && len(e.fields) == 0
		z.note(f, e.line, z.readEntry(f, e))
	}
	if empty && z.errs.Len() == 0 {
		z.note(f, 0, diag.ErrEmpty)
	}
}

func (z *reader) readEntry(f *fileState, e entry) error {
	switch {
	case len(e.fields) == 0:
		return e.err
	case e.fields[0][0] == '#' || strings.HasPrefix(e.fields[0], "//"):
		return errors.New("comments in a zone file start with a semicolon")
	case e.err != nil:
		if !e.indented {
			f.owner = &owner{} // so that the indented lines after it are not errors too
		}
		return e.err
	case e.fields[0][0] == '$':
		return z.readDirective(f, e)
	case isTransferSignature(e.fields):
		return nil
	}
	return z.readRecord(f, e)
}

func (z *reader) readRecord(f *fileState, e entry) error {
	fields := e.fields
	if !e.indented {
		fields = fields[1:]
	}
	h, data, err := parseHeader(fields)
	if err != nil {
		if !e.indented {
			f.owner = &owner{}
		}
		if e.indented && errors.Is(err, errNotAType) {
			return fmt.Errorf("%w; if it is the record's name, remove the space before it", err)
		}
		return err
	}
	z.sawType = true
	z.note(f, e.line, z.readOwner(f, e, h))
	if f.windows {
		z.note(f, e.line, checkWindowsEscapes(e.fields))
	}
	if h.rrType == types.RRTypeSoa && !z.declaredBySOA {
		z.declaredBySOA = true
		z.declareZone(f.owner.name, diag.Position{File: f.name, Line: e.line})
	}
	value, err := recordValue(h.rrType, data, e.adjacentComment)
	if err != nil {
		return err
	}
	if h.rrType == types.RRTypeSoa {
		z.ttl = z.ttl.afterSOA(h, soaMinimum(value), f.windows)
	}
	z.ttl = z.ttl.after(h)
	*content.Extend(&z.records) = record{f.source, e.line, f.origin, *f.owner, h.rrType, cmp.Or(h.ttl, z.ttl.ttl), value}
	z.made.Values++
	z.made.Bytes += len(f.owner.text) + len(value)
	return z.made.Check()
}

// readOwner sets f.owner to the name of the record in e, even if that has an error.
func (z *reader) readOwner(f *fileState, e entry, h header) error {
	if e.indented && f.owner != nil {
		return nil
	}
	f.owner = &owner{}
	switch {
	case e.indented:
		return errors.New("the line is indented, so it takes the name of the record before it, but there is none")
	case e.fields[0] == "IN" && !h.hasClass:
		return errors.New(`IN may be the record's name or its class; write "in" for the name, or indent the line to continue the name before it`)
	}
	written, err := octalName(e.fields[0])
	if err != nil {
		return err
	}
	if h.rrType == types.RRTypeSoa && written == "@" && f.origin == names.Root {
		// Cloudflare's older exports mean the zone by this, and the root is no hosted zone.
		written = cmp.Or(f.domain, z.Zone).String()
		if written == "" {
			return diag.Fatalf("the SOA is at the root, as in an older export from Cloudflare; write the zone's name in place of @")
		}
	}
	absolute := z.resolver.owner
	if h.rrType == types.RRTypeSoa {
		absolute = z.resolver.soaOwner
	}
	text, ambiguous := absolute(written, f.origin)
	name, invalid := normalize.ParseName(text)
	f.owner.text, f.owner.name = text, name
	z.owners[name] = true
	return cmp.Or(ambiguous, invalid)
}
