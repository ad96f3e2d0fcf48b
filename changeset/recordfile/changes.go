package recordfile

import (
	"errors"
	"io"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/awscli"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
	"github.com/r53plan/r53plan/internal/rrset"
)

// A Batch is the changes of a file.
type Batch struct {
	Changes   []types.Change
	Positions []Position // where each of Changes starts
	Comment   string
	ZoneID    string // the file's HostedZoneId, if any; compare it with the zone's
}

// Sets returns the record set of each change.
func (b *Batch) Sets() []types.ResourceRecordSet {
	sets := make([]types.ResourceRecordSet, len(b.Changes))
	for i, c := range b.Changes {
		sets[i] = rrset.Get(c.ResourceRecordSet)
	}
	return sets
}

// LoadChanges reads the JSON or YAML that "aws route53 change-resource-record-sets"
// takes as --change-batch or as --cli-input-json. The name and the errors are
// as for [Load]. Of the options, only [Origin] applies.
//
// It also reads a list of batches, as one batch with their comments joined. A
// list whose order matters is rejected: a record set may be in two batches only if
// the first deletes it and the second writes it.
func LoadChanges(r io.Reader, name string, opts ...Option) (*Batch, error) {
	o, err := collect(opts)
	if err != nil {
		return nil, inFile(name, err)
	}
	body, err := content.ReadText(r, limit.Bytes)
	if err != nil {
		return nil, inFile(name, err)
	}
	format := formatOf(name, body)
	if format == ZoneFile {
		return nil, inFile(name, errors.New("expected JSON or YAML: "+awscli.ExpectedBatch))
	}
	c, err := newCursor(format, body)
	if err != nil {
		return nil, inFile(name, err)
	}
	read, errs := awscli.ReadChanges(c, name)
	if len(errs) > 0 {
		return nil, joinErrors(errs)
	}
	b := &Batch{Changes: read.Changes, Positions: publicPositions(read.Positions), Comment: read.Comment, ZoneID: read.ZoneID}
	if err := checkZone(b.Sets(), read.Positions, o.Zone); err != nil {
		return nil, err
	}
	return b, nil
}
