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
// mapping to the SDK's types. An object's keys and values come in turn.
type cursor interface {
	kind() kind            // of the next value
	line() int             // of the value last looked at; may be slow
	text() (string, error) // consumes a scalar
	skip()                 // consumes any value
	open() error           // enters a list or an object
	more() bool            // whether it has another value; if not, leaves it
}

// A field reads the value of one key of an object into a T.
type field[T any] struct {
	name string
	read func(c cursor, into *T) error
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

func expect(c cursor, want kind) error {
	if got := c.kind(); got != want {
		return fmt.Errorf("expected %v, found %v", want, got)
	}
	return nil
}

// readObject reads an object whose keys are fields, in any letter case. A null
// counts as absent, because that is how the SDKs' structs marshal.
func readObject[T any](c cursor, fields []field[T], into *T) error {
	if err := enter(c, kindObject); err != nil {
		return err
	}
	var seen uint64
	for c.more() {
		i, err := readKey(c, fields)
		if err != nil {
			return err
		}
		if seen&(1<<i) != 0 {
			return fmt.Errorf("the field %s is given twice", fields[i].name)
		}
		seen |= 1 << i
		if c.kind() == kindNull {
			c.skip()
		} else if err := fields[i].read(c, into); err != nil {
			return within(fields[i].name, err)
		}
	}
	return nil
}

func readKey[T any](c cursor, fields []field[T]) (int, error) {
	key, err := readScalar(c)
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

func readList[T any](c cursor, into *[]T, read func(cursor, *T) error) error {
	if err := enter(c, kindList); err != nil {
		return err
	}
	*into = []T{}
	for i := 0; c.more(); i++ {
		if err := read(c, extend(into)); err != nil {
			return within("["+strconv.Itoa(i)+"]", err)
		}
	}
	return nil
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

func enter(c cursor, k kind) error {
	if err := expect(c, k); err != nil {
		return err
	}
	return c.open()
}

// A pathError places a fault in the document, as "[3].AliasTarget". A line
// alone would not do for JSON printed on one.
type pathError struct {
	path string
	err  error
}

func (e *pathError) Error() string { return strings.TrimPrefix(e.path, ".") + ": " + e.err.Error() }
func (e *pathError) Unwrap() error { return e.err }

func within(step string, err error) error {
	if step[0] != '[' {
		step = "." + step
	}
	if e, ok := errors.AsType[*pathError](err); ok {
		return &pathError{step + e.path, e.err}
	}
	return &pathError{step, err}
}

func readScalar(c cursor) (string, error) {
	if err := expect(c, kindText); err != nil {
		return "", err
	}
	return c.text()
}

func readEnum[T ~string](c cursor, into *T) error {
	s, err := readScalar(c)
	*into = T(s)
	return err
}

func readString(c cursor, into **string) error {
	*into = new(string)
	return readEnum(c, *into)
}

func readInt[T int32 | int64](c cursor, into **T) error {
	s, err := readScalar(c)
	if err != nil {
		return err
	}
	// Tools that hold every number as a float print 300.0. Longer fractions
	// stay refused: 3.000 is three thousand in much of the world.
	n, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(s), ".0"), 10, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return fmt.Errorf("%.80q is not a whole number", s)
	}
	if err != nil || int64(T(n)) != n {
		return fmt.Errorf("%.80q is out of range", s)
	}
	*into = new(T(n))
	return nil
}

func readBool(c cursor, into *bool) error {
	if k := c.kind(); k != kindText && k != kindBool {
		return expect(c, kindBool)
	}
	s, err := c.text()
	if err != nil {
		return err
	}
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "true", "yes", "on":
		*into = true
	case "false", "no", "off":
		*into = false
	default:
		return fmt.Errorf("%.80q is neither true nor false", s)
	}
	return nil
}

func readNested[T any](c cursor, fields []field[T], into **T) error {
	*into = new(T)
	return readObject(c, fields, *into)
}
