package recordfile

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxBytes = 256 << 20

var errTooLarge = errors.New("the input is over the limit of 256 MiB")

// readText returns the content of r, at most limit bytes, as sound UTF-8.
func readText(r io.Reader, limit int64) (string, error) {
	if r == nil {
		return "", errors.New("the reader is nil")
	}
	var b strings.Builder
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			if info.Size() > limit {
				return "", errTooLarge
			}
			b.Grow(int(info.Size()))
		}
	}
	limited := &io.LimitedReader{R: r, N: limit + 1}
	if _, err := io.Copy(&b, transform.NewReader(limited, unicode.BOMOverride(transform.Nop))); err != nil {
		return "", err
	}
	if limited.N == 0 {
		return "", errTooLarge
	}
	return b.String(), checkText(b.String())
}

func checkText(text string) error {
	// U+FFFD is refused too: it is what a decoder, ours for UTF-16 included,
	// leaves where it lost a character.
	if !utf8.ValidString(text) || strings.Contains(text, "\ufffd") {
		at := strings.IndexRune(text, utf8.RuneError)
		column := at - strings.LastIndexByte(text[:at], '\n')
		return errorAt(lineAt(text, at), "byte %d of the line is invalid UTF-8 or a damaged character; save the file as UTF-8", column)
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		return errorAt(lineAt(text, at), "a NUL byte: this is not text, or is UTF-16 with no byte-order mark; save the file as UTF-8")
	}
	if strings.TrimSpace(text) == "" {
		return errEmpty
	}
	return nil
}
