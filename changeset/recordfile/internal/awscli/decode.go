// Package awscli reads and writes record sets and change batches in the shapes that the AWS
// CLI uses, as JSON or YAML.
package awscli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/cursor"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
)

// A decoder reads a document into values.
//
// Each read function consumes one value and returns that value's own error.
// readObject and readList record the errors of their members and go on.
type decoder struct {
	cursor.Cursor
	file string
	path []step
	made limit.Tally
	errs diag.Collector
}

// A step leads into a field of an object or, if it names none, an item of a list.
type step struct {
	field string
	index int
}

// position returns where the next value starts.
func (d *decoder) position() diag.Position { return diag.Position{File: d.file, Line: d.Line()} }

// note records err, unless it is nil, with its path, such as "[3].AliasTarget".
// The line alone says little when JSON is printed on one line.
func (d *decoder) note(at diag.Position, err error) {
	if err == nil {
		return
	}
	path := ""
	for _, s := range d.path {
		if s.field == "" {
			path += "[" + strconv.Itoa(s.index) + "]"
		} else {
			path += "." + s.field
		}
	}
	if path != "" {
		err = fmt.Errorf("%s: %w", strings.TrimPrefix(path, "."), err)
	}
	d.errs.Add(at.Wrap(err))
}

// otherKind returns the one error for a document in which nothing was
// recognised, and in which every field would be an error. It returns nil if the
// first error is not an unknown field.
func (d *decoder) otherKind(expected string, top cursor.Kind) *diag.Error {
	if d.errs.Len() == 0 {
		return nil
	}
	first := d.errs.First()
	unknown, ok := errors.AsType[*unknownFieldError](first)
	if !ok {
		return nil
	}
	found := "an object"
	if top == cursor.List {
		found = "a list of objects"
	}
	return first.Position().Errorf("expected %s; found %s with the field %.80q", expected, found, unknown.key)
}

// An unknownFieldError is a key that no field of its object matches.
type unknownFieldError struct {
	key   string
	known []string
}

func (e *unknownFieldError) Error() string {
	if name := closest(e.key, e.known); name != "" {
		return fmt.Sprintf("unknown field %.80q; did you mean %q?", e.key, name)
	}
	return fmt.Sprintf("unknown field %.80q; the fields here are %s", e.key, strings.Join(e.known, ", "))
}

// readObject reads an object whose keys are fields, in any letter case. A null
// counts as absent, because that is how the SDKs' structs marshal.
func readObject[T any](d *decoder, fields []field[T], into *T) error {
	if err := enter(d, cursor.Object); err != nil {
		return err
	}
	var seen uint64
	for !d.errs.Stopped() && d.More() {
		at := d.position()
		i, err := readKey(d, fields)
		if err == nil && seen&(1<<i) != 0 {
			err = fmt.Errorf("the field %s is given twice", fields[i].name)
		}
		if err != nil {
			d.note(at, err)
			d.Skip()
			continue
		}
		seen |= 1 << i
		if d.Kind() == cursor.Null {
			d.Skip()
			continue
		}
		readMember(d, step{field: fields[i].name}, fields[i].read, into)
	}
	return nil
}

func readKey[T any](d *decoder, fields []field[T]) (int, error) {
	key, err := readScalar(d)
	if err != nil {
		return 0, err
	}
	i := slices.IndexFunc(fields, func(f field[T]) bool {
		return len(f.name) == len(key) && strings.EqualFold(f.name, key)
	})
	if i < 0 {
		unknown := &unknownFieldError{key: key}
		for _, f := range fields {
			unknown.known = append(unknown.known, f.name)
		}
		return 0, unknown
	}
	return i, nil
}

// readList calls read for each item of a list, always with the same into.
func readList[T any](d *decoder, read func(*decoder, *T) error, into *T) error {
	if err := enter(d, cursor.List); err != nil {
		return err
	}
	for i := 0; !d.errs.Stopped() && d.More(); i++ {
		readMember(d, step{index: i}, read, into)
	}
	return nil
}

func readMember[T any](d *decoder, s step, read func(*decoder, *T) error, into *T) {
	at := d.position()
	d.path = append(d.path, s)
	err := read(d, into)
	d.note(at, err)
	d.path = d.path[:len(d.path)-1]
}

// reject consumes a value that is not of the kind wanted.
func reject(d *decoder, want cursor.Kind) error {
	got := d.Kind()
	d.Skip()
	return fmt.Errorf("expected %v, found %v", want, got)
}

func enter(d *decoder, k cursor.Kind) error {
	if d.Kind() != k {
		return reject(d, k)
	}
	return d.Open()
}
