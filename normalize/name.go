package normalize

import (
	"strings"

	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize/rule"
)

const (
	maxLabel = 63
	maxName  = 253
)

// A Name is a valid, absolute domain name. Two forms of one name are ==.
// The zero Name is no name: it prints as "", and every name is In it.
type Name struct {
	bare string // as listed, less the trailing dot, so that parsing need not copy
}

// ParseName reads a name in any case, with or without its trailing dot and
// surrounding spaces, with octal escapes, and in Unicode or Punycode. The error
// is an [*Error].
func ParseName(s string) (Name, error) {
	n, err := parseName("name", s)
	return n, asError(err)
}

func parseName(what, s string) (Name, *Error) {
	bare := dnsname.Trim(s)
	if len(bare) <= maxLabel && dnsname.Plain(bare) {
		return Name{bare}, nil
	}
	var buf [dnsname.Room]byte
	listed, err := dnsname.Append(buf[:0], bare)
	if err != nil {
		return Name{}, errorf(rule.NameEscape, "%s %s %v", what, text.Quote(s), err)
	}
	if string(listed) != bare {
		bare = string(listed)
	}
	if r, cause := checkLabels(bare); r != "" {
		return Name{}, errorf(r, "%s %s %s", what, text.Quote(s), cause)
	}
	return Name{bare}, nil
}

// checkLabels returns the rule that a name in listed form breaks, if any.
func checkLabels[T string | []byte](bare T) (Rule, string) {
	if len(bare) == 0 {
		return rule.NameEmpty, "is empty"
	}
	previous := byte('.')
	for i := range len(bare) {
		if bare[i] == '.' && previous == '.' {
			return rule.NameEmptyLabel, "has an empty label"
		}
		previous = bare[i]
	}
	switch {
	case previous == '.':
		return rule.NameEmptyLabel, "has an empty label"
	case len(bare) > maxLabel:
		return checkLengths(bare)
	}
	return "", ""
}

func checkLengths[T string | []byte](bare T) (Rule, string) {
	total, label := 0, 0
	for i := 0; i < len(bare); i++ {
		total, label = total+1, label+1
		switch bare[i] {
		case '.':
			label = 0
		case '\\':
			i += 3
		}
		if label > maxLabel {
			return rule.NameLength, "has a label that is too long: over 63 bytes"
		}
	}
	if total > maxName {
		return rule.NameLength, "is too long: over 253 bytes"
	}
	return "", ""
}

// Qualify reads a name that may be relative to zone. "@" and "" are the apex. A
// name with a trailing dot, or one that already ends in the zone's name, is taken
// as it is; any other has the zone's name appended.
func Qualify(s string, zone Name) (Name, error) {
	s = strings.TrimSpace(s)
	if s == "" || s == "@" {
		return ParseName(zone.bare)
	}
	n, err := ParseName(s)
	if err != nil || strings.HasSuffix(s, ".") || n.In(zone) {
		return n, err
	}
	return ParseName(n.bare + "." + zone.bare)
}

// String returns the name as Route 53 lists it: `\052.example.com.`.
func (n Name) String() string {
	if n.bare == "" {
		return ""
	}
	return n.bare + "."
}

// Bare is String without the trailing dot.
func (n Name) Bare() string { return n.bare }

// ASCII returns the name as most other libraries write it, with "*" and "/" bare
// and in Punycode: "*.xn--bcher-kva.example.". Only a space, a backslash, a dot
// within a label and the bytes that do not print keep their escapes. ParseName
// reads it back.
func (n Name) ASCII() string {
	var plain []byte
	for s := n.String(); s != ""; {
		c, size, _ := nextChar(s) // a Name has no broken escape
		if size > 1 && (c <= ' ' || c > '~' || c == '.' || c == '\\') {
			plain = append(plain, s[:size]...)
		} else {
			plain = append(plain, c)
		}
		s = s[size:]
	}
	return string(plain)
}

// Unicode returns the name for display: "*.bücher.example.". ParseName reads it
// back.
func (n Name) Unicode() string {
	labels := strings.Split(strings.ReplaceAll(n.String(), dnsname.Star, "*"), ".")
	for i, label := range labels {
		labels[i] = dnsname.Unicode(label)
	}
	return strings.Join(labels, ".")
}

// In reports whether n is zone or lies below it.
func (n Name) In(zone Name) bool {
	rest, ok := strings.CutSuffix(n.bare, zone.bare)
	return ok && (rest == "" || zone.bare == "" || rest[len(rest)-1] == '.')
}

// Parent returns n without its first label: the zero Name if it has only one.
func (n Name) Parent() Name {
	_, rest, _ := strings.Cut(n.bare, ".")
	return Name{rest}
}

// IsWildcard reports whether the whole first label is "*".
func (n Name) IsWildcard() bool {
	return n.bare == dnsname.Star || strings.HasPrefix(n.bare, dnsname.Star+".")
}

// Compare orders names alphabetically by their listed form.
func (n Name) Compare(m Name) int { return strings.Compare(n.bare, m.bare) }

// MarshalText returns String.
func (n Name) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText is ParseName, except that no text gives the zero Name.
func (n *Name) UnmarshalText(b []byte) (err error) {
	*n = Name{}
	if len(b) > 0 {
		*n, err = ParseName(string(b))
	}
	return err
}
