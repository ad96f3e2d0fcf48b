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
	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// Write writes a zone's sets, sorted, so that [Read] returns sets that plan no
// change in that zone. Characters that do not print are escaped.
//
// [YAML] is for keeping and for moving to another account. It has an Origin and
// relative names, and an alias within the zone has no zone ID, for which zone.ID
// is needed. [JSON] is the AWS CLI's listing, with each set as it is given. A
// [ZoneFile] holds only simple sets with values.
//
// If the format would lose anything, or the file would be over the readers'
// limits, nothing is written. The error then names each set at fault, up to 50,
// joined as by [errors.Join].
func Write(w io.Writer, format Format, zone changeset.Zone, sets []types.ResourceRecordSet) error {
	return write(w, format, zone, sets, notesFor(zone, sets))
}

// WritePartial is [Write] for some of a zone's record sets. Use this when the file must not be
// taken for the whole zone: it adds a comment that [Load] reports as [File.Partial]. JSON has
// no comments, and is written as by Write.
func WritePartial(w io.Writer, format Format, zone changeset.Zone, sets []types.ResourceRecordSet) error {
	notes := notesFor(zone, sets)
	notes.partial = true
	return write(w, format, zone, sets, notes)
}

func write(w io.Writer, format Format, zone changeset.Zone, sets []types.ResourceRecordSet, notes exportNotes) error {
	apex, err := normalize.ParseName(zone.Name)
	if err != nil {
		return fmt.Errorf("the zone's %w", err)
	}
	enc, err := encoderFor(format, apex, normalize.ZoneID(zone.ID))
	if err != nil {
		return err
	}
	if err := tallyOf(sets).check(); err != nil {
		return err
	}
	data, err := encode(enc, apex, sortSets(sets))
	if err != nil {
		return err
	}
	if sign := commentSigns[format]; sign != "" {
		data = slices.Concat([]byte(notes.header(sign)), data, []byte(sign+" "+endComment+"\n"))
	}
	if format == YAML && countMarks(string(data)) > maxYAMLMarks {
		return errTooManyMarks
	}
	if len(data) > maxBytes {
		return errTooLarge
	}
	_, err = w.Write(data)
	return err
}

// An encoder appends the parts of a file in one format.
type encoder interface {
	begin(dst []byte) []byte
	set(dst []byte, key normalize.Key, s *types.ResourceRecordSet) ([]byte, error)
	end(dst []byte, sets int) ([]byte, error)
}

func encoderFor(format Format, apex normalize.Name, zoneID string) (encoder, error) {
	switch format {
	case YAML:
		return yamlEncoder{apex, zoneID}, nil
	case JSON:
		return newJSONEncoder(), nil
	case ZoneFile:
		return zoneEncoder{apex}, nil
	}
	return nil, format.check()
}

func tallyOf(sets []types.ResourceRecordSet) tally {
	t := tally{sets: len(sets)}
	for i := range sets {
		t.values += len(sets[i].ResourceRecords)
	}
	return t
}

// A sortedSet is a set with what places it in a file.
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

func encode(enc encoder, apex normalize.Name, sets []*sortedSet) ([]byte, error) {
	data := enc.begin(nil)
	var refused []error
	for i, s := range sets {
		var err error
		switch {
		case s.invalid != nil:
			err = s.invalid
		case !s.key.Name.In(apex):
			err = fmt.Errorf("the set is outside the zone %s", apex)
		case i > 0 && s.key == sets[i-1].key:
			err = errors.New("the set is given twice")
		default:
			data, err = enc.set(data, s.key, s.set)
		}
		if err != nil {
			refused = append(refused, fmt.Errorf("%s: %w", s.key, err))
		}
	}
	if more := len(refused) - maxFaults; more > 0 {
		refused = append(refused[:maxFaults], fmt.Errorf("%d more sets cannot be written", more))
	}
	if len(refused) > 0 {
		return nil, errors.Join(refused...)
	}
	return enc.end(data, len(sets))
}

// canonicalValues returns the values of s in one spelling and one order, so that
// equal zones give equal files. A value that does not parse keeps its text, and
// the first such fault comes with the result.
func canonicalValues(rrType types.RRType, s *types.ResourceRecordSet) ([]string, error) {
	var first error
	values := rrset.Values(s)
	for i, value := range values {
		canonical, err := normalize.Value(rrType, value)
		if err == nil {
			values[i] = canonical
		}
		first = cmp.Or(first, err)
	}
	slices.Sort(values)
	return slices.Compact(values), first
}

// starred returns a listed name with the * that people write.
func starred(name string) string { return strings.ReplaceAll(name, dnsname.Star, "*") }
