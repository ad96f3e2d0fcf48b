package dnsname

import (
	"strings"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// HostIn returns the field of a value that names a host, as it is written. It returns ""
// for a type whose values name none, and "." for a value that says there is no host.
func HostIn(t types.RRType, value string) string {
	start, end := HostSpan(t, value)
	return value[start:end]
}

// HostSpan returns the offsets in value of what [HostIn] returns.
func HostSpan(t types.RRType, value string) (start, end int) {
	switch t {
	case types.RRTypeCname, types.RRTypeNs, types.RRTypePtr, types.RRTypeMx, types.RRTypeSrv, types.RRTypeNaptr:
		end = len(strings.TrimRightFunc(value, unicode.IsSpace))
		last := value[strings.LastIndexAny(value[:end], " \t")+1 : end]
		return end - len(strings.TrimSpace(last)), end
	case types.RRTypeHttps, types.RRTypeSvcb:
		if fields := strings.Fields(value); len(fields) > 1 {
			afterPriority := strings.Index(value, fields[0]) + len(fields[0])
			start = afterPriority + strings.Index(value[afterPriority:], fields[1])
			return start, start + len(fields[1])
		}
	}
	return 0, 0
}
