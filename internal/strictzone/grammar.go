package strictzone

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// A grammar is the form of one type's values.
type grammar struct {
	fields []field
	// more checks any number of further fields, if the type has such.
	more field
	// hosts are the indexes of the fields that are domain names.
	hosts []int
	// countFault formats the message for a value with too few or too many fields.
	countFault func(value string) string
	// together, if set, checks fields that depend on each other.
	together func(parts []string, value string) string
}

// A field checks one blank-separated part of a value, and returns its fault or "".
type field func(part, value string) string

var grammars = map[types.RRType]grammar{
	types.RRTypeA:     single(ipv4),
	types.RRTypeAaaa:  single(ipv6),
	types.RRTypeCname: hostGrammar,
	types.RRTypeNs:    hostGrammar,
	types.RRTypePtr:   hostGrammar,
	types.RRTypeTxt:   textGrammar,
	types.RRTypeSpf:   textGrammar,
	types.RRTypeSvcb:  svcbGrammar,
	types.RRTypeHttps: svcbGrammar,
	types.RRTypeMx: {
		fields:     []field{number(16, "MXRRDATAPriorityOutOfBounds (MX record priority value is out of bounds)"), host},
		hosts:      []int{1},
		countFault: quoting("MXRRDATANotTwoFields (MX record doesn't have 2 fields)"),
	},
	types.RRTypeSrv: {
		fields:     append(numbers(3, 16, "SRV"), host),
		hosts:      []int{3},
		countFault: quoting("SRVRRDATANotFourFields (SRV record doesn't have 4 fields)"),
	},
	types.RRTypeSoa: {
		fields:     append([]field{host, host}, numbers(5, 32, "SOA")...),
		hosts:      []int{0, 1},
		countFault: quoting("SOARRDATANotSevenFields (SOA record doesn't have 7 fields)"),
	},
	types.RRTypeCaa: {
		fields:     append(numbers(1, 8, "CAA"), caaTag, longString),
		countFault: quoting("CAARRDATANotThreeFields (CAA record doesn't have 3 fields)"),
		together:   caaFault,
	},
	types.RRTypeNaptr: {
		fields:     append(numbers(2, 16, "NAPTR"), shortString, shortString, shortString, host),
		hosts:      []int{5},
		countFault: quoting("NAPTRRRDATANotSixFields (NAPTR record doesn't have 6 fields)"),
		together:   naptrFault,
	},
	types.RRTypeDs: {
		fields: []field{code("DSRRDATA", "Key Tag", 65535), code("DSRRDATA", "Algorithm", 255), code("DSRRDATA", "Digest Type", 255), hex("DSRRDATA", "Digest")},
		more:   hex("DSRRDATA", "Digest"),
		countFault: func(string) string {
			return fieldFault("DSRRDATA", "RData", "Wrong format or it doesn't contain all fields.")
		},
	},
	types.RRTypeTlsa: {
		fields:     []field{code("TLSA", "Certificate Usage", 3), code("TLSA", "Selector", 1), code("TLSA", "Matching Type", 2), hex("TLSA", "Data")},
		more:       hex("TLSA", "Data"),
		countFault: quoting("TLSAMissingFields (Missing fields, needs: certificate usage, selector, matching type, data)"),
	},
	types.RRTypeSshfp: {
		fields:     []field{code("SSHFP", "Algorithm", 255), code("SSHFP", "Fingerprint Type", 2), hex("SSHFP", "Fingerprint")},
		more:       hex("SSHFP", "Fingerprint"),
		countFault: quoting("SSHFPMissingFields (Missing fields, needs: algorithm, fingerprint type, fingerprint)"),
	},
}

var (
	hostGrammar = grammar{fields: []field{host}, hosts: []int{0}, countFault: asWhole(host)}
	textGrammar = grammar{fields: []field{shortString}, more: shortString, countFault: quoting(notQuoted)}
)

func single(f field) grammar { return grammar{fields: []field{f}, countFault: asWhole(f)} }

// asWhole reports a value that should be one field as if it were.
func asWhole(f field) func(string) string {
	return func(value string) string { return f(value, value) }
}

// quoting reports a fault with the value that has it.
func quoting(fault string) func(string) string {
	return func(value string) string { return fatal(fault, value) }
}

func ipv4(part, value string) string {
	addr, err := netip.ParseAddr(part)
	if err != nil || !addr.Is4() {
		return fatal("ARRDATAIllegalIPv4Address (Value is not a valid IPv4 address)", value)
	}
	return ""
}

func ipv6(part, value string) string {
	addr, err := netip.ParseAddr(part)
	if err != nil || !addr.Is6() || addr.Zone() != "" {
		return fatal("AAAARRDATAIllegalIPv6Address (Value is not a valid IPv6 address)", value)
	}
	return ""
}

func host(part, _ string) string {
	_, fault := parseName(part)
	return fault
}

// number is an unsigned integer of so many bits.
func number(bits int, fault string) field {
	return func(part, value string) string {
		if _, err := strconv.ParseUint(part, 10, bits); err != nil {
			return fatal(fault, value)
		}
		return ""
	}
}

func numbers(n, bits int, typ string) []field {
	fault := typ + "RRDATANumberOutOfBounds (Number is not between 0 and " + strconv.FormatUint(1<<bits-1, 10) + ")"
	return slices.Repeat([]field{number(bits, fault)}, n)
}

// code is a number from 0 to limit, in a type whose faults name the field.
func code(prefix, name string, limit uint64) field {
	return func(part, _ string) string {
		n, err := strconv.ParseUint(part, 10, 64)
		if err != nil || n > limit {
			return fieldFault(prefix, name, name+" value not supported: "+part)
		}
		return ""
	}
}

func hex(prefix, name string) field {
	return func(part, _ string) string {
		if strings.Trim(strings.ToLower(part), "0123456789abcdef") != "" {
			return fieldFault(prefix, name, "Invalid "+strings.ToLower(name)+" hexstring value: "+part)
		}
		return ""
	}
}

func fieldFault(prefix, name, why string) string {
	return fatal(prefix+`InvalidValue (Invalid value for field "`+name+`")`, why)
}

const notQuoted = "InvalidCharacterString (Value should be enclosed in quotation marks)"

func longString(part, value string) string {
	_, fault := stringSize(part)
	if fault != "" {
		return fatal(fault, value)
	}
	return ""
}

func shortString(part, value string) string {
	size, _ := stringSize(part)
	if size > 255 {
		return fatal("CharacterStringTooLong (Value is too long)", value)
	}
	return longString(part, value)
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

func caaTag(part, value string) string {
	if strings.Trim(strings.ToLower(part), "0123456789abcdefghijklmnopqrstuvwxyz") != "" {
		return fatal("CAARRDATAIllegalTag (Tag is not alphanumeric)", value)
	}
	return ""
}

// caaFault allows a tag of the owner's own only with the critical flag.
func caaFault(parts []string, _ string) string {
	const critical = 128
	flags, _ := strconv.Atoi(parts[0]) // its field has passed
	if flags&critical != 0 || slices.Contains([]string{"issue", "issuewild", "iodef"}, strings.ToLower(parts[1])) {
		return ""
	}
	return fatal("CAARRDATAInvalidTag (Invalid tag)", "Only issue/issuewild/iodef is allowed for non critical flags.")
}

// naptrFault rejects the batch, although the service's text calls it a warning.
func naptrFault(parts []string, value string) string {
	if parts[4] == `""` || parts[5] == "." {
		return ""
	}
	return "WARNING problem: NAPTRRRDATARegexpAndReplacementError (NAPTR record can have only one field in regexp and replacement) " +
		"encountered with '" + value + "'"
}
