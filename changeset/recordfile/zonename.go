package recordfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/miekg/dns"
)

// absolute completes a name of a zone file with the origin.
func absolute(name, origin string) (string, error) {
	if err := checkEscapes(name); err != nil {
		return "", err
	}
	full := name
	switch {
	case strings.HasPrefix(name+".", `\052.`):
		// Nobody escapes a digit, but scripts do copy names from listings.
		return "", fmt.Errorf(`the name %.80s starts with \052, which is * to Route 53 but 4 in a zone file; write * or 4`, name)
	case name[0] == '"':
		return "", fmt.Errorf("the name %.80s is in quotes; remove them", name)
	case dns.IsFqdn(name):
	case origin == "":
		return "", fmt.Errorf("the name %.80q is relative and there is no origin; add $ORIGIN or give the zone's name", name)
	case name == "@":
		full = origin
	default:
		full = name + "." + strings.TrimPrefix(origin, ".")
	}
	if _, ok := dns.IsDomainName(full); !ok {
		return "", fmt.Errorf("%.300q is not a domain name: it is too long, or a label is empty or too long", full)
	}
	return full, nil
}

// escape matches an escape of a zone file: \DDD in decimal, or \X for X.
var escape = regexp.MustCompile(`\\(\d{1,3}|.)`)

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func checkEscapes(s string) error {
	if !strings.Contains(s, `\`) {
		return nil
	}
	for _, e := range escape.FindAllString(s, -1) {
		if isDigit(e[1]) && (len(e) != 4 || e > `\255`) {
			return fmt.Errorf(`the escape %s is not three decimal digits from \000 to \255; zone files do not use Route 53's octal`, e)
		}
	}
	return nil
}

// respell replaces each escape in s, which checkEscapes has passed, with what
// spell makes of its byte.
func respell(s string, spell func(b byte, numeric bool) string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	return escape.ReplaceAllStringFunc(s, func(e string) string {
		if n, err := strconv.ParseUint(e[1:], 10, 8); err == nil {
			return spell(byte(n), true)
		}
		if len(e) > 2 {
			return e[1:] // a character of several bytes needs no escape
		}
		return spell(e[1], false)
	})
}

func octal(b byte) string { return fmt.Sprintf(`\%03o`, b) }

// octalName rewrites the escapes of a name for Route 53, which has only octal.
func octalName(name string) string {
	return respell(name, func(b byte, _ bool) string { return octal(b) })
}

// octalText rewrites the escapes of text, where Route 53 also knows \" and \\.
func octalText(text string) string {
	return respell(text, func(b byte, numeric bool) string {
		switch {
		case numeric || b <= ' ' || b > '~':
			return octal(b)
		case b == '"' || b == '\\':
			return `\` + string(b)
		}
		return string(b)
	})
}

// foldName gives all spellings of a zone file's name the same text.
func foldName(name string) string {
	plain := respell(name, func(b byte, _ bool) string {
		if b == '.' || b == '\\' || b > '~' {
			return octal(b)
		}
		return string(b)
	})
	return dns.CanonicalName(plain)
}

var octalEscape = regexp.MustCompile(`\\[0-3][0-7]{2}`)

// decimalEscapes rewrites a name from Route 53, such as the reverse zone
// 0\05726.2.0.192.in-addr.arpa, as a zone file spells it.
func decimalEscapes(name string) string {
	return octalEscape.ReplaceAllStringFunc(name, func(e string) string {
		n, _ := strconv.ParseUint(e[1:], 8, 8) // the pattern admits only bytes
		return fmt.Sprintf(`\%03d`, n)
	})
}
