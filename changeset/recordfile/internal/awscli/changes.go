package awscli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/cursor"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
	"github.com/r53plan/r53plan/normalize"
)

// A Batch is the changes of a file.
type Batch struct {
	Changes   []types.Change
	Positions []diag.Position // where each of Changes starts
	Comment   string
	ZoneID    string
}

// ExpectedBatch describes, for an error message, what [ReadChanges] reads.
const ExpectedBatch = "a change batch, which has a list of Changes, each with an Action and a ResourceRecordSet"

// A changeFile is a Batch while it is read.
type changeFile struct {
	Batch
	starts   []int // where each list of Changes starts in Batch.Changes
	comments []string
}

var batchFields = []field[changeFile]{
	{name: "Changes", read: readChanges},
	{name: "Comment", read: readComment},
}

// requestFields are those of a batch, and of the request around one.
var requestFields = append([]field[changeFile]{
	{name: "HostedZoneId", read: func(d *decoder, f *changeFile) error { return readText(d, &f.ZoneID) }},
	{name: "ChangeBatch", read: func(d *decoder, f *changeFile) error { return readObject(d, batchFields, f) }},
}, batchFields...)

var changeFields = []field[types.Change]{
	{name: "Action", read: readAction},
	{name: "ResourceRecordSet", read: func(d *decoder, c *types.Change) error {
		c.ResourceRecordSet = new(types.ResourceRecordSet)
		return readSet(d, c.ResourceRecordSet)
	}},
}

// ReadChanges reads the named file's change batch, request or list of batches.
func ReadChanges(c cursor.Cursor, name string) (Batch, []*diag.Error) {
	d := &decoder{Cursor: c, file: name}
	var f changeFile
	start := d.position()
	top := d.Kind()
	switch top {
	case cursor.List:
		d.note(start, readList(d, func(d *decoder, f *changeFile) error { return readBatch(d, batchFields, f) }, &f))
	case cursor.Object:
		d.note(start, readBatch(d, requestFields, &f))
	default:
		return Batch{}, []*diag.Error{start.Errorf("expected %s; found %v", ExpectedBatch, top)}
	}
	if err := d.otherKind(ExpectedBatch, top); err != nil && len(f.starts) == 0 {
		return Batch{}, []*diag.Error{err}
	}
	if d.errs.Len() == 0 && len(f.starts) > 1 {
		f.checkOrder(&d.errs)
	}
	f.Comment = strings.Join(slices.Compact(f.comments), "; ")
	f.ZoneID = normalize.ZoneID(f.ZoneID)
	return f.Batch, d.errs.Errors()
}

func readBatch(d *decoder, fields []field[changeFile], f *changeFile) error {
	lists, known := len(f.starts), d.errs.Len()
	if lists == limit.Sets {
		return limit.ErrSets
	}
	err := readObject(d, fields, f)
	switch {
	case err != nil || d.errs.Len() > known:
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
	*content.Extend(&f.Positions) = d.position()
	c := content.Extend(&f.Changes)
	known := d.errs.Len()
	err := readObject(d, changeFields, c)
	switch {
	case err != nil || d.errs.Len() > known:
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

// checkOrder rejects the changes that would mean something else in one batch.
func (f *changeFile) checkOrder(errs *diag.Collector) {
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
				errs.Add(f.Positions[i].Errorf(
					"%s is also changed by an earlier batch, on line %d; give the batches one at a time", key, f.Positions[before.change].Line))
			}
			if !written {
				earlier[key] = place{batch, i}
			}
		}
	}
}

func (f *changeFile) deletes(i int) bool { return f.Changes[i].Action == types.ChangeActionDelete }
