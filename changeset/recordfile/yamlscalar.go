package recordfile

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/r53plan/r53plan/internal/rrset"
)

// A yamlPair is a key and its value in YAML, which is empty for an absent field.
type yamlPair struct{ key, value string }

func yamlObject(pairs ...yamlPair) string {
	var present []string
	for _, p := range pairs {
		if p.value != "" {
			present = append(present, p.key+": "+p.value)
		}
	}
	return "{" + strings.Join(present, ", ") + "}"
}

func yamlFlag(set bool) string {
	if !set {
		return ""
	}
	return "true"
}

func yamlText(s *string) string { return yamlCode(rrset.Get(s)) }

// yamlCode is yamlString for a field that is absent when empty.
func yamlCode[T ~string](s T) string {
	if s == "" {
		return ""
	}
	return yamlString(string(s))
}

// yamlString returns s as a scalar that any YAML parser takes for that string,
// in a block or between brackets. Invalid UTF-8, which YAML cannot spell, stays invalid.
func yamlString(s string) string {
	switch {
	case isPlainYAML(s) || !utf8.ValidString(s):
		return s
	case strings.ContainsFunc(s, needsEscape):
		// Go's escapes are all YAML's too.
		return strings.ReplaceAll(strconv.Quote(s), "\ufffd", `\ufffd`)
	}
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

func needsEscape(r rune) bool { return !strconv.IsPrint(r) || r == utf8.RuneError }

// yamlWords are a boolean or null in YAML 1.1.
var yamlWords = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}

func isPlainYAML(s string) bool {
	if s == "" || !isWordRune(rune(s[0])) || s[len(s)-1] == ' ' {
		return false
	}
	if strings.ContainsFunc(s, func(r rune) bool { return !isWordRune(r) && r != '.' && r != '-' && r != ' ' }) {
		return false
	}
	if digits := strings.TrimLeft(s, "_"); digits == "" || isDigit(digits[0]) {
		return strings.Count(s, ".") > 1 || strings.Contains(s, " ") // so neither a number nor a date
	}
	return !slices.ContainsFunc(yamlWords, func(word string) bool { return strings.EqualFold(word, s) })
}

func isWordRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_'
}
