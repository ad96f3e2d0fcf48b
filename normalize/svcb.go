package normalize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/text"
)

// appendParams appends the key=value list of an SVCB or HTTPS value. Neither its
// order nor its quoting has a meaning (RFC 9460, section 2.1).
func appendParams(dst []byte, s string, style form) (_ []byte, err error) {
	params := make([]string, 0, 8)
	for s != "" {
		var param string
		param, s, err = cutField(s, true)
		if err != nil {
			return dst, err
		}
		params = append(params, param)
	}
	if style == canonical {
		slices.SortStableFunc(params, func(a, b string) int {
			a, _, _ = strings.Cut(a, "=")
			b, _, _ = strings.Cut(b, "=")
			return strings.Compare(strings.ToLower(a), strings.ToLower(b))
		})
	}
	for _, param := range params {
		dst, err = appendParam(append(dst, ' '), param, style)
		if err != nil {
			return dst, err
		}
	}
	return dst, nil
}

func appendParam(dst []byte, param string, style form) (_ []byte, err error) {
	key, value, _ := strings.Cut(param, "=")
	key = strings.ToLower(key)
	if key == "" || strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return dst, fmt.Errorf("has %s where key=value belongs", text.Quote(param))
	}
	start := len(dst)
	dst = append(dst, key...)
	if value != "" && value != `""` {
		dst, err = appendParamValue(append(dst, '='), key, value, style)
	}
	if style == asWritten && dnsname.ASCII(param) && text.Escape(param) == param {
		dst = append(dst[:start], param...)
	}
	return dst, err
}

// appendParamValue appends a value between quotes. It undoes escapes before it rewrites
// the values that are addresses or a number.
func appendParamValue(dst []byte, key, value string, style form) (_ []byte, err error) {
	start := len(dst)
	if value[0] == '"' {
		dst, _, err = appendQuoted(dst, value, style)
	} else {
		dst, _, err = appendString(dst, value, style, false)
	}
	if err != nil || key != "ipv6hint" && key != "port" {
		return dst, err
	}
	kind := ip6
	if key == "port" {
		kind = u16
	}
	list := []byte{'"'}
	for item := range strings.SplitSeq(string(dst[start+1:len(dst)-1]), ",") {
		var invalid error
		list, invalid = kind.append(list, item, style)
		if invalid != nil {
			return dst, nil // Route 53 is the judge of it
		}
		list = append(list, ',')
	}
	list[len(list)-1] = '"'
	return append(dst[:start], list...), nil
}
