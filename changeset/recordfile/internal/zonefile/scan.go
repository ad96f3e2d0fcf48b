package zonefile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// maxFields bounds the fields and comments of one entry.
const maxFields = 4096

// An entry is one directive or record of a zone file, or a line with neither.
type entry struct {
	line            int      // where it starts
	indented        bool     // so its owner is the previous record's
	fields          []string // as written, with quotes and escapes
	comments        []string
	adjacentComment string // the first comment with neither a space nor a quote before it
	err             error  // the first syntax error
}

// A scanner splits a zone file into entries.
//
// The dns package's parser would stop at the first error, drop a last line that
// was cut short, hide comments that stand alone, and not say where a record was
// or whether a name had its trailing dot.
type scanner struct {
	rest string
	line int
}

var (
	errUnopened      = errors.New("a ) has no ( before it")
	errUnclosed      = errors.New("a ( is never closed; the file may have been cut short")
	errTooManyFields = fmt.Errorf("the record has more than %d fields and comments", maxFields)
)

// scan reads the next entry into e, whose memory it reuses.
func (s *scanner) scan(e *entry) {
	*e = entry{line: s.line, indented: s.rest[0] == ' ' || s.rest[0] == '\t', fields: e.fields[:0], comments: e.comments[:0]}
	depth := 0
	afterWord := false
	for s.rest != "" {
		token, err := nextToken(s.rest)
		s.rest = s.rest[len(token):]
		switch token[0] {
		case ' ', '\t':
		case '\n':
			s.line++
			if depth == 0 {
				return
			}
		case '(':
			depth++
		case ')':
			if depth == 0 {
				err = errUnopened
			}
			depth = max(depth-1, 0)
		default:
			err = cmp.Or(err, e.add(token, afterWord))
		}
		e.err = cmp.Or(e.err, err)
		afterWord = !isSeparator(rune(token[0])) && token[len(token)-1] != '"'
	}
	if depth > 0 && (e.err == nil || errors.Is(e.err, errTooManyFields)) {
		e.err = errUnclosed
	}
}

// add appends a field or a comment.
func (e *entry) add(token string, afterWord bool) error {
	switch {
	case len(e.fields)+len(e.comments) == maxFields:
		return errTooManyFields
	case token[0] != ';':
		e.fields = append(e.fields, token)
	default:
		e.comments = append(e.comments, token)
		if afterWord && e.adjacentComment == "" {
			e.adjacentComment = token
		}
	}
	return nil
}

func isSeparator(r rune) bool {
	return r == ' ' || r == '\t' || r == '\n' || r == ';' || r == '(' || r == ')'
}

// nextToken returns the comment, separator or field that s starts with, even if
// it has an error.
func nextToken(s string) (string, error) {
	switch {
	case s[0] == ';':
		comment, _, _ := strings.Cut(s, "\n")
		return comment, nil
	case isSeparator(rune(s[0])):
		return s[:1], nil
	}
	return nextField(s)
}

// nextField lets quotes open inside a field, as in alpn="h2,h3".
func nextField(s string) (string, error) {
	quoted, escaped := false, false
	var stray error
	for i, r := range s {
		if r == '\n' || !quoted && !escaped && isSeparator(r) {
			s = s[:i]
			break
		}
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
		case r == '"':
			quoted = !quoted
		case !quoted && stray == nil && isStray(r):
			stray = fmt.Errorf("the character %#U is outside quotes; use plain spaces and straight quotes", r)
		}
	}
	switch {
	case stray != nil:
		return s, stray
	case quoted:
		return s, errors.New(`a quote is not closed on its line; write long text as ( "one" "two" ), a string to a line`)
	case escaped:
		return s, errors.New("the line ends with a backslash; use parentheses to continue a record")
	}
	return s, nil
}

// isStray reports whether r is what a word processor or a web page leaves in
// pasted text. It would pass for syntax and be read as data.
func isStray(r rune) bool {
	return !unicode.IsPrint(r) && r != '\u200c' && r != '\u200d' || r == '“' || r == '”' || r == '„'
}
