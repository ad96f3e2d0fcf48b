package awscli

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// yamlOptional is yamlString for a field that is absent when it is empty.
func yamlOptional(s string) string {
	if s == "" {
		return ""
	}
	return yamlString(s)
}

// yamlString returns s as a scalar that any YAML parser takes for that string,
// in a block or between brackets. Invalid UTF-8, which YAML cannot express, stays invalid.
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
	if digits := strings.TrimLeft(s, "_"); digits == "" || unicode.IsDigit(rune(digits[0])) {
		return strings.Count(s, ".") > 1 || strings.Contains(s, " ") // so neither a number nor a date
	}
	return !slices.ContainsFunc(yamlWords, func(word string) bool { return strings.EqualFold(word, s) })
}

func isWordRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_'
}
