// Package text makes users' text safe to print.
package text

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Escape replaces control characters and invalid UTF-8 with Go escapes.
// Backslashes stay single, so that Route 53's own escapes read as written.
func Escape(s string) string {
	var b strings.Builder
	done := 0
	for i := 0; i < len(s); {
		r, n := utf8.DecodeRuneInString(s[i:])
		if (r == utf8.RuneError && n == 1) || !strconv.IsPrint(r) {
			q := strconv.Quote(s[i : i+n])
			b.WriteString(s[done:i])
			b.WriteString(q[1 : len(q)-1])
			done = i + n
		}
		i += n
	}
	if done == 0 {
		return s
	}
	return b.String() + s[done:]
}

// Short is Escape for messages: it cuts text that would drown them.
func Short(s string) string {
	const limit = 300
	if len(s) > limit {
		return Escape(s[:limit]) + "…"
	}
	return Escape(s)
}

// Quote is Short between single quotes, which TXT values' own quotes are not.
func Quote(s string) string { return "'" + Short(s) + "'" }

// XML reports whether an XML request can carry s unchanged.
func XML(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool {
		return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff
	})
}

// EscapeJSON replaces the characters of a JSON text that do not print, such as C1 and
// bidirectional controls, with escapes of the same meaning. The encoder leaves them bare.
func EscapeJSON(data []byte) []byte {
	hidden := func(r rune) bool { return r > '~' && !strconv.IsPrint(r) }
	if !bytes.ContainsFunc(data, hidden) {
		return data
	}
	var out []byte
	for _, r := range string(data) {
		if !hidden(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
