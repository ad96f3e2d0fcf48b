package strictzone

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// A field is one blank-separated part of a value.
type field int

const (
	fieldIPv4 field = iota
	fieldIPv6
	fieldHost
	fieldUint8
	fieldUint16
	fieldUint32
	fieldMXPriority
	fieldHex
	fieldTag
	fieldString     // quoted, at most 255 bytes
	fieldLongString // quoted
	fieldFree
)

// A grammar is the fields of one type's values.
type grammar struct {
	fields []field
	// more is what any number of further fields hold, if the type has such.
	more *field
}

var grammars = map[types.RRType]grammar{
	types.RRTypeA:     {fields: []field{fieldIPv4}},
	types.RRTypeAaaa:  {fields: []field{fieldIPv6}},
	types.RRTypeCname: {fields: []field{fieldHost}},
	types.RRTypeNs:    {fields: []field{fieldHost}},
	types.RRTypePtr:   {fields: []field{fieldHost}},
	types.RRTypeMx:    {fields: []field{fieldMXPriority, fieldHost}},
	types.RRTypeSrv:   {fields: []field{fieldUint16, fieldUint16, fieldUint16, fieldHost}},
	types.RRTypeSoa:   {fields: []field{fieldHost, fieldHost, fieldUint32, fieldUint32, fieldUint32, fieldUint32, fieldUint32}},
	types.RRTypeCaa:   {fields: []field{fieldUint8, fieldTag, fieldLongString}},
	types.RRTypeNaptr: {fields: []field{fieldUint16, fieldUint16, fieldString, fieldString, fieldString, fieldHost}},
	types.RRTypeTxt:   {[]field{fieldString}, new(fieldString)},
	types.RRTypeSpf:   {[]field{fieldString}, new(fieldString)},
	types.RRTypeDs:    {[]field{fieldUint16, fieldUint8, fieldUint8, fieldHex}, new(fieldHex)},
	types.RRTypeTlsa:  {[]field{fieldUint8, fieldUint8, fieldUint8, fieldHex}, new(fieldHex)},
	types.RRTypeSshfp: {[]field{fieldUint8, fieldUint8, fieldHex}, new(fieldHex)},
	types.RRTypeSvcb:  {[]field{fieldUint16, fieldHost}, new(fieldFree)},
	types.RRTypeHttps: {[]field{fieldUint16, fieldHost}, new(fieldFree)},
}

const notQuoted = "InvalidCharacterString (Value should be enclosed in quotation marks)"

// valueFault returns the syntax fault of a value as "CODE (text)", or "".
func valueFault(typ types.RRType, value string) string {
	g, known := grammars[typ]
	if !known {
		return ""
	}
	parts := splitValue(value)
	if len(parts) < len(g.fields) || len(parts) > len(g.fields) && g.more == nil {
		return g.countFault(typ, value)
	}
	for i, part := range parts {
		f := g.more
		if i < len(g.fields) {
			f = &g.fields[i]
		}
		if fault := f.fault(typ, part); fault != "" {
			return fault
		}
	}
	if typ == types.RRTypeNaptr && parts[4] != `""` && parts[5] != "." {
		return "NAPTRRRDATARegexpAndReplacement (NAPTR record has both a regexp and a replacement)"
	}
	return ""
}

func (g grammar) countFault(typ types.RRType, value string) string {
	n := len(g.fields)
	if n == 1 {
		return g.fields[0].fault(typ, value)
	}
	word := [...]string{2: "Two", "Three", "Four", "Five", "Six", "Seven"}[n]
	return string(typ) + "RRDATANot" + word + "Fields (" + string(typ) + " record doesn't have " + strconv.Itoa(n) + " fields)"
}

func (f field) fault(typ types.RRType, text string) string {
	const digits = "0123456789"
	switch f {
	case fieldIPv4:
		if addr, err := netip.ParseAddr(text); err != nil || !addr.Is4() {
			return "ARRDATAIllegalIPv4Address (Value is not a valid IPv4 address)"
		}
	case fieldIPv6:
		if addr, err := netip.ParseAddr(text); err != nil || !addr.Is6() || addr.Zone() != "" {
			return "AAAARRDATAIllegalIPv6Address (Value is not a valid IPv6 address)"
		}
	case fieldHost:
		_, fault := parseName(text)
		return fault
	case fieldUint8:
		return numberFault(typ, "Number", text, 8)
	case fieldUint16:
		return numberFault(typ, "Number", text, 16)
	case fieldUint32:
		return numberFault(typ, "Number", text, 32)
	case fieldMXPriority:
		return numberFault(typ, "Priority", text, 16)
	case fieldHex:
		if strings.Trim(text, digits+"abcdefABCDEF") != "" {
			return string(typ) + "RRDATAIllegalHex (Value is not hexadecimal)"
		}
	case fieldTag:
		if strings.Trim(text, digits+"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
			return "CAARRDATAIllegalTag (Tag is not alphanumeric)"
		}
	case fieldString, fieldLongString:
		size, fault := stringSize(text)
		if fault == "" && f == fieldString && size > 255 {
			return "CharacterStringTooLong (Value is too long)"
		}
		return fault
	case fieldFree:
	}
	return ""
}

func numberFault(typ types.RRType, what, text string, bits int) string {
	if _, err := strconv.ParseUint(text, 10, bits); err != nil {
		return string(typ) + "RRDATA" + what + "OutOfBounds (" + what + " is not between 0 and " +
			strconv.FormatUint(1<<bits-1, 10) + ")"
	}
	return ""
}

// stringSize returns the number of bytes that a quoted string stands for.
func stringSize(text string) (size int, fault string) {
	rest, quoted := strings.CutPrefix(text, `"`)
	for ; quoted && rest != ""; size++ {
		if rest == `"` {
			return size, ""
		}
		b, width := decodeByte(rest)
		if width < 4 && (b < ' ' || b >= 0x7f) { // txt-escape
			return 0, "InvalidCharacterString (Value contains a character that needs an octal escape)"
		}
		rest = rest[width:]
	}
	return 0, notQuoted
}

// splitValue cuts a value at blanks. A part that opens with a quote runs to
// the closing quote instead, and needs no blank after it (txt-adjacent).
func splitValue(value string) []string {
	var parts []string
	for {
		if value = strings.TrimLeft(value, " \t"); value == "" {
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
		case !quoted && (b == ' ' || b == '\t'):
			return i
		}
		i += width
	}
	return len(text)
}

// plainValue drops the final dots and the IPv6 spelling from a value.
func plainValue(typ types.RRType, value string) string {
	if addr, err := netip.ParseAddr(value); err == nil && typ == types.RRTypeAaaa {
		return addr.String()
	}
	fields := grammars[typ].fields
	var plain strings.Builder
	for i, part := range splitValue(value) {
		blanks, rest, _ := strings.Cut(value, part)
		if i < len(fields) && fields[i] == fieldHost {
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
