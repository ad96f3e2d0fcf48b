package names

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/dnsname"
)

// CompleteHosts returns a valid value in which each domain name that has no trailing dot is
// replaced by what absolute makes of it. All other text stays as it is.
func CompleteHosts(rrType types.RRType, value string, absolute func(name string) (string, error)) (string, error) {
	if rrType != types.RRTypeSoa {
		start, end := dnsname.HostSpan(rrType, value)
		return completeSpan(value, start, end, absolute)
	}
	// An SOA starts with a server and a mailbox. The mailbox goes first, so the server stays put.
	fields := strings.Fields(value)
	server := strings.Index(value, fields[0])
	serverEnd := server + len(fields[0])
	mailbox := serverEnd + strings.Index(value[serverEnd:], fields[1])
	value, err := completeSpan(value, mailbox, mailbox+len(fields[1]), absolute)
	if err != nil {
		return "", err
	}
	return completeSpan(value, server, serverEnd, absolute)
}

// HasHosts reports whether [CompleteHosts] would find a domain name in a value.
func HasHosts(rrType types.RRType, value string) bool {
	return rrType == types.RRTypeSoa || dnsname.HostIn(rrType, value) != ""
}

func completeSpan(value string, start, end int, absolute func(name string) (string, error)) (string, error) {
	if start == end || value[end-1] == '.' {
		return value, nil
	}
	name, err := absolute(value[start:end])
	if err != nil {
		return "", err
	}
	return value[:start] + name + value[end:], nil
}
