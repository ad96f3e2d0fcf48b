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

// readBytes returns the content of r, at most limit bytes, decoded as its byte-order
// mark says.
func readBytes(r io.Reader, limit int64) ([]byte, error) {
	if r == nil {
		return nil, errors.New("the reader is nil")
	}
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Size() > limit {
			return nil, errTooLarge
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, errTooLarge
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

// readText is readBytes for sound UTF-8, whose lines then end in \n.
func readText(r io.Reader, limit int64) (string, error) {
	data, err := readBytes(r, limit)
	if err != nil {
		return "", err
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	return text, checkText(text)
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
	switch trimmed := strings.TrimSpace(text); {
	case trimmed == "":
		return errEmpty
	case strings.HasPrefix(trimmed, "```"):
		return errorAt(lineAt(text, strings.IndexByte(text, '`')), "a Markdown code fence; remove the lines that start with ```")
	}
	return nil
}
