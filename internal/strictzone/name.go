package strictzone

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

const (
	maxLabelBytes = 63
	// The most generous reading of name-length (open-name-edge).
	maxNameBytes = 255

	emptyLabel = "DomainLabelEmpty (Domain label is empty)"
)

// ListedName returns a name as Route 53 lists it: in lower case, with a final
// dot, and with octal escapes for all but letters, digits, "-" and "_".
func ListedName(text string) (string, error) {
	name, fault := parseName(text)
	if fault != "" {
		return "", errors.New(fatal(fault, text))
	}
	return name, nil
}

// parseName returns the listed form of a name, or else its syntax fault.
func parseName(text string) (name, fault string) {
	switch text {
	case "":
		return "", emptyLabel
	case ".":
		return text, ""
	}
	out := make([]byte, 0, len(text)+1)
	label, total := 0, 0
	for rest := text; rest != ""; {
		b, width := decodeByte(rest)
		rest = rest[width:]
		if width == 1 && b == '.' {
			if label == 0 {
				return "", emptyLabel
			}
			if rest == "" {
				break
			}
			out, label, total = append(out, '.'), 0, total+1
			continue
		}
		if width == 1 && (b <= ' ' || b == 0x7f) {
			return "", "UnsupportedCharacter (Value contains unsupported characters)"
		}
		if label++; label > maxLabelBytes {
			return "", "DomainLabelTooLong (Domain label is too long)"
		}
		out, total = appendListed(out, b), total+1
	}
	if total > maxNameBytes {
		return "", "DomainNameTooLong (Domain name is too long)"
	}
	return string(append(out, '.')), ""
}

// decodeByte reads the first byte that non-empty text stands for. A backslash
// without three octal digits is unsettled, and read as zone files do.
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

// ancestors yields the names above name, nearest first, up to and with apex.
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

// sortKey reverses the labels (list-order), so that a name's key is a prefix
// of the keys of all names below it.
func sortKey(name string) string {
	labels := strings.SplitAfter(name, ".")
	slices.Reverse(labels)
	return strings.Join(labels, "")
}
