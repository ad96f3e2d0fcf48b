package policy

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// checkValues finds the values that DNS allows and Route 53 does not.
func (vs *violations) checkValues(s *types.ResourceRecordSet) {
	switch s.Type {
	case types.RRTypeNs, types.RRTypeCaa, types.RRTypeTlsa, types.RRTypeSshfp, types.RRTypeSvcb, types.RRTypeHttps:
		for _, r := range s.ResourceRecords {
			vs.checkValue(s.Type, rrset.Get(r.Value))
		}
	}
}

// word matches a field of a canonical value, in which spaces may be quoted.
var word = regexp.MustCompile(`(?:[^ "]|"(?:[^"\\]|\\.)*")+`)

func (vs *violations) checkValue(t types.RRType, value string) {
	canonical, err := normalize.Value(t, value)
	if err != nil {
		return // Mend has reported it
	}
	if t == types.RRTypeNs {
		vs.checkNameServer(value, canonical)
		return
	}
	fields := word.FindAllString(canonical, -1)
	switch t {
	case types.RRTypeCaa:
		vs.checkCAA(value, number(fields[0]), fields[1])
	case types.RRTypeTlsa:
		vs.checkRange(rule.TypeTLSA, value, "certificate usage", number(fields[0]), 3)
		vs.checkRange(rule.TypeTLSA, value, "selector", number(fields[1]), 1)
		vs.checkRange(rule.TypeTLSA, value, "matching type", number(fields[2]), 2)
	case types.RRTypeSshfp:
		vs.checkRange(rule.TypeSSHFP, value, "hash type", number(fields[1]), 2)
	default:
		vs.checkRange(rule.TypeSVCB, value, "priority", number(fields[0]), 32767)
		vs.checkServiceParams(value, fields[2:])
	}
}

func number(field string) int {
	n, _ := strconv.Atoi(field) // the value has parsed
	return n
}

func (vs *violations) checkRange(r rule.ID, value, what string, n, highest int) {
	if n > highest {
		vs.add(r, "value %s has the %s %d, which Route 53 lacks", text.Quote(value), what, n).Fix = "use 0 to " + strconv.Itoa(highest)
	}
}

func (vs *violations) checkCAA(value string, flags int, tag string) {
	const critical = 128
	if flags&critical == 0 && tag != "issue" && tag != "issuewild" && tag != "iodef" {
		vs.add(rule.TypeCAA, "value %s has the tag %s, which Route 53 takes only with the critical flag", text.Quote(value), text.Quote(tag)).
			Fix = "use issue, issuewild or iodef; with the flag 128, an authority that does not know the tag issues nothing"
	}
}

var (
	paramsWithValue = []string{"mandatory", "alpn", "port", "ipv4hint", "ech", "ipv6hint", "dohpath"}
	paramsAlone     = []string{"no-default-alpn", "ohttp"}
	// IANA has registered these since, and Route 53 may follow.
	newerParams = []string{"tls-supported-groups", "docpath", "pvd", "oots"}
)

func (vs *violations) checkServiceParams(value string, params []string) {
	var keys []string
	for _, param := range params {
		key, _, hasValue := strings.Cut(param, "=")
		keys = append(keys, key)
		switch {
		case slices.Contains(paramsWithValue, key) && !hasValue:
			vs.add(rule.TypeSVCB, "value %s has %s with nothing after it", text.Quote(value), key).Fix = "write " + key + "=…"
		case slices.Contains(paramsWithValue, key), slices.Contains(paramsAlone, key):
		case slices.Contains(newerParams, key):
			vs.doubt("Route 53 is not known to have the key %s", key)
		default:
			vs.add(rule.TypeSVCB, "value %s has the key %s, which Route 53 lacks", text.Quote(value), text.Quote(key)).
				Fix = "use " + strings.Join(slices.Concat(paramsWithValue, paramsAlone), ", ")
		}
	}
	if slices.Contains(keys, "no-default-alpn") && !slices.Contains(keys, "alpn") {
		vs.add(rule.TypeSVCB, "value %s has no-default-alpn without alpn", text.Quote(value)).Fix = "add alpn=…"
	}
}

var (
	// likeRoute53Server matches "awsdns", or that less one letter, before its number.
	likeRoute53Server = regexp.MustCompile(`(^|\.)(awsdns|wsdns|asdns|awdns|awsns|awsds|awsdn)-?([a-z]+-)*[0-9]`)
	// Other partitions name themselves, as in awsdns-cn-12, and have domains of their own.
	route53Server = regexp.MustCompile(`^ns-([0-9]+\.awsdns-[0-9]+\.(com|net|org|co\.uk)|([a-z]+-)?[0-9]+\.awsdns(-[a-z]+)+-[0-9a-z]+\.[a-z]+)\.$`)
)

func (vs *violations) checkNameServer(value, canonical string) {
	if route53Server.MatchString(canonical) {
		return
	}
	// AWS's examples have no extra letter, and production zones do.
	doubtful := strings.Contains(canonical, "aws") && hasOneLetterTooMany(canonical)
	if !doubtful && !likeRoute53Server.MatchString(canonical) {
		return
	}
	v := vs.add(rule.GuardAlways, "value %s looks like a Route 53 name server, but is misspelt", text.Quote(value))
	v.Fix = "copy it from the child zone's NS record set, one server to a value, such as ns-2048.awsdns-64.com"
	v.Doubtful = doubtful
}

func hasOneLetterTooMany(server string) bool {
	for i, c := range server {
		if 'a' <= c && c <= 'z' && route53Server.MatchString(server[:i]+server[i+1:]) {
			return true
		}
	}
	return false
}
