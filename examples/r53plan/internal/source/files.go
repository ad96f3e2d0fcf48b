package source

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/r53plan/r53plan/changeset/recordfile"
)

// Stdin is the file name that stands for standard input.
const Stdin = "-"

// readInput calls read with a file or standard input, and with the name for its errors.
func readInput[T any](env *Env, path string, read func(io.Reader, string) (T, error)) (T, error) {
	if path == Stdin {
		return read(env.Stdin, "standard input")
	}
	f, err := os.Open(path)
	if err != nil {
		var none T
		return none, &recordfile.Error{File: path, Err: errors.Unwrap(err)} // Unwrap drops the repeated path.
	}
	defer f.Close()
	return read(f, path)
}

func (e *Env) fileOptions() []recordfile.Option {
	return []recordfile.Option{recordfile.Undotted(e.Undotted), recordfile.AllowInclude()}
}

// NoteWarnings prints a file's warnings at once.
func (e *Env) NoteWarnings(file *recordfile.File) {
	for _, warning := range file.Warnings {
		e.Notef("Warning: %v", warning)
	}
}

// fileWarnings returns a file's warnings as lines.
func fileWarnings(file *recordfile.File) []string {
	var lines []string
	for _, warning := range file.Warnings {
		lines = append(lines, warning.Error())
	}
	return lines
}

// ReadDir checks the files of a folder, and finds the zone that each is for.
func (e *Env) ReadDir(path string) (recordfile.Folder, error) {
	return recordfile.ReadDir(path, e.fileOptions()...)
}

// ReadFiles reads files of one zone's record sets as if they were one file.
func (e *Env) ReadFiles(zoneName string, paths ...string) (recordfile.File, error) {
	var all recordfile.File
	var errs []error
	for _, path := range paths {
		f, err := readInput(e, path, func(r io.Reader, name string) (*recordfile.File, error) {
			return recordfile.Load(r, name, append(e.fileOptions(), recordfile.Origin(zoneName))...)
		})
		if err == nil && f.Partial && !e.AllowPartial {
			err = fmt.Errorf("%s: the file is a partial export, so the zone's other record sets would be deleted; give the same -only as to export", path)
		}
		if err != nil {
			errs = append(errs, err)
			continue
		}
		all.Sets = append(all.Sets, f.Sets...)
		all.Positions = append(all.Positions, f.Positions...)
		all.Warnings = append(all.Warnings, f.Warnings...)
	}
	return all, errors.Join(errs...)
}
