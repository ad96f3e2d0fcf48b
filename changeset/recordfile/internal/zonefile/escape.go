package zonefile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/r53plan/r53plan/internal/dnsname"
)

// A zone file escapes a byte as \DDD in decimal, and Route 53 in octal. Both
// write \X for X in text; in a name, only a zone file does.

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// octalName rewrites a name of a zone file for Route 53.
func octalName(field string) (string, error) {
	switch {
	case field == `\052` || strings.HasPrefix(field, `\052.`):
		// Nobody escapes a digit, but scripts do copy names from the output of the AWS CLI.
		return "", fmt.Errorf(`the name %.80s starts with \052, which is * to Route 53 but 4 in a zone file; write * or 4`, field)
	case strings.Contains(field, `"`) && !strings.Contains(field, `\"`):
		return "", fmt.Errorf("the name %.80s is in quotes; remove them", field)
	}
	return rewriteEscapes(field, dnsname.AppendOctal)
}

// octalText rewrites text of a zone file for Route 53.
func octalText(field string) (string, error) {
	return rewriteEscapes(field, func(dst []byte, b byte) []byte {
		switch {
		case b <= ' ':
			return dnsname.AppendOctal(dst, b)
		case b == '"' || b == '\\':
			return append(dst, '\\', b)
		}
		return append(dst, b)
	})
}

// rewriteEscapes makes each \DDD octal, and has appendQuoted write the X of each \X.
// The scanner has seen to it that s does not end inside an escape.
func rewriteEscapes(s string, appendQuoted func([]byte, byte) []byte) (string, error) {
	if !strings.Contains(s, `\`) {
		return s, nil
	}
	var out []byte
	for {
		plain, escape, _ := strings.Cut(s, `\`)
		out = append(out, plain...)
		switch {
		case escape == "":
			return string(out), nil
		case escape[0] > '~': // a character of several bytes needs no escape
			s = escape
		case !isDigit(escape[0]):
			out = appendQuoted(out, escape[0])
			s = escape[1:]
		default:
			digits := escape[:min(len(escape), 3)]
			n, err := strconv.ParseUint(digits, 10, 8)
			if err != nil || len(digits) < 3 {
				return "", fmt.Errorf(`the escape \%s is not three decimal digits from \000 to \255; zone files do not use Route 53's octal`, digits)
			}
			out = dnsname.AppendOctal(out, byte(n))
			s = escape[3:]
		}
	}
}

// appendDecimal appends canonical text of Route 53 as a zone file writes it.
func appendDecimal(dst []byte, s string) []byte {
	for {
		plain, escape, _ := strings.Cut(s, `\`)
		dst = append(dst, plain...)
		b, numeric := dnsname.Octal(escape)
		switch {
		case escape == "":
			return dst
		case numeric:
			dst = fmt.Appendf(dst, `\%03d`, b)
			s = escape[3:]
		default:
			dst = append(dst, '\\', escape[0])
			s = escape[1:]
		}
	}
}
