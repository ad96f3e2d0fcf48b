package recordfile

import (
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// A listing is the reply of ListResourceRecordSets, as the AWS CLI or an SDK
// prints it.
type listing struct {
	sets []types.ResourceRecordSet // nil until the list is seen
}

var listingFields = []field[listing]{
	{"ResourceRecordSets", func(c cursor, l *listing) error { return readList(c, &l.sets, readSet) }},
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

var errTruncated = errors.New("the listing is truncated, and holds only one page of the zone; list it again without --max-items or --no-paginate")

func refuseIfTruncated(c cursor, _ *listing) error {
	var truncated bool
	if err := readBool(c, &truncated); err != nil || !truncated {
		return err
	}
	return errTruncated
}

func refuseNextPage(c cursor, _ *listing) error {
	if next, err := readScalar(c); err != nil || next == "" {
		return err
	}
	return errTruncated
}

func ignore(c cursor, _ *listing) error {
	c.skip()
	return nil
}

// readListing reads the document under c, whose source is text.
func readListing(c cursor, text string) ([]types.ResourceRecordSet, error) {
	var l listing
	var err error
	switch k := c.kind(); k {
	case kindList:
		err = readList(c, &l.sets, readSet)
	case kindObject:
		err = readObject(c, listingFields, &l)
		if err == nil && l.sets == nil {
			err = errors.New("the list ResourceRecordSets is missing or null; for a zone with no records, write []")
		}
	default:
		err = withLookalike(text, errorAt(c.line(), "expected a list of record sets or an object with ResourceRecordSets, found %v", k))
	}
	if err == nil {
		return l.sets, nil
	}
	if unknown, ok := errors.AsType[*unknownFieldError](err); ok && len(l.sets) <= 1 {
		return nil, explainShape(text, unknown.key, l.sets != nil, located(c.line(), err))
	}
	return nil, located(c.line(), err)
}

// explainShape improves on "unknown field" near the start of a document, where
// the cause is often the shape of the whole file.
func explainShape(text, key string, inList bool, e *Error) error {
	switch {
	case !inList && (key == "Name" || key == "Type"):
		e.Err = fmt.Errorf("found the field %s outside a list; put even a single record set in a list", key)
	case inList && (key == "ResourceRecordSets" || key == "IsTruncated"):
		e.Err = errors.New("this is a list of pages, not of record sets; list the zone with --output json or --output yaml")
	case !inList || key == "Action" || key == "Changes" || key == "Comment":
		return withLookalike(text, e)
	}
	return e
}
