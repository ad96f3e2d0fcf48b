package recordfile

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/r53plan/r53plan/internal/text"
)

// An Error says where a file was refused, and why.
type Error struct {
	File string // the name given to Read, or the path of an included file
	Line int    // from 1; 0 if the cause concerns the whole file
	Err  error  // the cause
}

// Error returns "file:line: cause", with unprintable characters escaped.
func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += ":" + strconv.Itoa(e.Line)
	}
	return text.Escape(fmt.Sprintf("%s: %v", place, e.Err))
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

var errEmpty = errors.New("the file holds no records; for a zone with none, write [] in a JSON or YAML file")

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Err: fmt.Errorf(format, args...)}
}

// located returns err as an *Error, on the given line unless it already is one.
func located(line int, err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Line: line, Err: err}
}

// inFile names the file in err, unless an included file is already named.
func inFile(name string, err error) error {
	e := located(0, err)
	if e.File == "" {
		e.File = name
	}
	if p, ok := errors.AsType[*fs.PathError](e.Err); ok && p.Path == e.File {
		e.Err = p.Err // or the path would be printed twice
	}
	return e
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:offset], "\n")
}
