// Package textfile reads a file of text whole, within a limit.
package textfile

import (
	"errors"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the content of r, decoded as its byte-order mark says. If there are more
// than limit bytes it returns tooLarge. A file's size is checked before it is read.
func Read(r io.Reader, limit int64, tooLarge error) ([]byte, error) {
	if r == nil {
		return nil, errors.New("the reader is nil")
	}
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Size() > limit {
			return nil, tooLarge
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}
