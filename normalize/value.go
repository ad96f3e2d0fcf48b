package normalize

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize/rule"
)

// form chooses between the two outputs of one parser.
type form bool

const (
	asWritten form = false // the caller's text, changed only where Route 53 needs it
	canonical form = true  // one text for each meaning
)

// A field is one element of a value's syntax.
type field uint8

const (
	ip4 field = iota
	ip6
	host
	u8
	u16
	u32
	tag
	quoted     // a quoted string of any length
	charString // a quoted string of up to 255 bytes
	hex        // the rest of the value
	svcParams  // the rest of the value, which may be nothing
	txt        // the whole value
)

type grammar struct {
	rule   Rule
	form   string
	fields []field
}

var (
	aGrammar     = grammar{rule.TypeA, "", []field{ip4}}
	aaaaGrammar  = grammar{rule.TypeAAAA, "", []field{ip6}}
	hostGrammar  = grammar{rule.TypeHost, "one host name", []field{host}}
	txtGrammar   = grammar{rule.TXTQuoted, "", []field{txt}}
	svcbGrammar  = grammar{rule.TypeSVCB, "priority target key=value …", []field{u16, host, svcParams}}
	mxGrammar    = grammar{rule.TypeMX, "priority host", []field{u16, host}}
	srvGrammar   = grammar{rule.TypeSRV, "priority weight port host", []field{u16, u16, u16, host}}
	soaGrammar   = grammar{rule.TypeSOA, "server mailbox serial refresh retry expire minimum", []field{host, host, u32, u32, u32, u32, u32}}
	caaGrammar   = grammar{rule.TypeCAA, `flags tag "value"`, []field{u8, tag, quoted}}
	naptrGrammar = grammar{rule.TypeNAPTR, `order preference "flags" "service" "regexp" replacement`, []field{u16, u16, charString, charString, charString, host}}
	dsGrammar    = grammar{rule.TypeDS, "keytag algorithm digesttype hex", []field{u16, u8, u8, hex}}
	tlsaGrammar  = grammar{rule.TypeTLSA, "usage selector matching hex", []field{u8, u8, u8, hex}}
	sshfpGrammar = grammar{rule.TypeSSHFP, "algorithm hashtype hex", []field{u8, u8, hex}}
)

// grammarOf returns nil for an unknown type. A map would cost as much as parsing an address.
func grammarOf(t types.RRType) *grammar {
	switch t {
	case types.RRTypeA:
		return &aGrammar
	case types.RRTypeAaaa:
		return &aaaaGrammar
	case types.RRTypeCname, types.RRTypeNs, types.RRTypePtr:
		return &hostGrammar
	case types.RRTypeTxt, types.RRTypeSpf:
		return &txtGrammar
	case types.RRTypeSvcb, types.RRTypeHttps:
		return &svcbGrammar
	case types.RRTypeMx:
		return &mxGrammar
	case types.RRTypeSrv:
		return &srvGrammar
	case types.RRTypeSoa:
		return &soaGrammar
	case types.RRTypeCaa:
		return &caaGrammar
	case types.RRTypeNaptr:
		return &naptrGrammar
	case types.RRTypeDs:
		return &dsGrammar
	case types.RRTypeTlsa:
		return &tlsaGrammar
	case types.RRTypeSshfp:
		return &sshfpGrammar
	}
	return nil
}

// Value returns the canonical form of one value. A value of a type that
// this package does not know is only trimmed. The error is an [*Error].
func Value(t types.RRType, value string) (string, error) {
	var buf [dnsname.Room]byte
	out, err := appendValue(buf[:0], Type(t), value, canonical)
	if err != nil {
		return "", err
	}
	if string(out) == value {
		return value, nil
	}
	return string(out), nil
}

func appendValue(dst []byte, t types.RRType, value string, style form) ([]byte, *Error) {
	s := strings.TrimSpace(value)
	g := grammarOf(t)
	switch {
	case s == "":
		return dst, errorf(rule.ValueEmpty, "a value is empty")
	case !utf8.ValidString(s):
		return dst, errorf(rule.SetText, "value %s is not valid UTF-8", text.Quote(value))
	case g == nil:
		return append(dst, s...), nil
	}
	dst, err := g.append(dst, s, style)
	if err == nil {
		return dst, nil
	}
	e := errorf(g.rule, "value %s %v", text.Quote(value), err)
	if errors.Is(err, errEscape) {
		e.Rule = rule.TXTEscape
	} else if g.form != "" {
		e.Fix = "write it as: " + g.form
	}
	return dst, e
}

func (g *grammar) append(dst []byte, s string, style form) (_ []byte, err error) {
	var previous, token string
	for i, f := range g.fields {
		switch {
		case f == txt:
			return appendTXT(dst, s, style)
		case f == svcParams:
			return appendParams(dst, s, style)
		case s == "":
			return dst, errors.New("has too few fields")
		case i > 0:
			dst = append(dst, ' ')
		}
		if f == hex {
			return appendHex(dst, s, style)
		}
		previous = token
		token, s, err = cutField(s, f == quoted || f == charString)
		if err != nil {
			return dst, err
		}
		dst, err = f.append(dst, token, style)
		if err != nil {
			return dst, err
		}
	}
	switch {
	case s != "":
		return dst, errors.New("has too many fields")
	case g.rule == rule.TypeNAPTR && previous != `""` && token != ".":
		return dst, errors.New("has both a regexp and a replacement other than '.'")
	}
	return dst, nil
}

// cutField splits s at its first space, skipping quoted text if it may hold any.
func cutField(s string, quotes bool) (token, rest string, err error) {
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c > '"' && c != '\\':
		case c == ' ' || '\t' <= c && c <= '\r':
			return s[:i], strings.TrimSpace(s[i:]), nil
		case c == '\\' && quotes:
			i++
		case c == '"' && quotes:
			body, _, err := cutQuoted(s[i:])
			if err != nil {
				return "", "", err
			}
			i += len(body) + 1
		}
	}
	return s, "", nil
}

func (f field) append(dst []byte, token string, style form) ([]byte, error) {
	switch f {
	case ip4, ip6:
		addr, err := netip.ParseAddr(token)
		switch {
		case f == ip4 && (err != nil || !addr.Is4()):
			return dst, errors.New("is not an IPv4 address")
		case f == ip6 && (err != nil || !addr.Is6() || addr.Zone() != ""):
			return dst, errors.New("is not an IPv6 address")
		case f == ip6 && style == canonical: // an IPv4 address that parses has one form
			return addr.AppendTo(dst), nil
		}
	case u8, u16, u32:
		bits := 8 << (f - u8)
		n, err := strconv.ParseUint(token, 10, bits)
		if err != nil {
			return dst, fmt.Errorf("has %s where a number from 0 to %d belongs", text.Quote(token), uint64(1)<<bits-1)
		}
		if style == canonical {
			return strconv.AppendUint(dst, n, 10), nil
		}
	case tag:
		if strings.Trim(token, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != "" {
			return dst, errors.New("has a tag that is not letters and digits")
		}
		if style == canonical {
			return appendLower(dst, token), nil
		}
	case host:
		return appendHost(dst, token, style)
	default:
		dst, size, err := appendQuoted(dst, token, style)
		if f == charString && size > maxString {
			err = errors.New("has a string of over 255 bytes")
		}
		return dst, err
	}
	return append(dst, token...), nil
}

func appendQuoted(dst []byte, token string, style form) (_ []byte, size int, err error) {
	if token[0] != '"' {
		return dst, 0, fmt.Errorf("needs quotes around %s", text.Quote(token))
	}
	body, rest, err := cutQuoted(token)
	if err != nil || rest != "" {
		return dst, 0, errOutside
	}
	return appendString(dst, body, style, false)
}

func appendHost(dst []byte, token string, style form) ([]byte, error) {
	if token == "." {
		return append(dst, '.'), nil
	}
	start := len(dst)
	bare := strings.TrimSuffix(token, ".")
	if len(bare) <= maxLabel && dnsname.Plain(bare) {
		if style == asWritten {
			return append(dst, token...), nil
		}
		return append(append(dst, bare...), '.'), nil
	}
	dst, err := dnsname.Append(dst, bare)
	if err != nil {
		return dst, err
	}
	if _, cause := checkLabels(dst[start:]); cause != "" {
		return dst, errors.New(cause)
	}
	if style == asWritten && dnsname.ASCII(token) {
		return append(dst[:start], token...), nil
	}
	return append(dst, '.'), nil
}

// appendHex joins the digits, which zone files break into words.
func appendHex(dst []byte, s string, style form) ([]byte, error) {
	for word := range strings.FieldsSeq(s) {
		if strings.Trim(word, "0123456789abcdefABCDEF") != "" {
			return dst, fmt.Errorf("has %s where hexadecimal digits belong", text.Quote(word))
		}
		if style == canonical {
			dst = appendLower(dst, word)
		} else {
			dst = append(dst, word...)
		}
	}
	return dst, nil
}

func appendLower(dst []byte, s string) []byte {
	for _, c := range []byte(s) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}
