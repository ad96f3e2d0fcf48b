// Package outfile writes the command's output files, so that a crash leaves either the old
// file or the new one.
package outfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// OwnerOnly is the mode of saved plans and undo files, which can hold sensitive values.
const OwnerOnly fs.FileMode = 0o600

// Read returns the content that writing to path would replace, which is nil if there is no
// such file. It rejects a path that is not a regular file.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("will not write to %s: it is not a regular file", path)
	}
	return os.ReadFile(path)
}

// Replace replaces a file completely or not at all. If path is a symbolic link, it replaces
// the link's target.
func Replace(path string, data []byte, mode fs.FileMode) error {
	path = Resolve(path)
	f, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".r53plan"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	err = errors.Join(err, f.Sync(), f.Close())
	if err == nil {
		err = Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // A leftover temporary file does no harm.
	}
	return err
}

// Rename renames a file so that the new name survives a loss of power.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(to)); err == nil {
		_ = dir.Sync() // Not every system can sync a directory.
		dir.Close()
	}
	return nil
}

// Resolve returns the absolute form of path, with symbolic links followed as far as it exists.
func Resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}
