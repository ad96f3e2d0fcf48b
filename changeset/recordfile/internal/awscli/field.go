package awscli

import (
	"strconv"

	"github.com/r53plan/r53plan/internal/rrset"
)

// A field is one key of an object that is held in a T. The functions below make the common
// kinds of field from a function that locates the value in a T.
type field[T any] struct {
	name string
	read func(d *decoder, into *T) error
	// yaml returns the value on one line, or "" if it is absent. It is nil for a field that
	// is only read.
	yaml func(from *T) string
}

func textField[T any](name string, at func(*T) **string) field[T] {
	return field[T]{
		name: name,
		read: func(d *decoder, into *T) error {
			s := new(string)
			*at(into) = s
			return readText(d, s)
		},
		yaml: func(from *T) string { return yamlOptional(rrset.Get(*at(from))) },
	}
}

func enumField[T any, E ~string](name string, at func(*T) *E) field[T] {
	return field[T]{
		name: name,
		read: func(d *decoder, into *T) error { return readText(d, at(into)) },
		yaml: func(from *T) string { return yamlOptional(string(*at(from))) },
	}
}

func intField[T any, N int32 | int64](name string, at func(*T) **N) field[T] {
	return field[T]{
		name: name,
		read: func(d *decoder, into *T) error { return readInt(d, at(into)) },
		yaml: func(from *T) string {
			if n := *at(from); n != nil {
				return strconv.FormatInt(int64(*n), 10)
			}
			return ""
		},
	}
}

// flagField makes a boolean field that is written only when it is true.
func flagField[T any](name string, at func(*T) **bool) field[T] {
	return field[T]{
		name: name,
		read: func(d *decoder, into *T) error {
			b := new(bool)
			*at(into) = b
			return readBool(d, b)
		},
		yaml: func(from *T) string {
			if rrset.Get(*at(from)) {
				return "true"
			}
			return ""
		},
	}
}

func objectField[T, O any](name string, fields []field[O], at func(*T) **O) field[T] {
	return field[T]{
		name: name,
		read: func(d *decoder, into *T) error {
			object := new(O)
			*at(into) = object
			return readObject(d, fields, object)
		},
		yaml: func(from *T) string {
			if object := *at(from); object != nil {
				return string(appendYAMLFields([]byte("{"), fields, object, ", ")) + "}"
			}
			return ""
		},
	}
}

// appendYAMLFields appends "name: value" for each field that is present, with a separator
// between them.
func appendYAMLFields[T any](dst []byte, fields []field[T], from *T, separator string) []byte {
	before := ""
	for _, f := range fields {
		if f.yaml == nil {
			continue
		}
		if value := f.yaml(from); value != "" {
			dst = append(dst, before+f.name+": "+value...)
			before = separator
		}
	}
	return dst
}
