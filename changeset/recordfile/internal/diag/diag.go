// Package diag locates the errors and warnings of a record file, and collects them.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Position is a place in a file. Line counts from 1, and is 0 for the whole file.
type Position struct {
	File string
	Line int
}

// String returns "file:line", with unprintable characters escaped.
func (p Position) String() string {
	if p.Line == 0 {
		return text.Escape(p.File)
	}
	return text.Escape(p.File) + ":" + strconv.Itoa(p.Line)
}

// Wrap returns cause as an error at p.
func (p Position) Wrap(cause error) *Error { return &Error{File: p.File, Line: p.Line, Err: cause} }

// Errorf returns a new error at p.
func (p Position) Errorf(format string, args ...any) *Error {
	return p.Wrap(fmt.Errorf(format, args...))
}

// An Error is a cause with its position. A warning has the same parts.
type Error struct {
	File string
	Line int
	Err  error
}

// Position returns where the error is.
func (e *Error) Position() Position { return Position{e.File, e.Line} }

func (e *Error) Error() string { return text.Escape(fmt.Sprintf("%v: %v", e.Position(), e.Err)) }

func (e *Error) Unwrap() error { return e.Err }

// Compare orders errors by file and then by line.
func Compare(a, b *Error) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) }

// AtLine returns an error for code that knows the line but not the file. [InFile] adds that.
func AtLine(line int, format string, args ...any) error {
	return Position{Line: line}.Errorf(format, args...)
}

// InFile returns err as an error in the named file. It keeps the line if err has one.
func InFile(name string, err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return Position{name, e.Line}.Wrap(e.Err)
	}
	if p, ok := errors.AsType[*fs.PathError](err); ok && p.Path == name {
		err = p.Err // or the path would be printed twice
	}
	return Position{File: name}.Wrap(err)
}

// LineAt returns the number of the line that holds a byte offset.
func LineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// ErrEmpty is the cause for a file with nothing but blank lines and comments.
var ErrEmpty = errors.New("the file holds no records; for a zone with none, write [] in a JSON or YAML file")

// OtherZone returns the error for a file that says, at a position, that it is another zone's.
func OtherZone(at Position, found, wanted normalize.Name) *Error {
	return at.Errorf("the file is for another zone: %s, not %s", found, wanted)
}
