package strictzone

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxLabelBytes = 63
	// maxNameBytes leaves out the trailing dot, since AWS does not say whether it counts.
	maxNameBytes = 253

	emptyLabel           = "DomainLabelEmpty (Domain label is empty)"
	unsupportedCharacter = "UnsupportedCharacter (Value contains unsupported characters)"
)

// ListedName returns a name as Route 53 lists it: in lower case, with a trailing
// dot, and with octal escapes for all but letters, digits, "-" and "_".
func ListedName(text string) (string, error) {
	name, fault := parseName(text)
	if fault != "" {
		return "", errors.New(fault)
	}
	return name, nil
}

// parseName returns the listed form of a name, or else its syntax fault.
func parseName(text string) (name, fault string) {
	switch text {
	case "":
		return "", fatal(emptyLabel, text)
	case ".":
		return text, ""
	}
	out := make([]byte, 0, len(text)+1)
	total := -1 // the trailing dot does not count
	for rest := text; rest != ""; {
		var label string
		label, rest = cutLabel(rest)
		if label == "" {
			return "", fatal(emptyLabel, text)
		}
		size := 0
		for i := 0; i < len(label); size++ {
			b, width := decodeByte(label[i:])
			if width == 1 && (b <= ' ' || b == 0x7f) {
				return "", fatal(unsupportedCharacter, label[i:i+1])
			}
			out = appendListed(out, b)
			i += width
		}
		if size > maxLabelBytes {
			return "", fatal("DomainLabelTooLong (Domain label is too long)", label)
		}
		out = append(out, '.')
		total += size + 1
	}
	if total > maxNameBytes {
		return "", fatal("DomainNameTooLong (Domain name is too long)", text)
	}
	return string(out), ""
}

// cutLabel cuts text around its first dot that is not escaped.
func cutLabel(text string) (label, rest string) {
	for i := 0; i < len(text); {
		if text[i] == '.' {
			return text[:i], text[i+1:]
		}
		_, width := decodeByte(text[i:])
		i += width
	}
	return text, ""
}

// asciiFault rejects a name or value with a raw byte beyond ASCII, which the
// service reports as a question mark.
func asciiFault(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return fatal(unsupportedCharacter, "?")
	}
	return ""
}

// decodeByte reads the first byte that non-empty text stands for. A backslash
// without three octal digits is not known, and read as zone files do.
func decodeByte(text string) (b byte, width int) {
	if text[0] != '\\' || len(text) == 1 {
		return text[0], 1
	}
	if len(text) >= 4 {
		if n, err := strconv.ParseUint(text[1:4], 8, 8); err == nil {
			return byte(n), 4
		}
	}
	return text[1], 2
}

func appendListed(out []byte, b byte) []byte {
	switch {
	case 'A' <= b && b <= 'Z':
		return append(out, b-'A'+'a')
	case 'a' <= b && b <= 'z', '0' <= b && b <= '9', b == '-', b == '_':
		return append(out, b)
	}
	return fmt.Appendf(out, `\%03o`, b)
}

// The functions below take listed names, in which every dot ends a label.

const wildcardLabel = `\052.`

func within(name, ancestor string) bool {
	rest, ok := strings.CutSuffix(name, ancestor)
	return ok && (rest == "" || strings.HasSuffix(rest, "."))
}

// ancestors yields the names above name, nearest first, up to and including apex.
func ancestors(name, apex string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for len(name) > len(apex) {
			_, name, _ = strings.Cut(name, ".")
			if !yield(name) {
				return
			}
		}
	}
}

// sortKey reverses the labels as Route 53 does to sort, so that a name's key is a prefix
// of the keys of all names below it.
func sortKey(name string) string {
	labels := strings.SplitAfter(name, ".")
	slices.Reverse(labels)
	return strings.Join(labels, "")
}
