package recordfile

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// An entry is one directive or record of a zone file.
type entry struct {
	line     int      // where it starts
	indented bool     // so its owner is the previous record's
	fields   []string // as written, with quotes and escapes
}

// A zoneScanner splits a zone file into entries.
//
// The dns package parses the data of each record, but is not given the whole
// file. It would drop a last line that was cut short, ignore $TTL in
// $GENERATE, hide comments that stand alone, and not say where a record was.
type zoneScanner struct {
	rest string
	line int
}

// next returns the next entry, which has no fields at the end of the file. It
// reuses the memory of fields.
func (s *zoneScanner) next(fields []string) (entry, error) {
	e := entry{fields: fields[:0]}
	depth, lineStart := 0, true
	for s.rest != "" {
		if lineStart && depth == 0 {
			if len(e.fields) > 0 {
				return e, nil
			}
			e.line, e.indented = s.line, s.rest[0] == ' ' || s.rest[0] == '\t'
		}
		lineStart = false
		n := 1
		var err error
		switch s.rest[0] {
		case ' ', '\t':
		case '\r', '\n':
			if strings.HasPrefix(s.rest, "\r\n") {
				n = 2
			}
			s.line++
			lineStart = true
		case ';':
			if n = strings.IndexAny(s.rest, "\r\n"); n < 0 {
				n = len(s.rest)
			}
			err = checkComment(s.rest[:n])
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				err = errors.New("a ) has no ( before it")
			}
		default:
			n, err = fieldLength(s.rest)
			e.fields = append(e.fields, s.rest[:n])
		}
		if err != nil {
			return e, located(s.line, err)
		}
		s.rest = s.rest[n:]
	}
	if depth > 0 {
		return e, errorAt(e.line, "a ( is never closed; the file may have been cut short")
	}
	return e, nil
}

// fieldLength measures the field at the start of s. Quotes may open inside a
// field, as in alpn="h2,h3".
func fieldLength(s string) (int, error) {
	quoted, escaped := false, false
	end := len(s)
	for i, r := range s {
		if r == '\n' || r == '\r' || !quoted && !escaped && strings.ContainsRune(" \t;()", r) {
			end = i
			break
		}
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
		case r == '"':
			quoted = !quoted
		case !quoted && isStray(r):
			return 0, fmt.Errorf("the character %#U is outside quotes; use plain spaces and straight quotes", r)
		}
	}
	switch {
	case quoted:
		return 0, errors.New(`a quote is not closed on its line; write long text as ( "one" "two" ), a string to a line`)
	case escaped:
		return 0, errors.New("the line ends with a backslash; use parentheses to continue a record")
	}
	return end, nil
}

// isStray reports whether r is what a word processor or a web page leaves in
// pasted text. It would pass for syntax and be read as data.
func isStray(r rune) bool {
	return !unicode.IsPrint(r) && r != '\u200c' && r != '\u200d' || r == '“' || r == '”' || r == '„'
}
