package strictzone

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

var (
	// lookalike finds the label awsdns-56, with at most one letter of it missing.
	lookalike = regexp.MustCompile(`(?:^|\.)(?:a?wsdns|asdns|awdns|awsns|awsds|awsdn)-?(?:[a-z]+-)*[0-9]`)
	// commercialServer and partitionServer are the right shapes, in the commercial
	// partition and in those that name themselves, as awsdns-us-gov-00.us does.
	commercialServer = regexp.MustCompile(`^ns-[0-9]+\.awsdns-[0-9]+\.(?:com|net|org|co\.uk)$`)
	partitionServer  = regexp.MustCompile(`^ns-(?:[a-z]+-)?[0-9]+\.awsdns-(?:[a-z]+-)+[0-9a-z]+\.[a-z]+$`)
)

// nameServerFault enforces the two guardrails that are always on (guard-always).
func (z *Zone) nameServerFault(r *record) string {
	if r.Type != types.RRTypeNs {
		return ""
	}
	publicDelegation := !z.Private && r.Name != z.name
	for _, rr := range r.set.ResourceRecords {
		if misspeltServer(*rr.Value) {
			return guardrailFault(types.ChangeGuardrailNameNsFormatCheck, r, "'"+*rr.Value+"' looks like a Route 53 name server but is not one")
		}
		if publicDelegation && z.LameServer(hostValue(rr.Value), r.Name) {
			return guardrailFault(types.ChangeGuardrailNameNsDelegationAuthorityCheck, r, "'"+*rr.Value+"' does not host "+r.Name)
		}
	}
	return ""
}

// misspeltServer passes a name with one letter too many, which is not known to be rejected.
func misspeltServer(value string) bool {
	name := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(value)), ".")
	if !lookalike.MatchString(name) || wellFormedServer(name) {
		return false
	}
	for i, c := range name {
		if unicode.IsLetter(c) && wellFormedServer(name[:i]+name[i+1:]) {
			return false
		}
	}
	return true
}

func wellFormedServer(name string) bool {
	return commercialServer.MatchString(name) || partitionServer.MatchString(name)
}
