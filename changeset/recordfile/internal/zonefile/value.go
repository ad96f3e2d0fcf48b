package zonefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/miekg/dns"

	"github.com/r53plan/r53plan/normalize"
)

// A shape says what the fields of a type's value are, as far as files need to
// know. Package normalize has the whole grammar.
type shape struct {
	fields  int   // the fewest that a value has
	targets []int // domain names
	strings []int // text, which a zone file need not quote
	times   []int // seconds, which a zone file may give in units
	hex     bool  // the last field, which a zone file may break into words
}

var shapes = map[types.RRType]shape{
	types.RRTypeCname: {fields: 1, targets: []int{0}},
	types.RRTypeNs:    {fields: 1, targets: []int{0}},
	types.RRTypePtr:   {fields: 1, targets: []int{0}},
	types.RRTypeMx:    {fields: 2, targets: []int{1}},
	types.RRTypeSrv:   {fields: 4, targets: []int{3}},
	types.RRTypeSoa:   {fields: 7, targets: []int{0, 1}, times: []int{3, 4, 5, 6}},
	types.RRTypeNaptr: {fields: 6, targets: []int{5}, strings: []int{2, 3, 4}},
	types.RRTypeSvcb:  {fields: 2, targets: []int{1}},
	types.RRTypeHttps: {fields: 2, targets: []int{1}},
	types.RRTypeCaa:   {fields: 3, strings: []int{2}},
	types.RRTypeDs:    {fields: 4, hex: true},
	types.RRTypeTlsa:  {fields: 4, hex: true},
	types.RRTypeSshfp: {fields: 3, hex: true},
}

// maxValueBytes is over what any record of the DNS can hold, however escaped.
const maxValueBytes = 4 << 16

// recordValue turns the data of a record into a valid Route 53 value, in which
// names may still be relative. The fields keep their text, except where zone
// files have a notation that Route 53 lacks. It overwrites data.
//
// adjacentComment is the comment that follows a field with no space between them, if any.
func recordValue(rrType types.RRType, data []string, adjacentComment string) (string, error) {
	if err := checkData(rrType, data, adjacentComment); err != nil {
		return "", err
	}
	shape := shapes[rrType]
	for i, field := range data {
		converted, err := convertField(rrType, shape, i, field)
		if err != nil {
			return "", err
		}
		data[i] = converted
	}
	if shape.hex {
		last := shape.fields - 1
		data = append(data[:last], strings.Join(data[last:], ""))
	}
	value := strings.Join(data, " ")
	canonical, err := normalize.Value(rrType, value)
	if err != nil {
		return "", fmt.Errorf("the %s record's %w", rrType, err)
	}
	if isText(rrType) && slices.ContainsFunc(data, needsSplitting) {
		return canonical, nil
	}
	return value, nil
}

func isText(rrType types.RRType) bool { return rrType == types.RRTypeTxt || rrType == types.RRTypeSpf }

func isBare(field string) bool { return field[0] != '"' }

// unquoted returns a field without the quotes around it. An escaped quote stays.
func unquoted(field string) string {
	if isBare(field) {
		return field
	}
	return strings.TrimSuffix(field[1:], `"`)
}

// needsSplitting reports whether a quoted field may hold more than one string.
func needsSplitting(field string) bool {
	inside := field[1 : len(field)-1]
	return len(inside) > 255 || strings.Contains(inside, `""`)
}

// checkData rejects data that is incomplete or has two readings.
func checkData(rrType types.RRType, data []string, adjacentComment string) error {
	size := 0
	for _, field := range data {
		size += len(field)
	}
	switch fewest := shapes[rrType].fields; {
	case len(data) == 0:
		return fmt.Errorf("the %s record has no data; the file may have been cut short", rrType)
	case size > maxValueBytes:
		return fmt.Errorf("the %s record's data is over the limit of %d KiB", rrType, maxValueBytes>>10)
	case data[0] == `\#`:
		return fmt.Errorf(`the generic \# notation is not supported; write the %s record's data in its usual form`, rrType)
	case len(data) < fewest:
		return fmt.Errorf("the %s record has %d of its %d fields", rrType, len(data), fewest)
	case isText(rrType):
		return checkBareText(data, adjacentComment)
	case rrType == types.RRTypeCaa && len(data) == fewest:
		return checkBareText(data[2:], adjacentComment)
	}
	return nil
}

// checkBareText rejects unquoted text that BIND would cut up, and that a host
// which exports text without quotes means whole.
func checkBareText(data []string, adjacentComment string) error {
	oneReading := adjacentComment == "" && (len(data) == 1 || isSplitText(data))
	if oneReading || !slices.ContainsFunc(data, isBare) {
		return nil
	}
	var words []string
	for _, field := range data {
		words = append(words, unquoted(field))
	}
	comment := ""
	if adjacentComment != "" {
		comment = " and a comment"
	}
	return fmt.Errorf(`the text is not in quotes, so it may mean "%.300s" or "%.300s"%s; write the one that you mean`,
		strings.TrimSpace(strings.Join(words, " ")+adjacentComment), strings.Join(words, `" "`), comment)
}

// isSplitText reports whether text starts in quotes and breaks only where a string is
// full, as a long DKIM key does. Such a break is no space.
func isSplitText(data []string) bool {
	hasRoom := func(field string) bool { return len(unquoted(field)) < 255 }
	return !isBare(data[0]) && !slices.ContainsFunc(data[:len(data)-1], hasRoom)
}

// convertField returns the field at index i of a record's data as Route 53 writes it.
func convertField(rrType types.RRType, shape shape, i int, field string) (string, error) {
	switch {
	case isText(rrType) || slices.Contains(shape.strings, i):
		if isBare(field) {
			field = `"` + field + `"`
		}
	case slices.Contains(shape.targets, i):
		return octalName(field)
	case slices.Contains(shape.times, i):
		seconds, err := parseTTL(field)
		return strconv.FormatInt(seconds, 10), err
	case rrType == types.RRTypeDs && i == 1 && !isDigit(field[0]):
		if algorithm, named := dns.StringToAlgorithm[strings.ToUpper(field)]; named {
			return strconv.Itoa(int(algorithm)), nil
		}
	case i < shape.fields-1: // a number, which may be padded as in "TLSA 03 01 01"
		if n, err := strconv.ParseUint(field, 10, 32); err == nil {
			return strconv.FormatUint(n, 10), nil
		}
	}
	return octalText(field)
}

// soaMinimum returns the last field of a value that recordValue has made.
func soaMinimum(value string) int64 {
	minimum, _ := strconv.ParseInt(value[strings.LastIndexByte(value, ' ')+1:], 10, 64)
	return minimum
}
