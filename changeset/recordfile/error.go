package recordfile

import (
	"errors"
	"slices"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
)

// A Position is a place in a file.
type Position struct {
	File string // the name given to the reader, or the path of an included file
	Line int    // from 1; 0 for the whole file
}

// String returns "file:line", with unprintable characters escaped.
func (p Position) String() string { return diag.Position(p).String() }

// An Error says where a file was rejected, and why. A warning has the same parts.
type Error struct {
	File string // the name given to the reader, or the path of an included file
	Line int    // from 1; 0 if the cause concerns the whole file
	Err  error  // the cause
}

// Error returns "file:line: cause", with unprintable characters escaped.
func (e *Error) Error() string { return (*diag.Error)(e).Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// ErrAmbiguousName is the cause in an [Error] about a name that has no trailing dot and may be
// [Relative] or [Absolute]. The option [Undotted] settles it.
var ErrAmbiguousName = names.ErrAmbiguous

func inFile(name string, err error) error { return (*Error)(diag.InFile(name, err)) }

func joinErrors(errs []*diag.Error) error {
	if len(errs) == 1 {
		return (*Error)(errs[0])
	}
	public := make([]error, len(errs))
	for i, e := range errs {
		public[i] = (*Error)(e)
	}
	return errors.Join(public...)
}

func publicPositions(positions []diag.Position) []Position {
	public := slices.Grow([]Position(nil), len(positions))
	for _, p := range positions {
		public = append(public, Position(p))
	}
	return public
}
