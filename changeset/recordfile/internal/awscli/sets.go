package awscli

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/cursor"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A setsFile is the reply of ListResourceRecordSets, as the AWS CLI or an SDK prints it, or a
// file of that shape with an Origin.
type setsFile struct {
	sets      []types.ResourceRecordSet // nil until the list is seen
	positions []diag.Position
	origin    normalize.Name // zero if the file has none
	originAt  diag.Position
	partial   bool
}

const expectedSets = "a list of record sets, or an object with one under ResourceRecordSets"

var setsFileFields = []field[setsFile]{
	{name: "ResourceRecordSets", read: readSets},
	{name: "Origin", read: readOrigin},
	{name: "PartialExport", read: func(d *decoder, f *setsFile) error { return readBool(d, &f.partial) }},
	{name: "IsTruncated", read: rejectIfTruncated},
	{name: "NextToken", read: rejectNextPage},
	{name: "NextRecordName", read: rejectNextPage},
	{name: "NextRecordType", read: rejectNextPage},
	{name: "NextRecordIdentifier", read: rejectNextPage},
	{name: "MaxItems", read: ignore},
	{name: "ResponseMetadata", read: ignore}, // boto3
	{name: "ResultMetadata", read: ignore},   // the Go SDK
	{name: "$metadata", read: ignore},        // the JavaScript SDK
}

// ReadSets reads the record sets of the named file. Unless zone is zero, a file for another
// zone is an error.
func ReadSets(c cursor.Cursor, name string, zone normalize.Name, undotted names.Reading) content.Records {
	var f setsFile
	errs := f.read(&decoder{Cursor: c, file: name}, zone, undotted)
	return content.Records{Sets: f.sets, Positions: f.positions, Zone: f.zone(), Partial: f.partial, Errors: errs}
}

func (f *setsFile) read(d *decoder, zone normalize.Name, undotted names.Reading) []*diag.Error {
	start := d.position()
	top := d.Kind()
	switch top {
	case cursor.List:
		d.note(start, readSets(d, f))
	case cursor.Object:
		d.note(start, readObject(d, setsFileFields, f))
	default:
		return []*diag.Error{start.Errorf("expected %s; found %v", expectedSets, top)}
	}
	recognised := top == cursor.Object && f.sets != nil || slices.ContainsFunc(f.sets, hasNameOrType)
	if err := d.otherKind(expectedSets, top); err != nil && !recognised {
		return []*diag.Error{err}
	}
	if f.sets == nil && d.errs.Len() == 0 {
		return []*diag.Error{start.Errorf("the list ResourceRecordSets is missing or null; for a zone with no records, write []")}
	}
	if f.origin != names.None {
		f.applyOrigin(undotted, &d.errs)
	}
	if err := f.checkZone(zone); err != nil {
		return []*diag.Error{err}
	}
	return d.errs.Errors()
}

// zone returns the zone that the Origin or else the SOA gives, or the zero Name.
func (f *setsFile) zone() normalize.Name {
	soa := content.FindSOA(f.sets)
	if f.origin != names.None || soa == nil || rrset.Get(soa.Name) == "@" {
		return f.origin
	}
	return names.Parse(rrset.Get(soa.Name))
}

func hasNameOrType(s types.ResourceRecordSet) bool { return s.Name != nil || s.Type != "" }

// checkZone returns an error if the Origin or the SOA is another zone's.
func (f *setsFile) checkZone(zone normalize.Name) *diag.Error {
	if zone == names.None || f.origin == zone {
		return nil
	}
	if f.origin != names.None {
		return diag.OtherZone(f.originAt, f.origin, zone)
	}
	var other *diag.Error
	for i := range f.sets {
		if normalize.Type(f.sets[i].Type) != types.RRTypeSoa {
			continue
		}
		apex, err := normalize.ParseName(rrset.Get(f.sets[i].Name))
		if apex == zone {
			return nil
		}
		// Without an Origin, @ is a mistake that the planner reports, not a zone.
		if err == nil && apex.Parent() != names.None {
			other = diag.OtherZone(f.positions[i], apex, zone)
		}
	}
	return other
}

func readSets(d *decoder, f *setsFile) error {
	f.sets = []types.ResourceRecordSet{}
	return readList(d, func(d *decoder, f *setsFile) error {
		*content.Extend(&f.positions) = d.position()
		return readSet(d, content.Extend(&f.sets))
	}, f)
}

func readOrigin(d *decoder, f *setsFile) error {
	f.originAt = d.position()
	name, err := readScalar(d)
	if err != nil {
		return err
	}
	f.origin, err = normalize.ParseName(name)
	return err
}

var errTruncated = diag.Fatalf("the list is truncated, and holds only one page of the zone; list the zone again without --max-items or --no-paginate")

func rejectIfTruncated(d *decoder, _ *setsFile) error {
	var truncated bool
	if err := readBool(d, &truncated); err != nil || !truncated {
		return err
	}
	return errTruncated
}

func rejectNextPage(d *decoder, _ *setsFile) error {
	if next, err := readScalar(d); err != nil || next == "" {
		return err
	}
	return errTruncated
}

func ignore(d *decoder, _ *setsFile) error {
	d.Skip()
	return nil
}
