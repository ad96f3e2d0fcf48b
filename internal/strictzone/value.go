package strictzone

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// valueFault returns the syntax fault of a value, or "".
func valueFault(typ types.RRType, value string) string {
	g, known := grammars[typ]
	if !known {
		return ""
	}
	if fault := asciiFault(value); fault != "" {
		return fault
	}
	parts := splitValue(value)
	if len(parts) < len(g.fields) || len(parts) > len(g.fields) && g.more == nil {
		return g.countFault(value)
	}
	for i, part := range parts {
		check := g.more
		if i < len(g.fields) {
			check = g.fields[i]
		}
		if fault := check(part, value); fault != "" {
			return fault
		}
	}
	if g.together == nil {
		return ""
	}
	return g.together(parts, value)
}

// splitValue cuts a value at blanks. A part that opens with a quote runs to
// the closing quote instead, and needs no blank after it. So
// does one of the form key="value".
func splitValue(value string) []string {
	var parts []string
	for {
		value = strings.TrimLeft(value, " \t")
		if value == "" {
			return parts
		}
		n := partLength(value)
		parts, value = append(parts, value[:n]), value[n:]
	}
}

func partLength(text string) int {
	quoted := text[0] == '"'
	for i := 0; i < len(text); {
		b, width := decodeByte(text[i:])
		switch {
		case width > 1:
		case quoted && i > 0 && b == '"':
			return i + 1
		case b == '"' && strings.HasSuffix(text[:i], "="):
			quoted = true
		case !quoted && (b == ' ' || b == '\t'):
			return i
		}
		i += width
	}
	return len(text)
}

// plainValue drops the trailing dots and the differences between forms of an IPv6 address.
func plainValue(typ types.RRType, value string) string {
	if addr, err := netip.ParseAddr(value); err == nil && typ == types.RRTypeAaaa {
		return addr.String()
	}
	hosts := grammars[typ].hosts
	var plain strings.Builder
	for i, part := range splitValue(value) {
		blanks, rest, _ := strings.Cut(value, part)
		if slices.Contains(hosts, i) {
			part = strings.TrimSuffix(part, ".")
		}
		plain.WriteString(blanks)
		plain.WriteString(part)
		value = rest
	}
	return plain.String() + value
}

// hostValue returns the listed form of a CNAME or NS value, or "".
func hostValue(value *string) string {
	if value == nil {
		return ""
	}
	name, _ := parseName(strings.Trim(*value, " \t"))
	return name
}
