package recordfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/miekg/dns"
)

// dataShapes gives how many fields a type needs, since the dns package fills in
// some missing ones with zeros, and which of them are domain names.
var dataShapes = map[types.RRType]struct {
	fields int
	names  []int
}{
	types.RRTypeCname: {1, []int{0}},
	types.RRTypeNs:    {1, []int{0}},
	types.RRTypePtr:   {1, []int{0}},
	types.RRTypeMx:    {2, []int{1}},
	types.RRTypeSrv:   {4, []int{3}},
	types.RRTypeSoa:   {7, []int{0, 1}},
	types.RRTypeNaptr: {6, []int{5}},
	types.RRTypeSvcb:  {2, []int{1}},
	types.RRTypeHttps: {2, []int{1}},
	types.RRTypeCaa:   {3, nil},
	types.RRTypeDs:    {4, nil},
	types.RRTypeTlsa:  {4, nil},
	types.RRTypeSshfp: {3, nil},
}

// recordValue turns the data of a record into a Route 53 value. It overwrites
// data.
func recordValue(rrType types.RRType, data []string, origin string) (string, error) {
	shape := dataShapes[rrType]
	switch {
	case len(data) == 0:
		return "", fmt.Errorf("the %s record has no data; the file may have been cut short", rrType)
	case data[0] == `\#`:
		return "", fmt.Errorf(`the generic \# notation is not supported; write the %s record's data in its usual form`, rrType)
	case len(data) < shape.fields:
		return "", fmt.Errorf("the %s record has %d of its %d fields", rrType, len(data), shape.fields)
	}
	for _, field := range data {
		if err := checkEscapes(field); err != nil {
			return "", err
		}
	}
	for _, i := range shape.names {
		var err error
		if data[i], err = absolute(data[i], origin); err != nil {
			return "", err
		}
	}
	rr, err := parseData(rrType, data)
	if err != nil {
		return "", err
	}
	for _, i := range shape.names {
		data[i] = octalName(data[i])
	}
	return formatValue(rr, data), nil
}

// dnsMessage takes the cause out of an error of the dns package, whose position
// is not the file's.
var dnsMessage = regexp.MustCompile(`(?s)^dns: (.*) at line: \d+:\d+$`)

func parseData(rrType types.RRType, data []string) (dns.RR, error) {
	p := dns.NewZoneParser(strings.NewReader(". 0 "+string(rrType)+" "+strings.Join(data, " ")+"\n"), "", "")
	rr, ok := p.Next()
	if !ok {
		err := cmp.Or(p.Err(), errors.New("no record"))
		return nil, fmt.Errorf("invalid %s record: %.200s", rrType, dnsMessage.ReplaceAllString(err.Error(), "$1"))
	}
	return rr, nil
}

// formatValue keeps the fields as written, except where zone files have a
// notation that Route 53 lacks: unquoted text, times with units, names for
// algorithms, and hexadecimal in pieces. The names in data are already done.
func formatValue(rr dns.RR, data []string) string {
	switch rr := rr.(type) {
	case *dns.TXT:
		return quote(rr.Txt...)
	case *dns.SPF:
		return quote(rr.Txt...)
	case *dns.CAA:
		return fmt.Sprintf("%d %s %s", rr.Flag, rr.Tag, quote(rr.Value))
	case *dns.NAPTR:
		return fmt.Sprintf("%d %d %s %s", rr.Order, rr.Preference, quote(rr.Flags, rr.Service, rr.Regexp), data[5])
	case *dns.SOA:
		return fmt.Sprintf("%s %s %d %d %d %d %d", data[0], data[1], rr.Serial, rr.Refresh, rr.Retry, rr.Expire, rr.Minttl)
	case *dns.DS:
		return fmt.Sprintf("%d %d %d %s", rr.KeyTag, rr.Algorithm, rr.DigestType, rr.Digest)
	case *dns.TLSA:
		return fmt.Sprintf("%d %d %d %s", rr.Usage, rr.Selector, rr.MatchingType, rr.Certificate)
	case *dns.SSHFP:
		return fmt.Sprintf("%d %d %s", rr.Algorithm, rr.Type, rr.FingerPrint)
	case *dns.SVCB, *dns.HTTPS:
		for i := 2; i < len(data); i++ {
			data[i] = octalText(data[i])
		}
	}
	return strings.Join(data, " ")
}

func quote(texts ...string) string {
	return `"` + octalText(strings.Join(texts, `" "`)) + `"`
}
