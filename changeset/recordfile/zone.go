package recordfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/normalize"
)

// A zone file is read in two stages. A zoneReader turns its entries into
// records. Only then are their targets completed and their TTLs settled: what a
// target or a TTL means can depend on a later line.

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

func (r *record) position() Position { return Position{r.source.name, r.line} }

// An owner is the absolute name of a record.
type owner struct {
	text string // as the file spells it
	name normalize.Name
}

// A zoneReader gathers the records of a zone file and its includes.
type zoneReader struct {
	options
	names zoneNames
	ttl   defaultTTL

	records []record
	owners  owners
	sources []*source
	faults  faults
	sawType bool // so this is a zone file at all

	// The zone that the file says it is for: its first SOA's, or else that of the
	// $ORIGIN before its first record.
	claim      normalize.Name
	claimAt    Position
	claimIsSOA bool

	made           tally
	bytesRead      int
	generated      int
	generatedBytes int
}

// A zoneFile is the state that an included file does not pass back.
type zoneFile struct {
	*source
	depth  int
	origin string // absolute, or empty if there is none
	owner  *owner // of the previous record
}

const aZoneFile = `a zone file, with records such as "www 300 IN A 192.0.2.1", or record sets in JSON or YAML`

func (z *zoneReader) read(text, name string) (*File, error) {
	z.readFile(&zoneFile{source: &source{name: name}, origin: z.origin}, text)
	switch {
	case z.isForOtherZone():
		return nil, otherZone(z.claimAt, z.claim, z.zone)
	case !z.sawType && z.faults.has(errNotAType):
		// Every line of another kind of file would be a fault.
		first := z.faults.found[0]
		return nil, Position{first.File, first.Line}.error(fmt.Errorf("expected %s (%w)", aZoneFile, first.Err))
	case z.faults.stopped:
		return nil, z.faults.err()
	case len(z.records) == 0 && len(z.faults.found) == 0:
		return nil, inFile(name, errEmpty)
	}
	warnings := completeRecords(z.records, z.names, z.owners, &z.faults)
	if err := z.faults.err(); err != nil {
		return nil, err
	}
	warnings = append(warnings, undoCloudflare(z.records, z.sources)...)
	f, err := makeSets(z.records)
	if err != nil {
		return nil, err
	}
	f.Warnings = append(f.Warnings, warnings...)
	slices.SortStableFunc(f.Warnings, byPosition)
	return f, nil
}

func (z *zoneReader) isForOtherZone() bool {
	if z.zone == noName || z.claim == noName {
		return false
	}
	if z.claimIsSOA {
		return z.claim != z.zone
	}
	// An origin may lie below the zone, or above it if the names lead back in.
	outside := func(r record) bool { return !r.owner.name.In(z.zone) }
	return !z.claim.In(z.zone) && slices.ContainsFunc(z.records, outside)
}

// noteClaim records the zone that the file says it is for. It stands in for the
// caller's, if the caller gave none.
func (z *zoneReader) noteClaim(zone normalize.Name, at Position) {
	z.claim, z.claimAt = zone, at
	z.names.zone = cmp.Or(z.zone, zone)
}

// note records a fault, if err is one.
func (z *zoneReader) note(f *zoneFile, line int, err error) {
	if err == nil || errors.Is(err, errSigned) && z.faults.has(errSigned) {
		return
	}
	z.faults.add(Position{f.name, line}.error(err))
}

func (z *zoneReader) readFile(f *zoneFile, text string) {
	z.bytesRead += len(text)
	z.sources = append(z.sources, f.source)
	s := zoneScanner{rest: text, line: 1}
	var e entry
	empty := true
	for s.rest != "" && !z.faults.stopped {
		s.scan(&e)
		for _, comment := range e.comments {
			f.learn(comment, e.line)
			z.note(f, e.line, checkComment(comment))
		}
		empty = empty && len(e.fields) == 0
		z.note(f, e.line, z.readEntry(f, e))
	}
	if empty && len(z.faults.found) == 0 {
		z.note(f, 0, errEmpty)
	}
}

func (z *zoneReader) readEntry(f *zoneFile, e entry) error {
	switch {
	case len(e.fields) == 0:
		return e.err
	case e.fields[0][0] == '#' || strings.HasPrefix(e.fields[0], "//"):
		return errors.New("comments in a zone file start with a semicolon")
	case e.err != nil:
		if !e.indented {
			f.owner = &owner{} // so that the indented lines after it are no faults too
		}
		return e.err
	case e.fields[0][0] == '$':
		return z.readDirective(f, e)
	case isTransferSignature(e.fields):
		return nil
	}
	return z.readRecord(f, e)
}

func (z *zoneReader) readRecord(f *zoneFile, e entry) error {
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
	if h.rrType == types.RRTypeSoa && !z.claimIsSOA {
		z.claimIsSOA = true
		z.noteClaim(f.owner.name, Position{f.name, e.line})
	}
	value, err := recordValue(h.rrType, data, e.touching)
	if err != nil {
		return err
	}
	if h.rrType == types.RRTypeSoa {
		z.ttl = z.ttl.afterSOA(h, soaMinimum(value), f.windows)
	}
	z.ttl = z.ttl.after(h)
	*extend(&z.records) = record{f.source, e.line, f.origin, *f.owner, h.rrType, cmp.Or(h.ttl, z.ttl.ttl), value}
	z.made.values++
	z.made.bytes += len(f.owner.text) + len(value)
	return z.made.check()
}

// readOwner sets f.owner to the name of the record in e, even if that has a fault.
func (z *zoneReader) readOwner(f *zoneFile, e entry, h header) error {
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
	if h.rrType == types.RRTypeSoa && written == "@" && f.origin == root {
		// Cloudflare's older exports mean the zone by this, and the root is no hosted zone.
		written = cmp.Or(f.domain, z.zone).String()
		if written == "" {
			return finalf("the SOA is at the root, as in an older export from Cloudflare; write the zone's name in place of @")
		}
	}
	absolute := z.names.owner
	if h.rrType == types.RRTypeSoa {
		absolute = z.names.soaOwner
	}
	text, doubt := absolute(written, f.origin)
	name, invalid := normalize.ParseName(text)
	f.owner.text, f.owner.name = text, name
	z.owners[name] = true
	return cmp.Or(doubt, invalid)
}
