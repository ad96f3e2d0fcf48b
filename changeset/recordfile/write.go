package recordfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/awscli"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/cursor"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/zonefile"
	"github.com/r53plan/r53plan/normalize"
)

// A Fact is something about an export that its zone and its record sets do not show.
type Fact uint8

const (
	// Partial means that the zone has other record sets too. [Load] reports it as [File.Partial].
	Partial Fact = iota + 1
	// KnownVisibility means that the zone's Private field is known, as from a list of zones. That
	// field is also false for a private zone whose details the caller may not read.
	KnownVisibility
)

// Write exports a zone's record sets, sorted, so that [Read] returns record sets that plan no
// change in that zone. Characters that do not print are escaped.
//
// [YAML] is for keeping and for moving to another account. It has an Origin and relative names,
// and leaves the zone's ID out of the aliases within the zone, for which it needs zone.ID.
// [JSON] is what the AWS CLI prints, with each record set as it is given. A [ZoneFile] holds
// only simple record sets with values.
//
// YAML and zone files start with a comment that promises an end marker, so that the readers
// reject a copy that was cut short. Another comment says whether the zone is public or private,
// if that is known; see [KnownVisibility].
//
// If the format would lose anything, or the file would be over the readers' limits, nothing is
// written. The error then names each record set concerned, up to 50, joined as by [errors.Join].
func Write(w io.Writer, format Format, zone changeset.Zone, sets []types.ResourceRecordSet, facts ...Fact) error {
	notes := notesFor(zone, sets, facts)
	apex, err := normalize.ParseName(zone.Name)
	if err != nil {
		return fmt.Errorf("the zone's %w", err)
	}
	enc, err := encoderFor(format, apex, normalize.ZoneID(zone.ID), notes.Partial)
	if err != nil {
		return err
	}
	if err := tallyOf(sets).Check(); err != nil {
		return err
	}
	var header, footer string
	if sign := commentSigns[format]; sign != "" {
		header, footer = notes.Header(sign), content.Footer(sign)
	}
	data, err := encode([]byte(header), enc, apex, sortSets(sets))
	if err != nil {
		return err
	}
	data = append(data, footer...)
	if format == YAML {
		if err := cursor.CheckYAMLSize(string(data)); err != nil {
			return err
		}
	}
	if len(data) > limit.Bytes {
		return limit.ErrBytes
	}
	_, err = w.Write(data)
	return err
}

// An encoder appends the parts of a file in one format.
type encoder interface {
	Begin(dst []byte) []byte
	Set(dst []byte, key normalize.Key, s *types.ResourceRecordSet) ([]byte, error)
	End(dst []byte, sets int) ([]byte, error)
}

func encoderFor(format Format, apex normalize.Name, zoneID string, partial bool) (encoder, error) {
	switch format {
	case YAML:
		return &awscli.YAMLEncoder{Apex: apex, ZoneID: zoneID}, nil
	case JSON:
		return awscli.NewJSONEncoder(partial), nil
	case ZoneFile:
		return zonefile.Encoder{Apex: apex}, nil
	}
	return nil, format.check()
}

func tallyOf(sets []types.ResourceRecordSet) limit.Tally {
	t := limit.Tally{Sets: len(sets)}
	for i := range sets {
		t.Values += len(sets[i].ResourceRecords)
	}
	return t
}

// A sortedSet is a record set with what places it in a file.
type sortedSet struct {
	set     *types.ResourceRecordSet
	key     normalize.Key
	invalid error  // of its name
	order   string // the labels from last to first, then the type and the identifier
}

// sortSets puts each name before the names below it, and the SOA and NS first at a name.
func sortSets(sets []types.ResourceRecordSet) []*sortedSet {
	all := make([]sortedSet, len(sets))
	sorted := make([]*sortedSet, len(sets))
	for i := range sets {
		key, invalid := normalize.KeyOf(sets[i])
		labels := strings.Split(key.Name.Bare(), ".")
		slices.Reverse(labels)
		rank := cmp.Or(typeRanks[key.Type], string(key.Type))
		all[i] = sortedSet{&sets[i], key, invalid, strings.Join(labels, "\x01") + "\x00" + rank + "\x00" + key.SetID}
		sorted[i] = &all[i]
	}
	slices.SortFunc(sorted, func(a, b *sortedSet) int { return strings.Compare(a.order, b.order) })
	return sorted
}

// typeRanks sort before the name of any type.
var typeRanks = map[types.RRType]string{types.RRTypeSoa: "0", types.RRTypeNs: "1"}

// encode appends a file's record sets to data.
func encode(data []byte, enc encoder, apex normalize.Name, sets []*sortedSet) ([]byte, error) {
	data = enc.Begin(data)
	var errs []error
	for i, s := range sets {
		var err error
		switch {
		case s.invalid != nil:
			err = s.invalid
		case !s.key.Name.In(apex):
			err = fmt.Errorf("the record set is outside the zone %s", apex)
		case i > 0 && s.key == sets[i-1].key:
			err = errors.New("the record set is given twice")
		default:
			data, err = enc.Set(data, s.key, s.set)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", s.key, err))
		}
	}
	if more := len(errs) - diag.MaxErrors; more > 0 {
		errs = append(errs[:diag.MaxErrors], fmt.Errorf("%d more record sets cannot be written", more))
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return enc.End(data, len(sets))
}
