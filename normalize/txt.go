package normalize

import (
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/dnsname"
)

const maxString = 255

var (
	errEscape    = errors.New(`has a broken escape: a backslash before a digit takes three octal digits, \000 to \377`)
	errUnclosed  = errors.New("has a quote that is never closed")
	errOutside   = errors.New("has text outside its quotes")
	errAmbiguous = errors.New("is ambiguous: it is not quoted, yet holds a quote or a backslash; quote it and escape those")
)

// QuoteTXT returns the TXT value that serves exactly the given bytes: quoted,
// escaped, and split into strings of 255 bytes.
func QuoteTXT(s string) string {
	dst := append(make([]byte, 0, len(s)+2), '"')
	for i := range len(s) {
		if i > 0 && i%maxString == 0 {
			dst = append(dst, `" "`...)
		}
		dst = appendChar(dst, s[i])
	}
	return string(append(dst, '"'))
}

// UnquoteTXT returns the text that a TXT value serves, its strings joined. It
// undoes [QuoteTXT]. The error is an [*Error].
func UnquoteTXT(value string) (string, error) {
	quoted, err := appendValue(nil, types.RRTypeTxt, value, canonical)
	if err != nil {
		return "", err
	}
	var out []byte
	for s, inside := string(quoted), false; s != ""; {
		c, n, _ := nextChar(s)
		if s[0] == '"' {
			inside = !inside
		} else if inside {
			out = append(out, c)
		}
		s = s[n:]
	}
	return string(out), nil
}

func appendTXT(dst []byte, s string, style form) ([]byte, error) {
	if s[0] != '"' {
		if strings.Contains(s, `"`) || strings.Count(s, `\`) != strings.Count(s, `\;`) {
			return dst, errAmbiguous
		}
		dst, _, err := appendString(dst, s, style, true)
		return dst, err
	}
	for {
		body, rest, err := cutQuoted(s)
		if err != nil {
			return dst, err
		}
		dst, _, err = appendString(dst, body, style, true)
		if err != nil || rest == "" {
			return dst, err
		}
		s = strings.TrimSpace(rest)
		if s[0] != '"' {
			return dst, errOutside
		}
		if style == canonical || len(s) < len(rest) {
			dst = append(dst, ' ')
		}
	}
}

// cutQuoted splits s, which starts with a quote, at the closing one.
func cutQuoted(s string) (body, rest string, err error) {
	body, rest, closed := strings.Cut(s[1:], `"`)
	if closed && !strings.HasSuffix(body, `\`) {
		return body, rest, nil
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return s[1:i], s[i+1:], nil
		}
	}
	return "", "", errUnclosed
}

// appendString appends body between quotes, and counts the bytes it stands for.
func appendString(dst []byte, body string, style form, split bool) (_ []byte, size int, err error) {
	dst = append(dst, '"')
	if len(body) <= maxString && needsNoEscape(body) {
		return append(append(dst, body...), '"'), len(body), nil
	}
	for ; body != ""; size++ {
		c, n, ok := nextChar(body)
		if !ok {
			return dst, size, errEscape
		}
		if split && size > 0 && size%maxString == 0 {
			dst = append(dst, `" "`...)
		}
		if n > 1 && style == asWritten && printable(body[1]) {
			dst = append(dst, body[:n]...)
		} else {
			dst = appendChar(dst, c)
		}
		body = body[n:]
	}
	return append(dst, '"'), size, nil
}

// nextChar decodes the byte or escape that s starts with.
func nextChar(s string) (c byte, n int, ok bool) {
	switch {
	case s[0] != '\\':
		return s[0], 1, true
	case len(s) == 1:
		return 0, 1, false
	case s[1]-'0' > 9:
		return s[1], 2, true
	}
	c, ok = dnsname.Octal(s[1:])
	return c, 4, ok
}

func appendChar(dst []byte, c byte) []byte {
	switch {
	case !printable(c):
		return dnsname.AppendOctal(dst, c)
	case c == '"' || c == '\\':
		return append(dst, '\\', c)
	}
	return append(dst, c)
}

func printable(c byte) bool { return ' ' <= c && c <= '~' }

func needsNoEscape(s string) bool {
	for i := range len(s) {
		if c := s[i]; !printable(c) || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}
