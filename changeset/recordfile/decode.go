package recordfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A kind is the shape of a JSON or YAML value.
type kind int

const (
	kindNull kind = iota + 1
	kindText      // numbers too, as written
	kindBool      // JSON only: in YAML the field decides what NO or true is
	kindList
	kindObject
)

func (k kind) String() string {
	return [...]string{"nothing", "null", "a single value", "a boolean", "a list", "an object"}[k]
}

// A cursor walks a well-formed document, so that JSON and YAML share one
// mapping to the SDK's types. An object's keys and values come in turn. A
// method that fails has still consumed its value.
type cursor interface {
	kind() kind            // of the next value
	line() int             // of the next value
	text() (string, error) // consumes a scalar
	skip()                 // consumes any value
	open() error           // enters a list or an object
	more() bool            // whether it has another value; if not, leaves it
}

// A decoder reads a document into values.
//
// Each read function consumes one value and returns that value's own fault.
// readObject and readList note the faults of their members and go on.
type decoder struct {
	cursor
	file   string
	path   []step
	made   tally
	faults faults
}

// A step leads into a field of an object or, if it names none, an item of a list.
type step struct {
	field string
	index int
}

func newDecoder(format Format, text, file string) (*decoder, error) {
	parse := parseJSON
	if format == YAML {
		parse = parseYAML
	}
	c, err := parse(text)
	if err != nil {
		return nil, err
	}
	return &decoder{cursor: c, file: file}, nil
}

// position returns where the next value starts.
func (d *decoder) position() Position { return Position{d.file, d.line()} }

// note records a fault, if err is one, with its path, as "[3].AliasTarget". A
// line alone would not do for JSON printed on one.
func (d *decoder) note(at Position, err error) {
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
	d.faults.add(at.error(err))
}

// otherKind returns the one error for a document in which nothing was
// recognised, and in which every field would be a fault. It returns nil if the
// first fault is not an unknown field.
func (d *decoder) otherKind(expected string, top kind) error {
	if len(d.faults.found) == 0 {
		return nil
	}
	first := d.faults.found[0]
	unknown, ok := errors.AsType[*unknownFieldError](first)
	if !ok {
		return nil
	}
	found := "an object"
	if top == kindList {
		found = "a list of objects"
	}
	return Position{first.File, first.Line}.error(fmt.Errorf("expected %s; found %s with the field %.80q", expected, found, unknown.key))
}

// A field reads the value of one key of an object into a T.
type field[T any] struct {
	name string
	read func(d *decoder, into *T) error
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
	if err := enter(d, kindObject); err != nil {
		return err
	}
	var seen uint64
	for !d.faults.stopped && d.more() {
		at := d.position()
		i, err := readKey(d, fields)
		if err == nil && seen&(1<<i) != 0 {
			err = fmt.Errorf("the field %s is given twice", fields[i].name)
		}
		if err != nil {
			d.note(at, err)
			d.skip()
			continue
		}
		seen |= 1 << i
		if d.kind() == kindNull {
			d.skip()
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
	if err := enter(d, kindList); err != nil {
		return err
	}
	for i := 0; !d.faults.stopped && d.more(); i++ {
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

// extend adds a zero element to list. It doubles the capacity, where append
// would copy a long list of sets five times over.
func extend[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = slices.Grow(*list, n+1)
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}

// reject consumes a value that is not of the kind wanted.
func reject(d *decoder, want kind) error {
	got := d.kind()
	d.skip()
	return fmt.Errorf("expected %v, found %v", want, got)
}

func enter(d *decoder, k kind) error {
	if d.kind() != k {
		return reject(d, k)
	}
	return d.open()
}

func readNested[T any](d *decoder, fields []field[T], into **T) error {
	*into = new(T)
	return readObject(d, fields, *into)
}
