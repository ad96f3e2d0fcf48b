package recordfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// An Error says where a file was refused, and why. A warning has the same parts.
type Error struct {
	File string // the name given to the reader, or the path of an included file
	Line int    // from 1; 0 if the cause concerns the whole file
	Err  error  // the cause
}

// Error returns "file:line: cause", with unprintable characters escaped.
func (e *Error) Error() string {
	return text.Escape(fmt.Sprintf("%v: %v", Position{e.File, e.Line}, e.Err))
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

var errEmpty = errors.New("the file holds no records; for a zone with none, write [] in a JSON or YAML file")

func (p Position) error(err error) *Error {
	return &Error{File: p.File, Line: p.Line, Err: err}
}

// errorAt is for the stages that know the line but not the file.
func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Err: fmt.Errorf(format, args...)}
}

// inFile names the file in err, and keeps its line if it has one.
func inFile(name string, err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return Position{name, e.Line}.error(e.Err)
	}
	if p, ok := errors.AsType[*fs.PathError](err); ok && p.Path == name {
		err = p.Err // or the path would be printed twice
	}
	return Position{File: name}.error(err)
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:offset], "\n")
}

func otherZone(at Position, found, wanted normalize.Name) *Error {
	return at.error(fmt.Errorf("the file is for another zone: %s, not %s", found, wanted))
}

// checkNames refuses sets that are all plainly another zone's. Where a name may be
// meant as relative, the planner's problem says more.
func checkNames(sets []types.ResourceRecordSet, positions []Position, zone normalize.Name) error {
	mayBelong := func(s types.ResourceRecordSet) bool {
		written := strings.TrimSpace(rrset.Get(s.Name))
		name := parsed(written)
		isFull := name.Parent() != noName && (!isUndotted(written) || endsInTLD(written))
		return !isFull || name.In(zone)
	}
	if len(sets) == 0 || slices.ContainsFunc(sets, mayBelong) {
		return nil
	}
	return positions[0].error(fmt.Errorf("the file is for another zone: neither %s nor any other name in it is in %s", parsed(*sets[0].Name), zone))
}

// A finalError is a fault after which there is no use in reading on.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

func finalf(format string, args ...any) error {
	return finalError{fmt.Errorf(format, args...)}
}

// faults gathers what is wrong with a file, so that one run shows it all.
type faults struct {
	found   []*Error
	stopped bool // by a finalError, or by one fault too many
	more    bool // than maxFaults were seen
}

func (f *faults) add(e *Error) {
	switch {
	case f.stopped:
	case len(f.found) == maxFaults:
		f.stopped, f.more = true, true
	default:
		f.found = append(f.found, e)
		_, f.stopped = errors.AsType[finalError](e)
	}
}

func (f *faults) has(cause error) bool {
	return slices.ContainsFunc(f.found, func(e *Error) bool { return errors.Is(e, cause) })
}

// err returns nil, the one fault, or all of them by file and line.
func (f *faults) err() error {
	if len(f.found) == 1 {
		return f.found[0]
	}
	var errs []error
	for _, e := range slices.SortedStableFunc(slices.Values(f.found), byPosition) {
		errs = append(errs, e)
	}
	if f.more {
		whole := Position{File: f.found[0].File}
		errs = append(errs, whole.error(fmt.Errorf("there are more faults than these %d", maxFaults)))
	}
	return errors.Join(errs...)
}

func byPosition(a, b *Error) int {
	return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
}
