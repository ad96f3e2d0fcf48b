package route53dns

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/libdns/libdns"

	"github.com/r53plan/r53plan/normalize"
)

// This file translates between libdns's form of a record and Route 53's.

func parseRecords(apex normalize.Name, records []libdns.Record) ([]value, error) {
	values := make([]value, len(records))
	for i, record := range records {
		v, err := parseRecord(apex, record)
		if err != nil {
			return nil, fmt.Errorf("record %d: %w", i, err)
		}
		values[i] = v
	}
	return values, nil
}

func parseRecord(apex normalize.Name, record libdns.Record) (value, error) {
	if record == nil || record.RR().Name == "" {
		return value{}, errors.New(`it has no name; the zone's own is "@"`)
	}
	rr := record.RR()
	// Not normalize.Qualify: to libdns, a name is relative even if it ends in the zone's.
	name, err := normalize.ParseName(libdns.AbsoluteName(rr.Name, apex.String()))
	if err != nil {
		return value{}, err
	}
	t := normalize.Type(types.RRType(rr.Type))
	return value{group: normalize.Key{Name: name, Type: t}, ttl: int64(rr.TTL / time.Second), text: textOf(t, rr.Data), given: rr}, nil
}

func recordsOf(apex normalize.Name, values []value) []libdns.Record {
	var records []libdns.Record
	for _, v := range values {
		records = append(records, recordOf(apex, v))
	}
	return records
}

// recordOf returns libdns's struct for the type, unless that would stand for another record.
// Its SRV, for one, cannot hold a name that has no underscores.
func recordOf(apex normalize.Name, v value) libdns.Record {
	rr := libdns.RR{
		Name: relative(v.group.Name, apex), Type: string(v.group.Type),
		TTL: time.Duration(v.ttl) * time.Second, Data: dataOf(v.group.Type, v.text),
	}
	parsed, err := rr.Parse()
	if err != nil {
		return rr
	}
	if parsed.RR() == rr {
		return parsed
	}
	back, err := parseRecord(apex, parsed)
	if err != nil || back.meaning() != v.meaning() {
		return rr
	}
	return parsed
}

func relative(name, apex normalize.Name) string {
	s := libdns.RelativeName(name.ASCII(), apex.ASCII())
	if s == "@" && name != apex {
		return `\100` // to Route 53, "@" is a label like any other
	}
	return s
}

// textOf returns a record's data in Route 53's form.
func textOf(t types.RRType, data string) string {
	switch t {
	case types.RRTypeTxt, types.RRTypeSpf:
		return normalize.QuoteTXT(data)
	case types.RRTypeCaa:
		return caaText(data)
	}
	return data
}

// dataOf undoes textOf. It leaves text that it cannot read as it is.
func dataOf(t types.RRType, text string) string {
	var data string
	var err error
	switch t {
	case types.RRTypeTxt, types.RRTypeSpf:
		data, err = normalize.UnquoteTXT(text)
	case types.RRTypeCaa:
		data, err = normalize.Value(t, text) // it has only escapes that Go has too
	default:
		return text
	}
	if err != nil {
		return text
	}
	return data
}

// caaText replaces the Go escapes with which libdns quotes a CAA value.
func caaText(data string) string {
	head, quoted, _ := strings.Cut(data, ` "`)
	bytes, err := strconv.Unquote(`"` + quoted)
	if err != nil {
		return data
	}
	var body strings.Builder
	for part := range slices.Chunk([]byte(bytes), 255) { // QuoteTXT would split a longer one
		text := normalize.QuoteTXT(string(part))
		body.WriteString(text[1 : len(text)-1])
	}
	return head + ` "` + body.String() + `"`
}
