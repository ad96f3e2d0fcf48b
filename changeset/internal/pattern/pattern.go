// Package pattern matches names against patterns in which "*" stands for any text.
// It works on a name's characters, so the digits of an escape never match.
package pattern

import (
	"errors"
	"regexp"
	"strings"

	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/normalize"
)

// A symbol is a byte of a label, or one of the two below.
type symbol uint16

const (
	dot  symbol = 256 + iota // between labels, unlike an escaped dot within one
	star                     // any text
)

// A Pattern is valid by construction.
type Pattern struct{ symbols []symbol }

// A pattern in another language would match nothing, and what it was meant to spare
// would be deleted. No label ends in '-', so ".*" after one is no glob.
var otherLanguages = []struct {
	sign  *regexp.Regexp
	cause string
}{
	{regexp.MustCompile("[\"'`‘’“”]"), "it holds a quote, which the shell was perhaps meant to remove"},
	{regexp.MustCompile(`%`), "only '*' is special; it is not an SQL pattern"},
	{regexp.MustCompile(`[?\[\]{}()^$|,;+]|^!|^/.*/$|(^|[-_])\.\*|\.\.\*|\\[^0-9]`), "only '*' is special; it is not a regular expression or a list"},
}

// Parse reads a pattern that is absolute or relative to the zone, with "@" for the
// apex. An escaped star, \052, stands for itself.
func Parse(text string) (Pattern, error) {
	for _, other := range otherLanguages {
		if other.sign.MatchString(text) {
			return Pattern{}, errors.New(other.cause)
		}
	}
	for label := range strings.SplitSeq(text, ".") {
		if strings.Contains(label, "*") && !dnsname.ASCII(label) {
			return Pattern{}, errors.New("a label with Unicode cannot hold '*'")
		}
	}
	if _, err := normalize.ParseName(text); err != nil {
		return Pattern{}, err
	}
	// NUL takes a star through ParseName, which would otherwise turn it into \052.
	name, err := normalize.ParseName(strings.ReplaceAll(text, "*", `\000`))
	var symbols []symbol
	for rest := name.Bare(); rest != ""; {
		var s symbol
		s, rest = cut(rest)
		if s == 0 {
			s = star
		}
		symbols = append(symbols, s)
	}
	return Pattern{symbols}, err
}

// cut splits a normalized name after its first character.
func cut(listed string) (first symbol, rest string) {
	switch listed[0] {
	case '.':
		return dot, listed[1:]
	case '\\':
		c, _ := dnsname.Octal(listed[1:]) // A Name has no broken escape.
		return symbol(c), listed[4:]
	}
	return symbol(listed[0]), listed[1:]
}
