package recordfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A listing is the reply of ListResourceRecordSets, as the AWS CLI or an SDK
// prints it, or a file of that shape with an Origin.
type listing struct {
	File                    // Sets is nil until the list is seen
	origin   normalize.Name // zero if the file has none
	originAt Position
}

const aListing = "a list of record sets, or an object with one under ResourceRecordSets"

var listingFields = []field[listing]{
	{"ResourceRecordSets", readSets},
	{"Origin", readOrigin},
	{"IsTruncated", refuseIfTruncated},
	{"NextToken", refuseNextPage},
	{"NextRecordName", refuseNextPage},
	{"NextRecordType", refuseNextPage},
	{"NextRecordIdentifier", refuseNextPage},
	{"MaxItems", ignore},
	{"ResponseMetadata", ignore}, // boto3
	{"ResultMetadata", ignore},   // the Go SDK
	{"$metadata", ignore},        // the JavaScript SDK
}

// zone returns the zone that the Origin or else the SOA gives, or the zero Name.
func (l *listing) zone() normalize.Name {
	soa := findSOA(l.Sets)
	if l.origin != noName || soa == nil || rrset.Get(soa.Name) == "@" {
		return l.origin
	}
	return parsed(rrset.Get(soa.Name))
}

func (l *listing) read(d *decoder, o options) (*File, error) {
	start := d.position()
	top := d.kind()
	switch top {
	case kindList:
		d.note(start, readSets(d, l))
	case kindObject:
		d.note(start, readObject(d, listingFields, l))
	default:
		return nil, start.error(fmt.Errorf("expected %s; found %v", aListing, top))
	}
	recognised := top == kindObject && l.Sets != nil || slices.ContainsFunc(l.Sets, hasNameOrType)
	if err := d.otherKind(aListing, top); err != nil && !recognised {
		return nil, err
	}
	if l.Sets == nil && len(d.faults.found) == 0 {
		return nil, start.error(errors.New("the list ResourceRecordSets is missing or null; for a zone with no records, write []"))
	}
	if l.origin != noName {
		completeListing(l, o.undotted, &d.faults)
	}
	if err := l.checkZone(o.zone); err != nil {
		return nil, err
	}
	if err := d.faults.err(); err != nil {
		return nil, err
	}
	return &l.File, nil
}

func hasNameOrType(s types.ResourceRecordSet) bool { return s.Name != nil || s.Type != "" }

// checkZone returns an error if the Origin or the SOA is another zone's.
func (l *listing) checkZone(zone normalize.Name) error {
	if zone == noName || l.origin == zone {
		return nil
	}
	if l.origin != noName {
		return otherZone(l.originAt, l.origin, zone)
	}
	var other error
	for i := range l.Sets {
		if normalize.Type(l.Sets[i].Type) != types.RRTypeSoa {
			continue
		}
		apex, err := normalize.ParseName(rrset.Get(l.Sets[i].Name))
		if apex == zone {
			return nil
		}
		// Without an Origin, @ is a slip that the planner reports, not a zone.
		if err == nil && apex.Parent() != noName {
			other = otherZone(l.Positions[i], apex, zone)
		}
	}
	return other
}

func readSets(d *decoder, l *listing) error {
	l.Sets = []types.ResourceRecordSet{}
	return readList(d, func(d *decoder, l *listing) error {
		*extend(&l.Positions) = d.position()
		return readSet(d, extend(&l.Sets))
	}, l)
}

func readOrigin(d *decoder, l *listing) error {
	l.originAt = d.position()
	name, err := readScalar(d)
	if err != nil {
		return err
	}
	l.origin, err = normalize.ParseName(name)
	return err
}

var errTruncated = finalf("the listing is truncated, and holds only one page of the zone; list it again without --max-items or --no-paginate")

func refuseIfTruncated(d *decoder, _ *listing) error {
	var truncated bool
	if err := readBool(d, &truncated); err != nil || !truncated {
		return err
	}
	return errTruncated
}

func refuseNextPage(d *decoder, _ *listing) error {
	if next, err := readScalar(d); err != nil || next == "" {
		return err
	}
	return errTruncated
}

func ignore(d *decoder, _ *listing) error {
	d.skip()
	return nil
}
