package recordfile

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/r53plan/r53plan/internal/textfile"
)

// readText returns sound UTF-8, whose lines then end in \n.
func readText(r io.Reader, limit int64) (string, error) {
	data, err := textfile.Read(r, limit, errTooLarge)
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
