package text

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

var plainWord = regexp.MustCompile(`^[\w./:@%+,-][\w./:@%+=,-]*$`)

// ShellWord is ShellQuote for commands that people read: it leaves s bare if no shell
// gives its characters a special meaning.
func ShellWord(s string) string {
	if plainWord.MatchString(s) {
		return s
	}
	return ShellQuote(s)
}

// ShellQuote returns s in single quotes, as one word for a POSIX shell. Control characters
// and invalid UTF-8 become calls of printf, so that the result is safe for a terminal.
// A newline stays as it is, because command substitution would drop it.
func ShellQuote(s string) string {
	var b strings.Builder
	b.WriteByte('\'')
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\'':
			b.WriteString(`'\''`)
		case r == '\n' || isPrintable(r, size):
			b.WriteRune(r)
		default:
			b.WriteString(`'"$(printf '`)
			for i := range size {
				fmt.Fprintf(&b, `\%03o`, s[i])
			}
			b.WriteString(`')"'`)
		}
		s = s[size:]
	}
	b.WriteByte('\'')
	return b.String()
}
