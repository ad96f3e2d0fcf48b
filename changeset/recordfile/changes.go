package recordfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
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
// as for [Load]. Of the options, it heeds [Origin].
//
// It also reads a list of batches, as one batch with their comments joined. A
// list whose order matters is refused: a set may be in two batches only if the
// first deletes it and the second writes it.
func LoadChanges(r io.Reader, name string, opts ...Option) (*Batch, error) {
	o, err := collect(opts)
	if err != nil {
		return nil, inFile(name, err)
	}
	content, err := readText(r, maxBytes)
	if err != nil {
		return nil, inFile(name, err)
	}
	format := formatOf(name, content)
	if format == ZoneFile {
		return nil, inFile(name, errors.New("expected JSON or YAML: "+aBatch))
	}
	d, err := newDecoder(format, content, name)
	if err != nil {
		return nil, inFile(name, err)
	}
	b, err := readChangeFile(d)
	if err != nil {
		return nil, err
	}
	if err := checkNames(b.Sets(), b.Positions, o.zone); err != nil {
		return nil, err
	}
	return b, nil
}

const aBatch = "a change batch, which has a list of Changes, each with an Action and a ResourceRecordSet"

// A changeFile is a Batch while it is read.
type changeFile struct {
	Batch
	starts   []int // where each list of Changes starts in Batch.Changes
	comments []string
}

var batchFields = []field[changeFile]{
	{"Changes", readChanges},
	{"Comment", readComment},
}

// requestFields are those of a batch, and of the request around one.
var requestFields = append([]field[changeFile]{
	{"HostedZoneId", func(d *decoder, f *changeFile) error { return readEnum(d, &f.ZoneID) }},
	{"ChangeBatch", func(d *decoder, f *changeFile) error { return readObject(d, batchFields, f) }},
}, batchFields...)

var changeFields = []field[types.Change]{
	{"Action", readAction},
	{"ResourceRecordSet", func(d *decoder, c *types.Change) error {
		c.ResourceRecordSet = new(types.ResourceRecordSet)
		return readSet(d, c.ResourceRecordSet)
	}},
}

func readChangeFile(d *decoder) (*Batch, error) {
	var f changeFile
	start := d.position()
	top := d.kind()
	switch top {
	case kindList:
		d.note(start, readList(d, func(d *decoder, f *changeFile) error { return readBatch(d, batchFields, f) }, &f))
	case kindObject:
		d.note(start, readBatch(d, requestFields, &f))
	default:
		return nil, start.error(fmt.Errorf("expected %s; found %v", aBatch, top))
	}
	if err := d.otherKind(aBatch, top); err != nil && len(f.starts) == 0 {
		return nil, err
	}
	if len(d.faults.found) == 0 && len(f.starts) > 1 {
		f.checkOrder(&d.faults)
	}
	if err := d.faults.err(); err != nil {
		return nil, err
	}
	f.Comment = strings.Join(slices.Compact(f.comments), "; ")
	f.ZoneID = normalize.ZoneID(f.ZoneID)
	return &f.Batch, nil
}

func readBatch(d *decoder, fields []field[changeFile], f *changeFile) error {
	lists, known := len(f.starts), len(d.faults.found)
	if lists == maxSets {
		return errTooManySets
	}
	err := readObject(d, fields, f)
	switch {
	case err != nil || len(d.faults.found) > known:
		return err
	case len(f.starts) == lists:
		return errors.New("the list Changes is missing or null")
	case len(f.starts) > lists+1:
		return errors.New("there are Changes both inside and outside ChangeBatch")
	}
	return nil
}

func readComment(d *decoder, f *changeFile) error {
	comment, err := readScalar(d)
	if comment != "" {
		f.comments = append(f.comments, comment)
	}
	return err
}

func readChanges(d *decoder, f *changeFile) error {
	f.starts = append(f.starts, len(f.Changes))
	return readList(d, readChange, f)
}

func readChange(d *decoder, f *changeFile) error {
	*extend(&f.Positions) = d.position()
	c := extend(&f.Changes)
	known := len(d.faults.found)
	err := readObject(d, changeFields, c)
	switch {
	case err != nil || len(d.faults.found) > known:
		return err
	case c.Action == "":
		return errors.New("the change has no Action; write CREATE, DELETE or UPSERT")
	case c.ResourceRecordSet == nil:
		return errors.New("the change has no ResourceRecordSet")
	}
	return nil
}

func readAction(d *decoder, c *types.Change) error {
	action, err := readScalar(d)
	if err != nil {
		return err
	}
	c.Action = types.ChangeAction(strings.ToUpper(strings.TrimSpace(action)))
	if !slices.Contains(c.Action.Values(), c.Action) {
		return fmt.Errorf("%.80q is not CREATE, DELETE or UPSERT", action)
	}
	return nil
}

// checkOrder refuses the changes that would mean something else in one batch.
func (f *changeFile) checkOrder(found *faults) {
	type place struct{ batch, change int }
	earlier := map[normalize.Key]place{} // the first write of each key, or else its last DELETE
	ends := append(slices.Clone(f.starts[1:]), len(f.Changes))
	for batch, start := range f.starts {
		for i := start; i < ends[batch]; i++ {
			key, invalid := normalize.KeyOf(*f.Changes[i].ResourceRecordSet)
			if invalid != nil {
				continue // for the planner to report
			}
			before, seen := earlier[key]
			written := seen && !f.deletes(before.change)
			if seen && before.batch != batch && (written || f.deletes(i)) {
				found.add(f.Positions[i].error(fmt.Errorf(
					"%s is also changed by an earlier batch, on line %d; give the batches one at a time", key, f.Positions[before.change].Line)))
			}
			if !written {
				earlier[key] = place{batch, i}
			}
		}
	}
}

func (f *changeFile) deletes(i int) bool { return f.Changes[i].Action == types.ChangeActionDelete }
