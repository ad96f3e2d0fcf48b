// Package dnsname rewrites names the way Route 53 lists them. It works in the
// caller's buffer, so that matching a name in another form allocates nothing.
package dnsname

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/r53plan/r53plan/internal/text"
)

// Star is the listed form of "*".
const Star = `\052`

// Room is a buffer size that holds any valid name without escapes.
const Room = 256

// The strict profiles reject labels such as "_dmarc", which DNS allows.
var unicodeLabels = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// bare maps each byte that is listed without an escape to its listed form.
var bare = func() (t [256]byte) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyz0123456789-_.") {
		t[c] = c
	}
	for c := byte('A'); c <= 'Z'; c++ {
		t[c] = c + 'a' - 'A'
	}
	t[0] = 1 // so that NUL is not mistaken for its own listed form
	return t
}()

// Trim removes surrounding spaces and one trailing dot.
func Trim(s string) string {
	return strings.TrimSuffix(strings.TrimSpace(s), ".")
}

// The classes of a byte, for Plain.
const (
	isDot      = 1
	isUnlisted = 2
)

var classes = func() (t [256]uint8) {
	for c := range t {
		if bare[c] != byte(c) {
			t[c] = isUnlisted
		}
	}
	t['.'] = isDot
	return t
}()

// Plain reports whether s is in listed form with no escape and no empty label.
// Most names are, and one pass with no branch shows it.
func Plain(s string) bool {
	var faults uint8
	previous := uint8(isDot)
	for i := range len(s) {
		class := classes[s[i]]
		faults |= class & (previous | isUnlisted)
		previous = class
	}
	return faults == 0 && previous != isDot
}

// Append appends the listed form of a trimmed name. It checks characters
// and escapes, but not lengths.
func Append(dst []byte, s string) ([]byte, error) {
	start := len(dst)
	for i := 0; i < len(s); i++ {
		c := s[i]
		switch {
		case bare[c] > ' ':
			dst = append(dst, bare[c])
			continue
		case c <= ' ' || c == 0x7f:
			return dst, fmt.Errorf(`holds a space or control character, which must be written \%03o`, c)
		case c >= utf8.RuneSelf:
			// Start the label again, in ASCII. Recursion would move dst to the heap.
			var err error
			s, err = punycodeFirst(s[strings.LastIndexByte(s[:i], '.')+1:])
			if err != nil {
				return dst, err
			}
			dst, i = dst[:start+bytes.LastIndexByte(dst[start:], '.')+1], -1
			continue
		case c == '\\':
			var ok bool
			c, ok = Octal(s[i+1:])
			if !ok {
				return dst, errors.New(`has a broken escape: a backslash takes three octal digits, \000 to \377`)
			}
			i += 3
		}
		if b := bare[c]; b > ' ' && b != '.' {
			dst = append(dst, b)
		} else {
			dst = AppendOctal(dst, c)
		}
	}
	return dst, nil
}

// punycodeFirst returns s with its first label in ASCII.
func punycodeFirst(s string) (string, error) {
	const longest = 2048 // encoding is quadratic, and no valid name comes near this
	label, _, _ := strings.Cut(s, ".")
	switch {
	case !utf8.ValidString(label):
		return "", errors.New("is not valid UTF-8")
	case len(s) > longest:
		return "", errors.New("is too long")
	case strings.Contains(label, `\`):
		return "", errors.New("mixes escapes and Unicode in one label")
	}
	ascii, err := unicodeLabels.ToASCII(label)
	if err != nil || !ASCII(ascii) {
		return "", fmt.Errorf("has a label, %s, that is not valid in an international name", text.Quote(label))
	}
	return ascii + s[len(label):], nil
}

// Unicode returns the text that a Punycode label stands for, or the label
// itself when that text would not encode to it again.
func Unicode(label string) string {
	if strings.HasPrefix(label, "xn--") {
		if u, err := unicodeLabels.ToUnicode(label); err == nil {
			if back, err := Append(nil, u); err == nil && string(back) == label {
				return u
			}
		}
	}
	return label
}

// ASCII reports whether s has no byte above 0x7f.
func ASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// Octal decodes the three octal digits that s starts with.
func Octal(s string) (c byte, ok bool) {
	if len(s) < 3 || s[0]-'0' > 3 || s[1]-'0' > 7 || s[2]-'0' > 7 {
		return 0, false
	}
	return (s[0]-'0')<<6 | (s[1]-'0')<<3 | (s[2] - '0'), true
}

// AppendOctal appends c as a backslash and three octal digits.
func AppendOctal(dst []byte, c byte) []byte {
	return append(dst, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
}

// LooksFull reports whether a name that is outside a zone, and could be relative to it, is more
// likely a full name: another zone's, as www.example.net is in example.com, or a mistyped one,
// as www.example.con is. Both names are in lower case and have no trailing dot.
func LooksFull(name, apex string) bool {
	labels, own := strings.Split(name, "."), strings.Split(apex, ".")
	if len(labels) < 2 {
		return false
	}
	commonEndings := []string{own[len(own)-1], "com", "net", "org"}
	return slices.Contains(commonEndings, labels[len(labels)-1]) || slices.Contains(labels, own[0])
}
