// Package text puts users' text safely into messages, JSON, Markdown and shell commands.
package text

import (
	"bytes"
	"fmt"
	"slices"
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
		if !isPrintable(r, n) {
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

// isPrintable reports whether a rune that was decoded from size bytes is valid and visible.
func isPrintable(r rune, size int) bool {
	isInvalid := r == utf8.RuneError && size == 1
	return !isInvalid && strconv.IsPrint(r)
}

// Short is Escape for messages: it also truncates long text.
func Short(s string) string {
	const limit = 300
	if len(s) > limit {
		return Escape(s[:limit]) + "…"
	}
	return Escape(s)
}

// Quote returns Short(s) in single quotes, because TXT values contain double quotes.
func Quote(s string) string { return "'" + Short(s) + "'" }

// Count returns a number with its noun, such as "1 batch" or "2 batches".
func Count(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return strconv.Itoa(n) + " " + plural
}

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
	isASCII := !slices.ContainsFunc(data, func(b byte) bool { return b > '~' }) // quicker than decoding
	if isASCII || !bytes.ContainsFunc(data, hidden) {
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
