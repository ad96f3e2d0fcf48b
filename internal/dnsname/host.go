package dnsname

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// HostIn returns the field of a value that names a host, as it is written. It returns ""
// for a type whose values name none, and "." for a value that says there is no host.
func HostIn(t types.RRType, value string) string {
	switch t {
	case types.RRTypeCname, types.RRTypeNs, types.RRTypePtr, types.RRTypeMx, types.RRTypeSrv, types.RRTypeNaptr:
		value = strings.TrimSpace(value)
		return value[strings.LastIndexAny(value, " \t")+1:]
	case types.RRTypeHttps, types.RRTypeSvcb:
		if fields := strings.Fields(value); len(fields) > 1 {
			return fields[1]
		}
	}
	return ""
}
